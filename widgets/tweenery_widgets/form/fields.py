"""The fields of a form."""

import numpy as np
from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QLineEdit,
    QPlainTextEdit,
    QSizePolicy,
    QToolTip,
)
from shiboken6 import isValid

from tweenery.scene.keying import KeyState
from tweenery.spatial import colours
from tweenery.values import Vector
from tweenery_widgets import theme
from tweenery_widgets.controls import plain_tip, restyle
from tweenery_widgets.form.arithmetic import calculate
from tweenery_widgets.form.rows import Phase, Scale
from tweenery_widgets.shapes import diamond

_DRAG_THRESHOLD = 3
_KEY_LOOKS = {
    KeyState.STILL: (theme.FAINT, False, "Not animated. Click to set a key."),
    KeyState.ANIMATED: (theme.ANIMATED, False, "Animated. Click to set a key on this frame."),
    KeyState.KEYED: (theme.KEYED, True, "Keyed on this frame. Click to remove the key."),
    KeyState.CHANGED: (
        theme.CHANGED,
        True,
        "Changed, until the playhead moves. Click to keep it as a key.",
    ),
}


class TextField(QLineEdit):
    """Reports what was typed on Enter or on leaving, and gives the keyboard back. Esc undoes the typing."""

    entered = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._shown = ""

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self.hasFocus() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.window().setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            typed, modified = self.text(), self.isModified()
            self.setText(self._shown)
            if modified:
                self.entered.emit(typed)


