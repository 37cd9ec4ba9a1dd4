"""Tracks packed into flat arrays, and the kernel that samples them."""

import math
from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from tweenery.curves.keys import Interpolation
from tweenery.kernel import inline, kernel
from tweenery.values import Floats, Ints

# The columns of a pack's table, which has a row for each track.
_TIMELINE, _FIRST_KEY, _FIRST_VALUE, _FIRST_SLOPE, _CHANNELS, _SPHERICAL = range(6)
_STEP, _LINEAR = int(Interpolation.STEP), int(Interpolation.LINEAR)

_SINGLE_PRECISION = 6e-8
"""A time this close before a key, relatively, has reached it: a step must not come a frame late."""


class Keys(Protocol):
    """What a pack needs of a track."""

    @property
    def times(self) -> Floats: ...
    @property
    def values(self) -> Floats: ...
    @property
    def interpolations(self) -> Ints: ...
    @property
    def slopes(self) -> Floats | None: ...
    @property
    def spherical(self) -> bool: ...


class Pack:
    """Playback data for tracks of at least one key. Tracks that share their times are searched once."""

    def __init__(self, tracks: Sequence[Keys]) -> None:
        timelines = {id(track.times): track.times for track in tracks}
        numbers = {identity: number for number, identity in enumerate(timelines)}
        shapes = np.array([track.values.shape for track in tracks], np.int64).reshape(-1, 2)
        slopes = [track.slopes for track in tracks]
        self.channels: Ints = shapes[:, 1]
        self.spherical = np.array([track.spherical for track in tracks], bool)

        table = np.empty((len(tracks), 6), np.uint32)
        table[:, _TIMELINE] = [numbers[id(track.times)] for track in tracks]
        table[:, _FIRST_KEY] = _starts(shapes[:, 0])[:-1]
        table[:, _FIRST_VALUE] = _starts(shapes.prod(1))[:-1]
        table[:, _FIRST_SLOPE] = _starts([0 if part is None else part.size for part in slopes])[:-1]
        table[:, _CHANNELS] = self.channels
        table[:, _SPHERICAL] = self.spherical
        values = _joined([track.values for track in tracks], float)
        kinds = _joined([track.interpolations for track in tracks], np.uint8)
        self._arrays = (
            table,
            _starts([len(times) for times in timelines.values()]),
            _joined(list(timelines.values()), float),
            kinds,
            values,
            _joined([part for part in slopes if part is not None], float),
            _arcs(table, kinds, values),
        )

    def sample_into(self, out: Floats, places: Ints, time: float) -> None:
        """Write each track's channels to `out` from its place on. A track whose place is -1 is skipped."""
        _sample(out, places, time, *self._arrays)

    def sample_over(self, times: Floats) -> Floats:
        """(times, channels): all the tracks side by side."""
        starts = _starts(self.channels)
        out = np.empty((len(times), starts[-1]))
        _sample_over(out, starts[:-1], times, *self._arrays)
        return out


def _starts(sizes: Sequence[int] | Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def _joined(arrays: Sequence[Floats | Ints], dtype: type) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype), *arrays], axis=None, dtype=dtype, casting="unsafe")


@kernel
def _arcs(table: Ints, kinds: Ints, values: Floats) -> Floats:
    """Make the quaternions of linear keys unit length, and return the angle from each to the next.

    The angle is negative where the next must change sign for the way to be the short one.
    """
    arcs = np.zeros(len(kinds))
    for track in range(len(table)):
        if not table[track, _SPHERICAL]:
            continue
        first = np.int64(table[track, _FIRST_KEY])
        end = np.int64(table[track + 1, _FIRST_KEY]) if track + 1 < len(table) else len(kinds)
        for key in range(first, end - 1):
            if kinds[key] != _LINEAR:
                continue
            at = table[track, _FIRST_VALUE] + 4 * (key - first)
            _normalise(values, at)
            _normalise(values, at + 4)
            cosine = 0.0
            for channel in range(4):
                cosine += values[at + channel] * values[at + 4 + channel]
            arcs[key] = math.copysign(math.acos(min(abs(cosine), 1.0)), cosine)
    return arcs


