"""What counts as one model of a shot: a top node with all below it, and whatever a skin ties to that."""

from typing import NamedTuple

from tweenery.edit.letters import letters_of
from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Shot
from tweenery.scene.skeletons import skin_joints


class Group(NamedTuple):
    top: int
    nodes: list[int]
    """Each after its parent."""
    bodies: list[int]
    """Those that carry a shape or a crowd. There is at least one."""


def groups_of(shot: Shot) -> list[Group]:
    """A bare node that holds everything, as many files have, is looked into. A word keeps its letters."""
    nodes = shot.nodes
    tops = nodes.hierarchy.children.get(-1, [])
    while True:
        found = _tied(nodes, nodes.hierarchy.ids[tops].tolist())
        if len(found) != 1 or (inner := _within(shot, found[0])) is None:
            return found
        tops = inner


def _within(shot: Shot, group: Group) -> list[int] | None:
    """The rows below a lone holder, if they come to more than one model in the end."""
    nodes, row = shot.nodes, shot.nodes.row(group.top)
    is_whole = len(nodes.hierarchy.with_descendants([group.top])) == len(group.nodes)
    if not is_whole or nodes.models[row] is not None or nodes.options[row].joint:
        return None
    rows = nodes.hierarchy.children[row]
    children = nodes.hierarchy.ids[rows].tolist()
    if letters_of(nodes, group.top) or (shot.script and shot.script.members.issuperset(children)):
        return None
    inner = _tied(nodes, children)
    return rows if len(inner) > 1 or _within(shot, inner[0]) is not None else None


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
