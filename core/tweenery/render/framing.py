"""The viewpoint of a shot: that of its camera, or without one, one that shows the whole action."""

import math

import numpy as np

from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.render.view import Viewpoint
from tweenery.scene.models import Camera
from tweenery.scene.project import frame_count
from tweenery.spatial import boxes, transforms
from tweenery.values import Floats, frozen

_THREE_QUARTERS = frozen(transforms.look_at((0.6, 0.4, 1.0), (0, 0, 0))[:3, :3])
_MARGIN = 1.08
_POSE_BUDGET = 500_000
"""Nodes to pose in finding the action: every frame of a small scene, and some frames of a huge one."""


def camera_viewpoint(frame: Frame, node: int, size: tuple[float, float]) -> Viewpoint:
    camera = frame.shot.nodes.model(node)
    assert isinstance(camera, Camera)
    return Viewpoint(transforms.rigid(frame.matrix(node)), frame.animated(node, camera), size)


def visible_box(frame: Frame) -> Floats | None:
    """Loosely round the shapes that show; without any, round the nodes."""
    shown = frame.boxes[frame.visible[frame.cast.geometry.rows]]
    return boxes.around(shown if len(shown) else frame.world[:, :, 3])


def action_box(evaluator: Evaluator, shot_index: int) -> Floats:
    """Round all that a shot shows, from its start to its end."""
    shot = evaluator.project.shots[shot_index]
    steps = min(
        frame_count(shot.duration, evaluator.project.fps), max(8, _POSE_BUDGET // (len(shot.nodes) + 500))
    )
    moves = any(evaluator.project.clips[strip.clip].tracks for _, strip in shot.playing())
    frames = evaluator.over(np.linspace(shot.start, shot.end, steps + 1 if moves else 1), shot_index)
    return with_volume(boxes.around(np.array([box for box in map(visible_box, frames) if box is not None])))


def with_volume(box: Floats | None, fallback: float = 1.0) -> Floats:
    """`box`; or if it is missing or a mere point, one that reaches `fallback` each way."""
    if box is not None and boxes.radius(box) > 1e-9:
        return box
    centre = np.zeros(3) if box is None else box[0]
    return np.array([centre - fallback, centre + fallback])


def fitting_distance(box: Floats, rotation: Floats, field_of_view: float, aspect: float) -> float:
    """From a box's centre, for a camera so turned to see all of it."""
    corners = (boxes.corners(box) - box.mean(0)) @ rotation
    rise = math.tan(math.radians(field_of_view) / 2) / _MARGIN
    needed = (np.abs(corners[:, :2]) / (rise * aspect, rise)).max(1) + corners[:, 2]
    return max(float(needed.max()), 1.2 * boxes.radius(box))


def automatic_viewpoint(box: Floats, size: tuple[float, float]) -> Viewpoint:
    distance = fitting_distance(box, _THREE_QUARTERS, Camera().field_of_view, size[0] / size[1])
    matrix = transforms.compose(box.mean(0) + _THREE_QUARTERS[:, 2] * distance, _THREE_QUARTERS)
    return Viewpoint(matrix, camera_for(distance), size)


def camera_for(distance: float) -> Camera:
    """A camera whose clipping planes suit a subject at this distance."""
    scale = 10.0 ** math.floor(math.log10(distance))
    return Camera(near=scale / 10 if distance > 3 * scale else scale / 20, far=scale * 1000)
