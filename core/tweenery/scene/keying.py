"""Questions about keys: what is animated, where its keys are, and where a new one would go."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import distinct_times
from tweenery.scene.animation import Blend, Channel, Clip, Layer, Strip
from tweenery.scene.bones import is_joint
from tweenery.scene.models import Shape
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import NODE_PROPERTIES, WEIGHT, Property, properties_of, transform_properties
from tweenery.scene.scripts import Script
from tweenery.scene.skeletons import carriers, with_carriers
from tweenery.values import Floats

_NO_SCRIPT = Script()


class KeyState(Enum):
    STILL = auto()
    ANIMATED = auto()
    """It has keys, but not at this time."""
    KEYED = auto()
    CHANGED = auto()
    """It is animated, and has a new value that no key holds yet."""


def channels_of(target: int, properties: Iterable[Property]) -> list[Channel]:
    return [
        Channel(target, entry.name, component) for entry in properties for component in range(entry.width)
    ]


def transform_channels(shot: Shot, node: int) -> list[Channel]:
    return channels_of(node, transform_properties(shot.nodes.orders[shot.nodes.row(node)]))


def is_animated(project: Project, shot: Shot, channel: Channel) -> bool:
    return driver(project, shot, channel) is not None


def key_state(project: Project, shot: Shot, time: float, channels: Collection[Channel]) -> KeyState:
    """The most pressing state that any of the channels is in."""
    if any(channel in shot.unkeyed for channel in channels):
        return KeyState.CHANGED
    if any(
        track.key_at(strip.clip_time(clip, time)) is not None
        and strip.clip == key_destination(project, shot, channel.target, channel.property, time).clip
        for channel in channels
        for _, strip, clip, track in drivers(project, shot, channel)
    ):
        return KeyState.KEYED
    return KeyState.ANIMATED if _any_animated(project, shot, channels) else KeyState.STILL


def key_destination(project: Project, shot: Shot, target: int, name: str, time: float | None) -> Strip:
    """The strip whose clip takes a property's keys at a time, or for no time, a whole track of them.

    That is the active clip, or whichever plays on its layer just then. Two exceptions keep a key from
    being lost from sight: a higher clip that already overrides the property takes it, and so does the
    shot's own clip if the target is no part of the active one. A camera move thus outlasts a change
    from Walk to Run. What a script animates is keyed among its corrections, and never in its own clip.
    """
    script = shot.script or _NO_SCRIPT
    for layer in reversed(shot.playing_layers):
        if (strip := _strip_at(layer, shot.keyed_clip, time)) is None or strip.clip == script.clip:
            continue
        if strip.clip == script.corrections and is_scripted(project, shot, target, name):
            return strip
        slot, clip = strip.slots.get(target), project.clips[strip.clip]
        if layer.holds(shot.keyed_clip) and (
            slot is not None or strip.clip == shot.own_clip or (clip.grows and _corrects(shot, layer, target))
        ):
            return strip
        if (
            slot is not None
            and layer.blend is Blend.OVERRIDE
            and _animates(project, shot, clip, slot, target, name)
        ):
            return strip
    return shot.own_layer.strips[0]


def _corrects(shot: Shot, layer: Layer, target: int) -> bool:
    """Whether a layer with keys of its own takes on a new target. A camera's first move is no correction."""
    if layer.mask is not None:
        return target in layer.mask
    return target in shot.nodes and (
        is_joint(shot.nodes, target)
        or any(target in strip.slots for _, strip in shot.playing() if strip.clip != shot.own_clip)
    )


def is_scripted(project: Project, shot: Shot, target: int, name: str) -> bool:
    """Whether the shot's script animates a property."""
    return shot.script is not None and any(
        _animates(project, shot, project.clips[strip.clip], strip.slots[target], target, name)
        for _, strip in shot.playing()
        if strip.clip == shot.script.clip and target in strip.slots
    )


def _animates(project: Project, shot: Shot, clip: Clip, slot: int, target: int, name: str) -> bool:
    entry = NODE_PROPERTIES.get(name) or properties_of(project, shot, target).get(name)
    return entry is not None and any(clip.address_of(slot, name, part) for part in range(entry.width))


def _strip_at(layer: Layer, preferred: int, time: float | None) -> Strip | None:
    strips = layer.in_order
    if len(strips) == 1 and strips[0].span is None:
        return strips[0]
    if time is None:
        return None
    present = [(share, strip) for share, strip in zip(layer.shares(time), strips, strict=True) if share > 0]
    best = max(present, key=lambda pair: (pair[1].clip == preferred and pair[0] > 0.1, pair[0]), default=None)
    return None if best is None else best[1]


