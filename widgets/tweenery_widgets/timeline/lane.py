"""What the lanes above the time slider have in common."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from tweenery_widgets.pointer import Pointer


class Lane(QWidget):
    """It reports the mouse, and is hidden until it has something to show."""

    pressed = Signal(Pointer)
    moved = Signal(Pointer)
    released = Signal(Pointer)
    left = Signal()
    escaped = Signal()
    menu_wanted = Signal(Pointer, QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        pointer = Pointer.of(event, QPointF())
        if pointer.button == Qt.MouseButton.RightButton:
            self.menu_wanted.emit(pointer, event.globalPosition().toPoint())
        else:
            self.pressed.emit(pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.moved.emit(Pointer.of(event, QPointF()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.released.emit(Pointer.of(event, QPointF()))

    def leaveEvent(self, event: QEvent) -> None:
        self.left.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escaped.emit()
        else:
            event.ignore()
