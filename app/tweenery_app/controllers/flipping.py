"""Showing the flipbook's frames on time. Posing, the working view and the panels follow only if they can."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from tweenery_app.controllers.playback import Playback
from tweenery_app.controllers.scene_view import SceneView
from tweenery_widgets.pointer import is_button_down
from tweenery_widgets.viewport.decorations import Caption

_SHARE = 0.55
"""Of a frame's time, that following may take."""
_WORTH_A_TRY = 0.25
"""Seconds. If following last took longer, playback does not begin by timing it again."""
_CATCH_UP_MILLISECONDS = 120


class Flipping(QObject):
    def __init__(
        self, working: SceneView, animation: SceneView, playback: Playback, is_ready: Callable[[float], bool]
    ) -> None:
        super().__init__(animation)
        self._editor = editor = animation.editor
        self._working, self._animation, self._playback = working, animation, playback
        self._cost: float | None = None
        """The seconds that following takes."""
        self._catch_up = QTimer(self, singleShot=True, interval=_CATCH_UP_MILLISECONDS)
        self._catch_up.timeout.connect(self._follow_at_rest)
        editor.can_flip = is_ready
        editor.flipped.connect(self._flip)
        editor.frame_changed.connect(lambda: working.show_sign("waiting", None))
        editor.shot_changed.connect(lambda: setattr(self, "_cost", None))
        playback.started.connect(self._time_following)

    @property
    def _allowance(self) -> float:
        return _SHARE / (self._playback.rate if self._editor.playing else float(self._editor.project.fps))

    def _flip(self) -> None:
        self._animation.refresh()
        cost = self._working.drawing_seconds if self._cost is None else self._cost
        if cost <= self._allowance and not self._editor.is_away:
            self._follow()
            return
        self._catch_up.start()
        if self._editor.playing or is_button_down():
            self._working.show_sign("waiting", Caption("Waiting, so that the flipbook keeps time", (8, 34)))

    def _follow(self, afresh: bool = False) -> None:
        """One slow frame does not end it, but a few do."""
        began = perf_counter()
        self._editor.frame_changed.emit()
        self._working.canvas.repaint()
        seconds = perf_counter() - began
        self._cost = seconds if afresh or self._cost is None else (2 * self._cost + seconds) / 3

    def _follow_at_rest(self) -> None:
        if self._editor.playing or is_button_down():
            self._catch_up.start()
        elif self._editor.is_behind:
            self._follow(afresh=True)

    def _time_following(self) -> None:
        """Before the clock runs, where a slow frame drops none."""
        if self._editor.can_flip(self._editor.time) and (self._cost or 0) < _WORTH_A_TRY:
            self._follow(afresh=True)
