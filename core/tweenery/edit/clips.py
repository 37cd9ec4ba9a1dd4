"""Choosing which clips play, and which takes new keys."""

from collections.abc import Callable
from dataclasses import replace

from tweenery.errors import EditError
from tweenery.scene.animation import Layer, Strip
from tweenery.scene.project import Project, Shot


def family_of(project: Project, clip: int) -> list[int]:
    """The clips that can take this one's place, itself among them."""
    return sorted(
        other for other, entry in project.clips.items() if entry.family == project.clips[clip].family
    )


def play_clip(project: Project, shot_index: int, clip: int) -> Project:
    """Play a clip in place of the one of its family that did, and make it the active one.

    If the shot was as long as that one, it takes the length of this, though not at the cost of keys.
    """
    shot, family = project.shots[shot_index], family_of(project, clip)
    strip = next((strip for layer in shot.layers for strip in layer.strips if strip.clip in family), None)
    if strip is None:
        raise EditError(f"nothing in {shot.name} can play the clip {project.clips[clip].name!r}")
    before, after = project.clips[strip.clip], project.clips[clip]
    layers = changed_strips(shot, lambda other: replace(other, clip=clip) if other is strip else other)
    layers = tuple(replace(layer, muted=False) if _holds(layer, clip) else layer for layer in layers)
    shot = replace(shot, layers=layers, active_clip=clip)
    followed = (shot.start, shot.end) == (before.start, before.end) or before.end == before.start
    if after is not before and followed and after.end > after.start:
        others = [project.clips[other.clip].end for _, other in shot.playing()]
        shot = replace(shot, start=after.start, end=max(others))
    return project.with_shot(shot_index, shot)


def stop_clip(project: Project, shot_index: int, clip: int) -> Project:
    """Mute the layer that plays a clip, which leaves its nodes at rest."""
    shot = project.shots[shot_index]
    layers = tuple(replace(layer, muted=True) if _holds(layer, clip) else layer for layer in shot.layers)
    active = shot.own_clip if shot.active_clip == clip else shot.active_clip
    return project.with_shot(shot_index, replace(shot, layers=layers, active_clip=active))


def loop_clip(project: Project, shot_index: int, clip: int, loop: bool) -> Project:
    shot = project.shots[shot_index]
    layers = changed_strips(shot, lambda strip: replace(strip, loop=loop) if strip.clip == clip else strip)
    return project.with_shot(shot_index, replace(shot, layers=layers))


def changed_strips(shot: Shot, change: Callable[[Strip], Strip]) -> tuple[Layer, ...]:
    """The shot's layers with every strip put through `change`."""
    return tuple(replace(layer, strips=tuple(map(change, layer.strips))) for layer in shot.layers)


def _holds(layer: Layer, clip: int) -> bool:
    return any(strip.clip == clip for strip in layer.strips)
