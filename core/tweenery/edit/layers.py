"""Adding, ordering and changing a shot's layers. A new layer has the id `project.next_id`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tweenery.edit.clips import under_own
from tweenery.edit.draft import Draft
from tweenery.edit.tree import unused_name
from tweenery.edit.unbinding import unbound
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Blend, Clip, Layer, Strip
from tweenery.scene.project import Project
from tweenery.scene.properties import Kind, transform_properties
from tweenery.scene.scripts import Script
from tweenery.spatial import quaternions


def add_layer(project: Project, shot_index: int, name: str = "Layer") -> Project:
    """An empty one for strips, under the shot's own keys."""
    shot = project.shots[shot_index]
    layer = Layer(project.next_id, unused_name(name, [old.name for old in shot.layers]))
    return with_layers(replace(project, next_id=layer.id + 1), shot_index, under_own(shot, [layer]))


def add_correction_layer(project: Project, shot_index: int) -> Project:
    """An additive one on top, with a clip of its own that becomes the active one.

    It has slots for the nodes that the shot's own keys move by now, so it corrects those too.
    """
    shot, identity, clip = project.shots[shot_index], project.next_id, project.next_id + 1
    name = unused_name("Corrections", [old.name for old in shot.layers])
    keyed = tuple(target for target in shot.own_layer.strips[0].slots if target in shot.nodes)
    slots = tuple(shot.nodes[node].name for node in keyed)
    layers = (*shot.layers, Layer(identity, name, (Strip(clip, keyed),), Blend.ADD))
    project = project.with_shot(shot_index, replace(shot, layers=layers, active_clip=clip, opened=None))
    clips = {**project.clips, clip: Clip(name, clip, slots, grows=True, offsets=True)}
    return replace(project, clips=clips, next_id=clip + 1)


def change_layer(project: Project, shot_index: int, identity: int, **fields: Any) -> Project:
    """A layer's own clip follows its name."""
    layers = [
        replace(old, **fields) if old.id == identity else old for old in project.shots[shot_index].layers
    ]
    named = {
        strip.clip: replace(project.clips[strip.clip], name=layer.name)
        for layer in layers
        for strip in layer.strips
        if layer.id == identity and "name" in fields and project.clips[strip.clip].grows
    }
    return with_layers(replace(project, clips={**project.clips, **named}), shot_index, layers)


def limit_layer(project: Project, shot_index: int, identity: int, nodes: Iterable[int]) -> Project:
    """To some nodes and all below them. With none, it has no limit."""
    below = project.shots[shot_index].nodes.hierarchy.with_descendants(nodes)
    return change_layer(project, shot_index, identity, mask=frozenset(below) or None)


def move_layer(project: Project, shot_index: int, identity: int, steps: int) -> Project:
    """Upward, if `steps` is positive."""
    layers = list(project.shots[shot_index].layers)
    index = [layer.id for layer in layers].index(identity)
    layers.insert(max(index + steps, 0), layers.pop(index))
    return with_layers(project, shot_index, layers)


def remove_layer(project: Project, shot_index: int, identity: int) -> Project:
    """Its own keys go with it. The clips of its strips stay in the project.

    A script's corrections are only emptied: without their layer, new keys would lie unseen under its motion.
    """
    shot = project.shots[shot_index]
    if identity == shot.own_layer.id:
        raise EditError("The layer of the shot's own keys cannot be deleted.")
    script = shot.script or Script()
    placed = {strip.clip: layer.id for layer in shot.layers for strip in layer.strips}
    if script.clip in placed and script.corrections in placed and placed[script.corrections] == identity:
        if not (corrections := project.clips[script.corrections]).tracks:
            raise EditError("This layer takes the keys that correct the script, so it stays while that does.")
        return replace(project, clips={**project.clips, script.corrections: replace(corrections, tracks={})})
    project = with_layers(project, shot_index, [layer for layer in shot.layers if layer.id != identity])
    kept = {strip.clip for other in project.shots for strip in other.strips()}
    clips = {at: clip for at, clip in project.clips.items() if at in kept or not clip.grows}
    return unbound(replace(project, clips=clips), shot_index, {identity})


def set_zero_keys(project: Project, frame: Frame, nodes: Iterable[int]) -> Project:
    """Key no change to some nodes' transforms in the active clip, which must hold offsets."""
    draft = Draft(project, frame)
    for node in nodes:
        for entry in transform_properties(draft.shot.nodes[node].order):
            if project.clips[draft.destination(node, entry).clip].offsets:
                zero = quaternions.IDENTITY.tolist() if entry.kind is Kind.QUATERNION else [0.0] * entry.width
                draft.set_key(node, entry, dict(enumerate(zero)), as_seen=False)
    return draft.project()


def with_layers(project: Project, shot_index: int, layers: Iterable[Layer]) -> Project:
    """A family whose last strip has left the layers is shelved, and one that has come back no longer is."""
    shot, layers = project.shots[shot_index], tuple(layers)
    placed = {strip.clip for layer in layers for strip in layer.strips}
    families = {project.clips[clip].family for clip in placed}
    shelved = {
        clip.family: Strip(strip.clip, strip.targets)
        for strip in shot.strips()
        if (clip := project.clips[strip.clip]).family not in families and not clip.grows
    }
    is_open = shot.opened and (shot.opened.clip in placed or not project.clips[shot.opened.clip].grows)
    shot = replace(
        shot,
        layers=layers,
        shelved=tuple(shelved.values()),
        active_clip=shot.active_clip if shot.active_clip in placed else shot.own_clip,
        opened=shot.opened if is_open else None,
    )
    return project.with_shot(shot_index, shot)
