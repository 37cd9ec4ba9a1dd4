"""Where playback has got to, worked out without a clock or a window."""

import math
from enum import StrEnum
from typing import NamedTuple

from tweenery.values import Floats
from tweenery.video.mixer import Mixer
from tweenery.video.recordings import RATE, silence


class Repeat(StrEnum):
    ONCE = "once"
    LOOP = "loop"
    PING_PONG = "ping_pong"


class Run(NamedTuple):
    position: float
    """In frames. The frame shown is the nearest, so each is shown for a whole frame's time."""
    direction: int
    """1 or -1; 0 once it is over."""

    def advanced(self, frames: float, first: int, last: int, repeat: Repeat) -> "Run":
        position = self.position + frames * self.direction
        if first - 0.5 <= position < last + 0.5:
            return Run(position, self.direction)
        if repeat is Repeat.LOOP or (repeat is Repeat.PING_PONG and first == last):
            return Run(first - 0.5 + (position - first + 0.5) % (last - first + 1), self.direction)
        if repeat is Repeat.ONCE:
            return Run(min(max(position, first), last), 0)
        bounces, along = divmod(position - first, last - first)
        return Run(last - along, -self.direction) if bounces % 2 else Run(first + along, self.direction)

    @property
    def frame(self) -> int:
        return int((self.position + 0.5) // 1)

    def from_edge(self) -> "Run":
        """At the moment when its frame first shows."""
        return Run(self.frame - self.direction * (0.5 - 1e-7), self.direction)


class Course(NamedTuple):
    """What a run goes through, and how."""

    first: int
    last: int
    repeat: Repeat
    speed: float
    fps: float
    across_film: bool = False
    """Whether its frames are the film's, and not a shot's."""

    def after(self, run: Run, seconds: float, most_frames: float = math.inf) -> Run:
        frames = min(seconds * self.fps * self.speed, most_frames)
        return run.advanced(frames, self.first, self.last, self.repeat)

    def sound(self, run: Run, mixer: Mixer, count: int) -> tuple[Floats, Run]:
        """The next samples of a run, through its loops and turns; and where it is after them."""
        samples, filled, run = silence(count), 0, self.after(run, 0)
        while filled < count and run.direction:
            to_end = self.last + 0.5 - run.position if run.direction > 0 else run.position - self.first + 0.5
            taken = min(math.floor(max(to_end, 0) / (self.fps * self.speed) * RATE) + 1, count - filled)
            time = (run.position + 0.5) / self.fps  # A frame's sound begins when it first shows.
            samples[filled : filled + taken] = mixer.swept(time, run.direction * self.speed, taken)
            filled, run = filled + taken, self.after(run, taken / RATE)
        return samples, run
