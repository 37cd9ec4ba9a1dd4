"""The Reach tool: the end of a chain is dragged, and the chain follows."""

from collections.abc import Callable, Sequence

import numpy as np

from tweenery.edit.grip import Grip
from tweenery.edit.reach import Reach, chain_of, hinge_of, leading_limb
from tweenery.edit.rest import Values
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.values import Floats
from tweenery_app.editor import Editor
from tweenery_widgets.pointer import Pointer
from tweenery_widgets.viewport.gizmo import Tool

Move = Callable[[Floats], Values]
"""From an offset in the world."""

POLE_HINT = "Drag: aim the elbow or the knee · Esc: cancel"
TOOL_HINT = "Drag a hand, a foot or the end of any chain: the chain follows · Shift: along one axis"


def reach_of(editor: Editor, node: int) -> Reach | None:
    """For the Reach tool, or for a limb that its target leads; None where the node moves by itself."""
    frame, tools = editor.frame, editor.tools
    if tools.tool is not Tool.REACH and leading_limb(frame, node) is None:
        return None
    if len(chain := chain_of(frame, node, tools.chain_bones)) < 2:
        return None
    return Reach(frame, chain, hinge_of(editor.evaluator, frame, chain), tools.keep_end_turn)


def mover(editor: Editor, nodes: Sequence[int]) -> Move:
    reaches = {node: reach for node in nodes if (reach := reach_of(editor, node))}
    moves: list[Move] = [reach.moved for reach in reaches.values()]
    if others := [node for node in nodes if node not in reaches]:
        moves.append(Grip(editor.frame, others).moved)
    return lambda offset: {channel: number for move in moves for channel, number in move(offset).items()}


def offset_across(viewpoint: Viewpoint, point: Floats, press: Pointer, pointer: Pointer) -> Floats:
    """In the world, across the view at the depth of a point. With Shift, along the likeliest axis."""
    to_world = viewpoint.matrix[:3, :2] * (1, -1) * viewpoint.metres_per_pixel(point)
    pixels = np.subtract(pointer.at, press.at)
    if not pointer.shift:
        offset: Floats = to_world @ pixels
        return offset
    seen = np.linalg.pinv(to_world).T
    lengths = np.linalg.norm(seen, axis=1)
    axis = np.abs(seen @ pixels / np.where(lengths > 0.2 * lengths.max(), lengths, np.inf)).argmax()
    along: Floats = np.eye(3)[axis] * (seen[axis] @ pixels) / lengths[axis] ** 2
    return along


class FreeDrag:
    """Of something that was grabbed where it is, and not by a handle."""

    def __init__(
        self, editor: Editor, name: str, viewpoint: Viewpoint, point: Floats, press: Pointer, move: Move
    ) -> None:
        self._hold, self._move = editor.hold(name), move
        self._viewpoint, self._point, self._press = viewpoint, point, press

    def move(self, pointer: Pointer) -> None:
        self._hold.set(self._move(offset_across(self._viewpoint, self._point, self._press, pointer)))

    def finish(self, pointer: Pointer) -> None:
        self._hold.commit()

    def cancel(self) -> None:
        self._hold.cancel()
