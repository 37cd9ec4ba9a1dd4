"""The Reach tool: the end of a chain is dragged, and the chain follows."""

from collections.abc import Callable, Sequence

from tweenery.edit.grip import Grip
from tweenery.edit.reach import Reach, chain_of, hinge_of, leading_limb
from tweenery.edit.rest import Values
from tweenery.values import Floats
from tweenery_app.editor import Editor
from tweenery_widgets.viewport.gizmo import Tool

Move = Callable[[Floats], Values]
"""From an offset in the world."""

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
