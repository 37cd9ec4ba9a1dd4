"""Sounds, and where they lie in time."""

from dataclasses import dataclass, field, replace
from typing import Self

LOUDEST_GAIN = 10_000.0
"""80 dB."""


@dataclass(frozen=True)
class Audio:
    """A recording, kept as the file it came in."""

    name: str
    content: bytes = field(repr=False)
    duration: float
    """Seconds."""


@dataclass(frozen=True)
class Sound:
    """A recording placed in a shot, or across the film."""

    id: int
    name: str
    audio: Audio
    start: float = 0.0
    """The shot time, or film time, at which the recording's time is zero."""
    trim: tuple[float, float] = (0.0, 0.0)
    """Seconds left out at its beginning and at its end."""
    gain: float = 1.0
    """A factor of the amplitude."""
    muted: bool = False

    @property
    def span(self) -> tuple[float, float]:
        """The times between which it is heard."""
        return self.start + self.trim[0], self.start + self.audio.duration - self.trim[1]

    @property
    def is_audible(self) -> bool:
        return not self.muted and self.gain > 0 and self.span[0] < self.span[1]

    def moved(self, seconds: float) -> Self:
        return replace(self, start=self.start + seconds) if seconds else self