def first_key_channels(project: Project, shot: Shot, keyed: Collection[Channel]) -> list[Channel]:
    """What else to key with `keyed`: a transform's first key covers position, rotation and scale."""
    channels = []
    for node in dict.fromkeys(channel.target for channel in keyed if channel.target in shot.nodes):
        transform = transform_channels(shot, node)
        if any(channel in keyed for channel in transform) and not _any_animated(project, shot, transform):
            channels += transform
    return channels


def animated_channels(project: Project, shot: Shot, nodes: Iterable[int]) -> list[Channel]:
    """Those of some nodes and of what belongs to them; also those with an unkeyed change."""
    return [
        channel
        for target in targets_of(shot, nodes)
        for channel in channels_of(target, properties_of(project, shot, target).values())
        if channel in shot.unkeyed or is_animated(project, shot, channel)
    ]


def channels_to_key(project: Project, shot: Shot, nodes: Sequence[int]) -> list[Channel]:
    """What "key the selection" keys: all that is animated, and the whole of a transform that is not."""
    moving = carriers(shot.nodes, nodes)
    transforms = dict.fromkeys(channel for node in moving for channel in transform_channels(shot, node))
    animated = animated_channels(project, shot, with_carriers(shot.nodes, nodes))
    return animated + first_key_channels(project, shot, transforms)


def key_times(project: Project, shot: Shot, nodes: Iterable[int]) -> Floats:
    """The rising shot times at which some nodes, or what belongs to them, have keys."""
    targets = targets_of(shot, nodes)
    found = []
    for _, strip in shot.playing():
        slots = {strip.slots[target] for target in targets if target in strip.slots}
        tracks = project.clips[strip.clip].tracks if slots else {}
        times = distinct_times(track.times for at, track in tracks.items() if at.slot in slots)
        found.append(strip.within(np.sort(strip.shot_time(times))))
    return distinct_times(found)


def drivers(project: Project, shot: Shot, channel: Channel) -> Iterator[tuple[Layer, Strip, Clip, Track]]:
    """The tracks that play on a channel, from the top down."""
    for layer, strip in reversed(list(shot.playing())):
        slot, clip = strip.slots.get(channel.target), project.clips[strip.clip]
        if slot is not None and (address := clip.address_of(slot, channel.property, channel.component)):
            yield layer, strip, clip, clip.tracks[address]


def driver(project: Project, shot: Shot, channel: Channel) -> tuple[Strip, Clip, Track] | None:
    """The topmost track that plays on a channel."""
    return next((found[1:] for found in drivers(project, shot, channel)), None)


def is_plain(project: Project, shot: Shot, layer: Layer) -> bool:
    """Whether a layer simply puts its one clip's values in place of those below, at all times."""
    if layer.blend is not Blend.OVERRIDE or layer.weight != 1 or len(layer.strips) != 1:
        return False
    (strip,), weight = layer.strips, Channel(layer.id, WEIGHT.name)
    return (
        strip.span is None
        and not (project.clips[strip.clip].offsets or (strip.loop and strip.travel))
        and not (
            weight in shot.unkeyed
            or (layer.id in shot.own_layer.strips[0].slots and is_animated(project, shot, weight))
        )
    )


def is_mixed(project: Project, shot: Shot, channel: Channel) -> bool:
    """Whether it takes more than the track that `driver` gives to tell a channel's values."""
    top = next(drivers(project, shot, channel), None)
    return top is not None and not is_plain(project, shot, top[0])


def _any_animated(project: Project, shot: Shot, channels: Iterable[Channel]) -> bool:
    return any(is_animated(project, shot, channel) for channel in channels)


def targets_of(shot: Shot, nodes: Iterable[int]) -> list[int]:
    """Some nodes, their materials and their constraints."""
    targets = dict.fromkeys(nodes)
    for row in [shot.nodes.row(node) for node in targets]:
        if isinstance(model := shot.nodes.models[row], Shape):
            targets |= dict.fromkeys(model.materials)
        targets |= dict.fromkeys(entry.id for entry in shot.nodes.constraints[row])
    return list(targets)


def name_of(project: Project, shot: Shot, target: int) -> str:
    """What a slot that is made for a target is called."""
    if target in shot.nodes:
        return shot.nodes.names[shot.nodes.row(target)]
    if found := shot.nodes.find_constraint(target):
        return found[1].kind
    if layer := shot.find_layer(target):
        return layer.name
    return project.materials.get(target, shot).name
