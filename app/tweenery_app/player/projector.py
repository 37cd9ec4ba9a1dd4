"""Running a screening in the window: its clock, its pictures and its sound."""

import math
import time as clock

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from tweenery.render.renderer import Renderer
from tweenery.stream.manifest import Kind
from tweenery.stream.screening import Phase, Screening
from tweenery.video.film import Filming
from tweenery_app.player.commentary import Commentary
from tweenery_app.player.quality import Quality
from tweenery_app.player.sound import FilmSound
from tweenery_widgets.player.window import PlayerWindow

_POLL, _IDLE = 0.02, 0.05
"""Seconds between ticks while it waits to play, and while it is paused."""
_AT_REST = 0.2
"""Seconds after a pause or a seek at which the picture is drawn in full quality."""


class Projector(QObject):
    """Time never waits for a picture: a tick draws the frame that is due, and drops those between."""

    projected = Signal()
    """A picture is on the screen."""
    ended = Signal()

    def __init__(self, window: PlayerWindow, screening: Screening, renderer: Renderer) -> None:
        super().__init__(window)
        self._window, self.screening, self._renderer = window, screening, renderer
        self._commentary, self.sound = Commentary(window, screening), FilmSound(window.notice.tell)
        self._quality = Quality(float(screening.manifest.fps), renderer.is_software)
        self.is_playing = False
        """What the viewer wants. The film may still be waiting."""
        self.error: Exception | None = None
        """What has stopped it for good."""
        self._ticked_at: float | None = None
        """None while time stands still."""
        self._moved_at = 0.0
        self._drawn: tuple[int, Filming] | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        width, height = screening.manifest.size
        window.canvas.aspect = width / height
        if any(entry.kind is Kind.SOUND for entry in screening.manifest.entries.values()):
            self.sound.open()
        self.play()

    def play(self) -> None:
        if self.screening.phase is Phase.ENDED:
            self.seek(0)
        self._want(True)

    def pause(self) -> None:
        self._want(False)

    def seek(self, time: float) -> None:
        self.screening.seek(time)
        self._drawn = None
        self._want(self.is_playing)

    def close(self) -> None:
        self._timer.stop()
        self.sound.close()

    def _want(self, is_playing: bool) -> None:
        self.is_playing, self._moved_at = is_playing, clock.monotonic()
        self._window.show_playing(is_playing)
        self._halt()
        if self.error is None:
            self._timer.start(0)

    def _halt(self) -> None:
        self._ticked_at = None
        self.sound.stop()

    def _tick(self) -> None:
        try:
            rest = self._advance()
        except Exception as error:  # It is raised again when the window is closed.
            self.error = error
            self.pause()
            self._commentary.show_failure(error)
        else:
            self._timer.start(math.ceil(1000 * rest))

    def _advance(self) -> float:
        """Returns the seconds until the next tick."""
        screening, began = self.screening, clock.monotonic()
        phase = screening.advance(0 if self._ticked_at is None else self.sound.pace(began - self._ticked_at))
        self._commentary.show_progress()
        self._commentary.show_faults(screening.faults() + self.sound.faults)
        if phase in (Phase.PRELOADING, Phase.WAITING):
            self._halt()
            return _POLL
        self.sound.prepare(screening.sounds())
        is_held = self._window.bar.is_held
        if phase is Phase.ENDED and self.is_playing and not is_held:
            self._draw(is_moving=True)
            self.pause()
            self.ended.emit()
            return _IDLE
        if is_held or not self.is_playing:
            self._draw(is_moving=began - self._moved_at < _AT_REST)
            return _IDLE
        if self._ticked_at is None:
            return self._start()
        self._ticked_at = began
        self.sound.play(screening.time)
        if self._draw(is_moving=True):
            self._quality.note(clock.monotonic() - began, screening.shown)
            self._warm()
        return screening.rest_after(clock.monotonic() - began)

    def _start(self) -> float:
        """The first picture is slow, so the clock starts after it."""
        self._draw(is_moving=True)
        self._warm()
        if not self.sound.can_start(self.screening.time):
            return _POLL
        self.sound.play(self.screening.time)
        self._ticked_at = clock.monotonic()
        return self.screening.rest_after(0)

    def _filming(self, is_moving: bool) -> Filming:
        canvas = self._window.canvas
        width, height = (round(side * canvas.devicePixelRatioF()) for side in canvas.picture_size)
        return self._quality.filming((width, height), is_moving)

    def _draw(self, is_moving: bool) -> bool:
        """Returns whether there was a new picture to draw."""
        frame, filming = self.screening.frame, self._filming(is_moving)
        if self._drawn == (frame, filming):
            return False
        self._drawn = frame, filming
        self._window.canvas.show_picture(self.screening.picture(self._renderer, filming))
        self._window.canvas.repaint()
        self.projected.emit()
        return True

    def _warm(self) -> None:
        self.screening.warm(self._renderer, self._filming(is_moving=True))
