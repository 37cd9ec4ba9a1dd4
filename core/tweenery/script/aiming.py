"""LOOK AT and FIELD. They only turn and zoom, so they can be worked out once all positions are known."""

import math

import numpy as np

from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.models import Camera
from tweenery.scene.nodes import Constants
from tweenery.script.courses import Move, Way
from tweenery.script.curves import Curve
from tweenery.script.directing import forward_of, zoom_of
from tweenery.script.following import facing_angles
from tweenery.script.line import Name
from tweenery.script.names import Names
from tweenery.script.parsing import Statement
from tweenery.script.scenery import middles
from tweenery.script.score import MOST_SAMPLES, Quantity, Score
from tweenery.script.timing import Timing
from tweenery.spatial import boxes, euler, transforms
from tweenery.spatial.euler import DEFAULT_ORDER
from tweenery.values import Floats

AIMS = "LOOK", "FIELD"
MOST_FOLLOWED = 500_000
"""Frames of UNTIL in a script. A line counts only for those that MOST_SAMPLES would cover."""

_SAMPLES_A_FRAME = 2
_MARGIN = 0.1
"""The room that FIELD leaves, as a share of what it frames."""


def aimer_of(statement: Statement, names: Names) -> int:
    """Anything can look; only a camera can frame."""
    return (
        names.node(statement["WITH"])
        if statement.verb == "LOOK" and "WITH" in statement
        else names.camera(statement)
    )


def aim(score: Score, evaluator: Evaluator, names: Names, timing: Timing, node: int) -> None:
    """`evaluator` has all the script's other motion."""
    statement, (first, last, _), nodes = timing.statement, timing.once, score.shot.nodes
    if (until := statement.get("UNTIL", last)) < last:
        cause = f"It cannot stop looking on frame {until:.10g}, before it has turned."
        raise statement.error("UNTIL", cause, f"Write UNTIL {last:.10g} or later.")
    samples = min(math.ceil(_SAMPLES_A_FRAME * (until - last)), MOST_SAMPLES)
    if score.followed + samples > _SAMPLES_A_FRAME * MOST_FOLLOWED:
        cause = f"With this line the script follows things for more than {MOST_FOLLOWED:,} frames in all."
        raise statement.error("UNTIL", cause, "Stop sooner, or give the node a Look At constraint.")
    score.followed += samples
    shares = np.linspace(0, 1, samples + 1)
    times = (last + shares * (until - last)) / float(score.project.fps)
    eyes = evaluator.worlds(times, [node])[:, 0, :, 3]
    if statement.verb == "FIELD":
        corners = _corners(evaluator, statement, names, times[0])
        targets = _frame_them(score, evaluator, timing, node, corners)[None]
    elif isinstance(target := statement["target"], Name):
        targets = middles(evaluator, nodes, names.node(target, statement), times)
    else:
        targets = np.array([target])
    if not np.linalg.norm(targets - eyes, axis=1)[0] > 1e-9:
        raise statement.error("target", "It is in the very place that it is to look at.", "Move one of them.")
    angles, rotation = _angles(score, evaluator, node, times, targets - eyes), Quantity(node, "rotation")
    score.add(rotation, [Move(first, last, Way.TO_NEAREST, tuple(angles[0].tolist()), timing.profile)])
    if until > last:
        score.add(rotation, [Move(last, until, Way.BY, (1, 1, 1), Curve.through(shares, angles - angles[0]))])


def _angles(score: Score, evaluator: Evaluator, node: int, times: Floats, ways: Floats) -> Floats:
    """Unbroken, with which a node faces along directions of the world, upright."""
    nodes = score.shot.nodes
    constants, parent = nodes[node].constants or Constants(), nodes.hierarchy.parent(node)
    angles = facing_angles(forward_of(nodes, node) * ways)
    spaces = np.eye(3)[None] if parent is None else evaluator.worlds(times, [parent])[:, 0, :, :3]
    left, _, right = np.linalg.svd(spaces @ (constants.pre @ constants.before_turn)[:3, :3])
    own = (left @ right).mT @ euler.to_matrix(angles, DEFAULT_ORDER) @ constants.after_turn[:3, :3].T
    return euler.unbroken(own, score.angle_order(node), angles[0])


def _corners(evaluator: Evaluator, statement: Statement, names: Names, time: float) -> Floats:
    frame, found = evaluator.at(time), []
    for name in statement["targets"]:
        members = frame.shot.nodes.hierarchy.with_descendants([names.node(name)])
        box = frame.bounds(members)
        found.append(frame.matrix(members[0])[None, :3, 3] if box is None else boxes.corners(box))
    return np.concatenate(found)


def _frame_them(score: Score, evaluator: Evaluator, timing: Timing, node: int, corners: Floats) -> Floats:
    """Zoom so that some points fill the picture, and return the point to look at for that."""
    statement, (first, last, _), camera = timing.statement, timing.once, score.shot.nodes.model(node)
    assert isinstance(camera, Camera)
    eye = evaluator.at(last / float(score.project.fps)).matrix(node)[:3, 3]
    middle: Floats = (corners.min(0) + corners.max(0)) / 2
    half = np.divide(score.project.size, 2)
    for _ in range(3):  # What is near looks larger, so the middle of the picture is not that of the box.
        viewpoint = Viewpoint(transforms.look_at(eye, middle), camera, score.project.size)
        if viewpoint.depth(corners).min() <= 1e-9:
            cause = f"On frame {last:.10g} the camera is among these objects, so it cannot frame them."
            raise statement.error("targets", cause, "Move the OBSERVER further back.")
        pixels = viewpoint.to_pixels(corners)
        origin, direction = viewpoint.ray((pixels.min(0) + pixels.max(0)) / 2)
        middle = origin + direction * np.linalg.norm(middle - eye)
    if (filled := float((np.abs(pixels - half) / half).max())) > 1e-6:
        zoom = 1 / (filled * (1 + statement.get("MARGIN", _MARGIN)))
        score.add(zoom_of(score, node), [Move(first, last, Way.TO, (zoom,), timing.profile)])
    return middle
