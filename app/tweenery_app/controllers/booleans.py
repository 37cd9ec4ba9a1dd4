"""Join, Cut Away and Intersect. Of the selected solids the first is kept, and the others are its tools."""

from functools import partial

from PySide6.QtCore import QObject

from tweenery.edit.booleans import combined, set_combined
from tweenery.errors import EditError
from tweenery.formats.reading import listed
from tweenery.modelling.booleans import Operation
from tweenery.scene.keying import animated_channels
from tweenery.scene.models import Shape
from tweenery.scene.parts import parts_of, whole_of
from tweenery_app.controllers.boolean_preview import TITLES, BooleanPreview
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.node_names import node_title

_RULE = "Select the solid to keep, then Shift+click the one to use as the tool."
_ROLES = "Join, Cut Away and Intersect keep {kept}, which was selected first. Tool: {tools}."
_QUESTIONS = {
    Operation.JOIN: "Join {tools} to {kept}?",
    Operation.CUT: "Cut {tools} out of {kept}?",
    Operation.INTERSECT: "Intersect {kept} with {tools}?",
}
_OUTCOMES = {
    Operation.JOIN: "Joined {tools} to {kept}.",
    Operation.CUT: "Cut {tools} out of {kept}.",
    Operation.INTERSECT: "Kept what {kept} shares with {tools}.",
}


class Booleans(QObject):
    def __init__(self, editor: Editor, window: MainWindow, view: WorkingView) -> None:
        super().__init__(window)
        self._editor, self._window = editor, window
        self.preview = preview = BooleanPreview(editor, view, self._run)
        bind = window.commands.bind
        for operation in Operation:
            bind(f"solid.{operation}", partial(self._run, operation))
        bind("solid.preview", self._toggle_preview, checked=lambda: preview.is_on)
        preview.changed.connect(window.commands.refresh)
        for changed in editor.selection_changed, preview.changed:
            changed.connect(self._tell_rule)
        self._tell_rule()

    def _solids(self) -> list[int]:
        """The one to keep comes first. A part stands for its shape."""
        nodes = self._editor.shot.nodes
        chosen = (node for node in self.preview.solids or self._editor.selection if node in nodes)
        wholes = dict.fromkeys(whole_of(nodes, node) for node in chosen)
        return [node for node in wholes if isinstance(nodes.model(node), Shape)]

    def _names(self, nodes: list[int]) -> str:
        tree = self._editor.shot.nodes
        return listed(f"“{node_title(tree, tree.row(node))}”" for node in nodes)

    def _worded(self, pattern: str, target: int, tools: list[int]) -> str:
        return pattern.format(kept=self._names([target]), tools=self._names(tools))

    def _tell_rule(self) -> None:
        """Under the pointer on the buttons, and for a moment when a second solid is selected."""
        solids = self._solids()
        rule = self._worded(_ROLES, solids[0], solids[1:]) if len(solids) > 1 else _RULE
        for name in *Operation, "preview":
            self._window.commands[f"solid.{name}"].setStatusTip(rule)
        if len(solids) == 2 and not self.preview.is_on:
            self._editor.told.emit(rule)

    def _toggle_preview(self) -> None:
        if self.preview.is_on:
            self.preview.finish()
        elif len(solids := self._solids()) < 2:
            self._editor.advised.emit(_RULE)
        else:
            self._window.statusBar().clearMessage()
            self.preview.begin(solids)

    def _run(self, operation: Operation) -> None:
        editor, title = self._editor, TITLES[operation]
        if len(solids := self._solids()) < 2:
            editor.advised.emit(f"{title} needs two solids. {_RULE}")
            return
        self._window.commands["play.stop"].trigger()
        editor.about_to_change.emit()
        if editor.document.in_gesture:
            editor.told.emit("Finish the drag first.")
            return
        (target, *tools), frame = solids, editor.frame
        try:
            shape = wait_for(
                self._window, "Combining the solids…", lambda: combined(frame, operation, target, tools)
            )
        except EditError as error:
            editor.refused.emit(str(error))
            return
        if shape is None or not self._is_agreed(operation, target, tools):
            return
        outcome = self._worded(_OUTCOMES[operation], target, tools)
        used_up = [] if editor.tools.keep_tool else tools
        if editor.change_here(title, set_combined, target, shape, used_up):
            self.preview.operation = operation
            self.preview.close()
            editor.select([target] if used_up else tools)
            editor.told.emit(outcome)

    def _is_agreed(self, operation: Operation, target: int, tools: list[int]) -> bool:
        remarks = [
            *self._kept_remarks(target),
            *(text for tool in tools for text in self._tool_remarks(tool)),
        ]
        question = self._worded(_QUESTIONS[operation], target, tools)
        return (
            not remarks
            or dialogs.ask(self._window, question, "\n\n".join(remarks), [TITLES[operation]]) is not None
        )

    def _kept_remarks(self, target: int) -> list[str]:
        if not (motions := self._motions(target)):
            return []
        shape = self._editor.shot.nodes.model(target)
        is_bent = isinstance(shape, Shape) and shape.mesh.is_bent
        return [
            f"{self._names([target])} keeps {motions}, and all its keys. The solids are combined in its "
            "form at rest, and the new faces move with the old ones nearest to them.",
            *["It is bent now, and that becomes its base form."] * is_bent,
        ]

    def _tool_remarks(self, tool: int) -> list[str]:
        editor, name, remarks = self._editor, self._names([tool]), []
        nodes, shape = editor.shot.nodes, editor.shot.nodes.model(tool)
        assert isinstance(shape, Shape)
        if motions := self._motions(tool):
            remarks.append(f"{name} is used as it looks now. The result does not get {motions}.")
        if not all(surface.triangles for surface in shape.mesh.surfaces):
            remarks.append(f"The lines and points of {name} are left out.")
        if not editor.tools.keep_tool:
            is_target = any(tool in entry.targets for entries in nodes.constraints for entry in entries)
            losses = ["its keys"] * bool(animated_channels(editor.project, editor.shot, [tool]))
            losses += ["the constraints to it"] * is_target
            remarks += [f"{name} is used up, and {' and '.join(losses)} go with it."] * bool(losses)
        return remarks

    def _motions(self, node: int) -> str:
        """What deforms a shape, in words."""
        shape = self._editor.shot.nodes.model(node)
        assert isinstance(shape, Shape)
        morphs = [f"“{name or f'Target {number}'}”" for number, name in enumerate(shape.mesh.morph_names, 1)]
        found = [f"its shapes ({listed(morphs)})"] * bool(morphs)
        if parts := parts_of(shape):
            found.append(f"its parts ({self._names(list(parts))})")
        elif shape.skin is not None:
            found.append("its binding to the skeleton")
        return " and ".join(found)
