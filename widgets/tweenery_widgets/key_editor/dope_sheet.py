"""Keys as diamonds, a row for each node and property."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap

from tweenery.curves.keys import among
from tweenery.scene.track_list import Pick, Picks, TrackRef
from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.key_editor.plot import REACH, KeyPlot
from tweenery_widgets.key_editor.rows import ROW_HEIGHT, RowList
from tweenery_widgets.key_editor.sheet import Hit, KeyHit, Sheet, SheetRow
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import diamond
from tweenery_widgets.viewport.decorations import faded

_CLOSEST_DIAMONDS = 5
"""Pixels. Keys that are closer together than this on average are drawn as bars."""


class DopeSheet(KeyPlot):
    def __init__(self, rows: RowList) -> None:
        super().__init__()
        self._rows = rows
        rows.verticalScrollBar().valueChanged.connect(self.invalidate)

    def paint_keys(self, painter: QPainter, sheet: Sheet) -> None:
        width, height = self.area
        edges = self.time_at(np.arange(-REACH, width + REACH) - 0.5)
        for y, row in self._rows.rows_between(0, height):
            if row.depth < 2:
                painter.fillRect(QRectF(0, y, width, ROW_HEIGHT - 1), faded(theme.TEXT, 0.05))
            is_locked = all(map(sheet.is_locked, row.entries))
            every = (sheet.track(entry.ref).times for entry in row.entries)
            picked = (sheet.picks[entry.ref].times for entry in row.entries if entry.ref in sheet.picks)
            for times, colour in (every, theme.FAINT if is_locked else theme.TEXT), (picked, theme.KEYED):
                self._paint_marks(painter, _columns(times, edges) - REACH, y + ROW_HEIGHT / 2, colour)

    def key_at(self, at: Point, sheet: Sheet) -> Hit | None:
        for _, row in self._rows.rows_between(at[1], at[1]):
            near = self._picks([row], at[0] - REACH, at[0] + REACH)
            if near:
                times = np.concatenate([pick.times for pick in near.values()])
                nearest = times[[np.abs(self.x_of(times) - at[0]).argmin()]]
                return KeyHit(
                    {ref: Pick(nearest) for ref, pick in near.items() if among(nearest, pick.times)[0]},
                    float(nearest[0]),
                )
        return None

    def keys_within(self, corner: Point, opposite: Point) -> Picks:
        (left, top), (right, bottom) = np.sort([corner, opposite], axis=0)
        # A row counts once the box reaches its diamonds.
        inside = [
            row
            for y, row in self._rows.rows_between(top, bottom)
            if top - 4 <= y + ROW_HEIGHT / 2 <= bottom + 4
        ]
        return self._picks(inside, left, right)

    def tracks_at(self, at: Point) -> list[TrackRef]:
        return [entry.ref for _, row in self._rows.rows_between(at[1], at[1]) for entry in row.entries]

    def shift_vertically(self, pixels: float) -> None:
        self._rows.shift(pixels)

    def _picks(self, rows: Iterable[SheetRow], left: float, right: float) -> Picks:
        sheet, span, picks = self.sheet, self.time_at([left, right]), {}
        assert sheet is not None
        for entry in (entry for row in rows for entry in row.entries if not sheet.is_locked(entry)):
            times = sheet.track(entry.ref).times
            if len(inside := times[slice(*times.searchsorted(span))]):
                picks[entry.ref] = Pick(inside)
        return picks

    def _paint_marks(self, painter: QPainter, xs: Floats, y: float, colour: str) -> None:
        if len(xs) > 8 and np.median(np.diff(xs)) < _CLOSEST_DIAMONDS:
            breaks = np.flatnonzero(np.diff(xs) > 1)
            for start, end in zip(
                xs[np.r_[0, breaks + 1]].tolist(), xs[np.r_[breaks, -1]].tolist(), strict=True
            ):
                painter.fillRect(QRectF(start, y - 4, end - start + 1, 8), QColor(colour))
            return
        mark = _diamond(colour, self.devicePixelRatioF())
        for x in xs.tolist():
            painter.drawPixmap(QPointF(x - 7, y - 7), mark)


def _columns(arrays: Iterable[Floats], edges: Floats) -> Floats:
    """Which of the columns between some edges hold a key."""
    taken = np.zeros(len(edges) - 1, bool)
    for times in {id(times): times for times in arrays}.values():
        taken |= np.diff(times.searchsorted(edges)) > 0
    return np.flatnonzero(taken).astype(float)


@cache
def _diamond(colour: str, ratio: float) -> QPixmap:
    mark = QPixmap(round(14 * ratio), round(14 * ratio))
    mark.setDevicePixelRatio(ratio)
    mark.fill(Qt.GlobalColor.transparent)
    with QPainter(mark) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.SUNKEN))
        painter.setBrush(QColor(colour))
        painter.drawPolygon(diamond(7, 7, 6))
    return mark
