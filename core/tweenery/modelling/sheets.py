"""Surfaces made from rows and columns of points."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial.transforms import unit
from tweenery.values import Floats, Ints


def sheet(points: Floats, normals: ArrayLike, uvs: Floats | None = None) -> Surface:
    """From (rows, columns, 3) points that run right and down when seen from outside.

    Without `uvs`, the picture is spread evenly over it. Neighbours may coincide, to make a crease or a tip.
    """
    rows, columns, _ = points.shape
    if uvs is None:
        uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), -1)
    return Surface(
        points.reshape(-1, 3).astype(np.float32),
        cell_triangles(rows, columns),
        unit(np.broadcast_to(np.asarray(normals), points.shape)).reshape(-1, 3).astype(np.float32),
        uvs.reshape(1, -1, 2).astype(np.float32),
    )


def cell_triangles(rows: int, columns: int) -> Ints:
    index = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def turned(profile: Floats, normals: ArrayLike, sectors: int) -> Surface:
    """Sweep (radius, height) points, listed from the top down, round the Y axis.

    The picture goes once round, with its seam at the back, and down the profile by length.
    """
    steps = np.linalg.norm(np.diff(profile, axis=0), axis=1) * (profile[1:, 0] + profile[:-1, 0] > 0)
    down = np.r_[0, steps.cumsum()] / (steps.sum() or 1)
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, sectors + 1), down), -1)
    return sheet(_swept(profile, sectors), _swept(np.broadcast_to(normals, profile.shape), sectors), uvs)


def disc(radius: float, height: float, facing: int, sectors: int) -> Surface:
    """It faces up for 1 and down for -1, and shows the circle that fits in the picture."""
    rim = _swept(np.array([[0.0, 0.0], [1.0, 0.0]])[::facing], sectors)
    return sheet(rim * radius + (0, height, 0), (0, facing, 0), 0.5 + rim[..., ::2] * (0.5, 0.5 * facing))


def stitched(name: str, *sheets: Surface, faceted: bool = False) -> Mesh:
    """One surface, without the triangles that have two corners in one place."""
    starts = np.cumsum([0, *(len(part.positions) for part in sheets)])
    surface = Surface(
        np.concatenate([part.positions for part in sheets]),
        np.concatenate([part.indices + start for part, start in zip(sheets, starts, strict=False)]),
        np.concatenate([part.normals for part in sheets if part.normals is not None]),
        np.concatenate([part.uvs for part in sheets if part.uvs is not None], 1),
    )
    corners = surface.positions[surface.indices]
    triangles = surface.indices[(corners != np.roll(corners, 1, 1)).any(2).all(1)]
    if faceted:
        surface = surface.taken(triangles.ravel(), np.arange(triangles.size).reshape(-1, 3))
        first, second, third = surface.positions.reshape(-1, 3, 3).astype(float).transpose(1, 0, 2)
        normals = np.cross(unit(second - first), unit(third - first))
        return Mesh(name, (replace(surface, normals=unit(normals).repeat(3, 0).astype(np.float32)),))
    used = np.bincount(triangles.ravel(), minlength=len(surface.positions)) > 0
    return Mesh(name, (surface.taken(np.flatnonzero(used), (used.cumsum() - 1)[triangles]),))


def _swept(pairs: Floats, sectors: int) -> Floats:
    around = np.linspace(-np.pi, np.pi, sectors + 1)
    outward = np.stack([np.sin(around), np.zeros_like(around), np.cos(around)], -1).round(12)
    points: Floats = pairs[:, :1, None] * outward + pairs[:, 1:, None] * np.array([0, 1, 0])
    return points
