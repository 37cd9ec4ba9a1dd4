"""Building skeletons. A joint's Y axis points at its first child, and its angles are zero as it is drawn."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import count, product
from string import ascii_uppercase

import numpy as np
from numpy.typing import ArrayLike

from tweenery.characters.names import Name, parsed
from tweenery.edit.spaces import parent_matrix, with_transform_tracks
from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.scene.bones import skeletons_of
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Constants, Node, NodeTree, Options
from tweenery.scene.project import Project
from tweenery.spatial import transforms
from tweenery.values import Floats

_JOINT = Options(joint=True)
_ALIGNED = 1 - 1e-6
_OPPOSITES = {"left": "right", "right": "left", "l": "r", "r": "l"}
_FLIP = np.diag([-1.0, 1, 1, 1])


def add_joint(project: Project, frame: Frame, parent: int | None, point: ArrayLike) -> Project:
    """At a point in the world, under the id `project.next_id`. A parent that was an end turns to face it."""
    tree, space, name = frame.shot.nodes, parent_matrix(frame, parent), _name_under(frame.shot.nodes, parent)
    world = transforms.compose(point)
    if parent is not None:
        world = transforms.compose(point, _aimed(space, point))
        if not _below(tree, parent) and parent not in with_transform_tracks(project, frame.shot):
            space = _facing(space, space[:3, 3], point)
            project = _restood(project, frame, {parent: space})
    return _with_joints(project, frame, [_joint(project.next_id, name, parent, space, world)])


def move_joint(project: Project, frame: Frame, joint: int, point: ArrayLike) -> Project:
    """To a point in the world, while its children and the shapes that it bends stay as they are."""
    tree = frame.shot.nodes
    if joint not in project.shots[frame.shot_index].nodes:
        return project
    old, parent, keyed = (
        frame.matrix(joint),
        tree.hierarchy.parent(joint),
        with_transform_tracks(project, frame.shot),
    )
    worlds = {joint: transforms.compose(point, old[:3, :3])}
    below = [frame.matrix(child)[:3, 3] for child in _below(tree, joint)]
    if joint not in keyed and below and _faces(old, below[0]):
        worlds[joint] = _facing(old, point, below[0])
    if parent is not None and parent not in keyed and _below(tree, parent)[:1] == [joint]:
        above = frame.matrix(parent)
        if skeletons_of(tree).is_joint[tree.row(parent)] and _faces(above, old[:3, 3]):
            worlds[parent] = _facing(above, above[:3, 3], point)
            if not below and joint not in keyed:
                worlds[joint] = _facing(old, point, 2 * np.asarray(point) - above[:3, 3])
    return _restood(project, frame, worlds)


def mirror_joints(project: Project, frame: Frame, chosen: Iterable[int]) -> Project:
    """Copy limbs across X, about their skeleton's top joint. The copies are the last rows of the tree.

    A limb is a chosen joint with all below it and those above it up to the fork. Joints with no side in
    their name get one: left is +X, as for a character that faces +Z.
    """
    tree, skeletons = frame.shot.nodes, skeletons_of(frame.shot.nodes)
    starts = (_limb_start(frame, node) for node in chosen if skeletons.is_joint[tree.row(node)])
    names, new = list(tree.names), list[Node]()
    for start in tree.hierarchy.topmost(starts):
        middle = _middle(frame, start)
        mirror = transforms.compose((2 * middle, 0, 0)) @ _FLIP
        limb = [
            node for node in tree.hierarchy.with_descendants([start]) if skeletons.is_joint[tree.row(node)]
        ]
        offsets = frame.world[[tree.row(node) for node in limb], 0, 3] - middle
        if all(_is_central(frame, node) for node in limb):
            raise EditError(
                f"{tree[start].name!r} lies on the middle of its skeleton, so it has no other side."
            )
        copies: dict[int | None, tuple[int, Floats]] = {}
        for node in map(tree.__getitem__, limb):
            if _other_side(node.name) is None:
                names[tree.row(node.id)] = f"{'Left' if offsets.sum() > 0 else 'Right'} {node.name}".strip()
            name = _other_side(names[tree.row(node.id)]) or node.name
            if name in (names[row] for row in skeletons.members(tree.row(start))):
                raise EditError(f"The skeleton has a joint {name!r} already.")
            parent, space = copies.get(node.parent) or (node.parent, parent_matrix(frame, node.parent))
            copies[node.id] = project.next_id + len(new), mirror @ frame.matrix(node.id) @ _FLIP
            new.append(_joint(copies[node.id][0], name, parent, space, copies[node.id][1]))
    shot = project.shots[frame.shot_index]
    renamed = replace(shot, nodes=replace(shot.nodes, names=tuple(names)))
    return _with_joints(project.with_shot(frame.shot_index, renamed), frame, new)


def _other_side(name: str) -> str | None:
    """Spelt in the same way. None if the name has no side."""
    side, words = parsed(name)
    for found in re.finditer("left|right|l|r", name, re.IGNORECASE) if side else ():
        word = _OPPOSITES[found[0].lower()]
        word = word.upper() if found[0].isupper() else word.title() if found[0].istitle() else word
        if side and parsed(other := name[: found.start()] + word + name[found.end() :]) == Name(
            side.other, words
        ):
            return other
    return None


def _limb_start(frame: Frame, joint: int) -> int:
    tree = frame.shot.nodes
    heads = skeletons_of(tree).heads
    while (head := heads[tree.row(joint)]) >= 0 and heads[head] >= 0:
        parent = int(tree.hierarchy.ids[head])
        if _is_central(frame, parent) or (len(_below(tree, parent)) > 1 and _forks_across(frame, parent)):
            break
        joint = parent
    return joint


def _forks_across(frame: Frame, joint: int) -> bool:
    """Whether it has children on both sides, or one in the middle, as a chest has and a hand has not."""
    below, middle = _below(frame.shot.nodes, joint), _middle(frame, joint)
    sides = {
        0 if _is_central(frame, child) else np.sign(frame.matrix(child)[0, 3] - middle) for child in below
    }
    return len(sides) > 1


def _middle(frame: Frame, joint: int) -> float:
    return float(frame.world[skeletons_of(frame.shot.nodes).tops[frame.shot.nodes.row(joint)], 0, 3])


def _is_central(frame: Frame, joint: int) -> bool:
    """Within what a click can miss by: a sixtieth of the skeleton's size."""
    members = skeletons_of(frame.shot.nodes).members(frame.shot.nodes.row(joint))
    size = np.ptp(frame.world[members, :, 3], axis=0).max()
    return bool(abs(frame.matrix(joint)[0, 3] - _middle(frame, joint)) <= size / 60)


