"""Sounds, and where they lie in time."""

from dataclasses import dataclass, field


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
