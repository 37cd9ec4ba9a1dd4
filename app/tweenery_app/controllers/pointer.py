"""What the mouse does in a view. A press chooses one drag, which gets all that follows until the release."""

import math
from typing import Protocol

from PySide6.QtCore import QObject, Qt, QTimer

from tweenery_app.controllers.gizmo_drag import GizmoDrag
from tweenery_app.controllers.scene_view import Navigation, SceneView
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.viewport.canvas import Pointer
from tweenery_widgets.viewport.decorations import AxisWidget, SelectionBox
from tweenery_widgets.viewport.gizmo import Handle, Part

_Button = Qt.MouseButton
_CLICK = 3.0
"""Pixels that the mouse may move in a click."""
_DEGREES_PER_PIXEL = 0.4
_WHEEL_STEP = 0.85

IDLE_HINT = "Space: play · Click a node to select it · S: set key · F1: all keys"
_NAVIGATING = "Alt+drag or middle drag: orbit · Alt+middle drag: pan · Wheel: dolly"
_HINTS = {
    Part.ARROW: "Drag: move along this axis · Ctrl: snap · Esc: cancel",
    Part.PLANE: "Drag: move in this plane · Ctrl: snap · Esc: cancel",
    Part.RING: "Drag round the ring: turn, as many times as you like · Ctrl: snap · Esc: cancel",
    Part.BALL: "Drag: turn freely · Shift+drag: move · Esc: cancel",
    Part.STRETCH: "Drag: scale along this axis · Ctrl: snap · Esc: cancel",
    Part.GROW: "Drag sideways: scale evenly · Ctrl: snap · Esc: cancel",
}


class Drag(Protocol):
    def move(self, pointer: Pointer) -> None: ...
    def finish(self, pointer: Pointer) -> None: ...
    def cancel(self) -> None: ...


