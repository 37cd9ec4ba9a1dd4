"""Coarse meshes that cover as much of a picture as the actor does, so that a crowd keeps its density."""

import threading

import numpy as np

from tweenery.render.crowds.likeness import Form, Likeness
from tweenery.render.crowds.portraits import SIDES
from tweenery.spatial.triangles import vertex_normals
from tweenery.values import Floats, Ints

_WELD = 1e-5
_SWELLING, _MOST_SWELLING = 0.01, 0.05
"""The offset that is tried, and the largest that is used, in radii of the actor."""
_TETRAHEDRON = (
    np.array([(1, 1, 0), (-1, 1, 0), (0, -1, 1), (0, -1, -1)]),
    np.array([(0, 1, 2), (1, 0, 3), (0, 2, 3), (1, 3, 2)]),
)
_simplifying = threading.Lock()
"""The library keeps its mesh in a global."""


def simplified(likeness: Likeness, triangles: int) -> Form:
    """By collapsing edges. It may have more triangles than were asked for, or none."""
    from fast_simplification import simplify

    keys = np.column_stack([np.rint(likeness.points / _WELD), likeness.bones])
    _, kept, welds = np.unique(keys, axis=0, return_index=True, return_inverse=True)
    faces = welds.ravel()[likeness.faces]
    faces = faces[(faces != np.roll(faces, 1, 1)).all(1)]
    points = likeness.points[kept]
    if len(faces) > triangles:
        with _simplifying:
            points, faces = simplify(points, faces.astype(np.int32), target_count=triangles)
    outward, booth = vertex_normals(points, faces), likeness.booth
    own, swollen = (len(booth.dots(points + by * outward, faces).pixels) for by in (0, _SWELLING))
    offset = _SWELLING * (len(likeness.dots.pixels) - own) / max(swollen - own, 1)
    return Form(points + np.clip(offset, -_SWELLING, _MOST_SWELLING) * outward, faces, is_close=True)


def spindle(likeness: Likeness, rings: int, sides: int) -> Form:
    """Along the actor's longest axis: two points with rings between them; or with none, a wedge."""
    order = np.roll([0, 1, 2], 1 - int((likeness.places.std(0) * (1, 1.3, 1)).argmax()))
    places = likeness.places[:, order]
    if rings:
        slices = np.array_split(places[places[:, 1].argsort(stable=True)].repeat(rings, 0), rings)
        turns = 2 * np.pi * np.arange(sides) / sides
        ring = np.column_stack([np.sin(turns), np.zeros(sides), np.cos(turns)])
        loops = [part.mean(0) + 1.7 * (part.std(0) + 1e-3) * ring for part in slices]
        ends = np.array([slices[0].mean(0), slices[-1].mean(0)])
        ends[:, 1] = places[:, 1].min(), places[:, 1].max()
        points, faces = np.concatenate([*loops, ends]), _spindle_faces(rings, sides)
    else:
        points, faces = places.mean(0) + 1.5 * (places.std(0) + 1e-3) * _TETRAHEDRON[0], _TETRAHEDRON[1]
    points = points[:, order.argsort()]
    middle, wanted = likeness.places.mean(0), likeness.booth.areas(likeness.dots)
    return Form(middle + (points - middle) * _stretches(points, faces, wanted), faces, is_close=False)


def _spindle_faces(rings: int, sides: int) -> Ints:
    """The rings' vertices come first, from the lowest, and then the lower and the upper point."""
    here, onward, top = np.arange(sides), np.roll(np.arange(sides), -1), sides * (rings - 1)
    lower = np.full(sides, sides * rings)
    fans = [(onward, here, lower), (here + top, onward + top, lower + 1)]
    for low in range(0, top, sides):
        high = low + sides
        fans += [(here + low, onward + low, onward + high), (here + low, onward + high, here + high)]
    return np.concatenate([np.column_stack(fan) for fan in fans])


def _stretches(points: Floats, faces: Ints, wanted: Floats) -> Floats:
    """The factors along X, Y and Z that give a convex mesh about the `wanted` areas from SIDES."""

    def misses(logs: Floats) -> Floats:
        seen = np.abs(_areas(points * np.exp(logs), faces) @ SIDES.T).sum(0) / 2
        found: Floats = np.concatenate([(seen - wanted) / wanted.mean(), logs * (0.3, 0.6, 0.3)])
        return found

    logs = np.zeros(3)
    for _ in range(6):
        now = misses(logs)
        slopes = np.column_stack([(misses(logs + step) - now) / 1e-4 for step in 1e-4 * np.eye(3)])
        logs -= np.linalg.lstsq(slopes, now)[0].clip(-0.5, 0.5)
    factors: Floats = np.exp(logs)
    return factors


def _areas(points: Floats, faces: Ints) -> Floats:
    """(faces, 3) along their normals."""
    a, b, c = points[faces].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2
