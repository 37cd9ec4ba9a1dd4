"""What a push on six axes means. Each metaphor takes a pose one small step further."""

import math
from collections.abc import Callable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from tweenery.spatial import transforms
from tweenery.values import Floats, frozen

_UP = frozen(np.array([0.0, 1.0, 0.0]))
_LARGEST_STEP = 0.5
"""Degrees. A greater push is taken in parts, so the way does not depend on how often a device is polled."""
_MOST_STEPS = 60
_STEEPEST = 89.0


class Metaphor(StrEnum):
    HANDLES = "handles"
    """No metaphor: the mouse works the gizmo."""
    TRACKBALL = "trackball"
    FLY = "fly"
    EYEBALL = "eyeball"
    ORBIT = "orbit"
    OBJECT = "object"
    WALK = "walk"


class Pose(NamedTuple):
    position: Floats
    rotation: Floats
    """3x3. Its columns point right, up and back, as a camera's do."""
    subject: Floats
    """The point that it orbits."""

    @property
    def matrix(self) -> Floats:
        return transforms.compose(self.position, self.rotation)


class Setting(NamedTuple):
    view: Floats
    """3x3: the axes of the view that the animator is looking at."""
    size: float
    """Metres to what that view looks at."""
    looks: bool
    """Whether what is steered is a camera or a light, which may look up and down."""
    is_view: bool
    """Whether the animator looks through it."""


def steered(metaphor: Metaphor, pose: Pose, push: Floats, setting: Setting) -> Pose:
    """`push` is three distances in metres and three angles in degrees."""
    steps = min(max(math.ceil(np.abs(push[3:]).max() / _LARGEST_STEP), 1), _MOST_STEPS)
    for _ in range(steps):
        pose = _STEPS[metaphor](pose, push[:3] / steps, push[3:] / steps, setting)
    return pose


def _fly(pose: Pose, shift: Floats, turn: Floats, setting: Setting) -> Pose:
    """A vehicle: it moves along its own axes and turns about them."""
    rotation = pose.rotation @ _turn_by(turn)
    return _carried(pose, (pose.rotation + rotation) @ shift / 2, rotation)


def _eyeball(pose: Pose, shift: Floats, turn: Floats, setting: Setting) -> Pose:
    """Carried along the world's axes, whichever way it looks."""
    return _carried(pose, shift, _aimed(pose.rotation, turn))


def _orbit(pose: Pose, shift: Floats, turn: Floats, setting: Setting) -> Pose:
    """The scene is in the hand, so whatever looks at it goes the other way, round its subject."""
    rotation, arm = _aimed(pose.rotation, -turn), pose.position - pose.subject
    distance = float(np.linalg.norm(arm))
    reach = distance / setting.size if setting.is_view else 1.0
    subject = pose.subject - (pose.rotation + rotation)[:, :2] @ shift[:2] / 2 * reach
    nearer = min(max(math.exp(-shift[2] / setting.size), 1e-5 / max(distance, 1e-5)), 1e8 / max(distance, 1))
    return Pose(subject + rotation @ pose.rotation.T @ arm * nearer, rotation, subject)


def _object(pose: Pose, shift: Floats, turn: Floats, setting: Setting) -> Pose:
    """It does on the screen what the hand does."""
    return _carried(pose, setting.view @ shift, _turn_by(setting.view @ turn) @ pose.rotation)


def _trackball(pose: Pose, shift: Floats, turn: Floats, setting: Setting) -> Pose:
    """A ball round the thing; or round the scene, if the thing is the view, which then tumbles freely."""
    if not setting.is_view:
        return _object(pose, shift, turn, setting)
    pose, tumble = _orbit(pose, shift, np.zeros(3), setting), _turn_by(pose.rotation @ -turn)
    return Pose(pose.subject + tumble @ (pose.position - pose.subject), tumble @ pose.rotation, pose.subject)


def _walk(pose: Pose, shift: Floats, turn: Floats, setting: Setting) -> Pose:
    """It keeps its height unless lifted, and never rolls. One that looks rights itself as it goes."""
    tilt = roll = 0.0
    if setting.looks:
        right, up, back = pose.rotation[1]
        elevation = math.degrees(math.asin(min(max(-back, -1), 1)))
        tilt = min(max(turn[0], min(-_STEEPEST - elevation, 0)), max(_STEEPEST - elevation, 0))
        effort = float(np.abs(turn[:2]).sum() + 180 * np.linalg.norm(shift) / setting.size)
        if math.hypot(right, up) > 1e-3:
            roll = min(max(-math.degrees(math.atan2(right, up)), -effort), effort)
    rotation = _aimed(pose.rotation, np.array([tilt, turn[1], roll]))
    return _carried(pose, (_level(pose.rotation) + _level(rotation)) @ shift / 2, rotation)


def _level(rotation: Floats) -> Floats:
    """Axes with the same heading, upright."""
    back = rotation[:, 2] * (1, 0, 1)
    back = transforms.unit(back if np.linalg.norm(back) > 0.05 else np.cross(rotation[:, 0], _UP))
    return np.array([[back[2], 0, back[0]], _UP, [-back[0], 0, back[2]]])


def _aimed(rotation: Floats, turn: Floats) -> Floats:
    """As on a tripod: turned about the vertical, and tilted and rolled about its own axes."""
    return _turn_by(_UP * turn[1]) @ rotation @ _turn_by(turn * (1, 0, 1))


def _turn_by(turn: Floats) -> Floats:
    degrees = math.hypot(*turn)
    return transforms.turn_about(turn, degrees) if degrees else transforms.IDENTITY[:3, :3]


def _carried(pose: Pose, offset: Floats, rotation: Floats) -> Pose:
    """Its subject goes along."""
    position = pose.position + offset
    return Pose(position, rotation, position + rotation @ pose.rotation.T @ (pose.subject - pose.position))


_STEPS: dict[Metaphor, Callable[[Pose, Floats, Floats, Setting], Pose]] = {
    Metaphor.HANDLES: _object,
    Metaphor.TRACKBALL: _trackball,
    Metaphor.FLY: _fly,
    Metaphor.EYEBALL: _eyeball,
    Metaphor.ORBIT: _orbit,
    Metaphor.OBJECT: _object,
    Metaphor.WALK: _walk,
}
