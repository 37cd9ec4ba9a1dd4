"""The light from all round a shot, filtered beforehand so that shading only has to look it up."""

import math
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from tweenery.errors import RenderError, SceneError
from tweenery.render import latlong
from tweenery.render.radiance import radiance_of
from tweenery.render.studios import studio_picture
from tweenery.scene.look import Studio
from tweenery.scene.material import Image
from tweenery.values import Floats

_SHARPEST, _MIRROR, _MATT = 2048, 512, 32
"""Heights in texels."""
_ROUGHNESSES = 0.2, 0.4, 0.6, 0.8, 1.0
"""Of the glossy levels from the third on."""
_WIDEST_SPREAD = 0.6
_FROM_BELOW = 0.5
"""How much less often than its light deserves a direction under the horizon is chosen to cast a shadow."""


@dataclass(frozen=True, eq=False)
class Panorama:
    """Its pictures are (height, 2 * height, 3) float32 linear light, laid out as `latlong` says."""

    sharp: Floats
    """For the background."""
    glossy: tuple[Floats, ...]
    """What a surface reflects along its mirror direction. Each level is half as high as the one before.

    `glossy_level` says which to take; between two, mix them.
    """
    matt: Floats
    """By its normal, what a white, matt surface shows."""


class Rays(NamedTuple):
    """Towards the light, closer together where it is bright."""

    directions: Floats
    weights: Floats
    spreads: Floats
    """The radius in radians of the patch of sky that each stands for."""


def glossy_level(roughness: float) -> float:
    return min(10 * roughness, 1 + 5 * roughness)


@lru_cache(6)
def panorama_of(source: Image | Studio) -> Panorama:
    """A `RenderError` names a picture that cannot be decoded."""
    try:
        return _filtered(studio_picture(source) if isinstance(source, Studio) else radiance_of(source))
    except SceneError as error:
        name = source if isinstance(source, Studio) else source.name
        raise RenderError(f"the panorama {name!r} cannot be used: {error}") from error


@lru_cache(12)
def shadow_rays(panorama: Panorama, count: int) -> Rays:
    picture = panorama.glossy[1]
    height = len(picture)
    favour = np.where(np.arange(height) < height / 2, 1.0, _FROM_BELOW)
    chances = (picture.mean(-1) + 1e-9) * latlong.areas(height) * favour[:, None]
    # A Fibonacci lattice, drawn through the running sums of the rows, and then of one row.
    v = _drawn(chances.sum(1), (np.arange(count) + 0.5) / count)
    rows = np.minimum(v * height, height - 1).astype(int)
    shares = (0.5 + np.arange(count) * (5**0.5 - 1) / 2) % 1
    u = np.array([_drawn(chances[row], share) for row, share in zip(rows, shares, strict=True)])
    texels = chances.sum() / count / chances[rows, np.minimum(2 * height * u, 2 * height - 1).astype(int)]
    solid_angles = texels * latlong.areas(height)[rows, 0] * (np.pi / height) ** 2
    spreads = np.minimum(np.sqrt(solid_angles / np.pi), _WIDEST_SPREAD)
    return Rays(latlong.direction_at(u, v), 1 / favour[rows], spreads)


def _drawn(chances: Floats, shares: Floats) -> Floats:
    """Where, from 0 to 1, the running sum of some chances reaches shares of the whole."""
    sums = np.r_[0, chances.cumsum()]
    places: Floats = np.interp(shares, sums / sums[-1], np.linspace(0, 1, len(sums)))
    return places


def _filtered(picture: Floats) -> Panorama:
    # Enlarging by a whole number keeps the power of every texel.
    sharp = latlong.resized(picture, min(len(picture) * math.ceil(_MIRROR / len(picture)), _SHARPEST))
    levels = [latlong.resized(sharp, _MIRROR)]
    levels.append(halved := latlong.resized(levels[0], _MIRROR // 2))
    for roughness in _ROUGHNESSES:
        height = len(levels[-1]) // 2
        source = latlong.resized(halved, max(height, _MATT))
        levels.append(latlong.resized(latlong.convolved(source, partial(_highlight, roughness)), height))
    matt = latlong.convolved(latlong.resized(halved, 2 * _MATT), lambda cosine: np.maximum(cosine, 0))
    return Panorama(sharp, tuple(levels), latlong.resized(matt, _MATT))


def _highlight(roughness: float, cosine: Floats) -> Floats:
    """The GGX lobe of a surface that is seen head on, by the cosine between its normal and the light."""
    lobe: Floats = np.maximum(cosine, 0) / ((1 + cosine) / 2 * (roughness**4 - 1) + 1) ** 2
    return lobe
