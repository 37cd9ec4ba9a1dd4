"""Changing the space that a node's values are in, while it stays where it is in the world."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tweenery.edit.deleting import delete_nodes
from tweenery.edit.tree import with_nodes
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.constraints import Needs, placed_by_constraints
from tweenery.scene.nodes import Constants, Node, NodeTree
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import TRANSFORM_NAMES, transform_properties
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats


def reparent(project: Project, frame: Frame, nodes: Iterable[int], parent: int | None) -> Project:
    """Put nodes under `parent`, or at the root. An animated node keeps its keys and its motion."""
    shot = project.shots[frame.shot_index]
    tree = shot.nodes
    moving = [node for node in tree.hierarchy.topmost(nodes) if tree.hierarchy.parent(node) != parent]
    if not moving:
        return project
    if parent is not None and not {parent, *tree.hierarchy.ancestors(parent)}.isdisjoint(moving):
        raise EditError(f"A node cannot go under {tree[parent].name!r}, which is itself or lies below it.")
    _refuse_links(tree, moving, "be given another parent")
    for node in kept_in_place(project, frame, moving, parent_matrix(frame, parent)):
        tree = tree.with_node(replace(node, parent=parent))
    return project.with_shot(frame.shot_index, with_nodes(shot, tree))


def delete_sparing(project: Project, shot_index: int, gone: set[int]) -> Project:
    """Delete just these nodes. Any other below them stays where it is, under the nearest that is left."""
    shot = project.shots[shot_index]
    hierarchy = shot.nodes.hierarchy
    if orphans := [node for node in hierarchy.rows if node not in gone and hierarchy.parent(node) in gone]:
        frame = Evaluator(project, shot_index).at(shot.start)
        for node in orphans:
            heir = next((above for above in hierarchy.ancestors(node) if above not in gone), None)
            project = reparent(project, frame, [node], heir)
    return delete_nodes(project, shot_index, gone)


def parent_matrix(frame: Frame, parent: int | None) -> Floats:
    """That of a node which is to become a parent."""
    if parent is not None and np.linalg.matrix_rank(frame.matrix(parent)[:3, :3]) < 3:
        name = frame.shot.nodes[parent].name
        raise EditError(f"{name!r} is scaled to nothing, so a node under it could not stay where it is.")
    return frame.matrix(parent)


def kept_in_place(project: Project, frame: Frame, nodes: Iterable[int], space: Floats) -> Iterator[Node]:
    """Some nodes as they must be in order to stay where they are under a parent that is at `space`."""
    shot = project.shots[frame.shot_index]
    tree, into_parent = shot.nodes, transforms.inverse(space)
    keep_values = with_transform_tracks(project, shot) | _compensated_for(tree)
    keep_values |= {channel.target for channel in shot.unkeyed if channel.property in TRANSFORM_NAMES}
    keep_values |= placed_by_constraints(tree.hierarchy, tree.constraints)
    for node in map(tree.__getitem__, nodes):
        constants = _without_compensation(node, frame)
        local = into_parent @ frame.matrix(node.id)
        plain = replace(constants, pre=transforms.IDENTITY) == Constants()
        if plain and node.id not in keep_values and not transforms.is_sheared(local):
            yield replace(placed(node, local), constants=None)
        else:
            pre = into_parent @ frame.matrix(node.parent) @ constants.pre
            yield replace(node, constants=_simplified(replace(constants, pre=pre)))


def placed(node: Node, local: Floats) -> Node:
    """`node` with the position, rotation and scale of a matrix."""
    parts = transforms.decompose(local)
    if node.order is RotationOrder.QUATERNION:
        rotation = quaternions.from_matrix(parts.rotation)
    else:
        rotation = euler.from_matrix(parts.rotation, node.order, node.rotation)
    translation, scale = (tuple((part.round(12) + 0.0).tolist()) for part in (parts.translation, parts.scale))
    return replace(node, translation=translation, rotation=tuple(rotation.tolist()), scale=scale)


def move_pivot(project: Project, frame: Frame, node_id: int, pivot: ArrayLike) -> Project:
    """Have a node turn and scale about another point of its own space. In this frame it does not move."""
    shot = project.shots[frame.shot_index]
    if node_id not in shot.nodes:
        return project
    _refuse_links(shot.nodes, [node_id], "have its pivot moved")
    node = shot.nodes[node_id]
    constants = node.constants or Constants()
    shift = transforms.apply(constants.post, pivot)
    _, turn, _ = transform_properties(node.order)
    rotation = euler.rotation_matrix(frame.value(node_id, turn.name), node.order)
    makes_up = rotation @ constants.after_turn[:3, :3] @ (frame.value(node_id, "scale") * shift)
    constants = replace(
        constants,
        before_turn=constants.before_turn @ transforms.compose(makes_up),
        post=transforms.compose(-shift) @ constants.post,
    )
    tree = shot.nodes.with_node(replace(node, constants=_simplified(constants)))
    return project.with_shot(frame.shot_index, replace(shot, nodes=tree))


def _refuse_links(tree: NodeTree, nodes: Iterable[int], change: str) -> None:
    ends = Needs(tree.hierarchy, tree.constraints).ends
    for node in nodes:
        if (end := ends.get(tree.row(node))) is not None:
            raise EditError(
                f"{tree[node].name!r} cannot {change} while it is in the IK chain of {tree.names[end]!r}. "
                "Remove that IK target first."
            )


def with_transform_tracks(project: Project, shot: Shot) -> set[int]:
    """The nodes whose transform a clip animates, or would if it were chosen to play."""
    return {
        strip.targets[address.slot]
        for strip in shot.strips()
        for clip in project.clips.values()
        if clip.family == project.clips[strip.clip].family
        for address in clip.tracks
        if address.property in TRANSFORM_NAMES
    }


def _compensated_for(tree: NodeTree) -> set[int | None]:
    """The nodes whose own scale a child undoes, and which would move that child if it changed."""
    return {
        tree.hierarchy.parent(node)
        for node, constants in zip(tree.hierarchy.rows, tree.constants, strict=True)
        if constants is not None and constants.compensate_scale
    }


def _without_compensation(node: Node, frame: Frame) -> Constants:
    """The constants that do, under any parent, what scale compensation does under the present one."""
    constants = node.constants or Constants()
    if constants.compensate_scale and node.parent is not None:
        undone = transforms.inverse(transforms.compose(scale=frame.value(node.parent, "scale")))
        constants = replace(constants, before_turn=undone @ constants.before_turn)
    return replace(constants, compensate_scale=False)


def _simplified(constants: Constants) -> Constants | None:
    matrices = constants.pre, constants.before_turn, constants.after_turn, constants.post
    nothing = (
        np.allclose(matrices, transforms.IDENTITY, rtol=0, atol=1e-12) and not constants.compensate_scale
    )
    return None if nothing else constants
