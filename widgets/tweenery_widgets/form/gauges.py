"""The fields of a form that show a share of a range."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from tweenery_widgets import theme
from tweenery_widgets.form.rows import Phase


class MeterField(QWidget):
    """A bar that grows from its middle."""

    def __init__(self) -> None:
        super().__init__()
        self.value = 0.0

    def show_value(self, value: float) -> None:
        if value != self.value:
            self.value = value
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(60, 14)

    def paintEvent(self, event: QPaintEvent) -> None:
        half, top = self.width() / 2, self.height() / 2 - 4
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, top, 2 * half, 8), QColor(theme.SUNKEN))
            painter.fillRect(QRectF(half, top, half * self.value, 8).normalized(), QColor(theme.ACCENT))
            painter.fillRect(QRectF(half - 0.5, top - 2, 1, 12), QColor(theme.FAINT))


class DragSlider(QSlider):
    """It jumps to the mouse and reports as a dragged field does. Esc cancels."""

    dragged = Signal(int, Phase)

    def __init__(self, low: int, high: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(low, high)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.setSliderDown(True)
            self.grabKeyboard()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            length = self.maximum() - self.minimum()
            self.setValue(self.minimum() + round(length * event.position().x() / self.width()))
            self.dragged.emit(self.value(), Phase.UNDER_WAY)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end(Phase.DONE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end(Phase.CANCELLED)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _end(self, phase: Phase) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self.releaseKeyboard()
            self.dragged.emit(self.value(), phase)
