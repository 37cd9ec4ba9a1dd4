"""The marks on a motion path, and which of them is under the mouse. The line itself is an overlay."""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.trails import Tangent, Trail
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import diamond, nearest_on_line, nearest_point
from tweenery_widgets.viewport.decorations import faded

REACH = 7.0
_SHORTEST_TANGENT = 22.0
_MOST_DIAMONDS = 80


class Mark(Enum):
    TANGENT = auto()
    CONTROL_POINT = auto()
    KEY = auto()
    LINE = auto()
    BEAD = auto()


@dataclass(frozen=True, eq=False)
class TrailHit:
    trail: Trail
    mark: Mark
    time: float
    point: Floats
    """In the world."""
    tangent: Tangent | None = None
    key_time: float = 0.0
    """Of a control point's key."""


def projected(viewpoint: Viewpoint, points: Floats) -> Floats:
    """Pixels; NaN for what is behind the camera."""
    in_front = viewpoint.depth(points) > viewpoint.depth_range[0]
    return np.where(in_front[..., None], viewpoint.to_pixels(points), np.nan)


def paint_dots(painter: QPainter, pixels: Floats, colour: str, size: float) -> None:
    seen = pixels[np.isfinite(pixels[:, 0])]
    painter.setPen(
        QPen(QColor(colour), size, c=Qt.PenCapStyle.RoundCap if size > 3 else Qt.PenCapStyle.SquareCap)
    )
    painter.drawPointsNp(np.ascontiguousarray(seen[:, 0]), np.ascontiguousarray(seen[:, 1]))  # type: ignore[arg-type]


@dataclass(frozen=True, eq=False)
class TrailDrawing:
    trail: Trail
    viewpoint: Viewpoint
    beads: bool
    """Whether the ticks are there to be slid."""

    @cached_property
    def pixels(self) -> Floats:
        return projected(self.viewpoint, self.trail.points)

    @cached_property
    def tangents(self) -> Floats:
        """(tangents, 2, 2): the root and the tip of each, which is kept clear of its key."""
        ends = np.array(
            [[tangent.root, tangent.tip, tangent.towards] for tangent in self.trail.tangents]
        ).reshape(-1, 3, 3)
        root, tip, towards = projected(self.viewpoint, ends).transpose(1, 0, 2)
        lengths = np.linalg.norm(tip - root, axis=1, keepdims=True)
        short = root + transforms.unit(np.where(lengths > 2, tip, towards) - root) * _SHORTEST_TANGENT
        return np.stack([root, np.where(lengths < _SHORTEST_TANGENT, short, tip)], 1)

    def hit(self, at: Point) -> TrailHit | None:
        trail = self.trail
        if self.beads:
            return self._sample_at(at, Mark.BEAD, trail.is_key) or self._sample_at(
                at, Mark.BEAD, trail.is_frame
            )
        distance, index = nearest_point(at, self.tangents[:, 1])
        if distance <= REACH:
            return TrailHit(
                trail,
                Mark.TANGENT,
                trail.tangents[index].time,
                trail.tangents[index].tip,
                trail.tangents[index],
            )
        if trail.polygon is not None:
            keys, times, points = trail.polygon
            distance, index = nearest_point(at, projected(self.viewpoint, points))
            if distance <= REACH:
                return TrailHit(
                    trail, Mark.CONTROL_POINT, float(times[index]), points[index], key_time=float(keys[index])
                )
        if key := self._sample_at(at, Mark.KEY, trail.is_key):
            return key
        distance, along = nearest_on_line(at, self.pixels)
        if distance > REACH - 2:
            return None
        time, *point = (
            np.interp(along, range(len(column)), column) for column in (trail.times, *trail.points.T)
        )
        return TrailHit(trail, Mark.LINE, float(time), np.array(point))

    def paint(self, painter: QPainter) -> None:
        trail = self.trail
        ticks = self.pixels[trail.is_frame]
        paint_dots(painter, ticks, theme.TEXT, 1.6)
        if self.beads:  # Only as many as stay apart, though every tick can be slid.
            along = np.nan_to_num(np.linalg.norm(np.diff(ticks, axis=0, prepend=ticks[:1]), axis=1)).cumsum()
            beads = ticks[np.diff(along // 12, prepend=-1) > 0]
            paint_dots(painter, beads, theme.SUNKEN, 7.5)
            paint_dots(painter, beads, theme.TEXT, 5.5)
        if trail.polygon is not None:
            paint_control_points(painter, projected(self.viewpoint, trail.polygon[2]), joined=True)
        if not self.beads:
            for root, tip in self.tangents[np.isfinite(self.tangents).all((1, 2))].tolist():
                painter.setPen(QPen(faded(theme.TEXT, 0.9), 1.2))
                painter.setBrush(QColor(theme.SUNKEN))
                painter.drawLine(QLineF(*root, *tip))
                painter.drawEllipse(QPointF(*tip), 3.5, 3.5)
        plain = trail.is_key & ~trail.is_picked
        for keys, colour in (plain, theme.TEXT), (trail.is_picked, theme.KEYED):
            if trail.is_key.sum() > _MOST_DIAMONDS:
                paint_dots(painter, self.pixels[keys], colour, 3)
                continue
            painter.setPen(QColor(theme.SUNKEN))
            painter.setBrush(QColor(colour))
            for x, y in self.pixels[keys & np.isfinite(self.pixels[:, 0])].tolist():
                painter.drawPolygon(diamond(x, y, 6))

    def _sample_at(self, at: Point, mark: Mark, which: np.ndarray) -> TrailHit | None:
        distance, index = nearest_point(at, self.pixels[which])
        if distance > REACH:
            return None
        return TrailHit(
            self.trail, mark, float(self.trail.times[which][index]), self.trail.points[which][index]
        )


def paint_control_points(painter: QPainter, pixels: Floats, joined: bool) -> None:
    seen = pixels[np.isfinite(pixels[:, 0])].tolist()
    painter.setPen(QPen(faded(theme.TEXT, 0.6), 1, Qt.PenStyle.DashLine))
    if joined:
        painter.drawPolyline([QPointF(*point) for point in seen])
    painter.setPen(QColor(theme.SUNKEN))
    painter.setBrush(QColor(theme.ACCENT))
    for x, y in seen:
        painter.drawRect(QRectF(x - 4, y - 4, 8, 8))


@dataclass(frozen=True, eq=False)
class PathPoints:
    """Those of a selected path node."""

    pixels: Floats

    def paint(self, painter: QPainter) -> None:
        paint_control_points(painter, self.pixels, joined=False)
