"""From the phases of a field or a slider to a gesture."""

from collections.abc import Callable

from tweenery.edit.document import Gesture
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.scene.project import Project
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Phase


class FieldEdits:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._drag: tuple[Gesture, Frame] | None = None

    @property
    def is_dragging(self) -> bool:
        return self._drag is not None

    def edit(self, name: str, phase: Phase, edit: Callable[[Project, Frame], Project]) -> None:
        """Carry a field's change through one gesture, on the frame where it began."""
        editor = self._editor
        if self._drag is None:
            editor.about_to_change.emit()
            self._drag = editor.document.begin(name), editor.frame
        gesture, frame = self._drag
        if phase is not Phase.UNDER_WAY:
            self._drag = None
        try:
            gesture.update(lambda project: edit(project, frame))
        except EditError as error:
            editor.refused.emit(str(error))
        finally:
            if phase is Phase.DONE:
                gesture.commit()
            elif phase is Phase.CANCELLED:
                gesture.cancel()

    def abandon(self) -> None:
        """For when what a dragged field stands for has gone."""
        if (drag := self._drag) is not None:
            self._drag = None
            drag[0].cancel()
