"""Deleting nodes."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import compress

from tweenery.edit.partition import Partition
from tweenery.edit.tree import with_nodes, with_targets_in
from tweenery.edit.unbinding import forget, materials_of, unused_among
from tweenery.errors import EditError
from tweenery.scene.crowds import Crowd
from tweenery.scene.nodes import NodeTree
from tweenery.scene.parts import parts_of
from tweenery.scene.project import Project
from tweenery.scene.skeletons import skin_joints


def delete_nodes(project: Project, shot_index: int, nodes: Iterable[int]) -> Project:
    """Delete nodes with all below them, their keys, constraints to them, and materials that only they used.

    Deleting a whole skeleton deletes the shapes that it carries. A joint that a remaining shape
    needs cannot be deleted. A part gives its faces back to what holds it.
    """
    shot = project.shots[shot_index]
    gone = _with_carried_shapes(shot.nodes, nodes)
    tree, gone_constraints = _without_parts(shot.nodes, gone), set()
    for node in compress(tree.hierarchy.rows, tree.constraints):
        held = tree[node].constraints
        gone_constraints |= {entry.id for entry in held if node in gone or entry.target in gone}
        kept = (entry for entry in held if entry.id not in gone_constraints)
        held = tuple(replace(entry, pole=None) if entry.pole in gone else entry for entry in kept)
        tree = tree.with_node(replace(tree[node], constraints=held))
    tree = tree.without(gone)
    for node in tree.carrying(Crowd):
        tree = tree.with_node(with_targets_in(tree[node], tree.__contains__))
    project = project.with_shot(shot_index, with_nodes(shot, tree))
    freed = unused_among(project, materials_of(map(shot.nodes.model, gone)))
    return forget(project, shot_index, freed | gone | gone_constraints)


def _with_carried_shapes(tree: NodeTree, nodes: Iterable[int]) -> set[int]:
    gone = set(tree.hierarchy.with_descendants(nodes))
    skins = {node: joints for node, joints in skin_joints(tree).items() if not parts_of(tree.model(node))}
    gone |= set(
        tree.hierarchy.with_descendants(node for node, joints in skins.items() if gone.issuperset(joints))
    )
    for node, joints in skins.items():
        if node not in gone and (needed := gone.intersection(joints)):
            joint, shape = tree[min(needed)].name, tree[node].name
            raise EditError(f"The joint {joint!r} cannot be deleted: the shape {shape!r} is skinned to it.")
    return gone


def _without_parts(tree: NodeTree, gone: set[int]) -> NodeTree:
    for node, model in zip(tree.hierarchy.rows, tree.models, strict=True):
        if node not in gone and (parts := gone.intersection(parts_of(model))):
            partition = Partition(tree[node])
            for part in parts:
                partition.remove(part)
            tree = tree.with_node(replace(tree[node], model=partition.shape()))
    return tree
