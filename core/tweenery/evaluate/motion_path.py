"""Where a node goes in the world over time."""

from dataclasses import dataclass

import numpy as np

from tweenery.curves.keys import distinct_times
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.animation import Channel
from tweenery.scene.keying import is_mixed
from tweenery.scene.nodes import Constants, pivot_in
from tweenery.scene.track_list import axis_tracks
from tweenery.values import Floats


@dataclass(frozen=True, eq=False)
class Course:
    """A node's pivot at some times."""

    times: Floats
    points: Floats
    """(times, 3) in the world."""
    spaces: Floats
    """(times, 3, 3): from a change of the node's position values to the change in the world."""


class MotionPath:
    def __init__(self, evaluator: Evaluator, shot_index: int, node: int) -> None:
        evaluator = evaluator.in_steps(False) if evaluator.stepped else evaluator
        self.evaluator, self.shot_index, self.node = evaluator, shot_index, node
        shot = evaluator.project.shots[shot_index]
        self.tracks = axis_tracks(evaluator.project, shot, node, "translation")
        if any(is_mixed(evaluator.project, shot, Channel(node, "translation", axis)) for axis in range(3)):
            self.tracks = [None] * 3
        self.key_times = distinct_times(track.times for track in self.tracks if track is not None)
        self._parent = shot.nodes.hierarchy.parent(node)
        constants = shot.nodes.constants[shot.nodes.row(node)]
        self._pivot = np.r_[pivot_in(constants), 1]
        self._pre = (constants or Constants()).pre[:3, :3]

    def at(self, times: Floats) -> Course:
        above = [] if self._parent is None else [self._parent]
        worlds = self.evaluator.worlds(times, [self.node, *above], self.shot_index)
        spaces = worlds[:, 1, :, :3] @ self._pre if above else np.broadcast_to(self._pre, (len(times), 3, 3))
        return Course(times, worlds[:, 0] @ self._pivot, spaces)
