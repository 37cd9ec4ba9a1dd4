"""Keeps the open project and its file in step, without losing the work in either."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import QAction, QGuiApplication

from tweenery.errors import TweeneryError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.files import save
from tweenery.formats import registry
from tweenery.scene.project import Project
from tweenery_app import places
from tweenery_app.controllers.autosave import Autosave
from tweenery_app.editor import Editor
from tweenery_app.origin import Claim, Origin, fingerprint
from tweenery_app.recent import RecentFiles
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs

SUFFIX = registry.PROJECT.extensions[0]
_SAVE_AS, _OVERWRITE, _RELOAD = "Save As…", "Overwrite", "Reload"
_NO_HARM = "Save asks before it replaces anything that was saved elsewhere."


class Saving(QObject):
    reload_wanted = Signal(Path)
    """The user has agreed to lose whatever is unsaved."""

    def __init__(self, editor: Editor, window: MainWindow, recent: RecentFiles, autosave: Autosave) -> None:
        super().__init__(window)
        self._editor, self._window, self._recent, self._autosave = editor, window, recent, autosave
        self.origin = Origin()
        self._saved: Project | None = editor.project
        """None if no file holds any version of it."""
        self._noticed: int | None = None
        """The file's fingerprint when it was last looked at."""
        self._news = ""
        self._is_writing = False
        self._claim = Claim(places.claims_folder())
        self._reload = QAction(_RELOAD, self, toolTip="Open the file as it is now")
        self._reload.triggered.connect(self._ask_to_reload)
        editor.project_changed.connect(self._show_state)
        window.commands.bind("file.save", self.save)
        window.commands.bind("file.save_as", self.save_as)
        window.installEventFilter(self)
        if (application := QGuiApplication.instance()) is not None:
            application.aboutToQuit.connect(self._claim.release)

    @property
    def is_modified(self) -> bool:
        return self._editor.document.committed.as_saved() != self._saved

    @property
    def folder(self) -> Path:
        return self.origin.path.parent if self.origin.path else self._recent.folder

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.WindowActivate:
            self._look_at_file()
        return False

    def start(self, origin: Origin, evaluator: Evaluator) -> None:
        """Put another project in the open one's place."""
        self._window.notice.hide()
        self._adopt(origin, evaluator.project)
        self._editor.open(evaluator)

    def mark_unsaved(self) -> None:
        self._saved = None
        self._show_state()

    def save(self) -> bool:
        if (path := self.origin.path) is None:
            return self.save_as()
        if not self.origin.is_overtaken:
            return self._write(path)
        answer = dialogs.ask(
            self._window,
            f"{path.name} has been changed by another program or editor.",
            f"Save As keeps both versions. Overwrite keeps the other as {path.name}.bak. "
            "Reload drops your changes.",
            [_SAVE_AS, _OVERWRITE, _RELOAD],
        )
        if answer == _RELOAD:
            self.reload_wanted.emit(path)
        return self.save_as() if answer == _SAVE_AS else answer == _OVERWRITE and self._write(path)

    def save_as(self) -> bool:
        path = dialogs.file_to_save(
            self._window, "Save Project", self.folder / (self.origin.name + SUFFIX), registry.PROJECT.name
        )
        return path is not None and self._write(path)

    def may_discard(self) -> bool:
        """Whether the open project may go, asking if it has unsaved changes."""
        self.keep_all()
        self._look_at_file()
        unkeyed = "Changes that have no key are never saved." * bool(self._editor.shot.unkeyed)
        if not self.is_modified:
            return (
                not unkeyed
                or dialogs.ask(self._window, "Discard the changes without a key?", unkeyed, ["Discard"])
                is not None
            )
        question = f"Save the changes to {self.origin.name}?"
        answer = dialogs.ask(
            self._window, question, f"If you don't, they are lost. {unkeyed}", ["Save", "Don't Save"]
        )
        return self.save() if answer == "Save" else answer is not None

    def keep_all(self) -> None:
        """Bring into the project what is still being typed or recorded."""
        self._editor.about_to_change.emit()
        if self._editor.is_recording:
            self._window.commands["play.stop"].trigger()
        self._editor.about_to_write.emit()

    def _write(self, path: Path) -> bool:
        self.keep_all()
        project = self._editor.document.committed.as_saved()
        try:
            self._is_writing = True
            wait_for(self._window, f"Saving {path.name}…", partial(save, project, path), cancellable=False)
        except TweeneryError as error:
            advice = "Your work is still open, and can be saved somewhere else."
            return dialogs.ask(self._window, str(error), advice, [_SAVE_AS]) is not None and self.save_as()
        finally:
            self._is_writing = False
        self._window.notice.withdraw(self._news)
        self._adopt(Origin(path.stem, path, fingerprint(path)), project)
        self._recent.add(path)
        self._show_state()
        self._editor.told.emit(
            f"Saved {path}" + ", without the changes that have no key" * bool(self._editor.shot.unkeyed)
        )
        return True

    def _adopt(self, origin: Origin, saved: Project) -> None:
        is_another_file = origin.path != self.origin.path
        self.origin, self._saved, self._noticed = origin, saved, origin.fingerprint
        if not self._claim.move_to(origin.path) and is_another_file:
            self._tell(f"{origin.name} is also open in another Tweenery.")

    def _look_at_file(self) -> None:
        """Says once what has happened to it."""
        if (path := self.origin.path) is None or self._is_writing:
            return
        self._claim.move_to(path)  # The editor that had it may have closed.
        before, self._noticed = self._noticed, fingerprint(path)
        if self._noticed in (before, self.origin.fingerprint):
            return
        if self._noticed is None:
            self.mark_unsaved()
            self._tell(f"{path.name} has been moved, deleted or damaged. Save to keep what is open.")
        else:
            self._tell(f"{path.name} has been changed by another program or editor.", self._reload)

    def _tell(self, news: str, offer: QAction | None = None) -> None:
        self._news = news
        self._window.notice.tell(news, [str(self.origin.path), _NO_HARM], offer=offer)

    def _ask_to_reload(self) -> None:
        self.keep_all()
        question = f"Reload {self.origin.name}?", "Your unsaved changes are lost."
        if self.origin.path and (not self.is_modified or dialogs.ask(self._window, *question, [_RELOAD])):
            self.reload_wanted.emit(self.origin.path)

    def _show_state(self) -> None:
        document = self._editor.document
        if document.in_gesture:
            return
        modified = self.is_modified
        self._window.setWindowTitle(f"{self.origin.name.replace('[*]', '[*][*]')}[*] \N{EN DASH} Tweenery")
        self._window.setWindowModified(modified)
        if modified:
            self._autosave.keep(document.committed.as_saved(), self.origin)
        else:
            self._autosave.clear()
