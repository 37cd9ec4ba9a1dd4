"""An outline's points while they are being placed, and where the mouse would put one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from tweenery.modelling.outlines import Course, OutlineError, boundary, course
from tweenery.scene.recipes import Points
from tweenery.values import Floats, with_item
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import nearest_on_line, nearest_point
from tweenery_widgets.viewport.outline_drawing import Paper

_REACH = 8.0
"""Pixels within which the mouse is on a point, the line or the axis."""
_IN_LINE = 4.0
"""Pixels within which a point falls in line with another."""


class Landing(NamedTuple):
    place: Floats
    guides: tuple[Floats, ...] = ()


@dataclass(frozen=True)
class Sketch:
    points: Points = ()
    smooth: tuple[bool, ...] = ()
    revolved: bool = False

    @property
    def places(self) -> Floats:
        return np.array(self.points, float).reshape(-1, 2)

    @cached_property
    def course(self) -> Course:
        """Closed, once there are points enough."""
        smooth = np.array(self.smooth, bool)
        if len(self.points) < 3:
            return Course(self.places, ~smooth, np.arange(len(smooth)))
        return course(self.places, smooth, self.revolved)

    @cached_property
    def fault(self) -> OutlineError | None:
        try:
            boundary(self.points, self.smooth, self.revolved)
        except OutlineError as error:
            return error
        return None

    def with_point(self, index: int, place: Floats, smooth: bool) -> Self:
        return replace(
            self,
            points=(*self.points[:index], (float(place[0]), float(place[1])), *self.points[index:]),
            smooth=(*self.smooth[:index], smooth, *self.smooth[index:]),
        )

    def without(self, index: int) -> Self:
        return replace(
            self,
            points=self.points[:index] + self.points[index + 1 :],
            smooth=self.smooth[:index] + self.smooth[index + 1 :],
        )

    def moved(self, index: int, place: Floats) -> Self:
        return self.without(index).with_point(index, place, self.smooth[index])

    def flipped(self, index: int) -> Self:
        """With a corner made smooth, or the other way round."""
        return replace(self, smooth=with_item(self.smooth, index, not self.smooth[index]))

    def point_at(self, paper: Paper, at: Point) -> int | None:
        distance, index = nearest_point(at, paper.pixels(self.places))
        return index if distance <= _REACH else None

    def span_at(self, paper: Paper, at: Point) -> int | None:
        """The point after which the line passes there."""
        places, _, spans = self.course
        distance, along = nearest_on_line(at, paper.pixels(np.r_[places, places[:1]]))
        return int(spans[min(int(along), len(spans) - 1)]) if distance <= _REACH else None

    def landing(self, paper: Paper, at: Point, step: float | None) -> Landing | None:
        """On a grid of `step`; or else on the axis, or in line with other points, if those are near."""
        if (place := paper.place(at)) is None:
            return None
        if step is not None:
            return Landing((place / step).round() * step)
        partners = []
        for axis in 0, 1:
            candidates = np.where(np.arange(2) == axis, np.r_[self.places, [(0, 0)]], place)
            pixels = paper.pixels(candidates)
            distance, index = nearest_point(at, pixels[:-1])
            if axis == 0 and self.revolved and nearest_point(at, pixels[-1:])[0] <= _REACH:
                place[0] = 0
            elif distance <= _IN_LINE:
                place = candidates[index]
                partners.append(self.places[index])
        return Landing(place, tuple(np.array([partner, place]) for partner in partners))
