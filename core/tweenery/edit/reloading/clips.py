"""A revised file's clips. One that the animator has changed or deleted is left so."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from tweenery.edit.clip_list import add_clip
from tweenery.edit.clips import binding_of, changed_strips, family_of
from tweenery.edit.reloading.revision import Change, Revision
from tweenery.scene.animation import UNBOUND, WHOLE, Strip
from tweenery.scene.builder import addressed
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.sources import Part


def bring_clips(revision: Revision) -> None:
    _add_slots(revision)
    for part in revision.later.clips:
        was = revision.was.get(part.id)
        if was is not None and (was.mark == part.mark or was.id not in revision.project.clips):
            continue
        if part.id in revision.brought:
            revision.ids[part.id] = revision.brought[part.id]
        elif was is not None and revision.is_edited(was):
            revision.changes[Change.KEPT_CLIP].append(revision.project.clips[was.id].name)
        else:
            _bring_clip(revision, part)


def follow_morphs(revision: Revision, node: Node, old: tuple[str, ...], new: tuple[str, ...]) -> None:
    """Move the keys on a node's morph targets to those of the same names."""
    clips, lost = dict(revision.project.clips), set[str]()
    for identity, targets in revision.targets_by_clip().items():
        clip = clips[identity]
        keyed = {
            at: track
            for at, track in clip.tracks.items()
            if at.property == "weights" and targets[at.slot] == node.id
        }
        tracks = {at: track for at, track in clip.tracks.items() if at not in keyed}
        for at, track in keyed.items():
            for channel, name in zip(
                range(track.channels), old if at.component == WHOLE else old[at.component :], strict=False
            ):
                if name in new:
                    tracks[at._replace(component=new.index(name))] = track.component(channel)
                else:
                    lost.add(f"{node.name}: {name}")
        clips[identity] = replace(clip, tracks=tracks) if keyed else clip
    revision.project = replace(revision.project, clips=clips)
    revision.changes[Change.LOST_KEYS] += sorted(lost)


def _bring_clip(revision: Revision, part: Part) -> None:
    model, project, clip = revision.model, revision.project, revision.model.clips[part.id]
    targets = [
        revision.ids.get(target, UNBOUND) for target in binding_of(model, model.shots[0], part.id).targets
    ]
    tracks = {
        (targets[at.slot], at.property, at.component): track
        for at, track in clip.tracks.items()
        if targets[at.slot] in revision.shot.nodes or targets[at.slot] in project.materials
    }
    if part.id not in revision.was:
        if not tracks:
            return
        revision.ids[part.id] = project.next_id
        project = add_clip(project, revision.shot_index, clip.name, tracks)
    identity = revision.ids[part.id]
    strip = binding_of(project, project.shots[revision.shot_index], identity)
    bound = addressed({at: track for at, track in tracks.items() if at[0] in strip.slots}, strip)
    ours = replace(project.clips[identity], tracks=bound, start=clip.start, least_length=clip.least_length)
    revision.project = replace(project, clips={**project.clips, identity: ours})
    revision.changes[Change.CLIP].append(ours.name)
    revision.brought[part.id] = identity


def _add_slots(revision: Revision) -> None:
    """To the families of the model's clips, for its new nodes and materials."""
    project, earlier, later = revision.project, revision.earlier, revision.later
    known = {part.id for part in (*earlier.nodes, *earlier.materials)}
    parts = (part for part in (*later.nodes, *later.materials) if part.id in revision.ids)
    if not (
        new := {revision.ids[part.id]: part.name for part in parts if revision.ids[part.id] not in known}
    ):
        return
    members = {
        kin for part in earlier.clips if part.id in project.clips for kin in family_of(project, part.id)
    }
    for family in {project.clips[clip].family for clip in members}:
        revision.project = _with_slots(revision.project, revision.shot_index, family, new)


def _with_slots(project: Project, shot_index: int, family: int, names: Mapping[int, str]) -> Project:
    """`names` is by target. Where the reload of another shot has added a slot already, that one is bound."""
    members = {identity: clip for identity, clip in project.clips.items() if clip.family == family}
    slots = list(next(iter(members.values())).slots)
    strips = [strip for strip in project.shots[shot_index].strips() if strip.clip in members]
    free = [slot for slot in range(len(slots)) if all(strip.targets[slot] == UNBOUND for strip in strips)]
    bound = {}
    for target, name in names.items():
        slot = next((slot for slot in free if slots[slot] == name and slot not in bound), len(slots))
        slots[slot : slot + 1], bound[slot] = [name], target

    def widened(strip: Strip, new: Mapping[int, int]) -> Strip:
        if strip.clip not in members:
            return strip
        targets = dict(enumerate(strip.targets)) | dict(new)
        return replace(strip, targets=tuple(targets.get(slot, UNBOUND) for slot in range(len(slots))))

    shots = tuple(
        changed_strips(shot, partial(widened, new=bound if index == shot_index else {}))
        for index, shot in enumerate(project.shots)
    )
    wider = {identity: replace(clip, slots=tuple(slots)) for identity, clip in members.items()}
    return replace(project, shots=shots, clips={**project.clips, **wider})
