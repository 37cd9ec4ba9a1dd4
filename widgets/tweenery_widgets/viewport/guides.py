"""Decorations that are about the exported picture: lines to compose it by, and a glimpse of an export."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from tweenery.render.renderer import Picture
from tweenery_widgets import theme
from tweenery_widgets.viewport.decorations import Caption, faded, whole_canvas

ACTION_SAFE, TITLE_SAFE = 0.93, 0.9
"""Of the picture's width and height."""


@dataclass(frozen=True)
class Guides:
    size: tuple[int, int]
    """Of the picture on the screen."""
    exported_size: tuple[int, int]
    gate: bool
    safe_areas: bool
    thirds: bool

    def paint(self, painter: QPainter) -> None:
        width, height = self.size
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if self.thirds:
            upright = [QLineF(width * third / 3, 0, width * third / 3, height - 1) for third in (1, 2)]
            level = [QLineF(0, height * third / 3, width - 1, height * third / 3) for third in (1, 2)]
            _draw(painter, upright + level)
        if self.safe_areas:
            _draw(painter, self._frame(ACTION_SAFE))
            _draw(painter, self._frame(TITLE_SAFE), Qt.PenStyle.DashLine)
        if self.gate:
            painter.setPen(QColor(theme.ACCENT))
            painter.drawLines(self._frame(1))
            text, metrics = "{} × {}".format(*self.exported_size), painter.fontMetrics()
            above = max(-metrics.height() - 8, whole_canvas(painter).top() + 2)
            Caption(text, (width - metrics.horizontalAdvance(text) - 16, above), theme.ACCENT).paint(painter)

    def _frame(self, share: float) -> list[QLineF]:
        left, top = (round(side * (1 - share) / 2) for side in self.size)
        right, bottom = self.size[0] - 1 - left, self.size[1] - 1 - top
        corners = [QPointF(left, top), QPointF(right, top), QPointF(right, bottom), QPointF(left, bottom)]
        return [QLineF(corners[index - 1], corner) for index, corner in enumerate(corners)]


@dataclass(frozen=True, eq=False)
class Inset:
    """A small picture with a title, in the bottom left corner."""

    picture: Picture
    title: str

    def paint(self, painter: QPainter) -> None:
        room, metrics, (height, width, _) = whole_canvas(painter), painter.fontMetrics(), self.picture.shape
        box = QRectF(room.left() + 8, room.bottom() - height - 8, width, height)
        painter.fillRect(box, QColor(theme.SUNKEN))
        painter.drawImage(box, QImage(self.picture.data, width, height, QImage.Format.Format_RGBA8888))
        painter.setPen(QColor(theme.MUTED))
        painter.drawRect(box)
        title = metrics.elidedText(self.title, Qt.TextElideMode.ElideMiddle, int(room.width()) - 30)
        Caption(title, (box.left(), box.top() - metrics.height() - 9)).paint(painter)


def _draw(painter: QPainter, lines: list[QLineF], style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> None:
    """Light over dark, so that they show on any picture."""
    for pen in QPen(faded(theme.SUNKEN, 0.25), 3), QPen(faded(theme.TEXT, 0.7), 1, style):
        painter.setPen(pen)
        painter.drawLines(lines)
