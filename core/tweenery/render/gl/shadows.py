"""The lamps' shadow maps."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.gl.programs import Defines
from tweenery.render.gl.textures import Unit
from tweenery.render.lighting import Lamp, shadow_viewpoints
from tweenery.render.shadowing import lamp_casters, lamp_lens, map_side
from tweenery.values import Bools, Floats

DrawDepths = Callable[[Viewpoint, Bools], None]
"""Draws some items as they are seen from somewhere."""


class DepthAtlas:
    """A square depth texture that holds many pictures."""

    def __init__(self, context: moderngl.Context, side: int, compared: bool = True) -> None:
        self.side = side
        self.texture = context.depth_texture((side, side))
        self.texture.compare_func = "<=" if compared else ""
        self.texture.filter = (moderngl.LINEAR if compared else moderngl.NEAREST,) * 2
        self.texture.repeat_x = self.texture.repeat_y = False
        self._buffer = context.framebuffer(depth_attachment=self.texture)

    def clear(self) -> None:
        self._buffer.use()
        self.aim(0, 0, self.side, self.side)
        self._buffer.clear()

    def aim(self, x: int, y: int, width: int, height: int) -> None:
        """At the texels that are drawn into next."""
        self._buffer.viewport = x, y, width, height


class ShadowMaps:
    """Each lamp has a square cell: a single picture, or the sides of a cube in three columns and two rows."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._atlas = DepthAtlas(context, 1)
        self._uncompared = context.sampler(False, False, filter=(moderngl.NEAREST, moderngl.NEAREST))
        self._uncompared.compare_func = ""
        self.defines: Defines = {}
        self.uniforms: dict[str, Any] = {}

    def update(self, lamps: Sequence[Lamp], items: Floats, casters: Bools, draw: DrawDepths) -> None:
        """`items` are the (items, 2, 3) boxes of all."""
        across, cell = math.ceil(math.sqrt(len(lamps))), map_side(len(lamps))
        if self._atlas.side != (side := across * cell):
            self._atlas = DepthAtlas(self._context, side)
        self._atlas.clear()
        matrices: list[Floats] = []
        cells, texels, lenses, cubes = [], [], [], 0
        for index, lamp in enumerate(lamps):
            own = lamp_casters(lamp, items, casters)
            viewpoints = shadow_viewpoints(lamp, items[own], cell)
            left, top = index % across * cell, index // across * cell
            columns, rows = (1, 1) if len(viewpoints) == 1 else (3, 2)
            width, height = cell // columns, cell // rows
            cubes |= (columns > 1) << index
            cells.append((left / side, top / side, cell / side, len(matrices)))
            for face, viewpoint in enumerate(viewpoints):
                x, y = left + face % columns * width, top + face // columns * height
                self._atlas.aim(x, y, width, height)
                draw(viewpoint, own)
                to_tile = np.diag([width / side / 2, height / side / 2, 0.5, 1.0])
                to_tile[:3, 3] = (x + width / 2) / side, (y + height / 2) / side, 0.5
                matrices.append((to_tile @ viewpoint.clip_matrix).T)
            # The size of a texel in the world: the first number, plus the second times the distance.
            near, further = 2 * viewpoints[0].half_height([0.0, 1.0]) / width
            texels.append((near, further - near, 1 / side))
            lenses.append(lamp_lens(lamp, viewpoints[0], items[own]))
        soft = sum((lamp.light.softness > 0) << index for index, lamp in enumerate(lamps))
        self.defines = {"SHADOWS": len(lamps), "SHADOW_FACES": len(matrices), "CUBES": cubes, "SOFT": soft}
        self.uniforms = {
            "u_shadow": int(Unit.SHADOW),
            "u_shadow_depths": int(Unit.SHADOW_DEPTHS),
            "u_shadow_matrices": np.array(matrices),
            "u_shadow_cells": cells,
            "u_shadow_texels": texels,
            "u_shadow_lenses": lenses,
        }

    def use(self) -> None:
        self._atlas.texture.use(Unit.SHADOW)
        self._atlas.texture.use(Unit.SHADOW_DEPTHS)
        self._uncompared.use(Unit.SHADOW_DEPTHS)