class PointerTools(QObject):
    def __init__(self, editor: Editor, window: MainWindow, view: SceneView) -> None:
        super().__init__(view)
        self._editor, self._view, self._hint = editor, view, window.hint
        self._press: Pointer | None = None
        self._drag: Drag | None = None
        self._wheeling: Navigation | None = None
        self._wheel_timer = QTimer(self, singleShot=True, interval=300)
        self._wheel_timer.timeout.connect(self._end_wheeling)
        canvas = view.canvas
        canvas.pressed.connect(self._pressed)
        canvas.moved.connect(self._moved)
        canvas.released.connect(self._released)
        canvas.wheeled.connect(self._wheeled)
        canvas.escaped.connect(self._cancel)
        canvas.left.connect(self._left)
        editor.opened.connect(self._cancel)
        editor.about_to_change.connect(self._end_wheeling)

    def _pressed(self, pointer: Pointer) -> None:
        if self._press is not None and self._press.button != pointer.button:
            return
        self._cancel()  # A release can get lost, when a dialog opens during a drag.
        self._end_wheeling()
        self._press = pointer

    def _moved(self, pointer: Pointer) -> None:
        if self._press is None:
            self._hover(pointer)
            return
        if self._drag is None and math.dist(pointer.at, self._press.at) > _CLICK:
            self._drag = self._chosen_drag(self._press)
            self._view.dragging = self._drag is not None
        if self._drag is not None:
            self._drag.move(pointer)

    def _released(self, pointer: Pointer) -> None:
        press, drag = self._press, self._drag
        if press is None or pointer.button != press.button:
            return
        self._end()
        if drag is not None:
            drag.finish(pointer)
        elif press.button == _Button.LeftButton and not press.alt:
            self._click(press)
        self._hover(pointer)

    def _cancel(self) -> None:
        if (drag := self._drag) is not None:
            drag.cancel()
        self._end()

    def _end(self) -> None:
        self._press = self._drag = None
        self._view.dragging = False
        self._view.redecorate()

    def _chosen_drag(self, press: Pointer) -> Drag | None:
        view = self._view
        if press.alt or press.button != _Button.LeftButton:
            navigation = view.navigate()
            return (
                None
                if navigation is None
                else _NavigationDrag(navigation, press, view.canvas.picture_size[1])
            )
        if (
            isinstance(view, WorkingView)
            and (gizmo := view.gizmo())
            and (handle := gizmo.handle_at(press.at))
        ):
            view.hot = handle
            return GizmoDrag(self._editor, view, gizmo, handle, press)
        return _BoxDrag(self._editor, view, press)

    def _click(self, press: Pointer) -> None:
        view, selection = self._view, self._editor.selection
        if (
            isinstance(view, WorkingView)
            and (side := AxisWidget(view.viewpoint()).side_at(press.at)) is not None
        ):
            view.look_from(side)
            return
        handle, node = self._handle_at(press), view.picker().at(press.at)
        if handle is not None and (node is None or handle.part is not Part.BALL) and not press.shift:
            return
        if press.shift or press.control:
            added = [] if node is None or node in selection else [node]
            self._editor.select([*(other for other in selection if other != node), *added])
        else:
            self._editor.select([] if node is None else [node])

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        gizmo = self._view.gizmo() if isinstance(self._view, WorkingView) else None
        return None if gizmo is None else gizmo.handle_at(pointer.at)

    def _hover(self, pointer: Pointer) -> None:
        view, handle = self._view, self._handle_at(pointer)
        if not isinstance(view, WorkingView):
            self._hint.setText(f"Moves the shot's camera. {_NAVIGATING} · K: key it")
            return
        self._hint.setText(
            _HINTS[handle.part]
            if handle
            else f"Click or drag: select · Shift: add · {_NAVIGATING} · F: frame"
        )
        if handle != view.hot:
            view.hot = handle
            view.redecorate()

    def _left(self) -> None:
        self._hint.setText(IDLE_HINT)
        if isinstance(self._view, WorkingView) and self._drag is None:
            self._view.hot = None
            self._view.redecorate()

    def _wheeled(self, notches: float) -> None:
        if self._press is None and (navigation := self._wheeling or self._view.navigate()):
            navigation.go(navigation.orbit.dollied(_WHEEL_STEP**notches))
            self._wheeling = navigation
            self._wheel_timer.start()

    def _end_wheeling(self) -> None:
        """A run of notches is one undo step."""
        if (navigation := self._wheeling) is not None:
            self._wheeling = None
            navigation.finish()


class _NavigationDrag:
    def __init__(self, navigation: Navigation, press: Pointer, picture_height: float) -> None:
        self._navigation, self._press, self._height = navigation, press, picture_height

    def move(self, pointer: Pointer) -> None:
        press, start = self._press, self._navigation.start
        right, down = pointer.at[0] - press.at[0], pointer.at[1] - press.at[1]
        if press.control or (press.alt and press.button == _Button.RightButton):
            orbit = start.dollied(math.exp(-(right + down) / 200))
        elif press.shift or (press.alt and press.button == _Button.MiddleButton):
            orbit = start.panned(-right / self._height, down / self._height)
        else:
            orbit = start.turned(-right * _DEGREES_PER_PIXEL, -down * _DEGREES_PER_PIXEL)
        self._navigation.go(orbit)

    def finish(self, pointer: Pointer) -> None:
        self._navigation.finish()

    def cancel(self) -> None:
        self._navigation.cancel()


class _BoxDrag:
    def __init__(self, editor: Editor, view: SceneView, press: Pointer) -> None:
        self._editor, self._view, self._press = editor, view, press

    def move(self, pointer: Pointer) -> None:
        self._view.redecorate(SelectionBox(self._press.at, pointer.at))

    def finish(self, pointer: Pointer) -> None:
        kept = self._editor.selection if self._press.shift or self._press.control else ()
        self._editor.select([*kept, *self._view.picker().within(self._press.at, pointer.at)])

    def cancel(self) -> None:
        pass
