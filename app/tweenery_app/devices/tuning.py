"""From what a device reads to what the animator means."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from tweenery.values import Floats

AXES = "Sideways", "Up", "Back", "Tilt", "Turn", "Roll"
"""Along X, Y and Z, then about them. X is to the right, Y up, and Z toward the animator."""

LIMITS = {
    "dead_zone": (0.0, 0.9),
    "curve": (1.0, 4.0),
    "move_speed": (0.01, 20.0),
    "turn_speed": (0.01, 20.0),
}


class Freedom(StrEnum):
    BOTH = "both"
    TRANSLATION = "translation"
    ROTATION = "rotation"


@dataclass(frozen=True)
class Tuning:
    dead_zone: float = 0.12
    curve: float = 2.0
    """The power of the response: 1 is straight, and more leaves more room for slow moves."""
    move_speed: float = 1.0
    turn_speed: float = 1.0
    inverted: frozenset[int] = frozenset()
    freedom: Freedom = Freedom.BOTH
    dominant: bool = False
    """Whether only the axis that is pushed furthest counts."""

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise ValueError(f"{name} must be from {low} to {high}")

    def shaped(self, raw: Floats) -> Floats:
        """Six numbers from -1 to 1. Each rises from zero at the edge of the dead zone."""
        push = np.clip((np.abs(raw) - self.dead_zone) / (1 - self.dead_zone), 0, 1) ** self.curve
        if self.freedom is not Freedom.BOTH:
            push[slice(3, 6) if self.freedom is Freedom.TRANSLATION else slice(3)] = 0
        if self.dominant:
            push[np.arange(6) != push.argmax()] = 0
        shaped: Floats = push * np.sign(raw) * [-1 if axis in self.inverted else 1 for axis in range(6)] + 0.0
        return shaped
