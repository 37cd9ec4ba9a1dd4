"""The Draw Outline tool: clicks place points, and Enter makes the solid. It also changes a solid's points."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter

from tweenery.edit.building import add_built, centred, extrusion_of, rebuild, recipe_of
from tweenery.edit.spaces import placed
from tweenery.evaluate.orbit import Orbit
from tweenery.render.grid import square_size
from tweenery.scene.models import Projection
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.scene.recipes import Outline, Revolution
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_app.controllers.drags import Drag
from tweenery_app.controllers.modes import Mode, MovingClick
from tweenery_app.controllers.node_commands import room_for_new
from tweenery_app.controllers.sketch import Landing, Sketch
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets import theme
from tweenery_widgets.form.rows import Buttons, Command, Note, Options, Row, Section
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.decorations import Caption
from tweenery_widgets.viewport.gizmo import Tool
from tweenery_widgets.viewport.outline_drawing import OutlineDrawing, Paper

_KINDS = "corner", "smooth point"
_ON_POINT = "Drag: move the point · Click: make it a {kind} · Ctrl+click: remove it"
_ADDING = "Click: add a {kind} · Shift+click: a {other} · Ctrl: snap to the grid"
_EDGE_ON = "The outline's plane is not in sight here. Turn the view to face it."
_HOW_TO_DRAW = {
    False: "Click round the shape in the working view. Backspace takes a point back.",
    True: "Click along half of the shape, on one side of the dashed axis. Start and end on the axis for "
    "a solid without a hole.",
}
_HOW_TO_CHANGE = (
    "Drag a point to move it. Click it to make it smooth or a corner; Ctrl+click removes it. "
    "Click the line to add one."
)


class Outlining(Mode):
    """A new outline is no part of the project until it is a solid. It is kept while the tool is off."""

    def __init__(self, editor: Editor, view: WorkingView) -> None:
        super().__init__(editor, view, Tool.OUTLINE)
        self._drawn = [Sketch()]
        """Every state of the new outline, for taking steps back."""
        self._matrix: Floats = np.eye(4)
        """The new outline's plane."""
        self._node: int | None = None
        """The solid whose points are being changed."""
        self._adds_smooth = False
        self._orbit_before: Orbit | None = None
        self._passing: Sketch | None = None
        """As the click or the drag that is under way would leave it."""
        self._hot: int | None = None
        self._guides: tuple[Floats, ...] = ()
        editor.shot_changed.connect(self._start_afresh)
        editor.project_changed.connect(self._follow)
        editor.selection_changed.connect(self._follow)
        view.canvas.left.connect(self.preview)
        view.canvas.installEventFilter(self)

    @property
    def sketch(self) -> Sketch:
        if (outline := self._outline()) is None:
            return self._drawn[-1]
        return Sketch(outline.points, outline.smooth, isinstance(outline, Revolution))

    @property
    def paper(self) -> Paper:
        """Until the first point is placed, it faces the view along the nearest axis."""
        if self._node is not None:
            return Paper(self.editor.frame.matrix(self._node), self.view.viewpoint())
        if not self._drawn[-1].points:
            self._matrix = transforms.look_at(self._nearest_side(), (0, 0, 0)).round()
            self._matrix[:3, 3] = room_for_new(self.view.orbit)[0]
        return Paper(self._matrix, self.view.viewpoint())

    def change_points(self, node: int) -> None:
        self.finish()
        self._node = node
        self.editor.set_tools(tool=Tool.OUTLINE)

    def switched(self) -> None:
        view = self.view
        if self.is_on and self._node is None and view.orbit.projection is Projection.PERSPECTIVE:
            self._orbit_before = view.orbit
            view.look_from(self.paper.matrix[:3, 2])
        elif not self.is_on:
            if self._orbit_before is not None and view.orbit.projection is Projection.ORTHOGRAPHIC:
                rotation = self._orbit_before.rotation
                view.set_orbit(replace(view.orbit, rotation=rotation, projection=Projection.PERSPECTIVE))
            self._node = self._orbit_before = None
        view.show_sign("outline", self if self.is_on else None)
        self.preview()

    def hover(self, pointer: Pointer) -> str:
        sketch, smooth = self.sketch, self._adds_smooth != pointer.shift
        if (index := sketch.point_at(self.paper, pointer.at)) is not None:
            self.preview(hot=index)
            if self._closes(index):
                return "Click: close the outline and make the solid · Drag: move the point"
            return _ON_POINT.format(kind=_KINDS[not sketch.smooth[index]])
        index, landing = self._gap_at(pointer), self.landing(sketch, pointer)
        if index is None or landing is None:
            self.preview()
            return (
                _EDGE_ON if landing is None else "Drag a point, or click the line to add one · Enter: finish"
            )
        self.preview(sketch.with_point(index, landing.place, smooth), index, landing.guides)
        return _ADDING.format(kind=_KINDS[self._adds_smooth], other=_KINDS[not self._adds_smooth])

    def click(self, press: Pointer) -> None:
        sketch = self.sketch
        if (index := sketch.point_at(self.paper, press.at)) is None:
            index, landing = self._gap_at(press), self.landing(sketch, press)
            if index is not None and landing is not None and tuple(landing.place) not in sketch.points:
                self.adopt(
                    "Add Point", sketch.with_point(index, landing.place, self._adds_smooth != press.shift)
                )
        elif press.control:
            self.adopt("Remove Point", sketch.without(index))
        elif self._closes(index):
            self.confirm()
        else:
            self.adopt("Change Point", sketch.flipped(index))

    def chosen_drag(self, press: Pointer) -> Drag:
        index = self.sketch.point_at(self.paper, press.at)
        return MovingClick(self) if index is None else _PointDrag(self, index, self._node is None)

    def confirm(self) -> None:
        editor, sketch = self.editor, self.sketch
        if self._node is not None or not sketch.points:
            self.finish()
        elif sketch.fault is not None:
            editor.refused.emit(str(sketch.fault))
        else:
            outline, middle = centred(
                (Revolution if sketch.revolved else extrusion_of)(sketch.points, sketch.smooth)
            )
            name, node = type(outline).__name__, editor.project.next_id
            new = placed(Node(0, name), self._matrix @ transforms.compose(middle))
            if editor.change(f"Add {name}", add_built, new, outline):
                self._drawn = [Sketch(revolved=sketch.revolved)]
                self.finish()
                editor.select_new([node])

    def sections(self) -> list[Section]:
        sketch = self.sketch
        rows: list[Row] = [
            Options(
                "new points",
                "New points",
                ["Corners", "Smooth"],
                self._adds_smooth,
                self._choose_kind,
                tip="Shift+click adds the other kind",
            )
        ]
        if self._node is not None:
            rows += [Note("how", "", _HOW_TO_CHANGE), Buttons("done", "", [Command("Done", self.finish)])]
            return [Section("Outline", rows)]
        make = Command(
            "Revolve" if sketch.revolved else "Extrude", self.confirm, enabled=len(sketch.points) > 2
        )
        clear = Command(
            "Clear", lambda: self._draw(Sketch(revolved=sketch.revolved)), enabled=bool(sketch.points)
        )
        sweep = Options(
            "sweep",
            "Solid",
            ["Extruded, like a biscuit", "Revolved, like a vase"],
            sketch.revolved,
            lambda index: self._draw(replace(self.sketch, revolved=bool(index))),
        )
        how = Note("how", "", _HOW_TO_DRAW[sketch.revolved])
        return [Section("Outline", [sweep, *rows, how, Buttons("make", "", [make, clear])])]

    def landing(self, sketch: Sketch, pointer: Pointer) -> Landing | None:
        tools = self.editor.tools
        step = tools.move_step or square_size(self.view.orbit)
        return sketch.landing(self.paper, pointer.at, step if tools.snap != pointer.control else None)

    def preview(
        self, sketch: Sketch | None = None, hot: int | None = None, guides: tuple[Floats, ...] = ()
    ) -> None:
        self._passing, self._hot, self._guides = sketch, hot, guides
        if self.is_on:
            self.view.canvas.update()

    def adopt(self, name: str, sketch: Sketch) -> None:
        if self._node is None:
            self._draw(sketch)
        else:
            self.editor.apply(name, lambda project: self.reshaped(project, sketch))

    def reshaped(self, project: Project, sketch: Sketch) -> Project:
        """With the solid that is being changed made from these points."""
        if self._node is None or (outline := self._outline()) is None:
            return project
        outline = replace(outline, points=sketch.points, smooth=sketch.smooth)
        return rebuild(project, self.editor.shot_index, self._node, outline)

    def paint(self, painter: QPainter) -> None:
        """Faults show for points that are placed or dragged, but not for one that the mouse only offers."""
        sketch, is_new = self._passing or self.sketch, self._node is None
        fault = (sketch if len(sketch.points) == len(self.sketch.points) else self.sketch).fault
        at, (places, _, spans) = None if fault is None else fault.at, sketch.course
        # The way back to the first point is not drawn yet.
        drawn = int(np.searchsorted(spans, len(sketch.points) - 1)) + 1 if is_new else None
        smooth = np.array(sketch.smooth, bool)
        OutlineDrawing(
            self.paper, sketch.places, smooth, places, drawn, sketch.revolved, self._hot, self._guides, at
        ).paint(painter)
        if fault is not None and at is not None:
            Caption(fault.brief, (8, 36), theme.RECORDING).paint(painter)
        else:
            end = "finish" if not is_new else "revolve" if sketch.revolved else "extrude"
            Caption(f"{'Drawing' if is_new else 'Changing'} an outline · Enter: {end}", (8, 36)).paint(
                painter
            )

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While a new outline is drawn, undo and the deleting keys take a step of it back."""
        if not (isinstance(event, QKeyEvent) and self.is_on and self._node is None):
            return False
        deletes = event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete)
        if not (deletes or (event.matches(QKeySequence.StandardKey.Undo) and len(self._drawn) > 1)):
            return False
        if event.type() == QEvent.Type.KeyPress:
            if not deletes:
                self._drawn.pop()
                self._draw(self._drawn.pop())
            elif self.sketch.points:
                self._draw(self.sketch.without(len(self.sketch.points) - 1))
        event.accept()
        return True

    def _outline(self) -> Outline | None:
        nodes = self.editor.shot.nodes
        recipe = (
            recipe_of(nodes.model(self._node)) if self._node is not None and self._node in nodes else None
        )
        return recipe if isinstance(recipe, Outline) else None

    def _closes(self, index: int) -> bool:
        return self._node is None and index == 0 and len(self.sketch.points) > 2

    def _gap_at(self, pointer: Pointer) -> int | None:
        """The index that a point added there would have."""
        if self._node is None:
            return len(self.sketch.points)
        span = self.sketch.span_at(self.paper, pointer.at)
        return None if span is None else span + 1

    def _nearest_side(self) -> Floats:
        back = self.view.orbit.rotation[:, 2]
        side: Floats = np.sign(back) * np.eye(3)[np.abs(back).argmax()]
        return side

    def _draw(self, sketch: Sketch) -> None:
        self._drawn.append(sketch)
        self.view.canvas.setFocus()
        self.preview()
        self.changed.emit()

    def _choose_kind(self, index: int) -> None:
        self._adds_smooth = bool(index)
        self.changed.emit()

    def _follow(self) -> None:
        if self._node is not None and (self._outline() is None or self.editor.active != self._node):
            self.finish()
        elif not self.view.dragging:
            self.preview()

    def _start_afresh(self) -> None:
        self._drawn = [Sketch()]


class _PointDrag:
    """A solid follows for as long as its outline is sound."""

    def __init__(self, mode: Outlining, index: int, is_new: bool) -> None:
        self._mode, self._index = mode, index
        self._start = self._sketch = mode.sketch
        self._gesture = None if is_new else mode.editor.document.begin("Move Point")

    def move(self, pointer: Pointer) -> None:
        mode = self._mode
        if mode.is_on and (landing := mode.landing(self._start.without(self._index), pointer)) is not None:
            self._sketch = sketch = self._start.moved(self._index, landing.place)
            if self._gesture is not None and sketch.fault is None:
                self._gesture.update(lambda project: mode.reshaped(project, sketch))
            mode.preview(sketch, self._index, landing.guides)

    def finish(self, pointer: Pointer) -> None:
        is_wanted = self._mode.is_on and (self._gesture is None or self._gesture.is_open)
        self.cancel()
        if is_wanted:
            self._mode.adopt("Move Point", self._sketch)

    def cancel(self) -> None:
        if self._gesture is not None:
            self._gesture.cancel()
        self._mode.preview()
