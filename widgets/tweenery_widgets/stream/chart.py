"""Loading against playing: the shots as bars on one line of the viewer's time."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tweenery_widgets import theme
from tweenery_widgets.controls import plain_tip

LANES = "Loading", "Playing", "No preload"
_RULER, _MARGIN, _TICK_ROOM = 20, 8, 70
"""Pixels."""
_Align = Qt.AlignmentFlag


def format_seconds(seconds: float) -> str:
    return f"{seconds:.{2 if seconds < 1 else 1 if seconds < 1000 else 0}f} s"


class Bar(NamedTuple):
    lane: int
    place: int | None
    """Of its shot; None for a wait."""
    start: float
    length: float
    """Seconds."""
    title: str
    colour: QColor | None = None


class Chart(QWidget):
    shot_picked = Signal(int)
    """Its place."""

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setMinimumSize(300, 110)
        self.bars: list[Bar] = []
        self._place, self._start, self._span = 0, 0.0, 1.0

    def show_bars(self, bars: Iterable[Bar], place: int, start: float) -> None:
        """`place` is that of the selected shot, and `start` the time at which the viewer starts."""
        self.bars, self._place, self._start = [bar for bar in bars if bar.length], place, start
        self._span = max((bar.start + bar.length for bar in self.bars), default=1.0)
        self.update()

    def box_of(self, bar: Bar) -> QRectF:
        lane, left = self._lane(bar.lane), self._x_of(bar.start)
        return QRectF(left, lane.top(), max(self._x_of(bar.start + bar.length) - left, 1), lane.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.SUNKEN))
            if not self.bars:
                return
            self._paint_axes(painter)
            for bar in self.bars:
                self._paint_bar(painter, bar)
            painter.setPen(QPen(QColor(theme.KEYED), 1, Qt.PenStyle.DashLine))
            x = self._x_of(min(self._start, self._span))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height() - _RULER))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (bar := self._bar_at(event.position())) is not None and bar.place is not None:
            self.shot_picked.emit(bar.place)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (bar := self._bar_at(event.position())) is None:
            self.setToolTip("The dashed line is where the previewed viewer starts")
        else:
            times = f"{format_seconds(bar.length)}, from {format_seconds(bar.start)}"
            self.setToolTip(plain_tip(f"{bar.title}: {times}"))

    def _bar_at(self, point: QPointF) -> Bar | None:
        return next((bar for bar in self.bars if self.box_of(bar).contains(point)), None)

    def _lane(self, number: int) -> QRectF:
        left = max(map(self.fontMetrics().horizontalAdvance, LANES)) + 2 * _MARGIN
        pitch = (self.height() - _RULER) / len(LANES)
        return QRectF(left, number * pitch + _MARGIN, self.width() - left - _MARGIN, pitch - _MARGIN)

    def _x_of(self, time: float) -> float:
        lane = self._lane(0)
        return lane.left() + lane.width() * time / self._span

    def _paint_axes(self, painter: QPainter) -> None:
        least = self._span * _TICK_ROOM / self._lane(0).width()
        power = 10.0 ** math.floor(math.log10(least))
        step, foot = (
            next(power * by for by in (1, 2, 5, 10, 20) if power * by >= least),
            self.height() - _RULER,
        )
        for tick in range(int(self._span / step) + 1):
            x = self._x_of(tick * step)
            painter.setPen(QColor(theme.RAISED))
            painter.drawLine(QPointF(x, 0), QPointF(x, self.height()))
            painter.setPen(QColor(theme.MUTED))
            if x + self.fontMetrics().horizontalAdvance(text := f" {tick * step:g} s") < self.width():
                painter.drawText(QRectF(x, foot, _TICK_ROOM, _RULER), _Align.AlignVCenter, text)
        for number, title in enumerate(LANES):
            lane = self._lane(number)
            painter.drawText(
                QRectF(_MARGIN, lane.top(), lane.left(), lane.height()), _Align.AlignVCenter, title
            )

    def _paint_bar(self, painter: QPainter, bar: Bar) -> None:
        box = self.box_of(bar)
        if bar.colour is None:
            painter.fillRect(box, QColor(theme.CHANGED).darker(350))
            painter.fillRect(box, QBrush(QColor(theme.CHANGED).darker(170), Qt.BrushStyle.BDiagPattern))
        else:
            painter.fillRect(box, bar.colour)
        painter.setPen(QColor(theme.TEXT))
        if bar.place == self._place:
            painter.drawRect(box.adjusted(0, 0, -1, -1))
        if (room := int(box.width()) - 6) > 20:
            title = self.fontMetrics().elidedText(bar.title, Qt.TextElideMode.ElideRight, room)
            painter.drawText(box, _Align.AlignCenter | Qt.TextFlag.TextSingleLine, title)
