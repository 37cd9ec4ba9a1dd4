"""Showing a boolean's result in the working view while its tool is moved. The project does not change."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tweenery.edit.booleans import combined
from tweenery.edit.skinning import set_shapes
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.modelling.booleans import Operation
from tweenery.render.view import Ghost, View
from tweenery.scene.models import Shape
from tweenery.values import Latest
from tweenery_app.controllers.modes import Mode
from tweenery_app.controllers.scene_view import ACCENT
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets import theme
from tweenery_widgets.form.rows import Buttons, Command, Note, Options, Row, Section, Switch
from tweenery_widgets.node_names import node_title
from tweenery_widgets.viewport.decorations import Caption
from tweenery_widgets.viewport.gizmo import TRANSFORM_TOOLS, Tool

TITLES = {Operation.JOIN: "Join", Operation.CUT: "Cut Away", Operation.INTERSECT: "Intersect"}
_GLASS, _CLEAR_GLASS = (*ACCENT, 0.4), (*ACCENT, 0.06)


class BooleanPreview(Mode):
    """It has no tool of its own, and leaves the mouse to the ones that move and turn things."""

    def __init__(self, editor: Editor, view: WorkingView, apply: Callable[[Operation], None]) -> None:
        super().__init__(editor, view)
        self.operation, self._apply = Operation.CUT, apply
        self.solids: list[int] = []
        """The one to keep, then the tools."""
        self._result = Latest(self._worked_out)
        view.retouches.append(self._retouched)
        view.canvas.escaped.connect(lambda: None if view.dragging else self.finish())
        for changed in editor.project_changed, editor.tools_changed:
            changed.connect(self._close_if_over)

    @property
    def is_on(self) -> bool:
        return bool(self.solids)

    def begin(self, solids: list[int]) -> None:
        if self.editor.tools.tool is Tool.SELECT or self.editor.tools.tool not in TRANSFORM_TOOLS:
            self.editor.set_tools(tool=Tool.MOVE)
        self.solids = solids
        self.editor.select(solids[1:])
        self._tool_changed()

    def confirm(self) -> None:
        if not self.view.dragging:
            self._apply(self.operation)

    def finish(self) -> None:
        """Both are selected again, ready for another try."""
        if solids := self.solids:
            self.close()
            self.editor.select(node for node in solids if node in self.editor.shot.nodes)

    def close(self) -> None:
        self.solids = []
        self._tool_changed()

    def switched(self) -> None:
        self._result = Latest(self._worked_out)
        self.view.show_sign("boolean", None)
        self.view.refresh()

    def sections(self) -> list[Section]:
        editor, nodes, operations = self.editor, self.editor.shot.nodes, list(Operation)
        if not self._is_possible:
            return []
        kept, result = node_title(nodes, nodes.row(self.solids[0])), self._outcome(editor.frame)
        rows: list[Row] = [
            Options(
                "operation",
                "Operation",
                list(TITLES.values()),
                operations.index(self.operation),
                lambda index: self._choose(operations[index]),
            ),
            Switch(
                "keep tool",
                "Keep the tool",
                editor.tools.keep_tool,
                lambda on: editor.set_tools(keep_tool=on),
                tip="Leave the tool solid there, to use it again",
            ),
            Buttons("apply", "", [Command("Apply", self.confirm), Command("Cancel", self.finish)]),
            Note("outcome", "", result if isinstance(result, str) else f"Move the tool to change “{kept}”."),
        ]
        return [Section("Boolean preview", rows)]

    @property
    def _is_possible(self) -> bool:
        nodes = self.editor.shot.nodes
        return all(node in nodes and isinstance(nodes.model(node), Shape) for node in self.solids)

    def _choose(self, operation: Operation) -> None:
        self.operation = operation
        self.view.refresh()
        self.changed.emit()

    def _close_if_over(self) -> None:
        if not self._is_possible or self.editor.tools.tool not in TRANSFORM_TOOLS:
            self.close()

    def _outcome(self, frame: Frame) -> Frame | str:
        return self._result(frame, self.operation)

    def _worked_out(self, frame: Frame, operation: Operation) -> Frame | str:
        """The frame with the result in it, or why there is none."""
        target, *tools = self.solids
        try:
            shape = combined(frame, operation, target, tools)
        except EditError as error:
            return str(error)
        project = set_shapes(frame.project, frame.shot_index, {target: shape})
        return self.editor.evaluator.updated(project).at(frame.time, frame.shot_index)

    def _retouched(self, frame: Frame, view: View) -> tuple[Frame, View]:
        """The tools turn to glass, which is faint where it would hide the result."""
        if not self.is_on:
            return frame, view
        result, tools = self._outcome(frame), frozenset(self.solids[1:])
        if isinstance(result, str):
            sign, glass = Caption(result.partition(":")[0], (8, 36), theme.ACCENT), _GLASS
        else:
            sign = Caption(f"Preview of {TITLES[self.operation]} · Enter: apply · Esc: cancel", (8, 36))
            frame, glass = result, _CLEAR_GLASS
        self.view.show_sign("boolean", sign)
        shown = view.only or frozenset(np.unique(frame.cast.geometry.nodes).tolist())
        return frame, replace(view, only=shown - tools, ghosts=(Ghost(frame, tools, glass),))
