"""How long a viewer must wait for a film to play without stalling."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tweenery.errors import SceneError


@dataclass(frozen=True)
class Preload:
    """All in seconds."""

    waits: tuple[float, ...]
    """Before each shot, if the film began at once and stalled whenever a shot had not loaded."""
    longest_run: float
    """The largest sum of waits that follow one another. A film can still stall after so long a preload."""
    stall_free: float
    """The sum of all the waits: the shortest preload after which it never stalls."""


def preload(load_s: Sequence[float], play_s: Sequence[float]) -> Preload:
    """From the seconds that each shot takes to load, and to play. Loading goes on while the film plays."""
    if len(load_s) != len(play_s):
        raise SceneError(f"{len(load_s)} load times do not go with {len(play_s)} play times")
    if not all(0 <= seconds < math.inf for seconds in (*load_s, *play_s)):
        raise SceneError("a load or play time must be a number of seconds, from 0 up")
    waits, loaded, elapsed, run, longest = [], 0.0, 0.0, 0.0, 0.0
    for load, play in zip(load_s, play_s, strict=True):
        loaded += float(load)
        wait = loaded - elapsed if loaded - elapsed > 1e-12 * loaded else 0.0  # Less is only rounding.
        waits.append(wait)
        elapsed += wait + float(play)
        run = run + wait if wait else 0.0
        longest = max(longest, run)
    return Preload(tuple(waits), longest, math.fsum(waits))
