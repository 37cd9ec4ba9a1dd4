"""The keys of one property, or of one of its components."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tweenery.curves import slopes as rules
from tweenery.curves.fitting import fit_spans, probes
from tweenery.curves.keys import (
    HIGHEST_DEGREE,
    LEAST_WEIGHT,
    PLAIN_WEIGHT,
    SAME_TIME,
    SPLINES,
    Extrapolation,
    Handles,
    Interpolation,
    among,
)
from tweenery.curves.packing import Pack
from tweenery.curves.pieces import Keys, pieces_of
from tweenery.errors import SceneError
from tweenery.spatial import quaternions
from tweenery.values import Bools, Floats, Ints

COLUMNS = "times", "values", "interpolations", "handles", "slopes", "weights", "tcb", "corners"
"""The fields that have an entry for each key."""
_INTERPOLATIONS = frozenset(Interpolation)


@dataclass(frozen=True, eq=False)
class Track(Keys):
    """Keys, as arrays. It never holds equal times, NaN or infinity.

    The constructor trusts its arguments; `from_keys` checks them. Every method that returns a track
    works its automatic slopes out afresh.
    """

    @classmethod
    def from_keys(
        cls, times: ArrayLike, values: ArrayLike, interpolation: str = "bezier", *, spherical: bool = False
    ) -> Self:
        """A track through (keys, channels) `values`, all step, linear, bezier, tcb or bspline."""
        if str(interpolation).upper() not in Interpolation.__members__:
            known = ", ".join(kind.name.lower() for kind in Interpolation if kind <= Interpolation.BSPLINE)
            raise SceneError(f"there is no interpolation {interpolation!r}; choose from {known}")
        try:
            key_times, key_values = np.array(times, float), np.array(values, float, order="C")
        except (TypeError, ValueError) as error:
            raise SceneError(f"keys must be arrays of numbers: {error}") from error
        if key_values.ndim == 1:
            key_values = key_values[:, None]
        kinds = np.full(key_times.shape, Interpolation[interpolation.upper()], np.uint8)
        track = cls(key_times, key_values, kinds, spherical=spherical)
        track._check_keys()
        return track.changed()

    def sample(self, times: ArrayLike) -> Floats:
        """The values at `times`, with one more axis for the channels."""
        if not len(self):
            raise SceneError("a track with no keys has no value")
        moments = np.asarray(times, float)
        if not np.isfinite(moments).all():
            raise SceneError("a track cannot be sampled at NaN or infinity")
        return Pack([pieces_of(self)]).sample_over(moments.flatten()).reshape(*moments.shape, self.channels)

    def reduced(self, tolerance: float) -> Self:
        """Few cubic keys with fitted, free tangents, never further than `tolerance` from this track.

        The distance is taken over all channels together. Steps stay steps.
        """
        if not tolerance >= 0:
            raise SceneError(f"a tolerance must be zero or more, not {tolerance}")
        if len(self) < 2:
            return self
        times, marks = probes(self.times, pieces_of(self).is_cubic(self.times), self.interpolations)
        fitted = self.fitted(times, self.sample(times), tolerance, marks, self.spherical)
        return replace(fitted, before=self.before, after=self.after)

    @classmethod
    def fitted(
        cls, times: Floats, values: Floats, tolerance: float, marks: Ints, spherical: bool = False
    ) -> Self:
        """Cubic keys through samples. `marks` are those of `tweenery.curves.fitting`."""
        if spherical:
            values = values * quaternions.unbroken_signs(values)
        keys, slopes, steps = fit_spans(times, np.ascontiguousarray(values), tolerance, marks)
        kinds = np.where(steps, Interpolation.STEP, Interpolation.BEZIER).astype(np.uint8)
        return cls(
            times[keys], values[keys], kinds, np.full(len(keys), Handles.FREE, np.uint8), slopes, spherical
        )

    def key_at(self, time: float) -> int | None:
        """The index of the key at `time`, if there is one."""
        index = int(self.times.searchsorted(time - SAME_TIME))
        return index if index < len(self) and self.times[index] <= time + SAME_TIME else None

    def keys_at(self, times: Floats) -> Bools:
        """For each key, whether it lies at one of some rising times."""
        if 16 * len(times) > len(self):
            return among(self.times, times)
        # A few times among many keys are quicker to look up from their own side.
        found = np.zeros(len(self), bool)
        for first, end in self.times.searchsorted(times[:, None] + (-SAME_TIME, SAME_TIME)).tolist():
            found[first:end] = True
        return found

    def column(self, name: str) -> NDArray[Any]:
        """One of COLUMNS; filled with its default if it is None."""
        if (held := getattr(self, name)) is not None:
            array: NDArray[Any] = held
            return array
        shape, default = {
            "handles": ((), np.uint8(Handles.CLAMPED)),
            "slopes": ((2, self.channels), 0.0),
            "weights": ((2,), PLAIN_WEIGHT),
            "tcb": ((3,), 0.0),
            "corners": ((), False),
        }[name]
        return np.full((len(self), *shape), default)

    def changed(self, **fields: Any) -> Self:
        """With some fields replaced, and the slopes that follow from them."""
        track = replace(self, **fields)
        if track.weights is not None and (track.weights == PLAIN_WEIGHT).all():
            track = replace(track, weights=None)
        kinds = track.interpolations
        if track.slopes is None and not ((kinds >= SPLINES[0]) & (kinds <= SPLINES[-1])).any():
            return track
        handles, values, given = track.column("handles"), track.values, track.column("slopes")
        if track.spherical:
            # A cubic needs neighbouring quaternions on one side. Two free keys mean what they say.
            is_free = (
                (handles == Handles.FREE) & (kinds != Interpolation.TCB) & (kinds != Interpolation.BSPLINE)
            )
            signs = quaternions.unbroken_signs(values, exempt=is_free[1:] & is_free[:-1])
            values, given = values * signs, given * signs[..., None]
        slopes = rules.bezier_slopes(track.times, values, handles, given)
        if (is_tcb := kinds == Interpolation.TCB).any():
            sides = np.stack([np.r_[False, is_tcb[:-1]], is_tcb], 1)
            slopes = np.where(
                sides[..., None], rules.tcb_slopes(track.times, values, track.column("tcb")), slopes
            )
        if Interpolation.BSPLINE in kinds:
            for run, spline in rules.bspline_runs(track.times, values, kinds, track.corners, track.degree):
                both = rules.one_sided(spline, track.times[run], 1)
                slopes[run][1:, 0], slopes[run][:-1, 1] = both[1:, 0], both[:-1, 1]
        return replace(track, values=values, handles=handles, slopes=slopes)

    def twin(self, values: Floats) -> Self:
        """Of a track without slopes: one with other read-only values. It is quick, for readers."""
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__, values=values)
        return twin

    def with_entries(self, keys: Ints | Bools | int | slice, **entries: ArrayLike) -> Self:
        """With some keys' entries in some of COLUMNS replaced. Their times must keep their order."""
        columns = {name: self.column(name).copy() for name in entries}
        for name, entry in entries.items():
            columns[name][keys] = entry
            if not np.isfinite(columns[name][keys]).all():
                raise SceneError(f"a key's {name} cannot be NaN or infinity")
        return self.changed(**columns)

    def taken(self, keys: Ints | Bools | slice) -> Self:
        """Only some of the keys."""
        rows = np.arange(len(self))[keys]
        return self.changed(
            **{name: held.take(rows, 0) for name in COLUMNS if (held := getattr(self, name)) is not None}
        )

    def merged(self, other: "Track") -> Self:
        """With another track's keys added. Where two meet, the other's wins."""
        rows = np.flatnonzero(np.r_[~self.keys_at(other.times), np.ones(len(other), bool)])
        rows = rows[np.concatenate([self.times, other.times])[rows].argsort(stable=True)]
        present = (
            name for name in COLUMNS if getattr(self, name) is not None or getattr(other, name) is not None
        )
        return self.changed(
            **{
                name: np.concatenate([self.column(name), other.column(name)]).take(rows, 0)
                for name in present
            }
        )

    def with_key(self, time: float, value: ArrayLike) -> Self:
        """With a key set. One that is added is interpolated as the key before it is."""
        key = np.array(value, float).reshape(1, self.channels)
        if not (np.isfinite(key).all() and np.isfinite(time)):
            raise SceneError(f"a key cannot be {key[0]} at {time} s")
        if self.spherical and len(self):
            key = quaternions.nearest(key, self.sample(time))
        if (index := self.key_at(time)) is not None:
            return self.with_entries(index, values=key[0])
        kind = (
            self.interpolations[max(int(self.times.searchsorted(time)) - 1, 0)]
            if len(self)
            else Interpolation.BEZIER
        )
        return self.merged(Track(np.array([time], float), key, np.array([kind], np.uint8)))

    def with_keys(self, times: Floats, values: Floats) -> Self:
        """As `with_key` for each, but quick where most of them are there already."""
        track, keys = self, [self.key_at(time) for time in times.tolist()]
        if len(there := [row for row, key in enumerate(keys) if key is not None]):
            changed = np.array([keys[row] for row in there])
            new = (
                quaternions.nearest(values[there], self.values[changed]) if self.spherical else values[there]
            )
            track = self.with_entries(changed, values=new)
        for row in (row for row, key in enumerate(keys) if key is None):
            track = track.with_key(float(times[row]), values[row])
        return track

    def without_key(self, index: int) -> Self:
        return self.taken(np.arange(len(self)) != index)

    def with_interpolation(self, keys: Ints | Bools | int | slice, interpolation: Interpolation) -> Self:
        return self.with_entries(keys, interpolations=interpolation)

    def component(self, channel: int) -> Self:
        """One channel as a track of its own."""
        part = slice(channel, channel + 1)
        slopes = None if self.slopes is None else self.slopes[..., part].copy()
        return replace(self, values=self.values[:, part].copy(), slopes=slopes)

    def stretched(self, factor: float, offset: float = 0.0) -> Self:
        """The same motion, with every time multiplied by a positive `factor` and then offset."""
        return replace(
            self,
            times=self.times * factor + offset,
            slopes=None if self.slopes is None else self.slopes / factor,
        )

    def check(self) -> None:
        """Raise `SceneError` unless the fields are as their descriptions say."""
        self._check_keys()
        kinds = self.interpolations
        if kinds.shape != self.times.shape or not (used := set(kinds.tolist())) <= _INTERPOLATIONS:
            raise SceneError("each key needs a known interpolation")
        if self.slopes is None and not used.isdisjoint(SPLINES):
            raise SceneError("each key of a spline needs two slopes")
        for name in COLUMNS[3:]:
            if (held := getattr(self, name)) is not None:
                plain = Track(self.times, self.values, kinds).column(name)
                if (held.shape, held.dtype) != (plain.shape, plain.dtype) or not np.isfinite(held).all():
                    raise SceneError(f"each key needs its {name}, as finite numbers")
        if self.handles is not None and (self.handles >= len(Handles)).any():
            raise SceneError("each key needs a known kind of handles")
        if self.weights is not None and ((self.weights < LEAST_WEIGHT) | (self.weights > 1)).any():
            raise SceneError(f"a handle's weight must be from {LEAST_WEIGHT} to 1")
        if not 1 <= self.degree <= HIGHEST_DEGREE or not {self.before, self.after} <= set(Extrapolation):
            raise SceneError("its degree or its extrapolation is unknown")

    def _check_keys(self) -> None:
        times, values = self.times, self.values
        if times.ndim != 1 or values.ndim != 2 or len(times) != len(values) or not values.shape[1]:
            raise SceneError(f"times of shape {times.shape} do not go with values of shape {values.shape}")
        if self.spherical and self.channels != 4:
            raise SceneError(f"a quaternion has 4 channels, not {self.channels}")
        if not (finite := np.isfinite(times) & np.isfinite(values).all(1)).all():
            raise SceneError(f"key {finite.argmin()} holds NaN or infinity")
        if not (rising := times[1:] > times[:-1]).all():
            index = rising.argmin() + 1
            raise SceneError(f"key {index}, at {times[index]:g} s, is not later than the key before it")
