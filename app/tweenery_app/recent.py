"""The list of files that were last opened or saved."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu

from tweenery_widgets.controls import plain_title

_KEY = "files/recent"
_LENGTH = 10


class RecentFiles:
    def __init__(self, preferences: QSettings, menu: QMenu, open_file: Callable[[Path], None]) -> None:
        self._preferences, self._menu, self._open = preferences, menu, open_file
        self._fill_menu()

    @property
    def paths(self) -> list[Path]:
        """Newest first."""
        self._preferences.sync()  # Another editor may have added to it.
        stored = self._preferences.value(_KEY)
        return [
            Path(text) for text in (stored if isinstance(stored, list) else [stored]) if isinstance(text, str)
        ]

    @property
    def folder(self) -> Path:
        return next((path.parent for path in self.paths if path.parent.is_dir()), Path.cwd())

    def add(self, path: Path) -> None:
        self._preferences.setValue(
            _KEY, [str(entry) for entry in dict.fromkeys([path, *self.paths])][:_LENGTH]
        )
        self._fill_menu()

    def _fill_menu(self) -> None:
        for action in self._menu.actions():
            self._menu.removeAction(action)
            action.deleteLater()  # It may be the one that is running.
        for path in self.paths:
            self._menu.addAction(plain_title(f"{path.name}   ({path.parent})"), partial(self._open, path))
        self._menu.setEnabled(bool(self.paths))
