"""Affine transforms as (..., 4, 4) matrices that act on column vectors. Most also take (..., 3, 4)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tweenery.values import Floats, frozen

IDENTITY: Floats = frozen(np.eye(4))


class Parts(NamedTuple):
    """A transform taken apart. Shear is left out."""

    translation: Floats
    rotation: Floats
    """(..., 3, 3), never mirrored: a mirror shows as a negative scale."""
    scale: Floats


def compose(
    translation: ArrayLike = (0, 0, 0), rotation: ArrayLike | None = None, scale: ArrayLike = (1, 1, 1)
) -> Floats:
    """Scale, then turn by a 3x3 matrix, then move."""
    linear = np.asarray(np.eye(3) if rotation is None else rotation) * np.asarray(scale, float)[..., None, :]
    offset = np.asarray(translation, float)
    matrix = np.zeros((*max(linear.shape[:-2], offset.shape[:-1], key=len), 4, 4))
    matrix[..., 3, 3] = 1
    matrix[..., :3, :3] = linear
    matrix[..., :3, 3] = offset
    return matrix


def decompose(matrix: Floats) -> Parts:
    linear = matrix[..., :3, :3]
    scale = np.linalg.norm(linear, axis=-2)
    scale[..., 0] *= np.where(np.linalg.det(linear) < 0, -1, 1)
    rotation = linear / np.where(scale == 0, 1, scale)[..., None, :]
    if np.abs(rotation.mT @ rotation - IDENTITY[:3, :3]).max(initial=0) > 1e-12:  # Sheared or flattened.
        left, _, right = np.linalg.svd(rotation)
        left[..., 2] *= np.sign(np.linalg.det(left @ right))[..., None]
        rotation = left @ right
    return Parts(matrix[..., :3, 3].copy(), rotation, scale)


def axes_of(matrices: Floats) -> Floats:
    """(..., 3, 3) directions of the axes of some transforms, at right angles and of length one."""
    parts = decompose(matrices)
    return parts.rotation * np.where(parts.scale < 0, -1, 1)[..., None, :]


def is_sheared(matrix: Floats) -> bool:
    """Whether translation, rotation and scale alone fall short of one matrix."""
    linear = matrix[:3, :3]
    return bool(np.abs(compose(*decompose(matrix))[:3, :3] - linear).max() > 1e-6 * np.abs(linear).max())


def square(matrix: Floats) -> Floats:
    """(..., 4, 4) from (..., 3, 4)."""
    return compose(matrix[..., :3, 3], matrix[..., :3, :3])


def rigid(matrix: Floats) -> Floats:
    """Where a transform puts a thing and how it turns it, without its scale."""
    parts = decompose(matrix)
    return compose(parts.translation, parts.rotation)


def inverse(matrix: Floats) -> Floats:
    """The inverse; for a transform that flattens space, the nearest thing to one."""
    linear = np.linalg.pinv(matrix[..., :3, :3])
    return compose(-(linear @ matrix[..., :3, 3:])[..., 0], linear)


def apply(matrix: Floats, points: ArrayLike) -> Floats:
    """One transform applied to (..., 3) points."""
    moved: Floats = np.asarray(points, float) @ matrix[:3, :3].T + matrix[:3, 3]
    return moved


def unit(vectors: ArrayLike) -> Floats:
    """(..., 3) vectors at length one. Zero stays zero."""
    array = np.asarray(vectors, float)
    scaled: Floats = array / np.maximum(np.linalg.norm(array, axis=-1, keepdims=True), 1e-300)
    return scaled


def turn_about(axis: ArrayLike, degrees: ArrayLike) -> Floats:
    """(..., 3, 3) right-handed turns about one axis."""
    x, y, z = unit(axis)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    angle = np.radians(degrees)[..., None, None]
    turns: Floats = np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * (cross @ cross)
    return turns


def turn_between(start: Floats, end: Floats) -> Floats:
    """(..., 3, 3) shortest turns from some directions to others. To or from a zero vector is no turn."""
    first, second = np.broadcast_arrays(unit(start), unit(end))
    # Two reflections make a turn. Between opposites, any direction at right angles is halfway.
    aside = np.cross(first, np.eye(3)[np.abs(first).argmin(-1)])
    halfway = unit(
        np.where(np.linalg.norm(first + second, axis=-1, keepdims=True) < 1e-9, aside, first + second)
    )
    one, other = (np.eye(3) - 2 * normal[..., :, None] * normal[..., None, :] for normal in (first, halfway))
    return np.where((first**2).sum(-1)[..., None, None] > 0, other @ one, np.eye(3))


def look_at(eye: ArrayLike, target: ArrayLike) -> Floats:
    """The transform of something level at `eye` whose -Z axis points at `target`."""
    back = unit(np.subtract(eye, target))
    side = np.cross((0.0, 1.0, 0.0), back)
    right = unit(side) if np.linalg.norm(side) > 1e-9 else np.array([1.0, 0.0, 0.0])
    return compose(eye, np.stack([right, np.cross(back, right), back], -1))
