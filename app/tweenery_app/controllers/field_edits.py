"""From the phases of a field, a dial or a slider to one undo step."""

from collections.abc import Callable

from tweenery.edit.rest import Values
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.scene.project import Project
from tweenery_app.editor import Editor
from tweenery_app.hands import Hold
from tweenery_widgets.form.rows import Phase


class FieldEdits:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._hold: Hold | None = None

    @property
    def is_dragging(self) -> bool:
        return self._hold is not None

    def set(self, label: str, values: Values, phase: Phase) -> None:
        """Change keyable values."""
        self._carry(f"Change {label}", phase, lambda hold: hold.set(values))

    def edit(self, name: str, phase: Phase, edit: Callable[[Project, Frame], Project]) -> None:
        """Change anything else, on the frame where the change began."""
        self._carry(name, phase, lambda hold: hold.gesture.update(lambda project: edit(project, hold.frame)))

    def abandon(self) -> None:
        """For when what a dragged field stands for has gone."""
        if (hold := self._hold) is not None:
            self._hold = None
            hold.cancel()

    def _carry(self, name: str, phase: Phase, change: Callable[[Hold], None]) -> None:
        editor = self._editor
        if self._hold is None:
            editor.about_to_change.emit()
        hold = self._hold or editor.hold(name)
        self._hold = hold if phase is Phase.UNDER_WAY else None
        try:
            change(hold)
        except EditError as error:
            editor.refused.emit(str(error))
        finally:
            if phase is Phase.DONE:
                hold.commit()
            elif phase is Phase.CANCELLED:
                hold.cancel()
