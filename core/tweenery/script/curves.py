"""Motion as cubics that can be added up exactly, with jumps between them. Times are in frames."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Self

import numpy as np

from tweenery.curves import Track
from tweenery.curves.fitting import MAY_KEY
from tweenery.curves.keys import Handles, Interpolation
from tweenery.values import Bools, Floats

MOST_AT_ONCE = 16
"""Of curves that are read one by one. It is quicker to add more up first."""

_DIGITS = 6
"""Times that agree to so many places are one."""
_BEFORE_JUMP = 1e-3
"""Seconds: a track cannot have two keys at once, so it holds for this long before it jumps."""
_MOST_PARTS, _MOST_KNOTS = 256, 200_000
"""That `mapped` cuts one stretch into, and about the most that it gives a whole curve."""


@dataclass(frozen=True, eq=False)
class Curve:
    """It holds its first value before its knots, and its last after them."""

    times: Floats
    """(knots,) rising."""
    values: Floats
    """(knots, 2, channels), arriving at each knot and leaving it."""
    slopes: Floats
    """The same, for each frame."""

    @classmethod
    def jump(cls, time: float, amount: Floats) -> Self:
        values = np.array([[np.zeros_like(amount), amount]])
        return cls(np.array([round(time, _DIGITS)]), values, np.zeros_like(values))

    @classmethod
    def through(cls, times: Floats, values: Floats, share: float = 2e-5) -> Self:
        """Fitted to (samples, channels), to within a share of how far they range."""
        tolerance = max(share * float(np.linalg.norm(np.ptp(values, axis=0))), 1e-9)
        track = Track.fitted(times, values, tolerance, np.full(len(times), MAY_KEY))
        slopes = track.column("slopes").copy()
        slopes[0, 0] = slopes[-1, 1] = 0
        return cls(track.times, track.values[:, None].repeat(2, 1), slopes)

    @property
    def end(self) -> Floats:
        last: Floats = self.values[-1, 1]
        return last

    def placed(self, first: float, last: float, amount: Floats) -> "Curve":
        """For one that runs from time 0 to 1: between two frames, and multiplied."""
        times = (first + self.times * (last - first)).round(_DIGITS)
        if not (times[1:] > times[:-1]).all():
            return Curve.jump(last, self.end * amount)
        return Curve(times, self.values * amount, self.slopes * (amount / (last - first)))

    def undone(self, start: float) -> "Curve":
        """For one that starts at zero: the way back, from a frame on."""
        times = (start + self.times[-1] - self.times[::-1]).round(_DIGITS)
        return Curve(times, self.values[::-1, ::-1] - self.end, -self.slopes[::-1, ::-1])

    def since(self, time: float) -> "Curve":
        """The same from a time on, without the knots that this does not need."""
        first = max(int(self.times.searchsorted(time)) - 1, 0)
        return Curve(self.times[first:], self.values[first:], self.slopes[first:])

    def at(self, time: float) -> Floats:
        """After any jump."""
        span = int(self.times.searchsorted(time := round(time, _DIGITS), "right"))
        along = time - float(self.times[max(span - 1, 0)])
        value: Floats = np.dot((1, along, along**2, along**3), self._cubics[:, span])
        return value

    def sides(self, times: Floats) -> tuple[Floats, Floats]:
        """Values and slopes at other times, laid out as its own are."""
        spans = np.stack([self.times.searchsorted(times), self.times.searchsorted(times, "right")], 1)
        along = (times[:, None] - self.times[np.maximum(spans - 1, 0)])[..., None]
        a, b, c, d = self._cubics[:, spans]
        return a + along * (b + along * (c + along * d)), b + along * (2 * c + 3 * along * d)

    @cached_property
    def changes(self) -> Floats:
        """For each stretch between knots, about how far its busiest channel travels."""
        pulls = (np.abs(self.slopes[:-1, 1]) + np.abs(self.slopes[1:, 0])) * np.diff(self.times)[:, None] / 2
        found: Floats = np.maximum(np.abs(self.values[1:, 0] - self.values[:-1, 1]), pulls).max(1, initial=0)
        return found

    @cached_property
    def _cubics(self) -> Floats:
        """(4, knots + 1, channels) coefficients, for the time before the first knot and after each."""
        cubics = np.zeros((4, len(self.times) + 1, self.values.shape[2]))
        cubics[0, 0], cubics[0, 1:] = self.values[0, 0], self.values[:, 1]
        lengths, leaving, arriving = np.diff(self.times)[:, None], self.slopes[:-1, 1], self.slopes[1:, 0]
        mean = (self.values[1:, 0] - self.values[:-1, 1]) / lengths
        cubics[1, 1:-1] = leaving
        cubics[2, 1:-1] = (3 * mean - 2 * leaving - arriving) / lengths
        cubics[3, 1:-1] = (leaving + arriving - 2 * mean) / lengths**2
        return cubics


@lru_cache(1024)
def ramp(rise: float, fall: float) -> Curve:
    """From 0 to 1 in a time of 1. It speeds up evenly for one share of that, and slows down for another."""
    speed = 1 / (1 - (rise + fall) / 2)
    knots = {0.0: 0.0, round(rise, 9): speed * rise / 2, round(1 - fall, 9): 1 - speed * fall / 2, 1.0: 1.0}
    slopes = np.full((len(knots), 2, 1), speed)
    slopes[0, :, 0], slopes[-1, :, 0] = (0, 0 if rise else speed), (0 if fall else speed, 0)
    return Curve(np.array(list(knots)), np.array(list(knots.values()))[:, None, None].repeat(2, 1), slopes)


def summed(base: Floats, curves: Sequence[Curve]) -> Curve:
    """`base` is a constant. Many are added in halves, or each would be read at the knots of all the rest."""
    if len(curves) > MOST_AT_ONCE:
        half, zero = len(curves) // 2, np.zeros_like(base)
        curves = summed(zero, curves[:half]), summed(zero, curves[half:])
    times = np.unique(np.concatenate([curve.times for curve in curves] or [np.zeros(1)]))
    values, slopes = np.zeros((2, len(times), 2, len(base)))
    held = np.zeros((len(times) + 1, len(base)))  # Changes to what the curves hold outside their knots.
    held[0] = base
    for curve in curves:
        first, last = times.searchsorted(curve.times[[0, -1]]).tolist()
        part = slice(first, last + 1)
        is_alone = last + 1 - first == len(curve.times)
        own = (curve.values, curve.slopes) if is_alone else curve.sides(times[part])
        values[part] += own[0]
        slopes[part] += own[1]
        held[0] += curve.values[0, 0]
        held[first] -= curve.values[0, 0]
        held[last + 1] += curve.end
    return Curve(times, values + held.cumsum(0)[:-1, None], slopes)


def mapped(function: Callable[..., Floats], curves: Sequence[Curve], step: float = math.inf) -> Curve:
    """A smooth function of some curves' values, with a knot wherever one has travelled about `step`."""
    knots = [curve.times for curve in curves]
    for curve in curves:
        most = min(max(_MOST_KNOTS // len(curve.times), 2), _MOST_PARTS)
        parts = np.minimum(np.ceil(curve.changes / step), most).astype(int).tolist()
        knots += [
            np.linspace(curve.times[at], curve.times[at + 1], count + 1)
            for at, count in enumerate(parts)
            if count > 1
        ]
    times = np.unique(np.concatenate(knots).round(_DIGITS))
    sides, nudge = [curve.sides(times) for curve in curves], 1e-4
    ahead, behind = (function(*(value + way * slope for value, slope in sides)) for way in (nudge, -nudge))
    return Curve(times, function(*(value for value, _ in sides)), (ahead - behind) / (2 * nudge))


def as_track(curve: Curve, fps: Fraction, spherical: bool = False) -> Track:
    """With the fewest keys that hold it exactly."""
    rate, times, jumps = float(fps), curve.times, _jumps(curve.values)
    if jumps.any():
        gaps = np.diff(times, prepend=-np.inf)
        moving = jumps & np.r_[False, curve.changes > 1e-12]
        holds = times[moving] - np.minimum(_BEFORE_JUMP * rate, np.minimum(gaps[moving], 1) / 4)
        times = np.unique(np.r_[times, holds, [0.0] * bool(jumps[0] and times[0] > 0)])
        curve = Curve(times, *curve.sides(times))
        jumps = _jumps(curve.values)
    values, slopes = curve.values[:, 1].round(12) + 0.0, curve.slopes
    means = (np.diff(values, axis=0) / np.diff(times)[:, None])[:, None]
    misses = np.abs(np.stack([slopes[:-1, 1], slopes[1:, 0]], 1) - means) * np.diff(times)[:, None, None]
    kinds = np.full(len(times), Interpolation.LINEAR, np.uint8)
    kinds[:-1][(misses > 1e-9).any((1, 2))] = Interpolation.BEZIER
    kinds[:-1][jumps[1:]] = Interpolation.STEP
    if Interpolation.BEZIER not in kinds:
        return Track(times / rate, values, kinds, spherical=spherical)
    handles = np.full(len(times), Handles.FREE, np.uint8)
    return Track(times / rate, values, kinds, handles, slopes * rate, spherical)


def as_switch(curve: Curve, fps: Fraction) -> Track:
    """On wherever it is above zero, or on its way there."""
    is_on = curve.values[:, :, 0] > 1e-9
    states = np.r_[is_on[0, 0], is_on[:, 1] | np.r_[is_on[1:, 0], False]]
    times = np.r_[min(0.0, curve.times[0] - 1), curve.times]
    kept = np.r_[curve.times[0] > 0, True, states[2:] != states[1:-1]]
    return Track.from_keys(times[kept] / float(fps), states[kept], "step")


def _jumps(values: Floats) -> Bools:
    found: Bools = (np.abs(values[:, 1] - values[:, 0]) > 1e-9 * (1 + np.abs(values[:, 1]))).any(1)
    return found
