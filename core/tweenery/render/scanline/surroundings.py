"""A panorama, as the light on spots and as what stands behind them."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.kernel import kernel
from tweenery.render import latlong
from tweenery.render.look import Look
from tweenery.render.panorama import Panorama
from tweenery.render.toning import toned
from tweenery.values import Floats, Ints, Records, Vector

_SMOOTH_HEIGHT = 256


class _Pictures(NamedTuple):
    texels: Floats
    """(texels, 3)."""
    starts: Ints
    heights: Ints


def surround(spots: Records, look: Look) -> None:
    """Fill in their `matt` and `glossy` from the look's panorama."""
    turn = look.turn[0, 0], look.turn[2, 0]
    _in_a_panorama(spots, _lighting(look.panorama), turn, float(look.environment.studio))


class Backdrop:
    """A look's panorama as a viewpoint sees it."""

    def __init__(self, look: Look, viewpoint: Viewpoint, size: tuple[int, int]) -> None:
        self._look, self._width = look, size[0]
        level, self._share = divmod(float(look.background_level), 1)
        self._pictures = _background(look.panorama, int(level))
        to_lens = [[2 / size[0], 0, 1 / size[0] - 1], [0, 2 / size[1], 1 / size[1] - 1], [0, 0, 1]]
        self._rays = look.background_rays(viewpoint) @ np.array(to_lens)

    def __call__(self, rows: slice) -> Floats:
        """(rows, width, 4)."""
        colours, environment = (
            np.ones((rows.stop - rows.start, self._width, 4), np.float32),
            self._look.environment,
        )
        _behind(self._pictures, self._share, self._rays, rows.start, colours)
        colours[..., :3] = toned(
            colours[..., :3], environment.studio * self._look.gain, environment.tone_curve
        )
        return colours


@lru_cache(2)
def _lighting(panorama: Panorama) -> _Pictures:
    return _joined([panorama.matt, *panorama.glossy])


@lru_cache(2)
def _background(panorama: Panorama, level: int) -> _Pictures:
    """That level and the next."""
    finer = _smoothed(panorama.glossy[level]) if level else panorama.sharp
    return _joined([finer, _smoothed(panorama.glossy[min(level + 1, len(panorama.glossy) - 1)])])


def _smoothed(picture: Floats) -> Floats:
    """A level is magnified so much that its texels would show. This is as wide as a cubic B-spline."""
    from scipy.ndimage import gaussian_filter

    height = max(2 * len(picture), _SMOOTH_HEIGHT)
    spread = height / len(picture) / math.sqrt(6)
    finer = latlong.looked_up(picture, latlong.directions(height)).astype(np.float32)
    smooth: Floats = gaussian_filter(finer, (spread, spread, 0), mode=("nearest", "wrap", "nearest"))
    return smooth


def _joined(pictures: Sequence[Floats]) -> _Pictures:
    heights = np.array([len(picture) for picture in pictures])
    texels = np.concatenate([picture.reshape(-1, 3) for picture in pictures], dtype=np.float32)
    return _Pictures(texels, (2 * heights**2).cumsum() - 2 * heights**2, heights)


@kernel
def _in_a_panorama(spots: Records, pictures: _Pictures, turn: tuple[float, float], strength: float) -> None:
    """`pictures` are the matt one and then the glossy levels; `turn` is a cosine and a sine."""
    (cosine, sine), texels = turn, pictures.texels
    for spot in spots:
        if not spot.is_lit:
            for i in range(3):  # Shadows multiply these too, and the memory may hold anything.
                spot.matt[i] = spot.glossy[i] = 0
            continue
        x, y, z = spot.normal[0], spot.normal[1] * 1.0, spot.normal[2]
        u, v = _place(cosine * x - sine * z, y, sine * x + cosine * z)
        matt = _looked_up(texels, pictures.starts[0], pictures.heights[0], u, v)
        x, y, z = _mirrored(spot.normal, spot.to_eye)
        u, v = _place(cosine * x - sine * z, y, sine * x + cosine * z)
        roughness = max(spot.roughness, 0.06)
        level = 1 + min(10 * roughness, 1 + 5 * roughness)
        at = min(int(level), len(pictures.starts) - 2)
        finer = _looked_up(texels, pictures.starts[at], pictures.heights[at], u, v)
        coarser = _looked_up(texels, pictures.starts[at + 1], pictures.heights[at + 1], u, v)
        for i in range(3):
            spot.matt[i] = strength * matt[i]
            spot.glossy[i] = strength * (finer[i] + (coarser[i] - finer[i]) * (level - at))


@kernel
def _behind(pictures: _Pictures, share: float, rays: Floats, top: int, colours: Floats) -> None:
    """`share` is that of the second picture. `rays` go from (column, row, 1) to a direction."""
    for row in range(len(colours)):
        for column in range(colours.shape[1]):
            x = rays[0, 0] * column + rays[0, 1] * (top + row) + rays[0, 2]
            y = rays[1, 0] * column + rays[1, 1] * (top + row) + rays[1, 2]
            z = rays[2, 0] * column + rays[2, 1] * (top + row) + rays[2, 2]
            u, v = _place(x, y, z)
            finer = coarser = _looked_up(pictures.texels, pictures.starts[0], pictures.heights[0], u, v)
            if share > 0:
                coarser = _looked_up(pictures.texels, pictures.starts[1], pictures.heights[1], u, v)
            for i in range(3):
                colours[row, column, i] = finer[i] + (coarser[i] - finer[i]) * share


@kernel
def _mirrored(normal: Floats, to_eye: Floats) -> Vector:
    twice = 2.0 * (normal[0] * to_eye[0] + normal[1] * to_eye[1] + normal[2] * to_eye[2])
    return twice * normal[0] - to_eye[0], twice * normal[1] - to_eye[1], twice * normal[2] - to_eye[2]


@kernel
def _place(x: float, y: float, z: float) -> tuple[float, float]:
    """Shares of the width and of the height, as `latlong` lays them out. NaN gives the corner."""
    u = 0.5 + math.atan2(np.float32(x), np.float32(-z)) / (2 * math.pi)
    v = math.atan2(np.float32(math.sqrt(x * x + z * z)), np.float32(y)) / math.pi
    return (min(u, 1.0), v) if u >= 0 and v >= 0 else (0.0, 0.0)


@kernel
def _looked_up(texels: Floats, start: int, height: int, u: float, v: float) -> Vector:
    width, x, y = 2 * height, 2 * height * u + 0.5, min(max(height * v - 0.5, 0.0), height - 1)
    left, right = int(x) - 1 if x >= 1 else width - 1, int(x) if x < width else 0
    upper, lower = start + int(y) * width, start + min(int(y) + 1, height - 1) * width
    across, down, red, green, blue = x - int(x), y - int(y), 0.0, 0.0, 0.0
    for tap in range(4):
        at = np.uint64((lower if tap & 2 else upper) + (right if tap & 1 else left))
        weight = (down if tap & 2 else 1 - down) * (across if tap & 1 else 1 - across)
        red, green, blue = (
            red + weight * texels[at, 0],
            green + weight * texels[at, 1],
            blue + weight * texels[at, 2],
        )
    return red, green, blue
