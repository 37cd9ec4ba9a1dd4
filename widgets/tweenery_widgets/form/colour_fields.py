"""The fields in which a colour is chosen without a dialog."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QLinearGradient, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from tweenery.values import Vector
from tweenery_widgets import theme
from tweenery_widgets.form.rows import SWATCH_COLUMNS

_SWATCH_HEIGHT = 19
_HUE_WIDTH, _GAP = 22, 5


class SwatchField(QWidget):
    chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._codes: Sequence[str] = ()
        self._current: str | None = None

    def show_swatches(self, codes: Sequence[str], current: str) -> None:
        self._codes, self._current = codes, current
        self.setFixedHeight(_SWATCH_HEIGHT * max(-(-len(codes) // SWATCH_COLUMNS), 1))
        self.update()

    def box(self, number: int) -> QRectF:
        (row, column), width = divmod(number, SWATCH_COLUMNS), self.width() / SWATCH_COLUMNS
        return QRectF(column * width, row * _SWATCH_HEIGHT, width, _SWATCH_HEIGHT)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        hits = (
            code for number, code in enumerate(self._codes) if self.box(number).contains(event.position())
        )
        if event.button() == Qt.MouseButton.LeftButton and (code := next(hits, None)) is not None:
            self.chosen.emit(code)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in range(max(len(self._codes), SWATCH_COLUMNS)):
                code = self._codes[number] if number < len(self._codes) else None
                box = self.box(number).adjusted(1.5, 1.5, -1.5, -1.5)
                painter.setPen(QPen(QColor(theme.TEXT), 2) if code == self._current else QColor(theme.BORDER))
                painter.setBrush(QColor(code or theme.PANEL))
                painter.drawRoundedRect(box, 3, 3)
                if code == "":
                    painter.setPen(QPen(QColor(theme.RECORDING), 1.6))
                    painter.drawLine(box.bottomLeft() + QPointF(3, -3), box.topRight() + QPointF(-3, 3))


class ShadeField(QWidget):
    """Saturation runs across and value up, beside a strip of hues."""

    edited = Signal(tuple)

    def __init__(self) -> None:
        super().__init__()
        self._hsv: Vector = (0.0, 0.0, 0.0)
        self._on_hues = False
        self.setFixedHeight(64)
        self.setCursor(Qt.CursorShape.CrossCursor)

    @property
    def shades(self) -> QRectF:
        return QRectF(0, 0, self.width() - _HUE_WIDTH - _GAP, self.height())

    @property
    def hues(self) -> QRectF:
        return QRectF(self.width() - _HUE_WIDTH, 0, _HUE_WIDTH, self.height())

    def show_value(self, hsv: Vector) -> None:
        self._hsv = hsv
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._on_hues = event.position().x() > self.hues.left() - _GAP / 2
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            shares = event.position().x() / self.shades.width(), event.position().y() / self.height()
            across, down = (min(max(share, 0.0), 1.0) for share in shares)
            self.edited.emit((down, *self._hsv[1:]) if self._on_hues else (self._hsv[0], across, 1 - down))

    def paintEvent(self, event: QPaintEvent) -> None:
        (hue, saturation, value), shades, hues = self._hsv, self.shades, self.hues
        layers = (
            (shades, shades.topRight(), [QColor("white"), QColor.fromHsvF(hue, 1, 1)]),
            (shades, shades.bottomLeft(), [QColor(0, 0, 0, 0), QColor("black")]),
            (hues, hues.bottomLeft(), [QColor.fromHsvF(step / 6, 1, 1) for step in range(7)]),
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for box, end, colours in layers:
                gradient = QLinearGradient(box.topLeft(), end)
                for step, colour in enumerate(colours):
                    gradient.setColorAt(step / (len(colours) - 1), colour)
                painter.setBrush(gradient)
                painter.drawRoundedRect(box, 3, 3)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for pen in QPen(QColor(theme.SUNKEN), 3), QPen(QColor("white"), 1.4):
                painter.setPen(pen)
                painter.drawEllipse(QPointF(saturation * shades.width(), (1 - value) * shades.height()), 4, 4)
                painter.drawRect(QRectF(hues.left() + 1, hue * hues.height() - 2, hues.width() - 2, 4))
