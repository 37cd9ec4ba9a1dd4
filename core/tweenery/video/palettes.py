"""Choosing 255 colours for a run of pictures, with FFmpeg's filters."""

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
_TICK = Fraction(1)


class Palette:
    """It is made for one picture, and serves the next ones for as long as they look as good in it."""

    def __init__(self, picture: Picture) -> None:
        """Pictures are (height, width, 3) here."""
        import av

        maker = av.filter.Graph()
        maker.link_nodes(_source(maker, _frame(picture)), maker.add("palettegen"), maker.add("buffersink"))
        maker.configure()
        maker.push(_frame(picture))
        maker.push(None)
        swatches = maker.vpull()
        self._graph = graph = av.filter.Graph()
        self._pictures, colours = _source(graph, _frame(picture)), _source(graph, swatches)
        # An ordered dither holds still from frame to frame, where a diffused one would crawl.
        user = graph.add("paletteuse", "dither=bayer:bayer_scale=4")
        self._pictures.link_to(user)
        colours.link_to(user, 0, 1)
        user.link_to(graph.add("buffersink"))
        graph.configure()
        colours.push(swatches)
        colours.push(None)
        self.colours: Picture = swatches.to_ndarray(format="rgb24").reshape(256, 3).astype(np.uint8)
        self._count = 0
        self.first = self._nearest(picture)
        """The indices for its own picture."""
        self._allowed = _LEEWAY * self._errors(picture, self.first) + _NOTICEABLE

    def indices(self, picture: Picture) -> Picture | None:
        """(height, width), or None if the picture needs other colours."""
        indices = self._nearest(picture)
        return indices if (self._errors(picture, indices) <= self._allowed).all() else None

    def _nearest(self, picture: Picture) -> Picture:
        self._pictures.push(_frame(picture, self._count))
        self._count += 1
        indices: Picture = self._graph.vpull().to_ndarray()[0].astype(np.uint8)
        return indices

    def _errors(self, picture: Picture, indices: Picture) -> Floats:
        errors = np.abs(self.colours.take(indices, 0).astype(np.int16) - picture)
        return np.array([errors.mean(), errors.max()])


def _frame(picture: Picture, number: int = 0) -> "VideoFrame":
    import av

    frame = av.VideoFrame.from_ndarray(picture, "rgb24")
    frame.pts, frame.time_base = number, _TICK
    return frame


def _source(graph: "Graph", like: "VideoFrame") -> "FilterContext":
    return graph.add_buffer(width=like.width, height=like.height, format=like.format, time_base=_TICK)
