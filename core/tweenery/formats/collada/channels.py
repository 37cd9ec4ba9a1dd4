"""Channels: which numbers of which element each sampler animates."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tweenery.curves import Track
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import Element
from tweenery.formats.collada.samplers import Samplers
from tweenery.formats.collada.sources import NUMBER_ARRAYS, Sources
from tweenery.formats.reading import quoted

Curves = dict[Element, dict[int, Track]]
"""The keys of one clip: for each animated element, a track for some of the numbers in its text.

The one number of a <node> is its visibility.
"""
Keyed = Mapping[Element, Sequence[tuple[int, Track]]]
"""As `Curves`, for all clips together."""

_MEMBERS = {name: index for names in ("XYZW", "RGBA", "STPQ", "UV") for index, name in enumerate(names)}
_MEMBERS |= {"ANGLE": 3, "TIME": 0}
_INDICES = re.compile(r"(?:\(\s*([0-9]{1,9})\s*\))(?:\(\s*([0-9]{1,9})\s*\))?$")
_MOST_STEPS = 64
"""In an address."""


class Channel(NamedTuple):
    address: str
    element: Element
    tracks: dict[int, Track]
    """By the place of a number in the element's text."""
    is_cell: bool
    """Whether it names a column and a row of a matrix."""


class Channels:
    def __init__(self, document: Document, sources: Sources, samplers: Samplers) -> None:
        self._document, self._sources, self._samplers = document, sources, samplers
        self._scopes: dict[tuple[Element, bool], dict[str, Element]] = {}
        read = (
            (entry, self._read(entry))
            for animation in document.library("animations", "animation")
            for entry in animation.below("channel")
        )
        self.all = {entry: channel for entry, channel in read if channel}

    def within(self, animation: Element) -> list[Element]:
        """The keys of `all` in an animation and those nested in it."""
        entries = [entry for entry in animation.below("channel") if entry in self.all]
        self._document.reserve(256 * len(entries), animation)
        return entries

    def curves(self, entries: Iterable[Element]) -> Curves:
        curves: Curves = defaultdict(dict)
        matrices = set()
        for channel in map(self.all.__getitem__, entries):
            tracks = curves[channel.element]
            for index, track in channel.tracks.items():
                follows = index in tracks and not overlap(tracks[index], track)
                tracks[index] = tracks[index].merged(track) if follows else track
            if channel.is_cell:
                matrices.add(channel.element)
        for matrix in matrices:
            if _is_transposed(tracks := curves[matrix]):
                curves[matrix] = {index % 4 * 4 + index // 4: track for index, track in tracks.items()}
        return dict(curves)

    def leave_out(self, address: str) -> None:
        self._document.warnings.add("Channels that animate nothing we have are left out", quoted(address))

    def _read(self, entry: Element) -> Channel | None:
        address, sampler = entry.get("target"), self._document.required(entry, "source", "sampler")
        cell = _INDICES.search(address)
        element, member = self._target(address[: cell.start()] if cell else address)
        is_driven = any(given.get("semantic") == "DRIVER" for given in sampler.children("input"))
        if element is None or is_driven or not (width := self._width(element)):
            self.leave_out(address)
            return None
        if cell:
            member = int(cell[1]) + 4 * int(cell[2] or 0)
            if member >= width or (cell[2] and int(cell[1]) > 3):
                raise entry.fault(f"{quoted(address)} lies outside the {width} numbers of {element.place}")
        tracks = self._samplers.tracks(sampler, width if member is None else 1)
        if member is None:
            first = 3 if element.tag == "rotate" and len(tracks) == 1 else 0
            placed = dict(zip(range(first, width), tracks, strict=False))
        else:
            member = min(member, width - 1)  # A lone angle is also addressed as ANGLE.
            placed = {member: tracks[member if len(tracks) == width else 0]} if tracks else {}
        if not placed:
            self._document.warnings.add("Channels with no usable key are left out", entry.place)
            return None
        self._document.reserve(64 * len(placed), entry)
        if element.tag == "node":
            placed = {0: _switched(placed[0])}
        return Channel(address, element, placed, bool(cell and cell[2]))

    def _width(self, element: Element) -> int:
        if element.tag in NUMBER_ARRAYS:
            return len(self._sources.numbers(element))
        self._document.reserve(len(text := element.text), element)
        return 1 if element.tag == "node" else len(text.split())

    def _target(self, path: str) -> tuple[Element | None, int | None]:
        """An id, scoped ids after slashes, and perhaps a member after a dot. Ids may hold both marks."""
        if (element := next(self._matches(path), None)) is not None:
            return element, None
        start, _, member = path.rpartition(".")
        index = _MEMBERS.get(member.upper())
        return None if index is None else next(self._matches(start), None), index

    def _matches(self, path: str) -> Iterator[Element]:
        steps = path.removeprefix("#").split("/", _MOST_STEPS)
        for length in range(1, len(steps) + 1):
            for start in self._document.with_id("/".join(steps[:length])):
                if (found := self._followed(start, steps[length:])) is not None:
                    yield found

    def _followed(self, start: Element, sids: list[str]) -> Element | None:
        found = start
        for remaining, sid in zip(range(len(sids), 0, -1), sids, strict=True):
            if remaining == 1 and found.tag == "node" and sid.lower() == "visibility":
                return found
            if (inner := self._scope(found, remaining > 1).get(sid)) is None:
                return None
            found = inner
        if found.tag in ("source", "newparam", "setparam"):
            return found.child(*NUMBER_ARRAYS, "float", "float3", "float4")
        return None if found.tag == "node" else found

    def _scope(self, start: Element, through_nodes: bool) -> dict[str, Element]:
        """By scoped id, the nearest element below. A node's values are never looked for in its children."""
        if (start, through_nodes) not in self._scopes:
            scope = self._scopes[start, through_nodes] = {}
            queue = start.children()
            for element in queue:
                scope.setdefault(element.get("ref" if element.tag == "setparam" else "sid"), element)
                if through_nodes or element.tag != "node":
                    queue += element.children()
            self._document.reserve(256 * len(queue), start)
        return self._scopes[start, through_nodes]


def overlap(one: Track, other: Track) -> bool:
    return bool(one.times[0] <= other.times[-1] and other.times[0] <= one.times[-1])


def _is_transposed(cells: dict[int, Track]) -> bool:
    """Most writers name the column first. If one names the row, its positions land in the bottom row."""
    bottom, side = (
        any(abs(cells[index].values).max() > 1e-4 for index in places if index in cells)
        for places in ((12, 13, 14), (3, 7, 11))
    )
    return bottom and not side


def _switched(track: Track) -> Track:
    steps = Track.from_keys(track.times, track.values > 0, "step")
    return replace(steps, before=track.before, after=track.after)
