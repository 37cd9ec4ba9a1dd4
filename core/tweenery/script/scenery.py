"""The nodes that the animator made by hand, as a script's declarations see them."""

from functools import cached_property

import numpy as np

from tweenery.edit.scripts import without_motion
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.nodes import NodeTree
from tweenery.scene.project import Project
from tweenery.scene.scripts import Script
from tweenery.script.directory import Directory
from tweenery.script.solids import vector
from tweenery.values import Floats, Vector


class Scenery:
    def __init__(self, project: Project, shot_index: int) -> None:
        self._project, self._index, self._shot = project, shot_index, project.shots[shot_index]

    @cached_property
    def directory(self) -> Directory:
        """Without what the last run made or imported, which this one may take away."""
        nodes, made = self._shot.nodes, (self._shot.script or Script()).made
        roots = (entry.id for key, entry in made.items() if key.startswith("root ") and entry.id in nodes)
        scripted = {*(entry.id for entry in made.values()), *nodes.hierarchy.with_descendants(roots)}
        return Directory(nodes, {}, scripted)

    def place(self, node: int) -> Vector:
        """On the shot's first frame, before the script moves anything."""
        return vector(middles(self._evaluator, self._shot.nodes, node, np.array([self._shot.start]))[0])

    @cached_property
    def _evaluator(self) -> Evaluator:
        return Evaluator(without_motion(self._project, self._index), self._index)


def middles(evaluator: Evaluator, nodes: NodeTree, node: int, times: Floats) -> Floats:
    """(times, 3): where to look in order to look at a thing."""
    places = evaluator.worlds(times, _landmarks(nodes, node))[..., 3]
    found: Floats = (places.min(1) + places.max(1)) / 2
    return found


def _landmarks(nodes: NodeTree, node: int) -> list[int]:
    """The origins that a thing is in the middle of: its own, or for a mere holder, those of what it holds."""
    if nodes.model(node) is not None or nodes.options[nodes.row(node)].joint:
        return [node]
    below = [nodes[member] for member in nodes.hierarchy.with_descendants([node])]
    joints = [member.id for member in below if member.options.joint]
    shapes = (member for member in below if member.model is not None)
    return [
        *joints,
        *(member.id for member in shapes if not (joints and getattr(member.model, "skin", None))),
    ] or [node]
