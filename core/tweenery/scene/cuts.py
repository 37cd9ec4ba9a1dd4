"""How one shot gives way to the next, and one camera to another."""

from dataclasses import dataclass
from enum import StrEnum


class TransitionKind(StrEnum):
    CUT = "cut"
    FADE = "fade"
    """Through black."""
    DISSOLVE = "dissolve"


@dataclass(frozen=True)
class Transition:
    """It is centred on the cut and shows the shots beyond their ends, so the film keeps its length.

    At the film's start or end, it lies wholly within the shot, and a dissolve is a fade.
    """

    kind: TransitionKind = TransitionKind.CUT
    duration: float = 1.0
    """Seconds."""

    @property
    def length(self) -> float:
        return 0.0 if self.kind is TransitionKind.CUT else self.duration


CUT = Transition()


@dataclass(frozen=True, order=True)
class CameraCut:
    time: float
    """Shot time."""
    camera: int
