"""The key times of samplers: shared between tracks, put in order, and read for their frame rate."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from tweenery.curves.keys import SAME_TIME, Handles, Interpolation
from tweenery.values import Floats, Ints

_BAKING_RATES = (25, 30, 50, 60)
_FEWEST_BAKED_KEYS = 10


class Timeline:
    """One run of key times, and the arrays that all tracks with those times have in common."""

    def __init__(self, given: Floats) -> None:
        self.count = len(given)
        """Of keys in the file."""
        self.times = given
        self.rows: Ints | None = None
        """The file's key for each of `times`, if they needed repair."""
        if not (np.isfinite(given).all() and (given[1:] > given[:-1]).all()):
            self.times, self.rows = _repaired(given)
        self.interpolations = {kind: np.full(len(self.times), kind, np.uint8) for kind in Interpolation}
        self.handles = np.full(len(self.times), Handles.FREE, np.uint8)


def baked_rate(timelines: Iterable[Timeline]) -> Fraction | None:
    """The usual video rate at which most of the longer timelines have a key on nearly every frame."""
    votes: Counter[int | None] = Counter()
    for timeline in timelines:
        if len(times := timeline.times) >= _FEWEST_BAKED_KEYS:
            votes[next((rate for rate in _BAKING_RATES if _is_baked(times, rate)), None)] += len(times)
    rate = max(votes, key=votes.__getitem__, default=None)
    return None if rate is None else Fraction(rate)


def _is_baked(times: Floats, rate: int) -> bool:
    frames = (times - times[0]) * rate
    # Tight enough to tell 30 from 29.97 in ten keys, with room for single precision in a long take.
    tolerance = 2e-3 + 2e-7 * np.abs(times) * rate
    on_frames = (np.abs(frames - frames.round()) < tolerance).all()
    return bool(on_frames and frames[-1] < 1.5 * len(times))


def _repaired(given: Floats) -> tuple[Floats, Ints]:
    """Finite times in rising order, and the row that each came from.

    Writers put two keys at one time to make a jump. So of such keys the first is moved a moment
    earlier, the last stays, and any between are dropped.
    """
    rows = np.flatnonzero(np.isfinite(given))
    rows = rows[given[rows].argsort(kind="stable")]
    gaps = np.diff(given[rows], prepend=-np.inf, append=np.inf)
    before, after = gaps[:-1], gaps[1:]
    times = given[rows] - np.where(after == 0, np.minimum(2 * SAME_TIME, before / 2), 0)
    kept = np.diff(times, append=np.inf) > 0
    return times[kept], rows[kept]
