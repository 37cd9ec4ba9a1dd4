"""Single agents of a crowd, at many times."""

from dataclasses import fields, replace

import numpy as np

from tweenery.evaluate.crowds.cueing import Playing, Prompter
from tweenery.evaluate.crowds.marching import gait_of
from tweenery.evaluate.crowds.posing import Puppeteer
from tweenery.evaluate.crowds.pursuit import STEP, Stride
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.crowds import Agents, Crowd, Gait
from tweenery.spatial import quaternions
from tweenery.values import Floats, Ints, Progress


class Solo:
    """Where it goes depends on the others, so that is sampled once, with them. What it plays does not."""

    def __init__(self, crowd: Crowd, agent: int, times: Floats, strides: Floats, marches: bool) -> None:
        """`strides` has the columns of its `Stride` at each time."""
        role = int(crowd.agents.roles[agent])
        self._times, self._strides, self._marches = times, strides.astype(float), marches
        self._strides[:, 3] = np.unwrap(self._strides[:, 3])
        alone = Agents(*(getattr(crowd.agents, field.name)[[agent]] for field in fields(Agents)))
        cues = (replace(cue, agents=None) for cue in crowd.cues if cue.agents is None or agent in cue.agents)
        self._prompter, self._sizes = Prompter(crowd.roles, tuple(cues), alone), crowd.sizes[[agent]]
        self._puppeteer = Puppeteer(crowd.roles[role].actor, role, self._prompter.parts)

    def placing(self, times: Floats) -> Floats:
        """(times, 1, POSE_WIDTH), in the crowd's space."""
        strides = self._between(times)
        turns = quaternions.from_turn(strides[:, 3:4] * (0, 1, 0))
        return np.hstack([strides[:, :3], turns, np.full((len(times), 3), self._sizes[0])])[:, None]

    def joints(self, times: Floats) -> Floats:
        """(times, joints, POSE_WIDTH)."""
        strides = (Stride(row[None, :3], row[3:4], row[4:5], row[5:]) for row in self._between(times))
        playing = [
            self._prompter.playing(time, stride, self._sizes, self._marches)
            for time, stride in zip(times.tolist(), strides, strict=True)
        ]
        return self._puppeteer.joints(Playing(*map(np.concatenate, zip(*playing, strict=True))))

    def _between(self, times: Floats) -> Floats:
        return np.column_stack([np.interp(times, self._times, column) for column in self._strides.T])


def solos(
    evaluator: Evaluator, shot_index: int, node: int, agents: Ints, frames: Floats, progress: Progress
) -> list[Solo]:
    """They are exact at the times `frames`, and go straight between them."""
    nodes = evaluator.project.shots[shot_index].nodes
    crowd = nodes.model(node)
    assert isinstance(crowd, Crowd)
    gait = gait_of(crowd, nodes)
    times, rows = _turning_points(crowd, gait, frames), list[Floats]()
    for frame in evaluator.over(times, shot_index):
        progress(len(rows) / len(times))
        rows.append(np.column_stack([column[agents] for column in frame.throngs[node].stride]))
    return [
        Solo(crowd, agent, times, strides, gait is not Gait.STAND)
        for agent, strides in zip(agents.tolist(), np.stack(rows, 1), strict=True)
    ]


def _turning_points(crowd: Crowd, gait: Gait, frames: Floats) -> Floats:
    """A pursuit goes straight from step to step."""
    if gait in (Gait.AHEAD, Gait.FOLLOW):
        return frames
    ends, start = frames[[0, -1]], crowd.march.start
    steps = start + STEP * np.arange(*np.ceil((ends - start) / STEP))
    return np.union1d(ends, steps) if gait is Gait.SEEK else ends
