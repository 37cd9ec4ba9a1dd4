"""Travelling along a path, at even speed unless it is eased."""

from dataclasses import dataclass

import numpy as np

from tweenery.scene.paths import PATH_STEPS, Path
from tweenery.script.curves import Curve
from tweenery.spatial import transforms
from tweenery.values import Floats

_SAMPLES = 512


@dataclass(frozen=True, eq=False)
class Route:
    """Its curves run over a time of 1, and start at zero."""

    start: tuple[float, ...]
    travel: Curve
    facing: tuple[float, ...]
    """The angles at its start."""
    turning: Curve


def course_of(points: bytes, closed: bool, matrix: bytes) -> Floats:
    """Evenly spaced places along a path, in the scene. Its arrays come as bytes, which a memo can go by."""
    path = Path(np.frombuffer(points).reshape(-1, 3), closed)
    return transforms.apply(np.frombuffer(matrix).reshape(4, 4), path.course[0])


def route(points: bytes, closed: bool, matrix: bytes, profile: Curve, backward: bool, forward: int) -> Route:
    """`forward` is 1 for what faces along its +Z, and -1 for what faces along its -Z."""
    places = course_of(points, closed, matrix)[:: -1 if backward else 1]
    times = np.linspace(0, 1, _SAMPLES + 1)
    steps = profile.sides(times)[0][:, 1, 0] * PATH_STEPS

    def along(rows: Floats) -> Floats:
        return np.stack([np.interp(steps, np.arange(PATH_STEPS + 1), column) for column in rows.T], 1)

    angles = along(facing_angles(forward * np.gradient(places, axis=0, edge_order=2)))
    return Route(
        tuple(places[0].tolist()),
        Curve.through(times, along(places) - places[0], 1e-4),
        tuple(angles[0].tolist()),
        Curve.through(times, angles - angles[0], 1e-3),
    )


def facing_angles(ways: Floats) -> Floats:
    """Unbroken angles, in the default order, that point +Z along each of (samples, 3) directions."""
    x, y, z = ways.T
    tilts, pans = np.arctan2(-y, np.hypot(x, z)), np.unwrap(np.arctan2(x, z))
    angles: Floats = np.degrees(np.stack([tilts, pans, np.zeros_like(x)], 1))
    return angles
