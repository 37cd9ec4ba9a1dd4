"""Asks at what scale and which way up a model comes in, and shows what that makes of its size."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from tweenery.scene.sources import UpAxis
from tweenery.values import Vector
from tweenery_widgets.controls import Choice, label, side_by_side, with_tip
from tweenery_widgets.dialogs import Buttons
from tweenery_widgets.form.arithmetic import calculate

_UNITS = {"Metres": 1.0, "Centimetres": 0.01, "Millimetres": 0.001, "Inches": 0.0254, "Feet": 0.3048}
_OTHER = "Other"
_AXES = {"Y (as it is)": UpAxis.Y, "Z": UpAxis.Z, "X": UpAxis.X}
_SMALLEST, _LARGEST = 1e-6, 1e6


class ImportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        verb: str,
        name: str,
        size: Callable[[UpAxis], Vector],
        warnings: Sequence[str],
        scale: float,
        up: UpAxis,
    ) -> None:
        """`size` gives the model's width, height and depth at scale 1."""
        super().__init__(parent)
        self.setWindowTitle(f"{verb} {name}")
        self._size = size
        self.unit = Choice("What one unit of the file is", [*_UNITS, _OTHER], characters=11)
        self.factor = with_tip(
            QLineEdit(f"{scale:.10g}"), "Every length is multiplied by this. Sums work: 1.8/172"
        )
        self.axis = Choice("Which of the file's axes points up", list(_AXES), characters=11)
        self.axis.setCurrentIndex(list(_AXES.values()).index(up))
        self.measure = label()
        self.measure.setMinimumWidth(330)
        buttons = Buttons(self, verb, self.accept)
        self._accept = buttons.confirm

        form = QFormLayout(self)
        form.addRow("Unit", side_by_side(self.unit, label("Scale"), self.factor, spacing=8))
        form.addRow("Up axis", side_by_side(self.axis, None))
        form.addRow("Size", self.measure)
        if warnings:
            report = with_tip(
                QPlainTextEdit("\n".join(warnings), readOnly=True), "What was left out or repaired"
            )
            report.setFixedHeight(110)
            form.addRow("Report", report)
        form.addRow(buttons)
        self.unit.chosen.connect(self._choose_unit)
        self.axis.chosen.connect(self._show)
        self.factor.textChanged.connect(self._show)
        self._show()
        self.factor.setFocus()
        self.factor.selectAll()

    @property
    def scale(self) -> float | None:
        """None while what is typed is no scale."""
        with suppress(ValueError):
            if _SMALLEST <= (number := calculate(self.factor.text())) <= _LARGEST:
                return number
        return None

    @property
    def up(self) -> UpAxis:
        return _AXES[self.axis.currentText()]

    def _choose_unit(self) -> None:
        if (metres := _UNITS.get(self.unit.currentText())) is not None:
            self.factor.setText(f"{metres:g}")
        self.factor.selectAll()

    def _show(self) -> None:
        scale = self.scale
        self._accept.setEnabled(scale is not None)
        named = (name for name, metres in _UNITS.items() if scale and math.isclose(metres, scale))
        self.unit.setCurrentText(next(named, _OTHER))
        self.measure.setText(
            "The scale must be a number from a millionth to a million."
            if scale is None
            else size_in_words([side * scale for side in self._size(self.up)])
        )


def size_in_words(sides: Sequence[float]) -> str:
    wide, high, deep = (f"{float(f'{side:.3g}') if side > 1e-6 * max(sides) else 0:g} m" for side in sides)
    return f"{wide} wide, {high} high, {deep} deep"
