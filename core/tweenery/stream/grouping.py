"""What counts as one model of a shot: a top node with all below it, and whatever a skin ties to that."""

from typing import NamedTuple

from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.skeletons import skin_joints


class Group(NamedTuple):
    top: int
    nodes: list[int]
    """Each after its parent."""
    bodies: list[int]
    """Those that carry a shape or a crowd. There is at least one."""


def groups_of(nodes: NodeTree) -> list[Group]:
    """A bare node that holds everything, as many files have, is looked into."""
    tops = nodes.hierarchy.children.get(-1, [])
    while True:
        found = _tied(nodes, nodes.hierarchy.ids[tops].tolist())
        if len(found) != 1 or (inner := _within(nodes, found[0])) is None:
            return found
        tops = inner


def _within(nodes: NodeTree, group: Group) -> list[int] | None:
    """The rows below a lone holder, if they come to more than one model in the end."""
    row = nodes.row(group.top)
    is_whole = len(nodes.hierarchy.with_descendants([group.top])) == len(group.nodes)
    if not is_whole or nodes.models[row] is not None or nodes.options[row].joint:
        return None
    rows = nodes.hierarchy.children[row]
    inner = _tied(nodes, nodes.hierarchy.ids[rows].tolist())
    return rows if len(inner) > 1 or _within(nodes, inner[0]) is not None else None


def _tied(nodes: NodeTree, tops: list[int]) -> list[Group]:
    trees = {top: nodes.hierarchy.with_descendants([top]) for top in tops}
    owners = {node: top for top, members in trees.items() for node in members}
    for node, joints in skin_joints(nodes).items():
        tied = {owners[member] for member in (node, *joints) if member in owners}
        if len(tied) > 1:
            first, *others = (top for top in trees if top in tied)
            for other in others:
                owners |= dict.fromkeys(trees[other], first)
                trees[first] += trees.pop(other)
    found = (
        Group(top, members, [node for node in members if isinstance(nodes.model(node), Shape | Crowd)])
        for top, members in trees.items()
    )
    return [group for group in found if group.bodies]
