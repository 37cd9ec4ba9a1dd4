"""What all six-axis devices have in common."""

from collections.abc import Mapping
from enum import StrEnum

import numpy as np
from PySide6.QtCore import QObject, Signal

from tweenery.values import Floats, frozen

AT_REST: Floats = frozen(np.zeros(6))


class Job(StrEnum):
    """What a button can do."""

    NOTHING = "Nothing"
    SET_KEY = "Set key"
    PREVIOUS_KEY = "Previous key"
    NEXT_KEY = "Next key"
    PLAY = "Play"
    RECORD = "Record"
    SWITCH = "Camera or selection"
    PRECISION = "Precision"
    UNDO = "Undo"


class Device(QObject):
    moved = Signal(object, float)
    """Once a poll: the axes as `tuning.AXES` orders them, from -1 to 1, and the seconds since the last."""
    pressed = Signal(str)
    """The name of a button."""
    changed = Signal()
    """It has come or gone."""

    def __init__(
        self, parent: QObject, name: str, title: str, buttons: Mapping[str, Job], layout: str
    ) -> None:
        """`buttons` has the job that each does at first. `layout` tells the animator where the axes are."""
        super().__init__(parent)
        self.name, self.title, self.buttons, self.layout = name, title, buttons, layout
        self.connected = False
        self.status = "Looking for it…"
        """What is connected, or why nothing is."""

    def poll(self, seconds: float) -> None:
        self.moved.emit(self._read(seconds), seconds)

    def close(self) -> None:
        raise NotImplementedError

    def _read(self, seconds: float) -> Floats:
        raise NotImplementedError

    def _report(self, connected: bool, status: str) -> None:
        if (connected, status) != (self.connected, self.status):
            self.connected, self.status = connected, status
            self.changed.emit()
