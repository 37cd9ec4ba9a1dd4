"""Asks what to export, and where."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QPushButton,
    QSpinBox,
    QWidget,
)

from tweenery.scene.checks import LARGEST_PICTURE
from tweenery.scene.project import Project, frame_count
from tweenery.scene.rates import format_rate
from tweenery.video.export import ExportSettings
from tweenery.video.sinks import is_video, numbered
from tweenery_widgets import dialogs
from tweenery_widgets.controls import Choice, label, side_by_side, with_tip

_KINDS = {"H.264 video (MP4)": ".mp4", "Numbered PNG pictures": ".####.png"}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, project: Project, earlier: ExportSettings) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Video")
        self._project, self._earlier = project, earlier
        self.kind = Choice("What to write", list(_KINDS))
        self.kind.setCurrentIndex(0 if is_video(earlier.output) else 1)
        self.file = with_tip(QLineEdit(str(earlier.output)), "Where to write it")
        self.file.setMinimumWidth(340)
        self.kind.chosen.connect(lambda: self.file.setText(str(self._output())))
        browse = with_tip(QPushButton("Browse…", autoDefault=False), "Choose the folder and the name")
        browse.clicked.connect(self._browse)
        self._width, self._height = (_spin(side, 1, LARGEST_PICTURE, "Pixels") for side in project.size)
        # The dialog counts frames as the time slider does, which need not start at 0.
        self._origin = round(project.shots[0].start * project.fps)
        last = self._origin + frame_count(project.duration, project.fps) - 1
        self._first = _spin(self._origin, self._origin, last, "The first frame")
        self._last = _spin(last, self._origin, last, "The last frame, which is included")
        self._first.valueChanged.connect(self._last.setMinimum)
        self._smooth = with_tip(QCheckBox("Smooth edges"), "Anti-aliasing")
        self._smooth.setChecked(earlier.samples > 1)
        self._shadows = with_tip(QCheckBox("Shadows"), "From the main light")
        self._shadows.setChecked(earlier.shadows)
        self._length = label(style="muted")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton("Export", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.accepted.connect(self._confirm)
        buttons.rejected.connect(self.reject)

        form = QFormLayout(self)
        form.addRow("Format", self.kind)
        form.addRow("File", side_by_side(self.file, browse, spacing=6))
        form.addRow("Size", side_by_side(self._width, label("×"), self._height, None, spacing=6))
        form.addRow(
            "Frames", side_by_side(self._first, label("to"), self._last, self._length, None, spacing=6)
        )
        form.addRow("Quality", side_by_side(self._smooth, self._shadows, None, spacing=16))
        form.addRow(buttons)
        for end in self._first, self._last:
            end.valueChanged.connect(self._show_length)
        self._show_length()
        self.file.setFocus()

    def settings(self) -> ExportSettings:
        return replace(
            self._earlier,
            output=self._output(),
            size=(self._width.value(), self._height.value()),
            frames=(self._first.value() - self._origin, self._last.value() - self._origin),
            samples=4 if self._smooth.isChecked() else 1,
            shadows=self._shadows.isChecked(),
        )

    def _output(self) -> Path:
        """What was typed, with the ending of the chosen format."""
        typed = Path(self.file.text().strip() or self._earlier.output)
        path = self._earlier.output.parent / (typed.expanduser() if typed.parts[:1] == ("~",) else typed)
        ending = _KINDS[self.kind.currentText()]
        if is_video(path) if ending == ".mp4" else path.suffix.lower() == ".png" and "#" in path.name:
            return path
        stem = path.stem if is_video(path) or path.suffix.lower() == ".png" else path.name
        return path.parent / (stem.rstrip(".#") + ending)

    def _browse(self) -> None:
        if chosen := dialogs.file_to_save(
            self, "Export Video", self._output(), self.kind.currentText(), confirm=False
        ):
            self.file.setText(str(chosen))

    def _show_length(self) -> None:
        seconds = float((self._last.value() - self._first.value() + 1) / self._project.fps)
        self._length.setText(f"{seconds:.2f} s at {format_rate(self._project.fps)} fps")

    def _confirm(self) -> None:
        settings = self.settings()
        output, (first, last) = settings.output, settings.frames or (0, 0)
        paths = (
            [output] if is_video(output) else (numbered(output, frame) for frame in range(first, last + 1))
        )
        if not output.parent.is_dir():
            dialogs.tell(self, f"The folder {output.parent} does not exist.")
        elif dialogs.may_replace(self, next(filter(Path.exists, paths), output)):
            self.accept()


def _spin(value: int, low: int, high: int, tip: str) -> QSpinBox:
    box = with_tip(QSpinBox(minimum=low, maximum=high, value=value), tip)
    box.setMinimumWidth(70)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return box
