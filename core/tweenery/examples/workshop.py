"""Shorthand for the examples that are built by code."""

from typing import Any

from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Model, Shape
from tweenery.scene.nodes import Node
from tweenery.spatial import euler, transforms
from tweenery.spatial.colours import from_hex
from tweenery.values import Vector


class Workshop(ProjectBuilder):
    def add(self, name: str, parent: int | None = None, model: Model | None = None, **fields: Any) -> int:
        self.nodes.append(Node(self.new_id(), name, parent, model, **fields))
        return self.nodes[-1].id

    def solid(
        self, name: str, parent: int | None, mesh: Mesh, material: int, at: Vector, **fields: Any
    ) -> int:
        return self.add(name, parent, Shape(mesh, (material,)), translation=at, **fields)

    def paint(self, name: str, colour: str, **fields: Any) -> int:
        return self.add_material(Material(name, from_hex(colour), **fields))


def aim(eye: Vector, target: Vector) -> tuple[float, ...]:
    return tuple(euler.from_matrix(transforms.look_at(eye, target)[:3, :3], euler.DEFAULT_ORDER).tolist())
