"""Writing a GIF a frame at a time. Each frame holds only the pixels that have changed."""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from tweenery.atomic import replacing_unseen
from tweenery.render.renderer import Picture
from tweenery.video.palettes import CLEAR, Palette
from tweenery.video.sinks import Sink

GIF_RATE = 50
"""Frames a second at most. Browsers show a frame of less than two hundredths of a second for ten."""

_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_EIGHT_BITS, _LEAVE_IN_PLACE = 0x70, 1


@contextmanager
def gif_sink(path: Path, size: tuple[int, int], fps: Fraction, count: int) -> Iterator[Sink]:
    """For `count` frames. Each begins on the nearest hundredth of a second, so rounding never adds up."""
    rate = min(fps, Fraction(GIF_RATE))
    total = max(math.floor(count * rate / fps), 1)
    with replacing_unseen(path) as scratch, scratch.open("wb") as file:
        frames, taken, written = _Frames(file, size), 0, 0

        def write(_: int, picture: Picture) -> None:
            nonlocal taken, written
            taken += 1
            if written < total and written / rate < taken / fps:
                begin, written = written / rate, written + 1
                end = written / rate if written < total else count / fps
                frames.add(picture, max(round(100 * end) - round(100 * begin), 100 // GIF_RATE))

        yield write
        file.write(b";")


class _Frames:
    def __init__(self, file: BinaryIO, size: tuple[int, int]) -> None:
        self._file = file
        self._palette = Palette(size)
        self._shown = np.zeros(size[::-1], np.uint8)
        file.write(b"GIF89a" + struct.pack("<HHBBB", *size, _EIGHT_BITS, 0, 0) + _FOR_EVER)

    def add(self, picture: Picture, hundredths: int) -> None:
        colours = np.ascontiguousarray(picture[..., :3])
        if (indices := self._palette.indices(colours)) is not None:
            changed = indices != self._shown
            image = Image.fromarray(np.where(changed, indices, CLEAR))
            box = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
            image, corner, options = image.crop(box), box[:2], {"transparency": CLEAR}
        else:
            indices = self._palette.fit(colours)
            image, corner, options = Image.fromarray(indices), (0, 0), {}
        self._shown = indices
        image.putpalette(self._palette.colours.tobytes())
        blocks = GifImagePlugin.getdata(
            image,
            corner,
            duration=10 * hundredths,
            disposal=_LEAVE_IN_PLACE,
            include_color_table=True,
            **options,
        )
        self._file.writelines(blocks)
