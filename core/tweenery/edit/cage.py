"""The cage round a shape that bends, twists, tapers or stretches it: its settings, wires and knobs."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from tweenery.edit.clay import Clay
from tweenery.modelling.warps import MOST_DEGREES, AxialWarp, WarpKind
from tweenery.scene.mesh import Mesh
from tweenery.spatial import transforms
from tweenery.values import Floats, Vector

_FACTORS = 0.01, 20.0
_LIMITS = -50.0, 150.0
_LEAST_SPAN = 2.0
_ROUND = np.linspace(0, 2 * np.pi, 49)


class Knob(StrEnum):
    """Each sets the cage's field of its name."""

    AMOUNT = "amount"
    START = "start"
    END = "end"
    SHIFT = "shift"


@dataclass(frozen=True, eq=False)
class Cage:
    """Points are in the clay's space."""

    clay: Clay
    kind: WarpKind
    amount: float
    axis: int
    backward: bool = False
    start: float = 0.0
    end: float = 100.0
    """Per cent of the shape's length along the axis."""
    shift: Vector = (0.0, 0.0, 0.0)
    """Of its spine from the shape's middle."""
    heading: float = 0.0
    """Degrees about the axis, from the next axis in X, Y, Z order, to where a bend goes."""
    mirror: int | None = None

    @classmethod
    def around(cls, clay: Clay, kind: WarpKind, mirror: int | None) -> Self:
        """Along the shape's longest side; upright if that is nearly as long."""
        axis = int((np.ptp(clay.box, axis=0) * (1, 1.25, 1)).argmax())
        return cls(clay, kind, kind.neutral, axis).changed(mirror=mirror)

    def changed(self, **fields: Any) -> Self:
        """A cage that runs across its mirror starts there."""
        cage = replace(self, **fields)
        if cage.mirror != cage.axis or (mirror := cage.clay.mirror(cage.mirror)) is None:
            return cage
        middle = 100 * (mirror.at - cage.point(0)[cage.axis]) / (cage.direction[cage.axis] * cage._length)
        start = max(cage.start, round(float(middle), 6))
        return replace(cage, start=start, end=max(cage.end, start + _LEAST_SPAN))

    def range_of(self, knob: Knob) -> tuple[float, float]:
        if knob is Knob.AMOUNT:
            return (-MOST_DEGREES, MOST_DEGREES) if self.kind.is_angle else _FACTORS
        if knob is Knob.START:
            return _LIMITS[0], self.end - _LEAST_SPAN
        return self.start + _LEAST_SPAN, _LIMITS[1]

    def facing(self, sight: Floats) -> Self:
        """Bending across a line of sight, along one of the shape's axes; or with a twist's ball in front."""
        first, second, _ = np.roll(sight, -self.axis - 1)
        if self.kind is WarpKind.TWIST:
            return replace(self, heading=90.0 * int(np.argmin([first, second, -first, -second])))
        return replace(self, heading=0.0 if abs(first) <= abs(second) else 90.0)

    @property
    def is_idle(self) -> bool:
        return self.amount == self.kind.neutral

    @property
    def direction(self) -> Floats:
        along: Floats = np.eye(3)[self.axis] * (-1 if self.backward else 1)
        return along

    @cached_property
    def towards(self) -> Floats:
        return transforms.turn_about(np.eye(3)[self.axis], self.heading)[:, (self.axis + 1) % 3]

    @cached_property
    def warp(self) -> AxialWarp:
        ends = self.point(self.start), self.point(self.end)
        return AxialWarp(self.kind, *ends, self.amount, self.towards, self.clay.mirror(self.mirror))

    @cached_property
    def mesh(self) -> Mesh:
        return self.clay.warped(self.warp)

    def point(self, percent: float) -> Floats:
        """On the spine, before the warp."""
        across = np.where(self.direction, 0, self.shift)
        point: Floats = self.clay.box.mean(0) + across + self.direction * self._length * (percent / 100 - 0.5)
        return point

    def knob(self, knob: Knob) -> Floats:
        if knob is Knob.SHIFT:
            return self.point(self.start)
        if knob is Knob.AMOUNT:
            return self._moved(self._tip if self._has_tip else self.point(self.end) + self._outward(0.0))
        limit = self.point(getattr(self, knob))
        if self.kind is WarpKind.TWIST:  # It stays, or it would wind round out of sight.
            return limit + self._outward(np.pi / 2)
        # On the outside of a bend, and opposite a taper's ball.
        return self._moved(limit + self._outward(0.0 if self.amount < 0 else np.pi))

    def rings(self) -> list[Floats]:
        """At the two limits."""
        return [self._moved(self.point(limit) + self._outward(_ROUND)) for limit in (self.start, self.end)]

    def rails(self) -> list[Floats]:
        """From one ring to the other."""
        count = 2 + min(int(abs(self.amount) / 5), 200) * self.kind.is_angle
        spine = np.linspace(self.point(self.start), self.point(self.end), count)
        return [self._moved(spine + self._outward(angle)) for angle in _ROUND[:-1:12]]

    def spine(self) -> Floats:
        line = np.linspace(self.point(self.start), self.point(self.end), 65)
        return self._moved(np.vstack([line, self._tip]) if self._has_tip else line)

    @property
    def _has_tip(self) -> bool:
        return self.kind in (WarpKind.BEND, WarpKind.STRETCH)

    @property
    def _length(self) -> float:
        """A sheet has some across itself too."""
        return max(float(np.ptp(self.clay.box[:, self.axis])), self.clay.size / 50)

    @property
    def _tip(self) -> Floats:
        return self.point(max(self.end, 100)) + self.direction * self.clay.size / 12

    def _outward(self, radians: float | Floats) -> Floats:
        """From the spine to an ellipse that clears the shape's sides."""
        angles, sideways = np.asarray(radians)[..., None], np.cross(self.direction, self.towards)
        radii = np.maximum(np.ptp(self.clay.box, axis=0) * 0.62, self.clay.size / 10)
        arms: Floats = (np.cos(angles) * self.towards + np.sin(angles) * sideways) * radii
        return arms

    def _moved(self, points: Floats) -> Floats:
        return points + self.warp.halves[0].offsets(points)
