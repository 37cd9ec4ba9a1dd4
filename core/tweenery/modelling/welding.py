"""Which of a mesh's vertices are one point. Seams in normals, colours and textures keep them apart."""

from typing import NamedTuple

import numpy as np
import scipy  # Its parts are slow to import, and come in when they are first used.

from tweenery.scene.mesh import Mesh
from tweenery.values import Floats, Ints

_NEAR = 1e-6
"""Of a mesh's size: the rounding of single precision."""


class Welded(NamedTuple):
    """A mesh's vertices and faces are counted through all its surfaces. Only triangles are faces."""

    points: Floats
    """(points, 3) float64."""
    of_vertices: Ints
    """The point of each vertex."""
    faces: Ints
    """(faces, 3) points."""


def welded(mesh: Mesh) -> Welded:
    """By the mesh's own welds if it has them, and otherwise by place."""
    positions = np.concatenate([surface.positions for surface in mesh.surfaces]).astype(float)
    of_vertices: Ints
    if len(known := [part.welds for part in mesh.surfaces if part.welds is not None]) == len(mesh.surfaces):
        _, firsts, of_vertices = np.unique(np.concatenate(known), return_index=True, return_inverse=True)
        points = positions[firsts]
    else:
        points, of_vertices = merged(positions, _NEAR * (float(np.ptp(positions, axis=0).max()) or 1.0))
    return Welded(points, of_vertices, of_vertices[mesh.faces])


def is_closed(mesh: Mesh) -> bool:
    """Whether it has no opening: as many faces run along each edge one way as the other."""
    points, _, faces = welded(mesh)
    starts, ends = faces.ravel().astype(np.int64), np.roll(faces, -1, 1).ravel().astype(np.int64)
    return np.array_equal(np.sort(starts * len(points) + ends), np.sort(ends * len(points) + starts))


def merged(positions: Floats, distance: float) -> tuple[Floats, Ints]:
    """The distinct points, and which each position is. `distance` is at least a millionth of their size."""
    _, firsts, cells = np.unique(
        np.round((positions - positions.min(0)) / distance).astype(np.int64) @ [1, 1 << 21, 1 << 42],
        return_index=True,
        return_inverse=True,
    )
    # A rough tree is quicker, for one query.
    tree = scipy.spatial.KDTree(positions[firsts], balanced_tree=False, compact_nodes=False)
    pairs = tree.query_pairs(distance, output_type="ndarray")
    near = scipy.sparse.coo_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), (len(firsts),) * 2)
    _, groups = scipy.sparse.csgraph.connected_components(near, directed=False)
    return positions[firsts[np.unique(groups, return_index=True)[1]]], groups[cells]
