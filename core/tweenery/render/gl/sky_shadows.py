"""The shadows of the light from all round: a small depth map along each of many rays."""

import math
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.gl.shadows import DepthAtlas, DrawDepths
from tweenery.render.gl.textures import Unit
from tweenery.render.lighting import flat_and_lowest
from tweenery.render.look import Look
from tweenery.render.panorama import panorama_of, shadow_rays
from tweenery.scene.look import Studio
from tweenery.scene.models import Camera, Projection
from tweenery.spatial import boxes, transforms
from tweenery.values import Bools, Floats

_TILE = 256
_FINE, _ROUGH = (4, 8, 10_000_000), (2, 4, 500_000)
"""The fewest and the most columns of maps, and how many triangles software OpenGL may draw into them all."""


def columns_for(triangles: int, is_fine: bool, is_software: bool) -> int:
    """There are as many rays as its square. Each draws all the triangles once more."""
    fewest, most, budget = _FINE if is_fine else _ROUGH
    return min(max(math.isqrt(budget * (1 if is_software else 20) // max(triangles, 1)), fewest), most)


class SkyShadows:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._atlases: dict[int, DepthAtlas] = {}
        self._columns = 0
        self.uniforms: dict[str, Any] = {}

    def update(self, look: Look, columns: int, items: Floats, casters: Bools, draw: DrawDepths) -> None:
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
        axes = np.stack([rights, np.cross(rays, rights), rays], -1)
        camera = Camera(Projection.ORTHOGRAPHIC, height=2 * radius, near=-radius, far=radius)
        if columns not in self._atlases:
            self._atlases[columns] = DepthAtlas(self._context, columns * _TILE, compared=False)
        atlas, self._columns = self._atlases[columns], columns
        atlas.clear()
        for index, rotation in enumerate(axes):
            atlas.aim(index % columns * _TILE, index // columns * _TILE, _TILE, _TILE)
            draw(Viewpoint(transforms.compose(middle, rotation), camera, (_TILE, _TILE)), own)
        self.uniforms = {
            "u_sky_shadow": int(Unit.SKY_SHADOW),
            "u_sky_rays": np.resize(np.c_[rays, weights], (_FINE[1] ** 2, 4)),
            "u_sky_spreads": np.resize(spreads, _FINE[1] ** 2),
            "u_sky_columns": columns,
            "u_sky_ball": (*middle, radius),
            "u_sky_texel": 2 / _TILE,
        }

    def use(self) -> None:
        self._atlases[self._columns].texture.use(Unit.SKY_SHADOW)
