"""Cuts polygons into triangles, concave ones included."""

import numpy as np

from tweenery.values import Floats, Ints

_MOST_CLIPPED = 5000
"""Corners. Clipping ears takes time as the square of this, so a larger polygon is cut as if convex."""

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
