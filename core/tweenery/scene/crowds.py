"""A crowd: one model that holds many agents as arrays, in its node's space."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Self

import numpy as np

from tweenery.scene.actors import Actor
from tweenery.values import Bools, Floats, Ints, Value, Vector

MOST_AGENTS = 1_000_000
MOST_ROLES = 32
MOST_CUES = 1_000
MOST_COMBINED = 3
"""Clips in one cue."""
MOST_POSES = 100_000


@dataclass(frozen=True, eq=False)
class Role(Value):
    actor: Actor
    share: float = 1.0
    """Of the agents, in proportion to the other roles' shares."""
    scale: float = 1.0
    idle: int | None = None
    """The motion that an agent with no cue plays while it stands."""
    walk: int | None = None
    """And while it moves. If there is only one of the two, that serves for both."""


class Formation(StrEnum):
    GRID = "grid"
    DISC = "disc"
    SURFACE = "surface"
    PATH = "path"


@dataclass(frozen=True)
class Casting:
    """What the agents were made from, so that they can be made again."""

    count: int = 100
    formation: Formation = Formation.GRID
    spacing: float = 1.0
    """The least distance between two agents."""
    radius: float = 0.0
    """Of a disc; 0 is as large as the count needs."""
    columns: int = 0
    """Of a grid, and lanes along a path; 0 makes a square, and one lane."""
    ground: int | None = None
    """The node of the surface or the path."""
    seed: int = 1
    size_variation: float = 0.08
    """This and the next three are shares, from 0 to 1."""
    tint_variation: float = 0.25
    speed_variation: float = 0.15
    phase_variation: float = 1.0
    """At 0, all are in step."""
    heading_variation: float = 0.0
    """Degrees to either side."""


@dataclass(frozen=True, eq=False)
class Agents(Value):
    """Real numbers are float32. An agent is known by its index, which is its own for life."""

    roles: Ints
    """(agents,) uint8."""
    places: Floats
    """(agents, 3) where they start."""
    headings: Floats
    """(agents,) radians about Y, from +Z."""
    sizes: Floats
    """(agents,) factors, besides that of the role."""
    tints: Floats
    """(agents, 3) linear factors of the base colour."""
    speeds: Floats
    """(agents,) factors of the speed of marching, and of clips that are played in an agent's own time."""
    phases: Floats
    """(agents,) how far into a loop each is, from 0 to 1."""
    present: Bools
    """(agents,) false for one that has left, as a hero does."""

    def __len__(self) -> int:
        return len(self.roles)


class Gait(StrEnum):
    STAND = "stand"
    AHEAD = "ahead"
    """Each the way it faces, and all at one speed, so that they keep their formation."""
    FOLLOW = "follow"
    """Along the target's path, in lanes."""
    SEEK = "seek"
    """Towards the target."""


@dataclass(frozen=True)
class March:
    gait: Gait = Gait.STAND
    target: int | None = None
    """A node. Agents that follow or seek stand, without one that suits."""
    speed: float = 1.3
    """Metres a second."""
    lanes: int = 4
    start: float = 0.0
    """The shot time at which they set off."""


@dataclass(frozen=True)
class Wave:
    """A cue reaches each agent later, the further from `origin` it started."""

    origin: Vector
    speed: float
    """Metres a second."""
    direction: Vector | None = None
    """With one, it rolls that way as a straight front, and otherwise it spreads as a ring."""


@dataclass(frozen=True, eq=False)
class Cue(Value):
    """It starts at its time; or, if a clip is playing once, when that has ended.

    After a clip that plays once, an agent goes on to the next cue, or back to what it was looping.
    """

    time: float
    clips: tuple[tuple[str, float], ...]
    """Names and weights of the motions that play together. A role that has none of them takes no notice.

    With none at all, it dequeues: whatever plays or waits is dropped at once.
    """
    agents: Ints | None = None
    """Rising uint32 indices. None is all."""
    loop: bool = False
    fade: float = 0.25
    """Seconds of cross-fade into it, and out of it if it plays once."""
    in_step: bool = True
    """If not, each plays it at its own speed, and a loop at its own phase."""
    wave: Wave | None = None
    mark: int | None = None
    """By which a script knows a cue that it has made, however that is changed afterwards."""

    def addressees(self, count: int) -> Bools:
        """A flag for each of a crowd's `count` agents, present or not."""
        chosen = np.full(count, self.agents is None)
        chosen[[] if self.agents is None else self.agents] = True
        return chosen

    def is_for(self, actor: Actor) -> bool:
        """Whether agents of that character take notice."""
        return not self.clips or any(actor.motion_named(name) is not None for name, _ in self.clips)

    def delays(self, places: Floats) -> Floats:
        """Seconds, for agents that started at some places."""
        if (wave := self.wave) is None:
            return np.zeros(len(places))
        offsets = places - np.array(wave.origin)
        if wave.direction is None:
            distances: Floats = np.linalg.norm(offsets, axis=1)
        else:
            distances = np.maximum(offsets @ wave.direction / np.linalg.norm(wave.direction), 0)
        return distances / wave.speed


@dataclass(frozen=True, eq=False)
class Crowd(Value):
    roles: tuple[Role, ...]
    casting: Casting
    agents: Agents
    march: March = March()
    cues: tuple[Cue, ...] = ()
    """In any order. Of two at one time, the earlier in this list comes first."""
    poses: int = 500
    """How many distinct ones are drawn in a frame."""

    @cached_property
    def count(self) -> int:
        """Of those that are present."""
        return int(self.agents.present.sum())

    @cached_property
    def triangles(self) -> int:
        """Of those that are present, at full detail."""
        each = np.array([role.actor.mesh.triangles for role in self.roles])
        return int(each[self.agents.roles[self.agents.present]].sum())

    @property
    def targets(self) -> tuple[int | None, int | None]:
        """The nodes that it was placed on, and that it marches by."""
        return self.casting.ground, self.march.target

    def retargeted(self, change: Callable[[int], int | None]) -> Self:
        ground, target = (None if node is None else change(node) for node in self.targets)
        if (ground, target) == self.targets:
            return self
        return replace(
            self, casting=replace(self.casting, ground=ground), march=replace(self.march, target=target)
        )

    @cached_property
    def sizes(self) -> Floats:
        """(agents,) float32 factors, with those of their roles."""
        scales = np.array([role.scale for role in self.roles], np.float32)
        sizes: Floats = self.agents.sizes * scales[self.agents.roles]
        return sizes
