"""Copying keys, and pasting them at another time or onto another node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from tweenery.curves import Track
from tweenery.curves.timing import retimed
from tweenery.edit.draft import Draft
from tweenery.edit.rotations import converted
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.models import Shape
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, Property, properties_of
from tweenery.scene.track_list import Listed, Picks, shown_track, span_of
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

_ROTATIONS = "rotation", "quaternion"


@dataclass(frozen=True)
class CopiedNode:
    """Keys, with the first of all that were copied at time zero."""

    owner: int
    tracks: Mapping[tuple[int, str, int], Track]
    """By target, property and component."""
    order: RotationOrder | None
    rotation: Floats | None
    """For the angles that have no keys."""
    offsets: bool
    """Whether they are corrections, and not poses."""


def copy_keys(frame: Frame, listed: Mapping[int, Sequence[Listed]], picks: Picks) -> list[CopiedNode]:
    """Where a node has both poses and corrections picked, those of the kind that new keys are."""
    if not picks:
        return []
    start, nodes, copied = span_of(picks)[0], frame.shot.nodes, []
    clips = frame.project.clips
    for owner, entries in listed.items():
        picked = [entry for entry in entries if entry.ref in picks]
        kinds = {clips[entry.ref.clip].offsets for entry in picked}
        offsets = kinds.pop() if len(kinds) == 1 else clips[frame.shot.keyed_clip].offsets
        tracks: dict[tuple[int, str, int], Track] = {}
        for ref, target, entry in picked:
            track = shown_track(frame.project, frame.shot, ref)
            if clips[ref.clip].offsets != offsets or not (keys := track.keys_at(picks[ref].times)).any():
                continue
            taken = retimed(track.taken(keys), 1, -start)
            parts = {ref.address.component: taken}
            if entry.kind is Kind.NUMBERS and WHOLE in parts:
                parts = {channel: taken.component(channel) for channel in range(taken.channels)}
            for component, part in parts.items():
                tracks[target, entry.name, component] = _merged(
                    part, tracks.get((target, entry.name, component))
                )
        if tracks:
            order = nodes[owner].order if owner in nodes else None
            rotation = None if order is None else frame.value(owner, "rotation")
            copied.append(CopiedNode(owner, tracks, order, rotation, offsets))
    return copied


def paste_keys(project: Project, frame: Frame, copied: Sequence[CopiedNode], nodes: Sequence[int]) -> Project:
    """At the frame's time: back onto their own nodes if any of those is among `nodes`, or there are none.

    Otherwise one node's keys go onto each of `nodes`, and several nodes' go onto them in order.
    """
    draft = Draft(project, frame)
    if not nodes or any(source.owner in nodes for source in copied):
        pairs = [(source, source.owner) for source in copied]
    else:
        pairs = list(zip(copied if len(copied) > 1 else [copied[0]] * len(nodes), nodes, strict=False))
    for source, owner in pairs:
        for (target, name, component), track in _adapted(source, owner, frame).items():
            entry = properties_of(project, draft.shot, target).get(name)
            if entry is None or component >= entry.width:
                continue
            strip = draft.destination(target, entry)
            clip = project.clips[strip.clip]
            if source.offsets == clip.offsets:
                part = retimed(track, 1, strip.shot_time(strip.clip_time(clip, frame.time)))
                draft.put(target, entry, component, partial(_merged, part), whole_track=False)
            elif clip.offsets:
                _correct(draft, frame, Channel(target, name, component), entry, track)
            else:
                raise EditError("The copied keys are corrections. Paste them into a correction layer.")
    return draft.project()


def _correct(draft: Draft, frame: Frame, channel: Channel, entry: Property, poses: Track) -> None:
    """Key the corrections that show the poses of some keys."""
    parts = list(range(entry.width)) if channel.component == WHOLE else [channel.component]
    if len(parts) == poses.channels and draft.shot.locks.isdisjoint(
        channel._replace(component=part) for part in parts
    ):
        values = frame.played(channel.target, entry.name, times := poses.times + frame.time)
        values[:, parts] = poses.values
        draft.set_keys(channel.target, entry, parts, times, values)


def _merged(part: Track, old: Track | None) -> Track:
    return part if old is None or old.channels != part.channels else old.merged(part)


def _adapted(source: CopiedNode, owner: int, frame: Frame) -> dict[tuple[int, str, int], Track]:
    """Addressed to another node and its first material, and turning as that node's rotation is held."""
    if owner not in frame.shot.nodes:
        return dict(source.tracks)
    node = frame.shot.nodes[owner]
    tracks, turning = {}, {}
    for (target, name, component), track in source.tracks.items():
        if name in _ROTATIONS and source.order is not node.order:
            turning[component] = track
        elif target == source.owner:
            tracks[owner, name, component] = track
        elif owner == source.owner:
            tracks[target, name, component] = track
        elif isinstance(node.model, Shape) and node.model.materials:
            tracks[node.model.materials[0], name, component] = track
    if turning and source.order is not None and source.rotation is not None:
        name = _ROTATIONS[node.order is RotationOrder.QUATERNION]
        tracks |= {
            (owner, name, part): track
            for part, track in converted(turning, source.rotation, source.order, node.order).items()
        }
    return tracks
