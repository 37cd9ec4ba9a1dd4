"""The ground that only catches shadows. It is black, and as opaque as the share of its light that is lost."""

import math

import numpy as np

from tweenery.render.scanline.dressing import SPOT
from tweenery.render.scanline.layers import Crew, Layer, Screen
from tweenery.render.scanline.light import Light
from tweenery.render.scanline.overlays import loose_faces
from tweenery.render.scanline.shading import light_on_the_level
from tweenery.render.scanline.shadows import SkyShadow, past_sky_shadow
from tweenery.render.shadowing import ground_place, is_above
from tweenery.values import Floats, Records

_CHART = 48
"""Texels along its side for each column of the sky's maps."""
_STRIPS = 12
_CROWDING = 0.93
_BLUR = 0.055
"""A standard deviation as a share of the chart's width, if there were a single ray."""
_REACH = 60
"""In sizes of the shapes."""
_HALVES = np.array([[(-1, 0, -1), (1, 0, -1), (-1, 0, 1)], [(1, 0, 1), (-1, 0, 1), (1, 0, -1)]])


class Ground:
    """The shadow of the light from all round is charted once, on a disc that is finest in its middle."""

    def __init__(self, light: Light, sky: SkyShadow, casters: Floats, crew: Crew) -> None:
        from scipy.ndimage import gaussian_filter

        *middle, self._size = ground_place(light.look, casters)
        self._light, self._middle = light, np.array(middle)
        side = _CHART * math.isqrt(len(sky.weights))
        rows, columns = np.mgrid[:side, :side].reshape(2, -1)
        charted = (2 * np.stack([columns, rows], -1) + 1) / side - 1
        out = np.hypot(*charted.T)
        offsets = self._size * charted / (1 - _CROWDING * np.minimum(out, 1))[:, None]
        spots = _level_spots(self._middle + np.insert(offsets, 1, 0, axis=1), columns, rows)
        fading = np.clip((0.97 - out) / 0.22, 0, 1)
        spots["is_lit"], shares = fading > 0, np.empty((len(spots), 3), np.float32)
        strips = np.split(spots, _STRIPS), np.split(shares, _STRIPS)
        crew.each(lambda number: past_sky_shadow(strips[0][number], sky, 0.0, strips[1][number]), _STRIPS)
        # What stands on the ground keeps off more than its share, or thin feet would seem to float.
        kept = 1 - shares[:, 0] * (1 - shares[:, 2])
        kept = (kept * fading * fading * (3 - 2 * fading)).reshape(side, side)
        # The shadows along single rays run together, but deep shadow is near its caster and stays crisp.
        crisp, soft = (gaussian_filter(kept, share * _BLUR * _CHART) for share in (0.2, 1))
        self._chart = crisp + (soft - crisp) * (1 - kept) ** 2

    def layers(self, screen: Screen) -> list[Layer]:
        """From below it does not show."""
        from scipy.ndimage import map_coordinates

        light, look, corners = self._light, self._light.look, self._middle + _REACH * self._size * _HALVES
        sky_light = look.light_from_above + np.mean(light.ambient)

        def shader(fragments: Records) -> Floats:
            # The right angle of each half is its first corner.
            x, z = (fragments["weights"][:, 1:] * 2.0 - 1).T
            is_second = fragments["vertices"][:, 0] > 0
            x, z = np.where(is_second, -x, x) * _REACH, np.where(is_second, -z, z) * _REACH
            places = self._middle + self._size * np.stack([x, np.zeros_like(x), z], -1)
            spots = _level_spots(places, fragments["x"], fragments["y"])
            light_on_the_level(spots, light.lamps, light.shares(spots), lights := np.empty((len(spots), 2)))
            charted = np.array([z, x]) / (1 + _CROWDING * np.sqrt(x * x + z * z))
            texels = (charted + 1) * len(self._chart) / 2 - 0.5
            kept = sky_light * map_coordinates(self._chart, texels, order=1) + lights[:, 1]
            colours = np.zeros((len(spots), 4), np.float32)
            colours[:, 3] = (
                look.environment.ground_shadow * kept / np.maximum(sky_light + lights[:, 0], 1e-12)
            )
            return colours

        return (
            [screen.layer(loose_faces(screen, corners), shader)]
            if is_above(screen.viewpoint, self._middle[1])
            else []
        )


def _level_spots(places: Floats, columns: Floats, rows: Floats) -> Records:
    """With only what shadows need."""
    spots = np.empty(len(places), SPOT)
    spots["position"], spots["column"], spots["row"], spots["is_lit"] = places, columns, rows, True
    spots["facing"] = spots["normal"] = spots["to_eye"] = 0, 1, 0
    return spots
