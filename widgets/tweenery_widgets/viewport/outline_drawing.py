"""An outline that is being drawn or changed, painted over a view."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.spatial import transforms
from tweenery.values import Bools, Floats
from tweenery_widgets import theme
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import polygon
from tweenery_widgets.viewport.decorations import faded
from tweenery_widgets.viewport.trail_drawing import projected


@dataclass(frozen=True, eq=False)
class Paper:
    """The plane that an outline lies in, as a view sees it. Places on it are (..., 2)."""

    matrix: Floats
    """4x4: its XY plane in the world."""
    viewpoint: Viewpoint

    def pixels(self, places: Floats) -> Floats:
        return projected(self.viewpoint, places @ self.matrix[:3, :2].T + self.matrix[:3, 3])

    def place(self, at: Point) -> Floats | None:
        """None where the view misses the plane, or sees it edge on."""
        origin, direction = self.viewpoint.ray(at)
        axes = self.matrix[:3, :2].T
        if abs(transforms.unit(np.cross(*axes)) @ direction) < 0.02:
            return None
        found: Floats = np.linalg.solve(np.c_[axes.T, -direction], origin - self.matrix[:3, 3])
        return None if found[2] < 0 and self.viewpoint.is_perspective else found[:2]


@dataclass(frozen=True, eq=False)
class OutlineDrawing:
    paper: Paper
    points: Floats
    smooth: Bools
    course: Floats
    drawn: int | None
    """How many places of the course are joined so far. None is all the way round."""
    revolved: bool
    hot: int | None = None
    """The point under the mouse."""
    guides: tuple[Floats, ...] = ()
    """(2, 2) each: from a point to another that it has snapped in line with."""
    fault: Floats | None = None

    def paint(self, painter: QPainter) -> None:
        line = self._seen(self.course)
        if self.revolved:
            self._paint_axis(painter)
            painter.setPen(QPen(faded(theme.ACCENT, 0.4), 1.2))
            painter.setBrush(faded(theme.ACCENT, 0.06))
            painter.drawPolygon(polygon(self._seen(self.course * (-1, 1))))
        painter.setPen(QPen(faded(theme.ACCENT, 0.5), 1, Qt.PenStyle.DashLine))
        painter.setBrush(faded(theme.ACCENT, 0.14))
        painter.drawPolygon(polygon(line))
        for pen in QPen(faded(theme.SUNKEN, 0.7), 4), QPen(QColor(theme.ACCENT), 2):
            pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
            painter.setPen(pen)
            painter.drawPolyline(polygon(self._seen(np.r_[self.course, self.course[:1]][: self.drawn])))
        painter.setPen(QPen(faded(theme.TEXT, 0.6), 1, Qt.PenStyle.DotLine))
        for guide in self.guides:
            painter.drawPolyline(polygon(self._seen(guide)))
        self._paint_points(painter)
        if self.fault is not None:
            painter.setPen(QPen(QColor(theme.RECORDING), 2.5))
            painter.setBrush(faded(theme.RECORDING, 0.25))
            for x, y in self._seen(self.fault[None]).tolist():
                painter.drawEllipse(QPointF(x, y), 10, 10)

    def _paint_points(self, painter: QPainter) -> None:
        """Corners are square and smooth points are round."""
        painter.setPen(QPen(QColor(theme.SUNKEN), 1.5))
        for index, (x, y) in enumerate(self.paper.pixels(self.points).tolist()):
            if np.isfinite(x):
                radius = 6.0 if index == self.hot else 4.5
                box = QRectF(x - radius, y - radius, 2 * radius, 2 * radius)
                painter.setBrush(QColor(theme.ACCENT if index == self.hot else theme.TEXT))
                if self.smooth[index]:
                    painter.drawEllipse(box.adjusted(-0.5, -0.5, 0.5, 0.5))
                else:
                    painter.drawRect(box)

    def _paint_axis(self, painter: QPainter) -> None:
        paper = self.paper
        step = paper.viewpoint.metres_per_pixel(paper.matrix[:3, 3]) / (
            np.linalg.norm(paper.matrix[:3, 1]) or 1
        )
        if len(ends := self._seen(np.array([[0, -step], [0, step]]))) == 2:
            reach = transforms.unit(ends[1] - ends[0]) * 4 * sum(paper.viewpoint.size)
            painter.setPen(QPen(QColor(theme.TEXT), 1.2, Qt.PenStyle.DashDotLine))
            painter.drawLine(QLineF(*(ends[0] - reach), *(ends[0] + reach)))

    def _seen(self, places: Floats) -> Floats:
        pixels = self.paper.pixels(places)
        seen: Floats = pixels[np.isfinite(pixels[:, 0])]
        return seen
