"""Ways of moving every point of space: what bends, twists, tapers, stretches or pulls a mesh."""

import math
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.errors import EditError
from tweenery.spatial.transforms import unit
from tweenery.values import Floats, Value

MOST_DEGREES = 3600.0
"""Of a bend or a twist."""


class WarpKind(StrEnum):
    BEND = "bend"
    TWIST = "twist"
    TAPER = "taper"
    STRETCH = "stretch"

    @property
    def is_angle(self) -> bool:
        """Whether its amount is degrees, and not a factor."""
        return self in (WarpKind.BEND, WarpKind.TWIST)

    @property
    def neutral(self) -> float:
        return 0.0 if self.is_angle else 1.0


class Mirror(NamedTuple):
    """A plane of symmetry, across the X, Y or Z axis (0, 1 or 2)."""

    axis: int
    at: float = 0.0
    blend: float = 0.0
    """How far on each side of it the two halves of an axial warp run into each other."""

    def of_points(self, points: Floats) -> Floats:
        mirrored: Floats = self.of_vectors(points) + 2 * self.at * np.eye(3)[self.axis]
        return mirrored

    def of_vectors(self, vectors: Floats) -> Floats:
        mirrored: Floats = vectors * (1 - 2 * np.eye(3)[self.axis])
        return mirrored


@dataclass(frozen=True, eq=False)
class AxialWarp(Value):
    """It acts between two points. What lies before `start` stays, and what lies beyond `end` is carried."""

    kind: WarpKind
    start: Floats
    end: Floats
    amount: float
    """Degrees of a bend or twist; the factor of the width at `end`, or of the length."""
    towards: Floats
    """Which way a bend goes."""
    mirror: Mirror | None = None
    """The side that `end` is on leads."""

    def check(self) -> None:
        if not np.isfinite([*self.start, *self.end, *self.towards, self.amount]).all():
            raise EditError(f"A {self.kind} needs finite numbers.")
        if not self.length:
            raise EditError(f"A {self.kind} must end at another point than it starts at.")
        if self.kind is WarpKind.BEND and np.linalg.norm(np.cross(self.axis, unit(self.towards))) < 1e-6:
            raise EditError("A bend must go towards a direction across its axis, not along it.")
        if self.kind.is_angle and abs(self.amount) > MOST_DEGREES:
            raise EditError(f"A {self.kind} can turn at most {MOST_DEGREES:g} degrees, not {self.amount:g}.")
        if not self.kind.is_angle and self.amount <= 0:
            raise EditError(f"The factor of a {self.kind} must be more than 0, not {self.amount:g}.")

    @property
    def is_idle(self) -> bool:
        return self.amount == self.kind.neutral

    @cached_property
    def length(self) -> float:
        return float(np.linalg.norm(self.end - self.start))

    @cached_property
    def axis(self) -> Floats:
        return unit(self.end - self.start)

    @cached_property
    def halves(self) -> tuple["AxialWarp", ...]:
        """Itself without a mirror, and with one also its image. Neither starts behind the mirror."""
        if (mirror := self.mirror) is None:
            return (self,)
        before, after = self.start[mirror.axis] - mirror.at, self.end[mirror.axis] - mirror.at
        crossing = before / (before - after) if before * after < 0 and self._leaves_mirror else 0.0
        own = replace(self, start=self.start + crossing * (self.end - self.start), mirror=None)
        start, end = mirror.of_points(own.start), mirror.of_points(own.end)
        amount = -self.amount if self.kind is WarpKind.TWIST else self.amount
        return own, AxialWarp(self.kind, start, end, amount, mirror.of_vectors(self.towards))

    def offsets(self, points: Floats) -> Floats:
        """How far each of some (..., 3) points moves."""
        if (mirror := self.mirror) is None:
            return self._own_offsets(points)
        own, image = (half.offsets(points) for half in self.halves)
        side = -1 if self.end[mirror.axis] < mirror.at - 1e-6 * self.length else 1
        beyond = side * (points[..., mirror.axis, None] - mirror.at)
        blend = 0.0 if self._leaves_mirror else mirror.blend
        share = np.clip(0.5 + beyond / (2 * blend + 1e-12 * self.length), 0, 1)
        mixed: Floats = image + (own - image) * share * share * (3 - 2 * share)
        return mixed

    @property
    def _leaves_mirror(self) -> bool:
        """Whether it runs straight away from the mirror, so that the halves meet where neither moves."""
        mirror = self.mirror
        return (
            mirror is not None
            and abs(self.axis[mirror.axis]) > 1 - 1e-9
            and self.axis[mirror.axis] * (self.end[mirror.axis] - mirror.at) > 0
        )

    def _own_offsets(self, points: Floats) -> Floats:
        axis, arms = self.axis, points - self.start
        heights = (arms @ axis)[..., None]
        within = heights.clip(0, self.length)
        shares, across = within / self.length, arms - heights * axis
        angles = math.radians(self.amount) * shares
        match self.kind:
            case WarpKind.STRETCH:
                moves = axis * within * (self.amount - 1)
            case WarpKind.TAPER:
                moves = across * shares * (self.amount - 1)
            case WarpKind.TWIST:
                moves = across * (np.cos(angles) - 1) + np.cross(axis, across) * np.sin(angles)
            case WarpKind.BEND:
                inward = unit(self.towards - axis * (self.towards @ axis))
                sine, fall = np.sin(angles), 2 * np.sin(angles / 2) ** 2
                depth, beyond = (across @ inward)[..., None], heights - within
                # The spine's arc, by sinc so that it holds for no angle too.
                along = within * (np.sinc(angles / np.pi) - 1)
                aside = within * np.sin(angles / 2) * np.sinc(angles / (2 * np.pi))
                moves = axis * (along - depth * sine - beyond * fall)
                moves += inward * (aside - depth * fall + beyond * sine)
        offsets: Floats = moves
        return offsets


@dataclass(frozen=True, eq=False)
class Pull(Value):
    """It moves `centre` by `offset`, and what lies round it by less, down to nothing at `radius`."""

    centre: Floats
    radius: float
    offset: Floats
    mirror: Mirror | None = None

    def check(self) -> None:
        if not np.isfinite([*self.centre, self.radius, *self.offset]).all():
            raise EditError("A pull needs finite numbers.")
        if self.radius <= 0:
            raise EditError(f"The radius of a pull must be more than 0, not {self.radius:g}.")

    @property
    def is_idle(self) -> bool:
        return not self.offset.any()

    @property
    def centres(self) -> list[Floats]:
        return [self.centre] if self.mirror is None else [self.centre, self.mirror.of_points(self.centre)]

    def offsets(self, points: Floats) -> Floats:
        """How far each of some (..., 3) points moves."""
        moves: Floats = self._grip(points) * self.offset
        if (mirror := self.mirror) is not None:
            moves += self._grip(mirror.of_points(points)) * mirror.of_vectors(self.offset)
            moves /= 1 + self._grip(mirror.of_points(self.centre))  # Where the two overlap, they share.
        return moves

    def _grip(self, points: Floats) -> Floats:
        """Level at the centre and the rim, and without a jump in curvature that shading would show."""
        arms = (points - self.centre) / self.radius
        left = np.maximum(1 - np.einsum("...i,...i", arms, arms), 0)[..., None]
        grip: Floats = left * left * left
        return grip


Warp = AxialWarp | Pull
