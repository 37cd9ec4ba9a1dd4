"""Placing clips on layers as strips, and timing them. The shot grows to hold a strip that passes its end."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tweenery.edit.clips import binding_of, travel_of
from tweenery.edit.layers import add_layer, with_layers
from tweenery.errors import EditError
from tweenery.scene.animation import Layer, Strip, StripRef
from tweenery.scene.project import Project, Shot, strip_span
from tweenery.values import with_item

SPEEDS = 0.01, 100.0
"""The least and the most."""


def takes_strips(project: Project, layer: Layer) -> bool:
    """A layer that holds keys of its own does not."""
    return not any(project.clips[strip.clip].grows for strip in layer.strips)


def place_clip(project: Project, shot_index: int, clip: int, layer: int | None, time: float) -> Project:
    """As the last strip of a layer, or of a new one, beginning at `time`. It becomes the active clip."""
    shot, content = project.shots[shot_index], project.clips[clip]
    if content.grows:
        raise EditError(f"{content.name!r} belongs to its layer. Duplicate it to place it elsewhere.")
    strip = replace(binding_of(project, shot, clip), start=time - content.start)
    strip = replace(strip, travel=travel_of(project, shot_index, strip, only_joints=True))
    if layer is None:
        layer, project = project.next_id, add_layer(project, shot_index, content.name)
    lower = shot.layers[: [*(old.id for old in shot.layers), layer].index(layer)]
    if any(
        other.slots.keys() & strip.slots.keys()
        for old in lower
        for other in old.strips
        if old is not shot.own_layer
    ):
        # Over other motion it comes and goes, where alone it would have nothing to go back to.
        strip = replace(strip, hold=False, fades=(min(0.25, (content.end - content.start) / 4),) * 2)
    project = _joined(project, shot_index, layer, strip)
    return project.with_shot(shot_index, replace(project.shots[shot_index], active_clip=clip, opened=None))


def move_strip(project: Project, shot_index: int, ref: StripRef, seconds: float, layer: int) -> Project:
    """On another layer, it becomes the last of the strips."""

    def moved(strip: Strip, begin: float, end: float) -> Strip:
        return replace(strip, start=strip.start + seconds, span=(begin + seconds, end + seconds))

    project = _retimed(project, shot_index, ref, moved)
    shot = project.shots[shot_index]
    if layer == ref.layer or (strip := shot.find_strip(ref)) is None:
        return project
    return remove_strip(_joined(project, shot_index, layer, strip), shot_index, ref)


def start_strip(project: Project, shot_index: int, ref: StripRef, time: float) -> Project:
    """Move it so that it begins at a time."""
    shot = project.shots[shot_index]
    if (strip := shot.find_strip(ref)) is None:
        return project
    return move_strip(project, shot_index, ref, time - strip_span(project, shot, strip)[0], ref.layer)


def trim_strip(project: Project, shot_index: int, ref: StripRef, side: int, time: float) -> Project:
    """Move its beginning (side 0) or its end (1), and leave its motion where it is."""
    frame = float(1 / project.fps)

    def trimmed(strip: Strip, begin: float, end: float) -> Strip:
        return replace(
            strip, span=(begin, max(time, begin + frame)) if side else (min(time, end - frame), end)
        )

    return _retimed(project, shot_index, ref, trimmed)


def set_speed(project: Project, shot_index: int, ref: StripRef, speed: float, fixed_side: int = 0) -> Project:
    """It plays the same part of its clip, in the same direction, and keeps its beginning or its end."""

    def stretched(strip: Strip, *span: float) -> Strip:
        factor, fixed = abs(strip.speed) / min(max(speed, SPEEDS[0]), SPEEDS[1]), span[fixed_side]
        start, begin, end = (fixed + (time - fixed) * factor for time in (strip.start, *span))
        return replace(strip, start=start, speed=strip.speed / factor, span=(begin, end))

    return _retimed(project, shot_index, ref, stretched)


def reverse_strip(project: Project, shot_index: int, ref: StripRef) -> Project:
    def reversed_(strip: Strip, begin: float, end: float) -> Strip:
        return replace(strip, start=begin + end - strip.start, speed=-strip.speed, span=(begin, end))

    return _retimed(project, shot_index, ref, reversed_)


def loop_strip(project: Project, shot_index: int, ref: StripRef, loop: bool) -> Project:
    """One that was no longer than its clip goes on to the next strip, or to the end of the shot.

    With no strip after it, it gets two rounds at least.
    """
    shot = project.shots[shot_index]

    def looped(strip: Strip, begin: float, end: float) -> Strip:
        strip = replace(strip, loop=loop, travel=strip.travel or travel_of(project, shot_index, strip, True))
        once = abs((project.clips[strip.clip].end - project.clips[strip.clip].start) / strip.speed)
        if strip.span is None and not (loop and shot.end < begin + 2 * once):
            return strip
        if not loop:
            first, last = strip.first_round(project.clips[strip.clip])
            return replace(strip, span=(begin, min(end, last))) if first - 1e-6 <= begin < last else strip
        later = (other.limits[0] for other in _layer(shot, ref.layer).strips if other.limits[0] > begin)
        return replace(strip, span=(begin, max(end, min(later, default=max(shot.end, begin + 2 * once)))))

    return _retimed(project, shot_index, ref, looped)


def carry_root(project: Project, shot_index: int, ref: StripRef, carry: bool) -> Project:
    def carried(strip: Strip, *_: float) -> Strip:
        if carry and (travel := travel_of(project, shot_index, strip)) is None:
            raise EditError(f"{project.clips[strip.clip].name!r} moves no node from its place.")
        return replace(strip, travel=travel if carry else None)

    return _retimed(project, shot_index, ref, carried)


def change_strip(project: Project, shot_index: int, ref: StripRef, **fields: Any) -> Project:
    return _retimed(project, shot_index, ref, lambda strip, *span: replace(strip, span=span, **fields))


def duplicate_strip(project: Project, shot_index: int, ref: StripRef) -> Project:
    """The copy follows it, as the last strip of its layer."""
    shot = project.shots[shot_index]
    if (strip := shot.find_strip(ref)) is None:
        return project
    begin, end = strip_span(project, shot, strip)
    copy = replace(strip, start=strip.start + end - begin, span=(end, 2 * end - begin))
    return _joined(project, shot_index, ref.layer, copy)


def remove_strip(project: Project, shot_index: int, ref: StripRef) -> Project:
    layer = _layer(project.shots[shot_index], ref.layer)
    return _with_strips(project, shot_index, layer, layer.strips[: ref.place] + layer.strips[ref.place + 1 :])


def _joined(project: Project, shot_index: int, identity: int, strip: Strip) -> Project:
    """Strips that share a layer each need a span."""
    shot = project.shots[shot_index]
    layer = _layer(shot, identity)
    if not takes_strips(project, layer):
        raise EditError(f"The layer {layer.name!r} holds keys of its own. Put the strip on another.")
    strips = (replace(old, span=strip_span(project, shot, old)) for old in (*layer.strips, strip))
    return _with_strips(project, shot_index, layer, tuple(strips))


def _retimed(
    project: Project, shot_index: int, ref: StripRef, change: Callable[[Strip, float, float], Strip]
) -> Project:
    shot = project.shots[shot_index]
    if (strip := shot.find_strip(ref)) is None:
        return project
    layer = _layer(shot, ref.layer)
    changed = change(strip, *strip_span(project, shot, strip))
    return _with_strips(project, shot_index, layer, with_item(layer.strips, ref.place, changed))


def _with_strips(project: Project, shot_index: int, layer: Layer, strips: tuple[Strip, ...]) -> Project:
    shot = project.shots[shot_index]
    layers = (replace(old, strips=strips) if old is layer else old for old in shot.layers)
    ends = (strip.span[1] for strip in strips if strip.span and strip not in layer.strips)
    project = project.with_shot(shot_index, replace(shot, end=max([shot.end, *ends])))
    return with_layers(project, shot_index, layers)


def _layer(shot: Shot, identity: int) -> Layer:
    if (layer := shot.find_layer(identity)) is None:
        raise EditError("That layer is no longer there.")
    return layer