class ParagraphField(QPlainTextEdit):
    """Reports every keystroke. Enter or leaving finishes, Shift+Enter starts a line, and Esc cancels."""

    edited = Signal(str, Phase)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * 3 + 16)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._shown, self._is_typed_in, self._is_reporting = "", False, False
        self.textChanged.connect(self._typed)

    def isModified(self) -> bool:
        """As a `TextField`'s. Its own report is no reason to finish the typing."""
        return self._is_typed_in and not self._is_reporting

    def show_text(self, text: str) -> None:
        self._shown = text
        if not self._is_typed_in and text != self.toPlainText():
            self.blockSignals(True)
            self.setPlainText(text)
            self.blockSignals(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        elif is_enter or event.key() == Qt.Key.Key_Escape:
            self._finish(Phase.DONE if is_enter else Phase.CANCELLED)
            self.window().setFocus()
        else:
            super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() != Qt.FocusReason.PopupFocusReason:
            self._finish(Phase.DONE)

    def _typed(self) -> None:
        self._is_typed_in = self._is_reporting = True
        self.edited.emit(self.toPlainText(), Phase.UNDER_WAY)
        self._is_reporting = False

    def _finish(self, phase: Phase) -> None:
        if self._is_typed_in:
            self._is_typed_in = False
            self.edited.emit(self.toPlainText(), phase)
            self.show_text(self._shown)


def finish_typing() -> None:
    """Enter what has been typed into a field, before something happens that should take it into account."""
    if isinstance(field := QApplication.focusWidget(), TextField | ParagraphField) and field.isModified():
        field.window().setFocus()


class NumberField(TextField):
    """Click to type, or drag sideways; with Shift, ten times as finely."""

    edited = Signal(float, Phase)

    def __init__(self, scale: Scale | None = None) -> None:
        super().__init__()
        self.scale = scale or Scale()
        self.value = 0.0
        self._locked = False
        self._drag: tuple[float, float] | None = None
        """The mouse's x and the unrounded value, while the button is down."""
        self._dragged, self._before = False, 0.0
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(40)
        self.entered.connect(self._typed)

    def show_value(self, value: float, state: KeyState = KeyState.STILL, locked: bool = False) -> None:
        self.value, self._locked = value, locked
        self.show_text(self.formatted(value))
        self.setReadOnly(locked)
        restyle(self, "state", state.name)
        restyle(self, "locked", locked)

    def formatted(self, value: float) -> str:
        return self.scale.formatted(value)

    def parsed(self, text: str) -> float:
        number = (
            0.0
            if text == self.scale.zero != ""
            else calculate(text.strip().removesuffix(self.scale.unit.strip()))
        )
        if not abs(number) < 1e12:
            raise ValueError(text)
        return number

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.hasFocus():
            super().mousePressEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton and not self._locked:
            self._drag, self._dragged = (event.position().x(), self.value), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            super().mouseMoveEvent(event)
            return
        x, value = self._drag
        if not self._dragged:
            if abs(event.position().x() - x) < _DRAG_THRESHOLD:
                return
            self._dragged, self._before = True, value
            self.grabKeyboard()
        fineness = 0.1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1.0
        value = float(
            np.clip(
                value + (event.position().x() - x) * self.scale.step * fineness,
                self.scale.low,
                self.scale.high,
            )
        )
        self._drag = event.position().x(), value
        self.show_text(self.formatted(value))
        self._report(value, Phase.UNDER_WAY)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            super().mouseReleaseEvent(event)
        elif self._dragged:
            self._end_drag(Phase.DONE)
        else:
            self._drag = None
            self.setFocus()
            self.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drag is None:
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Escape:
            self._end_drag(Phase.CANCELLED)

    def _end_drag(self, phase: Phase) -> None:
        if self._drag is not None:
            (_, value), self._drag = self._drag, None
            self.releaseKeyboard()
            self._report(self._before if phase is Phase.CANCELLED else value, phase)

    def _typed(self, text: str) -> None:
        try:
            value = self.parsed(text)
        except ValueError:
            at, tip = (
                self.mapToGlobal(self.rect().bottomLeft()),
                plain_tip(f"“{text}” is not a number that fits here."),
            )
            QTimer.singleShot(
                300, self, lambda: QToolTip.showText(at, tip)
            )  # The release of Enter would hide it.
            return
        self._report(min(max(value, self.scale.low), self.scale.high), Phase.DONE)

    def _report(self, value: float, phase: Phase) -> None:
        self.edited.emit(self.scale.rounded(value), phase)


class KeyButton(QAbstractButton):
    """A diamond: hollow where there is no key, and coloured by its `KeyState`."""

    WIDTH = 13

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(self.WIDTH, 20)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.state: KeyState | None = None

    def show_state(self, state: KeyState) -> None:
        if state is not self.state:
            self.state = state
            self.setToolTip(f"{_KEY_LOOKS[state][2]}\nRight-click for more.")
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, filled, _ = _KEY_LOOKS[self.state or KeyState.STILL]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(theme.TEXT if self.underMouse() else colour), 1.2))
            painter.setBrush(QColor(colour) if filled else Qt.BrushStyle.NoBrush)
            painter.drawPolygon(diamond(self.width() / 2, self.height() / 2, 4.5))


class ColourField(QAbstractButton):
    """A swatch that opens a picker. The scene follows while the picker is open."""

    edited = Signal(tuple, Phase)

    def __init__(self) -> None:
        super().__init__()
        self._colour = QColor()
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._pick)

    def show_value(self, linear: Vector) -> None:
        if (colour := QColor.fromRgbF(*colours.to_srgb(linear).tolist())) != self._colour:
            self._colour = colour
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, 21)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(theme.BORDER))
            painter.setBrush(self._colour)
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)

    def _pick(self) -> None:
        from tweenery_widgets.form.colour_dialog import ColourDialog  # It holds a form, which holds this.

        picker = ColourDialog(self.window(), before := self._colour.name())
        picker.mixed.connect(lambda code: self._report(code, Phase.UNDER_WAY))
        self.destroyed.connect(picker.reject)  # Its row may go meanwhile, as when the film changes shot.
        changed = picker.exec() and picker.mixer.code != before
        if isValid(self):
            self._report(picker.mixer.code, Phase.DONE if changed else Phase.CANCELLED)
        picker.deleteLater()

    def _report(self, code: str, phase: Phase) -> None:
        self.edited.emit(colours.from_hex(code), phase)
