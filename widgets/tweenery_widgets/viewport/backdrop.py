"""What stands behind a picture that has no background of its own."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter


@dataclass(frozen=True)
class Backdrop:
    colour: str
    image: Callable[[], QImage]
    """Asked only when it is painted. It may be null."""
    opacity: float

    def paint(self, painter: QPainter, gate: QRect) -> None:
        """The image keeps its shape, and is as large as fits."""
        painter.fillRect(gate, QColor(self.colour))
        if (image := self.image()).isNull():
            return
        size = QSizeF(image.size()).scaled(QSizeF(gate.size()), Qt.AspectRatioMode.KeepAspectRatio)
        place = QRectF(QPointF(), size)
        place.moveCenter(QRectF(gate).center())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setOpacity(self.opacity)
        painter.drawImage(place, image)
        painter.restore()
