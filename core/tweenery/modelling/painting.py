"""Paint on a mesh's faces. It covers the material's colour, and leaves the faces' numbers as they are."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum

import numpy as np
from numpy.typing import ArrayLike

from tweenery.errors import EditError
from tweenery.modelling.regions import CREASE, Neighbours
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial.colours import from_hex, is_hex
from tweenery.values import Bools, Floats, Ints, Vector


class Side(StrEnum):
    OUTSIDE = "outside"
    INSIDE = "inside"

    @property
    def field(self) -> str:
        """Of a surface."""
        return f"{self}_colours"


def paint(
    mesh: Mesh, colour: str | Vector | None, faces: ArrayLike | None = None, side: str = "outside"
) -> Mesh:
    """With some faces, or all, in a colour: "#rrggbb", or linear from 0 to 1. None takes their paint off.

    `faces` are numbers or flags of `Mesh.faces`. `side` is "outside", "inside" or "both".
    """
    if side not in (*Side, "both"):
        raise EditError(f"The side must be outside, inside or both, not {side!r}.")
    chosen, coat = _flags(mesh, faces), _coat(colour)
    for each in Side if side == "both" else [Side(side)]:
        mesh = _with_surfaces(
            mesh, [_painted(surface, chosen[own], coat, each) for surface, own in _by_surface(mesh)]
        )
    return mesh


def face_colours(mesh: Mesh, side: str = "outside") -> Floats:
    """(faces, 4): the linear colour of each face's paint and 1, or zeros where it has none."""
    if side not in tuple(Side):
        raise EditError(f"The side must be outside or inside, not {side!r}.")
    rows = (paint_on(surface, Side(side)) for surface in mesh.surfaces)
    return np.concatenate([np.empty((0, 4), np.float32), *rows])


def paint_on(surface: Surface, side: Side) -> Floats:
    """`face_colours` of one surface."""
    coat: Floats | None = getattr(surface, side.field)
    if coat is None or not surface.triangles:
        return np.zeros((surface.triangles, 4), np.float32)
    return coat.take(surface.indices[:, 0], 0)


def looks_of(mesh: Mesh, side: Side) -> Floats:
    """A row for each face, which is the same for faces of one paint, and for bare ones of one surface."""
    paints = face_colours(mesh, side).round(4)  # A boolean blends the corners, which costs the last digits.
    surfaces = np.arange(len(mesh.surfaces)).repeat([surface.triangles for surface in mesh.surfaces])
    return np.column_stack([paints, np.where(paints[:, 3] > 0, -1, surfaces)])


def with_paint_of(mesh: Mesh, earlier: Mesh) -> Mesh:
    """Each face takes the paint of its counterpart, or if the faces are others, that of the nearest."""
    if not mesh.triangles or not earlier.is_painted:
        return mesh
    old, new = Neighbours(earlier), Neighbours(mesh)
    sources = None if new.is_joined_like(old) else old.nearest(new.middles, new.normals)
    for side in Side:
        coats = face_colours(earlier, side)
        if sources is not None:
            coats = _evened(coats, old, new, sources) if coats.any() else coats[sources]
        mesh = _with_surfaces(mesh, [_coated(part, coats[own], side) for part, own in _by_surface(mesh)])
    return mesh


def _evened(coats: Floats, old: Neighbours, new: Neighbours, sources: Ints) -> Floats:
    """The coats of the `sources`. Where those fill whole sides or pieces, so does the commonest of them.

    Face by face, a long triangle would often take its paint from round a corner.
    """
    palette, paints = np.unique(coats, axis=0, return_inverse=True)
    taken = paints[sources]
    for crease in CREASE, 180:
        before, after = old.patches(crease), new.patches(crease)
        is_mixed = np.bincount(np.unique(np.c_[before, paints], axis=0)[:, 0]) > 1
        is_even = np.bincount(after, is_mixed[before[sources]]) == 0
        votes = np.zeros((len(is_even), len(palette)), np.int64)
        np.add.at(votes, (after, taken), 1)
        taken = np.where(is_even[after], votes.argmax(1)[after], taken)
    evened: Floats = palette[taken]
    return evened


def _by_surface(mesh: Mesh) -> Iterator[tuple[Surface, slice]]:
    """With its stretch of the mesh's faces."""
    start = 0
    for surface in mesh.surfaces:
        yield surface, slice(start, start := start + surface.triangles)


def _with_surfaces(mesh: Mesh, surfaces: list[Surface]) -> Mesh:
    is_same = all(new is old for new, old in zip(surfaces, mesh.surfaces, strict=True))
    return mesh if is_same else replace(mesh, surfaces=tuple(surfaces))


def _flags(mesh: Mesh, faces: ArrayLike | None) -> Bools:
    count = mesh.triangles
    given = np.ones(count, bool) if faces is None else np.atleast_1d(faces)
    if given.dtype == bool and given.shape == (count,):
        return given
    if given.size and (given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= count):
        raise EditError(f"The faces of {mesh.name!r} are {count} flags, or numbers from 0 to {count - 1}.")
    flags = np.zeros(count, bool)
    flags[given.astype(np.int64)] = True
    return flags


def _coat(colour: str | Vector | None) -> Floats:
    if colour is None:
        return np.zeros(4, np.float32)
    parts = np.asarray(from_hex(colour) if isinstance(colour, str) and is_hex(colour) else colour)
    if parts.shape != (3,) or parts.dtype.kind not in "iuf" or not ((parts >= 0) & (parts <= 1)).all():
        raise EditError(f'A colour is "#rrggbb" or three numbers from 0 to 1, not {colour!r}.')
    return np.append(parts, 1).astype(np.float32)


def _painted(surface: Surface, chosen: Bools, coat: Floats, side: Side) -> Surface:
    return _coated(surface, np.where(chosen[:, None], coat, paint_on(surface, side)), side)


def _coated(surface: Surface, coats: Floats, side: Side) -> Surface:
    """With a row of paint for each face. A vertex is doubled where its faces come to differ."""
    if not (is_changed := (coats != paint_on(surface, side)).any(1)).any():
        return surface
    if not coats.any():
        return _with_colours(surface, side, None)
    count, indices = len(surface.positions), surface.indices.copy()
    old: Floats | None = getattr(surface, side.field)
    colours = np.zeros((count, 4), np.float32) if old is None else old.copy()
    corners, wanted = indices[is_changed].ravel(), coats[is_changed].repeat(3, 0)
    is_free = np.ones(count, bool)
    is_free[indices[~is_changed]] = False
    colours[corners[is_free[corners]]] = wanted[is_free[corners]]
    clashes = (colours[corners] != wanted).any(1)
    originals, coated = corners[clashes], wanted[clashes]
    keys = np.column_stack([originals, coated.view(np.uint32)]).view("V20").ravel()  # Quicker than by rows.
    _, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
    corners[clashes] = count + which
    indices[is_changed] = corners.reshape(-1, 3)
    surface = surface.taken(np.r_[np.arange(count), originals[firsts]], indices)
    return _with_colours(surface, side, np.r_[colours, coated[firsts]])


def _with_colours(surface: Surface, side: Side, colours: Floats | None) -> Surface:
    if side is Side.INSIDE:
        return replace(surface, inside_colours=colours)
    return replace(surface, outside_colours=colours)
