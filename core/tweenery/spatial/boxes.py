"""Axis-aligned boxes as (..., 2, 3) arrays: the least corner, then the greatest."""

import itertools

import numpy as np

from tweenery.values import Floats

_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))

EDGES = np.array([(a, a | bit) for a in range(8) for bit in (1, 2, 4) if not a & bit])
"""The twelve edges, as pairs of indices into `corners`."""


def around(points: Floats) -> Floats | None:
    """The box round (..., 3) points, or round other boxes. None if there are none."""
    axes = np.ascontiguousarray(points.reshape(-1, 3).T)  # Ten times as quick to search as the points.
    return np.array([axes.min(1), axes.max(1)], float) if axes.size else None


def corners(boxes: Floats) -> Floats:
    """(..., 8, 3)."""
    return boxes[..., _CORNERS, np.arange(3)]


def radius(box: Floats) -> float:
    return float(np.linalg.norm(box[1] - box[0])) / 2
