"""Solid text. It reads along X and faces +Z, and the box round it is centred on the origin."""

import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tweenery.errors import SceneError
from tweenery.modelling.sweeping import prism
from tweenery.scene.mesh import Mesh
from tweenery.scene.recipes import Alignment, Lettering, check_recipe
from tweenery.values import Floats, Vector

if TYPE_CHECKING:
    from manifold3d import CrossSection

Report = Callable[[str], object]

_DETAIL = 2e-4
"""Of the size: the slivers that overlapping contours leave are smaller."""


class PlacedLetter(NamedTuple):
    characters: str
    mesh: Mesh
    """Centred on its own origin."""
    place: Vector


def text(
    words: str,
    font: str = "",
    size: float = 1.0,
    depth: float = 0.25,
    align: str = "centre",
    letter_spacing: float = 0.0,
    line_spacing: float = 1.0,
    *,
    report: Report = warnings.warn,
) -> Mesh:
    """One solid, in which letters that overlap are joined.

    `font` is one of `font_names()`, or a family. `size` is the height of a capital, and `letter_spacing` a
    share of that. `report` is told of characters that the font lacks.
    """
    from tweenery.modelling.typesetting import joined, typeset

    sorts, notes = typeset(_checked(words, font, size, depth, align, letter_spacing, line_spacing), True)
    for note in notes:
        report(note)
    return _solid("Text", joined([sort.shape for sort in sorts]), size, depth)


def letters(
    words: str,
    font: str = "",
    size: float = 1.0,
    depth: float = 0.25,
    align: str = "centre",
    letter_spacing: float = 0.0,
    line_spacing: float = 1.0,
    *,
    report: Report = warnings.warn,
) -> list[PlacedLetter]:
    """As `text`, but a solid for each letter with its accents, in reading order and without ligatures."""
    from tweenery.modelling.typesetting import typeset

    sorts, notes = typeset(_checked(words, font, size, depth, align, letter_spacing, line_spacing), False)
    for note in notes:
        report(note)
    boxes = np.array([_box(sort.shape) for sort in sorts])
    places = boxes.mean(1) - (boxes[:, 0].min(0) + boxes[:, 1].max(0)) / 2
    return [
        PlacedLetter(sort.characters, _solid("Letter", sort.shape, size, depth), (x, y, 0.0))
        for sort, (x, y) in zip(sorts, places.tolist(), strict=True)
    ]


def _checked(words: str, font: str, size: float, depth: float, align: str, *spacings: float) -> Lettering:
    if align not in list(Alignment):
        raise SceneError(f"align must be left, centre or right, not {align!r}")
    check_recipe(recipe := Lettering(words, font, size, depth, Alignment(align), *spacings))
    return recipe


def _box(shape: "CrossSection") -> Floats:
    return np.reshape(shape.bounds(), (2, 2))


def _solid(name: str, shape: "CrossSection", size: float, depth: float) -> Mesh:
    rings = shape.simplify(_DETAIL * size).to_polygons() or shape.to_polygons()
    points = np.concatenate(rings)
    middle = (points.min(0) + points.max(0)) / 2
    return Mesh(name, (prism([ring - middle for ring in rings], depth),))
