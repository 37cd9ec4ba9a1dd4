"""The keys of one property, or of one of its components."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from tweenery.curves.keys import SAME_TIME, Handles, Interpolation, clamped_slopes
from tweenery.curves.sampling import Pack
from tweenery.errors import SceneError
from tweenery.spatial import quaternions
from tweenery.values import Floats, Ints, Value


@dataclass(frozen=True, eq=False)
class Track(Value):
    """Keys, as arrays. Before its first key and after its last, a track holds still.

    The constructor trusts its arguments; `from_keys` checks them.
    """

    times: Floats
    """(keys,) float64 seconds, rising strictly."""
    values: Floats
    """(keys, channels) float64."""
    interpolations: Ints
    """(keys,) uint8 `Interpolation` from each key to the next."""
    handles: Ints | None = None
    """(keys,) uint8 `Handles`. This and `slopes` may be None while no key is Bezier."""
    slopes: Floats | None = None
    """(keys, 2, channels) float64 change per second, arriving at each key and leaving it."""
    spherical: bool = False
    """The values are quaternions: linear means the short way round, and samples have unit length."""

    @classmethod
    def from_keys(
        cls, times: ArrayLike, values: ArrayLike, interpolation: str = "bezier", *, spherical: bool = False
    ) -> Self:
        """A track through `values`, (keys, channels), whose keys are all step, linear or bezier."""
        if interpolation.upper() not in Interpolation.__members__:
            known = ", ".join(kind.name.lower() for kind in Interpolation)
            raise SceneError(f"there is no interpolation {interpolation!r}; choose from {known}")
        try:
            key_times, key_values = np.array(times, float), np.array(values, float)
        except (TypeError, ValueError) as error:
            raise SceneError(f"keys must be arrays of numbers: {error}") from error
        if key_values.ndim == 1:
            key_values = key_values[:, None]
        kinds = np.full(key_times.shape, Interpolation[interpolation.upper()], np.uint8)
        track = cls(key_times, key_values, kinds, spherical=spherical)
        track._check_keys()
        return track._smoothed()

    def __len__(self) -> int:
        return len(self.times)

    @property
    def channels(self) -> int:
        return int(self.values.shape[1])

    def sample(self, times: ArrayLike) -> Floats:
        """The values at `times`, with one more axis for the channels."""
        if not len(self):
            raise SceneError("a track with no keys has no value")
        moments = np.asarray(times, float)
        return Pack([self]).sample_over(moments.flatten()).reshape(*moments.shape, self.channels)

    def key_at(self, time: float) -> int | None:
        """The index of the key at `time`, if there is one."""
        index = int(self.times.searchsorted(time - SAME_TIME))
        return index if index < len(self) and self.times[index] <= time + SAME_TIME else None

    def with_key(self, time: float, value: ArrayLike) -> Self:
        """With a key set. One that is added is interpolated as the key before it is."""
        key = np.asarray(value, float)
        if not (np.isfinite(key).all() and np.isfinite(time)):
            raise SceneError(f"a key cannot be {key} at {time} s")
        if self.spherical and len(self):
            key = quaternions.nearest(key, self.sample(time))
        if (index := self.key_at(time)) is not None:
            values = self.values.copy()
            values[index] = key
            return replace(self, values=values)._smoothed()
        index = int(self.times.searchsorted(time))
        kind = self.interpolations[max(index - 1, 0)] if len(self) else Interpolation.BEZIER
        return replace(
            self,
            times=np.insert(self.times, index, time),
            values=np.insert(self.values, index, key, 0),
            interpolations=np.insert(self.interpolations, index, kind),
            handles=None if self.handles is None else np.insert(self.handles, index, Handles.CLAMPED),
            slopes=None if self.slopes is None else np.insert(self.slopes, index, 0.0, 0),
        )._smoothed()

    def without_key(self, index: int) -> Self:
        return replace(
            self,
            times=np.delete(self.times, index),
            values=np.delete(self.values, index, 0),
            interpolations=np.delete(self.interpolations, index),
            handles=None if self.handles is None else np.delete(self.handles, index),
            slopes=None if self.slopes is None else np.delete(self.slopes, index, 0),
        )._smoothed()

    def with_interpolation(self, index: int, interpolation: Interpolation) -> Self:
        kinds = self.interpolations.copy()
        kinds[index] = interpolation
        return replace(self, interpolations=kinds)._smoothed()

    def component(self, channel: int) -> Self:
        """One channel as a track of its own."""
        return replace(
            self,
            values=self.values[:, channel : channel + 1].copy(),
            slopes=None if self.slopes is None else self.slopes[..., channel : channel + 1].copy(),
        )

    def stretched(self, factor: float) -> Self:
        """The same motion, with every time multiplied by `factor`."""
        slopes = None if self.slopes is None else self.slopes / factor
        return replace(self, times=self.times * factor, slopes=slopes)

    def check(self) -> None:
        """Raise `SceneError` unless the fields are as their descriptions say."""
        self._check_keys()
        kinds, handles, slopes = self.interpolations, self.handles, self.slopes
        if kinds.shape != self.times.shape or not ((kinds >= 0) & (kinds < len(Interpolation))).all():
            raise SceneError("each key needs a known interpolation")
        if handles is None and slopes is None and Interpolation.BEZIER not in kinds:
            return
        if handles is None or handles.shape != self.times.shape:
            raise SceneError("each key needs its kind of handles")
        if slopes is None or slopes.shape != (len(self), 2, self.channels) or not np.isfinite(slopes).all():
            raise SceneError("each key needs two finite slopes")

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

    def _smoothed(self) -> Self:
        """With the slopes of its clamped keys worked out afresh."""
        if self.slopes is None and Interpolation.BEZIER not in self.interpolations:
            return self
        handles = np.full(len(self), Handles.CLAMPED, np.uint8) if self.handles is None else self.handles
        values, given = self.values, 0.0 if self.slopes is None else self.slopes
        if self.spherical:
            # A cubic needs neighbouring quaternions on one side. Two free keys mean what they say.
            flips = (values[1:] * values[:-1]).sum(1) < 0
            flips &= (handles[1:] != Handles.FREE) | (handles[:-1] != Handles.FREE)
            signs = np.cumprod(np.r_[1, np.where(flips, -1, 1)])[: len(self), None]
            values, given = values * signs, given * signs[..., None]
        clamped = clamped_slopes(self.times, values)[:, None].repeat(2, 1)
        slopes = np.where((handles == Handles.FREE)[:, None, None], given, clamped)
        return replace(self, values=values, handles=handles, slopes=slopes)
