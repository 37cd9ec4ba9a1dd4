"""The lane above the time slider that shows the cues of a shot's crowds."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QPolygonF

from tweenery_widgets import theme
from tweenery_widgets.pointer import Point
from tweenery_widgets.timeline.lane import Lane
from tweenery_widgets.timeline.slider import TimeSlider
from tweenery_widgets.viewport.decorations import faded

_OPEN, _FOLDED = (16, 75), (6, 18)
"""Pixels: the height of a row, and the most that all rows share."""
_LEGIBLE = 9
_NARROWEST, _REACH = 10.0, 4.0
_LEAST_SHARE = 1 / 14
"""Of the width, that a cue has for its title."""


class CueBar(NamedTuple):
    """Times are in frames."""

    key: tuple[int, int]
    """The crowd's node, and the cue's index."""
    title: str
    colour: str
    given: float
    starts: float
    ends: float
    spread: float


class CueLane(Lane):
    """A bar is as long as its cue plays. A wedge after it is as long as its wave takes."""

    delete_pressed = Signal()

    def __init__(self, slider: TimeSlider) -> None:
        super().__init__()
        self._slider = slider
        self.bars: Sequence[CueBar] = ()
        self._rows: dict[tuple[int, int], int] = {}
        self._picked: tuple[int, int] | None = None

    def show_bars(
        self, bars: Sequence[CueBar], picked: tuple[int, int] | None, folded: bool, hold_still: bool
    ) -> None:
        """With none it takes no room. With `hold_still`, each keeps its row: one is being dragged."""
        self.bars, self._picked = bars, picked
        if not hold_still or self._rows.keys() != {bar.key for bar in bars}:
            self._rows = self._packed()
            row, most = _FOLDED if folded else _OPEN
            self.setFixedHeight(min(row * self._row_count, most))
        self.setVisible(bool(bars))
        self.update()

    def box_of(self, bar: CueBar) -> QRectF:
        """One that lies beyond the shot stays in reach at the edge."""
        height, left = self.height() / self._row_count, self._x(bar.given)
        width = max(self._x(bar.ends + bar.spread) - left, _NARROWEST)
        return QRectF(left, self._rows[bar.key] * height + 1, width, max(height - 2, 1))

    def bar_at(self, at: Point) -> CueBar | None:
        """Of two that touch there, the later."""
        under = (bar for bar in self.bars if self.box_of(bar).adjusted(-_REACH, -1, 0, 1).contains(*at))
        return max(under, key=lambda bar: bar.given, default=None)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.SUNKEN))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for bar in sorted(self.bars, key=lambda bar: bar.given):
                self._paint_bar(painter, bar)

    def event(self, event: QEvent) -> bool:
        """Delete is for the cue, and not for the selected node."""
        if not isinstance(event, QKeyEvent) or event.key() != Qt.Key.Key_Delete:
            return super().event(event)
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            self.delete_pressed.emit()
        return True

    @property
    def _row_count(self) -> int:
        return max(self._rows.values(), default=0) + 1

    def _x(self, frame: float) -> float:
        return min(max(self._slider.x_of(frame), 2.0), self.width() - _NARROWEST)

    def _packed(self) -> dict[tuple[int, int], int]:
        """Each goes in the first row that is free by then."""
        free, rows = list[float](), {}
        first, last = self._slider.ruler.shot
        for bar in sorted(self.bars, key=lambda bar: bar.given):
            begins = min(max(bar.given, first), last)
            row = rows[bar.key] = next((row for row, at in enumerate(free) if at <= begins + 1e-6), len(free))
            free[row : row + 1] = [max(bar.ends + bar.spread, begins + (last - first) * _LEAST_SHARE)]
        return rows

    def _paint_bar(self, painter: QPainter, bar: CueBar) -> None:
        box, is_picked = self.box_of(bar), bar.key == self._picked
        starts, ends, middle = self._x(bar.starts), self._x(bar.ends), box.center().y()
        edge = QColor(theme.KEYED if is_picked else bar.colour)
        painter.setPen(QPen(edge, 1, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(box.left(), middle, starts, middle))
        painter.setPen(QPen(faded(theme.KEYED if is_picked else bar.colour, 0.6), 1))
        painter.setBrush(faded(bar.colour, 0.14))
        wedge = (ends, box.top()), (self._x(bar.ends + bar.spread), box.bottom()), (ends, box.bottom())
        painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in wedge]))
        painter.setPen(QPen(edge, 1))
        painter.setBrush(faded(bar.colour, 0.5 if is_picked else 0.3))
        painter.drawRect(QRectF(starts, box.top(), ends - starts, box.height()))
        painter.fillRect(QRectF(box.left() - 1.5, box.top(), 3, box.height()), edge)
        if box.height() >= _LEGIBLE:
            (font := painter.font()).setPixelSize(min(int(box.height()), 11))
            painter.setFont(font)
            words = box.adjusted(6, -2, 0, 2)
            words.setWidth(max(words.width(), self.width() * _LEAST_SHARE - 8))
            title = painter.fontMetrics().elidedText(
                bar.title, Qt.TextElideMode.ElideRight, int(words.width())
            )
            painter.setPen(QColor(theme.TEXT))
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, title)
