"""The handles that move, turn and scale the selection: their shape, and which is under the mouse."""

import math
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_widgets import theme
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import nearest_on_line, polygon
from tweenery_widgets.viewport.decorations import faded

RADIUS = 76.0
"""Pixels from the centre to the end of an arrow or the rim of the ball."""
_REACH = 7.0
_CIRCLE = np.linspace(0, 2 * np.pi, 65)


class Tool(StrEnum):
    SELECT = "select"
    MOVE = "move"
    REACH = "reach"
    ROTATE = "rotate"
    SCALE = "scale"
    TRACKBALL = "trackball"
    PIVOT = "pivot"
    TIMING = "timing"
    JOINTS = "joints"
    OUTLINE = "outline"
    DEFORM = "deform"
    PULL = "pull"
    PART = "part"
    PAINT = "paint"
    DIRECT = "direct"


TRANSFORM_TOOLS = (
    Tool.SELECT,
    Tool.MOVE,
    Tool.REACH,
    Tool.ROTATE,
    Tool.SCALE,
    Tool.TRACKBALL,
    Tool.PIVOT,
    Tool.TIMING,
)
"""The others build things, and have no gizmo."""


class Part(Enum):
    ARROW = auto()
    PLANE = auto()
    RING = auto()
    BALL = auto()
    STRETCH = auto()
    GROW = auto()


@dataclass(frozen=True)
class Handle:
    part: Part
    axis: int | None = None
    """Along, about or across which of the gizmo's axes. None is the direction of view."""


def roll_between(before: Point, after: Point, centre: Floats, radius: float) -> tuple[Floats, float]:
    """The axis, in the view's space, and the radians by which the mouse rolls a ball on the screen.

    Near its rim the ball gives way to a skirt, so nothing jumps.
    """
    touches = []
    for x, y in (np.array([before, after]) - centre) * (1, -1) / radius:
        square = x * x + y * y
        touches.append((x, y, math.sqrt(1 - square) if square < 0.5 else 0.5 / math.sqrt(square)))
    first, second = transforms.unit(touches)
    axis = np.cross(first, second)
    return transforms.unit(axis), math.atan2(np.linalg.norm(axis), first @ second)


