"""Strips as bars on their layers' lanes."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.curves.keys import distinct_times
from tweenery.scene.animation import Layer, Presence, Strip, StripRef
from tweenery.scene.project import Project, strip_span
from tweenery_widgets import theme
from tweenery_widgets.clips.layer_list import LANE_HEIGHT, LayerList
from tweenery_widgets.key_editor.plot import TimePlot
from tweenery_widgets.key_editor.sheet import Sheet
from tweenery_widgets.node_names import clip_title
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import diamond, polygon, side_at
from tweenery_widgets.viewport.decorations import faded

_COLOURS = "#4f86c6", "#8a6fc4", "#3f9d8a", "#b5794a", "#b5608f", "#7f9a45"
_EDGE = 6.0
"""Pixels at each end of a strip that trim it."""
_MOST_MARKS = 400


class StripHit(NamedTuple):
    ref: StripRef
    side: int | None
    """0 on its beginning and 1 on its end."""


class StripPlot(TimePlot):
    def __init__(self, layers: LayerList) -> None:
        super().__init__()
        self._layers = layers
        self.chosen: StripRef | None = None
        layers.verticalScrollBar().valueChanged.connect(self.invalidate)

    def layer_at(self, at: Point) -> Layer | None:
        return next((layer for _, layer in self._layers.lanes_between(at[1], at[1]) if at[1] >= 0), None)

    def strip_at(self, at: Point) -> StripHit | None:
        """Ends come before middles, so that the end of a strip can be found under the one that follows."""
        if (layer := self.layer_at(at)) is None or (sheet := self.sheet) is None:
            return None
        hits = []
        for ref, strip, box in self._bars(sheet, layer, 0):
            edge = min(_EDGE, box.width() / 3)
            if box.left() <= at[0] <= box.right() and not sheet.frame.project.clips[strip.clip].grows:
                side = side_at(box, at[0], edge)
                hits.append(StripHit(ref, side))
        return max(
            reversed(hits), key=lambda hit: (hit.side is not None, hit.ref == self.chosen), default=None
        )

    def shift_vertically(self, pixels: float) -> None:
        self._layers.shift(pixels)

    def paint_keys(self, painter: QPainter, sheet: Sheet) -> None:
        (width, height), project = self.area, sheet.frame.project
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for y, layer in self._layers.lanes_between(0, height):
            painter.setOpacity(1)
            painter.fillRect(QRectF(0, y, width, LANE_HEIGHT - 1), faded(theme.TEXT, 0.04))
            painter.setOpacity(0.35 if layer.muted or sheet.frame.shot.opened else 1)
            bars = list(self._bars(sheet, layer, y))
            for (ref, strip, box), presence in zip(bars, layer.presences, strict=True):
                if project.clips[strip.clip].grows:
                    self._paint_own_keys(painter, project, strip, box)
                else:
                    self._paint_strip(painter, project, strip, presence, box, ref == self.chosen)
            ends = [box.left() for _, _, box in bars[1:]] + [math.inf]
            for (_, strip, box), presence, end in zip(bars, layer.presences, ends, strict=False):
                if not project.clips[strip.clip].grows:
                    self._paint_title(painter, project, strip, presence, box, end)

    def _bars(self, sheet: Sheet, layer: Layer, y: float) -> Iterator[tuple[StripRef, Strip, QRectF]]:
        """In the order in which they begin."""
        for place, strip in sorted(enumerate(layer.strips), key=lambda pair: pair[1].limits[0]):
            left, right = self._seen(strip_span(sheet.frame.project, sheet.frame.shot, strip))
            yield StripRef(layer.id, place), strip, QRectF(left, y + 2, max(right - left, 3), LANE_HEIGHT - 5)

    def _seen(self, times: tuple[float, ...]) -> list[float]:
        """Pixels, no further outside the plot than painting can cope with."""
        xs: list[float] = np.clip(self.x_of(times), -1e5, 1e5).tolist()
        return xs

    def _paint_strip(
        self, painter: QPainter, project: Project, strip: Strip, presence: Presence, box: QRectF, chosen: bool
    ) -> None:
        clip, colour = project.clips[strip.clip], _COLOURS[strip.clip % len(_COLOURS)]
        rises, risen, falls, fallen = self._seen(presence)
        middle = box.center().y()
        painter.setPen(QPen(faded(colour, 0.8), 1.5, Qt.PenStyle.DotLine))
        painter.drawLines([QLineF(max(rises, 0), middle, box.left(), middle)] * (rises < box.left() - 1))
        painter.drawLines(
            [QLineF(box.right(), middle, min(fallen, self.area[0]), middle)] * (fallen > box.right() + 1)
        )
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(colour, 0.3))
        painter.drawRoundedRect(box, 3, 3)
        left, right, top, bottom = box.left(), box.right(), box.top(), box.bottom()
        corners = [(rises, bottom), (risen, top), (falls, top), (fallen, bottom)]
        painter.setBrush(faded(colour, 0.9))
        painter.drawPolygon(polygon(np.clip(corners, (left, top), (right, bottom))))
        painter.setPen(QPen(faded(theme.SUNKEN, 0.7), 1))
        first, last = self._seen(strip.first_round(clip))
        if (length := last - first) > 4 and strip.loop:
            rounds = np.arange(
                math.ceil((max(left, 0) - first) / length), (min(right, self.area[0]) - first) / length
            )
            seams = (first + rounds * length).tolist()
        else:
            seams = [first, last]
        painter.drawLines([QLineF(x, top, x, bottom) for x in seams if left + 2 < x < right - 2])
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(theme.KEYED), 1.5) if chosen else QPen(QColor(theme.SUNKEN), 1))
        painter.drawRoundedRect(box, 3, 3)

    def _paint_title(
        self, painter: QPainter, project: Project, strip: Strip, presence: Presence, box: QRectF, end: float
    ) -> None:
        notes = [f"{abs(strip.speed):.3g}×"] * (abs(strip.speed) != 1) + ["reversed"] * (strip.speed < 0)
        title = " · ".join([clip_title(project, strip.clip), *notes])
        last_fit = min(box.right(), end) - self.fontMetrics().horizontalAdvance(title) - 12
        left = max(box.left(), min(self._seen(presence)[1], box.center().x(), last_fit), 0) + 6
        room = QRectF(left, box.top(), min(box.right(), max(end, left + 60)) - left - 3, box.height())
        painter.setPen(QColor("white"))
        shown = self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(room.width()))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, shown)

    def _paint_own_keys(self, painter: QPainter, project: Project, strip: Strip, box: QRectF) -> None:
        times = distinct_times(track.times for track in project.clips[strip.clip].tracks.values())
        xs = np.unique(self.x_of(strip.shot_time(times)).round().clip(-9, self.area[0] + 9))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.MUTED))
        for x in xs[:: 1 + len(xs) // _MOST_MARKS].tolist():
            painter.drawPolygon(diamond(x, box.center().y(), 4))
