"""The project, and the shots that its film is made of."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Self

from tweenery.scene.animation import Channel, Clip, Layer, Strip
from tweenery.scene.material import Material
from tweenery.scene.nodes import NodeTree
from tweenery.values import Value, Vector, with_item

OWN_CLIP_NAME = "Shot keys"


@dataclass(frozen=True)
class Environment:
    background: Vector = (0.045, 0.05, 0.06)
    """Linear colour."""
    studio: float = 1.0
    """The brightness of the built-in studio that surfaces reflect."""


@dataclass(frozen=True, order=True)
class Marker:
    time: float
    name: str


@dataclass(frozen=True, eq=False)
class Shot(Value):
    id: int
    name: str
    own_clip: int
    """The clip for keys that belong to no imported one. Its strip is on one of the layers."""
    active_clip: int
    """The clip that new keys go into."""
    layers: tuple[Layer, ...]
    """From the bottom up."""
    nodes: NodeTree = field(default_factory=NodeTree.of)
    start: float = 0.0
    end: float = 5.0
    """Seconds of shot time. The last frame is the one before this."""
    camera: int | None = None
    environment: Environment = Environment()
    markers: tuple[Marker, ...] = ()
    """In order of time."""
    locks: frozenset[Channel] = frozenset()
    """The channels that edits leave alone."""
    unkeyed: Mapping[Channel, float] = field(default_factory=dict)
    """Changes to animated values that have no key yet. They are never saved or exported."""

    @property
    def duration(self) -> float:
        return self.end - self.start

    def playing(self) -> Iterator[tuple[Layer, Strip]]:
        """The strips that have an effect, from the bottom up."""
        return ((layer, strip) for layer in self.layers if not layer.muted for strip in layer.strips)


@dataclass(frozen=True, eq=False)
class Project(Value):
    """Shots, nodes, constraints, materials and clips draw their ids from one count."""

    shots: tuple[Shot, ...]
    clips: Mapping[int, Clip]
    next_id: int
    materials: Mapping[int, Material] = field(default_factory=dict)
    fps: Fraction = Fraction(24)
    size: tuple[int, int] = (1280, 720)
    """The picture's width and height in pixels."""

    @classmethod
    def empty(cls) -> Self:
        """One shot with nothing in it."""
        shot = Shot(0, "Shot 1", own_clip=1, active_clip=1, layers=(Layer(OWN_CLIP_NAME, (Strip(1),)),))
        return cls((shot,), {1: Clip(OWN_CLIP_NAME, family=1)}, next_id=2)

    @property
    def duration(self) -> float:
        return sum(shot.duration for shot in self.shots)

    def shots_at(self, film_time: float) -> list[tuple[int, float, float]]:
        """What the film shows at a time, as (shot index, shot time, weight). The weights add up to 1."""
        index = 0
        while index < len(self.shots) - 1 and film_time >= self.shots[index].duration - 1e-6:
            film_time -= self.shots[index].duration
            index += 1
        return [(index, self.shots[index].start + film_time, 1.0)]

    def listed_clips(self) -> list[int]:
        """The ids of the clips as users count them: imported ones, then shots' own that hold keys."""
        own = [shot.own_clip for shot in self.shots]
        return sorted(self.clips.keys() - own) + [clip for clip in own if self.clips[clip].tracks]

    def with_shot(self, index: int, shot: Shot) -> Self:
        return replace(self, shots=with_item(self.shots, index, shot))

    def without_unkeyed(self) -> Self:
        if not any(shot.unkeyed for shot in self.shots):
            return self
        return replace(self, shots=tuple(replace(shot, unkeyed={}) for shot in self.shots))


def frame_count(seconds: float, fps: Fraction) -> int:
    """How many frames begin within a stretch of time; at least one."""
    return max(1, math.ceil(seconds * fps - 1e-3))
