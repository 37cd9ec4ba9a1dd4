"""Changing how a node holds its rotation while it moves as before, and mending Euler angles that flip."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.fitting import HOLDS, MAY_KEY, MUST_KEY, probes
from tweenery.curves.keys import SAME_TIME, Extrapolation, Interpolation, among, distinct_times
from tweenery.edit.clips import family_of
from tweenery.edit.draft import Draft
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Address, Channel
from tweenery.scene.project import Project
from tweenery.scene.properties import NODE_PROPERTIES
from tweenery.scene.track_list import axis_tracks
from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats, Ints

TOLERANCE = 0.05
"""Degrees by which a converted rotation may differ."""
_DEGREES_APART = 2.0
"""At most, between the samples that it is fitted to."""

Turning = Mapping[int, Track]
"""The tracks of a rotation, by component or WHOLE."""


def set_rotation_order(project: Project, shot_index: int, node_id: int, order: RotationOrder) -> Project:
    """Convert the node's rest rotation, and its keys in every clip that can play on it."""
    shot = project.shots[shot_index]
    node = shot.nodes[node_id]
    if node.order is order:
        return project
    old_name, new_name = (_name(each) for each in (node.order, order))
    rest, clips = np.array(node.rotation), dict(project.clips)
    for strip in (strip for strip in shot.strips() if node_id in strip.slots):
        slot = strip.slots[node_id]
        for clip in family_of(project, strip.clip):
            tracks = dict(clips[clip].tracks)
            base = _held_as(np.eye(3)[None], node.order)[0] if clips[clip].offsets else rest
            turning = {
                part: tracks.pop(at)
                for part in (WHOLE, 0, 1, 2)
                if (at := Address(slot, old_name, part)) in tracks
            }
            if turning:
                tracks |= {
                    Address(slot, new_name, part): track
                    for part, track in converted(turning, base, node.order, order).items()
                }
                clips[clip] = replace(clips[clip], tracks=tracks)
    turned = _held_as(_matrices(rest[None], node.order), order)[0]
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
    return replace(project.with_shot(shot_index, shot), clips=clips)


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
    values = _held_as(_matrices(_sampled(turning, rest, times), old), new)

    still = np.r_[~np.diff(values, axis=0).any(1), False]
    holds = among(times, just_before) | (still & (times < steps.max(initial=-np.inf)))
    marks = MAY_KEY | holds * HOLDS | (among(times, keys) & (len(keys) <= 64)) * MUST_KEY
    for how, beside_end in (tracks[0].before, slice(2)), (tracks[0].after, slice(-2, None)):
        if how is Extrapolation.LINEAR:  # It goes on at the slope there, which a long span only comes near.
            marks[beside_end] |= MUST_KEY
    is_quaternion = new is RotationOrder.QUATERNION
    tolerance = np.radians(TOLERANCE) / 2 if is_quaternion else TOLERANCE / 2
    track = Track.fitted(times, values, tolerance, marks, is_quaternion)
    track = replace(track, before=tracks[0].before, after=tracks[0].after)
    return {WHOLE: track} if is_quaternion else {part: track.component(part) for part in range(3)}


def euler_filter(project: Project, frame: Frame, nodes: Iterable[int]) -> Project:
    """Keep the pose on every key, with the angles for it that are nearest to those of the key before."""
    draft = Draft(project, frame)
    for node in map(draft.shot.nodes.__getitem__, nodes):
        tracks = axis_tracks(project, draft.shot, node.id, "rotation")
        turning = {part: track for part, track in enumerate(tracks) if track is not None}
        if node.order is RotationOrder.QUATERNION or not turning:
            continue
        times = distinct_times(track.times for track in turning.values())
        before = _sampled(turning, np.array(node.rotation), times)
        after = euler.unbroken(euler.to_matrix(before, node.order), node.order, before[0])
        for part in np.flatnonzero(np.abs(after - before).max(0) > 1e-6).tolist():
            model = turning.get(part) or next(iter(turning.values()))
            kinds = model.interpolations[np.maximum(model.times.searchsorted(times + SAME_TIME) - 1, 0)]
            mended = Track(
                times, after[:, part : part + 1].copy(), kinds, before=model.before, after=model.after
            ).changed()
            draft.replace(node.id, NODE_PROPERTIES["rotation"], part, mended)
    return draft.project()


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


def _matrices(values: Floats, order: RotationOrder) -> Floats:
    return (
        quaternions.to_matrix(values) if order is RotationOrder.QUATERNION else euler.to_matrix(values, order)
    )


def _held_as(matrices: Floats, order: RotationOrder) -> Floats:
    return (
        quaternions.from_matrix(matrices)
        if order is RotationOrder.QUATERNION
        else euler.unbroken(matrices, order)
    )
