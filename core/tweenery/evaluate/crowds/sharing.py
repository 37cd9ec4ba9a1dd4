"""Few distinct poses for many agents."""

from typing import NamedTuple

import numpy as np

from tweenery.evaluate.crowds.cueing import VOICES, Playing
from tweenery.kernel import kernel
from tweenery.values import Floats, Ints

_EXACT = 1e-5, 1e-4
"""Steps of time and of weight, within which two poses are the same."""
_ROUGHER = (
    (1 / 60, 1 / 12),
    (1 / 40, 1 / 8),
    (1 / 30, 1 / 6),
    (1 / 24, 1 / 4),
    (1 / 16, 1 / 3),
    (1 / 24, 1.0),
    (1 / 12, 1.0),
    (1 / 6, 1.0),
    (1 / 2, 1.0),
    (1e9, 1.0),
)
"""The steps that are tried in turn. A step of 1 in weight keeps only what an agent plays most."""


class Shared(NamedTuple):
    poses: Playing
    """A row for each distinct pose."""
    of_agents: Ints
    """For each agent that was asked for, its row."""


def shared_poses(playing: Playing, agents: Ints, nearness: Floats, most: int) -> Shared:
    """For some agents, of which the nearer have more `nearness`. They get exact poses first.

    There are more than `most` poses only if the agents play more clips than that.
    """
    if (found := _tried(playing, agents, _EXACT, most)) is not None:
        return found
    is_near = np.zeros(len(agents), bool)
    is_near[np.argpartition(-nearness, most // 3)[: most // 3]] = True
    near = _tried(playing, agents[is_near], _EXACT, most)
    assert near is not None
    far, taken = agents[~is_near], len(near.poses.parts)
    rough = (
        _tried(playing, far, steps, len(far) if steps is _ROUGHER[-1] else most - taken) for steps in _ROUGHER
    )
    rest = next(filter(None, rough))
    rows = np.empty(len(agents), np.int32)
    rows[is_near], rows[~is_near] = near.of_agents, rest.of_agents + taken
    return Shared(near.poses.followed_by(rest.poses), rows)


def _tried(playing: Playing, agents: Ints, steps: tuple[float, float], most: int) -> Shared | None:
    shape = min(most, len(agents)) + 1, VOICES
    poses = Playing(np.empty(shape, np.int16), np.empty(shape, np.float32), np.empty(shape, np.float32))
    rows = np.empty(len(agents), np.int32)
    count = _share(
        playing.parts,
        playing.times,
        playing.weights,
        np.require(agents, np.int64, "CW"),
        steps[0],
        steps[1],
        poses.parts,
        poses.times,
        poses.weights,
        rows,
    )
    return None if count < 0 else Shared(poses.rows(slice(count)), rows)


@kernel
def _share(
    parts: Ints,
    times: Floats,
    weights: Floats,
    agents: Ints,
    time_step: float,
    weight_step: float,
    out_parts: Ints,
    out_times: Floats,
    out_weights: Floats,
    rows: Ints,
) -> int:
    """Returns how many poses there are, or -1 as soon as there are too many. The last row is for trying."""
    size = 4 * len(out_parts) + 1
    table, count, trial = np.full(size, -1), 0, len(out_parts) - 1
    for index in range(len(agents)):
        agent, most, voices, digest = agents[index], np.float32(0), 0, 0
        for voice in range(VOICES):
            most = max(most, weights[agent, voice])
        for voice in range(VOICES):
            part, weight = parts[agent, voice], weights[agent, voice]
            if part < 0:
                break
            steps = int(weight == most) if weight_step == 1.0 else round(weight / most / weight_step)
            if steps:
                ticks = round(times[agent, voice] / time_step)
                out_parts[trial, voices], out_times[trial, voices] = part, ticks * time_step
                out_weights[trial, voices] = steps * weight_step
                digest, voices = (
                    (digest * 31 + part * 1009 + ticks * 7 + steps * 104729) % 2147483647,
                    voices + 1,
                )
        for voice in range(voices, VOICES):
            out_parts[trial, voice], out_times[trial, voice], out_weights[trial, voice] = -1, 0, 0

        slot = digest * 48271 % size
        row = table[slot]
        while row >= 0:
            is_same = True
            for voice in range(min(voices + 1, VOICES)):
                is_same &= out_parts[row, voice] == out_parts[trial, voice]
                is_same &= out_times[row, voice] == out_times[trial, voice]
                is_same &= out_weights[row, voice] == out_weights[trial, voice]
            if is_same:
                break
            slot = (slot + 1) % size
            row = table[slot]
        if row < 0:
            if count == trial:
                return -1
            row = table[slot] = count
            count += 1
            for voice in range(VOICES):
                out_parts[row, voice], out_times[row, voice] = (
                    out_parts[trial, voice],
                    out_times[trial, voice],
                )
                out_weights[row, voice] = out_weights[trial, voice]
        rows[index] = row
    return count
