"""Decoding a stream's recordings on a thread, so that no cut waits for one."""

import math
import threading
from collections.abc import Sequence

from tweenery.errors import TweeneryError
from tweenery.scene.sounds import Audio, Sound
from tweenery.video.recordings import RATE, Recordings


class Decoding:
    """It goes a second at a time, always for the sound that would be the first to run out."""

    def __init__(self) -> None:
        self.recordings = Recordings()
        self.faults: list[str] = []
        self._changed = threading.Condition()
        self._sounds: Sequence[Sound] = ()
        self._reached: dict[Audio, float] = {}
        """Seconds of each recording. Infinite once it has ended."""
        self._is_closed = False
        self._thread = threading.Thread(target=self._work, name="decoding", daemon=True)
        self._thread.start()

    @property
    def horizon(self) -> float:
        """The film time up to which all the sounds are decoded."""
        with self._changed:
            return min(map(self._runs_out, self._sounds), default=math.inf)

    def want(self, sounds: Sequence[Sound]) -> None:
        """Other recordings are forgotten."""
        with self._changed:
            self._sounds = sounds
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join()
        self.recordings.close()

    def _runs_out(self, sound: Sound) -> float:
        time = max(sound.start + self._reached.get(sound.audio, 0), sound.span[0])
        return time if time < sound.span[1] else math.inf

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_closed or self.horizon < math.inf)
                if self._is_closed:
                    return
                self._reached = {sound.audio: self._reached.get(sound.audio, 0) for sound in self._sounds}
                self.recordings.keep_only(self._reached)
                audio = min(self._sounds, key=self._runs_out).audio
            until = self._reached[audio] + 1
            try:
                has_more = self.recordings.decode(audio, until * RATE)
            except TweeneryError as error:
                has_more = False
                self.faults.append(str(error))
            with self._changed:
                self._reached[audio] = until if has_more else math.inf
