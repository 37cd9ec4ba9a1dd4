"""All the moves of a script, by quantity, and the tracks that they come to.

A quantity is a property of a node, a material or the shot; or a factor, which starts at 1 and multiplies some
properties. So a fade, a brightness and a colour can each change at their own pace.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from tweenery.curves import Track
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import Tracks
from tweenery.scene.project import Project
from tweenery.scene.properties import NODE_COLUMNS, NODE_PROPERTIES, read
from tweenery.script.courses import Course, Move, curve_of
from tweenery.script.curves import Curve, as_switch, as_track, mapped
from tweenery.script.memo import Memo
from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import DEFAULT_ORDER, RotationOrder
from tweenery.values import Floats

MOST_SAMPLES = 20_000
"""Of a motion that must be fitted."""


class Quantity(NamedTuple):
    target: int
    name: str
    is_factor: bool = False


class Score:
    def __init__(self, project: Project, shot_index: int, end: float, memo: Memo) -> None:
        """`project` is without the script's motion, and `end` is a frame."""
        self.project, self.shot_index, self.end, self._memo = project, shot_index, end, memo
        self.shot = project.shots[shot_index]
        self.count = 0
        self.followed = 0
        """The samples that have been taken of things that are looked at."""
        self._moves: dict[Quantity, list[Move]] = {}
        self._factors: dict[Quantity, dict[Quantity, None]] = {}
        """For each property that is to have a track."""
        self._bases: dict[Quantity, tuple[float, ...] | Curve] = {}

    def add(self, quantity: Quantity, moves: list[Move]) -> None:
        self._moves.setdefault(quantity, []).extend(moves)
        self.count += len(moves)
        if not quantity.is_factor:
            self._factors.setdefault(quantity, {})

    def multiply(self, properties: Iterable[Quantity], factor: Quantity) -> None:
        for quantity in properties:
            self._factors.setdefault(quantity, {})[factor] = None

    def course(self, quantity: Quantity) -> Course:
        if quantity not in self._bases:
            self._bases[quantity] = (1.0,) if quantity.is_factor else self._base(*quantity[:2])
        return Course(self._bases[quantity], tuple(self._moves.get(quantity, ())))

    def tracks(self) -> Tracks:
        found = {}
        for quantity, factors in self._factors.items():
            if quantity.name == "inside_colour":  # A thing is as bright inside as out.
                factors = self._factors.get(quantity._replace(name="base_colour"), {})
            name, courses = self._stored_name(*quantity[:2]), map(self.course, (quantity, *factors))
            found[quantity.target, name, WHOLE] = self._memo(_track, name, self.project.fps, *courses)
        return found

    def angle_order(self, node: int) -> RotationOrder:
        """A script always turns by angles."""
        order = RotationOrder(self.shot.nodes.orders[self.shot.nodes.row(node)])
        return DEFAULT_ORDER if order is RotationOrder.QUATERNION else order

    def _stored_name(self, target: int, name: str) -> str:
        nodes = self.shot.nodes
        is_quaternion = name == "rotation" and nodes.orders[nodes.row(target)] == RotationOrder.QUATERNION
        return "quaternion" if is_quaternion else name

    def _base(self, target: int, name: str) -> tuple[float, ...] | Curve:
        """Its value at rest; or its motion, if keys or clips under the script move it."""
        name, frames = self._stored_name(target, name), None
        if (target, name) in self._beneath:
            first, last = (float(time * self.project.fps) for time in (self.shot.start, self.shot.end))
            last = max(last, self.end, first + 1)
            frames = np.linspace(first, last, min(4 * round(last - first), MOST_SAMPLES) + 1)
            values = self._frame.played(target, name, frames / float(self.project.fps))
        else:
            values = np.array([self._rest(target, name)])
        if name == "quaternion":
            values = euler.unbroken(quaternions.to_matrix(values), DEFAULT_ORDER)
        return tuple(values[0].tolist()) if frames is None else Curve.through(frames, values)

    def _rest(self, target: int, name: str) -> tuple[float, ...] | Floats:
        nodes = self.shot.nodes
        if name in NODE_COLUMNS:
            return nodes.rest[nodes.row(target), NODE_COLUMNS[name] :][: NODE_PROPERTIES[name].width]
        if target in self.project.materials:
            material = self.project.materials[target]
            is_unset = name == "inside_colour" and material.inside_colour is None
            return material.base_colour if is_unset else read(material, name)
        return read((target != self.shot.id and nodes.model(target)) or self.shot.environment, name)

    @cached_property
    def _beneath(self) -> set[tuple[int, str]]:
        return {
            (strip.targets[address.slot], address.property)
            for _, strip in self.shot.playing()
            for address in self.project.clips[strip.clip].tracks
        }

    @cached_property
    def _frame(self) -> Frame:
        return Evaluator(self.project, self.shot_index).at(self.shot.start)


def _track(name: str, fps: Fraction, *courses: Course) -> Track:
    own, *factors = curves = [curve_of(course) for course in courses]
    if name == "visible":
        return as_switch(own, fps)
    if name == "quaternion":
        return as_track(mapped(_quaternions, curves, step=15), fps, spherical=True)
    if name == "field_of_view":
        return as_track(mapped(_zoomed_angle, curves, _zoom_step(factors[0])), fps)
    if name == "height":
        return as_track(mapped(_zoomed_height, curves, _zoom_step(factors[0])), fps)
    if not factors:
        return as_track(own, fps)
    is_simple = sum(bool(curve.changes.any()) for curve in curves) < 2
    product = mapped(lambda *values: reduce(np.multiply, values), curves, np.inf if is_simple else 0.25)
    return as_track(product, fps)


def _quaternions(angles: Floats) -> Floats:
    return euler.to_quaternion(angles, DEFAULT_ORDER)


def _zoom_step(zoom: Curve) -> float:
    return max(float(zoom.values.min()), 1e-3) / 5


def _zoomed_height(height: Floats, zoom: Floats) -> Floats:
    return height / np.maximum(zoom, 1e-6)


def _zoomed_angle(degrees: Floats, zoom: Floats) -> Floats:
    angle: Floats = 2 * np.degrees(np.arctan(_zoomed_height(np.tan(np.radians(degrees) / 2), zoom)))
    return angle
