"""Which channels play together, and over what time."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from tweenery.curves import Track, shaping
from tweenery.curves.keys import SAME_TIME, Extrapolation
from tweenery.formats.collada.channels import Channels, Curves, Keyed, overlap
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.drivers import Drivers
from tweenery.formats.collada.elements import Element
from tweenery.scene.builder import ProjectBuilder, Tracks

_UNNAMED = "Animation"
_BYTES_A_CUT = 4096
"""What cutting one track is counted as, beside its keys."""


class _Clip(NamedTuple):
    entry: Element
    name: str
    channels: tuple[Element, ...]
    start: float = 0.0
    end: float | None = None


class Clips:
    def __init__(self, document: Document, channels: Channels) -> None:
        self._document, self._channels = document, channels
        declared = document.library("animation_clips", "animation_clip")
        self._clips = [self._declared(entry) for entry in declared]
        self._clips += self._undeclared({channel for clip in self._clips for channel in clip.channels})
        self._curves: dict[tuple[Element, ...], Curves] = {
            entries: channels.curves(entries) for entries in {clip.channels: None for clip in self._clips}
        }

    def keyed(self) -> Keyed:
        keyed: dict[Element, list[tuple[int, Track]]] = defaultdict(list)
        for curves in self._curves.values():
            for element, tracks in curves.items():
                keyed[element] += tracks.items()
        return dict(keyed)

    def add(self, builder: ProjectBuilder, drivers: Drivers) -> None:
        tracks = {entries: drivers.tracks(curves) for entries, curves in self._curves.items()}
        for clip in self._clips:
            if clip.entry.tag == "animation_clip":
                length = 0.0 if clip.end is None else clip.end - clip.start
                builder.add_clip(clip.name, self._trimmed(clip, tracks[clip.channels]), clip.start, length)
            elif tracks[clip.channels]:
                builder.add_clip(clip.name, tracks[clip.channels])
        for channel in self._channels.all.values():
            # A step of a transform has no driver only if its keys never move it.
            is_step = (parent := channel.element.parent) and parent.tag == "node"
            if channel.element not in drivers and not is_step:
                self._channels.leave_out(channel.address)

    def _declared(self, entry: Element) -> _Clip:
        """One that names no animation is a range of them all."""
        links = entry.children("instance_animation")
        animations = [self._document.optional(link, "url", "animation") for link in links]
        used = filter(None, animations) if links else self._document.library("animations", "animation")
        channels = tuple(channel for animation in used for channel in self._channels.within(animation))
        start = entry.real("start", 0.0)
        end = entry.real("end", start)
        return _Clip(entry, entry.name or _UNNAMED, channels, start, end if end > start else None)

    def _undeclared(self, taken: set[Element]) -> list[_Clip]:
        """All other channels play together. Actions that compete for a number are separate clips."""
        groups: list[list[_Clip]] = []
        claims: dict[tuple[Element, int], list[tuple[int, Track]]] = defaultdict(list)
        for animation in self._document.library("animations", "animation"):
            for action in self._actions(animation, taken):
                wanted = [(claims[number], track) for number, track in map(self._claim, action.channels)]
                self._document.reserve(64 * sum(len(held) for held, _ in wanted), animation)
                rivals = {group for held, track in wanted for group, other in held if overlap(track, other)}
                if (group := min(set(range(len(rivals) + 1)) - rivals)) == len(groups):
                    groups.append([])
                groups[group].append(action)
                for held, track in wanted:
                    held.append((group, track))
        return [
            _Clip(
                actions[0].entry,
                (len({action.name for action in actions}) == 1 and actions[0].name) or _UNNAMED,
                tuple(channel for action in actions for channel in action.channels),
            )
            for actions in groups
        ]

    def _actions(self, animation: Element, taken: set[Element]) -> list[_Clip]:
        """An animation is one action, unless it keys a number twice. Then those in it go by their names."""
        entries = [entry for entry in self._channels.within(animation) if entry not in taken]
        is_one = len({self._claim(entry)[0] for entry in entries}) == len(entries)
        named: dict[str, list[Element]] = defaultdict(list)
        for entry in entries:
            owner = animation if is_one else entry.parent or animation
            named[owner.get("name")].append(entry)
        return [_Clip(animation, name, tuple(channels)) for name, channels in named.items()]

    def _claim(self, entry: Element) -> tuple[tuple[Element, int], Track]:
        """The first number that a channel animates, with its track."""
        channel = self._channels.all[entry]
        index = min(channel.tracks)
        return (channel.element, index), channel.tracks[index]

    def _trimmed(self, clip: _Clip, tracks: Tracks) -> Tracks:
        distinct = {id(track): track for track in tracks.values()}
        size = sum(_BYTES_A_CUT + len(track) for track in distinct.values())
        self._document.reserve(size + 256 * len(tracks), clip.entry)
        cut = {identity: _between(track, clip.start, clip.end) for identity, track in distinct.items()}
        return {key: cut[id(track)] for key, track in tracks.items()}


def _between(track: Track, start: float, end: float | None) -> Track:
    """A track that the clip plays beyond its keys needs them all, unless it only holds there."""
    first, last = track.times[[0, -1]].tolist()
    end = max(last, start) if end is None else end
    if (start < first - SAME_TIME and track.before is not Extrapolation.HOLD) or (
        end > last + SAME_TIME and track.after is not Extrapolation.HOLD
    ):
        return track
    if start < first + SAME_TIME and end > last - SAME_TIME:
        return track
    part = shaping.cut(track, start, end)
    part = replace(part, before=Extrapolation.HOLD, after=Extrapolation.HOLD)
    return replace(part, times=part.times.clip(start, end)) if len(part) == 1 else part
