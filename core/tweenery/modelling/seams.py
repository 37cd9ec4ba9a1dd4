"""Skin weights for parts: a part moves whole, and the surface round it gives less and less."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

from tweenery.modelling.columns import strongest
from tweenery.modelling.refining import edge_lengths, halved
from tweenery.modelling.welding import Welded
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Seam
from tweenery.scene.parts import WHOLLY, nesting
from tweenery.spatial.triangles import PAIR, edge_numbers
from tweenery.values import Bools, Floats, Ints

_NEARLY = 0.998
"""The most that a part pulls beyond its seam. It stays clear of `scene.parts.WHOLLY`."""
_STEPS, _FINEST = 3, 1 / 16
"""A seam is cut into so many steps, but into no edges shorter than this share of the mesh's diagonal."""


def seam_round(faces: Ints, region: Bools) -> Ints:
    """(edges, 2) points: where a region of some welded faces meets the others."""
    shared = np.intersect1d(edge_numbers(faces[region]), edge_numbers(faces[~region]))
    return np.stack(np.divmod(shared, PAIR), 1)


def middle_of(seam: Floats, corners: Floats) -> Floats:
    """Of a seam's (edges, 2, 3) ends; or, for faces that meet no others, of their (faces, 3, 3) corners."""
    lengths = np.linalg.norm(seam[:, 1] - seam[:, 0], axis=1)
    middle: Floats = (
        np.average(seam.mean(1), 0, lengths)
        if lengths.any()
        else (corners.min((0, 1)) + corners.max((0, 1))) / 2
    )
    return middle


def seamed(mesh: Mesh, skin: Welded, owners: Ints, seams: Sequence[Seam]) -> Mesh:
    """With weights for its parts. `owners` has the joint of the innermost part at each welded point."""
    members = nesting(seams)[owners]
    holders, graph = np.array([-1, *(seam.holder for seam in seams)]), _graph(skin)
    shares = np.ones(members.shape)
    for joint, seam in enumerate(seams, 1):
        shares[:, joint] = _NEARLY * _falling(graph, members[:, joint], seam.width)
    # From the outside in, each part hands some of its pull on to those directly within it.
    weights = np.zeros(members.shape)
    weights[:, 0] = 1
    for holder in np.unique(holders[1:]):
        inner = holders == holder
        soft = shares[:, inner] / np.maximum(shares[:, inner].sum(1, keepdims=True) / _NEARLY, 1)
        taken = np.where(members[:, inner].any(1, keepdims=True), members[:, inner], soft)
        weights[:, inner] = taken * weights[:, [holder]]
        weights[:, holder] *= 1 - taken.sum(1)
    joints, pulls = strongest(weights, np.arange(len(holders)))
    ends = np.cumsum([len(surface.positions) for surface in mesh.surfaces])
    surfaces = (
        replace(surface, joints=joints[points], weights=pulls[points])
        for surface, points in zip(mesh.surfaces, np.split(skin.of_vertices, ends), strict=False)
    )
    return replace(mesh, surfaces=tuple(surfaces))


def refined_round(mesh: Mesh, moving: Bools, width: float) -> Mesh:
    """Fine enough to give within `width` of a part; the same mesh if it is so already.

    `moving` flags the joints of the part and of those within it. The weights must be of seams with no width.
    """

    def held(surface: Surface) -> Bools:
        assert surface.joints is not None
        assert surface.weights is not None
        return np.asarray((surface.weights * moving[surface.joints]).sum(1) >= WHOLLY)

    def is_coarse(surface: Surface, triangles: Ints) -> Bools:
        is_held, lengths = held(surface), edge_lengths(surface.positions, triangles)
        coarse: Bools = (lengths > longest) & (lengths == lengths.max(1, keepdims=True))
        coarse &= ~is_held[triangles].all(1, keepdims=True)
        if coarse.any():
            middles = (surface.positions[triangles] + surface.positions[np.roll(triangles, -1, 1)]) / 2
            distances = KDTree(np.r_[anchors, surface.positions[is_held]]).query(middles[coarse])[0]
            coarse[coarse.copy()] = distances < width + lengths[coarse]
        return coarse

    anchors = np.concatenate([surface.positions[held(surface)] for surface in mesh.surfaces])
    size = np.ptp(np.concatenate([surface.positions for surface in mesh.surfaces]), axis=0)
    longest = max(width / _STEPS, _FINEST * float(np.linalg.norm(size)))
    finer = halved(mesh, is_coarse)
    return finer if finer.triangles > mesh.triangles else mesh


def _graph(skin: Welded) -> "sparse.csr_array[np.float64]":
    starts, ends = np.divmod(np.unique(edge_numbers(skin.faces)), PAIR)
    lengths = np.linalg.norm(skin.points[starts] - skin.points[ends], axis=1).astype(np.float64)
    return sparse.csr_array(
        (lengths, (starts.astype(np.int32), ends.astype(np.int32))), (len(skin.points),) * 2
    )


def _falling(graph: "sparse.csr_array[np.float64]", members: Bools, width: float) -> Floats:
    """From 1 at the members smoothly to 0 at `width`, measured along the surface so as not to jump a gap."""
    if not width or not members.any():
        return np.zeros(len(members))
    distances = dijkstra(graph, directed=False, indices=np.flatnonzero(members), min_only=True, limit=width)
    near = np.maximum(1 - distances / width, 0)
    falling: Floats = near**2 * (3 - 2 * near)
    return falling
