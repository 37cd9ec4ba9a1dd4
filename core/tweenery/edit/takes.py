"""A recorded performance, and how it becomes keys."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, Extrapolation
from tweenery.curves.shaping import spliced
from tweenery.curves.smooth_fit import fit_smoothly
from tweenery.edit.draft import Draft
from tweenery.evaluate.flattening import fitted_to
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Address, Channel, Strip
from tweenery.scene.keying import drivers, is_mixed
from tweenery.scene.project import Project, frame_count
from tweenery.scene.properties import Kind, Property, properties_of
from tweenery.scene.track_list import in_shot_time
from tweenery.spatial import quaternions
from tweenery.values import Floats, Value

_JOIN = 0.4
"""Seconds over which a take fades from what was there before it, and into what is there after it."""
_SAMPLES_PER_FRAME = 3
_PAUSE = 0.05
"""A value that stands for less than this many seconds is only waiting for the mouse's next report."""
_INSTANT = 1e-3
_RADIANS = 2.0
"""How far a rotation may stray for a tolerance of 1."""


@dataclass(frozen=True, eq=False)
class Take(Value):
    name: str
    shot_id: int
    times: Floats
    """Rising shot times."""
    samples: Mapping[Channel, Floats]
    """A channel's values from when it was first touched, so they belong to the last of `times`."""
    size: float
    """Metres across the scene."""
    bounded: bool = False
    """Whether it was limited to a range, beyond which nothing may change."""

    def allowance(self, tolerance: float) -> tuple[float, float]:
        """The metres and the degrees that keys may stray from the performance."""
        return tolerance * self.size, math.degrees(_RADIANS * tolerance)

    def competes_with(self, other: "Take") -> bool:
        return (
            self.shot_id == other.shot_id
            and not self.samples.keys().isdisjoint(other.samples)
            and bool(self.times[0] < other.times[-1] and other.times[0] < self.times[-1])
        )


def lay_take(frame: Frame, take: Take, tolerance: float) -> Project:
    """The frame's project with a take fitted into it. `tolerance` is a share of the take's size."""
    recorded, draft = list(_properties(frame, take)), Draft(frame.project, frame)
    intos = (draft.destination(channels[0].target, entry, whole_track=True) for entry, channels in recorded)
    placed = Counter(strip.clip for _, strip in frame.shot.playing())
    # Keys beyond the end of a clip that loops would lengthen the loop, and a second strip would repeat them.
    if any(strip.loop or placed[strip.clip] > 1 for strip in intos):
        draft = Draft(frame.project, frame, own=True)
    for entry, channels in recorded:
        target = channels[0].target
        strip = draft.destination(target, entry, whole_track=True)
        parts = [channels] if entry.kind is not Kind.NUMBERS else [[channel] for channel in channels]
        olds = [_playing(frame, strip, entry, part) for part in parts]
        fitted = _fitted(
            frame, _as_stored(frame, take, strip, entry, channels), entry, parts, olds, tolerance
        )
        for index, (part, old) in enumerate(zip(parts, olds, strict=True)):
            component = part[0].component if entry.kind is Kind.NUMBERS else WHOLE
            new = fitted if component == WHOLE else fitted.component(index)
            draft.replace(target, entry, component, new if old is None else spliced(old, new))
    return draft.project()


def _as_stored(frame: Frame, take: Take, strip: Strip, entry: Property, channels: list[Channel]) -> Take:
    """With the values that a strip must hold for one property to be seen as it was performed."""
    if frame.stack.is_plain:
        return take
    target, samples = channels[0].target, {channel: take.samples[channel] for channel in channels}
    seen = frame.played(target, entry.name, take.times)
    for channel, column in samples.items():
        seen[-len(column) :, channel.component] = column
    stored = frame.stored(strip, target, entry.name, take.times, seen)
    return replace(take, samples={at: stored[-len(column) :, at.component] for at, column in samples.items()})


def _properties(frame: Frame, take: Take) -> Iterator[tuple[Property, list[Channel]]]:
    """Those that still exist, each with its recorded channels."""
    for target in dict.fromkeys(channel.target for channel in take.samples):
        for entry in properties_of(frame.project, frame.shot, target).values():
            channels = (Channel(target, entry.name, component) for component in range(entry.width))
            if recorded := [channel for channel in channels if channel in take.samples]:
                yield entry, recorded


