"""Which nodes make up a character."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from tweenery.characters.names import without_namespace
from tweenery.scene.animation import Channel
from tweenery.scene.models import Shape, Skin
from tweenery.scene.nodes import NodeTree


@dataclass(frozen=True, eq=False)
class Character:
    """This package refers to a joint by its index in `joints`."""

    nodes: NodeTree
    joints: tuple[int, ...]
    """Node ids, each after its parent. They include whatever lies between two joints."""
    shapes: tuple[int, ...]
    """The ids of the nodes whose shapes the joints bend or carry."""

    @cached_property
    def parents(self) -> list[int]:
        """-1 for a top joint."""
        indices: dict[int | None, int] = {node: index for index, node in enumerate(self.joints)}
        return [indices.get(self.nodes.hierarchy.parent(node), -1) for node in self.joints]

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """The top joints are under -1."""
        children: dict[int, list[int]] = {joint: [] for joint in range(-1, len(self.joints))}
        for joint, parent in enumerate(self.parents):
            children[parent].append(joint)
        return children

    @cached_property
    def names(self) -> list[str]:
        return [self.nodes.names[self.nodes.row(node)] for node in self.joints]

    @cached_property
    def labels(self) -> list[str]:
        """Names without namespaces. Those that are empty or repeated are numbered, so that no two agree."""
        seen, labels = Counter[str](), []
        for name in map(without_namespace, self.names):
            seen[name] += 1
            labels.append(name if name and seen[name] == 1 else f"{name or 'Joint'} #{seen[name]}")
        return labels

    @cached_property
    def skins(self) -> dict[int, Skin]:
        """By the shape's node."""
        return {node: skin for node, skin in _skins(self.nodes) if node in self.shapes}

    @cached_property
    def morphs(self) -> dict[str, list[Channel]]:
        """By name. A face and its teeth may each have a target of the same name, and they move as one."""
        found: dict[str, list[Channel]] = {}
        for node in self.shapes:
            if isinstance(shape := self.nodes.model(node), Shape):
                for index, name in enumerate(shape.mesh.morph_names):
                    title = name or f"{shape.mesh.name or 'Target'} {index + 1}"
                    found.setdefault(title, []).append(Channel(node, "weights", index))
        return found

    def line(self, joint: int) -> list[int]:
        """From the top down to a joint."""
        line = []
        while joint >= 0:
            line.append(joint)
            joint = self.parents[joint]
        return line[::-1]

    def branch(self, joint: int) -> range:
        """A joint and all below it."""
        last = joint
        while self.children[last]:
            last = self.children[last][-1]
        return range(joint, last + 1)

    def fork(self, *joints: int) -> int | None:
        """The lowest joint that has all of these in its branch."""
        shared = [step[0] for step in zip(*map(self.line, joints), strict=False) if len(set(step)) == 1]
        return shared[-1] if shared else None


def characters_of(nodes: NodeTree) -> list[Character]:
    """Those that have joints. Skeletons that bend one shape together are one character."""
    hierarchy, skins = nodes.hierarchy, dict(_skins(nodes))
    joints = {node for node, options in zip(hierarchy.rows, nodes.options, strict=True) if options.joint}
    joints.update(joint for skin in skins.values() for joint in skin.joints)
    tops = hierarchy.topmost(node for node in hierarchy.rows if node in joints)
    top_of = {node: top for top in tops for node in hierarchy.with_descendants([top])}
    groups = {top: frozenset([top]) for top in tops}
    for skin in skins.values():
        merged = frozenset[int]().union(*{groups[top_of[joint]] for joint in skin.joints})
        groups |= dict.fromkeys(merged, merged)
    bent: dict[frozenset[int], list[int]] = {group: [] for group in groups.values()}
    for node, skin in skins.items():
        bent[groups[top_of[skin.joints[0]]]].append(node)
    found = []
    for group, shapes in bent.items():
        members = hierarchy.with_descendants(sorted(group, key=nodes.row))
        needed: set[int | None] = set()
        for node in reversed(members):
            if node in joints or node in needed:
                needed |= {node, hierarchy.parent(node)}
        carried = (node for node in _shapes(nodes, members) if node not in skins)
        found.append(Character(nodes, tuple(node for node in members if node in needed), (*shapes, *carried)))
    return found


def character_of(nodes: NodeTree, node: int, known: Iterable[Character]) -> Character | None:
    """The one of `known` that a node is part of, hangs from or holds.

    Where there is none, any tree of nodes counts as a puppet: its top places it, and the rest are its
    joints. So does a shape with morph targets.
    """
    line, below = [node, *nodes.hierarchy.ancestors(node)], set(nodes.hierarchy.with_descendants([node]))
    characters = list(known)
    for near in {node}, set(line), below:
        for character in characters:
            if not (near.isdisjoint(character.joints) and near.isdisjoint(character.skins)):
                return character
    tree = nodes.hierarchy.with_descendants(line[-1:])
    puppet = Character(nodes, tuple(tree[1:]), tuple(_shapes(nodes, tree)))
    return puppet if puppet.joints or puppet.morphs else None


def _shapes(nodes: NodeTree, among: Iterable[int]) -> list[int]:
    return [node for node in among if isinstance(nodes.model(node), Shape)]


def _skins(nodes: NodeTree) -> Iterator[tuple[int, Skin]]:
    for node, model in zip(nodes.hierarchy.rows, nodes.models, strict=True):
        if isinstance(model, Shape) and model.skin is not None and not model.skin.seams:
            yield node, model.skin
