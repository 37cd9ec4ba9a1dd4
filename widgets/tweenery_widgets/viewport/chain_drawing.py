"""The chain that follows a drag, and the handle that aims its elbow."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import polygon
from tweenery_widgets.viewport.decorations import faded

_POLE_RADIUS = 5.5


@dataclass(frozen=True, eq=False)
class ChainDrawing:
    joints: Floats
    """(joints, 2) pixels."""
    pole: Floats | None
    """(2, 2) pixels: the elbow, and the point that it aims at."""

    def is_on_pole(self, at: Point) -> bool:
        return self.pole is not None and math.dist(at, self.pole[1]) <= _POLE_RADIUS + 3

    def paint(self, painter: QPainter) -> None:
        colour = QColor(theme.CHANGED)
        for pen in QPen(faded(theme.SUNKEN, 0.6), 5), QPen(colour, 2.5):
            painter.setPen(pen)
            painter.drawPolyline(polygon(self.joints))
        painter.setBrush(colour)
        for x, y in self.joints[:-1].tolist():
            painter.drawEllipse(QPointF(x, y), 2.5, 2.5)
        if self.pole is not None:
            painter.setPen(QPen(colour, 1.2, Qt.PenStyle.DashLine))
            painter.drawPolyline(polygon(self.pole))
            painter.setPen(QPen(QColor(theme.SUNKEN), 1.5))
            painter.drawEllipse(QPointF(*self.pole[1]), _POLE_RADIUS, _POLE_RADIUS)
