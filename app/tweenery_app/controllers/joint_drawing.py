"""The Draw Joints tool: a click adds a joint to the selected one, and a drag moves a joint alone."""

import numpy as np

from tweenery.edit.joints import add_joint, move_joint
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.scene.bones import is_joint
from tweenery.values import Floats
from tweenery_app.controllers.drags import Drag, EditDrag
from tweenery_app.controllers.modes import Mode, MovingClick
from tweenery_app.controllers.working_view import WorkingView
from tweenery_app.editor import Editor
from tweenery_widgets.node_names import node_title
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.viewport.decorations import Caption, RubberBand
from tweenery_widgets.viewport.gizmo import Tool

_ON_JOINT = "Click: go on from this joint · Drag: move it without its children · Enter or Esc: finish"
_ADDING = (
    "Click: add a joint, in the middle of a shape · Shift: at the depth of the last · Enter or Esc: finish"
)


class JointDrawing(Mode):
    def __init__(self, editor: Editor, view: WorkingView) -> None:
        super().__init__(editor, view, Tool.JOINTS)
        self._chain: list[int] = []
        """From the joint that was added last up to the top, so that undo can step back along it."""
        editor.project_changed.connect(self._step_back)
        editor.selection_changed.connect(self._show_advice)
        view.canvas.wheeled.connect(lambda: view.show_sign("band", None))
        view.canvas.pressed.connect(lambda: view.show_sign("band", None))
        view.canvas.left.connect(lambda: view.show_sign("band", None))

    def hover(self, pointer: Pointer) -> str:
        view, last = self.view, self._last_point()
        joint, viewpoint = view.picker().joint_at(pointer.at), view.viewpoint()
        if joint is not None:
            view.show_sign(
                "band", RubberBand(None, _pixel(viewpoint, self.editor.frame.matrix(joint)[:3, 3]))
            )
            return _ON_JOINT
        in_sight = last is not None and viewpoint.depth(last) > viewpoint.depth_range[0]
        view.show_sign(
            "band", RubberBand(_pixel(viewpoint, last) if last is not None and in_sight else None, pointer.at)
        )
        return _ADDING

    def click(self, press: Pointer) -> None:
        editor, picker, last = self.editor, self.view.picker(), self._last_point()
        if (joint := picker.joint_at(press.at)) is not None:
            editor.select([joint])
            return
        level = _level_with(picker.viewpoint, press.at, self.view.orbit.target if last is None else last)
        point = next(iter([] if press.shift else picker.middles(press.at)), level)
        joint = editor.project.next_id
        if editor.change_here("Add Joint", add_joint, self._parent(), point):
            self._chain = [joint, *editor.shot.nodes.hierarchy.ancestors(joint)]
            editor.select_new([joint])

    def chosen_drag(self, press: Pointer) -> Drag:
        """One that begins on no joint is a click by a hand on the move."""
        if (joint := self.view.picker().joint_at(press.at)) is None:
            return MovingClick(self)
        self.editor.select([joint])
        return _JointDrag(self.editor, self.view, joint, press)

    def _parent(self) -> int | None:
        node = self.editor.active
        return node if node is not None and is_joint(self.editor.shot.nodes, node) else None

    def _last_point(self) -> Floats | None:
        return None if (joint := self._parent()) is None else self.editor.frame.matrix(joint)[:3, 3]

    def switched(self) -> None:
        self._chain = []
        self.view.show_sign("band", None)
        self._show_advice()

    def _step_back(self) -> None:
        nodes = self.editor.shot.nodes
        if self._chain and self._chain[0] not in nodes:
            self._chain = [joint for joint in self._chain if joint in nodes]
            self.editor.select(self._chain[:1])
            self.view.show_sign("band", None)

    def _show_advice(self) -> None:
        joint = self._parent() if self.is_on else None
        nodes = self.editor.shot.nodes
        what = "a new skeleton" if joint is None else f"on from {node_title(nodes, nodes.row(joint))}"
        self.view.show_sign(
            "drawing", Caption(f"Drawing {what} · Enter: finish", (8, 36)) if self.is_on else None
        )


class _JointDrag(EditDrag):
    """The joint keeps its depth, so that one view can set what another could not."""

    def __init__(self, editor: Editor, view: WorkingView, joint: int, press: Pointer) -> None:
        super().__init__(editor, "Move Joint")
        self._frame, self._viewpoint, self._joint = editor.frame, view.viewpoint(), joint
        self._start = self._frame.matrix(joint)[:3, 3]
        self._arm = self._start - _level_with(self._viewpoint, press.at, self._start)

    def move(self, pointer: Pointer) -> None:
        point = _level_with(self._viewpoint, pointer.at, self._start) + self._arm
        self.gesture.update(lambda project: move_joint(project, self._frame, self._joint, point))


def _level_with(viewpoint: Viewpoint, at: Point, point: Floats) -> Floats:
    """What lies behind a pixel at the depth of a point."""
    origin, direction = viewpoint.ray(at)
    found: Floats = origin + direction * np.dot(point - origin, viewpoint.forward) / (
        direction @ viewpoint.forward
    )
    return found


def _pixel(viewpoint: Viewpoint, point: Floats) -> Point:
    x, y = viewpoint.to_pixels(point).tolist()
    return x, y
