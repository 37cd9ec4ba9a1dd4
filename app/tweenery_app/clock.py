"""The one timer that devices, recording and playback follow, so that they agree on the time."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

_BUSY_MILLISECONDS, _IDLE_MILLISECONDS = 3, 400


class Clock(QObject):
    """A tick has three stages. Each is told the seconds since the tick before."""

    polling = Signal(float)
    sampling = Signal(float)
    """What the devices did is in the frame, and the playhead has not moved yet."""
    ticked = Signal(float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.now = 0.0
        """The seconds of all ticks so far."""
        self.pace: Callable[[float], float] | None = None
        """While sound plays: how much of it has been heard in so many seconds of the machine's time."""
        self._ticked_at = perf_counter()
        self._hurried: set[int] = set()
        self.timer = QTimer(self, interval=_IDLE_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self._tick)
        self.timer.start()

    def hurry(self, who: object, on: bool) -> None:
        """It ticks quickly while anyone asks it to. Otherwise only devices that get plugged in need it."""
        was_busy = bool(self._hurried)
        (self._hurried.add if on else self._hurried.discard)(id(who))
        if bool(self._hurried) != was_busy:
            self._ticked_at = perf_counter()
            self.timer.setInterval(_IDLE_MILLISECONDS if was_busy else _BUSY_MILLISECONDS)

    def advance(self, seconds: float) -> None:
        self.now += seconds
        for stage in self.polling, self.sampling, self.ticked:
            stage.emit(seconds)

    def _tick(self) -> None:
        before, self._ticked_at = self._ticked_at, perf_counter()
        seconds = self._ticked_at - before
        if self.pace is None or (seconds := self.pace(seconds)):
            self.advance(seconds)
