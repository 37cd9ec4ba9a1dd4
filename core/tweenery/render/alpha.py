"""From colours that are multiplied by their opacity, as blending leaves them, to those of a `Picture`."""

from functools import cache

import numpy as np

from tweenery.render.renderer import Picture
from tweenery.spatial.colours import to_linear, to_srgb


def straightened(picture: Picture) -> Picture:
    """In place. The colours were multiplied as linear light, and then stored as sRGB."""
    alpha = picture[..., 3]
    partly = np.nonzero((alpha > 0) & (alpha < 255))
    pixels = picture[partly]
    pixels[:, :3] = _quotients()[pixels[:, 3:], pixels[:, :3]]
    picture[partly] = pixels
    return picture


@cache
def _quotients() -> Picture:
    """By opacity and level."""
    shares = np.arange(256) / 255
    return (255 * to_srgb(to_linear(shares) / np.maximum(shares, 1e-3)[:, None])).round().astype(np.uint8)
