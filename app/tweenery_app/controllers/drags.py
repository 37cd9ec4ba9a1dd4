"""From a widget's presses, moves and releases to clicks and drags."""

import math
from collections.abc import Callable
from typing import Protocol

import numpy as np
from PySide6.QtCore import QObject, SignalInstance

from tweenery.errors import EditError
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.values import Floats
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.key_editor.plot import TimePlot
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.canvas import Decoration
from tweenery_widgets.viewport.decorations import SelectionBox

_CLICK = 3.0
"""Pixels that the mouse may move in a click."""


class Drag(Protocol):
    def move(self, pointer: Pointer) -> None: ...
    def finish(self, pointer: Pointer) -> None: ...
    def cancel(self) -> None: ...


class Pointed(Protocol):
    @property
    def pressed(self) -> SignalInstance: ...
    @property
    def moved(self) -> SignalInstance: ...
    @property
    def released(self) -> SignalInstance: ...
    @property
    def left(self) -> SignalInstance: ...
    @property
    def escaped(self) -> SignalInstance: ...


class Dragging(QObject):
    """A press that moves chooses one drag, which gets all that follows until the release."""

    def __init__(self, editor: Editor, window: MainWindow, widget: Pointed, parent: QObject) -> None:
        super().__init__(parent)
        self.editor, self.show_hint = editor, window.hint.setText
        self.press: Pointer | None = None
        self.drag: Drag | None = None
        widget.pressed.connect(self._pressed)
        widget.moved.connect(self._moved)
        widget.released.connect(self._released)
        widget.escaped.connect(self.escape)
        widget.left.connect(window.show_idle_hint)
        editor.shot_changed.connect(self.leave_shot)

    def chosen_drag(self, press: Pointer) -> Drag | None:
        raise NotImplementedError

    def click(self, press: Pointer) -> None:
        raise NotImplementedError

    def hover(self, pointer: Pointer) -> None:
        raise NotImplementedError

    def end(self) -> None:
        self.press = self.drag = None

    def escape(self) -> None:
        self.cancel()

    def leave_shot(self) -> None:
        self.cancel()

    def cancel(self) -> None:
        drag = self.drag
        self.end()
        if drag is not None:
            drag.cancel()

    def _pressed(self, pointer: Pointer) -> None:
        if self.press is None or self.press.button == pointer.button:
            self.cancel()
            self.editor.about_to_change.emit()
            self.press = pointer

    def _moved(self, pointer: Pointer) -> None:
        if self.press is not None and not pointer.held:  # The release went to a dialog that opened meanwhile.
            self.cancel()
        if self.press is None:
            self.hover(pointer)
            return
        try:
            if self.drag is None and math.dist(pointer.at, self.press.at) > _CLICK:
                self.drag = self.chosen_drag(self.press)
            if self.drag is not None:
                self.drag.move(pointer)
        except EditError as error:
            self.cancel()
            self.editor.refused.emit(str(error))

    def _released(self, pointer: Pointer) -> None:
        press, drag = self.press, self.drag
        if press is None or pointer.button != press.button:
            return
        self.end()
        if drag is None:
            self.click(press)
        else:
            drag.finish(pointer)
        self.hover(pointer)


class EditDrag:
    """The part of a drag that makes it one undo step."""

    def __init__(self, editor: Editor, name: str) -> None:
        self.gesture = editor.document.begin(name)

    def finish(self, pointer: Pointer) -> None:
        self.gesture.commit()

    def cancel(self) -> None:
        self.gesture.cancel()


class BoxDrag:
    """`show` paints the box. `done` is given the press and the release."""

    def __init__(
        self, press: Pointer, show: Callable[[Decoration], None], done: Callable[[Pointer, Pointer], None]
    ) -> None:
        self._press, self._show, self._done = press, show, done

    def move(self, pointer: Pointer) -> None:
        self._show(SelectionBox(self._press.at, pointer.at))

    def finish(self, pointer: Pointer) -> None:
        self._done(self._press, pointer)

    def cancel(self) -> None:
        pass


class Scrub:
    def __init__(self, editor: Editor, plot: TimePlot) -> None:
        self._editor, self._plot = editor, plot

    def move(self, pointer: Pointer) -> None:
        self._editor.go_to(round(float(self._plot.time_at(pointer.at[0])) * self._editor.project.fps))

    def finish(self, pointer: Pointer) -> None:
        pass

    def cancel(self) -> None:
        pass


def offset_across(viewpoint: Viewpoint, point: Floats, press: Pointer, pointer: Pointer) -> Floats:
    """In the world, across the view at a point's depth. With Shift, along the axis that runs most so."""
    to_world = viewpoint.matrix[:3, :2] * (1, -1) * viewpoint.metres_per_pixel(point)
    pixels = np.subtract(pointer.at, press.at)
    offset: Floats = to_world @ pixels
    if pointer.shift:
        seen = np.linalg.pinv(to_world).T
        lengths = np.linalg.norm(seen, axis=1)
        axis = np.abs(seen @ pixels / np.where(lengths > 0.2 * lengths.max(), lengths, np.inf)).argmax()
        offset = np.eye(3)[axis] * (seen[axis] @ pixels) / lengths[axis] ** 2
    return offset
