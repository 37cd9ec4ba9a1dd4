"""Copying keys, and pasting them at another time or onto another node."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from tweenery.curves import Track
from tweenery.curves.timing import retimed
from tweenery.edit.draft import Draft
from tweenery.edit.rotations import converted
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE
from tweenery.scene.models import Shape
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, properties_of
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


def copy_keys(frame: Frame, listed: Mapping[int, Sequence[Listed]], picks: Picks) -> list[CopiedNode]:
    if not picks:
        return []
    start, nodes, copied = span_of(picks)[0], frame.shot.nodes, []
    for owner, entries in listed.items():
        tracks: dict[tuple[int, str, int], Track] = {}
        for ref, target, entry in entries:
            track = shown_track(frame.project, frame.shot, ref)
            if ref not in picks or not (keys := track.keys_at(picks[ref].times)).any():
                continue
            part = retimed(track.taken(keys), 1, -start)
            if entry.kind is Kind.NUMBERS and ref.address.component == WHOLE:
                tracks |= {
                    (target, entry.name, channel): part.component(channel) for channel in range(part.channels)
                }
            else:
                tracks[target, entry.name, ref.address.component] = part
        if tracks:
            order = nodes[owner].order if owner in nodes else None
            copied.append(
                CopiedNode(owner, tracks, order, None if order is None else frame.value(owner, "rotation"))
            )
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
            if entry is not None and component < entry.width:
                part = retimed(track, 1, frame.time)
                draft.put(target, entry, component, partial(_merged, part))
    return draft.project()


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
