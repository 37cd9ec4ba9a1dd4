"""What the player's buttons, keys and buffer bar do."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QObject, QSettings

from tweenery.scene.project import frame_count
from tweenery_app.player.projector import Projector
from tweenery_app.remembered import recall, remember
from tweenery_widgets.player.window import PlayerWindow

_SKIP = 5.0
"""Seconds."""
_JUST_BEGUN = 1.0
"""Seconds into a shot, within which Previous Shot goes to the one before and not to its own start."""


@dataclass(frozen=True)
class _Volume:
    percent: int = 100


class Controls(QObject):
    def __init__(self, window: PlayerWindow, projector: Projector, preferences: QSettings) -> None:
        super().__init__(window)
        self._window, self._projector, self._preferences = window, projector, preferences
        self._screening = screening = projector.screening
        self._is_muted = False
        runs: dict[str, Callable[[], None]] = {
            "toggle": lambda: projector.pause() if projector.is_playing else projector.play(),
            "stop": lambda: self._stop_at(0),
            "back": lambda: projector.seek(screening.time - _SKIP),
            "forward": lambda: projector.seek(screening.time + _SKIP),
            "previous": self._previous_shot,
            "next": self._next_shot,
            "step_back": lambda: self._stop_at(screening.frame - 1),
            "step": lambda: self._stop_at(screening.frame + 1),
            "start": lambda: projector.seek(0),
            "end": lambda: projector.seek(screening.duration),
            "start_now": self._start_now,
            "mute": lambda: self._set_muted(not self._is_muted),
        }
        for name, run in runs.items():
            window.commands[name].triggered.connect(lambda *_, run=run: run())
        window.bar.sought.connect(projector.seek)
        window.volume.setValue(min(max(recall(preferences, "player", _Volume()).percent, 0), 100))
        window.volume.valueChanged.connect(self._set_volume)
        self._set_muted(False)

    def _start_now(self) -> None:
        self._screening.start_now()
        self._projector.play()

    def _stop_at(self, frame: int) -> None:
        self._projector.pause()
        self._projector.seek(float(frame / self._screening.manifest.fps))

    def _starts(self) -> list[float]:
        """The times of the shots' first whole frames, and the film's end."""
        outline = self._screening.outline
        frames = (
            frame_count(outline.film_start(index), outline.fps) for index in range(1, len(outline.shots))
        )
        return [0.0, *(float(frame / outline.fps) for frame in frames), outline.duration]

    def _previous_shot(self) -> None:
        starts = self._starts()[:-1]
        self._projector.seek(starts[max(bisect_left(starts, self._screening.time - _JUST_BEGUN) - 1, 0)])

    def _next_shot(self) -> None:
        starts = self._starts()
        self._projector.seek(starts[min(bisect_right(starts, self._screening.time), len(starts) - 1)])

    def _set_volume(self, percent: int) -> None:
        remember(self._preferences, "player", _Volume(percent))
        self._set_muted(False)

    def _set_muted(self, is_muted: bool) -> None:
        """The gain is the square of the slider, which is nearer to how loud it sounds."""
        self._is_muted, share = is_muted, self._window.volume.value() / 100
        self._projector.sound.set_gain(0 if is_muted else share**2)
        self._window.show_muted(is_muted or not share)
