"""Flat geometry for painting and for hitting what was painted. All in pixels."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPolygonF

from tweenery.values import Floats
from tweenery_widgets.pointer import Point


def diamond(x: float, y: float, radius: float) -> QPolygonF:
    return QPolygonF(
        [QPointF(x - radius, y), QPointF(x, y - radius), QPointF(x + radius, y), QPointF(x, y + radius)]
    )


def polygon(points: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])


def side_at(bar: QRectF, x: float, edge: float) -> int | None:
    """0 within `edge` of a bar's beginning, 1 within that of its end, and None between."""
    return 0 if x < bar.left() + edge else 1 if x > bar.right() - edge else None


def nearest_point(at: Point, points: Floats) -> tuple[float, int]:
    """The distance to the nearest of some points, and its index. Those that are NaN are never near."""
    distances = np.nan_to_num(np.r_[np.linalg.norm(points - at, axis=1), np.inf], nan=np.inf)
    return float(distances.min()), int(distances.argmin())


def nearest_on_line(at: Point, line: Floats) -> tuple[float, float]:
    """The distance to a line through some points, and where it is nearest, as an index with a fraction."""
    starts, steps = line[:-1], np.diff(line, axis=0)
    shares = np.clip(((at - starts) * steps).sum(1) / np.maximum((steps * steps).sum(1), 1e-12), 0, 1)
    distance, index = nearest_point(at, starts + shares[:, None] * steps)
    return distance, index + (float(np.nan_to_num(shares[index])) if index < len(shares) else 0.0)
