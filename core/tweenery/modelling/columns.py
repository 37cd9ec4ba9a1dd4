"""A surface's vertices as rows of numbers that can be blended, and back."""

from dataclasses import replace
from typing import Any

import numpy as np

from tweenery.scene.mesh import MOST_INFLUENCES, VERTEX_AXES, Surface
from tweenery.values import Floats, Ints

_UNBLENDED = ("joints", "weights", "welds")


def packed(surface: Surface) -> Floats:
    """(vertices, columns), beginning with the position. Each joint that pulls has a column of its own."""
    count = len(surface.positions)
    columns = [np.moveaxis(array, axis, 0).reshape(count, -1) for _, axis, array in _blended(surface)]
    return np.concatenate([*columns, pulls(surface, pulling(surface))], 1, dtype=np.float32)


def unpacked(like: Surface, rows: Floats, indices: Ints, welds: Ints) -> Surface:
    """From blends of the rows that `like` was packed into. Spare columns are ignored."""
    arrays: dict[str, Any] = {}
    start = 0
    for name, axis, array in _blended(like):
        entry = np.moveaxis(array, axis, 0)[0]
        block = rows[:, start : start + entry.size].reshape(len(rows), *entry.shape)
        arrays[name], start = np.ascontiguousarray(np.moveaxis(block, 0, axis)), start + entry.size
    if like.joints is not None:
        joints = pulling(like)
        arrays["joints"], arrays["weights"] = strongest(rows[:, start : start + len(joints)], joints)
    return replace(like, indices=indices.astype(np.uint32), welds=welds.astype(np.uint32), **arrays)


def pulling(*surfaces: Surface) -> Ints:
    """In rising order, the indices of the joints that pull on any of them."""
    used = (
        part.joints[part.weights > 0]
        for part in surfaces
        if part.joints is not None and part.weights is not None
    )
    return np.unique(np.concatenate([np.empty(0, np.int64), *used]))


def pulls(surface: Surface, joints: Ints) -> Floats:
    """(vertices, joints) weights. `joints` are in rising order, and include all that pull."""
    table = np.zeros((len(surface.positions), len(joints)), np.float32)
    if surface.joints is not None and surface.weights is not None:
        vertices, places = np.nonzero(surface.weights > 0)
        columns = joints.searchsorted(surface.joints[vertices, places])
        np.add.at(table, (vertices, columns), surface.weights[vertices, places])
    return table


def strongest(table: Floats, joints: Ints) -> tuple[Ints, Floats]:
    """A surface's `joints` and `weights`, from (vertices, joints) weights."""
    table = np.pad(np.maximum(table, 0), ((0, 0), (0, MOST_INFLUENCES)))
    count = 4 if np.count_nonzero(table, axis=1).max() <= 4 else MOST_INFLUENCES
    order = np.argsort(-table, 1, kind="stable")[:, :count]
    weights = np.take_along_axis(table, order, 1)
    chosen = np.where(weights > 0, np.pad(joints, (0, MOST_INFLUENCES))[order], 0)
    weights[weights[:, 0] == 0, 0] = 1
    return chosen.astype(np.uint16), (weights / weights.sum(1, keepdims=True)).astype(np.float32)


def concatenated(first: Surface, second: Surface) -> Surface | None:
    """One surface that holds both; or None if they do not have the same kinds of data."""
    if _layout(first) != _layout(second):
        return None
    arrays = {
        name: np.concatenate([array, getattr(second, name)], axis)
        for name, axis in VERTEX_AXES.items()
        if (array := getattr(first, name)) is not None
    }
    return replace(first, indices=np.r_[first.indices, second.indices + len(first.positions)], **arrays)


def _blended(surface: Surface) -> list[tuple[str, int, Floats]]:
    return [
        (name, axis, array)
        for name, axis in VERTEX_AXES.items()
        if name not in _UNBLENDED and (array := getattr(surface, name)) is not None
    ]


def _layout(surface: Surface) -> dict[str, tuple[int, ...]]:
    arrays = ((name, axis, getattr(surface, name)) for name, axis in (VERTEX_AXES | {"indices": 0}).items())
    return {name: np.moveaxis(array, axis, 0).shape[1:] for name, axis, array in arrays if array is not None}
