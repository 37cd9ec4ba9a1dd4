"""File > Export Video and Export Still. Editing goes on while a child process draws."""

import math

from PySide6.QtCore import QObject, QTimer, Signal

from tweenery.errors import TweeneryError
from tweenery.scene.project import Project
from tweenery.video.export import ExportSettings
from tweenery.video.job import ExportJob, Outcome
from tweenery.video.sequence import is_numbered
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.scene_view import SceneView
from tweenery_app.editor import Editor
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.export_dialog import ExportDialog
from tweenery_widgets.viewport.guides import Inset


class Export(QObject):
    running_changed = Signal()

    def __init__(self, editor: Editor, window: MainWindow, files: Files, view: SceneView) -> None:
        """`view` shows the thumbnail."""
        super().__init__(window)
        self._editor, self._window, self._files, self._view = editor, window, files, view
        self._settings: ExportSettings | None = None
        """Of the latest export."""
        self._video: ExportSettings | None = None
        """Of the latest that was not a still."""
        self._job: ExportJob | None = None
        self._inset: Inset | None = None
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._poll)
        window.commands.bind("file.export", lambda: self._ask(still=False), lambda: self._job is None)
        window.commands.bind("file.export_still", lambda: self._ask(still=True), lambda: self._job is None)
        window.cancel.clicked.connect(lambda: self._job and self._job.cancel())
        editor.opened.connect(self._forget_settings)

    @property
    def is_running(self) -> bool:
        return self._job is not None

    def may_close(self) -> bool:
        question = "Stop the export?", f"It has not finished. {self._what_stays()}"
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
        self._video = None
        if self._job is None:
            self._settings = None

    def _ask(self, still: bool) -> None:
        editor, files = self._editor, self._files
        editor.about_to_change.emit()
        editor.about_to_write.emit()
        project, earlier = editor.document.committed, self._settings if still else self._video
        earlier = earlier or ExportSettings(files.folder / f"{files.origin.name}.mp4")
        dialog = ExportDialog(self._window, project, earlier, (editor.shot_index, editor.time), still)
        if dialog.exec():
            self._start(project, dialog.settings())
        dialog.deleteLater()

    def _start(self, project: Project, settings: ExportSettings) -> None:
        self._settings = settings
        if settings.format != "png" or self._is_sequence:
            self._video = settings
        try:
            self._job = wait_for(
                self._window, "Starting the export…", lambda: ExportJob(project, settings), cancellable=False
            )
        except TweeneryError as error:
            dialogs.tell(self._window, str(error))
            return
        self._window.notice.hide()  # It would cover the thumbnail.
        self._show_running(True)

    def _poll(self) -> None:
        if (job := self._job) is None:
            return
        if (outcome := job.poll()) is not None:
            self._job = None
            self._show_running(False)
            self._report(outcome)
        elif job.progress.total:
            self._show_progress(job)

    def _show_progress(self, job: ExportJob) -> None:
        bar, left = self._window.progress, job.progress.seconds_left
        bar.setMaximum(job.progress.total)
        bar.setValue(job.progress.done)
        bar.setFormat("Exporting frame %v of %m" + ("" if left is None else f" · {_roughly(left)} left"))
        is_new = self._inset is None or self._inset.picture is not job.thumbnail
        if job.thumbnail is not None and self._settings is not None and is_new:
            self._inset = Inset(job.thumbnail, f"Exporting {self._settings.output.name}")
            self._view.show_sign("export", self._inset)

    def _show_running(self, running: bool) -> None:
        window = self._window
        window.progress.setRange(0, 0)
        self._view.show_sign("export", None)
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
            notice.tell(f"The export was cancelled. {self._what_stays()}")
        elif self._settings is not None:
            notes = outcome.notes
            clauses = f"Exported {self._settings.output}", *(note.removesuffix(".") for note in notes)
            notice.tell("; ".join(clauses), notes)

    @property
    def _is_sequence(self) -> bool:
        return (
            self._settings is not None
            and self._settings.format == "png"
            and is_numbered(self._settings.output)
        )

    def _what_stays(self) -> str:
        if self._is_sequence:
            return "The finished pictures stay, and the same export carries on from them."
        return "It leaves no file."


def _roughly(seconds: float) -> str:
    minutes = round(seconds / 60)
    if seconds < 90:
        return f"{math.ceil(seconds)} s"
    return f"{minutes} min" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"
