"""The fade of a whole picture. It mixes colours as they are shown, so that it looks even from end to end."""

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.render.renderer import Picture
from tweenery.spatial.colours import to_srgb


def faded(picture: Picture, frame: Frame, transparent: bool = False) -> Picture:
    """The fade colour is laid over the picture, so a `transparent` one grows opaque."""
    if (share := min(float(frame.value(frame.shot.id, "fade")[0]), 1.0)) <= 0:
        return picture
    colour = np.r_[255 * to_srgb(frame.value(frame.shot.id, "fade_colour")), 255]
    if transparent:
        kept = picture[..., 3:] * np.float32((1 - share) / 255)
        mixed = (picture * kept + (colour * share).astype(np.float32)) / (kept + share)
        mixed[..., 3:] = 255 * (kept + share)
        covered: Picture = mixed.round().astype(np.uint8)
        return covered
    levels = (np.arange(256)[:, None] * (1 - share) + colour * share).round().astype(np.uint8)
    return np.stack([levels[:, channel].take(picture[..., channel]) for channel in range(4)], -1)
