"""One agent of a crowd, at many times."""

from dataclasses import fields, replace

import numpy as np

from tweenery.evaluate.crowds.cueing import Playing, Prompter
from tweenery.evaluate.crowds.marching import gait_of
from tweenery.evaluate.crowds.posing import Puppeteer
from tweenery.evaluate.crowds.pursuit import STEP, Stride
from tweenery.evaluate.evaluator import Evaluator
from tweenery.scene.crowds import Agents, Crowd, Gait
from tweenery.spatial import quaternions
from tweenery.values import Floats, Progress


class Solo:
    """Where it goes depends on the others, so that is sampled once, with them. What it plays does not."""

    def __init__(
        self, evaluator: Evaluator, shot_index: int, node: int, agent: int, frames: Floats, progress: Progress
    ) -> None:
        """It is exact at the times `frames`, and goes straight between them."""
        nodes = evaluator.project.shots[shot_index].nodes
        crowd = nodes.model(node)
        assert isinstance(crowd, Crowd)
        gait, role = gait_of(crowd, nodes), int(crowd.agents.roles[agent])
        self._times, self._marches = _turning_points(crowd, gait, frames), gait is not Gait.STAND
        rows: list[Floats] = []
        for frame in evaluator.over(self._times, shot_index):
            progress(len(rows) / len(self._times))
            rows.append(np.hstack([column[agent] for column in frame.throngs[node].stride]))
        self._strides = np.array(rows, float)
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


def _turning_points(crowd: Crowd, gait: Gait, frames: Floats) -> Floats:
    """A pursuit goes straight from step to step."""
    if gait is Gait.FOLLOW:
        return frames
    ends, start = frames[[0, -1]], crowd.march.start
    steps = start + STEP * np.arange(*np.ceil((ends - start) / STEP))
    return np.union1d(ends, steps) if gait is Gait.SEEK else ends
