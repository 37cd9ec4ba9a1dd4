"""The shadows of the light from all round: a small depth map along each of many rays."""

from typing import Any

import moderngl
import numpy as np

from tweenery.render.gl.shadows import DepthAtlas, DrawDepths
from tweenery.render.gl.textures import Unit
from tweenery.render.look import Look
from tweenery.render.shadowing import MOST_SKY_COLUMNS, SKY_TILE, sky_views
from tweenery.values import Bools, Floats


class SkyShadows:
    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._atlases: dict[int, DepthAtlas] = {}
        self._columns = 0
        self.uniforms: dict[str, Any] = {}

    def update(self, look: Look, columns: int, items: Floats, casters: Bools, draw: DrawDepths) -> None:
        """`items` are the (items, 2, 3) boxes of all."""
        own, middle, radius, (rays, weights, spreads), viewpoints = sky_views(look, columns, items, casters)
        if columns not in self._atlases:
            self._atlases[columns] = DepthAtlas(self._context, columns * SKY_TILE, compared=False)
        atlas, self._columns = self._atlases[columns], columns
        atlas.clear()
        for index, viewpoint in enumerate(viewpoints):
            atlas.aim(index % columns * SKY_TILE, index // columns * SKY_TILE, SKY_TILE, SKY_TILE)
            draw(viewpoint, own)
        self.uniforms = {
            "u_sky_shadow": int(Unit.SKY_SHADOW),
            "u_sky_rays": np.resize(np.c_[rays, weights], (MOST_SKY_COLUMNS**2, 4)),
            "u_sky_spreads": np.resize(spreads, MOST_SKY_COLUMNS**2),
            "u_sky_columns": columns,
            "u_sky_ball": (*middle, radius),
            "u_sky_texel": 2 / SKY_TILE,
        }

    def use(self) -> None:
        self._atlases[self._columns].texture.use(Unit.SKY_SHADOW)
