"""Tools that take over the left mouse button in the working view, until Enter or Esc."""

from PySide6.QtCore import QObject, Signal

from tweenery_app.controllers.drags import Drag
from tweenery_app.controllers.field_edits import FieldEdits
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Section
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.gizmo import TRANSFORM_TOOLS, Tool


class Mode(QObject):
    changed = Signal()
    """Its `sections` have."""

    def __init__(self, editor: Editor, view: WorkingView, *tools: Tool) -> None:
        super().__init__(view)
        self.editor, self.view, self._tools = editor, view, tools
        self.fields = FieldEdits(editor)
        """For those of its settings that edit the project. The panel holds still while one is dragged."""
        self._earlier_tool, self._was_on = editor.tools.tool, False
        editor.tools_changed.connect(self._tool_changed)
        for ending in editor.about_to_leave, editor.shot_changed:
            ending.connect(self.finish)
        view.canvas.confirmed.connect(lambda: self.confirm() if self.is_on else None)

    @property
    def is_on(self) -> bool:
        return self.editor.tools.tool in self._tools

    def hover(self, pointer: Pointer) -> str:
        """Show what a click would do, and return the same in words."""
        raise NotImplementedError

    def click(self, press: Pointer) -> None:
        raise NotImplementedError

    def chosen_drag(self, press: Pointer) -> Drag | None:
        raise NotImplementedError

    def sections(self) -> list[Section]:
        """Its settings, which head the Node panel while it is on."""
        return []

    def switched(self) -> None:
        """It has come on or gone off."""

    def confirm(self) -> None:
        """For Enter."""
        self.finish()

    def finish(self) -> None:
        """Go back to the tool before."""
        if self.is_on:
            self.editor.set_tools(tool=self._earlier_tool)

    def _tool_changed(self) -> None:
        if self.editor.tools.tool in TRANSFORM_TOOLS:
            self._earlier_tool = self.editor.tools.tool
        if self.is_on != self._was_on:
            self._was_on = self.is_on
            if self.is_on:
                self.view.canvas.setFocus()
            self.switched()
            self.changed.emit()


class MovingClick:
    """A drag that means nothing of its own: a click by a hand on the move."""

    def __init__(self, mode: Mode) -> None:
        self._mode = mode

    def move(self, pointer: Pointer) -> None:
        self._mode.hover(pointer)

    def finish(self, pointer: Pointer) -> None:
        self._mode.click(pointer)

    def cancel(self) -> None:
        pass
