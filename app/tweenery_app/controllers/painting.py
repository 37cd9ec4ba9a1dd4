"""The Paint tool: faces take a colour by click, brush or fill."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QSettings

from tweenery.edit.painting import paint_faces
from tweenery.modelling.painting import Side
from tweenery.modelling.regions import Neighbours
from tweenery.render.eyedropper import colour_at
from tweenery.render.face_map import SeenFaces
from tweenery.render.highlights import posed_vertices
from tweenery.render.picking import FaceHit
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Project
from tweenery.spatial.colours import to_hex
from tweenery.values import Bools, Vector
from tweenery_app.controllers.drags import Drag
from tweenery_app.controllers.face_brush import FaceBrush, Touched
from tweenery_app.controllers.modes import Mode, MovingClick
from tweenery_app.controllers.paint_box import PaintBox
from tweenery_app.controllers.paint_stroke import Coverage, Manner, Method
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets import theme
from tweenery_widgets.form.rows import Buttons, Command, Options, Row, Section, Switch
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.decorations import Caption, FaceRim, PaintChip
from tweenery_widgets.viewport.gizmo import Tool

_TIPS = {
    Method.FACE: "Click or drag: paint whole flat sides",
    Method.BRUSH: "Drag: paint the faces under the circle",
    Method.FILL: "Click: paint all that adjoins in the same colour",
    Method.PICK: "Click: take a colour from a shape",
}
_KEYS = "Shift: take paint off · Ctrl+click: pick a colour · Enter or Esc: finish"
_SIDES = {"As seen": (), "Outside": (Side.OUTSIDE,), "Inside": (Side.INSIDE,), "Both": tuple(Side)}
_MIRRORS = {"Off": None, "Left and right (X)": 0, "Top and bottom (Y)": 1, "Front and back (Z)": 2}
_MOST_OUTLINED = 50_000
"""Faces of a mesh on which hovering shows the side that a click would paint."""


class Painting(Mode):
    def __init__(self, editor: Editor, view: WorkingView, preferences: QSettings) -> None:
        super().__init__(editor, view, Tool.PAINT)
        self.box, self.manner = PaintBox(editor, preferences, self._settings_changed), Manner()
        self._known: tuple[Mesh, Neighbours] | None = None
        self._brush, self._before_picking = FaceBrush(self), self.manner.method
        for signal in view.canvas.left, view.canvas.pressed, view.canvas.wheeled, editor.frame_changed:
            signal.connect(self._hide_signs)

    def sections(self) -> list[Section]:
        methods = [
            Command(method, partial(self._use, method), checked=method is self.manner.method, tip=tip)
            for method, tip in _TIPS.items()
        ]
        rows = [
            Buttons("paint method", "", methods),
            *self.box.swatch_rows(),
            *self._method_rows(),
            self._choice("sides", "Side", _SIDES, "The outside or the inside of the faces that are touched"),
            self._choice(
                "mirror", "Mirror", _MIRRORS, "Paint the opposite faces too, by the shape's own axes"
            ),
            *self.box.picker_rows(),
        ]
        return [Section("Paint", rows)]

    def switched(self) -> None:
        self._hide_signs()
        self._show_caption()

    def hover(self, pointer: Pointer) -> str:
        method, code = self._method(pointer), "" if pointer.shift else self.box.code
        self._hide_signs()
        if method is Method.BRUSH:
            self._brush.colour = code or theme.TEXT
            self._brush.show(pointer)
        else:
            self._brush.hide()
            hit = self.view.picker().face_at(pointer.at)
            if hit is not None and method is not Method.PICK:
                self.view.show_sign("paint chip", PaintChip(pointer.at, code))
            if hit is not None and method is Method.FACE:
                self.view.show_sign("paint rim", self._rim(hit))
        return f"{_TIPS[method]} · {_KEYS}"

    def click(self, press: Pointer) -> None:
        method, hit = self._method(press), self.view.picker().face_at(press.at)
        if method is Method.PICK:
            self._pick(hit)
            return
        stroke = _PaintStroke(self, hit, None if press.shift else self.box.colour)
        if method is Method.BRUSH:
            stroke.touch(self._brush.dab(press))
        stroke.end(True)

    def chosen_drag(self, press: Pointer) -> Drag:
        if (method := self._method(press)) in (Method.FILL, Method.PICK):
            return MovingClick(self)
        hit = self.view.picker().face_at(press.at)
        stroke = _PaintStroke(self, hit, None if press.shift else self.box.colour)
        return self._brush.stroke(press, stroke.touch, stroke.end, is_fine=method is Method.FACE)

    def mesh_of(self, node: int) -> Mesh | None:
        return _mesh_of(self.editor.shot.nodes, node)

    def neighbours(self, mesh: Mesh) -> Neighbours:
        if self._known is None or self._known[0] is not mesh:
            self._known = mesh, Neighbours(mesh)
        return self._known[1]

    def note_stroke(self, node: int, neighbours: Neighbours) -> None:
        """Paint leaves the faces as they are, so what is known of them holds for the new mesh."""
        if (mesh := self.mesh_of(node)) is not None:
            self._known = mesh, neighbours

    def _method(self, pointer: Pointer) -> Method:
        return Method.PICK if pointer.control else self.manner.method

    def _method_rows(self) -> list[Row]:
        if self.manner.method is Method.FILL:
            stop, tip = (
                partial(self._set, "stops_at_edges"),
                "Stop at sharp edges, as well as at other colours",
            )
            return [Switch("paint edges", "To edges", self.manner.stops_at_edges, stop, tip=tip)]
        return [self._brush.row()] if self.manner.method is Method.BRUSH else []

    def _choice(self, setting: str, label: str, choices: dict[str, Any], tip: str) -> Row:
        values = list(choices.values())
        return Options(
            ("paint", setting),
            label,
            list(choices),
            values.index(getattr(self.manner, setting)),
            lambda index: self._set(setting, values[index]),
            tip=tip,
        )

    def _use(self, method: Method) -> None:
        if self.manner.method is not Method.PICK:
            self._before_picking = self.manner.method
        self._set("method", method)

    def _set(self, setting: str, value: Any) -> None:
        self.manner = replace(self.manner, **{setting: value})
        self._settings_changed()

    def _settings_changed(self) -> None:
        self._show_caption()
        self.changed.emit()

    def _pick(self, hit: FaceHit | None) -> None:
        if hit is not None:
            self.box.choose(to_hex(colour_at(self.editor.frame, hit)))
            if self.manner.method is Method.PICK:
                self._set("method", self._before_picking)

    def _rim(self, hit: FaceHit) -> FaceRim | None:
        frame, viewpoint, mesh = self.editor.frame, self.view.viewpoint(), self.mesh_of(hit.node)
        if mesh is None or mesh.triangles > _MOST_OUTLINED:
            return None
        neighbours, vertices = self.neighbours(mesh), posed_vertices(frame, hit.node)
        faces, corners = np.divmod(neighbours.rim(neighbours.flat_side(hit.face)), 3)
        ends = vertices[mesh.faces[faces[:, None], np.c_[corners, (corners + 1) % 3]]]
        return FaceRim(viewpoint.to_pixels(ends[(viewpoint.depth(ends) > viewpoint.depth_range[0]).all(1)]))

    def _hide_signs(self) -> None:
        for name in "paint chip", "paint rim":
            self.view.show_sign(name, None)

    def _show_caption(self) -> None:
        """It names the settings whose effect may be out of sight."""
        manner = self.manner
        words = ["Painting" if self.box.code else "Taking paint off", " and ".join(manner.sides)]
        words.append("" if manner.mirror is None else "mirrored")
        text = " · ".join(filter(None, [*words, "Enter: finish"]))
        self.view.show_sign("painting", Caption(text, (8, 36)) if self.is_on else None)


class _PaintStroke:
    """One undo step. It keeps to the first shape that it touches, and so spares the floor and neighbours."""

    def __init__(self, tool: Painting, hit: FaceHit | None, colour: Vector | None) -> None:
        self._tool, self._colour = tool, colour
        self._gesture = tool.editor.document.begin("Remove Paint" if colour is None else "Paint")
        self._target: tuple[int, Coverage] | None = None
        if hit is not None:
            face, none = np.array([hit.face]), np.empty(0, np.int64)
            self.touch({hit.node: SeenFaces(none, face) if hit.is_inside else SeenFaces(face, none)})

    def touch(self, touched: Touched) -> None:
        tool = self._tool
        if self._target is None:
            if (first := next(iter(touched), None)) is None or (mesh := tool.mesh_of(first)) is None:
                return
            self._target = first, Coverage(mesh, tool.neighbours(mesh), tool.manner)
        node, coverage = self._target
        if node in touched and coverage.add(touched[node]):
            self._gesture.update(partial(self._painted, node, coverage.mesh, coverage.regions))

    def _painted(self, node: int, mesh: Mesh, regions: dict[Side, Bools], project: Project) -> Project:
        """A shortcut may have deleted or remade the shape in mid-stroke."""
        shot = self._tool.editor.shot_index
        is_there = _mesh_of(project.shots[shot].nodes, node) is mesh
        return paint_faces(project, shot, node, regions, self._colour) if is_there else project

    def end(self, keep: bool) -> None:
        if not keep or self._target is None or not self._gesture.is_open:
            self._gesture.cancel()
            return
        self._gesture.commit()
        self._tool.note_stroke(self._target[0], self._target[1].neighbours)
        if self._colour is not None:
            self._tool.box.note_use()


def _mesh_of(nodes: NodeTree, node: int) -> Mesh | None:
    return shape.mesh if node in nodes and isinstance(shape := nodes.model(node), Shape) else None
