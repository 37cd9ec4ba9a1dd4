"""Flat things painted over a view: the axis widget, the selection box and captions."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.pointer import Point


def faded(colour: str, opacity: float) -> QColor:
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


@dataclass(frozen=True)
class AxisWidget:
    """Shows which way the world's axes point. Clicking an end looks from that side."""

    viewpoint: Viewpoint

    ARM = 27
    KNOB = 8

    def side_at(self, at: Point) -> Floats | None:
        """The direction whose knob is there."""
        hits = (side for side, spot in reversed(self._knobs()) if math.dist(at, spot) <= self.KNOB)
        return next(hits, None)

    def paint(self, painter: QPainter) -> None:
        font = painter.font()
        font.setBold(True)
        font.setPixelSize(10)
        painter.setFont(font)
        for side, spot in self._knobs():
            axis, centre = int(np.abs(side).argmax()), QPointF(*spot)
            colour, is_positive = theme.AXES[axis], side[axis] > 0
            if is_positive:
                painter.setPen(QPen(QColor(colour), 2))
                painter.drawLine(QPointF(*self._middle), centre)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded(colour, 1 if is_positive else 0.35))
            radius = self.KNOB if is_positive else self.KNOB - 2.5
            painter.drawEllipse(centre, radius, radius)
            if is_positive:
                painter.setPen(QColor(theme.SUNKEN))
                painter.drawText(
                    QRectF(spot[0] - 8, spot[1] - 8, 16, 16), Qt.AlignmentFlag.AlignCenter, "XYZ"[axis]
                )

    @property
    def _middle(self) -> Point:
        return self.viewpoint.size[0] - self.ARM - 18, self.ARM + 18

    def _knobs(self) -> list[tuple[Floats, Point]]:
        """From back to front."""
        sides = np.concatenate([np.eye(3), -np.eye(3)])
        seen, (x, y) = sides @ self.viewpoint.matrix[:3, :3] * self.ARM, self._middle
        return [(sides[index], (x + seen[index, 0], y - seen[index, 1])) for index in seen[:, 2].argsort()]


@dataclass(frozen=True)
class SelectionBox:
    corner: Point
    opposite: Point

    def paint(self, painter: QPainter) -> None:
        painter.setPen(QColor(theme.ACCENT))
        painter.setBrush(faded(theme.ACCENT, 0.12))
        painter.drawRect(QRectF(QPointF(*self.corner), QPointF(*self.opposite)).normalized())


@dataclass(frozen=True)
class RubberBand:
    """A ring where a click would land, and a line to it."""

    start: Point | None
    end: Point

    def paint(self, painter: QPainter) -> None:
        for pen in QPen(faded(theme.SUNKEN, 0.7), 3.5), QPen(QColor(theme.ACCENT), 1.6):
            painter.setPen(pen)
            painter.drawEllipse(QPointF(*self.end), 6, 6)
            if self.start is not None:
                painter.drawLine(QPointF(*self.start), QPointF(*self.end))


@dataclass(frozen=True)
class BrushCircle:
    at: Point
    radius: float
    colour: str = theme.TEXT

    def paint(self, painter: QPainter) -> None:
        """Edged dark and light, so that it shows on faces of its own colour too."""
        rings = (faded(theme.SUNKEN, 0.7), 4, 0), (QColor(self.colour), 2, 1), (QColor(theme.TEXT), 1.2, 0)
        for colour, width, inset in rings:
            painter.setPen(QPen(colour, width))
            painter.drawEllipse(QPointF(*self.at), self.radius - inset, self.radius - inset)


@dataclass(frozen=True)
class PaintChip:
    """The colour in hand, beside the mouse. Without one it is hollow."""

    at: Point
    colour: str

    def paint(self, painter: QPainter) -> None:
        painter.setBrush(QColor(self.colour) if self.colour else Qt.BrushStyle.NoBrush)
        for pen in QPen(faded(theme.SUNKEN, 0.7), 3.5), QPen(QColor(theme.TEXT), 1.2):
            painter.setPen(pen)
            painter.drawEllipse(QPointF(*self.at) + QPointF(20, 20), 6, 6)


@dataclass(frozen=True, eq=False)
class FaceRim:
    ends: Floats
    """(lines, 2, 2) pixels."""

    def paint(self, painter: QPainter) -> None:
        lines = [QLineF(*line) for line in self.ends.reshape(-1, 4).tolist()]
        for pen in QPen(faded(theme.SUNKEN, 0.5), 3), QPen(QColor(theme.TEXT), 1.2):
            painter.setPen(pen)
            painter.drawLines(lines)


@dataclass(frozen=True)
class Caption:
    text: str
    at: Point = (8, 8)
    """Its top left corner."""
    colour: str = theme.TEXT

    def paint(self, painter: QPainter) -> None:
        metrics = painter.fontMetrics()
        box = QRectF(*self.at, metrics.horizontalAdvance(self.text) + 14, metrics.height() + 6)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.SUNKEN, 0.8))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(self.colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)


@dataclass(frozen=True)
class Sign:
    """Lines of text in the bottom right corner."""

    lines: tuple[str, ...]

    def paint(self, painter: QPainter) -> None:
        room, metrics = whole_canvas(painter), painter.fontMetrics()
        for number, line in enumerate(reversed(self.lines), 1):
            text = metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, int(room.width()) - 26)
            at = (
                room.right() - metrics.horizontalAdvance(text) - 20,
                room.bottom() - number * (metrics.height() + 9),
            )
            Caption(text, at, theme.ACCENT).paint(painter)


@dataclass(frozen=True)
class CountIn:
    number: int

    def paint(self, painter: QPainter) -> None:
        room, font = whole_canvas(painter), painter.font()
        disc = QRectF(room.center().x() - 34, room.top() + 12, 68, 68)
        painter.setPen(QPen(QColor(theme.RECORDING), 3))
        painter.setBrush(faded(theme.SUNKEN, 0.8))
        painter.drawEllipse(disc)
        font.setPixelSize(38)
        painter.setFont(font)
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(disc, Qt.AlignmentFlag.AlignCenter, str(self.number))


@dataclass(frozen=True)
class RecordingSign:
    def paint(self, painter: QPainter) -> None:
        room, text = whole_canvas(painter), "\N{BLACK CIRCLE} Recording"
        painter.setPen(QPen(QColor(theme.RECORDING), 3))
        painter.drawRect(room.adjusted(1.5, 1.5, -1.5, -1.5))
        left = room.center().x() - painter.fontMetrics().horizontalAdvance(text) / 2 - 7
        Caption(text, (left, room.top() + 8), theme.RECORDING).paint(painter)


def whole_canvas(painter: QPainter) -> QRectF:
    """The whole canvas, in the picture's pixels."""
    return painter.transform().inverted()[0].mapRect(QRectF(painter.window()))
