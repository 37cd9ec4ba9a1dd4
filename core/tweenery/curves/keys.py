"""The kinds of key, and the rule that makes a new key smooth."""

from enum import IntEnum

import numpy as np

from tweenery.values import Floats

SAME_TIME = 1e-4
"""Seconds within which two times count as one key. Files hold times in single precision."""


class Interpolation(IntEnum):
    """How a track travels from a key to the next."""

    STEP = 0
    LINEAR = 1
    BEZIER = 2


class Handles(IntEnum):
    """What decides the slopes at a key."""

    CLAMPED = 0
    """They follow the neighbouring keys, and never overshoot them."""
    FREE = 1
    """They stay as they were given."""


def clamped_slopes(times: Floats, values: Floats) -> Floats:
    """(keys, channels) slopes that ease out of the first key, into the last, and never overshoot."""
    slopes = np.zeros_like(values)
    secants = np.diff(values, axis=0) / np.diff(times)[:, None]
    before, after = secants[:-1], secants[1:]
    through = (values[2:] - values[:-2]) / (times[2:] - times[:-2])[:, None]
    # A cubic is monotonic while neither end is steeper than three times its secant.
    limit = 3 * np.minimum(np.abs(before), np.abs(after))
    slopes[1:-1] = np.where(before * after > 0, np.clip(through, -limit, limit), 0.0)
    return slopes
