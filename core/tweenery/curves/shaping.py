"""Changing the shape of a track, and adding keys without changing it."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tweenery.curves import slopes as rules
from tweenery.curves.fitting import MUST_KEY, probes
from tweenery.curves.keys import (
    FIRST_EASE,
    LEAST_WEIGHT,
    PLAIN_WEIGHT,
    SAME_TIME,
    SPLINES,
    Extrapolation,
    Handles,
    Interpolation,
    among,
)
from tweenery.curves.track import Track
from tweenery.spatial import quaternions
from tweenery.values import Bools, Floats, Ints

ARRIVING, LEAVING = 0, 1

_LIKENESS = 5e-4
"""Of a curve's height: how closely cubics follow it where they stand in for another kind."""


def true_slopes(track: Track) -> Floats:
    """(keys, 2, channels), also beside linear stretches. Beside steps and eases they are zero."""
    slopes, kinds = track.column("slopes").copy(), track.interpolations[:-1]
    secants = (
        np.diff(track.values, axis=0)
        / np.diff(track.times)[:, None]
        * (kinds == Interpolation.LINEAR)[:, None]
    )
    plain = ~np.isin(kinds, SPLINES)
    slopes[:-1, LEAVING][plain] = slopes[1:, ARRIVING][plain] = secants[plain]
    if len(track) > 1:
        slopes[0, ARRIVING], slopes[-1, LEAVING] = slopes[0, LEAVING], slopes[-1, ARRIVING]
    return slopes


def frozen_at(track: Track, keys: Ints | Bools | slice) -> Track:
    """The same curve, with the slopes at some keys fixed, so that changes nearby leave them alone.

    The splines on both sides of them become Bezier, and with them the rest of a B-spline. For that to
    keep the shape, the track must be `in_cubics`.
    """
    chosen = np.zeros(len(track), bool)
    chosen[keys] = True
    kinds = track.interpolations
    touched = (chosen | np.r_[chosen[1:], False]) & np.isin(kinds, SPLINES)
    if (touched & (kinds == Interpolation.BSPLINE)).any():
        touched |= kinds == Interpolation.BSPLINE
    converted = touched & (kinds != Interpolation.BEZIER)
    fixed = chosen | converted | np.r_[False, converted[:-1]]
    slopes = true_slopes(track)
    handles = np.where(np.isclose(slopes[:, 0], slopes[:, 1]).all(1), Handles.ALIGNED, Handles.FREE)
    weights = track.column("weights").copy()
    weights[:, LEAVING][converted] = weights[1:, ARRIVING][converted[:-1]] = PLAIN_WEIGHT
    return track.changed(
        interpolations=np.where(touched, Interpolation.BEZIER, kinds).astype(np.uint8),
        handles=np.where(fixed, handles, track.column("handles")).astype(np.uint8),
        slopes=slopes,
        weights=weights,
    )


def in_cubics(track: Track) -> Track:
    """With fitted Bezier keys, the old ones among them, for B-splines that are not made of cubics."""
    if track.degree in (1, 3):
        return track
    runs = rules.bspline_runs(track.times, track.values, track.interpolations, track.corners, track.degree)
    for part in [track.taken(run) for run, _ in runs]:
        track = _with_part(track, _likeness(part))
    return track


def _likeness(track: Track) -> Track:
    times, marks = probes(track.times, np.zeros(len(track) - 1, bool), track.interpolations)
    values = track.sample(times)
    tolerance = _LIKENESS * float(np.linalg.norm(np.ptp(values, axis=0)))
    marks |= among(times, track.times) * MUST_KEY
    return Track.fitted(times, values, tolerance, marks, track.spherical)


