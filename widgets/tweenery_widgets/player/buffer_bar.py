"""The film from end to end: its shots, how much of each is loaded, and the playhead."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from tweenery_widgets import theme
from tweenery_widgets.controls import plain_tip

_MARGIN, _GAP, _THICKNESS, _KNOB = 14, 3, 6, 6
"""Pixels. The last is a radius."""


class Stretch(NamedTuple):
    """A shot, in film time."""

    name: str
    start: float
    end: float


def clock_text(seconds: float) -> str:
    minutes, second = divmod(int(seconds + 1e-6), 60)
    return f"{minutes}:{second:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{second:02}"


class BufferBar(QWidget):
    sought = Signal(float)
    """A film time."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(self.fontMetrics().height() + 26)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.is_held = False
        self.loaded: Sequence[float] = ()
        """From 0 to 1, for each shot."""
        self._shots: Sequence[Stretch] = ()
        self._time = 0.0

    def show_film(self, shots: Sequence[Stretch], loaded: Sequence[float], time: float) -> None:
        if (shots, loaded, time) != (self._shots, self.loaded, self._time):
            self._shots, self.loaded, self._time = shots, loaded, time
            self.update()

    def point_of(self, time: float) -> QPointF:
        return QPointF(
            _MARGIN + (self.width() - 2 * _MARGIN) * time / self._shots[-1].end, self.height() - 10
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._shots:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for shot, share in zip(self._shots, self.loaded, strict=True):
                self._paint_shot(painter, shot, share)
            painter.setPen(QColor(theme.PANEL))
            painter.setBrush(QColor(theme.TEXT))
            painter.drawEllipse(self.point_of(self._time), _KNOB, _KNOB)

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self._shots):
            return super().event(event)
        time = self._time_at(event.x())
        index = sum(shot.start <= time for shot in self._shots[1:])
        tip = f"{clock_text(time)}  {self._shots[index].name}\n{int(100 * self.loaded[index])}% loaded"
        QToolTip.showText(event.globalPos(), plain_tip(tip), self)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.is_held = event.button() == Qt.MouseButton.LeftButton and bool(self._shots)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.is_held:
            self.sought.emit(self._time_at(event.position().x()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.is_held = False

    def _time_at(self, x: float) -> float:
        return min(max((x - _MARGIN) / (self.width() - 2 * _MARGIN), 0), 1) * self._shots[-1].end

    def _paint_shot(self, painter: QPainter, shot: Stretch, share: float) -> None:
        start, width = self.point_of(shot.start), self.point_of(shot.end).x() - self.point_of(shot.start).x()
        width -= min(_GAP, width / 3) if shot is not self._shots[-1] else 0
        played = min(max((self._time - shot.start) / (shot.end - shot.start), 0), share)
        painter.setPen(Qt.PenStyle.NoPen)
        for part, colour in (1, theme.SUNKEN), (share, theme.FAINT), (played, theme.ACCENT):
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(
                QRectF(start.x(), start.y() - _THICKNESS / 2, width * part, _THICKNESS), 2, 2
            )
        painter.setPen(QColor(theme.TEXT if shot.start <= self._time < shot.end else theme.MUTED))
        name = self.fontMetrics().elidedText(shot.name, Qt.TextElideMode.ElideRight, int(width) - _GAP)
        painter.drawText(QPointF(start.x(), start.y() - _KNOB - 5), name)
