"""A character standing in one pose, and above all its bind pose."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.characters.character import Character
from tweenery.scene.nodes import Constants, Node, NodeTree
from tweenery.spatial import transforms
from tweenery.spatial.euler import rotation_matrix
from tweenery.spatial.transforms import Parts, axes_of
from tweenery.values import Floats

_PLAIN = Constants()
_NOISE = 1e-5
"""Bind matrices are written in single precision. Differences from the rest values below this are none."""


@dataclass(frozen=True, eq=False)
class Stance:
    """What lies above the character is at rest."""

    character: Character
    values: Parts
    """Each joint's own position, rotation and scale."""

    @property
    def worlds(self) -> Floats:
        """(joints, 4, 4)."""
        return self._spaces[2, ...]

    @cached_property
    def points(self) -> Floats:
        """(joints, 3): where the joints are in the world."""
        return pivots(self.character, self.worlds)

    @property
    def move_axes(self) -> Floats:
        """(joints, 3, 3) from a change of a joint's position values to the world."""
        return self._spaces[0, :, :3, :3]

    @cached_property
    def turn_axes(self) -> Floats:
        """(joints, 3, 3) from the space that a joint's rotation is in to the world. They may be mirrored."""
        return axes_of(self._spaces[1])

    @cached_property
    def size(self) -> float:
        """Metres across all the joints."""
        return float(np.linalg.norm(np.ptp(self.points, axis=0))) or 1.0

    @cached_property
    def _spaces(self) -> Floats:
        nodes, joints = self.character.nodes, self.character.joints
        spaces = np.empty((3, len(joints), 4, 4))
        for joint, parent in enumerate(self.character.parents):
            node = nodes[joints[joint]]
            above, scale = (
                (spaces[2, parent], self.values.scale[parent]) if parent >= 0 else _above(nodes, node)
            )
            spaces[:, joint] = above @ _stages(node, Parts(*(part[joint] for part in self.values)), scale)
        return spaces


def pivots(character: Character, worlds: Floats) -> Floats:
    """(..., joints, 3) points that the joints turn about, from their (..., joints, 3 or 4, 4) transforms."""
    nodes = character.nodes
    posts = np.array([(nodes.constants[nodes.row(node)] or _PLAIN).post for node in character.joints])
    return (worlds[..., :3, :] @ transforms.inverse(posts)[..., 3:])[..., 0]


def rest_values(node: Node) -> Parts:
    return Parts(np.array(node.translation), rotation_matrix(node.rotation, node.order), np.array(node.scale))


def bind_stance(character: Character) -> Stance:
    """As the skins were bound. A joint that is in no skin has its rest values."""
    nodes = character.nodes
    binds = {
        shape: dict(zip(skin.joints, transforms.inverse(skin.inverse_binds), strict=True))
        for shape, skin in character.skins.items()
    }
    placed: dict[int, Floats] = {}
    """From each skin's space to the world, once that is known."""
    worlds: list[Floats] = []
    values: list[Parts] = []
    for identity, parent in zip(character.joints, character.parents, strict=True):
        node = nodes[identity]
        above, scale = (worlds[parent], values[parent].scale) if parent >= 0 else _above(nodes, node)
        own = rest_values(node)
        world = resting = above @ _stages(node, own, scale)[2]
        shapes = [shape for shape in binds if identity in binds[shape]]
        if known := [shape for shape in shapes if shape in placed]:
            world = placed[known[0]] @ binds[known[0]][identity]
        elif shapes:
            bound = binds[shapes[0]]
            spaces = [*placed.values(), *_likely_spaces(nodes, node, shapes[0])]
            world = _nearest(np.array(spaces) @ bound[identity], resting, np.array(list(bound.values())))
        for shape in set(shapes) - placed.keys():
            placed[shape] = world @ transforms.inverse(binds[shape][identity])
        if _differ(world, resting):
            own = _values_for(node, transforms.inverse(above) @ world, scale)
        worlds.append(world)
        values.append(own)
    shapes_of = (-1, 3), (-1, 3, 3), (-1, 3)
    columns = (np.reshape([own[part] for own in values], shape) for part, shape in enumerate(shapes_of))
    return Stance(character, Parts(*columns))


