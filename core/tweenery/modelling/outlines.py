"""Flat outlines through corner and smooth points, and what keeps one from being a solid's."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tweenery.errors import SceneError
from tweenery.scene.recipes import LONGEST
from tweenery.spatial.transforms import unit
from tweenery.values import Bools, Floats, Ints

_TURN = math.radians(12)
"""The most that a curve turns in one of its straight pieces."""
_NEAR = 1e-6
"""Of an outline's size: the rounding of single precision."""
_BLOCK = 256
"""Edges that are tried against all the others at once."""


class OutlineError(SceneError):
    def __init__(self, brief: str, at: Floats | None = None, reason: str = "") -> None:
        """`at` is where the fault is, in the outline's plane."""
        super().__init__(f"{brief}." if at is None else f"{brief} at {_worded(at)}, {reason}.")
        self.brief, self.at = brief, at


class Course(NamedTuple):
    """An outline in straight pieces. The last one leads back to the first place."""

    places: Floats
    corners: Bools
    spans: Ints
    """For each place, the outline's point that it is at or comes after."""


def flattened(controls: Floats, tolerance: float) -> Floats:
    """Places along a cubic Bezier curve of (4, 2) `controls`, from its start and without its end."""
    legs = np.diff(controls, axis=0) @ (1, 1j)
    bow = np.abs(np.diff(legs)).max()
    legs = legs[np.abs(legs) > tolerance]
    turn = np.abs(np.angle(legs[1:] / legs[:-1])).sum()
    count = max(math.ceil(turn / _TURN), math.ceil(math.sqrt(0.75 * bow / tolerance)), 1)
    along = np.arange(count if turn > 1e-6 else 1)[:, None] / count
    powers = np.arange(4)
    places: Floats = (along**powers * (1 - along) ** powers[::-1] * (1, 3, 3, 1)) @ controls
    return places


def course(points: Floats, smooth: Bools, revolved: bool = False) -> Course:
    """Smooth points that lie evenly on a circle give that circle.

    If it is to be `revolved`, it runs straight along the axis, and a smooth point there makes a dome.
    """
    ends = np.roll(points, -1, 0)
    chords, lengths = unit(ends - points), np.linalg.norm(ends - points, axis=1, keepdims=True)
    tangents = unit(chords + np.roll(chords, 1, 0))
    on_axis = (points[:, 0] == 0) & (ends[:, 0] == 0) & revolved
    at_poles = on_axis | np.roll(on_axis, 1)
    tangents[at_poles] = np.sign(tangents[at_poles]) * (1, 0)
    leaves, arrives = (smooth & ~on_axis)[:, None], (np.roll(smooth, -1) & ~on_axis)[:, None]
    first, last = np.where(leaves, tangents, chords), np.where(arrives, np.roll(tangents, -1, 0), chords)

    def cosine(tangent: Floats) -> Floats:
        products: Floats = (tangent * chords).sum(1, keepdims=True)
        return products

    # A span that is smooth at one end only is an arc of a circle.
    first, last = (
        np.where(leaves, first, 2 * cosine(last) * chords - last),
        np.where(arrives, last, 2 * cosine(first) * chords - first),
    )
    out, back = (way * lengths / (1.5 + 1.5 * np.maximum(cosine(way), 0)) for way in (first, last))
    tolerance = 1e-3 * (float(np.ptp(points, axis=0).max()) or 1)
    curves = np.stack([points, points + out, ends - back, ends], 1)
    pieces = [
        flattened(curve, tolerance) if is_curved else curve[:1]
        for curve, is_curved in zip(curves, (leaves | arrives)[:, 0], strict=True)
    ]
    spans = np.arange(len(points)).repeat([len(piece) for piece in pieces])
    return Course(np.concatenate(pieces), (np.diff(spans, prepend=-1) > 0) & ~smooth[spans], spans)


def boundary(points: ArrayLike, smooth: ArrayLike, revolved: bool = False) -> Course:
    """The closed course of an outline that is fit for a solid. Raise `OutlineError` for any other."""
    try:
        places = np.array(points, float)
        flags = np.broadcast_to(np.asarray(smooth, bool), len(places))
    except (TypeError, ValueError):
        raise OutlineError("An outline is a list of (x, y) points, each smooth or a corner") from None
    if places.size and (places.shape[1:] != (2,) or not (np.abs(places) <= LONGEST).all()):
        raise OutlineError(f"An outline's points must be pairs of numbers up to {LONGEST:g}")
    near = _NEAR * float(np.abs(places).max(initial=0))
    places = places.reshape(-1, 2)
    places[np.abs(places[:, 0]) <= near * revolved, 0] = 0
    distinct = np.flatnonzero(np.abs(places - np.roll(places, -1, 0)).max(1) > near)
    if len(distinct) < 3:
        raise OutlineError("An outline needs at least three different points")
    found = course(places[distinct], flags[distinct], revolved=revolved)
    if np.linalg.svd(found.places - found.places.mean(0), compute_uv=False)[1] <= 10 * near:
        raise OutlineError("The outline has no area, because its points lie in one line")
    if (at := _crossing(found.places, near)) is not None:
        raise OutlineError("The outline crosses or touches itself", at, "so it has no clear inside")
    if revolved:
        found.places[np.abs(found.places[:, 0]) <= near, 0] = 0
        sides = np.sign(found.places[:, 0])
        if sides.min() < 0 < sides.max():
            beyond = (found.places[:, 0] * (1 if found.places[:, 0].mean() < 0 else -1)).argmax()
            raise OutlineError(
                "The outline reaches across the axis",
                found.places[beyond],
                "so it would turn through itself. Keep it to one side",
            )
    return found._replace(spans=distinct[found.spans])


def signed_area(ring: Floats) -> float:
    """Positive if it runs anticlockwise."""
    spokes = ring - ring[0]
    return float(_cross(spokes[:-1], spokes[1:]).sum()) / 2


def _crossing(ring: Floats, near: float) -> Floats | None:
    """Where two edges meet that are not neighbours."""
    ends, count = np.roll(ring, -1, 0), len(ring)
    low, high, steps = np.minimum(ring, ends) - near, np.maximum(ring, ends), ends - ring
    for start in range(0, count, _BLOCK):
        block = slice(start, start + _BLOCK)
        one, other = np.nonzero(((low[block, None] <= high) & (low <= high[block, None])).all(2))
        one += start
        apart = (other > one + 1) & (other - one < count - 1)
        one, other = one[apart], other[apart]
        # How far each end of one edge lies to the left of the other edge.
        sides = np.array(
            [
                [_cross(unit(steps[edge]), tips[facing] - ring[edge]) for tips in (ring, ends)]
                for edge, facing in ((one, other), (other, one))
            ]
        )
        for hit in np.flatnonzero(((sides.min(1) <= near) & (sides.max(1) >= -near)).all(0))[:1]:
            before, after = sides[0, :, hit]
            share = np.clip(before / (before - after), 0, 1) if abs(before - after) > near else 0
            at: Floats = np.clip(ring[other[hit]] + share * steps[other[hit]], low[one[hit]], high[one[hit]])
            return at
    return None


def _cross(first: Floats, second: Floats) -> Floats:
    products: Floats = first[:, 0] * second[:, 1] - first[:, 1] * second[:, 0]
    return products


def _worded(place: Floats) -> str:
    x, y = place.round(5) + 0.0
    return f"({x:.3g}, {y:.3g})"
