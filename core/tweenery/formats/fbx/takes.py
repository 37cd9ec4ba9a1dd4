"""A take: what its layers make of each property, and the tracks of the clip that it becomes."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import LEAST_WEIGHT, SAME_TIME, Extrapolation, Interpolation
from tweenery.curves.shaping import cut
from tweenery.errors import ReadError
from tweenery.formats import baking
from tweenery.formats.fbx import motions
from tweenery.formats.fbx.curves import key_table, track_of
from tweenery.formats.fbx.motions import Motion
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.reading import Warnings, quoted
from tweenery.scene.animation import WHOLE
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

_LEAST_SAMPLING_RATE = 60
_LONGEST_LINK = 16


class Take:
    def __init__(self, record: records.Take, scene: records.Scene, warnings: Warnings) -> None:
        self.name, self.start, self.end = record.name, record.start, record.end
        self.tracks: dict[tuple[int, str, int], Track] = {}
        self._scene, self._warnings = scene, warnings
        self._links = {(link.element, link.name): (link.source, link.source_name) for link in scene.links}
        self._keyed: dict[tuple[int, str], list[tuple[records.Layer, records.Keyed]]] = {}
        self._base = record.layers[0] if record.layers else None
        self._used: set[tuple[int, str]] = set()
        self._timelines: dict[bytes, Floats] = {}
        for layer in record.layers:
            for keyed in () if layer.is_muted else layer.keyed:
                self._keyed.setdefault((keyed.element, keyed.name), []).append((layer, keyed))
        if not self.end > self.start:
            self.start, self.end = self._keyed_range()

    def motion(
        self, element: int, name: str, rest: Sequence[float], place: str, order: RotationOrder | None = None
    ) -> Motion | None:
        """What the layers make of a property, if they key it. `order` is that of a node's rotation."""
        address = element, name
        for _ in range(_LONGEST_LINK):
            self._used.add(address)
            if address not in self._links:
                break
            address = self._links[address]
        if address not in self._keyed:
            return None
        result = None
        for layer, keyed in self._keyed[address]:
            own = tuple(self._component(keyed, axis, place) for axis in range(len(rest)))
            if layer is self._base or not layer.blends:
                result = own
                continue
            percent = self._weight(layer, place)
            is_scale = layer.composes_scale and name == "Lcl Scaling"
            turning = order if layer.composes_rotation else None
            below = result or self.still(rest)
            result = motions.mixed(below, own, percent, layer.adds, is_scale, turning, self.baker(place))
        return result

    def still(self, values: Sequence[float]) -> Motion:
        return tuple(motions.constant(self.start, value) for value in values)

    def baker(self, place: str) -> motions.Baker:
        """Fits keys to a function of some motions' samples, and says so in a warning."""

        def bake(function: Callable[..., Floats], *given: Motion, tolerance: float | None = None) -> Motion:
            times = self.sample_times(*given)
            return self.baked(
                times, function(*(motions.sample(each, times) for each in given)), place, tolerance
            )

        return bake

    def baked(self, times: Floats, values: Floats, place: str, tolerance: float | None = None) -> Motion:
        if not np.isfinite(values).all():
            raise ReadError(f"take {quoted(self.name)}: the motion of {place} is NaN or infinite")
        track = baking.baked_values(times, values, tolerance)
        if len(track) > 1:
            self._warnings.add("Motion that the file's own keys cannot hold here is baked and reduced", place)
        return tuple(map(track.component, range(track.channels)))

    def sample_times(self, *given: Motion) -> Floats:
        """Enough of them to follow some motions through the take."""
        tracks = [track for motion in given for track in motion if len(track) > 1]
        if not tracks:
            return np.array([self.start])
        keys = [track.times.clip(self.start, self.end) for track in tracks]
        if any({track.before, track.after} != {Extrapolation.HOLD} for track in tracks):
            keys.append(np.array([self.start, self.end]))
        jumps = np.concatenate(
            [each.times[1:][each.interpolations[:-1] == Interpolation.STEP] for each in tracks]
        )
        jumps = jumps[(jumps > self.start + 2 * SAME_TIME) & (jumps <= self.end)]
        return baking.sample_times(keys, _LEAST_SAMPLING_RATE, np.sort(jumps))

    def put(self, target: int, name: str, motion: Motion, first_component: int | None = None) -> None:
        """Add to the clip all of a property, or its components from one on."""
        parts = [self._within_range(track) for track in motion]
        whole = motions.joined(parts) if first_component is None else None
        for component, track in [(WHOLE, whole)] if whole else enumerate(parts, first_component or 0):
            times = self._timelines.setdefault(track.times.tobytes(), track.times)
            self.tracks[target, name, component] = motions.thinned(replace(track, times=times))

    def unused(self) -> Iterator[str]:
        """The names of properties that change, and that nothing has asked for."""
        for address in sorted(self._keyed.keys() - self._used):
            for _, keyed in self._keyed[address]:
                if any(np.ptp(keys[:, 1]) > 0 for keys in self._keys(keyed)):
                    yield keyed.name

    def _keys(self, keyed: records.Keyed) -> Iterator[Floats]:
        """Times and values of its curves that have any."""
        tables = (key_table(self._scene.curves[curve]) for curve in keyed.curves if curve is not None)
        return (table for table in tables if len(table))

    def _keyed_range(self) -> tuple[float, float]:
        layered = (keyed for layers in self._keyed.values() for _, keyed in layers)
        times = np.concatenate([[], *(keys[:, 0] for keyed in layered for keys in self._keys(keyed))])
        return (float(times.min()), float(times.max())) if len(times) else (self.start, self.start)

    def _weight(self, layer: records.Layer, place: str) -> Track:
        """In per cent."""
        self._used.add(address := (layer.element, "Weight"))
        if address in self._keyed:
            return self._component(self._keyed[address][-1][1], 0, place)
        return motions.constant(self.start, 100 * layer.weight)

    def _component(self, keyed: records.Keyed, axis: int, place: str) -> Track:
        index = keyed.curves[axis]
        if index is None or (track := track_of(self._scene.curves[index], self._warnings, place)) is None:
            return motions.constant(self.start, keyed.defaults[axis])
        first, last = track.times[[0, -1]].tolist()
        before, after = (
            count * (last - first) if count >= 0 and how >= Extrapolation.CYCLE else math.inf
            for count, how in zip(self._scene.curves[index].repeats, (track.before, track.after), strict=True)
        )
        has_short_handles = track.weights is not None and track.weights.min() < LEAST_WEIGHT
        runs_out = first - before > self.start or last + after < self.end
        if not (has_short_handles or runs_out):
            return track
        times = self.sample_times((track,))
        played = times.clip(first - before + SAME_TIME * bool(before), last + after - SAME_TIME * bool(after))
        return self.baked(times, track.sample(played), place)[0]

    def _within_range(self, track: Track) -> Track:
        """A clip lasts until its last key, and a take may be a part of longer curves."""
        if track.times[-1] <= self.end + SAME_TIME:
            return track
        if not baking.changing(track).any():
            return motions.constant(self.start, track.values[0, 0])
        self._warnings.add("Keys after the end of their take are left out", quoted(self.name))
        if track.times[0] >= self.end and track.before is Extrapolation.HOLD:
            return motions.constant(self.start, track.values[0, 0])
        shorter = replace(
            cut(track, -math.inf, self.end), before=Extrapolation.HOLD, after=Extrapolation.HOLD
        )
        if track.weights is None and track.before is Extrapolation.HOLD:
            return shorter
        # Half of a weighted stretch may need longer handles than there are, and a cycle needs all its keys.
        values = track.sample(times := self.sample_times((track,)))
        if np.abs(shorter.sample(times) - values).max() <= baking.LIKENESS * np.abs(values).max():
            return shorter
        return self.baked(times, values, quoted(self.name))[0]
