"""Gives one panel or view most of the window for a while, and puts everything back."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from PySide6.QtCore import QByteArray, QObject, Qt, Signal
from PySide6.QtWidgets import QDockWidget, QMainWindow, QWidget

from tweenery_widgets.viewport.pane import Pane, Panes

_SHARES = {Qt.Orientation.Horizontal: 0.6, Qt.Orientation.Vertical: 0.54}
"""Of the window, for a panel. The views keep the rest, to show what an edit does and any notice."""


@dataclass(frozen=True)
class _Layout:
    panels: QByteArray
    views: QByteArray
    hidden_views: list[Pane]


class Enlarging(QObject):
    changed = Signal(bool)
    """Whether something is enlarged now."""

    def __init__(self, window: QMainWindow, panes: Panes, docks: list[QDockWidget]) -> None:
        """A panel that is not among `docks` stays as it is."""
        super().__init__(window)
        self._window, self._splitter, self._docks = window, panes.splitter, docks
        self._views = panes.findChildren(Pane)
        self._before: _Layout | None = None

    @property
    def is_on(self) -> bool:
        return self._before is not None

    def toggle(self) -> None:
        """With the mouse over neither a panel nor a view, it goes by the keyboard."""
        if self.is_on:
            self.put_back()
            return
        areas: list[QWidget] = [*self._views, *self._docked()]
        pointed = [area for area in areas if area.underMouse()]
        focused = [area for area in areas if area.isAncestorOf(self._window.focusWidget() or self._window)]
        self.enlarge([*pointed, *focused, *areas][0])

    def enlarge(self, area: QWidget) -> None:
        self.put_back()
        window, views = self._window, self._views
        if area.window() is not window:
            area.window().show()  # It floats, and has a size of its own.
            area.window().raise_()
            return
        hidden = [view for view in views if view.isHidden()]
        self._before = _Layout(window.saveState(), self._splitter.saveState(), hidden)
        area.show()
        kept = [area, *window.tabifiedDockWidgets(area)] if isinstance(area, QDockWidget) else [area]
        with self._keeping_the_keyboard():
            for other in *self._docked(), *(views if area in views else ()):
                if other not in kept:
                    other.hide()
        if isinstance(area, QDockWidget):
            area.raise_()
            self._widen(area)
        self.changed.emit(True)

    def put_back(self) -> None:
        if (before := self._before) is None:
            return
        self._before = None
        for view in self._views:
            view.setHidden(view in before.hidden_views)
        with self._keeping_the_keyboard():
            self._window.restoreState(before.panels)
        self._splitter.restoreState(before.views)
        self.changed.emit(False)

    @contextmanager
    def _keeping_the_keyboard(self) -> Iterator[None]:
        """Qt would hand it from a hidden widget to the next field, which would swallow the shortcuts."""
        focused = self._window.focusWidget()
        yield
        (focused if focused is not None and focused.isVisible() else self._window).setFocus()

    def _docked(self) -> list[QDockWidget]:
        return [dock for dock in self._docks if dock.window() is self._window]

    def _widen(self, dock: QDockWidget) -> None:
        window, sides = self._window, Qt.DockWidgetArea
        if window.dockWidgetArea(dock) in (sides.LeftDockWidgetArea, sides.RightDockWidgetArea):
            way, room = Qt.Orientation.Horizontal, window.width()
        else:
            way, room = Qt.Orientation.Vertical, window.height()
        window.resizeDocks([dock], [round(room * _SHARES[way])], way)
