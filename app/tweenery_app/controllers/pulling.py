"""The Pull tool: a drag takes a point of a shape along, and what lies round it by less."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tweenery.edit.clay import Clay
from tweenery.edit.shapes import set_mesh
from tweenery.modelling.warps import Pull
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_app.controllers.drags import Drag, EditDrag, offset_across
from tweenery_app.controllers.modes import MovingClick
from tweenery_app.controllers.warp_mode import WarpMode
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets import theme
from tweenery_widgets.form.rows import Note, Numbers, Phase, Row, Scale, Section
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.viewport.cage_drawing import KnobDrawing, Mark, Wire, circle
from tweenery_widgets.viewport.gizmo import Tool

_SHARES = 0.01, 2.0
"""The least and most radius, of a shape's diagonal."""
_HALF = 0.454
"""The share of the radius that moves half as far as the centre."""
_PIXELS_TO_DOUBLE = 100


class Grab(NamedTuple):
    clay: Clay
    place: Floats
    """From the clay's space to the world, at the point that is held."""
    centre: Floats
    offset: Floats


class Pulling(WarpMode):
    def __init__(self, editor: Editor, view: WorkingView) -> None:
        super().__init__(editor, view, Tool.PULL)
        self._radius: float | None = None
        """Metres. It is chosen for the first shape that is met, and stays while that grows."""
        self._grab: Grab | None = None
        view.canvas.left.connect(lambda: self.show(None) if not view.dragging else None)
        editor.shot_changed.connect(lambda: setattr(self, "_radius", None))
        editor.frame_changed.connect(lambda: self.show(None) if not editor.document.in_gesture else None)

    def radius(self, clay: Clay) -> float:
        if self._radius is None or not _SHARES[0] / 2 < self._radius / clay.size < _SHARES[1] * 2:
            self._radius = float(f"{clay.size / 5:.1e}")
        return self._radius

    def set_radius(self, clay: Clay, metres: float) -> None:
        self._radius = float(np.clip(metres, *np.multiply(_SHARES, clay.size)))
        self.view.canvas.update()
        self.changed.emit()

    def pull(self, grab: Grab) -> Pull:
        clay = grab.clay
        return Pull(grab.centre, self.radius(clay), grab.offset, clay.mirror(self.editor.tools.mirror))

    def show(self, grab: Grab | None) -> None:
        if grab is not self._grab:
            self._grab = grab
            self.view.canvas.update()

    def switched(self) -> None:
        super().switched()
        self._grab = None

    def hover(self, pointer: Pointer) -> str:
        self.show(grab := self._grab_at(pointer.at))
        if grab is None:
            return "Point at a shape to pull it · Enter or Esc: finish"
        return "Drag: pull · Shift: along one axis · Ctrl+drag sideways: radius · Enter or Esc: finish"

    def chosen_drag(self, press: Pointer) -> Drag:
        if (grab := self._grab_at(press.at)) is None:
            return MovingClick(self)
        if press.control:
            return _RadiusDrag(self, grab, press)
        self.editor.select([grab.clay.node])
        return _PullDrag(self, grab, press)

    def drawings(self) -> list[Wire | KnobDrawing]:
        grab = self._grab
        clay = self.clay(self.editor.active) if grab is None else grab.clay
        if clay is None or clay.node not in self.editor.shot.nodes:
            return []
        found: list[Wire | KnobDrawing] = [*self.mirror_wires(clay, self.editor.tools.mirror)]
        if grab is None:
            return found
        pull, viewpoint = self.pull(grab), self.view.viewpoint()
        for centre in pull.centres:
            is_image, line = centre is not pull.centre, np.array([centre, centre + pull.offsets(centre)])
            start, end = pixels = self.pixels(grab.place, line)
            radius = pull.radius / float(viewpoint.metres_per_pixel(transforms.apply(grab.place, centre)))
            found += [Wire(circle(start, radius), faint=is_image), Wire(pixels, faint=True)]
            if not is_image:
                found += [
                    Wire(circle(start, radius * _HALF), faint=True, dashed=True),
                    KnobDrawing(end, Mark.DIAMOND, theme.CHANGED),
                ]
        return found

    def sections(self) -> list[Section]:
        rows: list[Row] = [Note("pull", "", "Drag any point of a shape in the working view.")]
        if (clay := self.clay(self.editor.active)) is not None:
            scale = Scale(clay.size / 500, _SHARES[0] * clay.size, _SHARES[1] * clay.size, " m")
            tip = "How far a pull reaches. Ctrl+drag on the shape sets it too."
            edited = partial(self._radius_edited, clay)
            rows = [Numbers("pull radius", "Radius", [self.radius(clay)], scale, edited, tip=tip)]
        return [Section("Pull", [*rows, self.mirror_row(self.editor.tools.mirror)])]

    def _radius_edited(self, clay: Clay, _: int, metres: float, phase: Phase) -> None:
        """The circle shows on the shape meanwhile."""
        self.show(Grab(clay, clay.place(self.editor.frame), clay.box.mean(0), np.zeros(3)))
        self.set_radius(clay, metres)

    def _grab_at(self, at: Point) -> Grab | None:
        if (hit := self.view.picker().face_at(at)) is None or (clay := self.clay(hit.node)) is None:
            return None
        centre, place = clay.touched(self.editor.frame, hit.face, hit.point)
        return Grab(clay, place, centre, np.zeros(3))


class _PullDrag(EditDrag):
    def __init__(self, mode: Pulling, grab: Grab, press: Pointer) -> None:
        super().__init__(mode.editor, "Pull")
        self._mode, self._grab, self._press = mode, grab, press
        self._pull = mode.pull(grab)

    def move(self, pointer: Pointer) -> None:
        mode, grab = self._mode, self._grab
        if self.gesture.is_open:
            point = transforms.apply(grab.place, grab.centre)
            across = offset_across(mode.view.viewpoint(), point, self._press, pointer)
            offset = transforms.inverse(grab.place)[:3, :3] @ across
            mesh = grab.clay.warped(replace(self._pull, offset=offset))
            mode.show(grab._replace(offset=offset))
            self.gesture.update(
                partial(set_mesh, shot_index=mode.editor.shot_index, node=grab.clay.node, mesh=mesh)
            )


class _RadiusDrag:
    def __init__(self, mode: Pulling, grab: Grab, press: Pointer) -> None:
        self._mode, self._clay, self._press = mode, grab.clay, press
        self._first = mode.radius(grab.clay)
        mode.show(grab)

    def move(self, pointer: Pointer) -> None:
        doublings = (pointer.at[0] - self._press.at[0]) / _PIXELS_TO_DOUBLE
        self._mode.set_radius(self._clay, self._first * math.pow(2, doublings))

    def finish(self, pointer: Pointer) -> None:
        pass

    def cancel(self) -> None:
        self._mode.set_radius(self._clay, self._first)
