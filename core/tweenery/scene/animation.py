"""Clips hold tracks; strips bind clips to a shot's nodes; layers stack strips."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME
from tweenery.values import Floats, Value, Vector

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
    """One number of a node, a material, a constraint, a layer or a shot."""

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
    least_length: float = 0.0
    """Seconds that it lasts even if its keys end sooner."""
    grows: bool = False
    """Whether it gains a slot for whatever is keyed, as the clip of a shot's or a layer's own keys does."""
    offsets: bool = False
    """Whether its values are changes to a pose, and not the pose itself."""

    @cached_property
    def end(self) -> float:
        """The time of the last key, unless it lasts longer."""
        return max(
            [self.start + self.least_length, *(float(track.times[-1]) for track in self.tracks.values())]
        )

    def address_of(self, slot: int, property: str, component: int) -> Address | None:
        """Which track, if any, animates one component."""
        for address in Address(slot, property), Address(slot, property, component):
            if address in self.tracks:
                return address
        return None


@dataclass(frozen=True)
class Travel:
    """Carries a root on over the ground from where the last round, or the strip before, left it."""

    slot: int
    up: Vector
    """A unit vector, in the space of the root's position values."""


@dataclass(frozen=True, eq=False)
class Strip(Value):
    """A clip placed in a shot."""

    clip: int
    targets: tuple[int, ...] = ()
    """For each of the clip's slots, the id of what it animates, or UNBOUND."""
    start: float = 0.0
    """The shot time at which the clip's time is zero."""
    speed: float = 1.0
    """Negative plays it backward."""
    loop: bool = False
    span: tuple[float, float] | None = None
    """The shot times between which it plays. None is always."""
    hold: bool = True
    """Whether its end poses last while its layer has nothing else to play."""
    fades: tuple[float, float] = (0.0, 0.0)
    """Seconds in and out. Where it overlaps a neighbour, the overlap is the fade."""
    travel: Travel | None = None

    @cached_property
    def slots(self) -> dict[int, int]:
        """By target."""
        return {target: slot for slot, target in enumerate(self.targets) if target != UNBOUND}

    @property
    def limits(self) -> tuple[float, float]:
        return self.span or (-math.inf, math.inf)

    def rounds(self, clip: Clip, shot_times: Floats) -> tuple[Floats, Floats]:
        """The clip's times, and how many whole loops lie behind each."""
        times = (shot_times if self.span is None else shot_times.clip(*self.span)) - self.start
        times, length = times * self.speed, clip.end - clip.start
        if not self.loop or length <= 0:
            return times, np.zeros_like(times)
        # A round includes its end, so that a strip that stops there holds the last pose and not the first.
        ahead, behind = (
            np.ceil((times - clip.end - 1e-9) / length),
            np.floor((times - clip.start + 1e-9) / length),
        )
        count = np.maximum(ahead, 0) + np.minimum(behind, 0)
        return times - count * length, count

    def clip_times(self, clip: Clip, shot_times: Floats) -> Floats:
        if self.span is None and not self.loop:
            return (shot_times - self.start) * self.speed
        return self.rounds(clip, shot_times)[0]

    def clip_time(self, clip: Clip, shot_time: float) -> float:
        return float(self.clip_times(clip, np.array(shot_time)))

    def shot_time(self, clip_time: Time) -> Time:
        """When a clip's time comes round first."""
        return clip_time / self.speed + self.start

    def within(self, shot_times: Floats) -> Floats:
        """Those that trimming has not cut off."""
        begin, end = self.limits
        return shot_times[(shot_times >= begin - SAME_TIME) & (shot_times <= end + SAME_TIME)]

    def first_round(self, clip: Clip) -> tuple[float, float]:
        """The shot times between which the clip plays once, untrimmed."""
        first, last = sorted(self.shot_time(time) for time in (clip.start, clip.end))
        return first, last


class StripRef(NamedTuple):
    layer: int
    """Its id."""
    place: int
    """In that layer's `strips`."""


class Presence(NamedTuple):
    """When a strip takes over from what its layer played before, and when it gives way. In shot time."""

    rises: float
    risen: float
    falls: float
    fallen: float

    def at(self, times: Floats) -> Floats:
        """From 0 to 1."""
        return eased(times, self.rises, self.risen) * eased(-times, -self.fallen, -self.falls)


def eased(times: Floats, start: float, end: float) -> Floats:
    """From 0 at `start` to 1 at `end`, level at both."""
    if not end - SAME_TIME > start:
        return (times >= start - SAME_TIME).astype(float)
    share: Floats = np.clip((times - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


class Blend(StrEnum):
    OVERRIDE = "override"
    ADD = "add"
    """A clip of poses adds how it has changed since its start."""


@dataclass(frozen=True)
class Layer:
    """It plays one strip at a time, and cross-fades where they overlap."""

    id: int
    name: str
    strips: tuple[Strip, ...] = ()
    """In any order."""
    blend: Blend = Blend.OVERRIDE
    weight: float = 1.0
    muted: bool = False
    mask: frozenset[int] | None = None
    """The nodes that it is limited to."""

    @cached_property
    def in_order(self) -> tuple[Strip, ...]:
        """The strips by their beginnings, bound only to what the mask lets through."""
        return tuple(map(self._masked, sorted(self.strips, key=lambda strip: strip.limits[0])))

    @cached_property
    def presences(self) -> tuple[Presence, ...]:
        """One for each of `in_order`."""
        strips, found = self.in_order, []
        risen = [self._risen(index) for index in range(len(strips))]
        for index, strip in enumerate(strips):
            (begin, end), (fade_in, fade_out) = strip.limits, strip.fades
            rise = (-math.inf,) * 2 if strip.hold and not index and not fade_in else (begin, risen[index])
            heir = next(
                (later for later in range(index + 1, len(strips)) if strips[later].limits[1] >= end), None
            )
            is_inset = any(earlier.limits[1] > end for earlier in strips[:index])
            if heir is not None and strips[heir].limits[0] < end - SAME_TIME:
                fall = end, end
            elif strip.hold and not fade_out and not is_inset:
                fall = (math.inf,) * 2 if heir is None else (risen[heir],) * 2
            else:
                fall = end - fade_out, end
            found.append(Presence(*rise, *fall))
        return tuple(found)

    def shares(self, time: float) -> list[float]:
        """How much each of `in_order` counts at a time."""
        shares: list[float] = []
        for presence in self.presences:
            share = float(presence.at(np.array(time)))
            shares = [*(earlier * (1 - share) for earlier in shares), share]
        return shares

    def holds(self, clip: int) -> bool:
        return any(strip.clip == clip for strip in self.strips)

    def _risen(self, index: int) -> float:
        strip = self.in_order[index]
        begin, end = strip.limits
        ends = (earlier.limits[1] for earlier in self.in_order[:index])
        return max((time for time in ends if begin + SAME_TIME < time <= end), default=begin + strip.fades[0])

    def _masked(self, strip: Strip) -> Strip:
        if (mask := self.mask) is None:
            return strip
        return replace(
            strip, targets=tuple(target if target in mask else UNBOUND for target in strip.targets)
        )
