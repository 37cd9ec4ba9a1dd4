"""Painting a node's faces, and whether their backs are drawn. Nodes that share its mesh stay as they are."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from tweenery.edit.building import recipe_of, with_recipe
from tweenery.edit.tree import change_nodes
from tweenery.errors import EditError
from tweenery.modelling.painting import Side, paint
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.values import Bools, Vector


def paint_faces(
    project: Project, shot_index: int, node: int, regions: Mapping[Side, Bools], colour: Vector | None
) -> Project:
    """None takes paint off. So that it shows, paint on the inside ends the removal of backs."""

    def painted(old: Node) -> Node:
        if not isinstance(old.model, Shape):
            raise EditError(f"{old.name!r} has no faces to paint.")
        mesh = old.model.mesh
        for side, region in regions.items():
            mesh = paint(mesh, colour, region, side)
        reveals = colour is not None and Side.INSIDE in regions and regions[Side.INSIDE].any()
        options = replace(old.options, backs=None) if reveals and old.options.backs is False else old.options
        shape, recipe = replace(old.model, mesh=mesh), recipe_of(old.model)
        return replace(old, model=shape if recipe is None else with_recipe(shape, recipe), options=options)

    return change_nodes(project, shot_index, [node], painted)


def drawn_backs(project: Project, node: Node) -> list[bool]:
    """For each surface of a node's shape."""
    if not isinstance(shape := node.model, Shape):
        return []
    pairs = zip(shape.mesh.surfaces, shape.materials, strict=True)
    return [node.options.shows_backs(surface, project.materials[used]) for surface, used in pairs]


def show_backs(project: Project, shot_index: int, nodes: Iterable[int], shown: bool) -> Project:
    """A node whose materials and paint ask for the same goes on following them."""

    def changed(old: Node) -> Node:
        following = replace(old, options=replace(old.options, backs=None))
        if all(drawn == shown for drawn in drawn_backs(project, following)):
            return following
        return replace(old, options=replace(old.options, backs=shown))

    return change_nodes(project, shot_index, nodes, changed)