def inserted(track: Track, time: float) -> Track:
    """With a key at `time`, and the same shape.

    An ease, or a B-spline of even degree, has no such key, and is replaced by fitted Bezier keys.
    """
    if track.key_at(time) is not None:
        return track
    after, value = int(track.times.searchsorted(time)), track.sample(time)
    if after in (0, len(track)):
        track = in_cubics(track)
        end = len(track) - 1 if after else 0
        grown = frozen_at(track, np.array([end])).with_key(time, value)
        return grown.with_interpolation(end, Interpolation.LINEAR)
    kind = track.interpolations[after - 1]
    if kind >= FIRST_EASE:
        return inserted(spliced(track, _likeness(track.taken(slice(after - 1, after + 1)))), time)
    ends, kinds = np.array([after - 1, after]), track.interpolations
    nearby = kinds[:-1][max(after - 2, 0) : after + 1]
    if kind == Interpolation.BSPLINE and track.degree % 2:
        if np.isin(nearby, (Interpolation.BEZIER, Interpolation.TCB)).any():
            frozen = frozen_at(track, ends)
            track = frozen.with_interpolation(kinds == Interpolation.BSPLINE, Interpolation.BSPLINE)
        # A spline runs through quaternions as plain numbers, and the new key must lie on it.
        return track.with_key(time, replace(track, spherical=False).sample(time))
    if track.degree not in (1, 3) and Interpolation.BSPLINE in nearby:
        return inserted(in_cubics(track), time)
    if kind not in SPLINES:
        return (frozen_at(track, ends) if np.isin(nearby, SPLINES).any() else track).with_key(time, value)
    return _split(frozen_at(track, ends), after - 1, time)


def _split(track: Track, key: int, time: float) -> Track:
    """Cut a Bezier stretch in two, by de Casteljau's construction in time and value."""
    points = np.column_stack([track.times, track.values])[[key, key, key + 1, key + 1]]
    slopes, weights, span = (
        track.column("slopes"),
        track.column("weights").copy(),
        points[3, 0] - points[0, 0],
    )
    points[1] += np.r_[1, slopes[key, LEAVING]] * weights[key, LEAVING] * span
    points[2] -= np.r_[1, slopes[key + 1, ARRIVING]] * weights[key + 1, ARRIVING] * span
    a, b, c, d = points[:, 0] - time
    roots = (
        np.roots([d - 3 * c + 3 * b - a, 3 * (c - 2 * b + a), 3 * (b - a), a])
        if track.weights is not None
        else np.array([-a / span])
    )
    share = float(
        min(roots, key=lambda root: abs(root.imag) + abs(root.real - np.clip(root.real, 0, 1))).real
    )
    outer = points[:-1] + share * np.diff(points, axis=0)
    inner = outer[:-1] + share * np.diff(outer, axis=0)
    middle, direction = inner[0] + share * (inner[1] - inner[0]), inner[1] - inner[0]
    new_weights = None
    if track.weights is not None:
        reaches = np.diff(
            [points[0, 0], outer[0, 0], inner[0, 0], time, inner[1, 0], outer[2, 0], points[3, 0]]
        )
        shares = np.clip(reaches[[0, 2, 3, 5]] / np.repeat([-a, d], 2), LEAST_WEIGHT, 1)
        weights[key, LEAVING], weights[key + 1, ARRIVING], new_weights = (
            shares[0],
            shares[3],
            shares[None, 1:3],
        )
    slope = direction[1:] / max(direction[0], 1e-12)
    kinds, handles = np.array([Interpolation.BEZIER], np.uint8), np.array([Handles.ALIGNED], np.uint8)
    new = Track(
        np.array([time]), middle[None, 1:], kinds, handles, np.array([[slope, slope]]), weights=new_weights
    )
    return replace(track, weights=weights).merged(new)


def spliced(track: Track, part: Track) -> Track:
    """With `part` in place of all from its first key to its last. The rest keeps its shape."""
    start, end = part.times[[0, -1]]
    if start > track.times[0] + SAME_TIME:
        track = inserted(in_cubics(track), start)
    if end < track.times[-1] - SAME_TIME:
        track = inserted(in_cubics(track), end)
    return _with_part(track, part)


