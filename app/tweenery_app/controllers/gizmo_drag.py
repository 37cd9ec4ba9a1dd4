"""Dragging a handle of the gizmo: from pixels to a motion in the world, and from that to an edit."""

import math
from dataclasses import replace

import numpy as np

from tweenery.edit.grip import Grip, movers
from tweenery.edit.spaces import move_pivot
from tweenery.render.grid import square_size
from tweenery.spatial import boxes, transforms
from tweenery.values import Floats
from tweenery_app.controllers.reaching import mover, turner
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.viewport.decorations import Caption
from tweenery_widgets.viewport.gizmo import RADIUS, Gizmo, Handle, Part, Tool, roll_between

_NAMES = {
    Part.ARROW: "Move",
    Part.PLANE: "Move",
    Part.RING: "Rotate",
    Part.BALL: "Rotate",
    Part.STRETCH: "Scale",
    Part.GROW: "Scale",
}
_TOOL_NAMES = {Tool.PIVOT: "Move Pivot", Tool.REACH: "Reach"}
_SMALLEST_FACTOR = 0.001
_CATCH = 5
"""Pixels within which the side or the middle of its shapes catches a pivot."""
_EDGE_ON = 0.2
"""A ring that faces the eye less than this is dragged along its line, not round."""


class GizmoDrag:
    """It works on the frame and the gizmo as they were at the press, even if playback goes on."""

    def __init__(
        self, editor: Editor, view: WorkingView, gizmo: Gizmo, handle: Handle, press: Pointer
    ) -> None:
        self._ball_radius = float(np.ptp(gizmo.outlines[handle][:, 0])) / 2
        if handle.part is Part.BALL and press.shift:
            handle = Handle(Part.PLANE)
        self._view, self._gizmo, self._handle = view, gizmo, handle
        self._frame, self._tools = editor.frame, editor.tools
        self._nodes = movers(
            self._frame, editor.selection[-1:] if gizmo.tool is Tool.PIVOT else editor.selection
        )
        turns = _NAMES[handle.part] == "Rotate"
        self._grip = Grip(self._frame, [turner(self._frame, node) if turns else node for node in self._nodes])
        self._move = mover(editor, self._nodes)
        self._hold = editor.hold(_TOOL_NAMES.get(gizmo.tool) or _NAMES[handle.part])
        self._start = self._last = press.at
        self._keeps_volume = False
        self._landmarks = self._box_marks() if gizmo.tool is Tool.PIVOT else None
        self._offset: Floats = np.zeros(3)
        self._offset_at_start: Floats = np.zeros(3)
        self._degrees = 0.0
        self._rotation: Floats = np.eye(3)

    def move(self, pointer: Pointer) -> None:
        snap = self._tools.snap != pointer.control
        self._keeps_volume = pointer.shift and self._handle.part is Part.STRETCH
        follow = {"Move": self._moved, "Rotate": self._turned, "Scale": self._scaled}[
            _NAMES[self._handle.part]
        ]
        self._follow_view()
        reading = follow(pointer.at, snap)
        self._last = pointer.at
        self._view.redecorate(
            *([Caption(reading, (8, self._gizmo.viewpoint.size[1] - 30))] if reading else [])
        )

    def finish(self, pointer: Pointer) -> None:
        self._hold.commit()

    def cancel(self) -> None:
        self._hold.cancel()

    def _follow_view(self) -> None:
        """The other hand may be flying the camera. The drag goes on from here, in the view as it is now."""
        gizmo, viewpoint = self._gizmo, self._view.viewpoint()
        if viewpoint is not gizmo.viewpoint and _NAMES[self._handle.part] != "Scale":
            self._gizmo = replace(gizmo, viewpoint=viewpoint)
            self._start, self._offset_at_start = self._last, self._offset

    def _moved(self, at: Point, snap: bool) -> str:
        gizmo, handle = self._gizmo, self._handle
        normal, free = gizmo.direction(handle), np.arange(3) != handle.axis
        if handle.part is Part.ARROW:  # In the plane through the arrow that faces the eye best.
            normal, free = transforms.unit(gizmo.to_eye - normal * (normal @ gizmo.to_eye)), ~free
        start, now = self._on_plane(self._start, normal), self._on_plane(at, normal)
        if start is not None and now is not None:
            self._offset = self._offset_at_start + (now - start) @ gizmo.axes * free
        travel = self._offset
        if snap:
            # Along the world's axes the node lands on the grid; along its own it moves by whole steps.
            step = self._tools.move_step or square_size(self._view.orbit)
            origin = np.zeros(3) if self._tools.local else gizmo.centre
            travel = np.where(
                free & (np.abs(travel) > 1e-12), np.round((origin + travel) / step) * step - origin, 0.0
            )
        elif self._landmarks is not None:
            travel = np.where(free, self._caught(travel, self._landmarks), travel)
        offset = gizmo.axes @ travel
        reading = "   ".join(
            f"{name} {amount:+.3f}" for name, amount, shown in zip("XYZ", travel, free, strict=True) if shown
        )
        if gizmo.tool is not Tool.PIVOT:
            self._hold.set(self._move(offset))
            return reading
        (node,) = self._nodes
        pivot = transforms.apply(transforms.inverse(self._frame.matrix(node)), gizmo.centre + offset)
        self._hold.gesture.update(lambda project: move_pivot(project, self._frame, node, pivot))
        return reading

    def _box_marks(self) -> Floats | None:
        """(3, 3): one side, the middle and the other side of the node's shapes, along the gizmo's axes."""
        frame, gizmo = self._frame, self._gizmo
        shapes = np.isin(frame.cast.geometry.nodes, frame.shot.nodes.hierarchy.with_descendants(self._nodes))
        parts = (
            (frame.vertices(item) - gizmo.centre) @ gizmo.axes for item in np.flatnonzero(shapes).tolist()
        )
        box = boxes.around(np.array([part for part in map(boxes.around, parts) if part is not None]))
        return None if box is None else np.linspace(box[0], box[1], 3)

    def _caught(self, travel: Floats, marks: Floats) -> Floats:
        """Along each axis, the nearest mark if that is close on the screen."""
        gizmo = self._gizmo
        nearest = marks[np.abs(marks - travel).argmin(0), range(3)]
        across = gizmo.centre + np.abs(nearest - travel)[:, None] * gizmo.viewpoint.matrix[:3, 0]
        pixels = np.linalg.norm(
            gizmo.viewpoint.to_pixels(across) - gizmo.viewpoint.to_pixels(gizmo.centre), axis=1
        )
        return np.where(pixels <= _CATCH, nearest, travel)

    def _turned(self, at: Point, snap: bool) -> str:
        if self._handle.part is Part.BALL:
            axis, radians = roll_between(self._last, at, self._gizmo.middle, self._ball_radius)
            axis = self._gizmo.viewpoint.matrix[:3, :3] @ axis
            self._rotation = transforms.turn_about(axis, math.degrees(radians)) @ self._rotation
            self._hold.set(self._grip.turned(self._rotation))
            return ""
        axis = self._gizmo.direction(self._handle)
        self._degrees += self._swept(axis, self._last, at)
        degrees = _stepped(self._degrees, self._tools.turn_step if snap else 0)
        turns = int(abs(degrees) // 360)
        reading = f"{degrees:+.1f}°" + (f"   {turns} whole turn{'s' * (turns > 1)}" if turns else "")
        self._hold.set(self._grip.turned(transforms.turn_about(axis, degrees)))
        return reading

    def _scaled(self, at: Point, snap: bool) -> str:
        gizmo, handle = self._gizmo, self._handle
        if handle.part is Part.GROW:
            factor = 2 ** ((at[0] - self._start[0] - at[1] + self._start[1]) / RADIUS)
        else:
            along = np.diff(gizmo.outlines[handle], axis=0)[0]
            factor = float((at - gizmo.middle) @ along / max((self._start - gizmo.middle) @ along, 1e-9))
        factor = max(_stepped(factor, self._tools.scale_step if snap else 0), _SMALLEST_FACTOR)
        across = factor**-0.5 if self._keeps_volume else 1.0
        factors = [factor if handle.axis in (None, axis) else across for axis in range(3)]
        self._hold.set(self._grip.scaled(gizmo.axes, factors))
        return f"× {factor:.3f}" + "   same volume" * self._keeps_volume

    def _swept(self, axis: Floats, before: Point, after: Point) -> float:
        """Degrees about `axis`, for one small move of the mouse."""
        gizmo = self._gizmo
        arms = [
            point - gizmo.centre for at in (before, after) if (point := self._on_plane(at, axis)) is not None
        ]
        if abs(axis @ gizmo.to_eye) >= _EDGE_ON and len(arms) == 2:
            return math.degrees(math.atan2(np.cross(arms[0], arms[1]) @ axis, arms[0] @ arms[1]))
        along = transforms.unit(np.cross(axis, gizmo.to_eye) @ gizmo.viewpoint.matrix[:3, :2] * (1, -1))
        return math.degrees(np.subtract(after, before) @ along / RADIUS)

    def _on_plane(self, at: Point, normal: Floats) -> Floats | None:
        """Where the mouse points on a plane through the gizmo's centre; None beyond its horizon."""
        viewpoint = self._gizmo.viewpoint
        origin, direction = viewpoint.ray(at)
        if abs(slope := direction @ normal) < 1e-3:
            return None
        distance = (self._gizmo.centre - origin) @ normal / slope
        return origin + direction * distance if distance > 0 or not viewpoint.is_perspective else None


def _stepped(amount: float, step: float) -> float:
    return round(amount / step) * step if step else amount
