"""One even, full turn over the shot."""

from collections.abc import Sequence
from dataclasses import replace

from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation
from tweenery.edit.draft import Draft
from tweenery.edit.spaces import reparent
from tweenery.edit.tree import add_node
from tweenery.errors import EditError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project, frame_count
from tweenery.scene.properties import NODE_PROPERTIES
from tweenery.scene.skeletons import with_carriers


def add_turntable(project: Project, frame: Frame, selection: Sequence[int]) -> Project:
    """Put nodes, or else all shapes, under a new node, `project.next_id`, that turns about the vertical.

    It stands in the middle of their shapes; for a camera or a light, in that of the scene. The turn is
    complete one frame after the last, so the shot loops without showing a frame twice.
    """
    shot, table = project.shots[frame.shot_index], project.next_id
    hierarchy = shot.nodes.hierarchy
    riders = with_carriers(shot.nodes, selection or shot.nodes.carrying(Shape))
    if not selection:
        riders = [[node, *hierarchy.ancestors(node)][-1] for node in riders]
    box = frame.bounds(hierarchy.with_descendants(riders))
    box = frame.bounds() if box is None else box
    if not riders:
        raise EditError("There is nothing to turn. Add a shape, or select a node.")
    x, _, z = (0.0, 0.0, 0.0) if box is None else box.mean(0).tolist()
    project = add_node(project, frame.shot_index, Node(0, "Turntable", translation=(x, 0.0, z)))
    start = Evaluator(project, frame.shot_index).at(shot.start)
    draft = Draft(reparent(project, start, riders, table), start, own=True)
    end = shot.start + float(frame_count(shot.duration, project.fps) / project.fps)
    turn = Track.from_keys([shot.start, end], [0, 360], "linear")
    draft.replace(
        table,
        NODE_PROPERTIES["rotation"],
        1,
        replace(turn, before=Extrapolation.LINEAR, after=Extrapolation.LINEAR),
    )
    return draft.project()
