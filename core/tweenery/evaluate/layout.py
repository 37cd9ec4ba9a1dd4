"""Where each keyable number stands in the one flat array that tracks are sampled into.

Nodes come first, NODE_WIDTH numbers each. Then come the constraints' values, the models', the
materials', the environment's and the layers'.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tweenery.scene.animation import Layer
from tweenery.scene.constraints import Constraints
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.material import Material
from tweenery.scene.models import Model
from tweenery.scene.nodes import NODE_WIDTH
from tweenery.scene.properties import NODE_COLUMNS, NODE_PROPERTIES, AnyHolder, held_properties, read
from tweenery.values import Floats, Ints


class Place(NamedTuple):
    start: int
    width: int


class Block:
    """The values of some constraints, models, materials, environments or layers, one after another."""

    def __init__(self, holders: Iterable[tuple[int, AnyHolder | None]]) -> None:
        self.places: dict[tuple[int, str], Place] = {}
        numbers: list[float] = []
        for target, holder in holders:
            if holder is not None:
                for entry in held_properties(holder):
                    self.places[target, entry.name] = Place(len(numbers), entry.width)
                    numbers += read(holder, entry.name)
        self.rest: Floats = np.array(numbers, float)

    @classmethod
    def of_models(cls, hierarchy: Hierarchy, models: tuple[Model | None, ...]) -> "Block":
        return cls(zip(hierarchy.rows, models, strict=True))

    @classmethod
    def of_constraints(cls, constraints: tuple[Constraints, ...]) -> "Block":
        return cls((entry.id, entry) for entries in constraints for entry in entries)

    @classmethod
    def of_materials(cls, materials: Mapping[int, Material]) -> "Block":
        return cls(materials.items())

    @classmethod
    def of_layers(cls, layers: tuple[Layer, ...]) -> "Block":
        return cls((layer.id, layer) for layer in layers)


class Layout:
    def __init__(self, hierarchy: Hierarchy, *blocks: Block) -> None:
        self.hierarchy = hierarchy
        self.blocks = blocks

    def place(self, target: int, name: str) -> Place | None:
        """None if the target is gone or has no such property."""
        rows = self.hierarchy.rows
        if name in NODE_COLUMNS:
            if target not in rows:
                return None
            return Place(rows[target] * NODE_WIDTH + NODE_COLUMNS[name], NODE_PROPERTIES[name].width)
        offset = len(rows) * NODE_WIDTH
        for block in self.blocks:
            if (place := block.places.get((target, name))) is not None:
                return Place(offset + place.start, place.width)
            offset += len(block.rest)
        return None

    def columns(self, target: int, name: str) -> Ints:
        """Of a property that must be there."""
        if (place := self.place(target, name)) is None:
            raise KeyError((target, name))
        return np.arange(place.start, place.start + place.width)
