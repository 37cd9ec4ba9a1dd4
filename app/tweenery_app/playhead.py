"""Where playback has got to, worked out without a clock or a window."""

from enum import StrEnum
from typing import NamedTuple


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
