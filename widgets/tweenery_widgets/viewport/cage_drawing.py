"""What the warping tools paint over a view. All in pixels."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.shapes import diamond, polygon
from tweenery_widgets.viewport.decorations import Caption, faded


class Mark(Enum):
    BALL = auto()
    SQUARE = auto()
    DIAMOND = auto()


@dataclass(frozen=True, eq=False)
class Wire:
    points: Floats
    colour: str = theme.TEXT
    faint: bool = False
    dashed: bool = False

    def paint(self, painter: QPainter) -> None:
        if not np.isfinite(self.points).all():
            return
        style = Qt.PenStyle.DashLine if self.dashed else Qt.PenStyle.SolidLine
        pens = [QPen(faded(self.colour, 0.6), 1, style)]
        if not self.faint:
            pens = [QPen(faded(theme.SUNKEN, 0.5), 3.5), QPen(QColor(self.colour), 1.6, style)]
        for pen in pens:
            painter.setPen(pen)
            painter.drawPolyline(polygon(self.points))


@dataclass(frozen=True, eq=False)
class KnobDrawing:
    at: Floats
    mark: Mark
    colour: str
    caption: str = ""

    def paint(self, painter: QPainter) -> None:
        if not np.isfinite(self.at).all():
            return
        x, y = self.at.tolist()
        painter.setPen(QPen(QColor(theme.SUNKEN), 1.5))
        painter.setBrush(QColor(self.colour))
        match self.mark:
            case Mark.BALL:
                painter.drawEllipse(QPointF(x, y), 8, 8)
            case Mark.SQUARE:
                painter.drawRect(QRectF(x - 5, y - 5, 10, 10))
            case Mark.DIAMOND:
                painter.drawPolygon(diamond(x, y, 6))
        if self.caption:
            width = painter.fontMetrics().horizontalAdvance(self.caption) + 14
            left = x + 12 if x + 12 + width < painter.window().width() else x - 12 - width
            Caption(self.caption, (left, y - 28 if y > 32 else y + 8)).paint(painter)


def circle(centre: Floats, radius: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 65)
    points: Floats = centre + radius * np.c_[np.cos(angles), np.sin(angles)]
    return points
