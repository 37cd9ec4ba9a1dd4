"""The stripe that shows which frames the flipbook has."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from tweenery_widgets import theme

THICKNESS = 3


def stretches(frames: Sequence[int]) -> list[tuple[int, int]]:
    """The first and the last of each unbroken run of some frames, which are in order."""
    runs = np.split(np.array(frames), np.flatnonzero(np.diff(frames) > 1) + 1)
    return [(int(run[0]), int(run[-1])) for run in runs if len(run)]


def paint_stripe(painter: QPainter, spans: Iterable[tuple[float, float]], top: float) -> None:
    """`spans` are in pixels."""
    for left, right in spans:
        painter.fillRect(QRectF(left, top, max(right - left, 1), THICKNESS), QColor(theme.ANIMATED))
