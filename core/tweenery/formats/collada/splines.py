"""Bezier, Hermite, cardinal and B-spline keys.

All are cubics in time and value, so each stretch is exactly a Bezier stretch with weighted handles.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import LEAST_WEIGHT, PLAIN_WEIGHT, Handles, Interpolation
from tweenery.formats.collada.elements import LARGEST_NUMBER
from tweenery.values import Bools, Floats, Ints

_FORWARD = np.array([-1.0, 1.0])[:, None]
"""Turns the way from a key to its arriving and its leaving handle into the way that time runs."""


class Kind(IntEnum):
    """The file's interpolations. Those up to TCB are numbered as ours."""

    STEP = 0
    LINEAR = 1
    BEZIER = 2
    TCB = 3
    HERMITE = 4
    CARDINAL = 5
    BSPLINE = 6


class _Arms(NamedTuple):
    """(keys, 2, channels): the seconds that each arriving and leaving handle covers, and its rise in them."""

    reaches: Floats
    rises: Floats

    def where(self, sides: Bools, other: "_Arms") -> "_Arms":
        """With the other's on some (keys, 2) sides, if it has usable ones there."""
        usable = sides[..., None] & (np.abs(other.reaches) + np.abs(other.rises) < LARGEST_NUMBER)
        return _Arms(*(np.where(usable, theirs, ours) for theirs, ours in zip(other, self, strict=True)))


def tracks(
    times: Floats, values: Floats, kinds: Ints, tangents: Floats | None, writes_rises: bool
) -> list[Track]:
    """One for each channel. `tangents` are (keys, 2, channels, 1 or 2): a value, or a time and a value."""
    sides = np.stack([np.r_[kinds[:1], kinds[:-1]], kinds], 1)
    spans, climbs = _gaps(times, 1)[..., None], _gaps(values, 0)
    straight = _Arms(np.broadcast_to(spans / 3, climbs.shape), climbs / 3)
    smooth = _Arms(*(np.repeat(part.mean(1, keepdims=True), 2, 1) for part in straight))
    is_hermite = (sides == Kind.HERMITE) | (sides == Kind.CARDINAL)
    is_inner = (sides == Kind.BSPLINE).all(1)
    arms = straight.where(is_hermite | is_inner[:, None], smooth)
    if tangents is not None:
        reaches = tangents[..., 0] / 3 if tangents.shape[3] == 2 else straight.reaches
        arms = arms.where(is_hermite, _Arms(reaches, tangents[..., -1] / 3))
        # A key of another kind may hold zeros for the handle of the Bezier stretch that arrives at it.
        is_given = (kinds == Kind.BEZIER)[:, None] | tangents.any((2, 3)) | (tangents.shape[3] == 1)
        bezier = _bezier(times, values, tangents, straight, writes_rises)
        arms = arms.where((sides == Kind.BEZIER) & is_given, bezier)
    if is_inner.any():  # A B-spline passes near its points, and not through them.
        times = times + is_inner * np.diff(spans[..., 0])[:, 0] / 6
        values = values + is_inner[:, None] * np.diff(climbs, axis=1)[:, 0] / 6
    slopes, weights = _slopes_and_weights(times, arms)
    is_aligned = np.isclose(slopes[:, 0], slopes[:, 1], 1e-3)
    handles = np.where(is_aligned, Handles.ALIGNED, Handles.FREE).astype(np.uint8)
    slopes = np.where(is_aligned[:, None], slopes.mean(1, keepdims=True), slopes)
    interpolations = np.where(kinds > Kind.TCB, Interpolation.BEZIER, kinds).astype(np.uint8)
    return [
        Track(
            times,
            values[:, channel, None].copy(),
            interpolations,
            handles[:, channel].copy(),
            slopes[..., channel, None].copy(),
            weights=None if (weights[..., channel] == PLAIN_WEIGHT).all() else weights[..., channel].copy(),
        )
        for channel in range(values.shape[1])
    ]


def _bezier(times: Floats, values: Floats, tangents: Floats, straight: _Arms, writes_rises: bool) -> _Arms:
    """A tangent is a control point. With no time, it is a third of the way along its stretch.

    Early writers put the handle's rise there instead. They are known by name, or by control points
    that would otherwise lie far from the curve.
    """
    rises = (tangents[..., -1] - values[:, None]) * _FORWARD
    if tangents.shape[3] == 2:
        return _Arms((tangents[..., 0] - times[:, None, None]) * _FORWARD, rises)
    as_points, as_rises = (
        np.abs(reading - straight.rises).reshape(2 * len(times), -1)[1:-1].sum()
        for reading in (rises, tangents[..., 0])
    )
    return _Arms(straight.reaches, tangents[..., 0] if writes_rises or 4 * as_rises < as_points else rises)


def _gaps(column: Floats, lone: float) -> Floats:
    """(keys, 2, ...) the change from the key before and to the key after. An end repeats its one gap."""
    gaps = np.diff(column, axis=0) if len(column) > 1 else np.full_like(column, lone)
    padded = np.concatenate([gaps[:1], gaps, gaps[-1:]])
    return np.stack([padded[:-1], padded[1:]], 1)[: len(column)]


def _slopes_and_weights(times: Floats, arms: _Arms) -> tuple[Floats, Floats]:
    """A handle that overshoots its stretch is shortened. One that covers no time keeps its rise."""
    spans = _gaps(times, 1)[..., None]
    slopes = arms.rises / np.maximum(arms.reaches, LEAST_WEIGHT * spans)
    weights = (arms.reaches / spans).clip(LEAST_WEIGHT, 1)
    # Times are mostly written to six figures, which leaves a third of a stretch slightly off.
    rounding = np.minimum(1e-5 * np.maximum(np.abs(times), 1)[:, None, None] / spans, 0.01)
    weights[np.abs(weights - PLAIN_WEIGHT) < rounding] = PLAIN_WEIGHT
    weights[0, 0] = weights[-1, 1] = PLAIN_WEIGHT
    return slopes, weights
