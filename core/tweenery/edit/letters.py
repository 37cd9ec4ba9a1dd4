"""A text as a node for each letter, below a node that carries nothing.

A letter's place in the text is a constant of its transform. So its position is an offset from there, and
its keys stay right when the text is set again.
"""

from dataclasses import replace

import numpy as np

from tweenery.edit.building import built, built_letters, painted_letters, recipe_of, with_recipe
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.tree import change_nodes, with_nodes
from tweenery.errors import EditError
from tweenery.modelling.lettering import PlacedLetter
from tweenery.modelling.repainting import counterparts, repainted_letters, whole_in_paint_of
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Constants, Node, NodeTree
from tweenery.scene.project import Project
from tweenery.scene.recipes import Letter, Lettering
from tweenery.spatial import transforms


def letters_of(nodes: NodeTree, parent: int) -> dict[int, Letter]:
    """By node, in order. There are none once a letter has been removed or given another mesh."""
    if nodes.model(parent) is not None:
        return {}
    found: dict[Lettering, dict[int, tuple[int, Letter]]] = {}
    for row in np.flatnonzero(nodes.hierarchy.parents == nodes.row(parent)).tolist():
        if isinstance(letter := recipe_of(nodes.models[row]), Letter):
            numbered = found.setdefault(letter.text, {})
            numbered.setdefault(letter.number, (int(nodes.hierarchy.ids[row]), letter))
            if len(numbered) == letter.count:
                return dict(numbered[number] for number in sorted(numbered))
    return {}


def set_letters(project: Project, shot_index: int, parent: int, text: Lettering) -> Project:
    """Split a text, or set one again that is split.

    A letter that stays, or is typed over, keeps its node with its keys, material and paint.
    """
    nodes = project.shots[shot_index].nodes
    old, new = letters_of(nodes, parent), built_letters(text)[0]
    carrier = nodes.model(next(iter(old), parent))
    if not isinstance(carrier, Shape):
        raise EditError(f"{nodes[parent].name!r} is no longer a text.")
    if old:
        new = repainted_letters(new, _placed(nodes, old))
    elif isinstance(earlier := recipe_of(carrier), Lettering):
        new = painted_letters(text, carrier.mesh, earlier)
    ids = list(old)
    pairs = counterparts(
        [letter.characters for letter in old.values()], [letter.characters for letter in new]
    )
    kept = {number: ids[before] for number, before in pairs.items()}
    project = delete_nodes(project, shot_index, set(old) - set(kept.values()))
    if not old:
        project = change_nodes(project, shot_index, [parent], lambda node: replace(node, model=None))
    row: list[Node] = []
    for number, (characters, mesh, place) in enumerate(new):
        if number in kept:
            node, was = nodes[kept[number]], old[kept[number]]
            name = characters if node.name == was.characters else node.name
            node, shift = replace(node, name=name), np.subtract(place, was.place)
        else:
            node, shift = (
                Node(project.next_id, characters, parent, options=nodes[parent].options),
                np.array(place),
            )
            project = replace(project, next_id=node.id + 1)
        neighbours = node, *row[-1:], *map(nodes.__getitem__, list(kept.values())[:1])
        shape = next((other.model for other in neighbours if isinstance(other.model, Shape)), carrier)
        constants = node.constants or Constants()
        row.append(
            replace(
                node,
                model=with_recipe(
                    Shape(mesh, shape.materials), Letter(text, characters, number, len(new), place)
                ),
                constants=replace(constants, pre=transforms.compose(shift) @ constants.pre),
            )
        )
    shot = project.shots[shot_index]
    return project.with_shot(shot_index, with_nodes(shot, _with_in_order(shot.nodes, row)))


def join_letters(project: Project, shot_index: int, parent: int) -> Project:
    """One shape again, in the first letter's material. The letters' nodes go, with their keys."""
    nodes = project.shots[shot_index].nodes
    if not (letters := letters_of(nodes, parent)):
        raise EditError(f"{nodes[parent].name!r} is no longer a text.")
    first, letter = next(iter(letters.items()))
    carrier = nodes.model(first)
    assert isinstance(carrier, Shape)
    mesh = whole_in_paint_of(built(letter.text)[0], _placed(nodes, letters))
    shape = with_recipe(Shape(mesh, carrier.materials), letter.text)
    project = change_nodes(project, shot_index, [parent], lambda node: replace(node, model=shape))
    return delete_nodes(project, shot_index, letters)


def _placed(nodes: NodeTree, letters: dict[int, Letter]) -> list[PlacedLetter]:
    """With their paint."""
    shapes = ((nodes.model(node), letter) for node, letter in letters.items())
    return [
        PlacedLetter(letter.characters, shape.mesh, letter.place)
        for shape, letter in shapes
        if isinstance(shape, Shape)
    ]


def _with_in_order(nodes: NodeTree, siblings: list[Node]) -> NodeTree:
    """With these replaced or added, and listed in this order."""
    if all(node.id in nodes for node in siblings):
        for node in siblings:
            nodes = nodes.with_node(node)
        return nodes
    ids = {node.id for node in siblings}
    moved = nodes.hierarchy.with_descendants(filter(nodes.__contains__, ids))
    below = [nodes[node] for node in sorted(set(moved) - ids, key=nodes.row)]
    return nodes.without(moved).extended([*siblings, *below])
