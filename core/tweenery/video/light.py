"""Averaging pictures as a sensor would: over the time that a shutter is open, and over a pixel's area."""

from collections.abc import Iterable

import numpy as np

from tweenery.kernel import kernel
from tweenery.render.renderer import Picture
from tweenery.spatial.colours import to_linear, to_srgb
from tweenery.values import Floats

_LINEAR = to_linear(np.arange(256) / 255).astype(np.float32)
_STEPS = 2**14
"""Of linear light. The darkest levels of sRGB lie five steps apart."""
_SHOWN = np.rint(255 * to_srgb(np.arange(_STEPS + 1) / _STEPS)).astype(np.uint8)


def mean_light(pictures: Iterable[Picture], size: tuple[int, int], transparent: bool) -> Picture:
    """The mean of some pictures, which are a whole number of times as large as `size`."""
    width, height = size
    total, count = np.zeros((height, width, 4), np.float32), 0
    for picture in pictures:
        scale = len(picture) // height
        _add(total, picture.reshape(height, scale, width, scale, 4), transparent, _LINEAR)
        count += scale**2
    mean = np.zeros(total.shape, np.uint8)
    _show(mean, total, count, _SHOWN)
    return mean


@kernel
def _add(total: Floats, blocks: Picture, transparent: bool, linear: Floats) -> None:
    """Colours count by their opacity, so that what cannot be seen does not tint an edge."""
    height, scale, width = blocks.shape[:3]
    for y in range(height):
        for row in range(scale):
            for x in range(width):
                for column in range(scale):
                    opacity = np.float32(blocks[y, row, x, column, 3] / 255 if transparent else 1)
                    for channel in range(3):
                        total[y, x, channel] += opacity * linear[blocks[y, row, x, column, channel]]
                    total[y, x, 3] += opacity


@kernel
def _show(picture: Picture, total: Floats, count: int, levels: Picture) -> None:
    for y in range(total.shape[0]):
        for x in range(total.shape[1]):
            cover = total[y, x, 3]
            if cover > 0:
                for channel in range(3):
                    light = min(total[y, x, channel] / cover, 1.0)
                    picture[y, x, channel] = levels[int(light * _STEPS + 0.5)]
                picture[y, x, 3] = int(255 * cover / count + 0.5)
