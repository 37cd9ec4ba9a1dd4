"""The sound of playback and of scrubbing. While it plays, the editor's clock is the sound device's."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QSettings

from tweenery.video.mixer import Mixer
from tweenery.video.recordings import RATE
from tweenery_app.actions import Actions
from tweenery_app.clock import Clock
from tweenery_app.devices.speaker import STUCK, NoSpeakerError, Speaker
from tweenery_app.editor import Editor
from tweenery_app.playhead import Course, Run
from tweenery_app.remembered import recall, remember
from tweenery_app.sound_bank import SoundBank

_LEAD = 0.5, 4.0
"""The least and the most seconds that are queued. The slower the frames, the more it takes to bridge one."""
_SHORTEST_SCRUB, _LONGEST_SCRUB, _SCRUB_FADE = 0.06, 0.25, 0.005
"""Seconds."""


@dataclass(frozen=True)
class Listening:
    playback: bool = True
    scrubbing: bool = True


@dataclass
class _Cue:
    """What is in the speaker's queue."""

    mixer: Mixer
    course: Course
    heard: int
    """The speaker's count at the latest tick."""
    now: Run
    """Where that was."""
    ahead: Run
    """Where the queue ends."""
    standstill: float = 0.0
    """Seconds since the speaker last took samples."""


class Accompaniment(QObject):
    def __init__(
        self, editor: Editor, bank: SoundBank, actions: Actions, preferences: QSettings, clock: Clock
    ) -> None:
        super().__init__(editor)
        self._editor, self._bank, self._preferences, self._clock = editor, bank, preferences, clock
        self._listening = recall(preferences, "sound", Listening())
        self._speaker: Speaker | None = None
        self._cue: _Cue | None = None
        self._lead = _LEAD[0]
        self._has_failed = self._has_told = False
        for switch in "playback", "scrubbing":
            actions.bind(
                f"sound.{switch}",
                partial(self._flip, switch),
                checked=partial(lambda name: getattr(self._listening, name), switch),
            )
        editor.time_moved.connect(self._scrub)

    def start(self, run: Run, course: Course) -> Run:
        """Returns the run to play. With sound it begins at its frame's edge, so all of that is heard."""
        self._has_failed = False  # A device may have been plugged in since.
        if self._ready(self._listening.playback, self._mixer(course)) is not None:
            run = run.from_edge()
        self.follow(run, course)
        return run

    def follow(self, run: Run, course: Course) -> None:
        """Keep the queue filled. If anything but time has changed, what is in it is replaced."""
        mixer = self._mixer(course)
        if (speaker := self._ready(self._listening.playback, mixer)) is None:
            self.stop()
            return
        if (cue := self._cue) is None:
            speaker.hush()
            cue = _Cue(mixer, course, speaker.written, run, run)
        first = speaker.written
        is_on_course = run.direction == cue.now.direction and abs(run.position - cue.now.position) < 1e-6
        if not is_on_course or cue.course != course or cue.mixer is not mixer:
            first, cue.mixer, cue.course, cue.ahead = cue.heard, mixer, course, run
        cue.now, self._cue, self._clock.pace = run, cue, self._pace
        if (count := cue.heard + round(self._lead * RATE) - first) > 0:
            samples, cue.ahead = course.sound(cue.ahead, cue.mixer, count)
            speaker.write(first, samples)

    def stop(self) -> None:
        if self._cue is not None and self._speaker is not None:
            self._speaker.hush()
        self._cue = self._clock.pace = None

    def close(self) -> None:
        self.stop()
        if self._speaker is not None:
            self._speaker.close()
        self._speaker, self._has_failed = None, True

    def _pace(self, seconds: float) -> float:
        """The seconds of sound that have been played during those of a tick."""
        cue, speaker = self._cue, self._speaker
        assert cue is not None
        assert speaker is not None
        before, cue.heard = cue.heard, speaker.played
        played = (cue.heard - before) / RATE
        cue.now = cue.course.after(cue.now, played)
        cue.standstill = 0.0 if played else cue.standstill + seconds
        self._lead = min(max(3 * seconds, _LEAD[0], self._lead - seconds / 10), _LEAD[1])
        if cue.standstill > STUCK:
            self.stop()
            self._give_up("it has stopped playing")
        return played

    def _scrub(self) -> None:
        editor, bank = self._editor, self._bank
        mixer, time = (bank.film_mixer, editor.film_time) if editor.is_in_film else (bank.mixer, editor.time)
        if not editor.playing and (speaker := self._ready(self._listening.scrubbing, mixer)) is not None:
            seconds = min(max(float(1 / editor.project.fps), _SHORTEST_SCRUB), _LONGEST_SCRUB)
            samples = mixer.block(round(time * RATE), round(seconds * RATE))
            samples *= np.minimum(np.arange(len(samples))[::-1] / (_SCRUB_FADE * RATE), 1)[:, np.newaxis]
            speaker.hush()
            speaker.write(speaker.written, samples)

    def _mixer(self, course: Course) -> Mixer:
        return self._bank.film_mixer if course.across_film else self._bank.mixer

    def _ready(self, wanted: bool, mixer: Mixer) -> Speaker | None:
        """The speaker, if there is something to hear. It is opened when first needed."""
        if not wanted or not mixer.sounds or self._has_failed:
            return None
        if self._speaker is None:
            try:
                self._speaker = Speaker()
            except NoSpeakerError as error:
                self._give_up(str(error))
        return self._speaker

    def _give_up(self, cause: str) -> None:
        """Until the next Play."""
        self._has_failed = True
        if not self._has_told:
            self._has_told = True
            self._editor.advised.emit(
                f"There is no sound device ({cause}), so playback is silent. Exported video has the sound."
            )

    def _flip(self, switch: str) -> None:
        self._listening = replace(self._listening, **{switch: not getattr(self._listening, switch)})
        remember(self._preferences, "sound", self._listening)
