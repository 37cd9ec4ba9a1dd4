"""The player's sound. While there is a device to play it, the film's clock is that device's."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tweenery.scene.sounds import Sound
from tweenery.video.mixer import Mixer
from tweenery.video.recordings import RATE
from tweenery_app.devices.speaker import STUCK, NoSpeakerError, Speaker
from tweenery_app.player.decoding import Decoding

_LEAD = 3.0
"""Seconds that are queued, to bridge the slowest picture."""
_HEAD_START = 0.5
"""Seconds that are decoded before playing starts."""


@dataclass
class _Cue:
    """What is in the speaker's queue."""

    zero: int
    """The speaker's count at the start of the film."""
    heard: int
    """Its count at the latest tick."""
    good_until: float = -math.inf
    """The film time from which the queue must be mixed again."""
    standstill: float = 0.0
    """Seconds since the speaker last took samples."""


class FilmSound:
    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell, self._decoding = tell, Decoding()
        self._mixer, self._gain = Mixer((), self._decoding.recordings), 1.0
        self._speaker: Speaker | None = None
        self._cue: _Cue | None = None

    @property
    def faults(self) -> list[str]:
        return self._decoding.faults

    def open(self) -> None:
        try:
            self._speaker = Speaker()
        except NoSpeakerError as error:
            self._give_up(str(error))

    def set_gain(self, gain: float) -> None:
        self._gain = gain
        self._mix_again()

    def prepare(self, sounds: Sequence[Sound]) -> None:
        """They are in film time."""
        audible = tuple(sound for sound in sounds if sound.is_audible and self._speaker is not None)
        if audible != self._mixer.sounds:
            self._mixer = Mixer(audible, self._decoding.recordings, waits=False)
            self._decoding.want(audible)
            self._mix_again()

    def can_start(self, time: float) -> bool:
        return self._decoding.horizon >= time + _HEAD_START

    def play(self, time: float) -> None:
        """Start at a film time, or else keep the queue full."""
        if (speaker := self._speaker) is None:
            return
        cue = self._cue = self._cue or _Cue(speaker.written - round(time * RATE), speaker.written)
        first, horizon = speaker.written, self._decoding.horizon
        if cue.good_until < min(horizon, (first - cue.zero) / RATE):
            first = cue.heard
        cue.good_until = horizon
        if (count := cue.heard + round(_LEAD * RATE) - first) > 0:
            speaker.write(first, self._mixer.block(first - cue.zero, count) * self._gain)

    def pace(self, seconds: float) -> float:
        """The seconds of film that have been played during so many of the machine's."""
        if (cue := self._cue) is None or self._speaker is None:
            return seconds
        before, cue.heard = cue.heard, self._speaker.played
        cue.standstill = 0.0 if cue.heard > before else cue.standstill + seconds
        if cue.standstill > STUCK:
            self._give_up("it has stopped playing")
        return (cue.heard - before) / RATE

    def stop(self) -> None:
        if self._cue is not None and self._speaker is not None:
            self._speaker.hush()
        self._cue = None

    def close(self) -> None:
        self._close_speaker()
        self._decoding.close()

    def _mix_again(self) -> None:
        if self._cue is not None:
            self._cue.good_until = -math.inf

    def _close_speaker(self) -> None:
        if self._speaker is not None:
            self._speaker.close()
        self._speaker = self._cue = None

    def _give_up(self, cause: str) -> None:
        self._close_speaker()
        self._tell(f"There is no sound device ({cause}), so the film plays silently.")
