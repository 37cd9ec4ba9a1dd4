"""Meshes and their skins."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats import corners
from tweenery.formats.fbx import morphs
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.reading import Warnings, quoted
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial import colours, transforms
from tweenery.values import Floats, Ints

_MOST_JOINTS = 2**16 - 1


@dataclass(frozen=True)
class Geometry:
    mesh: Mesh
    slots: tuple[int, ...]
    """For each surface, which of its node's materials it has."""
    has_loose_points: bool
    """Whether its skin needs one more joint, for the points that no other pulls."""


def matrix_of(columns: list[records.Numbers]) -> Floats:
    return transforms.square(np.array(columns, float).T)


def geometry(record: records.Mesh, name: str, placing: Floats, warnings: Warnings) -> Geometry | None:
    """With its points moved by a 4x4 matrix. None if it has no points."""
    try:
        return _geometry(record, name, placing, warnings) if len(record.positions) else None
    except ReadError as error:
        raise ReadError(f"mesh {quoted(name)}: {error}") from None


def _geometry(record: records.Mesh, name: str, placing: Floats, warnings: Warnings) -> Geometry:
    positions = transforms.apply(placing, np.asarray(record.positions).reshape(-1, 3))
    if not (finite := np.isfinite(positions.astype(np.float32)).all(1)).all():
        raise ReadError(f"point {finite.argmin()} is NaN, infinite or too large")
    used = np.asarray(record.corners).astype(np.int64)
    linear = placing[:3, :3]
    for_normals = transforms.inverse(placing)[:3, :3]
    moves, turns = morphs.offsets(record, len(positions))
    if moves is not None:
        # Normals' offsets belong to points too, so they ride along with the positions' and are parted later.
        moves = moves @ linear.T.astype(np.float32)
        moves = moves if turns is None else np.vstack([moves, turns @ for_normals.astype(np.float32)])
    influences, has_loose_points = _influences(record, len(positions), name, warnings)
    points = corners.Points(positions, influences, moves)
    if len(record.faces):
        slots, surfaces = zip(*_surfaces(record, points, used, for_normals), strict=True)
    else:
        every = np.arange(len(positions))
        slots, surfaces = (0,), (corners.surface(points, corners.Corners(every), every[:, None]),)
    if turns is not None:
        surfaces = tuple(map(_with_normal_offsets_parted, surfaces))
    return Geometry(Mesh(name, surfaces, morphs.names(record)), slots, has_loose_points)


def _surfaces(
    record: records.Mesh, points: corners.Points, used: Ints, for_normals: Floats
) -> Iterator[tuple[int, Surface]]:
    """For each material slot: its polygons, its lines and its single points."""
    starts, sizes = np.asarray(record.faces).reshape(-1, 2).astype(np.int64).T
    slots = np.asarray(record.face_materials).astype(np.int64) if len(record.face_materials) else 0 * sizes
    groups = 4 * slots + np.minimum(sizes, 3)
    order = groups.argsort(stable=True)
    for faces in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        slot, width = divmod(int(groups[faces[0]]), 4)
        counts = sizes[faces]
        chosen = np.repeat(starts[faces] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        uvs = [_at(uv_set, 2, chosen) for uv_set in record.uv_sets]
        values = corners.Corners(
            used[chosen],
            _at(record.normals, 3, chosen) @ for_normals if record.normals and width == 3 else None,
            np.array(uvs) if uvs else None,
            _linear(_at(record.colours, 4, chosen, 1.0)) if record.colours else None,
        )
        if width == 3:
            indices = corners.triangles(points.positions[values.points], counts)
            indices = indices[:, ::-1] if np.linalg.det(for_normals) < 0 else indices
        else:
            indices = np.arange(len(chosen)).reshape(-1, width)
        yield slot, corners.surface(points, values, indices)


def _at(attribute: records.Attribute, width: int, chosen: Ints, missing: float = 0.0) -> Floats:
    """Its values at some corners. Writers give the index -1 to a corner that has none."""
    values = np.vstack([np.asarray(attribute.values).reshape(-1, width), np.full(width, missing)])
    found: Floats = values.take(np.asarray(attribute.indices)[chosen], axis=0, mode="clip")
    return found


def _linear(shown: Floats) -> Floats:
    return np.column_stack([colours.to_linear(shown[:, :3]), shown[:, 3]])


def _with_normal_offsets_parted(surface: Surface) -> Surface:
    assert surface.morph_positions is not None
    moves, turns = np.split(surface.morph_positions, 2)
    return replace(surface, morph_positions=moves, morph_normals=None if surface.normals is None else turns)


def _influences(
    record: records.Mesh, count: int, name: str, warnings: Warnings
) -> tuple[tuple[Ints, Floats] | None, bool]:
    if not record.clusters:
        return None, False
    if len(record.clusters) >= _MOST_JOINTS:
        raise ReadError(f"its skin has {_MOST_JOINTS:,} joints or more")
    points = np.concatenate([cluster.points for cluster in record.clusters]).astype(np.int64)
    weights = np.concatenate([cluster.weights for cluster in record.clusters])
    joints = np.repeat(np.arange(len(record.clusters)), [len(cluster.points) for cluster in record.clusters])
    if (stray := points >= count).any():
        raise ReadError(f"its skin pulls point {points[stray][0]}, but there are only {count}")
    is_loose = np.ones(count, bool)
    is_loose[points[np.isfinite(weights) & (weights > 0)]] = False
    loose = np.flatnonzero(is_loose)
    points, weights = np.r_[points, loose], np.r_[weights, np.ones(len(loose))]
    joints = np.r_[joints, np.full(len(loose), len(record.clusters))]
    return corners.influences(count, points, joints, weights, warnings, quoted(name)), len(loose) > 0
