"""Carrying paint over to a primitive or a text that is made again with other parameters."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
from numpy.typing import ArrayLike

from tweenery.modelling.lettering import PlacedLetter
from tweenery.modelling.painting import with_paint_of
from tweenery.modelling.welding import welded
from tweenery.scene.mesh import Mesh
from tweenery.values import Floats


def repainted(mesh: Mesh, earlier: Mesh) -> Mesh:
    """With the paint of `earlier`, as if that were stretched to the same bounds."""
    if not earlier.is_painted:
        return mesh
    (low, size), (old_low, old_size) = _bounds(mesh), _bounds(earlier)
    scale = np.divide(size, old_size, out=np.ones(3), where=size * old_size > 0)
    return with_paint_of(mesh, _placed(earlier, low - old_low * scale, scale))


def counterparts(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """By the number of each new letter that stays or is typed over another, that of the old one."""
    return {
        number: earlier
        for _, old_start, old_end, start, end in SequenceMatcher(None, old, new, False).get_opcodes()
        for number, earlier in zip(range(start, end), range(old_start, old_end), strict=False)
    }


def repainted_letters(letters: Sequence[PlacedLetter], earlier: Sequence[PlacedLetter]) -> list[PlacedLetter]:
    """Each in the paint of its counterpart, or else in that of the letter before it."""
    sources = counterparts([old.characters for old in earlier], [new.characters for new in letters])
    source, painted = 0, []
    for number, letter in enumerate(letters):
        source = sources.get(number, source)
        painted.append(letter._replace(mesh=repainted(letter.mesh, earlier[source].mesh)))
    return painted


def letters_in_paint_of(letters: Sequence[PlacedLetter], whole: Mesh) -> list[PlacedLetter]:
    """`whole` is the same text as one solid."""
    surfaces = with_paint_of(_assembled(letters), whole).surfaces
    return [
        letter._replace(mesh=with_paint_of(letter.mesh, Mesh("", (surface,))))
        for letter, surface in zip(letters, surfaces, strict=True)
    ]


def whole_in_paint_of(whole: Mesh, letters: Sequence[PlacedLetter]) -> Mesh:
    is_painted = any(letter.mesh.is_painted for letter in letters)
    return with_paint_of(whole, _assembled(letters)) if is_painted else whole


def _assembled(letters: Sequence[PlacedLetter]) -> Mesh:
    """With a surface for each, which is welded to no other."""
    surfaces, first_weld = [], 0
    for letter in letters:
        (surface,) = _placed(letter.mesh, letter.place).surfaces
        welds = first_weld + welded(letter.mesh).of_vertices
        surfaces.append(replace(surface, welds=welds.astype(np.uint32)))
        first_weld += len(welds)
    return Mesh("", tuple(surfaces))


def _placed(mesh: Mesh, shift: ArrayLike, scale: ArrayLike = 1) -> Mesh:
    """Its normals stay as they are."""
    surfaces = (
        replace(surface, positions=(np.multiply(surface.positions, scale) + shift).astype(np.float32))
        for surface in mesh.surfaces
    )
    return replace(mesh, surfaces=tuple(surfaces))


def _bounds(mesh: Mesh) -> tuple[Floats, Floats]:
    """The lowest corner, and the size."""
    points = np.concatenate([surface.positions for surface in mesh.surfaces]).astype(float)
    return points.min(0), np.ptp(points, axis=0)
