"""Asks which model format to export, how much of the scene, and where."""

from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QWidget

from tweenery_widgets import dialogs
from tweenery_widgets.controls import Choice, label, side_by_side, with_tip
from tweenery_widgets.form.arithmetic import calculate
from tweenery_widgets.output_field import OutputField


class _Kind(NamedTuple):
    title: str
    holds: str
    """`{frame}` stands for the playhead's."""
    is_fitted: bool = False


_WHOLE = "Shapes, materials, skins, crowds, cameras and lights, with the timeline and then each clip."
_KINDS = {
    ".glb": _Kind("glTF, in one file (GLB)", _WHOLE, is_fitted=True),
    ".gltf": _Kind("glTF, with its data and pictures beside it", _WHOLE, is_fitted=True),
    ".bvh": _Kind("BVH skeleton", "One skeleton, with its motion on every frame of the timeline."),
    ".obj": _Kind("Wavefront OBJ", "The shapes as they are on frame {frame}, with materials and pictures."),
    ".stl": _Kind("STL", "The triangles as they are on frame {frame}."),
    ".ply": _Kind("PLY", "The shapes as they are on frame {frame}, as one mesh with colours."),
}


class ModelRequest(NamedTuple):
    path: Path
    only_selection: bool = False
    tolerance: float | None = None
    """Metres. None is automatic."""
    linear: bool = False


class ModelExportDialog(QDialog):
    def __init__(self, parent: QWidget, earlier: ModelRequest, selected: int, frame: float) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Model")
        self._frame = frame
        self.kind = Choice("What to write", [kind.title for kind in _KINDS.values()])
        self.kind.setCurrentIndex(list(_KINDS).index(earlier.path.suffix.lower()))
        self.kind.chosen.connect(self._kind_chosen)
        self.holds = label(style="muted", wrap=True)
        self.file = OutputField(earlier.path, self._path)
        self.file.textEdited.connect(self._follow_ending)
        tip = "A selection brings all below it, and a skinned shape its skeleton"
        self.scope = Choice(tip, ["The whole scene", *["The selection"] * bool(selected)])
        self.scope.setCurrentIndex(int(earlier.only_selection and selected > 0))
        self.tolerance = with_tip(
            QLineEdit(
                f"{1000 * earlier.tolerance:g}" if earlier.tolerance else "", placeholderText="Automatic"
            ),
            "How far anything may stray in the world, where motion has to be fitted with new keys",
        )
        self.tolerance.setFixedWidth(90)
        self.linear = with_tip(
            QCheckBox("Linear keys only"),
            "Fit cubic curves too, for programs that ignore tangents, as Blender does",
        )
        self.linear.setChecked(earlier.linear)

        form = QFormLayout(self)
        form.addRow("Format", self.kind)
        form.addRow("", self.holds)
        form.addRow("File", self.file.with_button())
        form.addRow("Export", self.scope)
        form.addRow("Tolerance", side_by_side(self.tolerance, label("mm"), None, self.linear, spacing=6))
        form.addRow(dialogs.Buttons(self, "Export", self._confirm))
        self._describe()
        self.file.setFocus()

    def request(self) -> ModelRequest:
        """Raises ValueError if the tolerance is not a length."""
        text = self.tolerance.text().strip().removesuffix("mm") if self.tolerance.isEnabled() else ""
        if (tolerance := calculate(text) / 1000 if text else None) is not None and not 0 < tolerance < 1e9:
            raise ValueError(text)
        return ModelRequest(self._path(), self.scope.currentIndex() == 1, tolerance, self.linear.isChecked())

    @property
    def _ending(self) -> str:
        return list(_KINDS)[self.kind.currentIndex()]

    def _path(self) -> Path:
        """What was typed, with the ending of the chosen format."""
        path = self.file.typed()
        if path.suffix.lower() == self._ending:
            return path
        return path.parent / ((path.stem if path.suffix.lower() in _KINDS else path.name) + self._ending)

    def _kind_chosen(self) -> None:
        self.file.show_path(self._path())
        self._describe()

    def _follow_ending(self, text: str) -> None:
        if (ending := Path(text.strip()).suffix.lower()) in _KINDS:
            self.kind.setCurrentIndex(list(_KINDS).index(ending))
            self._describe()

    def _describe(self) -> None:
        kind = _KINDS[self._ending]
        self.holds.setText(kind.holds.format(frame=f"{self._frame:g}"))
        self.tolerance.setEnabled(kind.is_fitted)
        self.linear.setEnabled(kind.is_fitted)

    def _confirm(self) -> None:
        try:
            path = self.request().path
        except ValueError:
            dialogs.tell(self, f"The tolerance “{self.tolerance.text()}” is not a number above 0.")
            return
        if dialogs.may_write(self, path):
            self.accept()
