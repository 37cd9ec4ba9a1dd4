"""Unit quaternions as (..., 4) arrays in x, y, z, w order."""

import numpy as np
from numpy.typing import ArrayLike

from tweenery.values import Bools, Floats, frozen

IDENTITY: Floats = frozen(np.array([0.0, 0.0, 0.0, 1.0]))


def normalised(quaternions: ArrayLike) -> Floats:
    """Unit length. All zeros becomes no rotation."""
    q = np.asarray(quaternions, float)
    length = np.linalg.norm(q, axis=-1, keepdims=True)
    return np.where(length > 0, q / np.where(length > 0, length, 1.0), IDENTITY)


def product(a: Floats, b: Floats) -> Floats:
    """The rotation `b` followed by `a`."""
    av, aw, bv, bw = a[..., :3], a[..., 3:], b[..., :3], b[..., 3:]
    vector = aw * bv + bw * av + np.cross(av, bv)
    return np.concatenate([vector, aw * bw - (av * bv).sum(-1, keepdims=True)], -1)


def inverse(quaternions: Floats) -> Floats:
    return np.concatenate([-quaternions[..., :3], quaternions[..., 3:]], -1)


def from_turn(turns: Floats) -> Floats:
    """From (..., 3) axes, each times its angle in radians."""
    half = np.linalg.norm(turns, axis=-1, keepdims=True) / 2
    return np.concatenate([turns / 2 * np.sinc(half / np.pi), np.cos(half)], -1)


def nearest(quaternions: Floats, reference: Floats) -> Floats:
    """The same rotations, each with the sign that is closer to `reference`."""
    return np.where((quaternions * reference).sum(-1, keepdims=True) < 0, -quaternions, quaternions)


def slerp(a: Floats, b: Floats, share: float | Floats) -> Floats:
    """`share` of the short way from `a` to `b`, at an even angular speed."""
    a = normalised(a)
    b = nearest(normalised(b), a)
    half_turns = np.arccos(np.minimum((a * b).sum(-1, keepdims=True), 1.0)) / np.pi
    rest = 1 - share
    return normalised(a * rest * np.sinc(rest * half_turns) + b * share * np.sinc(share * half_turns))


def to_matrix(quaternions: ArrayLike) -> Floats:
    """(..., 3, 3) rotation matrices."""
    x, y, z, w = np.moveaxis(normalised(quaternions), -1, 0)
    rows = [
        [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
        [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
        [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
    ]
    return np.moveaxis(np.array(rows), (0, 1), (-2, -1))


def from_matrix(rotations: Floats) -> Floats:
    """The quaternions of (..., 3, 3) rotation matrices, with w not negative."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(rotations, (-2, -1), (0, 1))
    # Each row is the answer times one of its own components; the row of the largest loses least.
    multiples = [
        [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
        [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
        [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
        [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
    ]
    table = np.moveaxis(np.array(multiples), (0, 1), (-2, -1))
    best = np.diagonal(table, axis1=-2, axis2=-1).argmax(-1)
    return nearest(normalised(np.take_along_axis(table, best[..., None, None], -2)[..., 0, :]), IDENTITY)


def unbroken_signs(sequence: Floats, exempt: Bools | bool = False) -> Floats:
    """(n, 1) signs that put each of a sequence on the side of the one before, except after `exempt` gaps."""
    flips = ((sequence[1:] * sequence[:-1]).sum(1) < 0) & ~np.asarray(exempt)
    signs: Floats = np.cumprod(np.r_[1, np.where(flips, -1, 1)], dtype=float)[: len(sequence), None]
    return signs


def turn_between(start: Floats, end: Floats) -> Floats:
    """The short turn that follows `start` to give `end`, as an axis times its angle in radians."""
    return to_turn(nearest(product(normalised(end), inverse(normalised(start))), IDENTITY))


def to_turn(turn: Floats) -> Floats:
    """A unit quaternion as an axis times its angle in radians: over half a turn if w is negative."""
    half = np.arctan2(np.linalg.norm(turn[..., :3], axis=-1, keepdims=True), turn[..., 3:])
    vector: Floats = 2 * turn[..., :3] / np.sinc(half / np.pi)
    return vector
