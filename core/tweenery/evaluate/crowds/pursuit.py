"""Agents that head for a moving node. They are stepped from their start, always by the same steps.

So their state depends on the time alone, and remembering some steps only saves work.
"""

import math
from typing import NamedTuple

import numpy as np

from tweenery.kernel import kernel
from tweenery.values import Floats

STEP = 0.125
"""Seconds."""
MOST_STEPS = 28_800
"""After an hour they stand."""

_X, _Z, _HEADING, _SPEED, _WALKED = range(5)
_MOST_KEPT = 24
_TURN, _QUICKENING = 2.6 * STEP, 2.5 * STEP
"""In a step: radians, and the share of an agent's full speed."""


class Stride(NamedTuple):
    """An entry for each agent."""

    places: Floats
    headings: Floats
    walked: Floats
    """Metres so far."""
    going: Floats
    """Its speed, as a share of its full one."""


class Pursuit:
    def __init__(self, places: Floats, headings: Floats, speeds: Floats, spacing: float) -> None:
        self._places, self._speeds, self._spacing = places, speeds.astype(float), spacing
        start = np.zeros((len(places), 5))
        start[:, :_HEADING], start[:, _HEADING] = places[:, ::2], headings
        self._states: dict[int, Floats] = {0: start}
        self._trail: Floats = np.empty((0, 2))

    def at(self, seconds: float, trail: Floats) -> Stride:
        """`trail` has the target's X and Z on every step that begins by then."""
        shared = min(len(trail), len(self._trail))
        if (differs := (trail[:shared] != self._trail[:shared]).any(1)).any() or len(trail) > shared:
            valid = differs.argmax() if differs.any() else shared
            self._states = {step: state for step, state in self._states.items() if step <= valid}
            self._trail = trail
        step = len(trail) - 1
        before, after = self._state(step), self._state(step + 1)
        self._thin(step)
        state = before + min(max(seconds / STEP - step, 0), 1) * (after - before)
        places = np.column_stack([state[:, _X], self._places[:, 1], state[:, _Z]])
        return Stride(places, state[:, _HEADING], state[:, _WALKED], state[:, _SPEED])

    def _state(self, wanted: int) -> Floats:
        step = max(known for known in self._states if known <= wanted)
        state, gap = self._states[step], self._gap
        while step < wanted:
            state = _stepped(state, self._trail[step, 0], self._trail[step, 1], self._speeds, self._spacing)
            if (step := step + 1) % gap == 0 or step == wanted:
                self._states[step] = state
        return state

    @property
    def _gap(self) -> int:
        """Between the steps that are remembered."""
        gap: int = 2 ** max(math.ceil(math.log2(len(self._trail) / _MOST_KEPT)), 3)
        return gap

    def _thin(self, now: int) -> None:
        gap = self._gap
        self._states = {
            step: state for step, state in self._states.items() if step % gap == 0 or 0 <= step - now <= 1
        }


@kernel
def _stepped(state: Floats, target_x: float, target_z: float, speeds: Floats, spacing: float) -> Floats:
    """Each goes the way it faces, steers clear of its neighbours, and waits behind one that is in its way."""
    count, reach = len(state), 1.6 * spacing
    size, out = 2 * count + 1, np.empty_like(state)
    heads, links = np.full(size, -1), np.empty(count, np.int64)
    for agent in range(count):
        home = (int(state[agent, _X] // reach) * 7919 + int(state[agent, _Z] // reach)) % size
        links[agent], heads[home] = heads[home], agent
    for agent in range(count):
        x, z, heading = state[agent, _X], state[agent, _Z], state[agent, _HEADING]
        distance = max(math.sqrt((target_x - x) ** 2 + (target_z - z) ** 2), 1e-9)
        way_x, way_z = (target_x - x) / distance, (target_z - z) / distance
        ahead_x, ahead_z, going = math.sin(heading), math.cos(heading), state[agent, _SPEED]
        gap, push_x, push_z = distance - 0.5 * spacing, 0.0, 0.0
        column, row = int(x // reach), int(z // reach)
        for cell in range(9):
            other = heads[((column + cell % 3 - 1) * 7919 + row + cell // 3 - 1) % size]
            while other >= 0:
                dx, dz = state[other, _X] - x, state[other, _Z] - z
                square = dx * dx + dz * dz
                if 0.0 < square < reach * reach:
                    apart = math.sqrt(square)
                    push = (1.0 - apart / reach) / apart
                    push_x, push_z = push_x - push * dx, push_z - push * dz
                    # Only one that is nearer the target can block, so no two wait for each other.
                    is_nearer = (target_x - x - dx) ** 2 + (target_z - z - dz) ** 2 < distance * distance
                    if is_nearer and dx * ahead_x + dz * ahead_z > 0.5 * apart:
                        gap = min(gap, apart + state[other, _SPEED] * 0.5 * spacing)
                other = links[other]
        turn = math.atan2(way_x + going * push_x, way_z + going * push_z) - heading
        turn = (turn + math.pi) % (2 * math.pi) - math.pi
        wanted = min(max((gap - spacing) / (0.5 * spacing), 0.0), 1.0) * max(math.cos(turn), 0.0)
        going += min(max(wanted - going, -2 * _QUICKENING), _QUICKENING)
        turn = min(max(0.5 * turn, -_TURN), _TURN)
        travel = 0.5 * (going + state[agent, _SPEED]) * speeds[agent] * STEP
        out[agent, _X] = x + travel * math.sin(heading + 0.5 * turn)
        out[agent, _Z] = z + travel * math.cos(heading + 0.5 * turn)
        out[agent, _HEADING], out[agent, _SPEED] = heading + turn, going
        out[agent, _WALKED] = state[agent, _WALKED] + travel
    return out
