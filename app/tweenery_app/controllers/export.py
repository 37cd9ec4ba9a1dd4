"""File > Export Video. Editing goes on while a child process draws."""

from PySide6.QtCore import QObject, QTimer, Signal

from tweenery.errors import TweeneryError
from tweenery.scene.project import Project
from tweenery.video.export import ExportSettings
from tweenery.video.job import ExportJob, Outcome
from tweenery_app.controllers.files import Files
from tweenery_app.editor import Editor
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.export_dialog import ExportDialog


class Export(QObject):
    running_changed = Signal()

    def __init__(self, editor: Editor, window: MainWindow, files: Files) -> None:
        super().__init__(window)
        self._editor, self._window, self._files = editor, window, files
        self._settings: ExportSettings | None = None
        self._job: ExportJob | None = None
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        window.commands.bind("file.export", self._ask, lambda: self._job is None)
        window.cancel.clicked.connect(lambda: self._job and self._job.cancel())
        editor.opened.connect(self._forget_settings)

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def may_close(self) -> bool:
        question = "Stop the export?", "It has not finished, and will leave no file."
        return (
            self._job is None
            or dialogs.ask(self._window, *question, ["Stop Export"], "Keep Exporting") is not None
        )

    def abandon(self) -> None:
        if self._job is not None:
            self._timer.stop()
            self._job.cancel()
            self._job.poll(None)
            self._job = None

    def _forget_settings(self) -> None:
        if self._job is None:
            self._settings = None

    def _ask(self) -> None:
        self._editor.about_to_change.emit()
        self._editor.about_to_write.emit()
        files, project = self._files, self._editor.document.committed
        dialog = ExportDialog(
            self._window, project, self._settings or ExportSettings(files.folder / f"{files.origin.name}.mp4")
        )
        if dialog.exec():
            self._start(project, dialog.settings())
        dialog.deleteLater()

    def _start(self, project: Project, settings: ExportSettings) -> None:
        self._settings = settings
        try:
            self._job = wait_for(
                self._window, "Starting the export…", lambda: ExportJob(project, settings), cancellable=False
            )
        except TweeneryError as error:
            dialogs.tell(self._window, str(error))
            return
        self._show_running(True)

    def _poll(self) -> None:
        if (job := self._job) is None:
            return
        if (outcome := job.poll()) is not None:
            self._job = None
            self._show_running(False)
            self._report(outcome)
        elif job.progress.total:
            self._window.progress.setMaximum(job.progress.total)
            self._window.progress.setValue(job.progress.done)

    def _show_running(self, running: bool) -> None:
        window = self._window
        window.progress.setRange(0, 0)
        window.progress.setFormat("Exporting frame %v of %m")
        window.progress.setVisible(running)
        window.cancel.setVisible(running)
        self._timer.start() if running else self._timer.stop()
        window.commands.refresh()
        self.running_changed.emit()

    def _report(self, outcome: Outcome) -> None:
        notice = self._window.notice
        if outcome.error is not None:
            notice.tell(f"The export failed. {outcome.error}", [outcome.error], trouble=True)
        elif outcome.cancelled:
            notice.tell("The export was cancelled, and left no file.")
        elif self._settings is not None:
            notice.tell(". ".join([f"Exported {self._settings.output}", *outcome.notes]))
