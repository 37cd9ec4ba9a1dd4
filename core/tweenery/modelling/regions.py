"""Stretches of a mesh's skin. A region has a flag for each of `Mesh.faces`."""

import math

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from tweenery.modelling.welding import welded
from tweenery.scene.mesh import Mesh
from tweenery.spatial.transforms import unit
from tweenery.values import Bools, Floats, Ints

_FLAT = 0.5
"""Degrees by which the faces of one flat side may differ."""
_SLIVER = 1e-5
"""A face whose height is less than this share of its length has no direction that can be trusted."""


class Neighbours:
    """Which faces adjoin. Seams in normals, colours, textures and materials do not part them."""

    def __init__(self, mesh: Mesh) -> None:
        self.points, _, self.faces = welded(mesh)
        ends = np.sort(np.stack([self.faces, np.roll(self.faces, -1, 1)], -1).reshape(-1, 2), 1)
        edges = ends[:, 0].astype(np.int64) * len(self.points) + ends[:, 1]
        order = edges.argsort()
        shared = (np.diff(edges[order]) == 0) & (ends[order[1:], 0] != ends[order[1:], 1])
        self.pairs: Ints = np.column_stack([order[:-1], order[1:]])[shared] // 3
        """(pairs, 2) faces that share an edge. More than two round one edge form a chain."""
        self.normals = self._normals()

    def filled(self, face: int, crease: float = 180.0, labels: np.ndarray | None = None) -> Bools:
        """All that can be reached from a face without crossing a fold of more than `crease` degrees.

        With `labels`, a number or an array for each face, it also stops where they change.
        """
        first, second = self.pairs.T
        passable = (self.normals[first] * self.normals[second]).sum(1) > math.cos(math.radians(crease)) - 1e-9
        if labels is not None:
            passable &= (labels[first] == labels[second]).all(tuple(range(1, labels.ndim)))
        links = sparse.coo_array((np.ones(passable.sum()), self.pairs[passable].T), (len(self.faces),) * 2)
        _, groups = connected_components(links, directed=False)
        region: Bools = groups == groups[face]
        return region

    def flat_side(self, face: int) -> Bools:
        """What a person sees as one face: the triangles that lie in one plane with it."""
        level = self.normals @ self.normals[face] > math.cos(math.radians(_FLAT))
        return self.filled(face, labels=level) if level[face] else np.arange(len(level)) == face

    def grown(self, region: Bools) -> Bools:
        """With the faces that touch it, if only at a corner."""
        touched = np.zeros(len(self.points), bool)
        touched[self.faces[region]] = True
        wider: Bools = touched[self.faces].any(1)
        return wider

    def shrunk(self, region: Bools) -> Bools:
        """Without the faces that touch the rest."""
        return ~self.grown(~region)

    def _normals(self) -> Floats:
        """A sliver takes a neighbour's, so that it neither stops a fill nor lets one round a corner."""
        corners = self.points[self.faces]
        sides = np.roll(corners, -1, 1) - corners
        normals = np.cross(sides[:, 0], sides[:, 1])
        known = np.linalg.norm(normals, axis=1) > _SLIVER * (sides**2).sum(2).max(1)
        links = np.r_[self.pairs, self.pairs[:, ::-1]]
        while len(links := links[~known[links[:, 0]]]) and (ready := known[links[:, 1]]).any():
            slivers, sources = links[ready].T
            normals[slivers], known[slivers] = normals[sources], True
        return unit(normals)
