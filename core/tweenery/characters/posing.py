"""From a frame to a pose, and from a pose to the values that put a character in it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from tweenery.characters.character import Character
from tweenery.characters.stance import bind_stance
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Channel
from tweenery.scene.keying import channels_of, is_animated, transform_channels
from tweenery.scene.nodes import Constants
from tweenery.scene.poses import JointPose, Pose
from tweenery.scene.properties import Property, transform_properties
from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import RotationOrder, rotation_matrix
from tweenery.spatial.transforms import Parts
from tweenery.values import Floats, Vector

_UNCHANGED = 1e-6


def pose_of(frame: Frame, character: Character, name: str = "") -> Pose:
    joints = []
    for node, label in zip(character.joints, character.labels, strict=True):
        order = _order(character, node)
        translation, rotation, scale = (
            frame.value(node, entry.name) for entry in transform_properties(order)
        )
        joints.append(JointPose(label, _vector(translation), tuple(rotation.tolist()), order, _vector(scale)))
    morphs = tuple((title, frame.number(channels[0])) for title, channels in character.morphs.items())
    return Pose(name, tuple(joints), morphs)


def bind_pose(character: Character) -> Pose:
    """With no morph target in effect."""
    values = zip(*bind_stance(character).values, strict=True)
    joints = tuple(joint_pose(character, joint, Parts(*parts)) for joint, parts in enumerate(values))
    return Pose("Bind pose", joints, tuple((title, 0.0) for title in character.morphs))


def joint_pose(character: Character, joint: int, values: Parts) -> JointPose:
    rotation = tuple(quaternions.from_matrix(values.rotation).tolist())
    translation, scale = _vector(values.translation), _vector(values.scale)
    return JointPose(character.labels[joint], translation, rotation, RotationOrder.QUATERNION, scale)


def posed_joints(character: Character, pose: Pose) -> dict[int, JointPose]:
    """What a pose has for each joint that it knows."""
    held = {entry.joint: entry for entry in pose.joints}
    found = {joint: held[label] for joint, label in enumerate(character.labels) if label in held}
    # The top node of a copy has a number after its name.
    for top, label in zip(pose.joints[:1], character.labels, strict=False):
        if top.joint not in character.labels and _stem(top.joint) == _stem(label):
            found.setdefault(0, top)
    return found


def pose_channels(frame: Frame, character: Character, only: Collection[int] | None = None) -> list[Channel]:
    """All that a pose sets; or those of `only` some nodes."""
    channels = [channel for node in character.joints for channel in transform_channels(frame.shot, node)]
    channels += [channel for group in character.morphs.values() for channel in group]
    return [channel for channel in channels if only is None or channel.target in only]


def in_place(frame: Frame, character: Character, pose: Pose) -> Pose:
    """A pose, moved over the ground to where the character is in a frame. Its height stays."""
    joints, spaces = posed_joints(character, pose), dict[int, Floats]()
    for joint, held in joints.items():
        node = character.nodes[character.joints[joint]]
        is_carried = not spaces.keys().isdisjoint(character.line(joint))
        if not is_carried and not np.allclose(held.translation, frame.value(node.id, "translation")):
            spaces[joint] = (frame.parent_space(node.id) @ (node.constants or Constants()).pre)[:3, :3]
    if not spaces:
        return pose
    root = max(spaces, key=lambda joint: len(character.branch(joint)))
    shift = spaces[root] @ (frame.value(character.joints[root], "translation") - joints[root].translation)
    for joint, space in spaces.items():
        moved = joints[joint].translation + np.linalg.pinv(space) @ (shift * (1, 0, 1))
        joints[joint] = replace(joints[joint], translation=_vector(moved))
    return replace(pose, joints=tuple(joints[joint] for joint in sorted(joints)))


class Blend:
    """The way from how a character stands in a frame to a pose.

    It leaves out what is neither animated nor changed, so that auto-key makes no idle tracks.
    """

    def __init__(self, frame: Frame, character: Character, pose: Pose, only: Collection[int] | None) -> None:
        self._steps: list[tuple[list[Channel], RotationOrder | None, Floats, Floats]] = []
        self.fits = False
        """Whether the pose has anything for these nodes."""
        for channels, order, end in _ends(frame, character, pose):
            if only is None or channels[0].target in only:
                self.fits, start = True, np.array([frame.number(channel) for channel in channels])
                if np.allclose(start, end, rtol=_UNCHANGED, atol=_UNCHANGED):
                    if not any(is_animated(frame.project, frame.shot, channel) for channel in channels):
                        continue
                    end = start
                self._steps.append((channels, order, start, end))

    def values(self, share: float = 1.0) -> dict[Channel, float]:
        """From 0, as it stands, to 1."""
        values: dict[Channel, float] = {}
        for channels, order, start, end in self._steps:
            between = start * (1 - share) + end * share
            if order is not None and 0 < share < 1:
                first, last = (quaternions.from_matrix(rotation_matrix(at, order)) for at in (start, end))
                between = _held(quaternions.to_matrix(quaternions.slerp(first, last, share)), order, between)
            values |= zip(channels, between.tolist(), strict=True)
        return values


def _ends(
    frame: Frame, character: Character, pose: Pose
) -> Iterator[tuple[list[Channel], RotationOrder | None, Floats]]:
    """The channels of each property, their order if they are a rotation, and their values in the pose."""

    def channels(entry: Property) -> list[Channel]:
        return channels_of(node, [entry])

    for joint, held in posed_joints(character, pose).items():
        order = _order(character, node := character.joints[joint])
        position, turn, scale = transform_properties(order)
        rotation = np.array(held.rotation)
        if order is not held.order or order is RotationOrder.QUATERNION:
            rotation = _held(rotation_matrix(rotation, held.order), order, frame.value(node, turn.name))
        yield channels(position), None, np.array(held.translation)
        yield channels(turn), order, rotation
        yield channels(scale), None, np.array(held.scale)
    for title, weight in pose.morphs:
        for channel in character.morphs.get(title, ()):
            yield [channel], None, np.array([weight])


def _held(rotation: Floats, order: RotationOrder, near: Floats) -> Floats:
    if order is RotationOrder.QUATERNION:
        return quaternions.nearest(quaternions.from_matrix(rotation), near)
    return euler.from_matrix(rotation, order, near).round(4) + 0.0


def _order(character: Character, node: int) -> RotationOrder:
    return RotationOrder(character.nodes.orders[character.nodes.row(node)])


def _stem(label: str) -> str:
    return re.sub(r" \d+$", "", label)


def _vector(numbers: Floats) -> Vector:
    x, y, z = numbers.tolist()
    return x, y, z
