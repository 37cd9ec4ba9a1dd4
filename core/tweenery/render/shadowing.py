"""What shadows are cast from, and where the ground lies, for any renderer's depth maps."""

import math
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.lighting import Lamp, Lighting, flat_and_lowest, floors
from tweenery.render.look import Look
from tweenery.render.panorama import Rays, panorama_of, shadow_rays
from tweenery.scene.look import Studio
from tweenery.scene.models import Camera, LightKind, Projection
from tweenery.spatial import boxes, transforms
from tweenery.values import Bools, Floats

SKY_TILE = 256
"""Texels along the side of the map for one ray of the light from all round."""
MOST_SKY_COLUMNS = 8

_ALONE, _SHARED = 2048, 1280
_FINE, _ROUGH = (4, MOST_SKY_COLUMNS, 10_000_000), (2, 4, 500_000)
"""The fewest and the most columns of maps, and how many triangles a CPU may draw into them all."""
_SINKING = 1e-3
"""As a share of the shapes' size. It keeps the ground from flickering through what lies flat on it."""


class SkyViews(NamedTuple):
    casters: Bools
    middle: Floats
    radius: float
    """Of the ball that each viewpoint sees."""
    rays: Rays
    """In the world."""
    viewpoints: list[Viewpoint]


def map_side(lamps: int) -> int:
    """Texels along the side of the square that each of so many lamps has for its pictures."""
    return _ALONE if lamps == 1 else _SHARED


def lamp_casters(lamp: Lamp, items: Floats, casters: Bools) -> Bools:
    """Those that matter to one lamp. `items` are the (items, 2, 3) boxes of all."""
    own = casters.copy()
    own[casters] = ~floors(lamp, items[casters])
    return own


def lamp_lens(lamp: Lamp, viewpoint: Viewpoint, casters: Floats) -> tuple[float, ...]:
    """Near, far, the depth of the nearest caster, and the lamp's radius: for a sun, at 1 m."""
    (near, far), radius = viewpoint.depth_range, math.tan(math.radians(lamp.light.softness) / 2)
    if lamp.light.kind is LightKind.DIRECTIONAL:
        return near, far, near, radius
    whole = boxes.around(casters)
    assert whole is not None
    nearest, middle = np.linalg.norm([lamp.position.clip(*whole), whole.mean(0)] - lamp.position, axis=1)
    return near, far, 0.8 * nearest, radius * max(middle, boxes.radius(whole) / 2)


def sky_columns(look: Look, lighting: Lighting, triangles: int, is_fine: bool, is_software: bool) -> int:
    """There are as many rays as its square. Each draws all the triangles once more."""
    if not (look.environment.studio or lighting.ambient.any()):
        return 1  # There is no such light to keep off.
    fewest, most, budget = _FINE if is_fine else _ROUGH
    return min(max(math.isqrt(budget * (1 if is_software else 20) // max(triangles, 1)), fewest), most)


def sky_views(look: Look, columns: int, items: Floats, casters: Bools) -> SkyViews:
    """`items` are the (items, 2, 3) boxes of all."""
    own, is_floor = casters.copy(), flat_and_lowest(items[casters])
    own[casters] = ~is_floor | is_floor.all()
    whole = boxes.around(items[own])
    assert whole is not None
    # The rim of each map stays empty, and stands for all that lies outside it.
    middle, radius = whole.mean(0), 1.04 * boxes.radius(whole) + 1e-9
    rays, weights, spreads = shadow_rays(look.panorama or panorama_of(Studio.PLAIN), columns**2)
    rays = rays @ look.turn
    rights = transforms.unit(np.cross((0, 1, 0), rays))
    camera = Camera(Projection.ORTHOGRAPHIC, height=2 * radius, near=-radius, far=radius)
    viewpoints = [
        Viewpoint(transforms.compose(middle, rotation), camera, (SKY_TILE, SKY_TILE))
        for rotation in np.stack([rights, np.cross(rays, rights), rays], -1)
    ]
    return SkyViews(own, middle, radius, Rays(rays, weights, spreads), viewpoints)


def ground_place(look: Look, casters: Floats) -> tuple[float, float, float, float]:
    """The point of the ground under the middle of some boxes, and a length that is about their size."""
    whole, height = boxes.around(casters), look.environment.ground_height
    assert whole is not None
    (x, _, z), size = whole.mean(0), max(boxes.radius(whole), (whole[1, 1] - height) / 2, 1e-9)
    return x, height - _SINKING * size, z, size


def is_above(viewpoint: Viewpoint, height: float) -> bool:
    """Whether it sees the top of a level plane."""
    return bool((viewpoint.eye[1] - height if viewpoint.is_perspective else -viewpoint.forward[1]) > 0)
