"""Simple solids, centred on their origin, with normals and texture coordinates.

Round ones stand on the Y axis, and have `sectors` round it. With `faceted`, each face is shaded flat.
"""

from dataclasses import replace

import numpy as np

from tweenery.errors import ParameterError
from tweenery.modelling.sheets import disc, sheet, stitched, turned
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.recipes import check_parameters
from tweenery.spatial.transforms import unit
from tweenery.values import Floats, Vector

_BEVEL_STEPS = 4
_CONE_ROWS = np.array([0, 1 / 16, 1 / 4, 1 / 2, 1])
"""From the tip down. With one row of triangles, the shading would show each of them."""


def plane(size: float | tuple[float, float] = 1.0) -> Mesh:
    """A level rectangle that faces up."""
    return replace(grid(size, 1), name="Plane")


def grid(size: float | tuple[float, float] = 1.0, cells: int | tuple[int, int] = 10) -> Mesh:
    """A plane that is divided along X and Z."""
    check_parameters(size=size, cells=cells)
    sides = zip(np.broadcast_to(size, 2), np.broadcast_to(cells, 2), strict=True)
    x, z = np.meshgrid(*(np.linspace(-side / 2, side / 2, count + 1) for side, count in sides))
    return stitched("Grid", sheet(np.stack([x, np.zeros_like(x), z], -1), (0, 1, 0)))


def cube(size: float | Vector = 1.0) -> Mesh:
    """Each side shows the whole picture."""
    check_parameters(size=size)
    x, y, z = np.eye(3)
    sides = []
    for right, up in (x, y), (-z, y), (-x, y), (z, y), (x, -z), (x, z):
        normal = np.cross(right, up)
        corners = normal + np.array([[up - right, up + right], [-up - right, -up + right]])
        sides.append(sheet(corners * np.asarray(size) / 2, normal))
    return stitched("Cube", *sides)


def sphere(radius: float = 0.5, rings: int = 24, sectors: int = 48, faceted: bool = False) -> Mesh:
    check_parameters(radius=radius, rings=rings, sectors=sectors)
    arc = _arc(np.pi, rings)
    return stitched("Sphere", turned(arc * radius, arc, sectors), faceted=faceted)


def cylinder(
    radius: float = 0.5, height: float = 1.0, bevel: float = 0.0, sectors: int = 48, faceted: bool = False
) -> Mesh:
    """Its two rims are rounded to the radius `bevel`, or as far as there is room."""
    check_parameters(radius=radius, height=height, bevel=bevel, sectors=sectors)
    bevel = min(bevel, radius, height / 2)
    side = _rounded_side(_arc(np.pi / 2, _BEVEL_STEPS), bevel, (radius - bevel, height / 2 - bevel), sectors)
    top, bottom = (disc(radius - bevel, facing * height / 2, facing, sectors) for facing in (1, -1))
    return stitched("Cylinder", top, side, bottom, faceted=faceted)


def cone(
    radius: float = 0.5,
    height: float = 1.0,
    top_radius: float = 0.0,
    sectors: int = 48,
    faceted: bool = False,
) -> Mesh:
    """With a `top_radius`, its tip is cut off."""
    check_parameters(radius=radius, height=height, top_radius=top_radius, sectors=sectors)
    rows = _CONE_ROWS[[0, -1] if faceted else slice(None), None]
    profile = (1 - rows) * (top_radius, height / 2) + rows * (radius, -height / 2)
    side = turned(profile, (height, radius - top_radius), sectors)
    ends = disc(top_radius, height / 2, 1, sectors), disc(radius, -height / 2, -1, sectors)
    return stitched("Cone", side, *ends, faceted=faceted)


def torus(
    radius: float = 0.375,
    tube_radius: float = 0.125,
    sides: int = 24,
    sectors: int = 48,
    faceted: bool = False,
) -> Mesh:
    """It lies level. `radius` reaches the middle of the tube, which has `sides`."""
    check_parameters(radius=radius, tube_radius=tube_radius, sides=sides, sectors=sectors)
    if tube_radius >= radius:
        raise ParameterError("tube_radius", f"must be less than the radius, {radius:g}, or no hole is left")
    circle = _arc(2 * np.pi, sides)[:, ::-1] * (-1, 1)  # From the inside, where the seam shows least.
    return stitched("Torus", turned(circle * tube_radius + (radius, 0), circle, sectors), faceted=faceted)


def capsule(
    radius: float = 0.25, length: float = 0.5, rings: int = 24, sectors: int = 48, faceted: bool = False
) -> Mesh:
    """`length` is that of the straight part, between two halves of a sphere."""
    check_parameters(radius=radius, length=length, rings=rings, sectors=sectors)
    side = _rounded_side(_arc(np.pi / 2, (rings + 1) // 2), radius, (0, length / 2), sectors)
    return stitched("Capsule", side, faceted=faceted)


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


def _arc(angle: float, steps: int) -> Floats:
    """Points of the unit circle, clockwise from the top."""
    down = np.linspace(0, angle, steps + 1)
    return np.stack([np.sin(down), np.cos(down)], -1).round(12)


def _rounded_side(quarter: Floats, radius: float, centre: tuple[float, float], sectors: int) -> Surface:
    """A quarter circle about `centre`, and its mirror image below."""
    top, flip = quarter * radius + centre, (1, -1)
    return turned(np.r_[top, top[::-1] * flip], np.r_[quarter, quarter[::-1] * flip], sectors)
