"""Playback data: many tracks in a few flat arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweenery.curves import sampling
from tweenery.curves.pieces import Pieces
from tweenery.values import Bools, Floats, Ints


class Pack:
    """For tracks of at least one key. Those that have the same times are searched once."""

    def __init__(self, tracks: Sequence[Pieces]) -> None:
        keys = [track.keys for track in tracks]
        contents = {id(part.times): part.times for part in keys}
        names = {identity: times.tobytes() for identity, times in contents.items()}
        timelines: dict[tuple[bytes, int, int], int] = {}
        numbers = [
            timelines.setdefault((names[id(part.times)], part.before, part.after), len(timelines))
            for part in keys
        ]
        starts = _starts([len(times) // 8 for times, _, _ in timelines])
        ends = np.array([line[1:] for line in timelines], np.int64).reshape(-1, 2)

        shapes = np.array([part.values.shape for part in keys], np.int64).reshape(-1, 2)
        extras = [
            array for track in tracks for array in (track.keys.weights, track.accelerations, track.drift)
        ]
        self.channels: Ints = shapes[:, 1]
        self.spherical: Bools = np.array([part.spherical for part in keys], bool)
        self._table = table = np.empty((len(tracks), sampling.TABLE_WIDTH), np.uint32)
        table[:, sampling.TIMELINE] = numbers
        table[:, sampling.CHANNELS] = self.channels
        table[:, sampling.SPHERICAL] = self.spherical
        sizes = [0 if array is None else array.size for array in extras]
        table[:, sampling.WEIGHTS :] = _starts(sizes)[:-1].reshape(-1, 3)
        arranged = sampling.arranged(
            table,
            shapes[:, 0].copy(),
            np.array([part.slopes is not None for part in keys], bool),
            _joined([part.interpolations for part in keys], np.uint8),
            _joined([part.values for part in keys], float),
            _joined([part.slopes for part in keys if part.slopes is not None], float),
        )
        self._arrays = (
            np.column_stack([starts[:-1], starts[1:], ends]),
            np.frombuffer(b"".join(times for times, _, _ in timelines)).copy(),
            _joined([array for array in extras if array is not None], float),
            *arranged,
        )

    def placed(self, places: Ints) -> "Sampler":
        """Each track's channels will go to a row of numbers from its place on; -1 leaves it out."""
        wanted = places >= 0
        return Sampler(self._table[wanted], places[wanted], self._arrays)

    def sample_over(self, times: Floats) -> Floats:
        """(times, channels): all the tracks side by side."""
        starts = _starts(self.channels)
        out = np.empty((len(times), starts[-1]))
        Sampler(self._table, starts[:-1], self._arrays).sample_into(out, times)
        return out


class Sampler(NamedTuple):
    table: Ints
    places: Ints
    arrays: tuple[NDArray[Any], ...]

    def moved(self, new_places: Ints) -> "Sampler":
        """For another arrangement of the row: the new place of each old one, or -1."""
        places = new_places[self.places]
        return Sampler(self.table[places >= 0], places[places >= 0], self.arrays)

    def sample_into(self, out: Floats, times: Floats, stepped: bool = False) -> None:
        """A row of `out` for each time. If `stepped`, every key holds until the next."""
        times = np.array(times, float)  # Read-only ones would have the kernel compiled a second time.
        sampling.sample(out, times, stepped, self.table, self.places, *self.arrays)


def _starts(sizes: Sequence[int] | Ints) -> Ints:
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(np.asarray(sizes, np.int64), out=starts[1:])
    return starts


def _joined(arrays: Sequence[Floats | Ints], dtype: type) -> NDArray[Any]:
    return np.concatenate([np.empty(0, dtype), *arrays], axis=None, dtype=dtype, casting="unsafe")