def cut(track: Track, start: float, end: float) -> Track:
    """Only its keys between two times, with new ones where it goes on beyond those."""
    first, last = track.times[[0, -1]]
    start, end = (float(np.clip(time, first, last)) for time in (start, end))
    if (start, end) == (first, last):
        return track
    track = inserted(inserted(in_cubics(track), start), end)
    track = frozen_at(track, track.keys_at(np.array([start, end])))
    return track.taken((track.times >= start - SAME_TIME) & (track.times <= end + SAME_TIME))


def _with_part(track: Track, part: Track) -> Track:
    """Where the track goes on beyond an end of the part, it must have a key at that end."""
    start, end = part.times[[0, -1]]
    track = frozen_at(track, track.keys_at(np.array([start, end])))
    if track.spherical:
        track = _scaled_to_meet(track, part)
    kinds, slopes, weights = part.interpolations.copy(), true_slopes(part), part.column("weights").copy()
    handles = part.column("handles").copy()
    for index, side in (0, ARRIVING), (-1, LEAVING):
        if (old := track.key_at(part.times[index])) is not None:
            slopes[index, side], weights[index, side] = (
                track.column("slopes")[old, side],
                track.column("weights")[old, side],
            )
            handles[index] = Handles.FREE
            if side == LEAVING:
                kinds[index] = track.interpolations[old]
    outside = (track.times < start - SAME_TIME) | (track.times > end + SAME_TIME)
    # As plain numbers, so that the quaternions on the two sides of the gap keep their signs.
    rest = replace(replace(track, spherical=False).taken(outside), spherical=track.spherical)
    return rest.merged(replace(part, interpolations=kinds, handles=handles, slopes=slopes, weights=weights))


def _scaled_to_meet(track: Track, part: Track) -> Track:
    """The same rotations, with the sign and the length that the part's quaternions have at each end."""
    factors = np.ones((len(track), 1))
    for end in 0, -1:
        if (key := track.key_at(part.times[end])) is not None and track.values[key].any():
            ours, theirs = track.values[key], part.values[end]
            ratio = np.linalg.norm(theirs) / np.linalg.norm(ours)
            factors[slice(key, None) if end else slice(key + 1)] = np.copysign(ratio, ours @ theirs)
    return replace(track, values=track.values * factors, slopes=track.column("slopes") * factors[..., None])


def with_slope(
    track: Track, key: int, side: int, slope: ArrayLike, broken: bool = False, weight: float | None = None
) -> Track:
    """With one handle set. The other follows, unless the key is broken or is to become so."""
    broken = broken or (
        track.column("handles")[key] in (Handles.FREE, Handles.BOUNCE)
        and not np.allclose(*track.column("slopes")[key])
    )
    slopes, weights = track.column("slopes")[key].copy(), track.column("weights")[key].copy()
    slopes[side if broken else slice(None)] = slope
    if weight is not None:
        weights[side] = min(max(weight, LEAST_WEIGHT), 1.0)
    return track.with_entries(
        key, handles=Handles.FREE if broken else Handles.ALIGNED, slopes=slopes, weights=weights
    )


def with_handles(track: Track, keys: Bools, handles: Handles) -> Track:
    """The stretches on both sides of the keys become Bezier. Automatic handles lose their weights."""
    slopes = true_slopes(track)
    if handles is Handles.ALIGNED:
        slopes[keys] = slopes[keys].mean(1, keepdims=True)
    beside = keys | np.r_[keys[1:], False]
    weights = track.column("weights")
    return track.changed(
        interpolations=np.where(beside, Interpolation.BEZIER, track.interpolations).astype(np.uint8),
        handles=np.where(keys, handles, track.column("handles")).astype(np.uint8),
        slopes=np.where(keys[:, None, None], slopes, track.column("slopes")),
        weights=weights
        if handles in (Handles.FREE, Handles.ALIGNED)
        else np.where(keys[:, None], PLAIN_WEIGHT, weights),
    )


