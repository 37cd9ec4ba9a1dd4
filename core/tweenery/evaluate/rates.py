"""How fast a property changes, for plotting."""

from collections.abc import Callable

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.scene.properties import Property
from tweenery.spatial import euler, quaternions
from tweenery.values import Floats

_MOMENT = 1e-3
"""Seconds between the samples that a rate is taken from."""


def rates(
    frame: Frame, target: int, entry: Property, sample: Callable[[Floats], Floats], times: Floats, order: int
) -> Floats:
    """Speed (`order` 1) or acceleration (2) at some times; for a rotation, angular and in degrees.

    `sample` gives all the property's components. A single number keeps its sign.
    """
    poses = [sample(times + step * _MOMENT) for step in (-1, 0, 1)]
    if entry.name == "rotation":
        poses = [
            quaternions.from_matrix(euler.to_matrix(pose, frame.shot.nodes[target].order)) for pose in poses
        ]
    if entry.name in ("rotation", "quaternion"):
        before, after = np.degrees(quaternions.turn_between(np.array(poses[:2]), np.array(poses[1:])))
    else:
        before, after = np.diff(poses, axis=0)
    change = (before + after) / (2 * _MOMENT) if order == 1 else (after - before) / _MOMENT**2
    found: Floats = change[:, 0] if entry.width == 1 else np.linalg.norm(change, axis=1)
    return found
