"""Which materials and lights a command about colour, brightness or opacity reaches."""

from typing import NamedTuple

import numpy as np

from tweenery.scene.models import Light, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.parts import faces_of, owner_of


class Looks(NamedTuple):
    materials: list[int]
    lights: dict[int, Light]
    """By node."""


def looks_of(nodes: NodeTree, node: int) -> Looks:
    """Those of a node and all below it. A part has the materials that only its own faces have."""
    materials, lights = dict.fromkeys(_of_part(nodes, node)), {}
    for member in (
        nodes.hierarchy.with_descendants([node]) if nodes.row(node) in nodes.hierarchy.children else [node]
    ):
        if isinstance(model := nodes.model(member), Shape):
            materials |= dict.fromkeys(model.materials)
        elif isinstance(model, Light):
            lights[member] = model
    return Looks(list(materials), lights)


def _of_part(nodes: NodeTree, part: int) -> list[int]:
    if (owner := owner_of(nodes, part)) is None:
        return []
    shape = nodes.model(owner)
    assert isinstance(shape, Shape)
    of_faces = np.repeat(shape.materials, [surface.triangles for surface in shape.mesh.surfaces])
    own = faces_of(shape, part)
    found: list[int] = np.setdiff1d(of_faces[own], of_faces[~own]).tolist()
    return found
