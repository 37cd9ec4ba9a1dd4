"""Recording a performance, and choosing among the takes."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, QSettings, Qt, Signal
from PySide6.QtGui import QShortcut

from tweenery.edit.document import Edit, Gesture
from tweenery.edit.reel import Laying, Reel
from tweenery.edit.takes import Take
from tweenery.render.framing import scene_size
from tweenery_app.clock import Clock
from tweenery_app.controllers.playback import Playback
from tweenery_app.controllers.scene_view import SceneView
from tweenery_app.editor import Editor
from tweenery_app.hands import Performance
from tweenery_app.remembered import recall, remember
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import Phase
from tweenery_widgets.viewport.decorations import CountIn, RecordingSign

SPEEDS = 1.0, 0.5, 0.25, 0.1
LONGEST_COUNT_IN = 10
TOLERANCES = 0.0002, 0.05
"""The least and the most, as shares of the scene's size."""
GROUPS = "Position", "Rotation", "Scale", "Other values"

_GROUP_OF = {"translation": 0, "rotation": 1, "quaternion": 1, "scale": 2}


@dataclass(frozen=True)
class RecordSettings:
    count_in: int = 3
    """Seconds."""
    speed: float = 1.0
    tolerance: float = 0.003

    def __post_init__(self) -> None:
        low, high = TOLERANCES
        if not (
            0 <= self.count_in <= LONGEST_COUNT_IN and self.speed in SPEEDS and low <= self.tolerance <= high
        ):
            raise ValueError("a setting is out of its range")


