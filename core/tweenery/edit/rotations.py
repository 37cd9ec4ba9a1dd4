"""Changing how a node holds its rotation while it moves as before, and mending Euler angles that flip."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.fitting import HOLDS, MAY_KEY, MUST_KEY, probes
from tweenery.curves.keys import SAME_TIME, Extrapolation, Interpolation, among, distinct_times
from tweenery.edit.clips import family_of
from tweenery.edit.shots import unshare_clips
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Address, Channel, Clip, Strip
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats, Ints, thawed

TOLERANCE = 0.05
"""Degrees by which a converted rotation may differ."""
_DEGREES_APART = 2.0
"""At most, between the samples that it is fitted to."""

Turning = Mapping[int, Track]
"""The tracks of a rotation, by component or WHOLE."""


def set_rotation_order(project: Project, shot_index: int, node_id: int, order: RotationOrder) -> Project:
    """Convert the node's rest rotation, and its keys in every clip that can play on it.

    Other shots keep those clips as they were.
    """
    shot = project.shots[shot_index]
    node = shot.nodes[node_id]
    if node.order is order:
        return project
    project = unshare_clips(
        project, shot_index, [strip.clip for strip in shot.strips() if node_id in strip.slots]
    )
    shot = project.shots[shot_index]
    old_name, new_name = (_name(each) for each in (node.order, order))
    rest, clips = np.array(node.rotation), dict(project.clips)
    bound = (strip for strip in shot.strips() if node_id in strip.slots)
    slots = {clip: strip.slots[node_id] for strip in bound for clip in family_of(project, strip.clip)}
    for clip, slot in slots.items():
        if turning := _turning(clips[clip], slot, old_name):
            base = _held_as(np.eye(3)[None], node.order)[0] if clips[clip].offsets else rest
            new = converted(turning, base, node.order, order)
            clips[clip] = _with_turning(_with_turning(clips[clip], slot, old_name, {}), slot, new_name, new)
    turned = _held_as(euler.rotation_matrix(rest[None], node.order), order)[0]
    was_locked = any(lock[:2] == (node_id, old_name) for lock in shot.locks)
    shot = replace(
        shot,
        nodes=shot.nodes.with_node(replace(node, order=order, rotation=tuple(turned.tolist()))),
        locks=frozenset(lock for lock in shot.locks if lock[:2] != (node_id, old_name))
        | {Channel(node_id, new_name, part) for part in range(len(turned) * was_locked)},
        unkeyed={
            channel: number for channel, number in shot.unkeyed.items() if channel[:2] != (node_id, old_name)
        },
    )
    changed = replace(project.with_shot(shot_index, shot), clips=clips)
    for _, strip in shot.playing():
        if clips[strip.clip].offsets and node_id in strip.slots:
            changed = _corrected_as(project, changed, shot_index, strip, node_id)
    return changed


def _corrected_as(before: Project, after: Project, shot_index: int, strip: Strip, node: int) -> Project:
    """With a strip's offsets giving the same pose on each of their keys: each form adds up in its own way."""
    old, new = (project.shots[shot_index].nodes[node].order for project in (before, after))
    slot, name, clip = strip.slots[node], _name(new), after.clips[strip.clip]
    if not (turning := _turning(before.clips[strip.clip], slot, _name(old))):
        return after
    keys = distinct_times(track.times for track in turning.values())
    times = strip.shot_time(keys)
    was, now = (Evaluator(project.without_unkeyed(), shot_index).at(0) for project in (before, after))
    poses, near = (
        euler.rotation_matrix(was.played(node, _name(old), times), old),
        now.played(node, name, times),
    )
    is_quaternion = new is RotationOrder.QUATERNION
    if is_quaternion:
        wanted = quaternions.from_matrix(poses)
    else:
        wanted = np.array([euler.from_matrix(pose, new, at) for pose, at in zip(poses, near, strict=True)])
    try:
        offsets = now.stored(strip, node, name, times, wanted)
    except EditError:  # The layer does not show on some of its keys, so there is no pose to go by.
        return after
    track = _keyed_like(next(iter(turning.values())), keys, offsets, is_quaternion)
    clip = _with_turning(clip, slot, name, _as_turning(track))
    return replace(after, clips={**after.clips, strip.clip: clip})


