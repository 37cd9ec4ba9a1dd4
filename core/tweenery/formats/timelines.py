"""The key times of samplers: shared between tracks, and put in order."""

import numpy as np

from tweenery.curves.keys import SAME_TIME, Handles, Interpolation
from tweenery.values import Floats, Ints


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
