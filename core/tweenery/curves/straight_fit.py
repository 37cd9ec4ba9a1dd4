"""Following any motion with few linear keys, within a tolerance at all times and not only on frames.

Quaternions keep the tolerance whether a player slerps them or blends their components.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tweenery.curves.keys import Interpolation
from tweenery.curves.track import Track
from tweenery.kernel import inline, kernel
from tweenery.values import Bools, Floats, Ints

JUMP_TIME = 1e-3
"""Seconds that a jump takes. Players merge keys that are much closer."""

_PROBES = np.array([0.3819, 0.7071])
"""Shares of a stretch. They are uneven, so that neither an ease nor whole turns can hide between them."""
_UNSEEN = 0.3
"""The share of the tolerance that is left for what happens between samples."""
_FINEST = 2e-5
"""Seconds. What changes faster than samples this close can follow is a jump."""
_MOST_NUMBERS = 1 << 24
"""That one round of sampling may add."""
_SLERP_GAP = 0.02
"""Times the cube of the distance between two quaternions: how far their blend gets from their slerp."""


class Band(NamedTuple):
    """Some neighbouring columns of the samples, which become one track."""

    width: int
    tolerance: float
    """The distance over all its columns. Between quaternions, that is half the angle in radians."""
    spherical: bool = False


class StraightFit(NamedTuple):
    tracks: list[Track]
    """One for each band. A band that only ever jumps has steps."""
    is_close: bool
    """False if the motion was too wild to sample."""


def fit_straight(motion: Callable[[Floats], Floats], knots: Floats, bands: Sequence[Band]) -> StraightFit:
    """`motion` gives the bands side by side at any times. `knots` are where to look first, and to key."""
    ends = np.cumsum([0, *(band.width for band in bands)])
    spherical, tolerances = (
        np.array([band.spherical for band in bands]),
        np.array([band.tolerance for band in bands], float),
    )
    times, values, is_close = _samples(motion, knots, ends, spherical, _UNSEEN * tolerances)
    is_knot = np.isin(times, knots)
    tracks = []
    for band, first in zip(bands, ends.tolist(), strict=False):
        own = values[:, first : first + band.width].copy()
        keys = _keys(times, own, is_knot, band.spherical, (1 - _UNSEEN) * band.tolerance)
        tracks.append(_track(times[keys], own[keys], is_knot[keys], band))
    return StraightFit(tracks, is_close)


def _samples(
    motion: Callable[[Floats], Floats], knots: Floats, ends: Ints, spherical: Bools, tolerances: Floats
) -> tuple[Floats, Floats, bool]:
    """Stretches are cut in three until each is straight enough."""
    times, values = [knots], [motion(knots)]
    spans, sides = np.stack([knots[:-1], knots[1:]], 1), np.stack([values[0][:-1], values[0][1:]], 1)
    while len(spans) and (len(times) == 1 or sides.size <= _MOST_NUMBERS):
        inner = spans[:, :1] + np.diff(spans) * _PROBES
        found = motion(inner.ravel()).reshape(sides.shape)
        # The kernel would be compiled again for each order in memory.
        bent = _bent(np.ascontiguousarray(sides), np.ascontiguousarray(found), ends, spherical, tolerances)
        times.append(inner.ravel())
        values.append(found.reshape(inner.size, -1))
        spans, sides = _thirds(spans[bent], inner[bent]), _thirds(sides[bent], found[bent])
        wide = spans[:, 1] - spans[:, 0] > _FINEST
        spans, sides = spans[wide], sides[wide]
    every = np.concatenate(times)
    order = every.argsort()
    return every[order], np.concatenate(values)[order], not len(spans)


def _thirds(outer: Floats, inner: Floats) -> Floats:
    """The ends of the three parts of each stretch, from (stretches, 2, ...) ends and probes."""
    points = np.concatenate([outer[:, :1], inner, outer[:, 1:]], 1)
    return np.stack([points[:, :-1], points[:, 1:]], 2).reshape(-1, *outer.shape[1:])


def _track(times: Floats, values: Floats, is_knot: Bools, band: Band) -> Track:
    gaps, rises = np.diff(times), np.linalg.norm(np.diff(values, axis=0), axis=1)
    jumps = (gaps <= _FINEST) & (rises > band.tolerance)
    if jumps.any() and (rises[~jumps] <= 1e-6 * band.tolerance).all():
        kind, kept = Interpolation.STEP, np.r_[True, jumps]
    else:
        kind, kept = Interpolation.LINEAR, _widened(times, values, is_knot, jumps)
    return Track(times[kept], values[kept], np.full(kept.sum(), kind, np.uint8), spherical=band.spherical)


def _widened(times: Floats, values: Floats, is_knot: Bools, jumps: Bools) -> Bools:
    """Move one key of each jump, in place, until the jump takes JUMP_TIME. Returns which keys remain."""
    kept, done = np.ones(len(times), bool), -1
    for key in np.flatnonzero(jumps).tolist():
        # A knot stays where it is, for it may be a frame.
        fixed, way = (key, 1) if is_knot[key] else (key + 1, -1)
        time, beyond = times[fixed] + way * JUMP_TIME, fixed + way
        while done < beyond < len(times) and not is_knot[beyond] and (time - times[beyond]) * way >= 0:
            beyond += way
        moved = beyond - way
        if key < done or moved == fixed or not 0 <= beyond < len(times) or (times[beyond] - time) * way <= 0:
            continue
        share = (time - times[moved]) / (times[beyond] - times[moved])
        value, brink = values[moved] + share * (values[beyond] - values[moved]), values[fixed + way]
        # Otherwise it is no jump, but the steepest bit of a slope, as where an IK limb comes straight.
        if np.linalg.norm(value - brink) < np.linalg.norm(values[fixed] - brink):
            times[moved], values[moved], done = time, value, max(fixed, moved)
            kept[min(fixed, moved) + 1 : done] = False
    return kept


@inline
def _miss(start: Floats, end: Floats, actual: Floats, share: float, spherical: bool) -> float:
    """How far `actual` is from the place `share` of the way from `start` to `end`."""
    square = 0.0
    if not spherical:
        for i in range(len(start)):
            square += (start[i] + share * (end[i] - start[i]) - actual[i]) ** 2
        return float(np.sqrt(square))
    cosine = start[0] * end[0] + start[1] * end[1] + start[2] * end[2] + start[3] * end[3]
    near, far = 1.0 - share, share if cosine >= 0.0 else -share
    length = along = 0.0
    for i in range(4):
        part = near * start[i] + far * end[i]
        length, along = length + part * part, along + part * actual[i]
    scale = (1.0 if along >= 0.0 else -1.0) / np.sqrt(length)
    for i in range(4):
        square += ((near * start[i] + far * end[i]) * scale - actual[i]) ** 2
    chord = np.sqrt(max(2.0 - 2.0 * abs(cosine), 0.0))
    return float(np.sqrt(square) + _SLERP_GAP * chord * chord * chord)


@kernel
def _bent(sides: Floats, found: Floats, ends: Ints, spherical: Bools, tolerances: Floats) -> Bools:
    bent = np.zeros(len(sides), np.bool_)
    for span in range(len(sides)):
        for band in range(len(tolerances)):
            first, last = ends[band], ends[band + 1]
            start, end = sides[span, 0, first:last], sides[span, 1, first:last]
            for probe in range(2):
                miss = _miss(start, end, found[span, probe, first:last], _PROBES[probe], spherical[band])
                bent[span] |= miss > tolerances[band]
            if bent[span]:
                break
    return bent


@kernel
def _keys(times: Floats, values: Floats, is_knot: Bools, spherical: bool, tolerance: float) -> Ints:
    """The samples to keep. Quaternions are put on the side of the one before, in place."""
    for index in range(1, len(times) if spherical else 0):
        cosine = 0.0
        for i in range(4):
            cosine += values[index, i] * values[index - 1, i]
        if cosine < 0.0:
            for i in range(4):
                values[index, i] = -values[index, i]
    keys, count, first = np.zeros(len(times), np.int64), 1, 0
    while first < len(times) - 1:
        # As far as it can: twice as far while that fits, then halving the difference.
        good, bad, stride = first + 1, len(times), 1
        while bad - good > 1:
            reach = min(good + stride, bad - 1) if bad == len(times) else (good + bad) // 2
            if _fits(times, values, first, reach, spherical, tolerance):
                good, stride = reach, 2 * stride
            else:
                bad = reach
        is_brink = bad < len(times) and times[bad] - times[good] <= _FINEST
        tidy = good if is_brink else _tidier(times, is_knot, first, good)
        if tidy < good and _fits(times, values, first, tidy, spherical, tolerance):
            good = tidy
        keys[count], count, first = good, count + 1, good
    return keys[:count]


@inline
def _tidier(times: Floats, is_knot: Bools, first: int, last: int) -> int:
    """A better end for a span: its last knot; or else a sample that does not crowd the next knot."""
    for index in range(last, first, -1):
        if is_knot[index]:
            return index
    ahead = last
    while not is_knot[ahead]:
        ahead += 1
    while times[ahead] - times[last] < JUMP_TIME <= times[last - 1] - times[first]:
        last -= 1
    return last


@kernel
def _fits(times: Floats, values: Floats, first: int, last: int, spherical: bool, tolerance: float) -> bool:
    start, end, span = values[first], values[last], times[last] - times[first]
    for index in range(first + 1, last):
        if _miss(start, end, values[index], (times[index] - times[first]) / span, spherical) > tolerance:
            return False
    return True
