"""Choosing which clips play, and which takes new keys."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

import numpy as np

from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.animation import Layer, Strip, Travel
from tweenery.scene.nodes import Constants
from tweenery.scene.project import Project, Shot
from tweenery.spatial import transforms


def family_of(project: Project, clip: int) -> list[int]:
    """The clips that can take this one's place, itself among them."""
    return sorted(
        other for other, entry in project.clips.items() if entry.family == project.clips[clip].family
    )


def binding_of(project: Project, shot: Shot, clip: int) -> Strip:
    """A strip that plays a clip at its own times, on what its family is bound to in the shot."""
    family = family_of(project, clip)
    strips = sorted(shot.strips(), key=lambda strip: strip.clip != clip)
    if (found := next((strip for strip in strips if strip.clip in family), None)) is None:
        raise EditError(f"nothing in {shot.name} can play the clip {project.clips[clip].name!r}")
    return Strip(clip, found.targets)


def play_clip(project: Project, shot_index: int, clip: int) -> Project:
    """Make a clip the active one. Unless it is on a layer already, it takes the place of one of its family.

    If the shot was as long as that one, it takes the length of this, though not at the cost of keys.
    """
    shot, family = replace(project.shots[shot_index], opened=None), family_of(project, clip)
    placed = [strip for layer in shot.layers for strip in layer.strips if strip.clip in family]
    if not placed:
        layer = Layer(project.next_id, project.clips[clip].name, (binding_of(project, shot, clip),))
        shelved = tuple(strip for strip in shot.shelved if strip.clip not in family)
        shot = replace(shot, layers=under_own(shot, [layer]), shelved=shelved, active_clip=clip)
        return replace(project.with_shot(shot_index, shot), next_id=layer.id + 1)
    strip = max(placed, key=lambda strip: (strip.clip == clip, strip.clip == shot.active_clip))
    before, after = project.clips[strip.clip], project.clips[clip]
    swapped = replace(strip, clip=clip)
    if strip.span is not None:
        swapped = replace(swapped, start=strip.start + (before.start - after.start) / strip.speed)
    shot = changed_strips(shot, lambda other: swapped if other is strip else other)
    layers = tuple(replace(layer, muted=False) if layer.holds(clip) else layer for layer in shot.layers)
    shot = replace(shot, layers=layers, active_clip=clip)
    followed = (shot.start, shot.end) == (before.start, before.end) or before.end == before.start
    if after is not before and followed and after.end > after.start and strip.span is None:
        others = [
            (other.span or other.first_round(project.clips[other.clip]))[1] for _, other in shot.playing()
        ]
        shot = replace(shot, start=after.start, end=max(others))
    return project.with_shot(shot_index, shot)


def stop_clip(project: Project, shot_index: int, clip: int) -> Project:
    """Mute the layer that plays a clip, which leaves its nodes at rest."""
    shot = project.shots[shot_index]
    layers = tuple(replace(layer, muted=True) if layer.holds(clip) else layer for layer in shot.layers)
    active = shot.own_clip if shot.active_clip == clip else shot.active_clip
    return project.with_shot(shot_index, replace(shot, layers=layers, active_clip=active))


def loop_clip(project: Project, shot_index: int, clip: int, loop: bool) -> Project:
    """A character whose root goes somewhere carries on from there."""

    def looped(strip: Strip) -> Strip:
        travel = strip.travel or (travel_of(project, shot_index, strip, only_joints=True) if loop else None)
        return replace(strip, loop=loop, travel=travel)

    shot = changed_strips(
        project.shots[shot_index], lambda strip: looped(strip) if strip.clip == clip else strip
    )
    return project.with_shot(shot_index, shot)


def travel_of(project: Project, shot_index: int, strip: Strip, only_joints: bool = False) -> Travel | None:
    """The root is the highest node whose position the clip changes."""
    nodes, clip = project.shots[shot_index].nodes, project.clips[strip.clip]
    moving = [
        strip.targets[address.slot]
        for address, track in clip.tracks.items()
        if address.property == "translation"
        and strip.targets[address.slot] in nodes
        and np.ptp(track.values, axis=0).max() > 1e-6
    ]
    branches = [nodes.hierarchy.with_descendants([top]) for top in nodes.hierarchy.topmost(moving)]
    members = max(branches, key=len, default=[])
    if not members or (only_joints and not any(nodes.options[nodes.row(node)].joint for node in members)):
        return None
    root, frame = nodes[members[0]], Evaluator(project, shot_index).at(strip.first_round(clip)[0])
    space = frame.parent_space(root.id) @ (root.constants or Constants()).pre
    x, y, z = transforms.unit(transforms.inverse(space)[:3, 1]).round(9).tolist()
    return Travel(strip.slots[root.id], (x, y, z))


def with_slots(project: Project, shot_index: int, clip: int, names: Mapping[int, str]) -> Project:
    """With more slots in a clip that grows, for the targets that `names` is by."""
    shot = changed_strips(
        project.shots[shot_index],
        lambda strip: replace(strip, targets=(*strip.targets, *names)) if strip.clip == clip else strip,
    )
    grown = replace(project.clips[clip], slots=(*project.clips[clip].slots, *names.values()))
    return replace(project.with_shot(shot_index, shot), clips={**project.clips, clip: grown})


def changed_strips(shot: Shot, change: Callable[[Strip], Strip]) -> Shot:
    """With every strip put through `change`."""
    layers = tuple(replace(layer, strips=tuple(map(change, layer.strips))) for layer in shot.layers)
    opened = shot.opened and change(shot.opened)
    return replace(shot, layers=layers, shelved=tuple(map(change, shot.shelved)), opened=opened)


def under_own(shot: Shot, layers: Iterable[Layer]) -> tuple[Layer, ...]:
    """The shot's layers, with more just below that of its own keys."""
    own = shot.layers.index(shot.own_layer)
    return (*shot.layers[:own], *layers, *shot.layers[own:])
