"""Solids from flat outlines, which lie in the XY plane and may run either way round."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tweenery.modelling.outlines import boundary, signed_area
from tweenery.modelling.sheets import cell_triangles, stitched, turned
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.recipes import check_parameters
from tweenery.spatial.transforms import unit
from tweenery.values import Bools, Floats, Ints

_CREASE = math.cos(math.radians(25))


def extrude(points: ArrayLike, smooth: ArrayLike = False, depth: float = 0.25) -> Mesh:
    """From -depth / 2 to depth / 2 along Z. `smooth` is for all the (x, y) points, or for each."""
    check_parameters(depth=depth)
    ring, corners, _ = boundary(points, smooth)
    way = 1 if signed_area(ring) > 0 else -1
    return Mesh("Extrusion", (prism([ring[::way]], depth, [corners[::way]]),))


def revolve(points: ArrayLike, smooth: ArrayLike = False, sectors: int = 48, faceted: bool = False) -> Mesh:
    """Once round the Y axis. The outline may run along the axis, but not cross it."""
    check_parameters(sectors=sectors)
    ring, corners, _ = boundary(points, smooth, revolved=True)
    ring[:, 0] = np.abs(ring[:, 0])
    order = np.arange(len(ring))[:: 1 if signed_area(ring) > 0 else -1]
    order = np.roll(order, -np.lexsort((ring[order, 1], -ring[order, 0]))[-1])
    ring, corners = ring[order], corners[order]
    on_axis = ring[:, 0] == 0
    rows, normals = _rim(ring, corners | on_axis)
    normals[(on_axis & ~corners)[rows], 0] = 0
    return stitched("Revolution", turned(ring[rows[::-1]], normals[::-1], sectors), faceted=faceted)


def prism(rings: Sequence[Floats], depth: float, corners: Sequence[Bools] | None = None) -> Surface:
    """The rings do not cross, and those of holes run clockwise. Without `corners`, sharp turns are corners.

    The picture covers the front and the back without being stretched, and runs round the walls at that size.
    """
    from manifold3d import triangulate

    flat = np.concatenate(rings)
    count, middle, extent = len(flat), (flat.min(0) + flat.max(0)) / 2, np.ptp(flat, axis=0).max()
    cap = np.asarray(triangulate(rings, allow_convex=False), np.int64)
    seen = (flat - middle) / extent
    # A weld is a point of the rings at the back, or that plus `count` at the front.
    welds: list[Ints] = [np.arange(count), count + np.arange(count)]
    triangles: list[Ints] = [cap[:, ::-1], cap + count]
    normals: list[Floats] = [np.tile((0.0, 0.0, way), (count, 1)) for way in (-1, 1)]
    uvs = [0.5 + seen * (way, -1) for way in (-1, 1)]
    first, made = 0, 2 * count
    for number, ring in enumerate(rings):
        rows, outward = _rim(ring, None if corners is None else corners[number])
        wall = cell_triangles(2, len(rows)).reshape(-1, 2, 3)[rows[1:] != rows[:-1]]
        along = np.r_[0, np.linalg.norm(np.diff(ring[rows], axis=0), axis=1).cumsum()]
        welds += [first + rows, first + rows + count]
        triangles.append(made + wall.reshape(-1, 3)[:, ::-1])
        normals += [np.c_[outward, np.zeros(len(rows))]] * 2
        uvs += [np.c_[along, np.full(len(rows), down)] / extent for down in (depth, 0)]
        first, made = first + len(ring), made + 2 * len(rows)
    points = np.c_[np.tile(flat, (2, 1)), np.repeat([-depth / 2, depth / 2], count)].astype(np.float32)
    return Surface(
        points[np.concatenate(welds)],
        np.concatenate(triangles).astype(np.uint32),
        np.concatenate(normals).astype(np.float32),
        np.concatenate(uvs)[None].astype(np.float32),
        welds=np.concatenate(welds).astype(np.uint32),
    )


def _rim(ring: Floats, corners: Bools | None) -> tuple[Ints, Floats]:
    """Once round an anticlockwise ring: its points, with the first and the corners twice, and normals.

    A long edge counts for more in a normal, so that a straight stretch stays flat up to a curve.
    """
    leaving = (np.roll(ring, -1, 0) - ring)[:, ::-1] * (1, -1)
    arriving = np.roll(leaving, 1, 0)
    if corners is None:
        corners = (unit(leaving) * unit(arriving)).sum(1) < _CREASE
    both = np.stack([arriving, leaving], 1)
    normals = np.where(corners[:, None, None], both, both.sum(1, keepdims=True)).reshape(-1, 2)
    sides = np.flatnonzero(np.c_[corners, np.ones_like(corners)])
    sides = np.r_[sides[sides > 0], 0]
    return sides // 2, unit(normals[sides])
