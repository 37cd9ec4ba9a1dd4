"""The ground that only catches shadows. It is black, and as opaque as the share of its light that is lost."""

import math
from collections.abc import Callable

import numpy as np

from tweenery.render.look import Look
from tweenery.render.scanline.dressing import SPOT
from tweenery.render.scanline.layers import Crew, Layer, Screen
from tweenery.render.scanline.overlays import loose_faces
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

    def __init__(self, look: Look, sky: SkyShadow, casters: Floats, crew: Crew) -> None:
        from scipy.ndimage import gaussian_filter

        *middle, self._size = ground_place(look, casters)
        self._middle, self._darkness = np.array(middle), look.environment.ground_shadow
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
        crisp, soft = (gaussian_filter(kept, share * _BLUR * _CHART) for share in (0.5, 1))
        self._chart = crisp + (soft - crisp) * (1 - kept) ** 2

    def layers(self, screen: Screen, sky_light: float, lamplight: Callable[[Records], Floats]) -> list[Layer]:
        """From below it does not show. `lamplight` answers as `light_on_the_level` does."""
        if not is_above(screen.viewpoint, self._middle[1]):
            return []
        halves = self._middle + _REACH * self._size * _HALVES

        def shader(fragments: Records) -> Floats:
            places = np.einsum("ij,ijk->ik", fragments["weights"], halves[fragments["vertices"][:, 0] // 3])
            whole, kept = lamplight(_level_spots(places, fragments["x"], fragments["y"])).T
            colours = np.zeros((len(places), 4), np.float32)
            kept = kept + sky_light * self._charted(places)
            colours[:, 3] = self._darkness * kept / np.maximum(sky_light + whole, 1e-12)
            return colours

        return [screen.layer(loose_faces(screen, halves), shader)]

    def darken(self, spots: Records, shares: Floats) -> None:
        """Less light comes up from where it is in shadow. `shares` are those of `past_sky_shadow`."""
        places, normals, to_eye = spots["position"], spots["facing"], spots["to_eye"]
        mirrored = 2 * np.einsum("ij,ij->i", normals, to_eye)[:, None] * normals - to_eye
        shares[:, 0] *= 1 - (0.5 - 0.5 * normals[:, 1]) * self._shade(places, normals - (0, 1.5, 0))
        shares[:, 1] *= 1 - self._shade(places, mirrored)

    def _shade(self, places: Floats, rays: Floats) -> Floats:
        """How dark it is where each ray meets it."""
        heights, shades = places[:, 1] - self._middle[1], np.zeros(len(places))
        meets = (rays[:, 1] < -1e-3) & (heights >= 0)
        met = places[meets] - rays[meets] * (heights[meets] / rays[meets, 1])[:, None]
        shades[meets] = self._darkness * self._charted(met)
        return shades

    def _charted(self, places: Floats) -> Floats:
        from scipy.ndimage import map_coordinates

        z, x = ((places - self._middle) / self._size).T[::-2]
        charted = np.array([z, x]) / (1 + _CROWDING * np.sqrt(x * x + z * z))
        kept: Floats = map_coordinates(self._chart, (charted + 1) * len(self._chart) / 2 - 0.5, order=1)
        return kept


def _level_spots(places: Floats, columns: Floats, rows: Floats) -> Records:
    """With only what shadows need."""
    spots = np.empty(len(places), SPOT)
    spots["position"], spots["column"], spots["row"], spots["is_lit"] = places, columns, rows, True
    spots["facing"] = spots["normal"] = spots["to_eye"] = 0, 1, 0
    return spots
