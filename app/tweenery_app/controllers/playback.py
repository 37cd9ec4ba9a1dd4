"""The VCR panel and the time slider."""

import math
from collections import deque
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from tweenery.curves.keys import SAME_TIME, distinct_times
from tweenery.edit.timing import set_range
from tweenery.scene.project import frame_count
from tweenery.scene.rates import format_rate, timecode
from tweenery.values import Floats, Latest
from tweenery_app.clock import Clock
from tweenery_app.controllers.accompaniment import Accompaniment
from tweenery_app.editor import Editor
from tweenery_app.key_selection import KeySelection
from tweenery_app.playhead import Course, Repeat, Run
from tweenery_app.throttle import Throttle
from tweenery_app.window import MainWindow
from tweenery_widgets.form.rows import Phase
from tweenery_widgets.timeline.slider import Ruler
from tweenery_widgets.timeline.vcr import SPEEDS


class Playback(QObject):
    started = Signal()
    """The first frame is set, and time does not pass yet."""
    stopped = Signal()
    range_changed = Signal()

    def __init__(
        self, editor: Editor, keys: KeySelection, window: MainWindow, clock: Clock, sound: Accompaniment
    ) -> None:
        super().__init__(window)
        clock.ticked.connect(self._tick)
        self._editor, self._vcr, self._actions = editor, window.vcr, window.commands
        self._keys, self._clock, self._sound = keys, clock, sound
        self.repeat, self.speed = Repeat.LOOP, 1.0
        self.every_frame = self.as_timecode = False
        self._shot_limits: dict[int, tuple[int | None, int | None]] = {}
        self._run, self._shuttle = Run(0, 0), 0.0
        self._once: tuple[float, int, int] | None = None
        """The speed and the range of a run that is being recorded."""
        self._shown_at: deque[float] = deque(maxlen=48)
        self._timecode = Latest(lambda rate: partial(timecode, rate=rate))
        self._ruler_soon = Throttle(self, self._show_ruler, 400)
        self._bind()
        vcr = self._vcr
        vcr.speed.chosen.connect(lambda index: setattr(self, "speed", SPEEDS[index]))
        vcr.shuttle.pulled.connect(self._pulled)
        vcr.slider.scrubbed.connect(self._jump)
        vcr.frame.edited.connect(lambda frame: self._jump(round(frame)))
        vcr.first.edited.connect(partial(self.limit, 0))
        vcr.last.edited.connect(partial(self.limit, 1))
        editor.frame_changed.connect(self._frame_changed)
        editor.flipped.connect(self._show_time)
        editor.selection_changed.connect(self._show_ruler)
        editor.project_changed.connect(
            lambda: self._ruler_soon.ask() if editor.document.in_gesture else self._show_ruler()
        )
        editor.opened.connect(self.stop)
        editor.opened.connect(self._shot_limits.clear)
        editor.shot_changed.connect(lambda: self._set_limits(*self._limits))
        editor.time_moved.connect(self._follow_playhead)

    @property
    def _limits(self) -> tuple[int | None, int | None]:
        """The ends of the playback range that differ from the shot's."""
        return self._shot_limits.get(self._editor.shot.id, (None, None))

    @property
    def _across_film(self) -> bool:
        """Whether the run counts the film's frames."""
        return self._editor.whole_film and self._once is None

    @property
    def _here(self) -> int:
        editor = self._editor
        return round(editor.film_time * editor.project.fps if self._across_film else editor.frame_number)

    @property
    def range(self) -> tuple[int, int]:
        (start, end), (first, last) = self._editor.shown_frames, self._limits
        last = end if last is None else min(max(last, start), end)
        return start if first is None else min(max(first, start), last), last

    @property
    def rate(self) -> float:
        """The frames that pass in a second."""
        course = self._course()
        return course.fps * course.speed

    def play(self, direction: int) -> None:
        if self._editor.is_recording:
            self.stop()
            return
        frame, (first, last) = self._here, self._course()[:2]
        at_the_end = (
            self.repeat is Repeat.ONCE and frame == (last if direction > 0 else first) and not self._shuttle
        )
        if at_the_end or not first <= frame <= last:
            frame = first if direction > 0 else last
        self._start(Run(frame, direction))

    def play_once(self, speed: float) -> None:
        """Through the range and by the clock, whatever the VCR's settings."""
        self._once = speed, *self.range
        self._start(Run(self.range[0], 1))

    def stop(self) -> None:
        self._run = self._run._replace(direction=0)
        self._arrive()
        was_in_film, self._editor.playing = self._editor.playing and self._across_film, False
        if was_in_film:  # A shot's frames may lie between the film's.
            self._editor.go_to(round(self._editor.frame_number))
        self._once = None
        self._sound.stop()
        self._clock.hurry(self, False)
        self.stopped.emit()
        self._show_time()
        self._actions.refresh()

    def _start(self, run: Run) -> None:
        self._run = run
        self._shown_at.clear()
        self._editor.playing = True
        self._go_to(run.frame)
        self.started.emit()
        self._run = self._sound.start(run, self._course())
        self._clock.hurry(self, True)
        self._actions.refresh()

    def _go_to(self, frame: int) -> None:
        (self._editor.go_to_film if self._across_film else self._editor.go_to)(frame)

    def _follow_playhead(self) -> None:
        """A run goes on from wherever else the playhead is put."""
        if self._run.direction and self._once is None and self._here != self._run.frame:
            self._run = self._run._replace(position=self._here)

    def _arrive(self) -> None:
        """In the shot that the flipbook has been playing."""
        if self._editor.is_away:
            self._editor.show_shot(*self._editor.project.locate(self._editor.film_time))

    def _flip_film(self) -> None:
        self._arrive()
        self._editor.whole_film = not self._editor.whole_film
        self._follow_playhead()
        self._editor.frame_changed.emit()

    def _course(self) -> Course:
        project = self._editor.project
        fps = float(project.fps)
        if self._across_film:
            last = frame_count(project.duration, project.fps) - 1
            return Course(0, last, self.repeat, abs(self._shuttle) or self.speed, fps, across_film=True)
        if self._once is None:
            return Course(*self.range, self.repeat, abs(self._shuttle) or self.speed, fps)
        speed, first, last = self._once
        return Course(first, last, Repeat.ONCE, speed, fps)

    def _bind(self) -> None:
        bind = self._actions.bind
        bind(
            "play.toggle",
            lambda: self.stop() if self._run.direction else self.play(1),
            checked=lambda: self._run.direction > 0,
        )
        bind(
            "play.backward",
            lambda: self.stop() if self._run.direction < 0 else self.play(-1),
            checked=lambda: self._run.direction < 0,
        )
        bind("play.stop", self.stop)
        bind("play.start", lambda: self._jump(self.range[0]))
        bind("play.end", lambda: self._jump(self.range[1]))
        bind("play.step", partial(self._step, 1))
        bind("play.step_back", partial(self._step, -1))
        bind("play.next_key", partial(self._go_to_key, 1))
        bind("play.previous_key", partial(self._go_to_key, -1))
        bind("play.whole_shot", lambda: self._set_limits(None, None), lambda: self._limits != (None, None))
        bind("play.film", self._flip_film, checked=lambda: self._editor.whole_film)
        bind("play.every_frame", partial(self._flip, "every_frame"), checked=lambda: self.every_frame)
        bind("play.timecode", partial(self._flip, "as_timecode"), checked=lambda: self.as_timecode)
        repeats: dict[str, object] = {f"play.{repeat}": repeat for repeat in Repeat}
        self._actions.bind_choice(repeats, lambda: self.repeat, partial(setattr, self, "repeat"))

    def _tick(self, seconds: float) -> None:
        """Follow the clock. Drawing happens between ticks, so a slow frame makes the next step longer."""
        if not (before := self._run).direction:
            return
        course = self._course()
        self._run = course.after(
            before, seconds, 1.0 if self.every_frame and self._once is None else math.inf
        )
        if self._run.direction:
            self._sound.follow(self._run, course)
        if self._run.frame != before.frame:
            self._shown_at.append(self._clock.now)
            self._go_to(self._run.frame)
        if not self._run.direction:
            self.stop()
        elif self._run.direction != before.direction:
            self._actions.refresh()

    def _pulled(self, speed: float) -> None:
        self._shuttle = speed
        if not speed:
            self.stop()
        elif self._run.direction != np.sign(speed):
            self.play(int(np.sign(speed)))

    def _jump(self, frame: int) -> None:
        if self._editor.is_recording:
            self.stop()
        self._editor.go_to(frame)

    def _step(self, direction: int) -> None:
        self.stop()
        number, (first, last) = self._editor.frame_number, self._editor.shown_frames
        following = int(np.floor(number * direction) + 1) * direction
        self._jump(min(max(following, min(first, int(number))), max(last, int(number))))

    def _go_to_key(self, direction: int) -> None:
        self.stop()
        editor = self._editor
        times = self._key_times()[::direction]
        if len(ahead := times[(times - editor.time) * direction > SAME_TIME]):
            nearest = float(round(ahead[0] * editor.project.fps) / editor.project.fps)
            editor.set_time(nearest if abs(nearest - ahead[0]) < SAME_TIME else float(ahead[0]))
        else:
            editor.told.emit(f"There is no {'later' if direction > 0 else 'earlier'} key.")

    def limit(self, end: int, frame: float, phase: Phase) -> None:
        """Move the start (0) or the end (1) of the range."""
        editor, number = self._editor, round(frame)
        first, last = editor.shown_frames
        is_beyond = not first <= number <= last and (number > last) == bool(end)
        if phase is Phase.DONE and is_beyond and editor.shot.opened is None:
            editor.change("Lengthen Shot", set_range, min(first, number), max(last, number))
        limit = None if number == editor.shown_frames[end] else number
        self._set_limits(*((self._limits[0], limit) if end else (limit, self._limits[1])))
        if phase is Phase.UNDER_WAY:
            (self._vcr.first, self._vcr.last)[end].show_value(number)

    def _set_limits(self, first: int | None, last: int | None) -> None:
        self._shot_limits[self._editor.shot.id] = first, last
        self.range_changed.emit()
        self._show_ruler()
        self._actions.refresh()

    def _flip(self, setting: str) -> None:
        setattr(self, setting, not getattr(self, setting))
        self._show_ruler()
        self._show_time()

    def _key_times(self) -> Floats:
        """Of the tracks that the Keys panel lists."""
        return distinct_times(
            pick.times for pick in self._keys.all_of(self._keys.entries.values(), with_locked=True).values()
        )

    def _show_ruler(self) -> None:
        editor, vcr, rate = self._editor, self._vcr, self._editor.project.fps
        keys = self._key_times() * float(rate) if editor.selection else np.empty(0)
        vcr.slider.show_ruler(
            Ruler(
                editor.shown_frames,
                self.range,
                keys,
                float(rate),
                self._timecode(rate) if self.as_timecode else str,
            )
        )
        for field, frame in zip((vcr.first, vcr.last), self.range, strict=True):
            field.show_frame(frame, rate, self.as_timecode)

    def _frame_changed(self) -> None:
        if (
            self._editor.playing
            or not self._editor.document.in_gesture
            or self._vcr.frame.value != self._editor.frame_number
        ):
            self._show_time()

    def _show_time(self) -> None:
        editor, vcr, times = self._editor, self._vcr, self._shown_at
        vcr.slider.show_frame(editor.frame_number)
        vcr.frame.show_frame(editor.frame_number, editor.project.fps, self.as_timecode)
        recent = [moment for moment in times if moment > times[-1] - 1.5] if editor.playing else []
        measured = f"{(len(recent) - 1) / (recent[-1] - recent[0]):.1f} of " if len(recent) > 2 else ""
        vcr.fps.setText(f"{measured}{format_rate(editor.project.fps)} fps")