def smoothed(track: Track, keys: Bools) -> Track:
    """Move keys halfway to the line between their neighbours. The first and the last stay."""
    values = (
        track.values * quaternions.unbroken_signs(track.values) if track.spherical else track.values.copy()
    )
    shares = ((track.times[1:-1] - track.times[:-2]) / (track.times[2:] - track.times[:-2]))[:, None]
    halfway = (values[1:-1] + values[:-2] + shares * (values[2:] - values[:-2])) / 2
    values[1:-1] = np.where(keys[1:-1, None], halfway, values[1:-1])
    handles = np.where(keys, Handles.CLAMPED, track.column("handles")).astype(np.uint8)
    return track.changed(
        values=quaternions.normalised(values) if track.spherical else values, handles=handles
    )


def control_polygon(track: Track) -> tuple[Floats, Floats]:
    """The times and values of a control point for each key. Outside B-splines it is the key itself."""
    times, values = track.times.copy(), track.values.copy()
    for run, spline in rules.bspline_runs(
        track.times, track.values, track.interpolations, track.corners, track.degree
    ):
        times[run] = np.convolve(spline.t[1:-1], np.ones(spline.k) / spline.k, "valid")
        values[run] = spline.c
    return times, values


def with_control_points(track: Track, points: Floats) -> Track:
    """The track whose `control_polygon` has these values. Its keys keep their times."""
    values = points.copy()
    for run, spline in rules.bspline_runs(
        track.times, track.values, track.interpolations, track.corners, track.degree
    ):
        values[run] = type(spline)(spline.t, points[run], spline.k)(track.times[run])
    return track.with_entries(slice(None), values=values)


class Pull:
    """Makes a track of one channel pass through another value at one time, without a new key.

    The four keys nearest to that time move, each in proportion to its say in the value there. Of all
    the ways to move them, that is the least.
    """

    def __init__(self, track: Track, time: float) -> None:
        self._track, self._time = track, time
        self._start = float(track.sample(time)[0])
        after = int(track.times.searchsorted(within_keys(track, time)))
        self._keys = np.arange(max(after - 2, 0), min(after + 2, len(track)))
        step = 1e-6 * (float(np.ptp(track.values)) or 1.0)
        says = np.array([self._tried(np.equal(self._keys, key) * step)[1] / step for key in self._keys])
        self._latest = 0.0, 0.0, 1.0
        self._direction = says / max(float(says @ says), 1e-12)

    def by(self, change: float) -> Track:
        """Clamped handles make the answer depend on itself, so it is found by the secant rule.

        Each search sets out from where the last one ended, which in a drag is mostly all it takes.
        """
        if not change:
            return self._track
        amount, reached, rate = self._latest
        for _ in range(8):
            step = (change - reached) / rate
            track, now = self._tried(self._direction * (amount + step))
            rate = max((now - reached) / step, 0.2) if step else rate
            amount, reached = amount + step, now
            if abs(reached - change) <= 1e-5 * abs(change):
                break
        self._latest = amount, reached, rate
        return track

    def _tried(self, changes: Floats) -> tuple[Track, float]:
        track = self._track.with_entries(self._keys, values=self._track.values[self._keys] + changes[:, None])
        return track, float(track.sample(self._time)[0]) - self._start


def within_keys(track: Track, time: float) -> float:
    """The time among the keys that a cycling track shows at `time`."""
    start, length = float(track.times[0]), float(np.ptp(track.times))
    how = track.before if time < start else track.after
    if 0 <= time - start <= length or how < Extrapolation.CYCLE or not length:
        return time
    cycles, rest = divmod(time - start, length)
    return start + (length - rest if how is Extrapolation.PING_PONG and cycles % 2 else rest)
