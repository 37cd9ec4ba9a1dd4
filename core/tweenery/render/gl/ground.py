"""The ground that only catches shadows."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import moderngl
import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.gl.programs import Defines, Programs
from tweenery.render.gl.textures import Unit
from tweenery.render.look import Look
from tweenery.render.shadowing import ground_place, is_above
from tweenery.values import Floats

_CHART = 48
"""Texels along its side for each column of the sky's maps: fewer rays need no fine chart."""
_DEPTH_CLAMP = 0x864F
_BLUR = 0.12
"""As a share of the chart's width, if there were a single ray."""


class Ground:
    """The shadow of the light from all round is charted once for a frame. The lamps' are found per pixel."""

    def __init__(self, context: moderngl.Context, programs: Programs) -> None:
        self._context, self._programs = context, programs
        self._chart_pair = lru_cache(2)(lambda side: (_chart(context, side), _chart(context, side)))
        self._side = _CHART
        self._place = 0.0, 0.0, 0.0, 1.0

    def update(self, look: Look, casters: Floats, sky: Mapping[str, Any]) -> None:
        """`sky` holds the uniforms of the sky's shadows, which are in use."""
        self._place = ground_place(look, casters)
        self._context.enable_only(moderngl.NOTHING)
        self._side = _CHART * sky["u_sky_columns"]
        (raw_buffer, raw), (soft_buffer, _) = self._chart_pair(self._side)
        raw_buffer.use()
        self._programs.get("contact", {}).cover({**sky, "u_ground": self._place})
        soft_buffer.use()
        raw.use(Unit.GROUND)
        blur = {"u_chart": int(Unit.GROUND), "u_reach": _BLUR / sky["u_sky_columns"]}
        self._programs.get("soften", {}).cover(blur)

    def use(self, look: Look) -> dict[str, Any]:
        """Bind the chart, and return the uniforms for reading it."""
        _, (_, soft) = self._chart_pair(self._side)
        soft.use(Unit.GROUND)
        darkness = float(look.environment.ground_shadow)
        return {"u_ground": self._place, "u_chart": int(Unit.GROUND), "u_darkness": darkness}

    def draw(self, look: Look, viewpoint: Viewpoint, shading: Defines, uniforms: Mapping[str, Any]) -> None:
        """Over the solids. From below it does not show."""
        if not is_above(viewpoint, self._place[1]):
            return
        own = {
            "u_clip": viewpoint.clip_matrix.T,
            **self.use(look),
            "u_sky_light": look.light_from_above + np.mean(uniforms["u_ambient"]),
        }
        context = self._context
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.enable_direct(_DEPTH_CLAMP)  # The far plane is set for the shapes, and would cut shadows off.
        context.depth_func = "<="
        self._programs.get("ground", shading).cover({**uniforms, **own}, corners=4)
        context.depth_func = "<"
        context.disable_direct(_DEPTH_CLAMP)


def _chart(context: moderngl.Context, side: int) -> tuple[moderngl.Framebuffer, moderngl.Texture]:
    texture = context.texture((side, side), 1, dtype="f2")
    texture.repeat_x = texture.repeat_y = False
    return context.framebuffer(texture), texture
