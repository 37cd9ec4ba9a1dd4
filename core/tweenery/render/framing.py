"""The viewpoint of a shot: that of its camera, or without one, one that shows the whole action."""

import numpy as np

from tweenery.evaluate.action import action_times
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.bones import figures_box
from tweenery.render.items import crowd_boxes, shown_crowds
from tweenery.scene.models import Camera
from tweenery.spatial import boxes, transforms
from tweenery.values import Floats

_FEW_ITEMS, _FEW_VERTICES = 24, 20_000


def camera_viewpoint(frame: Frame, node: int, size: tuple[float, float]) -> Viewpoint:
    camera = frame.shot.nodes.model(node)
    assert isinstance(camera, Camera)
    return Viewpoint(transforms.rigid(frame.matrix(node)), frame.animated(node, camera), size)


def visible_box(frame: Frame) -> Floats | None:
    """Round the shapes, crowds and bare skeletons that show; without any, round the nodes."""
    found = [box for box in (_shapes_box(frame), figures_box(frame)) if box is not None]
    return boxes.around(np.array(found) if found else frame.world[:, :, 3])


def _shapes_box(frame: Frame) -> Floats | None:
    """It is loose if there are many."""
    geometry = frame.cast.geometry
    shown = frame.visible[geometry.rows]
    if (
        len(geometry) <= _FEW_ITEMS
        and sum(len(surface.positions) for surface in geometry.surfaces) <= _FEW_VERTICES
    ):
        return frame.bounds([*geometry.nodes[shown].tolist(), *shown_crowds(frame)])
    return boxes.around(np.r_[frame.boxes[shown], crowd_boxes(frame)])


def scene_size(frame: Frame) -> float:
    """Metres across what shows."""
    return 2 * boxes.radius(with_volume(visible_box(frame)))


def action_box(evaluator: Evaluator, shot_index: int) -> Floats:
    """Round all that a shot shows, from its start to its end."""
    frames = evaluator.over(action_times(evaluator.project, shot_index), shot_index)
    return with_volume(boxes.around(np.array([box for box in map(visible_box, frames) if box is not None])))


def with_volume(box: Floats | None, fallback: float = 1.0) -> Floats:
    """`box`; or if it is missing or a mere point, one that reaches `fallback` each way."""
    if box is not None and boxes.radius(box) > 1e-9:
        return box
    centre = np.zeros(3) if box is None else box[0]
    return np.array([centre - fallback, centre + fallback])


def best_side(frame: Frame) -> Floats:
    """How to turn a camera for a three-quarter view: from the front, unless a lone sheet faces elsewhere."""
    geometry, direction = frame.cast.geometry, np.array([0.6, 0.4, 1.0])
    if len(geometry) == 1 and not frame.cast.crowds and geometry.surfaces[0].triangles:
        a, b, c = frame.vertices(0)[geometry.surfaces[0].indices].transpose(1, 0, 2)
        areas = np.cross(b - a, c - a) * np.sign(
            np.linalg.det(frame.matrices[geometry.first_matrices[0], :, :3])
        )
        facing, whole = areas.sum(0), np.linalg.norm(areas, axis=1).sum()
        if np.linalg.norm(facing) > 0.9 * whole and facing @ direction < 0.3 * whole:
            direction = np.copysign(direction, facing)
    return transforms.look_at(direction, (0, 0, 0))[:3, :3]


def automatic_orbit(evaluator: Evaluator, shot_index: int, aspect: float) -> Orbit:
    side = best_side(evaluator.at(evaluator.project.shots[shot_index].start, shot_index))
    return Orbit(np.zeros(3), side, 1.0).framing(action_box(evaluator, shot_index), aspect)


def subject_box(frame: Frame, viewpoint: Viewpoint) -> Floats:
    """Round what a camera is probably looking at: the shapes, crowds and bare skeletons in front of it."""
    shown = np.r_[frame.boxes[frame.visible[frame.cast.geometry.rows]], crowd_boxes(frame)]
    if (skeletons := figures_box(frame)) is not None:
        shown = np.r_[shown, [skeletons]]
    ahead = boxes.around(shown[viewpoint.depth(shown.mean(1)) > 0])
    return (
        with_volume(ahead) if ahead is not None else with_volume(None) + viewpoint.eye + 5 * viewpoint.forward
    )
