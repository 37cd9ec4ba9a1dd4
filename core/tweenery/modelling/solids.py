"""Meshes as manifold3d takes them, and what is wrong with those that it cannot take."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from manifold3d import Manifold, ManifoldError
from manifold3d import Mesh as Buffers

from tweenery.errors import EditError
from tweenery.modelling.columns import packed
from tweenery.modelling.welding import Welded, welded
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial import transforms
from tweenery.spatial.triangles import edge_numbers
from tweenery.values import Floats, Ints, Latest

_FLUSH = 1e-6
"""Of a solid's reach from its origin: what single precision and a few transforms make of no distance."""
_FLAT = 1e-12
"""Of the cube of a solid's size."""


@dataclass(frozen=True, eq=False)
class Solid:
    """In its mesh's own space. Each surface is a run of triangles, and its vertices carry all their data."""

    mesh: Mesh
    manifold: Manifold
    first_run: int
    """The id of its first surface's run. The others follow."""
    skin: Welded

    def placed(self, matrix: Floats, beside: "Solid") -> Manifold:
        """Flush with the upright and level faces of `beside` where only rounding keeps it from being so.

        A cut that is meant to reach a face would otherwise leave a film over its opening.
        """
        moved = self.manifold.transform(matrix[:3])
        points = transforms.apply(matrix, self.skin.points)
        return moved if np.array_equal(beside.snapped(points), points) else moved.warp_batch(beside.snapped)

    def snapped(self, points: Floats) -> Floats:
        snapped = np.array(points)
        for along, levels in zip(snapped.T, self._levels, strict=True):
            if len(levels):
                nearest = levels[((levels[:-1] + levels[1:]) / 2).searchsorted(along)]
                np.copyto(along, nearest, where=np.abs(along - nearest) <= _FLUSH * self._reach)
        return snapped

    @cached_property
    def _levels(self) -> list[Floats]:
        """For each axis, where faces lie square to it."""
        corners = (along[self.skin.faces.T] for along in self.skin.points.T)
        return [np.unique(a[(a == b) & (b == c)]) for a, b, c in corners]

    @cached_property
    def _reach(self) -> float:
        return float(np.abs(self.skin.points).max())


def solid_of(mesh: Mesh, name: str, place: int) -> Solid:
    """`place` counts the solids of one boolean, so that copies of one mesh can be told apart."""
    if isinstance(solid := _SOLIDS(mesh, place), str):
        raise EditError(f"{name!r} is not a closed solid, so it has no inside to join or cut: {solid}.")
    return solid


def _made(mesh: Mesh, place: int) -> Solid | str:
    if not mesh.triangles:
        return "it has no faces"
    skin, first_run = welded(mesh), Manifold.reserve_ids(len(mesh.surfaces))
    try:
        manifold = Manifold(_buffers(mesh, skin, first_run))
    except ManifoldError:
        return _fault(skin.faces)
    volume = manifold.volume()
    if abs(volume) <= _FLAT * np.ptp(skin.points) ** 3:
        return "it is flat"
    if volume < 0:
        return _made(replace(mesh, surfaces=tuple(map(_right_side_out, mesh.surfaces))), place)
    return Solid(mesh, manifold, first_run, skin)


_SOLIDS = Latest(_made, kept=8)
"""Making one takes as long as a boolean does, and a preview asks for the same ones again and again."""


def _buffers(mesh: Mesh, skin: Welded, first_run: int) -> Buffers:
    tables = [packed(surface) for surface in mesh.surfaces]
    width = max(table.shape[1] for table in tables)
    rows = np.concatenate([np.pad(table, ((0, 0), (0, width - table.shape[1]))) for table in tables])
    vertices, leaders = np.arange(len(rows), dtype=np.uint32), np.empty(len(skin.points), np.uint32)
    leaders[skin.of_vertices] = vertices
    followers = vertices[leaders[skin.of_vertices] != vertices]
    counts = np.array([surface.triangles for surface in mesh.surfaces])
    return Buffers(
        rows,
        mesh.faces.astype(np.uint32),
        followers,
        leaders[skin.of_vertices[followers]],
        run_index=np.r_[0, 3 * counts[counts > 0].cumsum()].astype(np.uint32),
        run_original_id=(first_run + np.flatnonzero(counts)).astype(np.uint32),
    )


def _fault(faces: Ints) -> str:
    """In a solid, each edge is run along as often one way as the other."""
    following = np.roll(faces, -1, 1)
    proper = (faces != following).all(1)
    starts, ends = faces[proper].ravel().astype(np.int64), following[proper].ravel().astype(np.int64)
    _, edges, uses = np.unique(edge_numbers(faces[proper]).ravel(), return_inverse=True, return_counts=True)
    unmatched = np.bincount(edges, np.sign(ends - starts)) != 0
    for wrong, words in (
        (uses == 1, "it has {:,} open edge{}, with a face on one side only"),
        (uses % 2 == 1, "a stray face meets its surface along {:,} edge{}"),
        (unmatched, "its faces disagree about which side is out along {:,} edge{}"),
    ):
        if count := int(wrong.sum()):
            return words.format(count, "s" * (count != 1))
    return "its faces enclose nothing"


def _right_side_out(surface: Surface) -> Surface:
    """Normals that point inward with the faces are turned with them."""
    if surface.triangles and surface.normals is not None:
        a, b, c = surface.positions[surface.indices.T]
        if (np.cross(b - a, c - a) * surface.normals[surface.indices[:, 0]]).sum() > 0:
            turns = surface.morph_normals
            surface = replace(
                surface, normals=-surface.normals, morph_normals=None if turns is None else -turns
            )
    return replace(surface, indices=surface.indices[:, ::-1].copy())
