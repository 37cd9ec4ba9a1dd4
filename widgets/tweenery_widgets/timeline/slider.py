"""The ruler that scrubs, and shows the selection's keys, the playback range, the sound and the flipbook."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap
from PySide6.QtWidgets import QWidget

from tweenery.values import Floats, Value
from tweenery_widgets import theme
from tweenery_widgets.shapes import diamond
from tweenery_widgets.sounds.waves import Wave, mixed_levels, paint_levels
from tweenery_widgets.timeline.stripe import THICKNESS, paint_stripe, stretches
from tweenery_widgets.viewport.decorations import faded

_TIP = "Drag to scrub. Diamonds are the selection's keys; , and . jump between them."
_MARGIN = 18
_HEIGHT, _HEIGHT_WITH_SOUND = 38, 50
_RULER = 19
"""The height of the part with numbers."""


@dataclass(frozen=True, eq=False)
class Ruler(Value):
    """All in frames; the ends are included."""

    shot: tuple[int, int] = (0, 1)
    playback: tuple[int, int] = (0, 1)
    keys: Floats = field(default_factory=lambda: np.empty(0))
    rate: float = 24.0
    """Frames a second."""
    name: Callable[[int], str] = str


class TimeSlider(QWidget):
    scrubbed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(_HEIGHT)
        self.setToolTip(_TIP)
        self.ruler = Ruler()
        self.spans: Sequence[tuple[float, float]] = ()
        """The first and last frames of some stretches to point out."""
        self.ready: list[tuple[int, int]] = []
        """The first and last frames of the stretches that the flipbook has."""
        self._frame = 0.0
        self._backdrop: QPixmap | None = None
        self._numbers: list[QRectF] = []
        self._waves: Sequence[Wave] = ()

    def show_ruler(self, ruler: Ruler) -> None:
        if ruler != self.ruler:
            self.ruler, self._backdrop = ruler, None
            self.update()

    def show_spans(self, spans: Sequence[tuple[float, float]]) -> None:
        if spans != self.spans:
            self.spans, self._backdrop = spans, None
            self.update()

    def show_ready(self, frames: Sequence[int], remark: str) -> None:
        """`frames` are in order. `remark` is for the tooltip."""
        self.setToolTip(f"{_TIP}\n{remark}".strip())
        if (ready := stretches(frames)) != self.ready:
            self.ready = ready
            self.update()

    def show_frame(self, frame: float) -> None:
        if frame != self._frame:
            self._frame = frame
            self.update()

    def show_waves(self, waves: Sequence[Wave]) -> None:
        self._waves, self._backdrop = waves, None
        self.setFixedHeight(_HEIGHT_WITH_SOUND if waves else _HEIGHT)
        self.update()

    def x_of(self, frame: float) -> float:
        return _MARGIN + (frame - self.ruler.shot[0]) * self._frame_width

    def frame_at(self, x: float) -> int:
        """The nearest of the shot's."""
        first, last = self.ruler.shot
        return min(max(first + round((x - _MARGIN) / self._frame_width), first), last)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.scrubbed.emit(self.frame_at(event.position().x()))

    def paintEvent(self, event: QPaintEvent) -> None:
        pixels = self.size() * self.devicePixelRatioF()
        if self._backdrop is None or self._backdrop.size() != pixels:
            self._backdrop = QPixmap(pixels)
            self._backdrop.setDevicePixelRatio(self.devicePixelRatioF())
            with QPainter(self._backdrop) as painter:
                painter.setFont(self.font())
                self._paint_ruler(painter)
                self._paint_waves(painter)
                self._paint_spans(painter)
                self._paint_keys(painter)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._backdrop)
            self._paint_ready(painter)
            self._paint_playhead(painter)

    @property
    def _frame_width(self) -> float:
        first, last = self.ruler.shot
        return max(self.width() - 2 * _MARGIN, 1) / max(last - first, 1)

    def _paint_ruler(self, painter: QPainter) -> None:
        ruler, (first, last) = self.ruler, self.ruler.shot
        painter.fillRect(self.rect(), QColor(theme.SUNKEN))
        start, end = map(self.x_of, ruler.playback)
        painter.fillRect(QRectF(start, _RULER, end - start, self.height() - _RULER), QColor(theme.RAISED))
        room = self.fontMetrics().horizontalAdvance(ruler.name(last)) + 24
        second = max(round(ruler.rate), 1)
        within_a_second = (step for step in range(1, second) if second % step == 0)
        seconds = (second * factor * 10**power for power in itertools.count() for factor in (1, 2, 5))
        step = next(
            step for step in itertools.chain(within_a_second, seconds) if step * self._frame_width >= room
        )
        painter.setPen(QColor(theme.BORDER))
        if self._frame_width >= 4:
            painter.drawLines(
                [QLineF(x, _RULER, x, _RULER + 4) for x in map(self.x_of, range(first, last + 1))]
            )
        self._numbers = []
        for frame in range(-(-first // step) * step, last + 1, step):
            x = self.x_of(frame)
            painter.setPen(QColor(theme.BORDER))
            painter.drawLine(QLineF(x, _RULER - 3, x, self.height()))
            painter.setPen(QColor(theme.MUTED))
            self._numbers.append(self._tag(x, ruler.name(frame)))
            painter.drawText(self._numbers[-1], Qt.AlignmentFlag.AlignCenter, ruler.name(frame))

    def _paint_spans(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.ACCENT))
        painter.setBrush(QColor(theme.CHOSEN))
        for span in self.spans:
            start, end = (min(max(self.x_of(frame), -9), self.width() + 9) for frame in span)
            painter.drawRect(QRectF(start - 1, _RULER + 3, end - start + 2, self.height() - _RULER - 7))

    def _paint_keys(self, painter: QPainter) -> None:
        xs = _MARGIN + (self.ruler.keys - self.ruler.shot[0]) * self._frame_width
        xs = np.unique(xs[(xs >= 0) & (xs <= self.width())].round())
        middle = (_RULER + self.height()) / 2 + 1
        if len(xs) > self.width() / 8:  # Diamonds would run together.
            painter.setPen(QColor(theme.KEYED))
            painter.drawLines([QLineF(x, middle - 4, x, middle + 4) for x in xs.tolist()])
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QColor(theme.SUNKEN))
        painter.setBrush(QColor(theme.KEYED))
        for x in xs.tolist():
            painter.drawPolygon(diamond(x, middle, 6))

    def _paint_waves(self, painter: QPainter) -> None:
        frames = self.ruler.shot[0] + (np.arange(self.width() + 1) - _MARGIN) / self._frame_width
        levels = mixed_levels(self._waves, frames / self.ruler.rate)
        paint_levels(painter, levels, _RULER + 1, self.height() - _RULER - 2, faded(theme.SOUND, 0.7))

    def _paint_ready(self, painter: QPainter) -> None:
        left, right = map(self.x_of, self.ruler.shot)
        spans = ((max(self.x_of(a - 0.5), left), min(self.x_of(b + 0.5), right)) for a, b in self.ready)
        paint_stripe(painter, spans, self.height() - THICKNESS)

    def _paint_playhead(self, painter: QPainter) -> None:
        x, text = min(max(self.x_of(self._frame), 1), self.width() - 1), self.ruler.name(round(self._frame))
        for number in self._numbers:
            if number.intersects(self._tag(x, text)):
                painter.fillRect(number, QColor(theme.SUNKEN))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(theme.ACCENT), 1.5))
        painter.drawLine(QLineF(x, 4, x, self.height()))
        painter.setBrush(QColor(theme.ACCENT))
        painter.drawRoundedRect(self._tag(x, text), 3, 3)
        painter.setPen(QColor(theme.SUNKEN))
        painter.drawText(self._tag(x, text), Qt.AlignmentFlag.AlignCenter, text)

    def _tag(self, x: float, text: str) -> QRectF:
        width = self.fontMetrics().horizontalAdvance(text) + 10
        return QRectF(min(max(x - width / 2, 1), self.width() - width - 1), 2, width, _RULER - 5)
