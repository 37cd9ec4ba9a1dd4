"""Making, renaming, copying, opening and deleting clips. A new clip has the id `project.next_id`."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from tweenery.edit.clips import binding_of, family_of, play_clip
from tweenery.edit.layers import remove_layer, with_layers
from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.evaluate.flattening import flattened
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import UNBOUND, Clip, Strip
from tweenery.scene.builder import Tracks, addressed
from tweenery.scene.keying import is_plain, name_of
from tweenery.scene.project import Project
from tweenery.scene.properties import properties_of
from tweenery.scene.skeletons import belonging


def add_clip(project: Project, shot_index: int, name: str, tracks: Tracks, length: float = 0.0) -> Project:
    """It is on no layer yet. It joins the family that plays on all that it animates, if there is one."""
    shot, identity = project.shots[shot_index], project.next_id
    targets = dict.fromkeys(target for target, _, _ in tracks)
    fitting = (
        strip
        for strip in shot.strips()
        if not project.clips[strip.clip].grows and strip.slots.keys() >= targets.keys()
    )
    if (strip := next(fitting, None)) is not None:
        family, slots = project.clips[strip.clip].family, project.clips[strip.clip].slots
    else:
        below = shot.nodes.hierarchy.with_descendants(target for target in targets if target in shot.nodes)
        strip = Strip(identity, tuple(targets | dict.fromkeys(below)))
        family, slots = identity, tuple(name_of(project, shot, target) for target in strip.targets)
        shot = replace(shot, shelved=(*shot.shelved, strip))
    clip = Clip(_free(project, name), family, slots, addressed(tracks, strip), least_length=length)
    project = project.with_shot(shot_index, shot)
    return replace(project, clips={**project.clips, identity: clip}, next_id=identity + 1)


def clip_from_range(
    project: Project, frame: Frame, nodes: Iterable[int], start: float, end: float
) -> Project:
    """All that plays on some nodes and those below them between two times, moved to begin at zero."""
    shot = frame.shot
    members = belonging(shot.nodes, nodes)
    tracks = {
        (node, entry.name, part): track.stretched(1.0, -start)
        for node in shot.nodes.hierarchy.rows
        if node in members
        for entry in properties_of(project, shot, node).values()
        for part, track in flattened(frame, node, entry, start, end).items()
    }
    if not tracks:
        raise EditError("Nothing of that is animated, so there is nothing to make a clip of.")
    first, last = (round(time * project.fps) for time in (start, end))
    return add_clip(project, frame.shot_index, f"Frames {first} to {last}", tracks, end - start)


def rename_clip(project: Project, shot_index: int, clip: int, name: str) -> Project:
    return replace(project, clips={**project.clips, clip: replace(project.clips[clip], name=name)})


def duplicate_clip(project: Project, shot_index: int, clip: int) -> Project:
    original, identity = project.clips[clip], project.next_id
    if original.grows:  # Its slots change, so it can have no family.
        targets = binding_of(project, project.shots[shot_index], clip).targets
        tracks = {
            (targets[at.slot], at.property, at.component): track
            for at, track in original.tracks.items()
            if targets[at.slot] != UNBOUND
        }
        project = add_clip(project, shot_index, original.name, tracks)
        copy = replace(project.clips[identity], offsets=original.offsets)
    else:
        copy = replace(original, name=_free(project, original.name))
    return replace(project, clips={**project.clips, identity: copy}, next_id=identity + 1)


def delete_clip(project: Project, shot_index: int, clip: int) -> Project:
    """With its strips in every shot."""
    shot = project.shots[shot_index]
    if clip == shot.own_clip:
        raise EditError("The shot's own keys cannot be deleted as a clip. Delete them in the Keys panel.")
    if project.clips[clip].grows:
        return remove_layer(project, shot_index, next(layer.id for layer in shot.layers if layer.holds(clip)))
    heirs = [other for other in family_of(project, clip) if other != clip][:1]
    for index in range(len(project.shots)):
        project = _without_strips(project, index, [clip])
        shot = project.shots[index]
        shelved = tuple(
            replace(strip, clip=kept)
            for strip in shot.shelved
            for kept in (heirs if strip.clip == clip else [strip.clip])
        )
        opened = None if shot.opened and shot.opened.clip == clip else shot.opened
        project = project.with_shot(index, replace(shot, shelved=shelved, opened=opened))
    return replace(project, clips={other: entry for other, entry in project.clips.items() if other != clip})


def open_clip(project: Project, shot_index: int, clip: int | None) -> Project:
    """Play a clip alone from the start of the shot, where it takes all keys; or go back to the layers."""
    shot, opened = project.shots[shot_index], None
    if clip is not None and clip != shot.own_clip:
        opened = replace(binding_of(project, shot, clip), start=shot.start - project.clips[clip].start)
    return project.with_shot(shot_index, replace(shot, opened=opened))


def play_alone(project: Project, shot_index: int, clip: int) -> Project:
    """At its own times, in place of any mix of its family. Other characters and the shot's own keys stay."""
    shot, family, content = project.shots[shot_index], family_of(project, clip), project.clips[clip]
    placed = [(layer, strip) for layer in shot.layers for strip in layer.strips if strip.clip in family]
    is_mix = len(placed) != 1 or placed[0][0].mask is not None or not is_plain(project, shot, placed[0][0])
    if content.grows or not is_mix:
        return play_clip(project, shot_index, clip)
    project = play_clip(_without_strips(project, shot_index, family), shot_index, clip)
    if content.end == content.start:
        return project
    return project.with_shot(
        shot_index, replace(project.shots[shot_index], start=content.start, end=content.end)
    )


def _without_strips(project: Project, shot_index: int, clips: Collection[int]) -> Project:
    layers = (
        replace(layer, strips=tuple(strip for strip in layer.strips if strip.clip not in clips))
        for layer in project.shots[shot_index].layers
    )
    return with_layers(project, shot_index, layers)


def _free(project: Project, name: str) -> str:
    return unused_name(name, [clip.name for clip in project.clips.values()])
