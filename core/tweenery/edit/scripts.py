"""The two layers of a shot's script: its motion, and above that the corrections that are keyed by hand."""

from dataclasses import replace

from tweenery.edit.clips import changed_strips, with_slots
from tweenery.edit.layers import remove_layer
from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.flattening import flattened
from tweenery.scene.animation import UNBOUND, Blend, Clip, Layer, Strip
from tweenery.scene.builder import Tracks, addressed
from tweenery.scene.keying import name_of
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import INSIDE_COLOUR, properties_of
from tweenery.scene.scripts import Script


def script_layers(shot: Shot) -> list[Layer]:
    """Those of the two that are there."""
    script = shot.script or Script()
    clips = [clip for clip in (script.clip, script.corrections) if clip is not None]
    return [layer for layer in shot.layers if any(map(layer.holds, clips))]


def with_motion(project: Project, shot_index: int, tracks: Tracks) -> Project:
    """With these as the script's tracks. Its layers are made if need be, just above the shot's own keys."""
    shot = project.shots[shot_index]
    if not tracks and not script_layers(shot):
        return project
    script = shot.script or Script()
    project, clip = _with_layer(project, shot_index, script.clip, shot.own_clip, "Script", Blend.OVERRIDE)
    project, added = _with_layer(
        project, shot_index, script.corrections, clip, "Script corrections", Blend.ADD
    )
    shot = replace(project.shots[shot_index], script=replace(script, clip=clip, corrections=added))
    bound = Strip(clip, tuple(dict.fromkeys(target for target, _, _ in tracks)))
    slots = tuple(name_of(project, shot, target) for target in bound.targets)
    shot = changed_strips(shot, lambda old: replace(old, targets=bound.targets) if old.clip == clip else old)
    clips = {
        **project.clips,
        clip: replace(project.clips[clip], slots=slots, tracks=addressed(tracks, bound)),
    }
    lined = {
        target: replace(material, inside_colour=material.base_colour)
        for target, name, _ in tracks
        if name == INSIDE_COLOUR.name and (material := project.materials[target]).inside_colour is None
    }
    materials = {**project.materials, **lined} if lined else project.materials
    return replace(project.with_shot(shot_index, shot), clips=clips, materials=materials)


def without_motion(project: Project, shot_index: int) -> Project:
    """What the script goes by: only the layers below its own, and nothing that is merely being edited."""
    shot = project.shots[shot_index]
    lowest = min((shot.layers.index(layer) for layer in script_layers(shot)), default=len(shot.layers))
    layers = tuple(
        layer for place, layer in enumerate(shot.layers) if place < lowest or layer is shot.own_layer
    )
    return project.with_shot(shot_index, replace(shot, layers=layers, opened=None, unkeyed={}))


def convert_to_keys(project: Project, shot_index: int) -> Project:
    """The script ends. Its motion and corrections become the shot's own keys; all else that it made stays."""
    shot = project.shots[shot_index]
    if shot.script is None:
        raise EditError("This shot has no script.")
    layers, end = script_layers(shot), max(shot.end, shot.script.end or shot.end)
    top = max((shot.layers.index(layer) for layer in layers), default=0)
    mixed = tuple(layer for place, layer in enumerate(shot.layers) if place <= top or layer is shot.own_layer)
    frame = Evaluator(project.with_shot(shot_index, replace(shot, layers=mixed, opened=None)), shot_index).at(
        0
    )
    animated = {
        (strip.targets[at.slot], at.property): None
        for layer in layers
        for strip in layer.in_order
        for at in project.clips[strip.clip].tracks
        if not layer.muted and strip.targets[at.slot] != UNBOUND
    }
    tracks = {
        (target, name, component): track
        for target, name in animated
        if (entry := properties_of(project, shot, target).get(name)) is not None
        for component, track in flattened(frame, target, entry, shot.start, end).items()
    }
    own = shot.own_layer.strips[0]
    new = {target: name_of(project, shot, target) for target, _, _ in tracks if target not in own.slots}
    project = with_slots(project.with_shot(shot_index, replace(shot, script=None)), shot_index, own.clip, new)
    clip, own = project.clips[own.clip], project.shots[shot_index].own_layer.strips[0]
    kept = {at: old for at, old in clip.tracks.items() if (own.targets[at.slot], at.property) not in animated}
    project = replace(
        project, clips={**project.clips, own.clip: replace(clip, tracks=kept | addressed(tracks, own))}
    )
    for layer in layers:
        project = remove_layer(project, shot_index, layer.id)
    return project


def _with_layer(
    project: Project, shot_index: int, clip: int | None, above: int, name: str, blend: Blend
) -> tuple[Project, int]:
    """Unless `clip` is on a layer, with a new layer and clip over that of `above`. Returns the clip too."""
    shot = project.shots[shot_index]
    if clip is not None and any(layer.holds(clip) for layer in shot.layers):
        return project, clip
    clip, name = project.next_id, unused_name(name, [layer.name for layer in shot.layers])
    place = next(place for place, layer in enumerate(shot.layers, 1) if layer.holds(above))
    layers = (*shot.layers[:place], Layer(clip + 1, name, (Strip(clip),), blend), *shot.layers[place:])
    clips = {**project.clips, clip: Clip(name, clip, grows=True, offsets=blend is Blend.ADD)}
    return replace(
        project.with_shot(shot_index, replace(shot, layers=layers)), clips=clips, next_id=clip + 2
    ), clip
