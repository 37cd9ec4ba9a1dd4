"""Questions about keys: what is animated, where its keys are, and where a new one would go."""

from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import distinct_times
from tweenery.scene.animation import Blend, Channel, Clip, Strip
from tweenery.scene.models import Shape
from tweenery.scene.project import Project, Shot
from tweenery.scene.properties import Property, properties_of, transform_properties
from tweenery.scene.skeletons import carriers, with_carriers
from tweenery.values import Floats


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
    drivers = [found for channel in channels if (found := driver(project, shot, channel))]
    if any(track.key_at(strip.clip_time(clip, time)) is not None for strip, clip, track in drivers):
        return KeyState.KEYED
    return KeyState.ANIMATED if drivers else KeyState.STILL


def key_destination(project: Project, shot: Shot, target: int, entry: Property) -> Strip:
    """The strip whose clip takes a property's keys.

    That is the active clip, with two exceptions that keep a key from being lost from sight: a higher
    clip that already animates the property takes it, and so does the shot's own clip if the target
    is no part of the active one. A camera move thus outlasts a change from Walk to Run.
    """
    for layer, strip in reversed(list(shot.playing())):
        if layer.blend is not Blend.OVERRIDE:
            continue
        slot, clip = strip.slots.get(target), project.clips[strip.clip]
        if strip.clip == shot.active_clip and (slot is not None or strip.clip == shot.own_clip):
            return strip
        if slot is not None and any(clip.address_of(slot, entry.name, part) for part in range(entry.width)):
            return strip
    return next(strip for layer in shot.layers for strip in layer.strips if strip.clip == shot.own_clip)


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
        found.append(np.sort(strip.shot_time(times)))
    return distinct_times(found)


def driver(project: Project, shot: Shot, channel: Channel) -> tuple[Strip, Clip, Track] | None:
    """The topmost track that plays on a channel."""
    for _, strip in reversed(list(shot.playing())):
        slot, clip = strip.slots.get(channel.target), project.clips[strip.clip]
        if slot is not None and (address := clip.address_of(slot, channel.property, channel.component)):
            return strip, clip, clip.tracks[address]
    return None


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