class Recording(QObject):
    changed = Signal()

    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        preferences: QSettings,
        playback: Playback,
        clock: Clock,
        views: tuple[SceneView, ...],
    ) -> None:
        super().__init__(window)
        self._editor, self._window, self._preferences = editor, window, preferences
        self._playback, self._clock, self._views = playback, clock, views
        self.settings = recall(preferences, "recording", RecordSettings())
        self.ignored: frozenset[str] = frozenset()
        """Of GROUPS."""
        self._reels: dict[int, Reel] = defaultdict(Reel)
        """By the shot's id."""
        self._chosen: dict[int, Take] = {}
        self._made = 0
        self._count: float | None = None
        """Seconds that are left of the count-in."""
        self._time = self._end = self._speed = self._size = 0.0
        self._bounded = self._had_camera = False
        self._refit: Gesture | None = None
        self._call_off = QShortcut(Qt.Key.Key_Escape, window, playback.stop)
        self._call_off.setEnabled(False)
        clock.sampling.connect(self._sample)
        clock.ticked.connect(self._count_down)
        playback.stopped.connect(self._finish)
        editor.opened.connect(self._forget)
        editor.about_to_leave.connect(lambda: playback.stop() if editor.is_recording else None)
        editor.project_changed.connect(self._check)
        window.commands.bind(
            "play.record",
            lambda: playback.stop() if editor.is_recording else self._start(),
            checked=lambda: editor.is_recording,
        )
        window.commands.bind("play.takes", lambda: window.reveal("Record"))

    @property
    def reel(self) -> Reel:
        return self._reels[self._editor.shot.id]

    @property
    def chosen(self) -> Take | None:
        return self._chosen.get(self._editor.shot.id)

    def adjust(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        remember(self._preferences, "recording", self.settings)
        self.changed.emit()

    def layings(self) -> dict[str, list[Laying]]:
        """By name, for the takes that are in the shot."""
        found: dict[str, list[Laying]] = {}
        for laying in self.reel.layings(self._editor.project):
            found.setdefault(laying.take.name, []).append(laying)
        return found

    def targets(self, take: Take) -> list[int]:
        """Those of its nodes and materials that are still there."""
        nodes, materials = self._editor.shot.nodes, self._editor.project.materials
        recorded = dict.fromkeys(channel.target for channel in take.samples)
        return [target for target in recorded if target in nodes or target in materials]

    def use(self, take: Take) -> None:
        self._chosen[take.shot_id], layings = take, self.layings().get(take.name)
        self._select(take)
        self._editor.apply(
            f"Use {take.name}",
            self._laying(take, layings[0].tolerance if layings else self.settings.tolerance),
        )
        self.changed.emit()

    def refit(self, tolerance: float, phase: Phase) -> None:
        """Straight after recording, it is part of that undo step."""
        editor, take = self._editor, self.chosen
        if take is None:
            return
        if self._refit is None:
            editor.about_to_change.emit()
            self._select(take)
            recorded = f"Record {take.name}"
            self._refit = editor.document.begin(
                recorded if editor.document.undo_name == recorded else f"Refit {take.name}"
            )
        gesture = self._refit
        if phase is Phase.UNDER_WAY:
            gesture.update(self._laying(take, tolerance))
        elif phase is Phase.DONE:
            gesture.commit(amend=True)
            self.adjust(tolerance=tolerance)
        else:
            gesture.cancel()
        self._refit = gesture if phase is Phase.UNDER_WAY else None
        self.changed.emit()

    def remove(self) -> None:
        """From the shot. It stays in the list."""
        editor, before = self._editor, self._editor.document.committed
        if (take := self.chosen) is not None:
            editor.apply(f"Remove {take.name}", lambda project: self.reel.without(project, take))
            if editor.document.committed is before:
                editor.advised.emit(f"{take.name} lies under a later take. Remove that one first.")

    def _select(self, take: Take) -> None:
        """So that the Keys panel and the motion paths show the fit."""
        editor = self._editor
        nodes = [target for target in self.targets(take) if target in editor.shot.nodes]
        if nodes and set(nodes).isdisjoint(editor.selection):
            editor.select(nodes)

    def _laying(self, take: Take, tolerance: float) -> Edit:
        return lambda project: self.reel.laid(self._editor.evaluator.updated(project), take, tolerance)

    def _start(self) -> None:
        editor, (first, last) = self._editor, self._playback.range
        self._playback.stop()
        editor.about_to_change.emit()
        if first == last:
            editor.advised.emit("There is no time to record in: the playback range is one frame long.")
            return
        self._time, self._end = (float(frame / editor.project.fps) for frame in (first, last))
        self._speed, self._size = self.settings.speed, scene_size(editor.frame)
        self._bounded, self._count = last < editor.shot_frames[1], float(self.settings.count_in)
        ignored, self._had_camera = self.ignored, editor.shot.camera is not None
        performance = Performance(editor.hands, lambda name: GROUPS[_GROUP_OF.get(name, -1)] in ignored)
        editor.perform(performance)
        performance.begin_with(editor.shot.unkeyed)
        editor.document.drop_unkeyed()
        editor.go_to(first)
        self._clock.hurry(self, True)
        self._count_down(0.0)
        self.changed.emit()

    def _count_down(self, seconds: float) -> None:
        if (performance := self._editor.hands.performance) is None or self._count is None:
            return
        self._count -= seconds
        if self._count > 0:
            self._show(CountIn(math.ceil(self._count)))
        else:
            self._count = None
            self._show(RecordingSign())
            performance.sample(self._time)
            self._playback.play_once(self._speed)

    def _sample(self, seconds: float) -> None:
        if (performance := self._editor.hands.performance) is not None and self._count is None:
            self._time = min(self._time + seconds * self._speed, self._end)
            performance.sample(self._time)

    def _check(self) -> None:
        """Undo ends a recording."""
        if (performance := self._editor.hands.performance) is not None and not performance.gesture.is_open:
            self._playback.stop()

    def _finish(self) -> None:
        editor = self._editor
        if (performance := editor.hands.performance) is None:
            return
        was_undone, take = (
            not performance.gesture.is_open,
            performance.take(f"Take {self._made + 1}", self._size, self._bounded),
        )
        self._clock.hurry(self, False)
        self._show(None)
        editor.perform(None)
        performance.gesture.cancel()
        if take is not None:
            self._made, self._chosen[take.shot_id] = self._made + 1, take
            self.reel.takes.append(take)
            if not was_undone:
                self._lay_new(take)
            self._window.reveal("Record")
        elif self._count is None and not was_undone:
            editor.advised.emit("Nothing was recorded. While it records, steer, drag a node or turn a dial.")
        self.changed.emit()

    def _lay_new(self, take: Take) -> None:
        """A camera that was added for it belongs to the same undo step."""
        editor, name = self._editor, f"Record {take.name}"
        brought_camera = not self._had_camera and editor.document.undo_name == "Add Camera"
        editor.apply(name, self._laying(take, self.settings.tolerance))
        if brought_camera and editor.document.undo_name == name:
            editor.document.join_steps()

    def _forget(self) -> None:
        self._reels.clear()
        self._chosen, self._made = {}, 0
        self.changed.emit()

    def _show(self, sign: CountIn | RecordingSign | None) -> None:
        self._call_off.setEnabled(isinstance(sign, CountIn))  # Later, Esc cancels drags.
        for view in self._views:
            view.show_sign("recording", sign)
