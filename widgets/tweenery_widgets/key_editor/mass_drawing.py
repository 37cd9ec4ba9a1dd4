"""Draws hundreds of curves at once, which a painter cannot do while the view is being dragged."""

from functools import cached_property

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from tweenery.kernel import kernel
from tweenery.values import Floats, Ints


class Mass:
    """A picture that is stored on its side, so that a column of pixels lies together."""

    def __init__(self, width: float, height: float) -> None:
        self._pixels = np.zeros((int(width) + 1, int(height) + 1), np.uint32)

    def add(
        self, xs: Floats, values: Floats, scales: Floats, offsets: Floats, colours: Ints, dots: bool = False
    ) -> None:
        """(points, curves) `values` at rising `xs`; y is value times scale plus offset. Colours are ARGB."""
        _draw(self._pixels, xs, values, scales, offsets, colours, dots)

    def paint(self, painter: QPainter) -> None:
        """Nothing can be added after this."""
        painter.drawImage(0, 0, self._upright)

    @cached_property
    def _upright(self) -> QImage:
        columns, rows = self._pixels.shape
        image = QImage(self._pixels.data, rows, columns, QImage.Format.Format_ARGB32_Premultiplied)
        turned = image.transformed(QTransform().rotate(90))  # A plain quarter turn is Qt's fast case.
        return turned.flipped(Qt.Orientation.Horizontal)


@kernel
def _draw(
    pixels: Ints, xs: Floats, values: Floats, scales: Floats, offsets: Floats, colours: Ints, dots: bool
) -> None:
    width, height = pixels.shape
    for curve in range(len(colours)):
        scale, offset, colour = scales[curve], offsets[curve], colours[curve]
        if not colour:
            continue
        if dots:
            for point in range(len(xs)):
                x, y = xs[point], values[point, curve] * scale + offset
                if 1 <= x < width - 1 and 1 <= y < height - 1:
                    pixels[int(x) - 1 : int(x) + 2, int(y) - 1 : int(y) + 2] = colour
            continue
        point, value = 0, values[0, curve]
        for column in range(int(max(xs[0], 0.0)), int(min(xs[-1] + 1, width))):
            low = high = value
            while point + 1 < len(xs) and xs[point + 1] < column + 1:
                point += 1
                low, high = min(low, values[point, curve]), max(high, values[point, curve])
            value = values[point, curve]
            if point + 1 < len(xs):
                value += (
                    (values[point + 1, curve] - value)
                    * (column + 1 - xs[point])
                    / (xs[point + 1] - xs[point])
                )
            top, bottom = max(high, value) * scale + offset, min(low, value) * scale + offset
            if column or xs[0] >= 0:
                for row in range(int(min(max(top, 0.0), height)), int(max(min(bottom + 1, height), 0.0))):
                    pixels[column, row] = colour
