"""Clips hold tracks; strips bind clips to a shot's nodes; layers stack strips."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from tweenery.curves import Track
from tweenery.values import Floats, Value

Time = TypeVar("Time", float, Floats)

WHOLE = -1
"""The component of a track that holds all of a property."""
UNBOUND = -1
"""The target of a slot that drives nothing."""


class Address(NamedTuple):
    """What a track in a clip animates. A property has one whole track or component tracks, never both."""

    slot: int
    property: str
    component: int = WHOLE


class Channel(NamedTuple):
    """One number of a node, a material, a constraint or a shot."""

    target: int
    property: str
    component: int = 0


@dataclass(frozen=True, eq=False)
class Clip(Value):
    """Tracks addressed by slots of the clip's own, so that it can play on any copy of a character."""

    name: str
    family: int
    """Clips of one family have the same slots, so one can take another's place in a strip."""
    slots: tuple[str, ...] = ()
    """The name of what each slot was made for."""
    tracks: Mapping[Address, Track] = field(default_factory=dict)
    """Each has at least one key."""
    start: float = 0.0

    @cached_property
    def end(self) -> float:
        """The time of the last key."""
        return max([self.start, *(float(track.times[-1]) for track in self.tracks.values())])

    def address_of(self, slot: int, property: str, component: int) -> Address | None:
        """Which track, if any, animates one component."""
        for address in Address(slot, property), Address(slot, property, component):
            if address in self.tracks:
                return address
        return None


@dataclass(frozen=True, eq=False)
class Strip(Value):
    """A clip placed in a shot."""

    clip: int
    targets: tuple[int, ...] = ()
    """For each of the clip's slots, the id of what it animates, or UNBOUND."""
    start: float = 0.0
    """The shot time at which the clip's time is zero."""
    speed: float = 1.0
    loop: bool = False

    @cached_property
    def slots(self) -> dict[int, int]:
        """By target."""
        return {target: slot for slot, target in enumerate(self.targets) if target != UNBOUND}

    def clip_times(self, clip: Clip, shot_times: Floats) -> Floats:
        times = (shot_times - self.start) * self.speed
        if not self.loop or clip.end <= clip.start:
            return times
        outside = (times < clip.start) | (times > clip.end)
        return np.where(outside, clip.start + (times - clip.start) % (clip.end - clip.start), times)

    def clip_time(self, clip: Clip, shot_time: float) -> float:
        return float(self.clip_times(clip, np.array(shot_time)))

    def shot_time(self, clip_time: Time) -> Time:
        """When a clip's time comes round first."""
        return clip_time / self.speed + self.start


class Blend(StrEnum):
    OVERRIDE = "override"
    ADD = "add"


@dataclass(frozen=True)
class Layer:
    name: str
    strips: tuple[Strip, ...] = ()
    blend: Blend = Blend.OVERRIDE
    weight: float = 1.0
    muted: bool = False