@dataclass(frozen=True, eq=False)
class Gizmo:
    tool: Tool
    viewpoint: Viewpoint
    centre: Floats
    axes: Floats
    """3x3, an axis in each column."""

    @cached_property
    def middle(self) -> Floats:
        """The centre, in pixels."""
        return self.viewpoint.to_pixels(self.centre)

    @cached_property
    def to_eye(self) -> Floats:
        return -self.viewpoint.ray(self.middle).direction

    def direction(self, handle: Handle) -> Floats:
        return self.to_eye if handle.axis is None else self.axes[:, handle.axis]

    @cached_property
    def outlines(self) -> dict[Handle, Floats]:
        """Each handle as (points, 2) pixels; the first that is hit wins. Those seen end on are left out."""
        if self.viewpoint.depth(self.centre) <= self.viewpoint.depth_range[0]:
            return {}
        facing = np.abs(self.to_eye @ self.axes)
        shafts = {
            axis: self._pixels(np.outer([0.2, 1], self.axes[:, axis]))
            for axis in range(3)
            if facing[axis] < 0.98
        }
        match self.tool:
            case Tool.MOVE | Tool.REACH | Tool.PIVOT:
                planes = {
                    Handle(Part.PLANE, axis): self._square(axis) for axis in range(3) if facing[axis] > 0.2
                }
                arrows = {Handle(Part.ARROW, axis): shaft for axis, shaft in shafts.items()}
                return {Handle(Part.PLANE): self._disc(9), **arrows, **planes}
            case Tool.SCALE:
                return {
                    Handle(Part.GROW): self._disc(11),
                    **{Handle(Part.STRETCH, axis): shaft for axis, shaft in shafts.items()},
                }
            case Tool.ROTATE:
                rings = {Handle(Part.RING, axis): self._ring(axis) for axis in range(3)}
                return {
                    **rings,
                    Handle(Part.RING): self._disc(RADIUS + 14),
                    Handle(Part.BALL): self._disc(RADIUS),
                }
            case Tool.TRACKBALL:
                return {Handle(Part.BALL): self._disc(1.6 * RADIUS)}
        return {}

    def handle_at(self, at: Point) -> Handle | None:
        areas = [
            handle
            for handle, outline in self.outlines.items()
            if _is_area(handle) and polygon(outline).containsPoint(QPointF(*at), Qt.FillRule.OddEvenFill)
        ]
        misses = {
            handle: nearest_on_line(at, outline)[0]
            for handle, outline in self.outlines.items()
            if not _is_area(handle)
        }
        nearest = min(misses, key=misses.__getitem__, default=None)
        # A line is easy to miss, so it reaches out; but less far where that would cover a small area.
        reach = _REACH / 2 if areas and areas[0].part is not Part.BALL else _REACH
        return nearest if nearest is not None and misses[nearest] <= reach else next(iter(areas), None)

    def _pixels(self, offsets: Floats) -> Floats:
        """Of points given in radii from the centre."""
        return self.viewpoint.to_pixels(
            self.centre + offsets * RADIUS * self.viewpoint.metres_per_pixel(self.centre)
        )

    def _disc(self, radius: float) -> Floats:
        disc: Floats = self.middle + radius * np.column_stack([np.cos(_CIRCLE), np.sin(_CIRCLE)])
        return disc

    def _square(self, axis: int) -> Floats:
        return self._pixels(
            np.array([[0.32, 0.32], [0.52, 0.32], [0.52, 0.52], [0.32, 0.52]])
            @ np.delete(self.axes, axis, 1).T
        )

    def _ring(self, axis: int) -> Floats:
        """The half that faces the eye; all of it when it is seen flat on."""
        normal = self.axes[:, axis]
        is_flat_on = abs(normal @ self.to_eye) > 0.97
        front = (
            self.axes[:, axis - 1]
            if is_flat_on
            else transforms.unit(self.to_eye - normal * (normal @ self.to_eye))
        )
        angles = _CIRCLE if is_flat_on else (_CIRCLE - np.pi) * 0.54
        return self._pixels(
            np.outer(np.cos(angles), front) + np.outer(np.sin(angles), np.cross(normal, front))
        )


@dataclass(frozen=True)
class GizmoDrawing:
    gizmo: Gizmo
    hot: Handle | None
    """The one under the mouse."""

    def paint(self, painter: QPainter) -> None:
        for handle, outline in reversed(self.gizmo.outlines.items()):
            is_hot = handle == self.hot
            colour = (
                theme.KEYED
                if is_hot and handle.part is not Part.BALL
                else theme.TEXT
                if handle.axis is None
                else theme.AXES[handle.axis]
            )
            if _is_area(handle):
                is_ball = handle.part is Part.BALL
                painter.setPen(QPen(faded(colour, 0.4 if is_ball else 1), 1.2))
                painter.setBrush(faded(colour, (0.1 if is_hot else 0.04) if is_ball else 0.35))
                painter.drawPolygon(polygon(outline))
                continue
            for pen in (
                QPen(faded(theme.SUNKEN, 0.5), 4),
                QPen(QColor(colour), 1.4 if handle.axis is None else 2.4),
            ):
                painter.setPen(pen)
                painter.drawPolyline(polygon(outline))
            if handle.part is not Part.RING:
                along = transforms.unit(outline[1] - outline[0])
                blunt = handle.part is Part.STRETCH or self.gizmo.tool is Tool.PIVOT
                tip = [[-6, -4.5], [3, -4.5], [3, 4.5], [-6, 4.5]] if blunt else [[-9, -5], [6, 0], [-9, 5]]
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(colour))
                painter.drawPolygon(polygon(outline[1] + np.array(tip) @ [along, along[::-1] * (-1, 1)]))


def _is_area(handle: Handle) -> bool:
    return handle.part in (Part.PLANE, Part.BALL, Part.GROW)
