"""The widget that shows a renderer's picture and reports what the mouse does on it."""

from collections.abc import Callable, Sequence
from typing import Protocol

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from tweenery.render.renderer import Picture
from tweenery_widgets import theme
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.backdrop import Backdrop


class Decoration(Protocol):
    def paint(self, painter: QPainter) -> None:
        """In the picture's logical pixels."""


class Canvas(QWidget):
    """It asks for a picture only when it is about to be painted, so many changes cost one drawing."""

    picture_needed = Signal()
    """Answer at once, with `show_picture`."""
    pressed = Signal(Pointer)
    moved = Signal(Pointer)
    released = Signal(Pointer)
    double_clicked = Signal(Pointer)
    """Just before its second press."""
    wheeled = Signal(float)
    """Notches away from the user."""
    left = Signal()
    escaped = Signal()
    confirmed = Signal()
    """Enter was pressed."""

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(120, 90)
        self.aspect: float | None = None
        """The shape that the picture must have. None fills the widget."""
        self.backdrop: Backdrop | None = None
        """With one, the picture must have alpha."""
        self.is_smooth = False
        """Whether a picture that is smaller than the gate is filtered as it is enlarged."""
        self._picture: Picture | None = None
        self._decorations: Callable[[], Sequence[Decoration]] = tuple
        self._message = "Starting…"
        self._drawn_for: tuple[QRect, float] | None = None

    @property
    def gate(self) -> QRect:
        """Where the picture lies."""
        if self.aspect is None:
            return self.rect()
        width = max(1, min(self.width(), round(self.height() * self.aspect)))
        height = max(1, round(width / self.aspect))
        return QRect((self.width() - width) // 2, (self.height() - height) // 2, width, height)

    @property
    def picture_size(self) -> tuple[int, int]:
        return self.gate.width(), self.gate.height()

    @property
    def is_current(self) -> bool:
        return self._drawn_for is not None

    def invalidate(self) -> None:
        self._drawn_for = None
        self.update()

    def show_picture(self, picture: Picture | None, message: str = "") -> None:
        self._picture, self._message = picture, message

    def decorate(self, decorations: Callable[[], Sequence[Decoration]]) -> None:
        """`decorations` is asked each time that the canvas is painted."""
        self._decorations = decorations
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        gate, ratio = self.gate, self.devicePixelRatioF()
        if self._drawn_for != (gate, ratio):
            self._drawn_for = gate, ratio
            self.picture_needed.emit()
        with QPainter(self) as painter:
            if self._picture is None or gate != self.rect():
                painter.fillRect(self.rect(), QColor(theme.SUNKEN))
            if self._picture is not None:
                height, width, _ = self._picture.shape
                layout = QImage.Format.Format_RGBX8888
                if self.backdrop is not None:
                    self.backdrop.paint(painter, gate)
                    layout = QImage.Format.Format_RGBA8888
                image = QImage(self._picture.data, width, height, layout)
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.is_smooth)
                painter.drawImage(QRectF(gate), image)
            painter.setPen(QColor(theme.MUTED))
            painter.drawText(
                self.rect().adjusted(24, 0, -24, 0),
                Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap,
                self._message,
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(gate.topLeft())
            for decoration in self._decorations():
                painter.save()
                decoration.paint(painter)
                painter.restore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit(self._pointer(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit(self._pointer(event))
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(self._pointer(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(self._pointer(event))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.wheeled.emit((event.angleDelta().y() or event.angleDelta().x()) / 120)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.confirmed.emit()
        else:
            super().keyPressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def _pointer(self, event: QMouseEvent) -> Pointer:
        return Pointer.of(event, QPointF(self.gate.topLeft()))
