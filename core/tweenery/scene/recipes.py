"""What a primitive, a swept outline or a text was made from, so that it can be made again.

A recipe's fields are the arguments of its function in `tweenery.modelling`.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from tweenery.errors import ParameterError, SceneError
from tweenery.values import Vector

Points = tuple[tuple[float, float], ...]

SHORTEST, LONGEST = 1e-6, 1e6
"""Metres."""


@dataclass(frozen=True)
class Cube:
    size: Vector = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Sphere:
    radius: float = 0.5
    rings: int = 24
    sectors: int = 48
    faceted: bool = False


@dataclass(frozen=True)
class Cylinder:
    radius: float = 0.5
    height: float = 1.0
    bevel: float = 0.0
    sectors: int = 48
    faceted: bool = False


@dataclass(frozen=True)
class Cone:
    radius: float = 0.5
    height: float = 1.0
    top_radius: float = 0.0
    sectors: int = 48
    faceted: bool = False


@dataclass(frozen=True)
class Torus:
    radius: float = 0.375
    tube_radius: float = 0.125
    sides: int = 24
    sectors: int = 48
    faceted: bool = False


@dataclass(frozen=True)
class Capsule:
    radius: float = 0.25
    length: float = 0.5
    rings: int = 24
    sectors: int = 48
    faceted: bool = False


@dataclass(frozen=True)
class Plane:
    size: tuple[float, float] = (1.0, 1.0)


@dataclass(frozen=True)
class Grid:
    size: tuple[float, float] = (1.0, 1.0)
    cells: tuple[int, int] = (10, 10)


@dataclass(frozen=True)
class Extrusion:
    points: Points
    smooth: tuple[bool, ...]
    """For each point, whether the outline curves through it."""
    depth: float = 0.25


@dataclass(frozen=True)
class Revolution:
    points: Points
    smooth: tuple[bool, ...]
    sectors: int = 48
    faceted: bool = False


class Alignment(StrEnum):
    LEFT = "left"
    CENTRE = "centre"
    RIGHT = "right"


@dataclass(frozen=True)
class Lettering:
    words: str
    font: str = ""
    size: float = 1.0
    depth: float = 0.25
    align: Alignment = Alignment.CENTRE
    letter_spacing: float = 0.0
    line_spacing: float = 1.0


@dataclass(frozen=True)
class Letter:
    """One of the sibling nodes that a text is split into."""

    text: Lettering
    characters: str
    number: int
    count: int
    """How many letters the text has."""
    place: Vector
    """Where the text has it, in the parent's space."""


Outline = Extrusion | Revolution
Whole = Cube | Sphere | Cylinder | Cone | Torus | Capsule | Plane | Grid | Outline | Lettering
Recipe = Whole | Letter


class Parameter(NamedTuple):
    label: str
    low: float = SHORTEST
    high: float = LONGEST
    unit: str = "m"
    whole: bool = False


PARAMETERS = {
    "size": Parameter("Size"),
    "radius": Parameter("Radius"),
    "top_radius": Parameter("Top radius", 0),
    "tube_radius": Parameter("Tube radius"),
    "height": Parameter("Height"),
    "length": Parameter("Length", 0),
    "depth": Parameter("Depth"),
    "bevel": Parameter("Bevel", 0),
    "rings": Parameter("Rings", 2, 512, "", whole=True),
    "sides": Parameter("Sides", 3, 512, "", whole=True),
    "sectors": Parameter("Sectors", 3, 1024, "", whole=True),
    "cells": Parameter("Cells", 1, 512, "", whole=True),
    "letter_spacing": Parameter("Letter spacing", -1, 100, ""),
    "line_spacing": Parameter("Line spacing", 0.1, 100, ""),
}
"""The numbers of all recipes, by the name of their field."""


def check_parameters(**values: object) -> None:
    """Raise `ParameterError` for the first that is in `PARAMETERS` and does not fit its entry."""
    for name, value in values.items():
        if (entry := PARAMETERS.get(name)) is None:
            continue
        numbers = np.asarray(value)
        is_of_kind = numbers.dtype.kind in ("iu" if entry.whole else "iuf")
        if not (is_of_kind and ((entry.low <= numbers) & (numbers <= entry.high)).all()):
            kind = "a whole number" if entry.whole else "a number"
            raise ParameterError(name, f"must be {kind} from {entry.low:g} to {entry.high:g}, not {value!r}")


def check_recipe(recipe: Recipe) -> None:
    check_parameters(**vars(recipe))
    if isinstance(recipe, Letter):
        check_recipe(recipe.text)
        if not (0 <= recipe.number < recipe.count and np.isfinite(recipe.place).all()):
            raise SceneError("its letter has no place in its text")
    elif isinstance(recipe, Outline):
        is_whole = len(recipe.points) == len(recipe.smooth) >= 3
        if not (is_whole and np.isfinite(recipe.points).all()):
            raise SceneError("its outline needs three points or more, each smooth or a corner")