def _below(tree: NodeTree, joint: int) -> list[int]:
    """Its children that are joints."""
    is_joint, rows = skeletons_of(tree).is_joint, tree.hierarchy.children.get(tree.row(joint), [])
    return [int(tree.hierarchy.ids[row]) for row in rows if is_joint[row]]


def _name_under(tree: NodeTree, parent: int | None) -> str:
    """A chain counts on from its last joint. Each branch gets a letter."""
    if parent is None or not _below(tree, parent):
        return unused_name("" if parent is None else tree[parent].name, tree.names) or unused_name(
            "Joint", tree.names
        )
    letters = ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))
    taken = " ".join(tree.names) + " "
    return next(name for word in letters if f"{(name := f'Limb {word}')} " not in taken)


def _aimed(matrix: Floats, target: ArrayLike) -> Floats:
    """A transform's 3x3 rotation, with Y turned to a target. Of X and Z, the one more across it stays."""
    axes, y = transforms.decompose(matrix).rotation, transforms.unit(np.subtract(target, matrix[:3, 3]))
    if not y.any():
        return axes
    if abs(axes[:, 0] @ y) <= abs(axes[:, 2] @ y) + 1e-9:
        z = transforms.unit(np.cross(axes[:, 0], y))
        return np.stack([np.cross(y, z), y, z], 1)
    x = transforms.unit(np.cross(y, axes[:, 2]))
    return np.stack([x, y, np.cross(x, y)], 1)


def _facing(matrix: Floats, point: ArrayLike, target: ArrayLike) -> Floats:
    """A transform, moved to a point and turned towards a target. It keeps its scale."""
    turn = _aimed(transforms.compose(point, matrix[:3, :3]), target) @ transforms.decompose(matrix).rotation.T
    return transforms.compose(point, turn @ matrix[:3, :3])


def _faces(matrix: Floats, target: Floats) -> bool:
    return bool(transforms.unit(matrix[:3, 1]) @ transforms.unit(target - matrix[:3, 3]) > _ALIGNED)


def _joint(identity: int, name: str, parent: int | None, space: Floats, world: Floats) -> Node:
    local = transforms.inverse(space) @ world
    x, y, z = (local[:3, 3].round(12) + 0.0).tolist()
    orientation = Constants(before_turn=transforms.compose(rotation=local[:3, :3]))
    return Node(identity, name, parent, translation=(x, y, z), constants=orientation, options=_JOINT)


def _with_joints(project: Project, frame: Frame, joints: list[Node]) -> Project:
    shot = project.shots[frame.shot_index]
    project = project.with_shot(frame.shot_index, replace(shot, nodes=shot.nodes.extended(joints)))
    return replace(project, next_id=project.next_id + len(joints))


def _restood(project: Project, frame: Frame, worlds: Mapping[int, Floats]) -> Project:
    """With some joints at other world transforms, by their positions and orientations. Nothing else moves."""
    shot = project.shots[frame.shot_index]
    tree, keyed = shot.nodes, with_transform_tracks(project, shot)
    rows = (row for joint in worlds for row in tree.hierarchy.children.get(tree.row(joint), []))
    for node in map(tree.__getitem__, {*worlds, *tree.hierarchy.ids[list(rows)].tolist()}):
        held, above = node.constants or Constants(), frame.matrix(node.parent)
        now_above = above if node.parent is None else worlds.get(node.parent, above)
        motion = worlds.get(node.id, frame.matrix(node.id)) @ transforms.inverse(frame.matrix(node.id))
        pre = transforms.inverse(now_above) @ motion @ above @ held.pre
        if node.id in keyed or held.compensate_scale or node.constraints:
            node = replace(node, constants=replace(held, pre=pre))
        else:
            change = transforms.inverse(held.pre) @ pre
            x, y, z = (transforms.apply(change, node.translation).round(12) + 0.0).tolist()
            turned = transforms.compose(rotation=change[:3, :3]) @ held.before_turn
            node = replace(node, translation=(x, y, z), constants=replace(held, before_turn=turned))
        tree = tree.with_node(node)
    undone = {joint: transforms.inverse(world) @ frame.matrix(joint) for joint, world in worlds.items()}
    for node in map(tree.__getitem__, tree.carrying(Shape)):
        if (
            isinstance(shape := node.model, Shape)
            and shape.skin
            and not undone.keys().isdisjoint(shape.skin.joints)
        ):
            binds = [
                undone.get(joint, transforms.IDENTITY) for joint in shape.skin.joints
            ] @ shape.skin.inverse_binds
            tree = tree.with_node(
                replace(node, model=replace(shape, skin=replace(shape.skin, inverse_binds=binds)))
            )
    return project.with_shot(frame.shot_index, replace(shot, nodes=tree))
