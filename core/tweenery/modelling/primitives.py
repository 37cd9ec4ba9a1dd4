"""Simple solids, centred on their origin, with normals and texture coordinates."""

import numpy as np
from numpy.typing import ArrayLike

from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial.transforms import unit
from tweenery.values import Floats, Vector


def plane(size: float = 1.0) -> Mesh:
    """A level square that faces up."""
    corners = _square(np.array([1.0, 0, 0]), np.array([0, 0, -1.0])) * size / 2
    return _mesh("Plane", corners[None], np.broadcast_to([0.0, 1.0, 0.0], (1, 2, 2, 3)))


def cube(size: float | Vector = 1.0) -> Mesh:
    x, y, z = np.eye(3)
    sides = [(x, y), (-z, y), (-x, y), (z, y), (x, -z), (x, z)]
    normals = np.array([np.broadcast_to(np.cross(right, up), (2, 2, 3)) for right, up in sides])
    corners = normals + [_square(right, up) for right, up in sides]
    return _mesh("Cube", corners * np.asarray(size) / 2, normals)


def sphere(radius: float = 0.5, rings: int = 24, sectors: int = 48) -> Mesh:
    down = np.linspace(0, np.pi, rings + 1)
    outline = np.stack([np.sin(down).round(12), np.cos(down)], -1)
    return _revolved("Sphere", outline * radius, outline, sectors)


def cylinder(radius: float = 0.5, height: float = 1.0, bevel: float = 0.0, sectors: int = 48) -> Mesh:
    """Upright, with its two rims rounded to the radius `bevel`."""
    turn = np.linspace(0, np.pi / 2, 5 if bevel else 2)
    normals = np.stack([np.r_[0, np.sin(turn)], np.r_[1, np.cos(turn)]], -1)
    top = normals * bevel + (radius - bevel, height / 2 - bevel)
    top[0, 0] = 0
    flip = (1, -1)
    return _revolved("Cylinder", np.r_[top, top[::-1] * flip], np.r_[normals, normals[::-1] * flip], sectors)


def bone() -> Mesh:
    """From the origin to 1 on the Y axis, and of radius 1 where it is widest. It has eight flat faces."""
    waist = np.array([[1, 0.15, 0], [0, 0.15, -1], [-1, 0.15, 0], [0, 0.15, 1]])
    following, head, tail = np.roll(waist, -1, 0), np.zeros((4, 3)), np.tile([0, 1, 0], (4, 1))
    corners = np.r_[np.stack([head, following, waist], 1), np.stack([waist, following, tail], 1)]
    normals = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])).repeat(3, 0)
    indices = np.arange(24, dtype=np.uint32).reshape(8, 3)
    return Mesh(
        "Bone", (Surface(corners.reshape(-1, 3).astype(np.float32), indices, normals.astype(np.float32)),)
    )


def _square(right: Floats, up: Floats) -> Floats:
    return np.array([[up - right, up + right], [-up - right, -up + right]])


def _revolved(name: str, outline: Floats, normals: Floats, sectors: int) -> Mesh:
    """Sweep (radius, height) points, listed from the top down, round the Y axis."""
    around = np.linspace(-np.pi, np.pi, sectors + 1)
    outward = np.stack([np.sin(around), np.zeros_like(around), np.cos(around)], -1).round(12)

    def swept(pairs: Floats) -> Floats:
        sheet: Floats = pairs[:, :1, None] * outward + pairs[:, 1:, None] * np.array([0, 1, 0])
        return sheet[None]

    return _mesh(name, swept(outline), swept(normals))


def _mesh(name: str, points: Floats, normals: ArrayLike) -> Mesh:
    """From (sheets, rows, columns, 3) points that run right and down when seen from outside."""
    sheets, rows, columns, _ = points.shape
    index = np.arange(sheets * rows * columns).reshape(sheets, rows, columns)
    a, b, c, d = index[:, :-1, :-1], index[:, 1:, :-1], index[:, 1:, 1:], index[:, :-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    positions = points.reshape(-1, 3)
    first, second, third = positions[triangles].transpose(1, 0, 2)
    has_area = np.cross(second - first, third - first).any(1)
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), -1).reshape(-1, 2)
    surface = Surface(
        positions.astype(np.float32),
        triangles[has_area].astype(np.uint32),
        unit(normals).reshape(-1, 3).astype(np.float32),
        np.tile(uvs, (1, sheets, 1)).astype(np.float32),
    )
    return Mesh(name, (surface,))
