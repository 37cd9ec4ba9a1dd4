"""What the panels that are forms have in common."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDockWidget

from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_app.throttle import Throttle
from tweenery_app.window import is_in_sight
from tweenery_widgets.form.form import Form
from tweenery_widgets.form.rows import Section


class FormPanel(QObject):
    """It follows an edit at once, and a drag or playback a few times a second."""

    def __init__(self, editor: Editor, dock: QDockWidget, form: Form) -> None:
        super().__init__(form)
        self._dock = dock
        self.editor, self.rows, self._form = editor, PropertyRows(editor), form
        self._soon = Throttle(self, self.show, 200)
        editor.frame_changed.connect(self.follow)
        dock.visibilityChanged.connect(self.show)
        editor.selection_changed.connect(self.rows.abandon)

    def sections(self) -> list[Section]:
        raise NotImplementedError

    def show(self) -> None:
        if is_in_sight(self._dock):
            self._form.show_sections(self.sections(), hold_still=self.rows.is_dragging)

    def follow(self) -> None:
        if self.editor.playing or self.editor.document.in_gesture:
            self._soon.ask()
        else:
            self.show()
