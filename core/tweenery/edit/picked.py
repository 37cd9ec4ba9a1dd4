"""Edits of picked keys, as the dope sheet, the curve editor and the Spline panel make them.

Picks are in shot time. Locked tracks are left alone.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import PLAIN_WEIGHT, SAME_TIME, SPLINES, Handles, Interpolation, distinct_times
from tweenery.curves.shaping import ARRIVING, LEAVING, control_polygon, true_slopes, with_control_points
from tweenery.curves.timing import retimed
from tweenery.edit.keys import settle
from tweenery.edit.rest import Values
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Address, Channel
from tweenery.scene.project import Project
from tweenery.scene.track_list import (
    Listed,
    Pick,
    Picks,
    TrackRef,
    foremost,
    in_clip_time,
    in_shot_time,
    span_of,
    strip_of,
    strip_over,
)
from tweenery.spatial import quaternions
from tweenery.values import Bools, Floats, thawed


def change_tracks(
    project: Project, frame: Frame, refs: Iterable[TrackRef], change: Callable[[TrackRef, Track], Track]
) -> Project:
    """`change` takes and gives tracks in shot time."""

    def changed(ref: TrackRef, track: Track) -> Track:
        strip = strip_of(project.shots[frame.shot_index], ref.clip)
        return in_clip_time(change(ref, in_shot_time(track, strip)), strip)

    return change_clip_tracks(project, frame, refs, changed)


def change_clip_tracks(
    project: Project, frame: Frame, refs: Iterable[TrackRef], change: Callable[[TrackRef, Track], Track]
) -> Project:
    """A track that is left without keys goes, and its channels keep the values that they have in `frame`."""
    shot = project.shots[frame.shot_index]
    drafts: dict[int, dict[Address, Track]] = {}
    freed: dict[Channel, float] = {}
    for ref in refs:
        clip, (slot, name, component) = project.clips.get(ref.clip), ref.address
        if clip is None or (old := clip.tracks.get(ref.address)) is None:
            continue
        strip = strip_of(shot, ref.clip)
        parts = range(old.channels) if component == WHOLE else [component]
        channels = [Channel(strip.targets[slot], name, part) for part in parts]
        if not shot.locks.isdisjoint(channels):
            continue
        new = change(ref, old)
        if name == "visible":
            new = new.with_interpolation(slice(None), Interpolation.STEP)
        if ref.clip not in drafts:
            drafts[ref.clip] = thawed(clip.tracks)
        drafts[ref.clip][ref.address] = new
        if not len(new):
            del drafts[ref.clip][ref.address]
            freed |= {channel: frame.number(channel) for channel in channels}
    clips = {
        **project.clips,
        **{clip: replace(project.clips[clip], tracks=tracks) for clip, tracks in drafts.items()},
    }
    project = replace(project, clips=clips)
    return settle(project, frame, freed) if freed else project


def change_keys(
    project: Project, frame: Frame, picks: Picks, change: Callable[[Track, Bools], Track]
) -> Project:
    """`change` gets each track, and which of its keys are picked."""

    def changed(ref: TrackRef, track: Track) -> Track:
        keys = track.keys_at(picks[ref].times)
        return change(track, keys) if keys.any() else track

    return change_tracks(project, frame, picks, changed)


def key_listed(
    project: Project, frame: Frame, time: float, listed: Iterable[Listed], values: Values
) -> Project:
    """Set keys on tracks that are listed, in one clip for each property. `values` are as that holds them."""
    entries = {
        entry.ref: entry
        for entry in foremost(frame.project, frame.shot, listed, time)
        if any(channel in values for channel in entry.channels)
    }

    def keyed(ref: TrackRef, track: Track) -> Track:
        entry = entries[ref].entry
        strip = strip_over(frame.shot, ref.clip, time) or replace(strip_of(frame.shot, ref.clip), span=None)
        moment = strip.clip_time(project.clips[ref.clip], time)
        value = [
            values.get(channel, old)
            for channel, old in zip(entries[ref].channels, track.sample(moment), strict=True)
        ]
        return track.with_key(moment, np.clip(value, entry.low, entry.high))

    project = change_clip_tracks(project, frame, entries, keyed)
    shot = project.shots[frame.shot_index]
    unkeyed = {
        channel: number
        for channel, number in shot.unkeyed.items()
        if channel not in values or time != frame.time
    }
    return project.with_shot(frame.shot_index, replace(shot, unkeyed=unkeyed))


def delete_keys(project: Project, frame: Frame, picks: Picks) -> Project:
    return change_keys(project, frame, picks, lambda track, keys: track.taken(~keys))


def interpolated(track: Track, keys: Bools, interpolation: Interpolation) -> Track:
    """Keys that become Bezier get smooth handles if they were no spline, and otherwise keep the shape."""
    if interpolation is not Interpolation.BEZIER:
        return track.with_interpolation(keys, interpolation)
    was_plain = keys & ~np.isin(track.interpolations, SPLINES)
    was_other = keys & ~was_plain & (track.interpolations != interpolation)
    kept = was_other | np.r_[False, was_other[:-1]]
    handles = np.where(kept, Handles.FREE, np.where(was_plain, Handles.CLAMPED, track.column("handles")))
    kinds = np.where(keys, interpolation, track.interpolations).astype(np.uint8)
    weights = track.column("weights").copy()
    weights[:, LEAVING][was_other] = weights[1:, ARRIVING][was_other[:-1]] = PLAIN_WEIGHT
    return track.changed(
        interpolations=kinds, handles=handles.astype(np.uint8), slopes=true_slopes(track), weights=weights
    )


@dataclass(frozen=True)
class Motion:
    """What a drag does to picked keys. A key dropped on another replaces it; those passed over stay."""

    factor: float = 1.0
    offset: float = 0.0
    """Times are multiplied by `factor` and then offset."""
    frame: float = 0.0
    """The length of a frame, to snap to; 0 does not snap."""
    rises: Mapping[TrackRef, Floats] | None = None
    """The change of value, for each channel of each track."""
    copy: bool = False
    """The keys also stay where they were."""
    ripple: bool = False
    """Later keys of the same tracks move along."""
    control_points: bool = False
    """The rises apply to the control points of B-splines."""

    @property
    def retimes(self) -> bool:
        return (self.factor, self.offset, self.frame) != (1, 0, 0)

    def times(self, times: Floats) -> Floats:
        moved = np.sort(times * self.factor + self.offset)
        return distinct_times(
            [np.round(moved / self.frame) * self.frame if self.frame else moved, np.empty(0)]
        )

    def picks(self, picks: Picks) -> dict[TrackRef, Pick]:
        """Where picked keys end up."""
        if not self.retimes:
            return dict(picks)
        return {ref: pick._replace(times=self.times(pick.times)) for ref, pick in picks.items()}


def move_keys(project: Project, frame: Frame, picks: Picks, motion: Motion) -> Project:
    if not picks:
        return project
    end = span_of(picks)[1]

    def moved(ref: TrackRef, track: Track) -> Track:
        keys = track.keys_at(picks[ref].times)
        if not keys.any():
            return track
        original = track
        if motion.rises is not None:
            track = _raised(track, keys, motion.rises[ref], motion.control_points)
        if not motion.retimes:
            return track
        part = retimed(track.taken(keys), motion.factor, motion.offset, motion.frame)
        if motion.factor < 0:  # The stretch after the last key is not one of those reversed.
            part = part.with_interpolation(-1, track.interpolations[keys][-1])
        rest = original if motion.copy else track.taken(~keys)
        if motion.ripple and (later := rest.times > end + SAME_TIME).any():
            shift = float(motion.times(np.array(span_of(picks)))[-1]) - end
            rest = rest.taken(~later).merged(retimed(rest.taken(later), 1, shift))
        return rest.merged(part)

    return change_tracks(project, frame, picks, moved)


def _raised(track: Track, keys: Bools, rise: Floats, control_points: bool) -> Track:
    if control_points:
        return with_control_points(track, control_polygon(track)[1] + keys[:, None] * rise)
    values = track.values[keys] + rise
    return track.with_entries(keys, values=quaternions.normalised(values) if track.spherical else values)