@inline
def _normalise(array: Floats, at: int) -> None:
    x, y, z, w = array[at], array[at + 1], array[at + 2], array[at + 3]
    square = x * x + y * y + z * z + w * w
    if square > 0.0:
        scale = 1.0 / math.sqrt(square)
        array[at], array[at + 1], array[at + 2], array[at + 3] = x * scale, y * scale, z * scale, w * scale
    else:
        array[at + 3] = 1.0


@inline
def _sinc(x: float) -> float:
    """sin(x) / x, to 1e-11 for x within a quarter turn."""
    s = x * x
    s2 = s * s
    low = (1.0 - s * (1 / 6)) + s2 * (1 / 120 - s * (1 / 5040))
    high = (1 / 362880 - s * (1 / 39916800)) + s2 * (1 / 6227020800 - s * (1 / 1307674368000))
    return low + s2 * s2 * high


@kernel
def _sample(
    out: Floats,
    places: Ints,
    time: float,
    table: Ints,
    timeline_starts: Ints,
    times: Floats,
    kinds: Ints,
    values: Floats,
    slopes: Floats,
    arcs: Floats,
) -> None:
    reached = time + abs(time) * _SINGLE_PRECISION
    timelines = len(timeline_starts) - 1
    keys = np.zeros(timelines, np.uint32)
    spans, shares = np.zeros(timelines), np.zeros(timelines)
    for line in range(timelines):
        first, end = timeline_starts[line], timeline_starts[line + 1]
        low, high = first, end
        while high - low > 1:
            middle = (low + high) >> 1
            if times[middle] <= reached:
                low = middle
            else:
                high = middle
        keys[line] = low - first
        if high < end and time > times[low]:
            spans[line] = times[high] - times[low]
            shares[line] = (time - times[low]) / spans[line]

    for track in range(len(table)):
        to = places[track]
        if to < 0:
            continue
        line, width = table[track, _TIMELINE], np.int64(table[track, _CHANNELS])
        key, u = np.int64(keys[line]), shares[line]
        at = table[track, _FIRST_VALUE] + key * width
        kind = kinds[table[track, _FIRST_KEY] + key]
        spherical = table[track, _SPHERICAL]
        if kind == _LINEAR and u > 0.0:
            if spherical:
                arc = arcs[table[track, _FIRST_KEY] + key]
                whole = 1.0 / _sinc(arc)
                a = (1.0 - u) * _sinc((1.0 - u) * arc) * whole
                b = math.copysign(u * _sinc(u * arc) * whole, arc)
                for channel in range(4):
                    out[to + channel] = a * values[at + channel] + b * values[at + 4 + channel]
            else:
                for channel in range(width):
                    start = values[at + channel]
                    out[to + channel] = start + u * (values[at + width + channel] - start)
            continue
        if kind == _STEP or u == 0.0:
            for channel in range(width):
                out[to + channel] = values[at + channel]
        else:
            leaving = table[track, _FIRST_SLOPE] + (2 * key + 1) * width
            rise = u * u * (3.0 - 2.0 * u)
            lead, trail = spans[line] * u * (1.0 - u) * (1.0 - u), spans[line] * u * u * (u - 1.0)
            for channel in range(width):
                start = values[at + channel]
                out[to + channel] = (
                    start
                    + rise * (values[at + width + channel] - start)
                    + lead * slopes[leaving + channel]
                    + trail * slopes[leaving + width + channel]
                )
        if spherical:
            _normalise(out, to)


@kernel
def _sample_over(out: Floats, places: Ints, times: Floats, *arrays: NDArray[Any]) -> None:
    for index in range(len(times)):
        _sample(out[index], places, times[index], *arrays)
