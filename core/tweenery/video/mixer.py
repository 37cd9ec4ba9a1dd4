"""Adding sounds up, a block at a time. Playback, scrubbing and export all hear the same mix."""

import math
from collections.abc import Iterable

import numpy as np

from tweenery.scene.sounds import Sound
from tweenery.scene.soundtrack import FadingSound
from tweenery.values import Floats
from tweenery.video.recordings import RATE, Recordings, silence


class Mixer:
    """Sample n is at n / `RATE` seconds of the time that the sounds are placed in."""

    def __init__(self, sounds: Iterable[Sound], recordings: Recordings, waits: bool = True) -> None:
        """If it `waits`, it decodes what it needs. Otherwise another thread does, and may be behind."""
        self.sounds = tuple(sound for sound in sounds if sound.is_audible)
        self.loudest = 0.0
        """The greatest amplitude that has been mixed, before it was clipped to 1."""
        self._recordings, self._waits = recordings, waits
        times = np.reshape([(sound.start, *sound.span) for sound in self.sounds], (-1, 3))
        self._zeros, self._begins, self._ends = np.rint(times * RATE).astype(np.int64).T

    def block(self, first: int, count: int) -> Floats:
        mix = silence(count)
        for index in np.flatnonzero((self._begins < first + count) & (self._ends > first)):
            sound, zero = self.sounds[index], int(self._zeros[index])
            begin, end = max(int(self._begins[index]), first), min(int(self._ends[index]), first + count)
            if self._waits:
                self._recordings.decode(sound.audio, end - zero)
            heard = self._recordings.read(sound.audio, begin - zero, end - begin)
            for ramp in sound.ramps if isinstance(sound, FadingSound) else ():
                heard = heard * ramp.at(np.arange(begin, end) / RATE)[:, np.newaxis]
            mix[begin - first : end - first] += heard * np.float32(sound.gain)
        self.loudest = max(self.loudest, float(np.abs(mix).max(initial=0)))
        return mix.clip(-1, 1, out=mix)

    def swept(self, time: float, speed: float, count: int) -> Floats:
        """From `time` on as a tape would sound: the pitch follows `speed`, which is negative backward."""
        first = round(time * RATE) if abs(speed) == 1 else time * RATE
        places = first + speed * np.arange(count, dtype=float)
        low = math.floor(places.min())
        tape = self.block(low, math.floor(places.max()) - low + 2)
        between, before = np.modf(places - low)
        rows, share = before.astype(int), between.astype(np.float32)[:, np.newaxis]
        swept: Floats = tape[rows] * (1 - share) + tape[rows + 1] * share
        return swept
