"""The keyboard as a six-axis device. While it is switched on, its keys are no shortcuts."""

import numpy as np
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QPlainTextEdit

from tweenery.values import Floats
from tweenery_app.devices.device import AT_REST, Device, Job

_Key, _Type = Qt.Key, QEvent.Type
_PAIRS = (
    (_Key.Key_A, _Key.Key_D),
    (_Key.Key_Q, _Key.Key_E),
    (_Key.Key_W, _Key.Key_S),
    (_Key.Key_Down, _Key.Key_Up),
    (_Key.Key_Right, _Key.Key_Left),
    (_Key.Key_C, _Key.Key_Z),
)
"""For each axis, the keys that push it down and up."""
_BUTTONS = {_Key.Key_Return: "Enter", _Key.Key_Enter: "Enter", _Key.Key_Tab: "Tab", _Key.Key_X: "X"}
_JOBS = {"Enter": Job.SET_KEY, "Tab": Job.SWITCH, "X": Job.PRECISION}
_TAKEN = {_Key.Key_Escape, *_BUTTONS, *(key for pair in _PAIRS for key in pair)}
_RAMP = 0.2
"""Seconds that an axis takes to follow its key, so that recorded moves start and stop smoothly."""
_LAYOUT = "W A S D: move. Q and E: down and up. Arrows: turn and tilt. Z and C: roll. Esc: stop steering."


class Keyboard(Device):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, "keyboard", "Keyboard", _JOBS, _LAYOUT)
        self._down: set[int] = set()
        self._axes: Floats = AT_REST
        self.switch(False)

    def switch(self, on: bool) -> None:
        self._down, self._axes = set(), AT_REST
        if (application := QCoreApplication.instance()) is not None:
            (application.installEventFilter if on else application.removeEventFilter)(self)
        self._report(on, "It is steering." if on else "Its keys are shortcuts until it is set to steer.")

    def close(self) -> None:
        self.switch(False)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _Type.WindowDeactivate:  # The releases will go elsewhere.
            self._down.clear()
        if not isinstance(event, QKeyEvent) or (key := event.key()) not in _TAKEN:
            return False
        if event.type() == _Type.KeyRelease:
            if not event.isAutoRepeat():
                self._down.discard(key)
            return False
        if _is_wanted_elsewhere() or not self._is_for_steering(event):
            return False
        event.accept()
        if event.type() == _Type.KeyPress and not event.isAutoRepeat():
            if key == _Key.Key_Escape:
                self.switch(False)
            elif key in _BUTTONS:
                self.pressed.emit(_BUTTONS[_Key(key)])
            else:
                self._down.add(key)
        return True

    def _is_for_steering(self, event: QKeyEvent) -> bool:
        """During a drag, Shift, Ctrl and Esc are the other hand's. A held key never becomes a shortcut."""
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        if event.key() == _Key.Key_Escape:
            return not is_dragging
        is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        return is_plain or is_dragging or self._is_held(event.key())

    def _is_held(self, key: int) -> bool:
        """Until its axis rests: on X11, Qt now and then reports a repeat as a release and a new press."""
        pushing = [pair[int(axis > 0)] for pair, axis in zip(_PAIRS, self._axes, strict=True) if axis]
        return key in self._down or key in pushing

    def _read(self, seconds: float) -> Floats:
        wanted = np.array([(more in self._down) - (less in self._down) for less, more in _PAIRS])
        axes: Floats = self._axes + np.clip(wanted - self._axes, -seconds / _RAMP, seconds / _RAMP)
        self._axes = axes
        return axes


def _is_wanted_elsewhere() -> bool:
    return bool(
        QApplication.activeModalWidget()
        or QApplication.activePopupWidget()
        or isinstance(QApplication.focusWidget(), QLineEdit | QPlainTextEdit)
    )
