"""The dialog in which shortcuts are changed."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QKeySequenceEdit, QPushButton, QVBoxLayout, QWidget

from tweenery_widgets import theme
from tweenery_widgets.command_list import CommandList
from tweenery_widgets.controls import Choice, label, side_by_side, with_tip

_ADVICE = "Choose a command with a click or Enter, then press its new key. Changes take effect at once."


class ShortcutDialog(QDialog):
    typed = Signal(str)
    """A key for the current command."""

    def __init__(self, parent: QWidget, presets: Sequence[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Shortcuts")
        self.preset = Choice("The keys that your own changes start from", presets, characters=10)
        self.commands = CommandList()
        self.field = with_tip(QKeySequenceEdit(maximumSequenceLength=1), "Click here, then press the key")
        self.field.editingFinished.connect(self._typed)
        for chosen in self.commands.tree.itemClicked, self.commands.search.returnPressed:
            chosen.connect(lambda: self.field.setFocus())
        self.reset = _button("Reset All", "Forget your own changes")
        self.remove = _button("Remove", "Leave this command without a key")
        self.take = _button("Reassign", "Take the key away from the other command")
        close = _button("Close", "Close this dialog")
        close.clicked.connect(self.accept)
        self.remark = label(wrap=True)
        self.remark.setMinimumHeight(2 * self.fontMetrics().height())
        layout = QVBoxLayout(self)
        layout.addLayout(side_by_side(label("Preset ", "muted"), self.preset, None, self.reset))
        layout.addWidget(self.commands, 1)
        layout.addLayout(side_by_side(label("New key ", "muted"), self.field, self.remove, None, close))
        layout.addLayout(last := side_by_side(self.remark, self.take))
        last.setStretch(0, 1)
        self.resize(720, 520)
        self.tell()

    def tell(self, text: str = "", conflict: bool = False) -> None:
        self.remark.setText(text or _ADVICE)
        self.remark.setStyleSheet(f"color: {theme.CHANGED if conflict else theme.MUTED}")
        self.take.setVisible(conflict)

    def _typed(self) -> None:
        if key := self.field.keySequence().toString(QKeySequence.SequenceFormat.PortableText):
            self.field.clear()
            self.commands.search.setFocus()
            self.typed.emit(key)


def _button(title: str, tip: str) -> QPushButton:
    return with_tip(QPushButton(title, autoDefault=False), tip)
