"""The Reach tool: the end of a chain is dragged, and the chain follows."""

from collections.abc import Callable, Sequence

from tweenery.edit.grip import Grip
from tweenery.edit.reach import Reach, chain_of, hinge_of, leading_limb
from tweenery.edit.rest import Values
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Channel
from tweenery.scene.keying import channels_of
from tweenery.scene.properties import transform_properties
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


def turner(frame: Frame, node: int) -> int:
    """What to turn in order to turn a node: itself, or the target that leads it."""
    limb = leading_limb(frame, node)
    return limb.target if limb is not None and limb.turns and limb.target is not None else node


def followers(editor: Editor) -> list[Channel]:
    """What dragging the selection changes besides itself: its targets, or the rotations of its chains.

    With another tool than Reach, a chain counts only where it has been changed without a key.
    """
    frame, nodes, tools, found = editor.frame, editor.shot.nodes, editor.tools, list[Channel]()
    unkeyed = {channel.target for channel in editor.shot.unkeyed}
    for node in editor.selection:
        if (limb := leading_limb(frame, node)) is not None:
            parts = [(limb.target, 0), (limb.target, 1), (limb.pole, 0)]
        elif tools.tool is Tool.REACH or not unkeyed.isdisjoint(nodes.hierarchy.ancestors(node)):
            chain = chain_of(frame, node, tools.chain_bones)[:-1]
            parts = [(joint, 1) for joint in chain if tools.tool is Tool.REACH or joint in unkeyed]
        else:
            continue
        for owner, group in parts:
            if owner is not None:
                found += channels_of(owner, [transform_properties(nodes[owner].order)[group]])
    return found


def mover(editor: Editor, nodes: Sequence[int]) -> Move:
    reaches = {node: reach for node in nodes if (reach := reach_of(editor, node))}
    moves: list[Move] = [reach.moved for reach in reaches.values()]
    if others := [node for node in nodes if node not in reaches]:
        moves.append(Grip(editor.frame, others).moved)
    return lambda offset: {channel: number for move in moves for channel, number in move(offset).items()}
