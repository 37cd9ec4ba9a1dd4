"""How one shot gives way to the next, and one camera to another."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from tweenery.values import Floats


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


class Ramp(NamedTuple):
    """The times at which a shot is gone and at which it is whole. At a cut they are the same."""

    gone: float
    whole: float

    @property
    def is_cut(self) -> bool:
        return abs(self.whole - self.gone) < 1e-9

    def at(self, times: Floats | float) -> Floats:
        """From 0 to 1. A cut takes nothing away."""
        if self.is_cut:
            return np.ones_like(times, float)
        shares: Floats = np.clip(np.subtract(times, self.gone) / (self.whole - self.gone), 0, 1)
        return shares


@dataclass(frozen=True, order=True)
class CameraCut:
    time: float
    """Shot time."""
    camera: int
