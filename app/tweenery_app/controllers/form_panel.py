"""What the panels that show values have in common."""

from PySide6.QtCore import QObject, SignalInstance
from PySide6.QtWidgets import QDockWidget

from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_app.throttle import Throttle
from tweenery_app.window import MainWindow, is_in_sight
from tweenery_widgets.form.form import Form
from tweenery_widgets.form.rows import Section


class Panel(QObject):
    """It follows an edit at once, and a drag or playback a few times a second."""

    def __init__(self, editor: Editor, dock: QDockWidget) -> None:
        super().__init__(dock)
        self._dock = dock
        self.editor, self.rows = editor, PropertyRows(editor)
        self._soon = Throttle(self, self.show, 200)
        editor.frame_changed.connect(self.follow)
        dock.visibilityChanged.connect(self.show)

    def draw(self) -> None:
        raise NotImplementedError

    def show(self) -> None:
        if is_in_sight(self._dock):
            self.draw()

    def follow(self) -> None:
        if self.editor.playing or self.editor.document.in_gesture:
            self._soon.ask()
        else:
            self.show()


class FormPanel(Panel):
    def __init__(self, editor: Editor, dock: QDockWidget, form: Form) -> None:
        super().__init__(editor, dock)
        self.form = form
        editor.selection_changed.connect(self.rows.abandon)

    def sections(self) -> list[Section]:
        raise NotImplementedError

    def is_dragging(self) -> bool:
        """Whether one of its fields is being dragged."""
        return self.rows.is_dragging

    def draw(self) -> None:
        self.form.show_sections(self.sections(), hold_still=self.is_dragging())


class PageForm(FormPanel):
    """One on a page of the Keys panel. `changed` is also emitted when that page comes into sight."""

    def __init__(self, editor: Editor, window: MainWindow, form: Form, changed: SignalInstance) -> None:
        super().__init__(editor, window.docks["Keys"], form)
        changed.connect(self.follow)

    def draw(self) -> None:
        if self.form.isVisible():
            super().draw()
