"""Clearing away the materials, keys, clips and layers that nothing uses any more."""

from collections.abc import Iterable
from dataclasses import replace

from tweenery.edit.clips import changed_strips
from tweenery.scene.animation import UNBOUND, Strip
from tweenery.scene.models import Model, Shape
from tweenery.scene.project import Project


def materials_of(models: Iterable[Model | None]) -> set[int]:
    return {material for model in models if isinstance(model, Shape) for material in model.materials}


def unused_among(project: Project, materials: set[int]) -> set[int]:
    """Those that no shape of any shot has."""
    return materials.difference(*(materials_of(shot.nodes.models) for shot in project.shots))


def forget(project: Project, shot_index: int, gone: set[int]) -> Project:
    """Delete the materials among some ids. They and the other targets lose their keys."""
    kept = {identity: material for identity, material in project.materials.items() if identity not in gone}
    return unbound(replace(project, materials=kept), shot_index, gone)


def unbound(project: Project, shot_index: int, gone: set[int]) -> Project:
    """Take targets out of a shot's strips. Forget the tracks, clips and layers that then drive nothing."""
    shot = project.shots[shot_index]

    def needed(strips: Iterable[Strip]) -> tuple[Strip, ...]:
        return tuple(
            strip
            for strip in strips
            if project.clips[strip.clip].grows
            or gone.isdisjoint(strip.targets)
            or any(target in shot.nodes and target not in gone for target in strip.targets)
        )

    emptied = {layer.id for layer in shot.layers if layer.strips and not needed(layer.strips)}
    layers = tuple(
        replace(layer, strips=needed(layer.strips), mask=layer.mask and layer.mask - gone)
        for layer in shot.layers
        if layer.id not in emptied
    )
    opened = next(iter(needed(filter(None, [shot.opened]))), None)
    left = replace(shot, layers=layers, shelved=needed(shot.shelved), opened=opened)
    gone = gone | emptied
    left = replace(
        changed_strips(
            left,
            lambda strip: replace(
                strip, targets=tuple(UNBOUND if at in gone else at for at in strip.targets)
            ),
        ),
        active_clip=shot.active_clip
        if any(layer.holds(shot.active_clip) for layer in layers)
        else shot.own_clip,
        locks=frozenset(channel for channel in shot.locks if channel.target not in gone),
        unkeyed={channel: number for channel, number in shot.unkeyed.items() if channel.target not in gone},
    )
    return _only_bound(
        project.with_shot(shot_index, left), {project.clips[old.clip].family for old in shot.strips()}
    )


def _only_bound(project: Project, families: set[int]) -> Project:
    """Without those clips of some families that no strip binds, and those tracks that none does."""
    bound: dict[int, set[int]] = {}
    for strip in (strip for shot in project.shots for strip in shot.strips()):
        bound.setdefault(project.clips[strip.clip].family, set()).update(strip.slots.values())
    clips = dict(project.clips)
    for identity, clip in project.clips.items():
        if clip.family in families and clip.family not in bound:
            del clips[identity]
        elif clip.family in families:
            tracks = {at: track for at, track in clip.tracks.items() if at.slot in bound[clip.family]}
            clips[identity] = clip if len(tracks) == len(clip.tracks) else replace(clip, tracks=tracks)
    return replace(project, clips=clips)
