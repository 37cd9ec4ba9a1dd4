"""What is painted over a crowd that is being directed."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.pointer import Point
from tweenery_widgets.viewport.decorations import faded

_MOST_LARGE, _MOST = 200, 700
"""Marks in view. More would hide the agents."""
_GOLDEN = 0.6180339887


class AgentMarks:
    """A pointer over each of some heads, or over an even sprinkling of them. They make one picture."""

    def __init__(self, pixels: Floats, size: tuple[float, float]) -> None:
        width, height = (int(side) + 1 for side in size)
        seen = np.flatnonzero(((pixels >= 0) & (pixels < (width, height))).all(1))
        x, y = pixels[seen[seen * _GOLDEN % 1 * len(seen) <= _MOST]].astype(int).T
        tall = 5 if len(seen) <= _MOST_LARGE else 3 if len(seen) <= _MOST else 2
        self._picture = np.zeros((height, width), np.uint32)
        for colour, rim in ((theme.SUNKEN, 1),) * (tall > 2) + ((theme.ACCENT, 0),):
            for up in range(-rim, tall + rim):
                for across in range(-up - rim, up + rim + 1):
                    rows, columns = (y - up).clip(0), (x + across).clip(0, width - 1)
                    self._picture[rows, columns] = QColor(colour).rgba()

    def paint(self, painter: QPainter) -> None:
        height, width = self._picture.shape
        painter.drawImage(0, 0, QImage(self._picture.data, width, height, QImage.Format.Format_ARGB32))


@dataclass(frozen=True, eq=False)
class WaveDrawing:
    origin: Point
    lines: Floats
    """(lines, 2, 2) pixels."""

    def paint(self, painter: QPainter) -> None:
        seen = self.lines[np.isfinite(self.lines).all((1, 2))]
        for pen in QPen(faded(theme.SUNKEN, 0.7), 4), QPen(QColor(theme.KEYED), 1.8):
            painter.setPen(pen)
            painter.drawLines([QLineF(*line) for line in seen.reshape(-1, 4).tolist()])
            painter.setBrush(faded(theme.KEYED, 0.5))
            painter.drawEllipse(QPointF(*self.origin), 7, 7)
