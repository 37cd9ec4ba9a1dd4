"""The window that a colour's swatch opens."""

from PySide6.QtCore import QPoint, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from tweenery_widgets.controls import label
from tweenery_widgets.dialogs import Buttons
from tweenery_widgets.form.colour_mixer import ColourMixer, palette
from tweenery_widgets.form.form import Form
from tweenery_widgets.form.rows import Section, Swatches

_PALETTE = palette("#808080")
_CLEARANCE = QPoint(8, 50)
"""Room for its frame and title bar."""


class ColourDialog(QDialog):
    mixed = Signal(str)

    def __init__(self, parent: QWidget, code: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose a Colour")
        self._corner = parent.geometry().bottomRight()
        self.form, self._complaint = Form(), label(style="muted", wrap=True)
        self.mixer = ColourMixer(code, self._changed, self._complain)
        self._show()
        buttons = Buttons(self, "OK", self.accept)
        buttons.setContentsMargins(8, 0, 6, 0)
        self._complaint.setContentsMargins(8, 0, 6, 0)
        self._layout = layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 4, 2, 8)
        layout.setSizeConstraint(QVBoxLayout.SizeConstraint.SetFixedSize)
        for part in self.form, self._complaint, buttons:
            layout.addWidget(part)
        self.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        """It stands in the window's corner, where it covers least of the views."""
        self.form.setFixedHeight(self.form.viewportSizeHint().height())  # Only now are its rows laid out.
        self._layout.activate()
        self.move(self._corner - QPoint(self.width(), self.height()) - _CLEARANCE)

    def _changed(self) -> None:
        self._show()
        self.mixed.emit(self.mixer.code)

    def _complain(self, text: str) -> None:
        self._complaint.setText(text)
        self._complaint.show()

    def _show(self) -> None:
        mixer = self.mixer
        swatches = Swatches("palette", "Palette", _PALETTE, mixer.code, mixer.choose)
        self.form.show_sections([Section("", [swatches, *mixer.picker_rows()])])
        self._complaint.hide()
