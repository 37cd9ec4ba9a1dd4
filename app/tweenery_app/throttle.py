"""Keeping panels from being redrawn for every step of a drag."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


class Throttle(QObject):
    """Calls a function soon after it is asked to, but no more often than the eye can use."""

    def __init__(self, parent: QObject, function: Callable[[], None], milliseconds: int = 50) -> None:
        super().__init__(parent)
        self._timer = QTimer(self, singleShot=True, interval=milliseconds)
        self._timer.timeout.connect(function)

    def ask(self) -> None:
        if not self._timer.isActive():
            self._timer.start()
