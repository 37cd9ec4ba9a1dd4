"""The tracks that play in a shot, listed by the node that they belong to, and choices of their keys."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import NamedTuple

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import among, distinct_times
from tweenery.curves.timing import retimed
from tweenery.scene.animation import WHOLE, Address, Channel, Strip
from tweenery.scene.keying import driver, key_destination, targets_of
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import Property, properties_of
from tweenery.values import Floats


class TrackRef(NamedTuple):
    clip: int
    address: Address


class Pick(NamedTuple):
    """Some keys of one track."""

    times: Floats
    """Rising shot times."""
    channels: frozenset[int] | None = None
    """Which of the track's channels a change of value applies to. None is all."""


Picks = Mapping[TrackRef, Pick]


class Listed(NamedTuple):
    ref: TrackRef
    target: int
    entry: Property

    @property
    def channels(self) -> list[Channel]:
        component = self.ref.address.component
        parts = range(self.entry.width) if component == WHOLE else [component]
        return [Channel(self.target, self.entry.name, part) for part in parts]


def list_tracks(
    project: Project, shot: Shot, nodes: Iterable[int], with_shot: bool = False
) -> dict[int, list[Listed]]:
    """By owner, for those that have any. A shared material belongs to the first node that uses it."""
    owners = {owner: owner for owner in (shot.id, *(layer.id for layer in shot.layers))} if with_shot else {}
    for node in nodes:
        for target in targets_of(shot, [node]):
            owners.setdefault(target, node)
    addresses: dict[int, dict[TrackRef, None]] = {}
    for _, strip in shot.playing():
        targets = strip.targets
        for address in project.clips[strip.clip].tracks:
            if targets[address[0]] in owners:
                addresses.setdefault(targets[address[0]], {})[TrackRef(strip.clip, address)] = None
    listed: dict[int, list[Listed]] = {}
    for target, owner in owners.items():
        known = properties_of(project, shot, target) if target in addresses else {}
        refs = sorted(addresses.get(target, ()), key=lambda ref: (ref.clip, ref.address.component))
        for entry in known.values():
            for ref in refs:
                width, component = track_of(project, ref).channels, ref.address.component
                if ref.address.property == entry.name and (
                    width == entry.width if component == WHOLE else component < entry.width
                ):
                    listed.setdefault(owner, []).append(Listed(ref, target, entry))
    return listed


def layer_tracks(project: Project, shot: Shot, listed: Mapping[int, list[Listed]]) -> dict[int, list[Listed]]:
    """By layer: the keyed weights of those that play any of the listed tracks."""
    weights = list_tracks(project, shot, (), with_shot=True)
    return {
        layer.id: weights[layer.id]
        for layer in shot.layers
        if layer.id in weights
        and any(
            layer.holds(entry.ref.clip) and (layer.mask is None or owner in layer.mask)
            for owner, entries in listed.items()
            for entry in entries
        )
    }


def track_of(project: Project, ref: TrackRef) -> Track:
    return project.clips[ref.clip].tracks[ref.address]


def strip_of(shot: Shot, clip: int) -> Strip:
    """The one, unmasked, by which a clip's keys are shown and edited, if it is placed more than once."""
    playing = (sorted(layer.strips, key=lambda strip: strip.limits[0]) for layer in shot.playing_layers)
    return next(strip for strip in chain(*playing, shot.strips()) if strip.clip == clip)


def strip_over(shot: Shot, clip: int, time: float) -> Strip | None:
    """The topmost that plays a clip at a time, not counting one that only holds an end pose."""
    over = [
        strip for _, strip in shot.playing() if strip.clip == clip and len(strip.within(np.array([time])))
    ]
    return over[-1] if over else None


def foremost(project: Project, shot: Shot, listed: Iterable[Listed], time: float) -> list[Listed]:
    """Of each property, the tracks of one clip: that which takes its keys, or else one that plays then."""
    by_property: dict[tuple[int, str], list[Listed]] = {}
    for entry in listed:
        by_property.setdefault((entry.target, entry.entry.name), []).append(entry)
    found = []
    for (target, name), entries in by_property.items():
        if len(clips := {entry.ref.clip for entry in entries}) > 1:
            keyed = key_destination(project, shot, target, name, time).clip
            *_, best = max((clip == keyed, strip_over(shot, clip, time) is not None, clip) for clip in clips)
            entries = [entry for entry in entries if entry.ref.clip == best]
        found += entries
    return found


def shown_track(project: Project, shot: Shot, ref: TrackRef) -> Track:
    return in_shot_time(track_of(project, ref), strip_of(shot, ref.clip))


def axis_tracks(project: Project, shot: Shot, node: int, name: str) -> list[Track | None]:
    """What drives X, Y and Z of a property, each as a track of one channel in shot time."""
    tracks: list[Track | None] = []
    for axis in range(3):
        found = driver(project, shot, Channel(node, name, axis))
        track = None if found is None else in_shot_time(found[2], found[0])
        tracks.append(track.component(axis) if track is not None and track.channels > 1 else track)
    return tracks


def in_shot_time(track: Track, strip: Strip) -> Track:
    return track if (strip.start, strip.speed) == (0, 1) else retimed(track, 1 / strip.speed, strip.start)


def in_clip_time(track: Track, strip: Strip) -> Track:
    return (
        track
        if (strip.start, strip.speed) == (0, 1)
        else retimed(track, strip.speed, -strip.start * strip.speed)
    )


def first_round(project: Project, strip: Strip, start: float, end: float) -> tuple[float, float]:
    """A range of times, cut to the clip's own if it loops or has a span: a key beyond would lengthen it."""
    if not strip.loop and strip.span is None:
        return start, end
    first, last = strip.first_round(project.clips[strip.clip])
    return max(start, first), min(end, last)


def span_of(picks: Picks) -> tuple[float, float]:
    return min(float(pick.times[0]) for pick in picks.values()), max(
        float(pick.times[-1]) for pick in picks.values()
    )


def joined(first: Picks, second: Picks) -> dict[TrackRef, Pick]:
    picks = dict(first)
    for ref, pick in second.items():
        old = picks.get(ref, pick)
        channels = None if old.channels is None or pick.channels is None else old.channels | pick.channels
        picks[ref] = Pick(distinct_times([old.times, pick.times]), channels)
    return picks


def without(picks: Picks, unwanted: Picks) -> dict[TrackRef, Pick]:
    kept = {
        ref: pick._replace(times=pick.times[~among(pick.times, unwanted[ref].times)])
        if ref in unwanted
        else pick
        for ref, pick in picks.items()
    }
    return {ref: pick for ref, pick in kept.items() if len(pick.times)}
