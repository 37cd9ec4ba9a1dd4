"""Stretches of a mesh's skin. A region has a flag for each of `Mesh.faces`."""

import math
from functools import cached_property

import numpy as np
import scipy  # Its parts are slow to import, and come in when they are first used.

from tweenery.modelling.welding import welded
from tweenery.scene.mesh import Mesh
from tweenery.spatial.transforms import unit
from tweenery.values import Bools, Floats, Ints

CREASE = 30.0
"""Degrees of a fold that is seen as an edge."""
_FLAT = 0.5
"""Degrees by which the faces of one flat side may differ."""
_BENT = 20.0
"""Degrees by which the two halves of a four-sided face may differ."""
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
        self._edges = order[:-1][shared], order[1:][shared]
        """For each pair, three times a face's number plus that of the edge."""
        self.normals = self._normals()
        self._cosines = (self.normals[self.pairs[:, 0]] * self.normals[self.pairs[:, 1]]).sum(1)
        self._opposites: dict[int, Ints] = {}

    @cached_property
    def partners(self) -> Ints:
        """For each face, the other half of the four-sided face that it seems to be cut from, or itself."""
        corners = self.points[self.faces]
        longest = np.linalg.norm(np.roll(corners, -1, 1) - corners, axis=2).argmax(1)
        first, second = self.pairs.T
        halves = (self._edges[0] % 3 == longest[first]) & (self._edges[1] % 3 == longest[second])
        halves &= self._cosines > math.cos(math.radians(_BENT))
        partners = np.arange(len(self.faces))
        partners[first[halves]], partners[second[halves]] = second[halves], first[halves]
        return partners

    @cached_property
    def middles(self) -> Floats:
        """Of the four-sided faces, so that it does not matter along which diagonal they are cut."""
        corners = self.points[np.c_[self.faces, self.faces[self.partners]]]
        middles: Floats = (corners.min(1) + corners.max(1)) / 2
        return middles

    def is_joined_like(self, other: "Neighbours") -> bool:
        """Whether it has the same faces in the same order, however they have moved."""
        own, others = (np.unique(np.sort(each.pairs, 1), axis=0) for each in (self, other))
        return len(self.faces) == len(other.faces) and np.array_equal(own, others)

    def nearest(self, places: Floats, normals: Floats) -> Ints:
        """The faces that lie nearest to some places. Of those that are about as near, one that faces so."""
        tree = scipy.spatial.KDTree(np.c_[self.middles, self.normals * self._usual_size])
        return np.asarray(tree.query(np.c_[places, normals * self._usual_size])[1])

    def opposites(self, axis: int) -> Ints:
        """For each face, its mirror image along an axis; or itself, where the mesh has none.

        The mirror stands at the origin, or if that lies beside the mesh, in the mesh's middle.
        """
        if axis not in self._opposites:
            self._opposites[axis] = self._mirrored(axis)
        return self._opposites[axis]

    def _mirrored(self, axis: int) -> Ints:
        low, high = self.points[:, axis].min(), self.points[:, axis].max()
        places, normals = self.middles.copy(), self.normals.copy()
        places[:, axis] = (0 if low < 0 < high else low + high) - places[:, axis]
        normals[:, axis] *= -1
        found = self.nearest(places, normals)
        reach = (self._sizes + self._sizes[found]) / 2
        is_near = np.linalg.norm(self.middles[found] - places, axis=1) <= reach
        is_alike = (self.normals[found] * normals).sum(1) > 0.5
        return np.where(is_near & is_alike, found, np.arange(len(found)))

    def filled(self, seeds: int | Ints, crease: float = 180.0, labels: np.ndarray | None = None) -> Bools:
        """All that can be reached from some faces without crossing a fold of more than `crease` degrees.

        With `labels`, a number or an array for each face, it also stops where they change.
        """
        groups = self.patches(crease, labels)
        return np.isin(groups, groups[seeds])

    def patches(self, crease: float, labels: np.ndarray | None = None) -> Ints:
        """A number for each face, the same for those that are `filled` together."""
        first, second = self.pairs.T
        passable = self._cosines > math.cos(math.radians(crease)) - 1e-9
        if labels is not None:
            passable &= (labels[first] == labels[second]).all(tuple(range(1, labels.ndim)))
        return self._groups(passable)

    def flat_side(self, seeds: int | Ints) -> Bools:
        """What a person sees as one face: a triangle with its partner and all that lie in its plane."""
        seeds = np.atleast_1d(seeds)
        region = np.zeros(len(self.faces), bool)
        for seed in seeds.tolist():
            if not region[seed]:
                near = np.flatnonzero(self._level_groups == self._level_groups[seed])
                region[near[self.normals[near] @ self.normals[seed] > math.cos(math.radians(_FLAT))]] = True
        region[seeds] = region[self.partners[seeds]] = True
        return region

    def grown(self, region: Bools) -> Bools:
        """With the faces that touch it, if only at a corner."""
        touched = np.zeros(len(self.points), bool)
        touched[self.faces[region]] = True
        return np.asarray(touched[self.faces].any(1))

    def shrunk(self, region: Bools) -> Bools:
        """Without the faces that touch the rest."""
        return ~self.grown(~region)

    def rim(self, region: Bools) -> Ints:
        """The edges round it, each as three times a face's number plus that of the corner where it starts."""
        is_rim, is_inner = region.repeat(3), region[self.pairs].all(1)
        for edges in self._edges:
            is_rim[edges[is_inner]] = False
        return np.flatnonzero(is_rim)

    def _groups(self, passable: Bools) -> Ints:
        """A number for each face, the same for those that some of the pairs link."""
        links = scipy.sparse.coo_array(
            (np.ones(passable.sum()), self.pairs[passable].T), (len(self.faces),) * 2
        )
        groups: Ints = scipy.sparse.csgraph.connected_components(links, directed=False)[1]
        return groups

    @cached_property
    def _level_groups(self) -> Ints:
        return self._groups(self._cosines > math.cos(math.radians(_FLAT)))

    @cached_property
    def _sizes(self) -> Floats:
        sizes: Floats = np.linalg.norm(np.ptp(self.points[self.faces], axis=1), axis=1)
        return sizes

    @cached_property
    def _usual_size(self) -> float:
        return float(np.median(self._sizes))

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
