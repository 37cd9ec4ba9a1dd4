"""The moments at which to look at a shot in order to see all of its action."""

import numpy as np

from tweenery.scene.crowds import Crowd, Gait
from tweenery.scene.project import Project, frame_count
from tweenery.values import Floats

_POSE_BUDGET = 100_000
"""Nodes to pose in finding the action: every frame of a small scene, and some frames of a huge one."""


def action_times(project: Project, shot_index: int, other_work: int = 0) -> Floats:
    """`other_work` is what the caller does with each frame, as a number of nodes that take as long."""
    shot = project.shots[shot_index]
    crowds = [model for model in shot.nodes.models if isinstance(model, Crowd)]
    cost = len(shot.nodes) + sum(len(crowd.agents) for crowd in crowds) + other_work + 500
    steps = min(frame_count(shot.duration, project.fps), max(8, _POSE_BUDGET // cost))
    moves = any(project.clips[strip.clip].tracks for _, strip in shot.playing())
    moves |= any(crowd.march.gait is not Gait.STAND for crowd in crowds)
    return np.linspace(shot.start, shot.end, steps + 1 if moves else 1)
