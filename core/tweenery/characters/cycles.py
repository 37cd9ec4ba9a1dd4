"""Finding the stretch of a captured motion that repeats, and closing its seam."""

import numpy as np

from tweenery.spatial import quaternions
from tweenery.values import Floats

_SAME, _ALIKE = 0.01, 0.25
"""Of the difference between a motion's two most unlike poses."""
_LOOK_AHEAD = 0.1
"""Seconds. Poses are alike only if they are going the same way."""


def best_cycle(points: Floats, duration: float) -> tuple[int, int] | None:
    """Of (times, points, 3) on a character, the two most alike that are at least half the time apart.

    Those are the ends, if it is a cycle already. None if it does not repeat. Travel does not count.
    """
    count = len(points)
    poses = (points - points.mean(1, keepdims=True) * (1, 0, 1)).reshape(count, -1).astype(float)
    if np.linalg.norm(poses[-1] - poses[0]) <= _SAME * np.linalg.norm(poses - poses[0], axis=1).max():
        return 0, count - 1
    poses = np.hstack([poses, _LOOK_AHEAD * np.gradient(poses, duration / (count - 1), axis=0)])
    poses -= poses.mean(0)
    squares = (poses * poses).sum(1)
    gaps = np.sqrt(np.maximum(squares[:, None] + squares - 2 * poses @ poses.T, 0))
    far_apart = np.where(np.arange(count) - np.arange(count)[:, None] >= count / 2, gaps, np.inf)
    first, last = divmod(int(far_apart.argmin()), count)
    return (first, last) if gaps[first, last] < _ALIKE * gaps.max() else None


def closed_turns(turns: Floats) -> Floats:
    """(times, ..., 4) quaternions that end as they begin. The difference is spread evenly over the time."""
    missing = quaternions.product(turns[0], quaternions.inverse(turns[-1]))
    shares = np.linspace(0, 1, len(turns)).reshape(-1, *[1] * (turns.ndim - 1))
    return quaternions.product(quaternions.slerp(quaternions.IDENTITY, missing, shares), turns)
