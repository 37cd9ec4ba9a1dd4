"""What the mouse does in a view: navigating, selecting, and choosing among the other drags."""

import math
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer

from tweenery.scene.bones import is_joint
from tweenery_app.binding import MOUSE
from tweenery_app.controllers import mouse_steering, reach_drags
from tweenery_app.controllers.bindings import Bindings
from tweenery_app.controllers.drags import BoxDrag, Drag, Dragging
from tweenery_app.controllers.gizmo_drag import GizmoDrag
from tweenery_app.controllers.modes import Mode
from tweenery_app.controllers.path_drags import PathDrags
from tweenery_app.controllers.scene_view import Navigation, SceneView
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_app.window import MainWindow
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.decorations import AxisWidget
from tweenery_widgets.viewport.gizmo import Handle, Part

_Button = Qt.MouseButton
_DEGREES_PER_PIXEL = 0.4
_WHEEL_STEP = 0.85

_HINTS = {
    Part.ARROW: "Drag: move along this axis · Ctrl: snap · Esc: cancel",
    Part.PLANE: "Drag: move in this plane · Ctrl: snap · Esc: cancel",
    Part.RING: "Drag round the ring: turn, as many times as you like · Ctrl: snap · Esc: cancel",
    Part.BALL: "Drag: turn freely · Shift+drag: move · Esc: cancel",
    Part.STRETCH: "Drag: scale along this axis · Shift: squash and stretch · Ctrl: snap · Esc: cancel",
    Part.GROW: "Drag sideways: scale evenly · Ctrl: snap · Esc: cancel",
}


class PointerTools(Dragging):
    """A mode comes first, then the gizmo, then paths, then the gizmo's ball, then steering or selecting."""

    def __init__(
        self,
        editor: Editor,
        window: MainWindow,
        view: SceneView,
        bindings: Bindings | None = None,
        paths: PathDrags | None = None,
        modes: Sequence[Mode] = (),
    ) -> None:
        canvas = view.canvas
        super().__init__(editor, window, canvas, view)
        self._view, self._paths = view, paths
        self._bindings, self._modes = bindings, modes
        self._wheeling: Navigation | None = None
        self._wheel_timer = QTimer(self, singleShot=True, interval=300)
        self._wheel_timer.timeout.connect(self._end_wheeling)
        canvas.wheeled.connect(self._wheeled)
        canvas.left.connect(self._left)
        editor.about_to_change.connect(self._end_wheeling)
        if paths is not None:
            canvas.double_clicked.connect(paths.double_click)

    def end(self) -> None:
        super().end()
        self._view.dragging = False
        self._view.redecorate()

    def escape(self) -> None:
        if (mode := self._mode) is not None and self.press is None:
            mode.finish()
        super().escape()

    def chosen_drag(self, press: Pointer) -> Drag | None:
        view, handle = self._view, self._handle_at(press)
        view.dragging = True
        if press.alt or press.button != _Button.LeftButton:
            navigation = view.navigate()
            return (
                None
                if navigation is None
                else _NavigationDrag(navigation, press, view.canvas.picture_size[1])
            )
        if (mode := self._mode) is not None:
            return mode.chosen_drag(press)
        if isinstance(view, WorkingView) and (swivel := reach_drags.pole_drag(view, press)):
            return swivel
        if isinstance(view, WorkingView) and handle and (gizmo := view.gizmo()):
            view.hot = handle
            return GizmoDrag(self.editor, view, gizmo, handle, press)
        on_path = None if self._paths is None else self._paths.chosen_drag(press)
        if on_path is None and self._bindings is not None and self._steers:
            steered, metaphor = self._bindings.take_hold(MOUSE), self._bindings[MOUSE].metaphor
            return (
                None
                if steered is None
                else mouse_steering.SteeringDrag(steered, metaphor, press, view.canvas.picture_size)
            )
        if on_path is None and isinstance(view, WorkingView) and (grabbed := reach_drags.grab(view, press)):
            return grabbed
        return on_path or BoxDrag(press, view.redecorate, self._boxed)

    def click(self, press: Pointer) -> None:
        view, selection = self._view, self.editor.selection
        if press.button != _Button.LeftButton or press.alt:
            return
        if (
            isinstance(view, WorkingView)
            and (side := AxisWidget(view.viewpoint()).side_at(press.at)) is not None
        ):
            view.look_from(side)
            return
        if (mode := self._mode) is not None:
            mode.click(press)
            return
        if self._paths is not None and self._paths.click(press):
            return
        handle, node = self._handle_at(press), view.picker().at(press.at)
        on_bone = node is not None and is_joint(
            self.editor.shot.nodes, node
        )  # Handles cover a limb's others.
        if (
            handle is not None
            and (node is None or handle.part is not Part.BALL)
            and not (press.shift or on_bone)
        ):
            return
        if press.shift or press.control:
            added = [] if node is None or node in selection else [node]
            self.editor.select([*(other for other in selection if other != node), *added])
        else:
            self.editor.select([] if node is None else [node])

    def hover(self, pointer: Pointer) -> None:
        if (mode := self._mode) is not None:
            self.show_hint(mode.hover(pointer))
            return
        view, handle = self._view, self._handle_at(pointer)
        plain = mouse_steering.HINT if self._steers else view.hint()
        if isinstance(view, WorkingView) and reach_drags.is_on_pole(view, pointer.at):
            handle, plain = None, reach_drags.POLE_HINT
        self.show_hint(_HINTS[handle.part] if handle else self._path_hint(pointer) or plain)
        if isinstance(view, WorkingView) and handle != view.hot:
            view.hot = handle
            view.redecorate()

    @property
    def _mode(self) -> Mode | None:
        return next((mode for mode in self._modes if mode.is_on), None)

    @property
    def _steers(self) -> bool:
        return self._bindings is not None and self._bindings.is_mouse_steering

    def _path_hint(self, pointer: Pointer) -> str | None:
        return None if self._paths is None else self._paths.hint(pointer.at)

    def _handle_at(self, pointer: Pointer) -> Handle | None:
        gizmo = self._view.gizmo() if isinstance(self._view, WorkingView) else None
        handle = None if gizmo is None else gizmo.handle_at(pointer.at)
        return (
            None if handle is not None and handle.part is Part.BALL and self._path_hint(pointer) else handle
        )

    def _boxed(self, press: Pointer, release: Pointer) -> None:
        kept = self.editor.selection if press.shift or press.control else ()
        self.editor.select([*kept, *self._view.picker().within(press.at, release.at)])

    def _left(self) -> None:
        if isinstance(self._view, WorkingView) and self.drag is None:
            self._view.hot = None
            self._view.redecorate()

    def _wheeled(self, notches: float) -> None:
        if self.press is None and (navigation := self._wheeling or self._view.navigate()):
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
        self._last = press.at

    def move(self, pointer: Pointer) -> None:
        press, start = self._press, self._navigation.orbit
        right, down = pointer.at[0] - self._last[0], pointer.at[1] - self._last[1]
        self._last = pointer.at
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
