"""Eight endless dials."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QFont,
    QFontInfo,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QVBoxLayout, QWidget

from tweenery.scene.keying import KeyState
from tweenery_widgets import theme
from tweenery_widgets.controls import action_button, plain_tip, side_by_side
from tweenery_widgets.form.rows import Phase

DIALS = 8

_FINE = 0.1
_STEPS_PER_NOTCH = 8
_DEGREES_PER_STEP = 2.0
_WHEEL_PAUSE_MILLISECONDS = 500
_KNOB = 11.0
_LEAST_TEXT = 0.8
"""Of its usual size."""
_BESIDE = 2 * _KNOB + 6
_COLOURS = {
    KeyState.STILL: theme.TEXT,
    KeyState.ANIMATED: theme.ANIMATED,
    KeyState.KEYED: theme.KEYED,
    KeyState.CHANGED: theme.CHANGED,
}
_HOW = "Drag up or right, or use the wheel; with Shift, finely. Right-click for more."
_HOW_TO_ASSIGN = "Select a node, or right-click any number and assign it to this dial."


@dataclass(frozen=True)
class Face:
    """What a dial shows."""

    title: str = ""
    reading: str = ""
    state: KeyState = KeyState.STILL
    assigned: bool = False
    tip: str = ""
    locked: bool = False

    @property
    def can_turn(self) -> bool:
        return bool(self.reading) and not self.locked


class Dial(QWidget):
    turned = Signal(float, Phase)
    """Steps since it last reported. A step is what a pixel of a drag on a field does."""

    def __init__(self, fine: QAction) -> None:
        super().__init__()
        self.face = Face()
        self._fine = fine
        self._degrees = 0.0
        self._mouse: QPointF | None = None
        self._turning = False
        self._pause = QTimer(self, singleShot=True, interval=_WHEEL_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self.end_wheeling)
        self.setToolTip(_HOW_TO_ASSIGN)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @property
    def shown_reading(self) -> str:
        """With as many of its decimals as there is room for. Its unit goes before a digit does."""
        text, metrics = self.face.reading, QFontMetrics(self._small_font)
        if (found := re.fullmatch(r"(-?\d+\.(\d+))(\D*)", text)) is not None:
            for decimals in reversed(range(len(found[2]))):
                if metrics.horizontalAdvance(text) >= self.width() - _BESIDE:
                    text = f"{float(found[1]):.{decimals}f}{found[3]}"
        is_long = _LEAST_TEXT * metrics.horizontalAdvance(text) > self.width() - _BESIDE - 2
        return text.partition(" ")[0] if is_long else text

    @property
    def _small_font(self) -> QFont:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        return font

    def _fitting_font(self, text: str, room: float) -> QFont:
        """A little smaller, if that spares the text from being cut."""
        font = self._small_font
        share = (room - 2) / max(QFontMetrics(font).horizontalAdvance(text), 1)
        if _LEAST_TEXT <= share < 1:
            font.setPixelSize(int(QFontInfo(font).pixelSize() * share))
        return font

    def show_face(self, face: Face) -> None:
        if face != self.face:
            self.face = face
            self.setToolTip(plain_tip(f"{face.tip}\n{_HOW}") if face.title else _HOW_TO_ASSIGN)
            self.update()

    def end_wheeling(self) -> None:
        """A run of notches is one turn."""
        if self._mouse is None:
            self._end(Phase.DONE)

    def sizeHint(self) -> QSize:
        return QSize(70, self.fontMetrics().height() + round(2 * _KNOB) + 3)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.face.can_turn:
            self.end_wheeling()
            self._mouse = event.position()
            self.grabKeyboard()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._mouse is not None:
            travel, self._mouse = event.position() - self._mouse, event.position()
            self._turn(travel.x() - travel.y(), event.modifiers())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._end(Phase.DONE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end(Phase.CANCELLED)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.face.can_turn:
            notches = (event.angleDelta().y() or event.angleDelta().x()) / 120
            self._turn(notches * _STEPS_PER_NOTCH, event.modifiers())
            self._pause.start()

    def paintEvent(self, event: QPaintEvent) -> None:
        face = self.face
        centre = QPointF(_KNOB + 2, self.height() - _KNOB - 2)
        is_hot = face.can_turn and (self.underMouse() or self._turning)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(QColor(theme.ACCENT if is_hot else theme.FAINT if face.can_turn else theme.BORDER))
            )
            painter.setBrush(QColor(theme.BORDER if face.can_turn else theme.PANEL))
            painter.drawEllipse(centre, _KNOB, _KNOB)
            if face.can_turn:
                angle = math.radians(self._degrees)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(theme.TEXT))
                painter.drawEllipse(centre + QPointF(math.sin(angle), -math.cos(angle)) * (_KNOB - 4.5), 2, 2)
            top = centre.y() - _KNOB
            beside = QRectF(_BESIDE, top, self.width() - _BESIDE, 2 * _KNOB)
            for box, text, colour in (
                (
                    QRectF(1, 0, self.width() - 2, top),
                    face.title,
                    theme.ACCENT if face.assigned else theme.MUTED,
                ),
                (beside, self.shown_reading, theme.FAINT if face.locked else _COLOURS[face.state]),
            ):
                painter.setPen(QColor(colour))
                painter.setFont(self._fitting_font(text, box.width()))
                shown = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, int(box.width()))
                painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, shown)

    def _turn(self, steps: float, modifiers: Qt.KeyboardModifier) -> None:
        if steps:
            is_fine = self._fine.isChecked() != bool(modifiers & Qt.KeyboardModifier.ShiftModifier)
            self._degrees += steps * _DEGREES_PER_STEP
            self.turned.emit(steps * (_FINE if is_fine else 1), Phase.UNDER_WAY)
            self._turning = True
            self.update()

    def _end(self, phase: Phase) -> None:
        self._pause.stop()
        if self._mouse is not None:
            self._mouse = None
            self.releaseKeyboard()
        if self._turning:
            self._turning = False
            self.turned.emit(0.0, phase)
            self.update()


class DialBox(QWidget):
    def __init__(self, fine: QAction, more: QAction) -> None:
        super().__init__()
        self.dials = [Dial(fine) for _ in range(DIALS)]
        grid, side = QGridLayout(), QVBoxLayout()
        grid.setSpacing(2)
        for number, dial in enumerate(self.dials):
            grid.addWidget(dial, *divmod(number, DIALS // 2))
        for action in fine, more:
            side.addWidget(action_button(action, 14))
        self.setLayout(layout := side_by_side(spacing=0, margins=(5, 6)))
        layout.addLayout(grid, 1)
        layout.addLayout(side)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_faces(self, faces: Sequence[Face]) -> None:
        for dial, face in zip(self.dials, faces, strict=True):
            dial.show_face(face)
