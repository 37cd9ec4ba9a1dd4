"""The layers' names, from the top layer down, beside their strips."""

from PySide6.QtCore import QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent

from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Blend, Layer
from tweenery_widgets import theme
from tweenery_widgets.key_editor.rows import ICON, Rows

LANE_HEIGHT = 26


class LayerList(Rows):
    clicked = Signal(int)
    eye_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__(LANE_HEIGHT)
        self.frame: Frame | None = None
        self.chosen: int | None = None
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setToolTip("Higher layers play over lower ones.\nClick one to set it up. The eye mutes it.")

    @property
    def layers(self) -> tuple[Layer, ...]:
        return () if self.frame is None else self.frame.shot.layers[::-1]

    def row_count(self) -> int:
        return len(self.layers) + 1  # With room to drop a clip under them.

    def show_layers(self, frame: Frame, chosen: int | None) -> None:
        self.frame, self.chosen = frame, chosen
        self.fit_scroll_bar()
        self.viewport().update()

    def lanes_between(self, top: float, bottom: float) -> list[tuple[int, Layer]]:
        """Each with the y of its top edge."""
        layers = self.layers
        return [(y, layers[row]) for y, row in self.numbers_between(top, bottom) if row < len(layers)]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme.PANEL))
            if self.frame is not None:
                for y, layer in self.lanes_between(0, self.viewport().height()):
                    self._paint_layer(painter, self.frame, layer, y)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        is_on_eye = (
            at.x() >= self.viewport().width() - ICON - 2 and event.button() == Qt.MouseButton.LeftButton
        )
        for _, layer in self.lanes_between(at.y(), at.y()):
            (self.eye_clicked if is_on_eye else self.clicked).emit(layer.id)

    def _paint_layer(self, painter: QPainter, frame: Frame, layer: Layer, y: int) -> None:
        width, inset = self.viewport().width(), y + (LANE_HEIGHT - ICON) // 2
        colour = theme.CHOSEN if layer.id == self.chosen else theme.RAISED
        painter.fillRect(0, y, width, LANE_HEIGHT - 1, QColor(colour))
        kind = "plus-circle-outline" if layer.blend is Blend.ADD else "layers-outline"
        takes_keys = layer.holds(frame.shot.active_clip)
        self.paint_icon(painter, kind, theme.KEYED if takes_keys else theme.MUTED, QPoint(3, inset))
        right = width - ICON - 2
        eye = ("eye-off-outline", theme.TEXT) if layer.muted else ("eye-outline", theme.FAINT)
        self.paint_icon(painter, *eye, QPoint(right, inset))
        if layer.mask is not None:
            right -= ICON
            self.paint_icon(painter, "bone", theme.MUTED, QPoint(right, inset))
        if (weight := frame.animated(layer.id, layer).weight) < 1:
            right -= (room := self.fontMetrics().horizontalAdvance("99%") + 4)
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(
                QRect(right, y, room, LANE_HEIGHT), Qt.AlignmentFlag.AlignCenter, f"{weight:.0%}"
            )
        painter.setPen(QColor(theme.FAINT if layer.muted else theme.TEXT))
        self.paint_title(painter, layer.name, QRect(ICON + 6, y, right - ICON - 8, LANE_HEIGHT))
