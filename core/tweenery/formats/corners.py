"""Makes surfaces of meshes as modellers keep them: shared points, and polygon corners with their own values.

A surface has one list of vertices, so a point becomes as many vertices as it has different corners.
"""

from dataclasses import dataclass

import numpy as np

from tweenery.formats import polygons
from tweenery.formats.reading import Warnings
from tweenery.scene.mesh import MOST_INFLUENCES, Surface
from tweenery.values import Floats, Ints

_FEWEST_INFLUENCES = 4
_STIR = np.uint64(0x9E3779B97F4A7C15)
"""An odd number with well-mixed bits, for hashing."""


@dataclass(frozen=True)
class Points:
    """What all the surfaces of a mesh share. The positions must be finite in single precision."""

    positions: Floats
    """(points, 3)."""
    influences: tuple[Ints, Floats] | None = None
    """Joints and weights, as `influences` gives them."""
    morph_positions: Floats | None = None
    """(morph targets, points, 3) offsets."""


@dataclass(frozen=True)
class Corners:
    """The corners of one surface's polygons, laid end to end. NaN and infinity are read as zero."""

    points: Ints
    """(corners,) indices into `Points`, all within range."""
    normals: Floats | None = None
    """(corners, 3) of any length."""
    uvs: Floats | None = None
    """(sets, corners, 2) with V counting upward."""
    colours: Floats | None = None
    """(corners, 3 or 4) linear."""
    morph_normals: Floats | None = None
    """(morph targets, corners, 3) offsets."""


def triangles(places: Floats, sizes: Ints) -> Ints:
    """(triangles, 3) indices into the (corners, 3) `places` of polygons that have `sizes` corners each.

    A polygon of fewer than three corners gives none.
    """
    starts = sizes.cumsum() - sizes
    outlines = (starts[sizes == size, None] + np.arange(size) for size in np.unique(sizes[sizes >= 3]))
    cut = [alike.ravel()[polygons.triangulated(places[alike])] for alike in outlines]
    return np.vstack([np.empty((0, 3), np.int64), *cut])


def segments(sizes: Ints) -> Ints:
    """(lines, 2) indices into the corners of open lines that have `sizes` corners each."""
    starts: Ints = np.delete(np.arange(sizes.sum()), sizes.cumsum()[sizes > 0] - 1)
    return np.stack([starts, starts + 1], 1)


@np.errstate(all="ignore")
def surface(points: Points, corners: Corners, indices: Ints) -> Surface:
    """`indices` are triangles, lines or points, as indices into `corners`. Equal corners are welded.

    Corners with no usable normal take that of a triangle they are part of.
    """
    normals = None if corners.normals is None else _normals(points, corners, corners.normals, indices)
    uvs = None if corners.uvs is None else _single(corners.uvs * (1, -1) + (0, 1))
    colours = None if corners.colours is None else _single(corners.colours).clip(0, 1)
    if colours is not None and colours.shape[1] == 3:
        colours = np.pad(colours, ((0, 0), (0, 1)), constant_values=1)
    turns = None if normals is None or corners.morph_normals is None else _single(corners.morph_normals)
    values = [normals, colours, *(() if uvs is None else uvs), *(() if turns is None else turns)]
    kept, welded = _welded(corners.points, [value for value in values if value is not None])
    used = corners.points[kept]
    return Surface(
        _single(points.positions[used]),
        np.ascontiguousarray(welded[indices], np.uint32),
        None if normals is None else normals[kept],
        None if uvs is None else uvs.take(kept, 1),
        None if colours is None else colours[kept],
        None if points.influences is None else points.influences[0][used],
        None if points.influences is None else points.influences[1][used],
        None if points.morph_positions is None else _single(points.morph_positions.take(used, 1)),
        None if turns is None else turns.take(kept, 1),
    )


def influences(
    count: int, points: Ints, joints: Ints, weights: Floats, warnings: Warnings, place: str
) -> tuple[Ints, Floats]:
    """As `strongest`, for `count` points, from a list in any order of which joint pulls which point."""
    pulling = np.flatnonzero(np.isfinite(weights) & (weights > 0))
    order = pulling[np.lexsort((-weights[pulling], points[pulling]))]
    ranks = np.arange(len(order)) - points[order].searchsorted(points[order])
    most = int(ranks.max(initial=0)) + 1
    # One place more than is kept is enough to show that some were dropped.
    width = _FEWEST_INFLUENCES if most <= _FEWEST_INFLUENCES else MOST_INFLUENCES + 1
    order, ranks = order[ranks < width], ranks[ranks < width]
    joint_table, weight_table = np.zeros((count, width), np.uint16), np.zeros((count, width))
    joint_table[points[order], ranks] = joints[order]
    weight_table[points[order], ranks] = weights[order]
    return strongest(joint_table, weight_table, warnings, place)


def strongest(joints: Ints, weights: Floats, warnings: Warnings, place: str) -> tuple[Ints, Floats]:
    """A surface's joints and weights, from tables with a row for each vertex and 4, or 8 or more, columns."""
    weights = np.where(np.isfinite(weights) & (weights > 0), weights, 0)
    if weights.shape[1] > MOST_INFLUENCES:
        if np.count_nonzero(weights, axis=1).max(initial=0) > MOST_INFLUENCES:
            warnings.add(f"Only the {MOST_INFLUENCES} joints that pull hardest on a vertex are kept", place)
        order = np.argsort(-weights, 1, kind="stable")[:, :MOST_INFLUENCES]
        joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)
    if (loose := ~weights.any(1)).any():
        warnings.add("Vertices with no skin weight follow their first joint", place)
        weights[loose, 0] = 1
    # Writers fill unused places with anything, 65535 included.
    used = np.where(weights == 0, 0, joints).astype(np.uint16)
    return used, _single(weights / weights.sum(1, keepdims=True, dtype=float))


def _normals(points: Points, corners: Corners, given: Floats, indices: Ints) -> Floats | None:
    normals = _single(given).astype(float)
    usable = np.count_nonzero(normals, axis=1) > 0
    if not usable.any():
        return None
    if not usable.all() and indices.shape[1] == 3:
        lacking = indices[~usable[indices].all(1)]
        a, b, c = points.positions[corners.points[lacking.T]]
        facing = np.zeros_like(normals)
        facing[lacking] = np.cross(b - a, c - a)[:, None]
        normals[~usable] = facing[~usable]
    normals[~normals.any(1)] = (0, 1, 0)
    return _single(normals / np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None])


def _welded(points: Ints, values: list[Floats]) -> tuple[Ints, Ints]:
    """The corners that become vertices, in order, and the vertex of each corner."""
    columns = [column for value in values for column in value.view(np.uint32).T]
    hashes = points.astype(np.uint64)
    for column in columns:
        hashes *= _STIR
        hashes ^= (hashes >> np.uint64(29)) ^ column
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    twins, own = firsts[groups], np.arange(len(points))
    for column in (points, *columns):  # Corners that share only a hash stay apart.
        twins = np.where(column[twins] == column, twins, own)
    kept = twins == own
    return np.flatnonzero(kept), (kept.cumsum() - 1)[twins]


def _single(array: Floats) -> Floats:
    """Contiguous, finite float32, in which no zero is negative."""
    single = np.ascontiguousarray(array, np.float32) + np.float32(0)
    single[~np.isfinite(single)] = 0
    return single
