"""Animations as tracks."""

from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Interpolation
from tweenery.formats.gltf.accessors import Accessors
from tweenery.formats.gltf.entries import Entry
from tweenery.formats.gltf.pointers import Destination, Pointers
from tweenery.formats.reading import Warnings
from tweenery.formats.timelines import Timeline
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import Tracks
from tweenery.values import Floats

_INTERPOLATIONS = {
    "STEP": Interpolation.STEP,
    "LINEAR": Interpolation.LINEAR,
    "CUBICSPLINE": Interpolation.BEZIER,
}


class Animations:
    def __init__(self, accessors: Accessors, pointers: Pointers, warnings: Warnings) -> None:
        self.timelines: dict[bytes, Timeline] = {}
        """By content: many writers give each sampler its own copy of the same times."""
        self._accessors, self._pointers, self._warnings = accessors, pointers, warnings
        self._by_accessor: dict[Entry, Timeline] = {}

    def tracks(self, animation: Entry) -> Tracks:
        samplers = animation.children("samplers")
        channels = [
            (channel, samplers[channel.index("sampler", samplers)], destination)
            for channel in animation.children("channels")
            for destination in self._pointers.destinations(channel.child("target"))
        ]
        outputs = self._accessors.finite(
            [self._accessors.of(sampler, "output") for _, sampler, _ in channels]
        )
        tracks = {}
        # Most tracks of a large file differ from an earlier one in nothing but their values.
        patterns: dict[tuple[object, ...], Track] = {}
        for (channel, sampler, destination), numbers in zip(channels, outputs, strict=True):
            timeline = self._timeline(self._accessors.of(sampler, "input"))
            kind = sampler.choice("interpolation", _INTERPOLATIONS, "LINEAR")
            likeness = timeline, kind, destination.property, destination.width, destination.conversion is None
            pattern = patterns.get(likeness)
            if pattern is not None and numbers is not None and numbers.shape == pattern.values.shape:
                track: Track | None = pattern.twin(numbers)
            else:
                track = self._track(sampler, destination, timeline, kind, numbers)
            if track is None:
                self._warnings.add("Channels with no usable key are left out", channel.place)
                continue
            if track.values is numbers:
                patterns[likeness] = track
            tracks[destination.target, destination.property, WHOLE] = track
        return tracks

    def _track(
        self,
        sampler: Entry,
        destination: Destination,
        timeline: Timeline,
        kind: Interpolation,
        numbers: Floats | None,
    ) -> Track | None:
        output = self._accessors.of(sampler, "output")
        if numbers is None:
            numbers = self._accessors.real(output, np.float64)
        # A cubic key is three rows: the slope arriving, the value, and the slope leaving, both per second.
        cubic = kind is Interpolation.BEZIER
        shape = (timeline.count, 3, destination.width) if cubic else (timeline.count, destination.width)
        if numbers.size != (expected := timeline.count * destination.width * (3 if cubic else 1)):
            cause = f"{timeline.count} keys of {destination.property} need {expected} numbers"
            raise sampler.fault(f"{cause}, but {output.place} has {numbers.size}")
        keys = numbers if numbers.shape == shape else numbers.reshape(shape)
        if timeline.rows is not None:
            keys = keys[timeline.rows]
        if not np.isfinite(keys).all():
            self._warnings.add("Keys that hold NaN or infinity are left out", output.place)
            finite = np.isfinite(keys).reshape(len(keys), -1).all(1)
            timeline, keys = Timeline(timeline.times[finite]), keys[finite]
        if not len(keys):
            return None
        if destination.conversion is not None:
            keys = keys @ destination.conversion
        spherical = destination.property == "quaternion"
        if cubic:
            values, slopes = keys[:, 1].copy(), keys[:, ::2].copy()
            return Track(
                timeline.times, values, timeline.interpolations[kind], timeline.handles, slopes, spherical
            )
        track = Track(timeline.times, keys, timeline.interpolations[kind], None, None, spherical)
        if destination.property == "visible":
            steps = timeline.interpolations[Interpolation.STEP]
            return replace(track, values=(keys != 0).astype(float), interpolations=steps)
        return track

    def _timeline(self, accessor: Entry) -> Timeline:
        if (timeline := self._by_accessor.get(accessor)) is None:
            times = self._accessors.real(accessor, np.float64)
            if times.shape[1] != 1:
                raise accessor.fault("key times must be of the type SCALAR")
            if (timeline := self.timelines.get(content := times.tobytes())) is None:
                timeline = self.timelines[content] = Timeline(times.ravel())
            if timeline.rows is not None:
                self._warnings.add(
                    "Key times that are NaN, equal or out of order are repaired", accessor.place
                )
            self._by_accessor[accessor] = timeline
        return timeline
