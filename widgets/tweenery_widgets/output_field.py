"""Where an export goes: a path to type, or to browse for."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton

from tweenery_widgets import dialogs
from tweenery_widgets.controls import side_by_side, with_tip


class OutputField(QLineEdit):
    def __init__(self, earlier: Path, completed: Callable[[], Path]) -> None:
        """`completed` gives what is typed, with the ending of the chosen format."""
        super().__init__(str(earlier))
        self.setToolTip("Where to write it")
        self.setMinimumWidth(380)
        self._earlier, self._completed = earlier, completed

    def with_button(self) -> QHBoxLayout:
        browse = with_tip(QPushButton("Browse…", autoDefault=False), "Choose the folder and the name")
        browse.clicked.connect(self._browse)
        return side_by_side(self, browse, spacing=6)

    def typed(self) -> Path:
        """A name without a folder lies beside the earlier file."""
        typed = Path(self.text().strip() or self._earlier)
        return self._earlier.parent / (typed.expanduser() if typed.parts[:1] == ("~",) else typed)

    def show_path(self, path: Path) -> None:
        self.setText(str(path))

    def _browse(self) -> None:
        path, title = self._completed(), self.window().windowTitle()
        if chosen := dialogs.file_to_save(self, title, path, path.suffix[1:].upper(), confirm=False):
            self.show_path(chosen)
