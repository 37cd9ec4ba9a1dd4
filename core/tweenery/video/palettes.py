"""Choosing 255 colours for a run of pictures, with FFmpeg's filters."""

import itertools
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from tweenery.render.renderer import Picture
from tweenery.values import Floats

if TYPE_CHECKING:
    from av import VideoFrame
    from av.filter import Graph
    from av.filter.context import FilterContext

CLEAR = 255
"""The index that no colour has."""

_LEEWAY = 1.25
_NOTICEABLE = np.array([0.25, 12])
"""Levels of 255, in the mean error and in the worst."""
_SWATCHES = 16, 16
"""The size of the picture in which the filters pass a palette."""
_TICK = Fraction(1)


class Palette:
    """It is fitted to one picture, and serves the next ones for as long as they look as good in it.

    Its two filter graphs last for the whole film, since PyAV's wait for the garbage collector.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        import av

        self._maker = maker = av.filter.Graph()
        generator = maker.add("palettegen", "stats_mode=single")
        maker.link_nodes(_source(maker, size, "rgb24"), generator, maker.add("buffersink")).configure()
        self._user = user = av.filter.Graph()
        self._pictures, self._palettes = _source(user, size, "rgb24"), _source(user, _SWATCHES, "rgba")
        # An ordered dither holds still from frame to frame, where a diffused one would crawl.
        mapper = user.add("paletteuse", "new=1:dither=bayer:bayer_scale=4")
        self._palettes.link_to(mapper, 0, 1)
        user.link_nodes(self._pictures, mapper, user.add("buffersink")).configure()
        self._swatches: Picture = np.zeros((*_SWATCHES, 4), np.uint8)
        self._allowed: Floats | None = None
        self._ticks = itertools.count()

    @property
    def colours(self) -> Picture:
        """(256, 3)."""
        return self._swatches.reshape(-1, 4)[:, :3]

    def fit(self, picture: Picture) -> Picture:
        """Take the colours of a (height, width, 3) picture, and return its (height, width) indices."""
        self._maker.push(_frame(picture, "rgb24", next(self._ticks)))
        self._swatches = self._maker.vpull().to_ndarray(format="rgba").astype(np.uint8)
        indices = self._nearest(picture)
        self._allowed = _LEEWAY * self._errors(picture, indices) + _NOTICEABLE
        return indices

    def indices(self, picture: Picture) -> Picture | None:
        """None if the picture needs other colours."""
        if self._allowed is None:
            return None
        indices = self._nearest(picture)
        return indices if (self._errors(picture, indices) <= self._allowed).all() else None

    def _nearest(self, picture: Picture) -> Picture:
        tick = next(self._ticks)
        self._palettes.push(_frame(self._swatches, "rgba", tick))
        self._pictures.push(_frame(picture, "rgb24", tick))
        indices: Picture = self._user.vpull().to_ndarray()[0].astype(np.uint8)
        return indices

    def _errors(self, picture: Picture, indices: Picture) -> Floats:
        errors = np.abs(self.colours.take(indices, 0).astype(np.int16) - picture)
        return np.array([errors.mean(), errors.max()])


def _frame(picture: Picture, pixels: str, tick: int) -> "VideoFrame":
    import av

    frame = av.VideoFrame.from_ndarray(picture, pixels)
    frame.pts, frame.time_base = tick, _TICK
    return frame


def _source(graph: "Graph", size: tuple[int, int], pixels: str) -> "FilterContext":
    import av

    return graph.add_buffer(width=size[0], height=size[1], format=av.VideoFormat(pixels), time_base=_TICK)