def converted(turning: Turning, rest: Floats, old: RotationOrder, new: RotationOrder) -> dict[int, Track]:
    """The same motion in another form. A sparse track keeps its keys, and gets more where it needs them."""
    tracks = list(turning.values())
    keys = distinct_times(track.times for track in tracks)
    steps = distinct_times(
        track.times[1:][track.interpolations[:-1] == Interpolation.STEP] for track in tracks
    )
    just_before = steps - 3 * SAME_TIME
    fixed = distinct_times([keys, just_before])
    between = distinct_times(
        probes(track.times, np.zeros(len(track) - 1, bool), track.interpolations)[0] for track in tracks
    )
    times = distinct_times([fixed, between[~among(between, fixed)]])
    values = _sampled(turning, rest, times)
    degrees = np.abs(np.diff(values, axis=0)).sum(1) * (115 if old is RotationOrder.QUATERNION else 1)
    times = _filled(times, np.clip(np.ceil(degrees / _DEGREES_APART), 1, 1000).astype(int))
    values = _held_as(euler.rotation_matrix(_sampled(turning, rest, times), old), new)

    still = np.r_[~np.diff(values, axis=0).any(1), False]
    holds = among(times, just_before) | (still & (times < steps.max(initial=-np.inf)))
    marks = MAY_KEY | holds * HOLDS | (among(times, keys) & (len(keys) <= 64)) * MUST_KEY
    for how, beside_end in (tracks[0].before, slice(2)), (tracks[0].after, slice(-2, None)):
        if how is Extrapolation.LINEAR:  # It goes on at the slope there, which a long span only comes near.
            marks[beside_end] |= MUST_KEY
    is_quaternion = new is RotationOrder.QUATERNION
    tolerance = np.radians(TOLERANCE) / 2 if is_quaternion else TOLERANCE / 2
    track = Track.fitted(times, values, tolerance, marks, is_quaternion)
    return _as_turning(replace(track, before=tracks[0].before, after=tracks[0].after))


def euler_filter(project: Project, frame: Frame, nodes: Iterable[int]) -> Project:
    """Keep the pose on every key, with the angles for it that are nearest to those of the key before.

    Each clip that plays is mended by itself. Offsets are no poses, and are left alone.
    """
    shot, clips = project.shots[frame.shot_index], dict(project.clips)
    strips = [strip for _, strip in shot.playing() if not clips[strip.clip].offsets]
    for node in map(shot.nodes.__getitem__, nodes):
        free = [part for part in range(3) if Channel(node.id, "rotation", part) not in shot.locks]
        slots = {strip.clip: strip.slots[node.id] for strip in strips if node.id in strip.slots}
        for clip, slot in slots.items():
            turning = _turning(clips[clip], slot, "rotation")
            if node.order is not RotationOrder.QUATERNION and (mended := _unflipped(turning, node, free)):
                clips[clip] = _with_turning(clips[clip], slot, "rotation", mended)
    return replace(project, clips=clips)


def _unflipped(turning: Turning, node: Node, free: Sequence[int]) -> Turning:
    """Nothing, if none of the `free` angles needs to change."""
    if not turning:
        return {}
    turning = _as_turning(turning[WHOLE]) if WHOLE in turning else turning
    times = distinct_times(track.times for track in turning.values())
    before = _sampled(turning, np.array(node.rotation), times)
    after = euler.unbroken(euler.to_matrix(before, node.order), node.order, before[0])
    mended = {
        part: _keyed_like(turning.get(part) or next(iter(turning.values())), times, after[:, [part]])
        for part in free
        if np.abs(after - before)[:, part].max() > 1e-6
    }
    return {**turning, **mended} if mended else {}


def _keyed_like(model: Track, times: Floats, values: Floats, spherical: bool = False) -> Track:
    """New keys that are interpolated and extrapolated as those of another track are."""
    kinds = model.interpolations[np.maximum(model.times.searchsorted(times + SAME_TIME) - 1, 0)]
    track = Track.from_keys(times, values, spherical=spherical)
    return track.changed(interpolations=kinds, before=model.before, after=model.after)


def _turning(clip: Clip, slot: int, name: str) -> Turning:
    addresses = (Address(slot, name, part) for part in (WHOLE, 0, 1, 2))
    return {at.component: clip.tracks[at] for at in addresses if at in clip.tracks}


def _with_turning(clip: Clip, slot: int, name: str, turning: Turning) -> Clip:
    tracks = thawed(clip.tracks)
    for part in _turning(clip, slot, name):
        del tracks[Address(slot, name, part)]
    return replace(clip, tracks=tracks | {Address(slot, name, part): new for part, new in turning.items()})


def _as_turning(track: Track) -> dict[int, Track]:
    return {WHOLE: track} if track.spherical else {part: track.component(part) for part in range(3)}


def _name(order: RotationOrder) -> str:
    return "quaternion" if order is RotationOrder.QUATERNION else "rotation"


def _sampled(turning: Turning, rest: Floats, times: Floats) -> Floats:
    if WHOLE in turning:
        return turning[WHOLE].sample(times)
    return np.column_stack(
        [
            turning[part].sample(times) if part in turning else np.full(len(times), rest[part])
            for part in range(3)
        ]
    )


def _filled(times: Floats, counts: Ints) -> Floats:
    """With each stretch cut into its count of parts, as far as there is room."""
    parts = np.minimum(counts[: len(times) - 1], np.diff(times) // (4 * SAME_TIME)).clip(1).astype(int)
    steps = np.r_[0, parts.cumsum()]
    filled: Floats = np.interp(np.arange(steps[-1] + 1), steps, times)
    return filled


def _held_as(matrices: Floats, order: RotationOrder) -> Floats:
    return (
        quaternions.from_matrix(matrices)
        if order is RotationOrder.QUATERNION
        else euler.unbroken(matrices, order)
    )
