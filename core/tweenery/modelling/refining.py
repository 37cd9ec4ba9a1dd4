"""Cutting triangles smaller without changing how a surface looks, so that it can bend."""

from dataclasses import replace

import numpy as np

from tweenery.scene.mesh import Surface
from tweenery.values import Floats, Ints

_VERTEX_AXES = {
    "normals": 0,
    "uvs": 1,
    "colours": 0,
    "positions": 0,
    "morph_positions": 1,
    "morph_normals": 1,
}


def edge_lengths(positions: Floats, triangles: Ints) -> Floats:
    """(triangles, 3), from each corner to the next."""
    lengths: Floats = np.linalg.norm(positions[np.roll(triangles, -1, 1)] - positions[triangles], axis=2)
    return lengths


def refined(surface: Surface, longest: float) -> Surface:
    """With no edge over `longest`, and no skin weights. Neighbours halve an edge alike, so nothing cracks."""
    surface = replace(surface, joints=None, weights=None)
    while surface.triangles:
        triangles = surface.indices.astype(np.int64)
        lengths = edge_lengths(surface.positions, triangles)
        if not (too_long := lengths.max(1) > longest).any():
            break
        turns = (lengths[too_long].argmax(1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles[too_long], turns, 1).T
        edges, which = np.unique(np.sort(np.c_[a, b], 1), axis=0, return_inverse=True)
        middle = len(surface.positions) + which
        arrays = {
            name: np.concatenate([array, array.take(edges, axis).mean(axis + 1)], axis)
            for name, axis in _VERTEX_AXES.items()
            if (array := getattr(surface, name)) is not None
        }
        halves = np.r_[triangles[~too_long], np.c_[a, middle, c], np.c_[middle, b, c]]
        surface = replace(surface, indices=halves.astype(np.uint32), **arrays)
    return surface