def _playing(frame: Frame, into: Strip, entry: Property, channels: list[Channel]) -> Track | None:
    """What a strip must hold of one channel or a whole property to leave it as it is.

    That is in shot time, with any repeats written out.
    """
    project, shot, target = frame.project, frame.shot, channels[0].target
    times = shot.start + np.arange(frame_count(shot.duration, project.fps) + 1) / float(project.fps)
    playing = list(drivers(project, shot, channels[0]))
    found = next((each for each in playing if each[1].clip == into.clip), None)
    if found is None and (project.clips[into.clip].offsets or is_mixed(project, shot, channels[0])):
        stored = frame.stored(into, target, entry.name, times, frame.played(target, entry.name, times))
        return fitted_to(times, stored[:, [channel.component for channel in channels]], entry)
    if not playing:
        return None
    _, strip, clip, track = found or playing[0]
    if Address(strip.slots[target], entry.name) in clip.tracks and track.channels != entry.width:
        return None  # The morph weights of a model that the node once had do not play.
    if len(channels) < track.channels:
        track = track.component(channels[0].component)
    if not strip.loop and track.before == track.after == Extrapolation.HOLD:
        return in_shot_time(track, strip)
    return Track.from_keys(
        times, track.sample(strip.clip_times(clip, times)), "linear", spherical=track.spherical
    )


def _fitted(
    frame: Frame,
    take: Take,
    entry: Property,
    parts: list[list[Channel]],
    olds: list[Track | None],
    tolerance: float,
) -> Track:
    """One track for all the recorded channels of a property, so that their keys share frames."""
    rate, spherical = float(frame.project.fps), entry.kind is Kind.QUATERNION
    channels = [channel for part in parts for channel in part]
    touched = take.times[-max(len(take.samples[channel]) for channel in channels)]
    last = math.ceil((take.times[-1] - SAME_TIME) * rate)
    first = min(math.floor((touched + SAME_TIME) * rate), last - 1)
    steps = np.arange(first * _SAMPLES_PER_FRAME, last * _SAMPLES_PER_FRAME + 1)
    times = steps / _SAMPLES_PER_FRAME / rate
    start, end = times[[0, -1]].tolist()

    beyond = np.array([start - 2 * _INSTANT, start - _INSTANT, end + _INSTANT, end + 2 * _INSTANT])
    around = np.r_[beyond[:2], times, beyond[2:]]
    before = np.hstack(
        [
            np.tile([frame.number(channel) for channel in part], (len(around), 1))
            if old is None
            else old.sample(around)
            for part, old in zip(parts, olds, strict=True)
        ]
    )
    if spherical:
        before = before * quaternions.unbroken_signs(before)
    values = _performed(take, channels, times, spherical)
    leading, trailing, before = before[:2], before[-2:], before[2:-2]
    if not spherical:
        touches = [take.times[-len(take.samples[channel])] for channel in channels]
        values = np.where((times[:, None] < touches) & (np.array(touches) > touched), before, values)

    joins_start = start > frame.shot.start + SAME_TIME
    joins_end = take.bounded or any(
        old is not None and old.times[-1] > end + SAME_TIME and end < frame.shot.end - 1.5 / rate
        for old in olds
    )
    length, slopes = min(_JOIN, (end - start) / 3), []
    for joins, side, beside in (joins_start, 0, leading), (joins_end, -1, trailing):
        sign = -1.0 if spherical and before[side] @ values[side] < 0 else 1.0
        share = np.clip(np.abs(times - times[side]) / length, 0, 1)[:, None]
        starts_from_rest = side == 0 and np.allclose(sign * before[share[:, 0] < 1], values[0], 0, 1e-9)
        if joins and not starts_from_rest:
            values = values + (sign * before - values) * (1 - share * share * (3 - 2 * share))
        slopes.append(sign * (beside[1] - beside[0]) / _INSTANT if joins else None)

    allowed = _allowance(frame, take, entry, channels[0].target, values, tolerance)
    return fit_smoothly(
        times, values, allowed, steps % _SAMPLES_PER_FRAME == 0, (slopes[0], slopes[1]), spherical
    )


def _performed(take: Take, channels: list[Channel], times: Floats, spherical: bool) -> Floats:
    """(times, channels)."""
    columns = [take.samples[channel] for channel in channels]
    if spherical:
        signs = quaternions.unbroken_signs(np.column_stack(columns))[:, 0]
        columns = [column * signs for column in columns]
    values = np.column_stack([_resampled(take.times[-len(column) :], column, times) for column in columns])
    return quaternions.normalised(values) if spherical else values


def _resampled(moments: Floats, values: Floats, times: Floats) -> Floats:
    changed = np.r_[True, np.diff(values) != 0]
    kept = changed | (moments - np.maximum.accumulate(np.where(changed, moments, -np.inf)) > _PAUSE)
    return np.array(np.interp(times, moments[kept], values[kept]))


def _allowance(
    frame: Frame, take: Take, entry: Property, target: int, values: Floats, tolerance: float
) -> float:
    """In the property's own units."""
    metres, degrees = take.allowance(tolerance)
    match entry.name:
        case "translation":
            return metres / max(float(np.linalg.norm(frame.parent_space(target)[:3, :3], axis=0).max()), 1e-9)
        case "rotation":
            return degrees
        case "quaternion":
            return math.radians(degrees) / 2
    return 4 * tolerance * max(float(np.ptp(values, axis=0).max()), 1e-9)
