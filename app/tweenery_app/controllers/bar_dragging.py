"""What the mouse has in common on strips, sounds and shots: bars that are moved and trimmed."""

from typing import NamedTuple, Protocol

from PySide6.QtCore import QObject, Qt

from tweenery_app.controllers.drags import Dragging
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.key_editor.plot import TimePlot
from tweenery_widgets.pointer import Point, Pointer


class BarHit(Protocol):
    @property
    def side(self) -> int | None: ...


class BarHints(NamedTuple):
    empty: str
    middle: str
    end: str


class BarDragging(Dragging):
    def __init__(
        self, editor: Editor, window: MainWindow, plot: TimePlot, parent: QObject, hints: BarHints
    ) -> None:
        super().__init__(editor, window, plot, parent)
        self._viewport, self._hints = plot.viewport(), hints

    def bar_at(self, at: Point) -> BarHit | None:
        raise NotImplementedError

    def hover(self, pointer: Pointer) -> None:
        hit, hints = self.bar_at(pointer.at), self._hints
        is_on_end = hit is not None and hit.side is not None
        self.show_hint(hints.empty if hit is None else hints.end if is_on_end else hints.middle)
        self._viewport.setCursor(Qt.CursorShape.SizeHorCursor if is_on_end else Qt.CursorShape.ArrowCursor)
