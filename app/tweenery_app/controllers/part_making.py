"""The Make Parts tool: faces of one shape are selected, and then named as a part."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from functools import partial

import numpy as np

from tweenery.edit.parts import add_part, require_divisible
from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.render.view import View
from tweenery.scene.models import Shape
from tweenery.scene.parts import whole_of
from tweenery_app.controllers.drags import BoxDrag, Drag
from tweenery_app.controllers.face_brush import FaceBrush, Touched
from tweenery_app.controllers.face_selection import FaceSelection
from tweenery_app.controllers.modes import Mode, MovingClick
from tweenery_app.controllers.scene_view import ACCENT
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets import dialogs
from tweenery_widgets.form.rows import Buttons, Command, Numbers, Options, Phase, Row, Scale, Section
from tweenery_widgets.node_names import node_title
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.decorations import Caption
from tweenery_widgets.viewport.gizmo import Tool


class _Way(StrEnum):
    BOX = "Click or box"
    BRUSH = "Brush"
    FILL = "Fill"


_HINTS = {
    _Way.BOX: "Click: select a face · Drag a box: select the faces in it, hidden ones too",
    _Way.BRUSH: "Click or drag: select the faces under the brush",
    _Way.FILL: "Click: select all as far as a fold or another material",
}


class PartMaking(Mode):
    def __init__(self, editor: Editor, view: WorkingView) -> None:
        super().__init__(editor, view, Tool.PART)
        self.selection: FaceSelection | None = None
        self._way, self._crease, self._brush = _Way.BOX, 40.0, FaceBrush(self)
        view.retouches.append(self._retouched)
        editor.project_changed.connect(self._forget_if_stale)

    def hover(self, pointer: Pointer) -> str:
        if self._way is _Way.BRUSH:
            self._brush.show(pointer)
        return f"{_HINTS[self._way]} · Ctrl: deselect · Enter: make the part · Esc: leave"

    def click(self, press: Pointer) -> None:
        if self._way is _Way.BRUSH:
            self._brushed(not press.control, self._brush.dab(press))
        elif (hit := self.view.picker().face_at(press.at)) and (selection := self._on(hit.node)):
            found = (
                selection.filled(hit.face, self._crease)
                if self._way is _Way.FILL
                else selection.side(hit.face)
            )
            self._show(selection.with_faces(found, not press.control))

    def chosen_drag(self, press: Pointer) -> Drag:
        before = self.selection
        if self._way is _Way.BRUSH:
            return self._brush.stroke(
                press,
                partial(self._brushed, not press.control),
                lambda keep: self._show(self.selection if keep else before),
            )
        return (
            MovingClick(self) if self._way is _Way.FILL else BoxDrag(press, self.view.redecorate, self._boxed)
        )

    def sections(self) -> list[Section]:
        ways, has_faces = list(_Way), self._count > 0
        rows: list[Row] = [Options("way", "Select by", ways, ways.index(self._way), self._choose_way)]
        if self._way is _Way.BRUSH:
            rows.append(self._brush.row())
        elif self._way is _Way.FILL:
            tip = "A fill stops at a fold that is sharper than this"
            rows.append(
                Numbers("fold", "Fold", [self._crease], Scale(0.5, 0, 180, "°"), self._set_crease, tip=tip)
            )
        changes = {"Grow": FaceSelection.grown, "Shrink": FaceSelection.shrunk, "Clear": lambda _: None}
        commands = [
            Command(title, partial(self._change, change), enabled=has_faces)
            for title, change in changes.items()
        ]
        rows.append(Buttons("faces", "", commands))
        rows.append(Buttons("make", "", [Command("Make Part…", self.confirm, enabled=has_faces)]))
        return [Section("Faces for a part", rows)]

    def confirm(self) -> None:
        editor, selection = self.editor, self.selection
        if selection is None or not self._count:
            self.finish()
            return
        offered = unused_name("Part", editor.shot.nodes.names)
        if (name := dialogs.ask_text(self.view.canvas, "Make Part", "Name of the part:", offered)) is None:
            return
        part = editor.project.next_id
        if editor.change_here(
            "Make Part", add_part, selection.node, selection.region, name.strip() or offered
        ):
            self.finish()
            editor.select_new([part])
            editor.told.emit("The part moves and is keyed like any node. Click its faces to select it again.")

    def switched(self) -> None:
        self._show(None)

    @property
    def _count(self) -> int:
        return 0 if self.selection is None else int(self.selection.region.sum())

    def _on(self, node: int) -> FaceSelection | None:
        """The selection on a shape, which is a new one if the last was on another."""
        if self.selection is not None and self.selection.node == node:
            return self.selection
        nodes = self.editor.shot.nodes
        try:
            require_divisible(nodes, node)
        except EditError as error:
            self.editor.refused.emit(str(error))
            return None
        shape = nodes.model(node)
        assert isinstance(shape, Shape)
        self.editor.select([node])
        return FaceSelection.none_of(node, shape.mesh)

    def _likeliest(self, candidates: list[int]) -> FaceSelection | None:
        """Once faces are selected, a brush or a box keeps to their shape. Until then, the active one wins."""
        if self._count:
            return self.selection
        active = self.editor.active
        active = None if active is None else whole_of(self.editor.shot.nodes, active)
        return next((self._on(node) for node in sorted(candidates, key=lambda node: node != active)), None)

    def _brushed(self, adding: bool, touched: Touched) -> None:
        if (selection := self._likeliest(list(touched))) and selection.node in touched:
            self._show(selection.with_faces(np.concatenate(touched[selection.node]), adding))

    def _boxed(self, press: Pointer, release: Pointer) -> None:
        nodes, within = self.editor.shot.nodes, self.view.picker().within(press.at, release.at)
        if selection := self._likeliest([node for node in within if isinstance(nodes.model(node), Shape)]):
            found = selection.within(self.editor.frame, self.view.viewpoint(), press.at, release.at)
            self._show(selection.with_faces(found, not press.control))

    def _change(self, change: Callable[[FaceSelection], FaceSelection | None]) -> None:
        self._show(self.selection and change(self.selection))
        self.view.canvas.setFocus()

    def _choose_way(self, index: int) -> None:
        self._way = list(_Way)[index]
        self.changed.emit()

    def _set_crease(self, _: int, degrees: float, phase: Phase) -> None:
        self._crease = degrees
        if phase is not Phase.UNDER_WAY:
            self.changed.emit()

    def _forget_if_stale(self) -> None:
        if self.selection is not None and not self.selection.fits(self.editor.shot.nodes):
            self._show(None)

    def _show(self, selection: FaceSelection | None) -> None:
        self.selection, nodes = selection, self.editor.shot.nodes
        advice = "Select the faces of a part · Esc: leave"
        if selection is not None and (count := self._count):
            name = node_title(nodes, nodes.row(selection.node))
            advice = f"{count:,} face{'s' * (count > 1)} of {name} · Enter: make the part"
        self.view.show_sign("part", Caption(advice, (8, 36)) if self.is_on else None)
        self.view.refresh()
        if not self.view.dragging:
            self.changed.emit()

    def _retouched(self, frame: Frame, view: View) -> tuple[Frame, View]:
        if self.selection is None or not self._count:
            return frame, view
        marks = self.selection.overlays(frame, view.viewpoint, ACCENT)
        return frame, replace(view, overlays=(*view.overlays, *marks))
