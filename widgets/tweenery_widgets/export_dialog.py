"""Asks what to export, and where."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QSpinBox, QWidget

from tweenery.render import renderer
from tweenery.scene.checks import LARGEST_PICTURE
from tweenery.scene.project import Project, frame_count
from tweenery.scene.rates import format_rate
from tweenery.video.burn_in import BURN_INS
from tweenery.video.export import ExportSettings
from tweenery.video.film import MOST_BLUR_SAMPLES
from tweenery.video.presets import PNG, PRESETS, PRORES_4444, preset_for
from tweenery.video.sequence import is_numbered, numbers_present
from tweenery_widgets import dialogs
from tweenery_widgets.controls import Choice, label, side_by_side, with_tip
from tweenery_widgets.output_field import OutputField

_TITLES = [*(f"{preset.title} ({preset.suffixes[0]})" for preset in PRESETS.values()), "This frame (.png)"]
_NAMES = [*PRESETS, "png"]
_STILL = len(PRESETS)
_ENDINGS = {suffix for preset in PRESETS.values() for suffix in preset.suffixes}
_EDGES = {1: "Jagged (fastest)", 4: "Smooth", 16: "Fine (16 samples)", 64: "Finest (64 samples)"}
_RENDERER_TITLES = {"auto": "Automatic", "gl": "OpenGL", "scanline": "Scan-line"}
_USUAL_SHUTTER = 180


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        project: Project,
        earlier: ExportSettings,
        playhead: tuple[int, float],
        still: bool,
    ) -> None:
        """`playhead` is a shot's index and a time in it."""
        super().__init__(parent)
        self.setWindowTitle("Export Still" if still else "Export Video")
        self._project, self._earlier, self._playhead = project, earlier, playhead
        self._form = QFormLayout(self)
        self._add_output()
        self._add_range()
        self._add_picture()
        self._form.addRow(dialogs.Buttons(self, "Export", self._confirm))
        self.kind.setCurrentIndex(_STILL if still else _NAMES.index(earlier.format or _NAMES[0]))
        self.file.show_path(self._output())
        self._reset_range()
        self._describe()
        self.file.setFocus()

    def settings(self) -> ExportSettings:
        shot, frames = self._shot, (self.first.value() - self._origin, self.last.value() - self._origin)
        if self._is_still:
            shot, time = self._playhead
            frames = (round((time - self._project.shots[shot].start) * self._project.fps),) * 2
        size = self._width.value(), self._height.value()
        return replace(
            self._earlier,
            output=self._output(),
            format=self._name,
            size=None if size == self._project.size else size,
            shot=shot,
            frames=frames,
            renderer=renderer.NAMES[self.renderer.currentIndex()],
            samples=list(_EDGES)[self.edges.currentIndex()],
            shadows=self._shadows.isChecked(),
            full_detail=self.full_detail.isChecked(),
            transparent=self.transparent.isChecked(),
            shutter=float(self._shutter.value() * self.blur.isChecked()),
            blur_samples=self._blur_samples.value(),
            burn_in=tuple(name for name, box in self.burn_in.items() if box.isChecked()),
        )

    def _add_output(self) -> None:
        self.kind = Choice("What to write", _TITLES)
        self.kind.chosen.connect(self._kind_chosen)
        self._purpose = label(style="muted")
        self.file = OutputField(self._earlier.output, self._output)
        self.file.textEdited.connect(self._follow_ending)
        self._form.addRow("Format", self.kind)
        self._form.addRow("", self._purpose)
        self._form.addRow("File", self.file.with_button())

    def _add_range(self) -> None:
        shots = self._project.shots
        titles = [f"Shot {number}: {shot.name}" for number, shot in enumerate(shots, 1)]
        self.scope = Choice("One shot is exported without its transitions", ["The whole film", *titles])
        if (shot := self._earlier.shot) is not None and shot < len(shots):
            self.scope.setCurrentIndex(shot + 1)
        self.scope.chosen.connect(self._reset_range)
        self.first = _spin(0, 0, 0, "The first frame")
        self.last = _spin(0, 0, 0, "The last frame, which is included")
        self.first.valueChanged.connect(self.last.setMinimum)
        for end in self.first, self.last:
            end.valueChanged.connect(self._show_length)
        self._length = label(style="muted")
        self._form.addRow("Export", self.scope)
        self._form.addRow(
            "Frames", side_by_side(self.first, label("to"), self.last, self._length, None, spacing=6)
        )

    def _add_picture(self) -> None:
        earlier, form = self._earlier, self._form
        size = earlier.size or self._project.size
        self._width, self._height = (_spin(side, 1, LARGEST_PICTURE, "Pixels") for side in size)
        self._width.setToolTip("Pixels. The height follows, so that the picture keeps its shape")
        wide, high = self._project.size
        self._width.valueChanged.connect(lambda width: self._height.setValue(round(width * high / wide)))
        self.transparent = _switch(
            "Transparent background", "Write alpha, if the format holds it", earlier.transparent
        )
        self.renderer = Choice(
            "What draws the pictures", [_RENDERER_TITLES[name] for name in renderer.NAMES], 14
        )
        self.renderer.setCurrentIndex(renderer.NAMES.index(earlier.renderer))
        self.edges = Choice("Anti-aliasing. Finer takes longer", list(_EDGES.values()), 14)
        self.edges.setCurrentIndex(list(_EDGES).index(earlier.samples))
        self._shadows = _switch("Shadows", "Leaving them out is faster", earlier.shadows)
        self.full_detail = _switch(
            "Crowds in full detail", "Whole meshes and exact poses. It takes far longer", earlier.full_detail
        )
        self.blur = _switch("Shutter", "Blur what moves, as a film camera does", earlier.shutter > 0)
        self._shutter = _spin(
            round(earlier.shutter) or _USUAL_SHUTTER, 1, 360, "At 360 it is open for the whole frame"
        )
        self._shutter.setSuffix("°")
        self._blur_samples = _spin(
            earlier.blur_samples, 2, MOST_BLUR_SAMPLES, "Each takes as long as a frame without blur"
        )
        self.blur.toggled.connect(self._describe)
        self.burn_in = {
            name: _switch(name.capitalize(), f"Write the {name} on each picture", name in earlier.burn_in)
            for name in BURN_INS
        }
        form.addRow(
            "Size", side_by_side(self._width, label("×"), self._height, self.transparent, None, spacing=6)
        )
        form.addRow("Renderer", side_by_side(self.renderer, self._shadows, None, spacing=6))
        form.addRow("Edges", side_by_side(self.edges, self.full_detail, None, spacing=6))
        form.addRow(
            "Motion blur",
            side_by_side(
                self.blur, self._shutter, label("in"), self._blur_samples, label("samples"), None, spacing=6
            ),
        )
        form.addRow("Burn in", side_by_side(*self.burn_in.values(), None, spacing=16))

    @property
    def _name(self) -> str:
        return _NAMES[self.kind.currentIndex()]

    @property
    def _is_still(self) -> bool:
        return self.kind.currentIndex() == _STILL

    @property
    def _shot(self) -> int | None:
        return self.scope.currentIndex() - 1 if self.scope.currentIndex() else None

    @property
    def _origin(self) -> int:
        """The dialog counts frames as the time slider does, which need not start at 0."""
        return round(self._project.shots[self._shot or 0].start * self._project.fps)

    def _output(self) -> Path:
        """What was typed, with the ending of the chosen format."""
        path, preset = self.file.typed(), PRESETS[self._name]
        has_marks = preset is PNG and not self._is_still
        if path.suffix.lower() in preset.suffixes and (preset is not PNG or is_numbered(path) == has_marks):
            return path
        stem = path.stem if path.suffix.lower() in _ENDINGS else path.name
        stem = stem.replace("#", "") if self._is_still else stem
        return path.parent / (stem.rstrip(".#") + ".####" * has_marks + preset.suffixes[0])

    def _kind_chosen(self) -> None:
        self.file.show_path(self._output())
        if PRESETS[self._name] is PRORES_4444:
            self.transparent.setChecked(True)
        self._describe()

    def _follow_ending(self) -> None:
        path = self.file.typed()
        if path.suffix.lower() in _ENDINGS.difference(PRESETS[self._name].suffixes):
            wants_alpha = self.transparent.isChecked() and path.suffix.lower() in PRORES_4444.suffixes
            self.kind.setCurrentIndex(list(PRESETS.values()).index(preset_for(path, None, wants_alpha)))
            self._describe()

    def _describe(self) -> None:
        preset = PRESETS[self._name]
        self._purpose.setText(
            "One picture, of the frame at the playhead." if self._is_still else preset.purpose
        )
        self.transparent.setEnabled(preset.holds_alpha)
        self.transparent.setChecked(preset.holds_alpha and self.transparent.isChecked())
        for part in self.scope, self.first, self.last, self._length:
            part.setEnabled(not self._is_still)
        for field in self._shutter, self._blur_samples:
            field.setEnabled(self.blur.isChecked())

    def _reset_range(self) -> None:
        project, first = self._project, self._origin
        duration = project.duration if self._shot is None else project.shots[self._shot].duration
        last = first + frame_count(duration, project.fps) - 1
        for end, value in (self.first, first), (self.last, last):
            end.setRange(first, last)
            end.setValue(value)
        self._show_length()

    def _show_length(self) -> None:
        seconds = float((self.last.value() - self.first.value() + 1) / self._project.fps)
        self._length.setText(f"{seconds:.2f} s at {format_rate(self._project.fps)} fps")

    def _confirm(self) -> None:
        settings = self.settings()
        output, (first, last) = settings.output, settings.frames or (0, 0)
        if PRESETS[self._name] is not PNG or self._is_still or not dialogs.is_folder(output.parent):
            agreed = dialogs.may_write(self, output)
        elif present := sum(first <= number <= last for number in numbers_present(output)):
            question = f"{present} of the pictures {output.name} already exist."
            explanation = (
                "Those drawn from this project with these settings are kept. The others are replaced."
            )
            agreed = dialogs.ask(self, question, explanation, ["Continue"]) is not None
        else:
            agreed = True
        if agreed:
            self.accept()


def _switch(title: str, tip: str, checked: bool) -> QCheckBox:
    box = with_tip(QCheckBox(title), tip)
    box.setChecked(checked)
    return box


def _spin(value: int, low: int, high: int, tip: str) -> QSpinBox:
    box = with_tip(QSpinBox(minimum=low, maximum=high, value=value), tip)
    box.setMinimumWidth(70)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    return box
