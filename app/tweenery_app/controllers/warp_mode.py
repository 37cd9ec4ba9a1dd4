"""What the Bend and Warp tool and the Pull tool share: the shape in hand, its mirror, and their wires."""

import numpy as np
from PySide6.QtGui import QPainter

from tweenery.edit.clay import Clay, clay_of
from tweenery.scene.parts import owner_of
from tweenery.spatial import transforms
from tweenery.values import Floats
from tweenery_app.controllers.modes import Mode
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets import theme
from tweenery_widgets.form.rows import Options, Row
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.cage_drawing import KnobDrawing, Wire
from tweenery_widgets.viewport.gizmo import Tool
from tweenery_widgets.viewport.trail_drawing import projected

WARP_TOOLS = Tool.DEFORM, Tool.PULL

_MIRRORS = None, 0, 1, 2
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])


class WarpMode(Mode):
    def __init__(self, editor: Editor, view: WorkingView, tool: Tool) -> None:
        super().__init__(editor, view, tool)
        self._name = tool
        self._clay: Clay | None = None

    def drawings(self) -> list[Wire | KnobDrawing]:
        raise NotImplementedError

    def paint(self, painter: QPainter) -> None:
        for drawing in self.drawings():
            drawing.paint(painter)

    def switched(self) -> None:
        self._clay = None
        nodes, active = self.editor.shot.nodes, self.editor.active
        if self.is_on and active is not None and (owner := owner_of(nodes, active)) is not None:
            self.editor.select([owner])
        self.view.show_sign(self._name, self if self.is_on else None)

    def click(self, press: Pointer) -> None:
        if (hit := self.view.picker().face_at(press.at)) is not None:
            self.editor.select([hit.node])

    def clay(self, node: int | None) -> Clay | None:
        self._clay = clay_of(self.editor.frame, node, self._clay)
        return self._clay

    def pixels(self, place: Floats, points: Floats) -> Floats:
        return projected(self.view.viewpoint(), transforms.apply(place, points))

    def set_mirror(self, axis: int | None) -> None:
        self.editor.set_tools(mirror=axis)

    def mirror_row(self, axis: int | None) -> Row:
        return Options(
            "warp mirror",
            "Mirror",
            ["Off", "Across X", "Across Y", "Across Z"],
            _MIRRORS.index(axis),
            lambda index: self.set_mirror(_MIRRORS[index]),
            tip="Do the same on the other side of the shape's middle",
        )

    def mirror_wires(self, clay: Clay, axis: int | None) -> list[Wire]:
        if (mirror := clay.mirror(axis)) is None:
            return []
        corners = clay.box.mean(0) + np.insert(_SQUARE, mirror.axis, 0, 1) * np.ptp(clay.box, axis=0) * 0.6
        corners[:, mirror.axis] = mirror.at
        pixels = self.pixels(clay.place(self.editor.frame), corners)
        return [Wire(pixels, theme.AXES[mirror.axis], faint=True, dashed=True)]
