"""Euler angles as (..., 3) arrays of degrees about X, Y and Z, whatever order they are applied in."""

from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from tweenery.spatial import quaternions
from tweenery.spatial.transforms import turn_about
from tweenery.values import Floats


class RotationOrder(IntEnum):
    """How a node holds its rotation: as angles applied in this order about fixed axes, or a quaternion."""

    XYZ = 0
    XZY = 1
    YXZ = 2
    YZX = 3
    ZXY = 4
    ZYX = 5
    QUATERNION = 6

    @property
    def axes(self) -> list[int]:
        return ["XYZ".index(letter) for letter in self.name]


DEFAULT_ORDER = RotationOrder.ZXY
"""Roll, then pitch, then heading: a turn about the vertical changes the Y angle alone."""


def to_matrix(angles: ArrayLike, order: RotationOrder) -> Floats:
    degrees = np.asarray(angles, float)
    first, second, third = (turn_about(np.eye(3)[axis], degrees[..., axis]) for axis in order.axes)
    return third @ second @ first


def rotation_matrix(rotation: ArrayLike, order: RotationOrder) -> Floats:
    """Of rotations as a node of this order holds them: angles, or quaternions."""
    return (
        quaternions.to_matrix(rotation) if order is RotationOrder.QUATERNION else to_matrix(rotation, order)
    )


def to_quaternion(angles: Floats, order: RotationOrder) -> Floats:
    """(..., 4). Its sign changes with each whole turn, so it is as unbroken as the angles are."""
    i, j, k = order.axes
    sign = 1.0 if (j - i) % 3 == 1 else -1.0
    halves = np.radians(angles[..., order.axes].T) / 2
    (si, sj, sk), (ci, cj, ck) = np.sin(halves), np.cos(halves)
    parts = np.empty((4, *si.shape))
    parts[i] = si * cj * ck - sign * ci * sj * sk
    parts[j] = ci * sj * ck + sign * si * cj * sk
    parts[k] = ci * cj * sk - sign * si * sj * ck
    parts[3] = ci * cj * ck + sign * si * sj * sk
    return parts.T


def from_matrix(rotations: Floats, order: RotationOrder, near: ArrayLike = (0.0, 0.0, 0.0)) -> Floats:
    """Of all the angles that give these (..., 3, 3) rotations, whole turns included, those nearest `near`."""
    i, j, k = order.axes
    sign = 1.0 if (j - i) % 3 == 1 else -1.0
    m = rotations
    hint = np.broadcast_to(np.asarray(near, float), (*m.shape[:-2], 3))
    cosine = np.hypot(m[..., k, j], m[..., k, k])
    second = np.arctan2(-sign * m[..., k, i], cosine)
    # In gimbal lock any first angle will do, so it stays as it is and the third makes up the rest.
    first = np.where(cosine > 1e-7, np.arctan2(sign * m[..., k, j], m[..., k, k]), np.radians(hint[..., i]))
    s, c = np.sin(first), np.cos(first)
    third = np.arctan2(s * m[..., i, k] - sign * c * m[..., i, j], c * m[..., j, j] - sign * s * m[..., j, k])

    ways = np.empty((2, *hint.shape))
    ways[..., i] = first, first + np.pi
    ways[..., j] = second, np.pi - second
    ways[..., k] = third, third + np.pi
    ways = np.degrees(ways)
    ways += 360 * np.round((hint - ways) / 360)
    distances = np.abs(ways - hint).sum(-1, keepdims=True)
    nearer: Floats = np.where(distances[0] <= distances[1] + 1e-6, ways[0], ways[1])
    return nearer.round(10) + 0.0  # No -0.0 and no 1e-15 for a panel to show.


def unbroken(rotations: Floats, order: RotationOrder, start: ArrayLike = (0.0, 0.0, 0.0)) -> Floats:
    """(n, 3) angles for a sequence of rotations, each as near as can be to the one before."""
    angles, near = np.empty((len(rotations), 3)), np.asarray(start, float)
    done = 0
    while done < len(rotations):
        # Many at a time, for as long as they stay close to where the stretch began.
        stretch = from_matrix(rotations[done : done + 256], order, near)
        count = max(1, int(np.r_[np.abs(stretch - near).max(1) > 30, True].argmax()))
        angles[done : done + count] = stretch[:count]
        done, near = done + count, stretch[count - 1]
    return angles
