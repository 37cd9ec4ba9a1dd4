"""File > Stream Panel. Nothing of it is loaded or built until it is first opened."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings

from tweenery_app.controllers.publishing import Publishing
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow

if TYPE_CHECKING:
    from tweenery_app.controllers.stream_board import StreamBoard


class StreamPanel:
    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        publishing: Publishing,
        preferences: QSettings,
        renderer: str,
    ) -> None:
        self._parts = editor, window, publishing, preferences, renderer
        self.built: StreamBoard | None = None
        window.commands.bind("file.stream", self._open)

    def close(self) -> None:
        if self.built is not None:
            self.built.board.close()

    def _open(self) -> None:
        from tweenery_app.controllers.stream_board import StreamBoard

        self.built = self.built or StreamBoard(*self._parts)
        self.built.board.show()
        self.built.board.raise_()
        self.built.board.activateWindow()  # Some window managers do not give a tool window the keyboard.
