"""Where one quantity is on every frame, given all the moves that commands ask of it."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from tweenery.script.curves import MOST_AT_ONCE, Curve, summed
from tweenery.spatial.colours import to_linear, to_srgb
from tweenery.values import Floats


class Way(Enum):
    """How a move's travel follows from its value, and from where the quantity is on its first frame."""

    TO = auto()
    BY = auto()
    TIMES = auto()
    BY_SHOWN = auto()
    """For a linear colour: by an amount as it is shown."""
    TO_NEAREST = auto()
    """For angles: the short way round."""


class Move(NamedTuple):
    first: float
    last: float
    """Frames. If they are the same, it is a jump."""
    way: Way
    value: tuple[float | None, ...]
    """None leaves a component alone."""
    profile: Curve
    """What its travel is multiplied by, over a time of 1. It starts at zero."""
    back: float | None = None
    """The frame on which it starts to go back."""
    waits: bool = False
    """For a jump: if nothing moves before it, it has been made from the start."""


class Course(NamedTuple):
    base: tuple[float, ...] | Curve
    """What the quantity is without the script."""
    moves: tuple[Move, ...]


def curve_of(course: Course) -> Curve:
    """Travels add up. On one frame, jumps come before the moves that start there."""
    base = course.base
    travels = [base] if isinstance(base, Curve) else []
    constant = np.zeros_like(base.end) if isinstance(base, Curve) else np.array(base)
    settled, running = constant, list(travels)
    for index, move in enumerate(sorted(course.moves, key=lambda move: (move.first, move.last > move.first))):
        amount = np.array(move.value, float)
        if move.way is not Way.BY:
            settled = settled + sum(travel.end for travel in running if travel.times[-1] <= move.first)
            running = [travel for travel in running if travel.times[-1] > move.first]
            if len(running) > MOST_AT_ONCE:
                running = [summed(np.zeros_like(constant), running).since(move.first)]
            now = settled + sum(travel.at(move.first) for travel in running)
            amount = np.where(np.isnan(amount), 0, _travel(move.way, amount, now))
        if move.waits and not index:
            constant, settled = constant + amount, settled + amount
            continue
        there = move.profile.placed(move.first, move.last, amount)
        legs = [there] if move.back is None else [there, there.undone(move.back)]
        travels += legs
        running += legs
    return summed(constant, travels)


def _travel(way: Way, value: Floats, now: Floats) -> Floats:
    match way:
        case Way.TIMES:
            return np.clip(now * value, 1e-6, 1e6) - now
        case Way.BY_SHOWN:
            return to_linear((to_srgb(now) + value).clip(0, 1)) - now
        case Way.TO_NEAREST:
            return (value - now + 180) % 360 - 180
    return value - now
