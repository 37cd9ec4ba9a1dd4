"""All the light of a frame: its lamps, its surroundings, and the depth maps for their shadows."""

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.render import shadowing
from tweenery.render.lighting import Lamp, lighting_of, shadow_viewpoints
from tweenery.render.look import look_of
from tweenery.render.scanline.casters import Casters
from tweenery.render.scanline.ground import Ground
from tweenery.render.scanline.layers import Layer, Screen
from tweenery.render.scanline.pooling import pooled
from tweenery.render.scanline.shading import BLOCK, lamp_table, light_on_the_level, shade
from tweenery.render.scanline.shadows import LampShadow, SkyShadow, past_lamp_shadow, past_sky_shadow
from tweenery.render.scanline.surroundings import surround
from tweenery.render.toning import toned
from tweenery.scene.look import ToneCurve
from tweenery.scene.models import LightKind
from tweenery.values import Bools, Floats, Records

_SKY_LIFT = 1.8
"""Texels."""


class Light:
    """No map depends on the viewpoint, so the views of one frame can share this."""

    def __init__(self, frame: Frame, casting: Casters, is_fine: bool) -> None:
        self.look, lighting = look_of(frame), lighting_of(frame)
        self._lamps, self._ambient = lamp_table(lighting.lamps), tuple(lighting.ambient.tolist())
        self._taps = 4 if is_fine else 1
        self._shadows: list[LampShadow] = []
        self._sky: SkyShadow | None = None
        self._ground: Ground | None = None
        boxes, casters, crew = casting.boxes, casting.casters, casting.crew
        if not casters.any():
            return
        for lamp in lighting.lamps[: lighting.shadowing]:
            own = shadowing.lamp_casters(lamp, boxes, casters)
            self._shadows.append(_lamp_shadow(lamp, casting, own, shadowing.map_side(lighting.shadowing)))
        if self.look.panorama is not None or self.look.environment.ground:
            columns = shadowing.sky_columns(self.look, lighting, casting.triangles, is_fine, is_software=True)
            sky = shadowing.sky_views(self.look, columns, boxes, casters)
            maps, _ = casting.depth_maps(sky.casters, sky.viewpoints, shadowing.SKY_TILE, shadowing.SKY_TILE)
            axes = np.array(
                [(viewpoint.matrix[:3, :3] * (1, -1, 1)).T for viewpoint in sky.viewpoints], order="C"
            )
            weights, spreads = (np.array(numbers, np.float64) for numbers in sky.rays[1:])
            x, y, z = sky.middle.tolist()
            self._sky = SkyShadow(maps, axes, weights, spreads, (x, y, z, sky.radius))
            if self.look.environment.ground:
                self._ground = Ground(self.look, self._sky, boxes[casters], crew)

    def colours(self, spots: Records) -> Floats:
        """(spots, 4) as they are shown."""
        look, colours = self.look, np.empty((len(spots), 4), np.float32)
        studio = float(look.environment.studio) if look.panorama is None else -1.0
        if look.panorama is not None:
            surround(spots, look)
        if look.panorama is not None and self._sky is not None and len(spots):
            past_sky_shadow(spots, self._sky, _SKY_LIFT, shares := np.empty((len(spots), 3), np.float32))
            shares = pooled(spots, shares)
            if self._ground is not None:
                self._ground.darken(spots, shares)
            # Shapes hand some of the light on that they keep off, and the paler they are, the more.
            shares += (1 - shares) * (0.1 + 0.25 * np.minimum(spots["base"].max(1, keepdims=True), 1))
            spots["matt"] *= shares[:, :1]
            spots["glossy"] *= shares[:, 1:2]
        is_toned = look.gain != 1 or look.environment.tone_curve is not ToneCurve.NONE
        most, scratch = 1e20 if is_toned else 1.0, np.empty(1, BLOCK)
        shade(spots, self._lamps, self._shares(spots), studio, self._ambient, most, scratch, colours)
        if is_toned:
            shown = toned(colours[:, :3], look.gain, look.environment.tone_curve)
            np.copyto(colours[:, :3], shown, where=spots["is_lit"][:, None])
        return colours

    def ground(self, screen: Screen) -> list[Layer]:
        """If there is one to see."""

        def lamplight(spots: Records) -> Floats:
            light_on_the_level(spots, self._lamps, self._shares(spots), lights := np.empty((len(spots), 2)))
            return lights

        sky_light = self.look.light_from_above + sum(self._ambient) / 3
        return [] if self._ground is None else self._ground.layers(screen, sky_light, lamplight)

    def _shares(self, spots: Records) -> Floats:
        """(spots, lamps that cast shadows): how much of their light gets there."""
        shares = np.empty((len(spots), len(self._shadows)), np.float32)
        for lamp, shadow in enumerate(self._shadows):
            past_lamp_shadow(spots, shadow, self._taps, lamp, shares)
        return shares


def _lamp_shadow(lamp: Lamp, casting: Casters, casters: Bools, cell: int) -> LampShadow:
    boxes = casting.boxes[casters]
    viewpoints = shadow_viewpoints(lamp, boxes, cell)
    side = cell if len(viewpoints) == 1 else cell // 3
    is_sun = lamp.light.kind is LightKind.DIRECTIONAL
    source = np.r_[-lamp.direction, 0] if is_sun else np.r_[lamp.position, 1]
    near, further = (2 * viewpoints[0].half_height([0.0, 1.0]) / side).tolist()
    lens = map(float, shadowing.lamp_lens(lamp, viewpoints[0], boxes))
    maps, lenses = casting.depth_maps(casters, viewpoints, side, cell)
    return LampShadow(maps, lenses, tuple(source.tolist()), (near, further - near), *lens)
