"""Where a line passes through triangles, and whether a point lies within them."""

import numpy as np

from tweenery.spatial.transforms import unit
from tweenery.values import Floats

_SLACK = 1e-9


def crossings(origin: Floats, direction: Floats, triangles: Floats) -> Floats:
    """From (triangles, 3, 3) corners to (hits, 2): how far along, and 1 for a front or -1 for a back."""
    corners = triangles - origin
    shares = np.cross(np.roll(corners, -1, 1), np.roll(corners, -2, 1)) @ direction
    totals = shares.sum(1)
    hit = (totals != 0) & (shares * np.sign(totals)[:, None] >= -_SLACK * np.abs(totals)[:, None]).all(1)
    distances = (shares[hit] * (corners[hit] @ direction)).sum(1) / totals[hit]
    return np.column_stack([distances, -np.sign(totals[hit])])


def is_inside(point: Floats, triangles: Floats) -> bool:
    """Whether (triangles, 3, 3) corners fill more than half of the view all round. They may leave holes."""
    a, b, c = unit(triangles - point).transpose(1, 0, 2)
    halves = np.arctan2((a * np.cross(b, c)).sum(1), 1 + (a * b + b * c + c * a).sum(1))
    return bool(abs(halves.sum()) > np.pi)


def spans(hits: Floats) -> list[tuple[float, float]]:
    """Where a line enters and leaves a solid, from its `crossings`. Parts that overlap count as one.

    A solid may be inside out. A surface that nothing closes gives a span of no length.
    """
    found, start, depth, last = [], 0.0, 0.0, (-np.inf, 0.0)
    for distance, side in sorted(hits.tolist()):
        if side == last[1] and distance - last[0] <= _SLACK * max(1, abs(distance)):
            continue  # It passes through an edge that two triangles share.
        start, depth, last = distance if depth == 0 else start, depth + side, (distance, side)
        if depth == 0:
            found.append((start, distance))
    return [*found, (start, last[0])] if depth else found
