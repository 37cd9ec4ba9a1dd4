"""What the mouse does with the Reach tool, away from the gizmo: grabbing a joint, and aiming an elbow."""

from tweenery.edit.grip import pivots
from tweenery.edit.reach import handle_for
from tweenery.scene.models import Shape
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
    """On a shape that joints bend or carry, it takes the nearest joint."""
    editor = view.editor
    if editor.tools.tool is not Tool.REACH or (node := view.picker().at(press.at)) is None:
        return None
    nodes = editor.shot.nodes
    skin = model.skin if isinstance(model := nodes.model(node), Shape) else None
    holder = next((at for at in (node, *nodes.hierarchy.ancestors(node)) if nodes[at].options.joint), None)
    if skin is not None or holder is not None:
        is_on_shape, node = isinstance(model, Shape), node if skin or holder is None else holder
        joints = (
            list(skin.joints)
            if skin
            else [at for at in nodes.hierarchy.with_descendants([node]) if nodes[at].options.joint]
        )
        distance, nearest = nearest_point(press.at, projected(view.viewpoint(), pivots(editor.frame, joints)))
        node = joints[nearest] if is_on_shape or distance <= _NEAR else node
    node = handle_for(editor.frame, node, editor.tools.chain_bones)
    editor.select([node])
    return _FreeDrag(view, "Reach", pivots(editor.frame, [node])[0], press, mover(editor, [node]))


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
