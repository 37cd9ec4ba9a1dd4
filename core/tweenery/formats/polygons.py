"""Cuts polygons into triangles, concave ones included."""

import numpy as np

from tweenery.values import Floats, Ints

_MOST_CLIPPED = 5000
"""Corners. Clipping ears takes time as the square of this, so a larger polygon is cut as if convex."""
_MOST_TRIED = 200
"""Corners, in the search for one from which to cross to a hole."""

_Point = list[float]


def triangulated(outlines: Floats) -> Ints:
    """Triangles for (polygons, corners, 3) points, as indices into all the corners laid end to end.

    Each polygon gives two triangles fewer than its corners, in a row, and wound as it is.
    """
    count, corners = outlines.shape[:2]
    rim = np.arange(1, corners - 1)
    triangles = np.tile(np.stack([np.zeros_like(rim), rim, rim + 1], 1), (count, 1, 1))
    if 3 < corners <= _MOST_CLIPPED:
        spokes = outlines - outlines[:, :1]
        areas = np.cross(spokes[:, 1:-1], spokes[:, 2:])
        normals = areas.sum(1)
        # A fan covers a polygon exactly if none of its triangles faces backwards.
        folded = np.flatnonzero((np.einsum("ptx,px->pt", areas, normals) < 0).any(1))
        if corners == 4:
            triangles[folded] = [[1, 2, 3], [1, 3, 0]]
        else:
            for index in folded.tolist():
                triangles[index] = _clipped(_flattened(spokes[index], normals[index]))
    numbered: Ints = triangles + corners * np.arange(count)[:, None, None]
    return numbered.reshape(-1, 3)


def round_holes(places: Floats, sizes: list[int]) -> Ints:
    """One outline for a polygon with holes, as indices into the (corners, 3) `places` of its rings.

    The rings have these `sizes`, and the outer one is first. The outline crosses to each hole, goes
    round it and comes back the same way. A polygon too large to be clipped loses its holes.
    """
    outline, *holes = np.split(np.arange(len(places)), np.cumsum(sizes)[:-1])
    holes = [hole for hole in holes if len(hole) >= 3]
    if len(outline) < 3 or len(places) + 2 * len(holes) > _MOST_CLIPPED:
        return outline
    spokes = places - places[0]
    flat = np.array(_flattened(spokes, np.cross(spokes[outline[:-1]], spokes[outline[1:]]).sum(0)))
    # From right to left, so that no hole that is still loose lies to the right of the one being joined.
    for hole in sorted(holes, key=lambda ring: -flat[ring, 0].max()):
        if _crossed(flat[hole], np.roll(flat[hole], -1, 0)).sum() > 0:
            hole = hole[::-1]
        hole = np.roll(hole, -flat[hole, 0].argmax())
        place = _in_sight(flat[outline], flat[hole[0]])
        outline = np.r_[outline[: place + 1], hole, hole[0], outline[place:]]
    return outline


def _in_sight(ring: Floats, point: Floats) -> int:
    """A corner of an anticlockwise ring that a straight line can reach from a point within it, rightward."""
    starts, ends, befores = ring - point, np.roll(ring, -1, 0) - point, np.roll(ring, 1, 0) - point
    ahead, behind = _crossed(starts, ends) > 0, _crossed(befores, starts) > 0
    faces = np.where(_crossed(starts - befores, ends - starts) > 0, ahead & behind, ahead | behind)
    nearest = np.lexsort((np.hypot(*starts.T), ~(faces & (starts[:, 0] >= 0))))
    for corner in nearest[:_MOST_TRIED].tolist():
        way = starts[corner]
        straddles = _crossed(way, starts) * _crossed(way, ends) < 0
        if not (straddles & (_crossed(starts, ends) * _crossed(starts - way, ends - way) < 0)).any():
            return int(corner)
    return int(nearest[0])


def _crossed(a: Floats, b: Floats) -> Floats:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _flattened(outline: Floats, normal: Floats) -> list[_Point]:
    """Seen along the axis nearest to the normal, from the side on which it runs anticlockwise."""
    axis = int(np.abs(normal).argmax())
    plane = [(axis + 1) % 3, (axis + 2) % 3]
    points: list[_Point] = outline[:, plane if normal[axis] > 0 else plane[::-1]].tolist()
    return points


def _clipped(points: list[_Point]) -> list[tuple[int, int, int]]:
    """Cut off corners that have no other corner inside them, until one triangle is left."""
    ring, triangles = list(range(len(points))), []
    # Only a corner that turns inward can be the first to poke into an ear.
    dents = {i for i in ring if _turn(points[i - 1], points[i], points[(i + 1) % len(ring)]) <= 0}
    place = misses = 0
    while len(ring) > 3 and misses < len(ring):
        place %= len(ring)
        ear = ring[place - 1], ring[place], ring[(place + 1) % len(ring)]
        a, b, c = (points[corner] for corner in ear)
        if _turn(a, b, c) >= 0 and not any(_is_within(points[dent], a, b, c) for dent in dents):
            triangles.append(ear)
            dents.discard(ring.pop(place))
            misses = 0
        else:
            misses += 1
        place += 1
    # More than three are left only of an outline that crosses itself, which has no right answer.
    return triangles + [(ring[0], ring[i], ring[i + 1]) for i in range(1, len(ring) - 1)]


def _is_within(point: _Point, a: _Point, b: _Point, c: _Point) -> bool:
    """An outline that goes round a hole meets its own corners again; those do not count."""
    inside = _turn(a, b, point) >= 0 and _turn(b, c, point) >= 0 and _turn(c, a, point) >= 0
    return inside and point not in (a, b, c) and _turn(a, b, c) > 0


def _turn(a: _Point, b: _Point, c: _Point) -> float:
    """Twice the area of a triangle; negative if it runs clockwise."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
