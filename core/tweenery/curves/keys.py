"""The kinds of key, whose numbers are stored in project files, and when two keys are at one time."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from tweenery.values import Bools, Floats

SAME_TIME = 1e-4
"""Seconds within which two times count as one key. Files hold times in single precision."""

PLAIN_WEIGHT = 1 / 3
"""The share of its stretch that a handle covers unless it is weighted."""
LEAST_WEIGHT = 0.01
HIGHEST_DEGREE = 5


class Interpolation(IntEnum):
    """How a track travels from a key to the next. The eases come in threes: in, out, and both."""

    STEP = 0
    LINEAR = 1
    BEZIER = 2
    TCB = 3
    BSPLINE = 4
    SINE_IN, SINE_OUT, SINE_IN_OUT = 8, 9, 10
    QUAD_IN, QUAD_OUT, QUAD_IN_OUT = 11, 12, 13
    CUBIC_IN, CUBIC_OUT, CUBIC_IN_OUT = 14, 15, 16
    EXPO_IN, EXPO_OUT, EXPO_IN_OUT = 17, 18, 19
    BACK_IN, BACK_OUT, BACK_IN_OUT = 20, 21, 22
    BOUNCE_IN, BOUNCE_OUT, BOUNCE_IN_OUT = 23, 24, 25
    ELASTIC_IN, ELASTIC_OUT, ELASTIC_IN_OUT = 26, 27, 28


FIRST_EASE = int(Interpolation.SINE_IN)
SPLINES = Interpolation.BEZIER, Interpolation.TCB, Interpolation.BSPLINE


class Handles(IntEnum):
    """What decides the slopes at a Bezier key."""

    CLAMPED = 0
    """They follow the neighbouring keys, and never overshoot them."""
    FREE = 1
    """Broken: each side stays as it was given."""
    AUTO = 2
    """They follow the neighbouring keys, and may overshoot."""
    FLAT = 3
    ALIGNED = 4
    """One slope, as given, for both sides."""
    BOUNCE = 5
    """A corner between two arcs of free fall. A channel that neither turns back nor stops is clamped."""


class Extrapolation(IntEnum):
    """What a track does before its first key, or after its last."""

    HOLD = 0
    LINEAR = 1
    CYCLE = 2
    CYCLE_WITH_OFFSET = 3
    PING_PONG = 4


def among(times: Floats, others: Floats) -> Bools:
    """For each time, whether it is one of some rising `others`."""
    return others.searchsorted(times + SAME_TIME, "right") > others.searchsorted(times - SAME_TIME)


def distinct_times(arrays: Iterable[Floats]) -> Floats:
    """All the times in some rising arrays, once each."""
    unique = list({id(times): times for times in arrays}.values())
    if len(unique) == 1:
        return unique[0]
    times = np.sort(np.concatenate([np.empty(0), *unique]), stable=True)
    return times[np.diff(times, prepend=-np.inf) > SAME_TIME]
