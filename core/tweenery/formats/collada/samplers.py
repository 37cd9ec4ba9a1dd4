"""A sampler's keys, as a track for each number that it animates."""

import re
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation, Interpolation
from tweenery.formats.collada import splines
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import LARGEST_NUMBER, Element
from tweenery.formats.collada.sources import Sources
from tweenery.formats.collada.splines import Kind
from tweenery.formats.reading import quoted
from tweenery.formats.timelines import Timeline
from tweenery.values import Floats, Ints

_KINDS = {kind.name: kind for kind in Kind} | {"CONSTANT": Kind.STEP}
_BEHAVIOURS = {
    "GRADIENT": Extrapolation.LINEAR,
    "LINEAR": Extrapolation.LINEAR,
    "CYCLE": Extrapolation.CYCLE,
    "CYCLE_RELATIVE": Extrapolation.CYCLE_WITH_OFFSET,
    "OSCILLATE": Extrapolation.PING_PONG,
}
_WRITES_RISES = re.compile(r"Feeling|FCollada|ColladaMa(ya|x)", re.IGNORECASE)
_FARTHEST_TIME = 1e9
"""Seconds."""


class Samplers:
    def __init__(self, document: Document, sources: Sources) -> None:
        self.timelines: dict[bytes, Timeline] = {}
        """By content: most writers give each sampler its own copy of the same times."""
        self._document, self._sources = document, sources
        self._writes_rises = bool(_WRITES_RISES.search(document.writer))
        self._tracks: dict[tuple[Element, int], list[Track]] = {}

    def tracks(self, sampler: Element, width: int) -> list[Track]:
        """`width` is how many are expected. There are none if it has no usable key."""
        if (sampler, width) not in self._tracks:
            self._tracks[sampler, width] = self._read(sampler, width)
        return self._tracks[sampler, width]

    def _read(self, sampler: Element, width: int) -> list[Track]:
        inputs = self._sources.inputs(sampler)
        if not ((clock := inputs.get("INPUT")) and (output := inputs.get("OUTPUT"))):
            return []
        given, numbers = self._sources.rows(clock)[:, 0], self._sources.rows(output, width)
        if not (count := len(given)):
            return []
        if len(numbers) != count and numbers.size != count * width:
            raise sampler.fault(f"it has {count} key times, but {output.place} has {len(numbers)} values")
        self._document.reserve(8 * numbers.size, sampler)
        values = numbers.reshape(count, -1)
        usable = (np.abs(given) < _FARTHEST_TIME) & (np.abs(values) < LARGEST_NUMBER).all(1)
        if not usable.all():
            self._document.warnings.add("Keys that hold NaN or infinity are left out", sampler.place)
        rows = np.flatnonzero(usable)
        if (timeline := self.timelines.get(content := given[rows].tobytes())) is None:
            timeline = self.timelines[content] = Timeline(given[rows])
        if timeline.rows is not None:
            self._document.warnings.add("Key times that are equal or out of order are repaired", clock.place)
            rows = rows[timeline.rows]
        if not len(rows):
            return []
        before, after = (_behaviour(sampler, clock, side) for side in ("pre", "post"))
        tracks = self._interpolated(timeline, values, rows, inputs)
        if before is after is Extrapolation.HOLD:
            return tracks
        return [replace(track, before=before, after=after) for track in tracks]

    def _interpolated(
        self, timeline: Timeline, values: Floats, rows: Ints, inputs: dict[str, Element]
    ) -> list[Track]:
        """`rows` has the file's key for each of the timeline's."""
        kinds = self._kinds(inputs.get("INTERPOLATION"), len(values))[rows]
        if (tangents := self._tangents(inputs, *values.shape)) is None:
            kinds[kinds == Kind.BEZIER] = Kind.LINEAR
        if (kinds <= Kind.LINEAR).all():
            if (kinds == kinds[0]).all():
                kinds = timeline.interpolations[Interpolation(kinds[0])]
            return [Track(timeline.times, column[rows, None], kinds) for column in values.T]
        tracks = splines.tracks(
            timeline.times,
            values[rows],
            kinds,
            None if tangents is None else tangents[rows],
            self._writes_rises,
        )
        if Kind.TCB not in kinds:
            return tracks
        shapes = self._tcb(inputs.get("TCB"), *values.shape)
        return [track.changed(tcb=shapes[rows, channel]) for channel, track in enumerate(tracks)]

    def _kinds(self, source: Element | None, count: int) -> Ints:
        words = self._sources.words(source) if source else []
        if len(set(words)) > 1 and source:
            words = self._sources.names(source, words)
        names, uses = np.unique(
            words[:1] if len(set(words)) == 1 else words or ["LINEAR"], return_inverse=True
        )
        for name in names.tolist():
            if name.upper() not in _KINDS:
                self._document.warnings.add("Unknown interpolations are played as linear", quoted(name))
        kinds = np.array([_KINDS.get(name.upper(), Kind.LINEAR) for name in names.tolist()], np.uint8)[uses]
        if source and len(kinds) not in (1, count - 1, count):
            raise source.fault(f"there are {count} keys, but it has {len(kinds)} interpolations")
        return kinds[np.minimum(np.arange(count), len(kinds) - 1)]

    def _tangents(self, inputs: dict[str, Element], count: int, channels: int) -> Floats | None:
        """(keys, 2, channels, 1 or 2) as written: a value, or a time and a value."""
        if not {"IN_TANGENT", "OUT_TANGENT"} <= inputs.keys():
            return None
        sides = [self._sources.rows(inputs[name], 2 * channels) for name in ("IN_TANGENT", "OUT_TANGENT")]
        if not (sides[0].size and sides[1].size):
            return None
        if sides[0].size != sides[1].size or sides[0].size not in (count * channels, 2 * count * channels):
            found = f"{sides[0].size} and {sides[1].size}"
            raise inputs["IN_TANGENT"].fault(f"expected {2 * count * channels} numbers a side, found {found}")
        self._document.reserve(64 * count * channels, inputs["IN_TANGENT"])
        return np.stack([side.reshape(count, channels, -1) for side in sides], 1)

    def _tcb(self, source: Element | None, count: int, channels: int) -> Floats:
        """(keys, channels, 3)."""
        numbers = self._sources.rows(source, 3) if source else np.empty(0)
        if numbers.size not in (3 * count, 3 * count * channels):
            return np.zeros((count, channels, 3))
        return np.broadcast_to(np.nan_to_num(numbers).clip(-1, 1).reshape(count, -1, 3), (count, channels, 3))


def _behaviour(sampler: Element, clock: Element, side: str) -> Extrapolation:
    """Version 1.5 has an attribute for it. Before that, Maya's words for it went with the key times."""
    infinity = next(clock.below(f"{side}_infinity"), None)
    name = sampler.get(f"{side}_behavior") or (infinity.text if infinity else "")
    return _BEHAVIOURS.get(name.upper(), Extrapolation.HOLD)