def _likely_spaces(nodes: NodeTree, top: Node, shape: int) -> Iterator[Floats]:
    """No file says where a skin's space is. Programs use the shape's, the world's or the skeleton's."""
    yield rest_world(nodes, shape)
    yield transforms.IDENTITY
    for node in nodes.hierarchy.ancestors(top.id):
        yield (world := rest_world(nodes, node))
        # The world's, if the node stood square on the origin before the animator placed the character.
        parts = transforms.decompose(world)
        yield world @ transforms.inverse(
            transforms.compose(rotation=parts.rotation.round(), scale=parts.scale)
        )


def _nearest(candidates: Floats, resting: Floats, binds: Floats) -> Floats:
    """The transform for a skin's top joint that is most like its rest, unless none has its size."""
    theirs, ours = transforms.decompose(candidates), transforms.decompose(resting)
    fits = np.isclose(np.abs(theirs.scale).prod(1), np.abs(ours.scale).prod(), rtol=0.5, atol=0)
    stretch = np.linalg.norm(resting[:3, :3]) / (np.linalg.norm(binds[0, :3, :3]) or 1.0)
    size = float(np.linalg.norm(np.ptp(binds[:, :3, 3], axis=0)) * stretch) or 1.0
    cost = np.linalg.norm(theirs.translation - ours.translation, axis=1) / size
    cost += np.linalg.norm(theirs.rotation - ours.rotation, axis=(1, 2))
    best: Floats = candidates[np.where(fits, cost, np.inf).argmin()]
    return best if fits.any() else resting


def _differ(first: Floats, second: Floats) -> bool:
    return bool((np.abs(first - second)[:3].max(0) > _NOISE * np.abs(second)[:3].max(0)).any())


def _stages(node: Node, values: Parts, parent_scale: Floats) -> Floats:
    """A node's own transform up to its position, up to its rotation, and whole."""
    constants = node.constants or _PLAIN
    turn = constants.pre @ transforms.compose(values.translation, scale=_undone(node, parent_scale))
    turn = turn @ constants.before_turn
    turned = turn @ transforms.compose(rotation=values.rotation) @ constants.after_turn
    return np.array([constants.pre, turn, turned @ transforms.compose(scale=values.scale) @ constants.post])


def _values_for(node: Node, local: Floats, parent_scale: Floats) -> Parts:
    """The values that give a node a transform. Its scale keeps its signs."""
    constants, signs = node.constants or _PLAIN, np.where(np.array(node.scale) < 0, -1.0, 1.0)
    inner = transforms.inverse(constants.pre) @ local @ transforms.inverse(constants.post)
    before = transforms.compose(scale=_undone(node, parent_scale)) @ constants.before_turn
    parts = transforms.decompose(transforms.inverse(before) @ inner @ transforms.compose(scale=signs))
    rotation = parts.rotation @ transforms.decompose(constants.after_turn).rotation.T
    shift = (before @ transforms.compose(rotation=rotation) @ constants.after_turn)[:3, 3]
    scale = parts.scale * signs
    return Parts(
        inner[:3, 3] - shift, rotation, np.where(np.isclose(scale, node.scale, _NOISE), node.scale, scale)
    )


def _undone(node: Node, parent_scale: Floats) -> Floats:
    compensates = node.constants is not None and node.constants.compensate_scale
    return 1 / np.where(compensates & (parent_scale != 0), parent_scale, 1.0)


def _above(nodes: NodeTree, node: Node) -> tuple[Floats, Floats]:
    """The world transform and the own scale of a node's parent, at rest."""
    if node.parent is None:
        return transforms.IDENTITY, np.ones(3)
    return rest_world(nodes, node.parent), np.array(nodes[node.parent].scale)


def rest_world(nodes: NodeTree, identity: int) -> Floats:
    world, scale = transforms.IDENTITY, np.ones(3)
    for node in map(nodes.__getitem__, reversed([identity, *nodes.hierarchy.ancestors(identity)])):
        world, scale = world @ _stages(node, rest_values(node), scale)[2], np.array(node.scale)
    return world
