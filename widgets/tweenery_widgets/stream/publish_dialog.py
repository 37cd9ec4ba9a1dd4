"""Asks where to publish the stream, and for what connection."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from tweenery.errors import SceneError
from tweenery_widgets import dialogs
from tweenery_widgets.controls import label, side_by_side
from tweenery_widgets.output_field import OutputField
from tweenery_widgets.stream.rate_field import RateField

_ABOUT = "Copy the folder to any web host. Publishing to it again writes only what has changed."


class _FolderField(OutputField):
    def _browse(self) -> None:
        start = self.typed()
        if chosen := dialogs.folder_to_use(
            self, "Publish", start if dialogs.is_folder(start) else start.parent
        ):
            self.show_path(chosen)


class PublishDialog(QDialog):
    def __init__(self, parent: QWidget, folder: Path, rate: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Publish")
        self.folder: OutputField = _FolderField(folder, lambda: self.folder.typed())
        self.rate = RateField(rate)
        form = QFormLayout(self)
        form.addRow("Folder", self.folder.with_button())
        form.addRow("", label(_ABOUT, "muted", wrap=True))
        guess = label("The player's first guess, until it has measured the rate", "muted")
        form.addRow("Rate", side_by_side(self.rate, self.rate.button, guess, None))
        form.addRow(dialogs.Buttons(self, "Publish", self._confirm))
        self.folder.setFocus()

    def _confirm(self) -> None:
        try:
            self.rate.rate()
        except SceneError as error:
            dialogs.tell(self, f"The rate cannot be used: {error}.")
            return
        if dialogs.is_folder(holder := self.folder.typed().parent):
            self.accept()
        else:
            dialogs.tell(self, f"The folder {holder} does not exist.")
