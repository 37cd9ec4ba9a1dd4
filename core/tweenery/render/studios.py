"""The panoramas of the studio presets. Each shows a white, matt ball a little darker than white."""

import numpy as np

from tweenery.render.latlong import direction_at, directions
from tweenery.scene.look import Studio
from tweenery.spatial import transforms
from tweenery.values import Floats, Vector

_HEIGHT = 512
_WARM, _COOL, _WHITE = (1.0, 0.96, 0.9), (0.9, 0.95, 1.0), (1.0, 1.0, 1.0)


def studio_picture(studio: Studio) -> Floats:
    """Linear light by latitude and longitude. For the plain studio it is only a likeness of the formula."""
    return _PAINTERS[studio](directions(_HEIGHT)).astype(np.float32)


def _plain(towards: Floats) -> Floats:
    return _by_height(towards, {-0.1: (0.16, 0.15, 0.14), 0.1: (0.42, 0.44, 0.48)})


def _soft_boxes(towards: Floats) -> Floats:
    room = {-1: (0.3, 0.3, 0.3), -0.25: (0.26, 0.26, 0.265), 0.1: (0.13, 0.135, 0.145), 1: (0.2, 0.2, 0.21)}
    return (
        _by_height(towards, room)
        + _box(towards, (-38, 38), (44, 36), 6.0, _WARM)
        + _box(towards, (72, 14), (26, 52), 1.9, _COOL)
        + _box(towards, (-150, 26), (12, 56), 5.0, _WHITE)
        + _box(towards, (150, 72), (44, 30), 2.6, _WHITE)
    )


def _white_tent(towards: Floats) -> Floats:
    cloth = {-1: (0.6, 0.6, 0.6), -0.1: (0.52, 0.52, 0.52), 0.15: (0.66, 0.66, 0.67), 1: (0.85, 0.85, 0.85)}
    # Black cards give metal its edges.
    cards = sum(_box(towards, (side, 8), (16, 60), 0.85, _WHITE) for side in (-105, 115))
    return _by_height(towards, cloth) * (1 - cards) + _box(towards, (-25, 52), (56, 40), 1.5, _WHITE)


def _dark_stage(towards: Floats) -> Floats:
    return (
        _by_height(towards, {-1: (0.03, 0.03, 0.032), 0: (0.012, 0.012, 0.015), 1: (0.02, 0.02, 0.024)})
        + _box(towards, (-118, 18), (12, 64), 13.0, _COOL)
        + _box(towards, (132, 18), (12, 64), 13.0, _WARM)
        + _box(towards, (-10, 62), (56, 20), 6.5, _WHITE)
        + _box(towards, (20, 8), (50, 30), 0.5, _WHITE)
    )


def _daylight(towards: Floats) -> Floats:
    land = {-1: (0.2, 0.18, 0.14), -0.06: (0.27, 0.26, 0.22)}
    sky = {0.01: (0.66, 0.72, 0.8), 0.25: (0.3, 0.45, 0.75), 1: (0.14, 0.26, 0.58)}
    return _by_height(towards, land | sky) + _sun(towards, (-40, 48), 2.3, (1.0, 0.93, 0.8))


def _sunset(towards: Floats) -> Floats:
    land = {-1: (0.07, 0.055, 0.045), -0.05: (0.13, 0.09, 0.07)}
    sky = {0.01: (0.85, 0.45, 0.25), 0.16: (0.48, 0.33, 0.36), 0.45: (0.2, 0.22, 0.4), 1: (0.1, 0.15, 0.33)}
    return _by_height(towards, land | sky) + _sun(towards, (-60, 17), 2.6, (1.0, 0.58, 0.28))


def _by_height(towards: Floats, colours: dict[float, Vector]) -> Floats:
    """A gradient through colours at some sines of the elevation."""
    heights = towards[:, :1, 1]
    return np.ones_like(towards) * np.stack(
        [np.interp(heights, list(colours), channel) for channel in zip(*colours.values(), strict=True)], -1
    ).astype(np.float32)


def _aim(place: tuple[float, float]) -> Floats:
    """From degrees to the right of +Z, where a camera usually stands, and degrees above the horizon."""
    return direction_at(np.array(1 - place[0] / 360), np.array(0.5 - place[1] / 180))


def _box(
    towards: Floats, place: tuple[float, float], size: tuple[float, float], light: float, colour: Vector
) -> Floats:
    """A rectangle some degrees wide and high, with soft edges, and brightest in its middle."""
    own = towards @ transforms.look_at(_aim(place), (0, 0, 0))[:3, :3].astype(np.float32)
    x, y = (
        np.abs(own[..., axis]) / np.maximum(own[..., 2], 1e-3) / float(np.tan(np.radians(side / 2)))
        for axis, side in enumerate(size)
    )
    edge = np.clip((1.06 - np.maximum(x, y)) / 0.12, 0, 1)
    lit: Floats = edge * edge * (3 - 2 * edge) * (1.15 - 0.22 * np.minimum(x * x + y * y, 2))
    return lit[..., None] * np.multiply(colour, light, dtype=np.float32)


def _sun(towards: Floats, place: tuple[float, float], intensity: float, colour: Vector) -> Floats:
    """As strong as a directional light of that intensity, with a glow round it."""
    away, spread = 1 - towards @ _aim(place).astype(np.float32), 4e-4
    lit: Floats = intensity / (2 * np.pi * spread) * np.exp(-away / spread) + 0.5 * np.exp(-away / 0.04)
    return lit[..., None] * np.array(colour, np.float32)


_PAINTERS = {
    Studio.PLAIN: _plain,
    Studio.SOFT_BOXES: _soft_boxes,
    Studio.WHITE_TENT: _white_tent,
    Studio.DARK_STAGE: _dark_stage,
    Studio.DAYLIGHT: _daylight,
    Studio.SUNSET: _sunset,
}
