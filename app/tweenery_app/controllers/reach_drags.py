"""What the mouse does with the Reach tool, away from the gizmo: grabbing a joint, and aiming an elbow."""

from tweenery.edit.grip import pivots
from tweenery.edit.reach import handle_for
from tweenery.scene.models import Shape
from tweenery.scene.parts import parts_of
from tweenery.values import Floats
from tweenery_app.controllers.drags import Drag, offset_across
from tweenery_app.controllers.reaching import Move, mover
from tweenery_app.controllers.working_view import WorkingView
from tweenery_widgets.pointer import Point, Pointer
from tweenery_widgets.shapes import nearest_point
from tweenery_widgets.viewport.gizmo import Tool
from tweenery_widgets.viewport.trail_drawing import projected

POLE_HINT = "Drag: aim the elbow or the knee · Esc: cancel"
_NEAR = 12.0
"""Pixels within which a joint is grabbed, whatever bone lies under the mouse."""


def is_on_pole(view: WorkingView, at: Point) -> bool:
    return (drawing := view.chain_drawing()) is not None and drawing.is_on_pole(at)


def pole_drag(view: WorkingView, press: Pointer) -> Drag | None:
    if not is_on_pole(view, press.at) or (reach := view.reach()) is None or reach.pole is None:
        return None
    return _FreeDrag(view, "Aim Elbow", reach.pole[1], press, reach.swivelled)


def grab(view: WorkingView, press: Pointer) -> Drag | None:
    editor = view.editor
    if editor.tools.tool is not Tool.REACH or (picked := view.picker().at(press.at)) is None:
        return None
    node = handle_for(editor.frame, _joint_meant(view, picked, press.at), editor.tools.chain_bones)
    editor.select([node])
    return _FreeDrag(view, "Reach", pivots(editor.frame, [node])[0], press, mover(editor, [node]))


def _joint_meant(view: WorkingView, picked: int, at: Point) -> int:
    """On a shape that joints bend or carry, the nearest of them. Any other shape stands for itself."""
    nodes = view.editor.shot.nodes
    model, hierarchy = nodes.model(picked), nodes.hierarchy
    if isinstance(model, Shape) and model.skin is not None and not parts_of(model):
        joints = list(model.skin.joints)
    else:
        holders = [node for node in (picked, *hierarchy.ancestors(picked)) if nodes[node].options.joint]
        joints = [node for node in hierarchy.with_descendants(holders[:1]) if nodes[node].options.joint]
    if not joints:
        return picked
    distance, nearest = nearest_point(at, projected(view.viewpoint(), pivots(view.editor.frame, joints)))
    return joints[nearest] if isinstance(model, Shape) or distance <= _NEAR else picked


class _FreeDrag:
    def __init__(self, view: WorkingView, name: str, point: Floats, press: Pointer, move: Move) -> None:
        self._hold, self._move = view.editor.hold(name), move
        self._viewpoint, self._point, self._press = view.viewpoint(), point, press

    def move(self, pointer: Pointer) -> None:
        self._hold.set(self._move(offset_across(self._viewpoint, self._point, self._press, pointer)))

    def finish(self, pointer: Pointer) -> None:
        self._hold.commit()

    def cancel(self) -> None:
        self._hold.cancel()
