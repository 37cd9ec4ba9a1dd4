"""File > Export Model. No file is touched until all are worked out, so cancelling leaves none."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from tweenery.errors import TweeneryError
from tweenery.formats import registry
from tweenery.formats.writing import Choices, Encoded
from tweenery_app.controllers.files import Files
from tweenery_app.editor import Editor
from tweenery_app.waiting import wait_for
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.model_export_dialog import ModelExportDialog, ModelRequest


class ModelExport(QObject):
    def __init__(self, editor: Editor, window: MainWindow, files: Files) -> None:
        super().__init__(window)
        self._editor, self._window, self._files = editor, window, files
        self._request: ModelRequest | None = None
        window.commands.bind("file.export_model", self._ask)
        editor.opened.connect(self._forget_request)

    def _forget_request(self) -> None:
        self._request = None

    def _ask(self) -> None:
        editor = self._editor
        editor.about_to_change.emit()
        editor.about_to_write.emit()
        project, time, selection = editor.document.committed, editor.time, editor.selection
        earlier = self._request or ModelRequest(self._usual_path())
        dialog = ModelExportDialog(self._window, earlier, len(selection), editor.frame_number)
        request = dialog.request() if dialog.exec() else None
        dialog.deleteLater()
        if request is None:
            return
        self._request, title = request, f"Exporting {request.path.name}…"
        nodes = selection if request.only_selection else None
        choices = Choices(editor.shot_index, nodes, request.tolerance, request.linear, time)
        try:
            encoded = wait_for(self._window, title, partial(registry.encode, project, request.path, choices))
            if encoded is None or not self._may_replace_companions(encoded):
                self._window.notice.tell("The export was cancelled, and left no file.")
                return
            report = wait_for(self._window, title, encoded.write, cancellable=False) or ()
        except TweeneryError as error:
            dialogs.tell(self._window, str(error))
            return
        more = f" (and {len(report) - 1} more)" if report[1:] else ""
        self._window.notice.tell(" ".join([f"Exported {request.path}.", *report[:1]]) + more, report)

    def _usual_path(self) -> Path:
        """Never that of a model that was imported, which Reload Model still needs."""
        path = self._files.folder / f"{self._files.origin.name}.glb"
        imported = {Path(source.path) for shot in self._editor.project.shots for source in shot.sources}
        return path.with_stem(f"{path.stem} export") if path.absolute() in imported else path

    def _may_replace_companions(self, encoded: Encoded) -> bool:
        """Those of a model that is itself being replaced were its own."""
        model, *companions = encoded.files
        return model.exists() or all(dialogs.may_replace(self._window, path) for path in companions)
