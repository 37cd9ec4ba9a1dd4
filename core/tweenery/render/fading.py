"""The fade of a whole picture. It mixes colours as they are shown, so that it looks even from end to end."""

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.render.renderer import Picture
from tweenery.spatial.colours import to_srgb


def faded(picture: Picture, frame: Frame) -> Picture:
    if (share := min(float(frame.value(frame.shot.id, "fade")[0]), 1.0)) <= 0:
        return picture
    colour = np.r_[255 * to_srgb(frame.value(frame.shot.id, "fade_colour")), 255]
    levels = (np.arange(256)[:, None] * (1 - share) + colour * share).round().astype(np.uint8)
    return np.stack([levels[:, channel].take(picture[..., channel]) for channel in range(4)], -1)
