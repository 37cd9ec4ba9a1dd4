"""From keys as an animator edits them to the few kinds of piece that the kernel plays."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tweenery.curves import slopes as rules
from tweenery.curves.keys import FIRST_EASE, PLAIN_WEIGHT, SPLINES, Extrapolation, Interpolation
from tweenery.spatial import quaternions
from tweenery.values import Bools, Floats, Ints, Value

WEIGHTED, QUINTIC = 5, 6
"""Kinds of piece besides those of `Interpolation`, whose three splines are all played as cubics."""

_DRIFTING = Extrapolation.LINEAR, Extrapolation.CYCLE_WITH_OFFSET


@dataclass(frozen=True, eq=False)
class Keys(Value):
    """The data of a `Track`. Real numbers are float64; a column that is None holds its default throughout."""

    times: Floats
    """(keys,) seconds, rising strictly."""
    values: Floats
    """(keys, channels)."""
    interpolations: Ints
    """(keys,) uint8 `Interpolation` from each key to the next."""
    handles: Ints | None = None
    """(keys,) uint8 `Handles`."""
    slopes: Floats | None = None
    """(keys, 2, channels) change per second, arriving at each key and leaving it. Splines need them."""
    spherical: bool = False
    """The values are quaternions: linear means the short way round, and samples have unit length."""
    weights: Floats | None = None
    """(keys, 2) the share of the stretch before and after that each Bezier handle covers."""
    tcb: Floats | None = None
    """(keys, 3) tension, continuity and bias, each from -1 to 1."""
    corners: Bools | None = None
    """(keys,) where a B-spline ends and another begins."""
    degree: int = 3
    """Of B-splines."""
    before: Extrapolation = Extrapolation.HOLD
    after: Extrapolation = Extrapolation.HOLD

    def __len__(self) -> int:
        return len(self.times)

    @property
    def channels(self) -> int:
        return int(self.values.shape[1])


class Pieces(NamedTuple):
    keys: Keys
    """Their interpolations may also be WEIGHTED or QUINTIC."""
    accelerations: Floats | None = None
    """(keys, 2, channels), for quintic pieces."""
    drift: Floats | None = None
    """(2, channels): the change for each second or cycle before and after the keys.

    For quaternions the first three channels are a rotation vector in radians.
    """

    def is_cubic(self, times: Floats) -> Bools:
        """For each stretch between the original keys' times, whether one cubic can follow it exactly."""
        if len(times) != len(self.keys) or self.keys.spherical:
            return np.zeros(len(times) - 1, bool)
        return self.keys.interpolations[:-1] <= Interpolation.BSPLINE


def pieces_of(keys: Keys) -> Pieces:
    if (
        keys.weights is None
        and keys.degree in (1, 3)
        and keys.before not in _DRIFTING
        and keys.after not in _DRIFTING
    ):
        return Pieces(keys)
    kinds = keys.interpolations.copy()
    if keys.weights is not None:
        is_weighted = (keys.weights[:-1, 1] != PLAIN_WEIGHT) | (keys.weights[1:, 0] != PLAIN_WEIGHT)
        kinds[:-1][is_weighted & (kinds[:-1] == Interpolation.BEZIER)] = WEIGHTED
    drift = np.array([_drift(keys, side) for side in (0, 1)])
    played = replace(keys, interpolations=kinds)
    if keys.degree in (1, 3) or Interpolation.BSPLINE not in kinds[:-1]:
        return Pieces(played, None, drift)
    return Pieces(*_as_quintics(played), drift)


def _as_quintics(keys: Keys) -> tuple[Keys, Floats]:
    """A B-spline of even degree has its knots between the keys, and needs a piece from each to the next."""
    runs = list(rules.bspline_runs(keys.times, keys.values, keys.interpolations, keys.corners, keys.degree))
    times = np.unique(np.concatenate([keys.times, *(spline.t for _, spline in runs)]))
    source = keys.times.searchsorted(times, "right") - 1
    assert keys.slopes is not None
    values, kinds, slopes = keys.values[source], keys.interpolations[source], keys.slopes[source]
    accelerations = np.zeros_like(slopes)
    for run, spline in runs:
        part = slice(times.searchsorted(keys.times[run][0]), times.searchsorted(keys.times[run][-1]) + 1)
        values[part][1:-1], kinds[part][:-1] = spline(times[part][1:-1]), QUINTIC
        for order, derivatives in enumerate((slopes, accelerations), 1):
            both = rules.one_sided(spline, times[part], order)
            derivatives[part][1:, 0], derivatives[part][:-1, 1] = both[1:, 0], both[:-1, 1]
    weights = None if keys.weights is None else keys.weights[source]
    return Keys(
        times, values, kinds, None, slopes, keys.spherical, weights, before=keys.before, after=keys.after
    ), accelerations


def _drift(keys: Keys, side: int) -> Floats:
    """`side` is 0 before the keys and 1 after."""

    def change(start: Floats, end: Floats) -> Floats:
        return np.r_[quaternions.turn_between(start, end), 0] if keys.spherical else end - start

    values, end = keys.values, -side
    if len(keys) < 2 or (how := (keys.before, keys.after)[side]) not in _DRIFTING:
        return np.zeros(keys.channels)
    if how is Extrapolation.CYCLE_WITH_OFFSET:
        return change(values[0], values[-1])
    first = -2 * side
    kind = keys.interpolations[first]
    if kind in SPLINES and keys.slopes is not None:
        slope: Floats = keys.slopes[end, 1 - side]
        step = 1e-6 * slope
        return change(values[end] - step, values[end] + step) / 2e-6 if keys.spherical else slope
    if kind == Interpolation.STEP or kind >= FIRST_EASE:
        return np.zeros(keys.channels)
    mean: Floats = change(values[first], values[first + 1]) / (keys.times[first + 1] - keys.times[first])
    return mean
