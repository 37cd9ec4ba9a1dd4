"""A round brush for a mode: it takes the faces that are seen under it."""

from collections.abc import Callable

from PySide6.QtCore import Qt

from tweenery.render.face_map import FaceMap, SeenFaces
from tweenery_app.controllers.modes import Mode
from tweenery_widgets import theme
from tweenery_widgets.form.rows import Numbers, Phase, Scale
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.decorations import BrushCircle

Touched = dict[int, SeenFaces]
"""By node."""

_TIP = 0.75
"""Pixels: enough to reach the middle of one from its corner."""


class FaceBrush:
    def __init__(self, mode: Mode) -> None:
        self._mode, self._view = mode, mode.view
        self.radius = 16.0
        """Pixels."""
        self.colour = theme.TEXT
        """Of its circle."""
        self._view.canvas.left.connect(self.hide)
        self._view.canvas.pressed.connect(self._pressed)
        mode.changed.connect(self.hide)

    def show(self, pointer: Pointer) -> None:
        self._view.show_sign("brush", BrushCircle(pointer.at, self.radius, self.colour))

    def hide(self) -> None:
        self._view.show_sign("brush", None)

    def row(self) -> Numbers:
        """For the mode's sections."""
        scale = Scale(0.5, 1, 300, " px", whole=True)
        return Numbers("brush size", "Radius", [self.radius], scale, self._resize, tip="Of the brush")

    def dab(self, press: Pointer) -> Touched:
        return FaceMap(self._view.picker()).under(press.at, press.at, self.radius)

    def stroke(
        self,
        press: Pointer,
        touch: Callable[[Touched], object],
        end: Callable[[bool], object],
        is_fine: bool = False,
    ) -> "Stroke":
        """`touch` is given the faces along each stretch. `end` is told whether to keep the stroke.

        A fine stroke has no circle, and takes only what the mouse's own tip passes over.
        """
        return Stroke(None if is_fine else self, FaceMap(self._view.picker()), press, touch, end)

    def _resize(self, _: int, radius: float, phase: Phase) -> None:
        self.radius = radius
        if phase is not Phase.UNDER_WAY:
            self._mode.changed.emit()

    def _pressed(self, press: Pointer) -> None:
        """The other buttons move the view."""
        if press.alt or press.button != Qt.MouseButton.LeftButton:
            self.hide()


class Stroke:
    """It goes by the scene as it was at the press, so what it does to the faces cannot move them."""

    def __init__(
        self,
        brush: FaceBrush | None,
        faces: FaceMap,
        press: Pointer,
        touch: Callable[[Touched], object],
        end: Callable[[bool], object],
    ) -> None:
        self._brush, self._faces, self._last, self._touch, self._end = brush, faces, press.at, touch, end

    def move(self, pointer: Pointer) -> None:
        start, self._last = self._last, pointer.at
        if self._brush is not None:
            self._brush.show(pointer)
        self._touch(self._faces.under(start, pointer.at, _TIP if self._brush is None else self._brush.radius))

    def finish(self, pointer: Pointer) -> None:
        self._end(True)

    def cancel(self) -> None:
        self._end(False)
