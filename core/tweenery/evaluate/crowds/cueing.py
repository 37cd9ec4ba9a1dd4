"""What each agent plays at a time, from its cues and its march."""

from typing import NamedTuple

import numpy as np

from tweenery.evaluate.crowds.pursuit import Stride
from tweenery.kernel import inline, kernel
from tweenery.scene.crowds import MOST_COMBINED, Agents, Cue, Role
from tweenery.values import Bools, Floats, Ints, Vector

VOICES = 2 + 2 * MOST_COMBINED
"""The most motions in one pose: standing, walking, and two cues that cross-fade."""

_SOON = 1e-6
"""Seconds within which a time has come."""
_MARCH = -1
"""In place of a cue: standing or walking."""
_TIME, _FADE, _LOOP, _IN_STEP, _DEQUEUES, _WAVE_SPEED, _ORIGIN, _DIRECTION = 0, 1, 2, 3, 4, 5, 6, 9
_START, _CUE, _BEGAN, _RISE = range(4)


class Part(NamedTuple):
    """One motion of one role, as it is heard in a cue or in the march."""

    role: int
    motion: int
    says: Floats
    """(joints,) its share of each, among the clips that it is combined with."""


class Playing(NamedTuple):
    """(agents, VOICES). An agent's voices come first, and a part of -1 ends them."""

    parts: Ints
    times: Floats
    """Seconds into each one's motion."""
    weights: Floats

    def rows(self, chosen: Bools | slice) -> "Playing":
        return Playing(self.parts[chosen], self.times[chosen], self.weights[chosen])

    def followed_by(self, other: "Playing") -> "Playing":
        return Playing(
            np.r_[self.parts, other.parts], np.r_[self.times, other.times], np.r_[self.weights, other.weights]
        )


class Prompter:
    """A crowd's cues, as arrays."""

    def __init__(self, roles: tuple[Role, ...], cues: tuple[Cue, ...], agents: Agents) -> None:
        self.parts: list[Part] = []
        self._roles, self._agents, self._known = roles, agents, dict[tuple[int, int, bytes], int]()
        self._marching = np.array([self._march_parts(number, role) for number, role in enumerate(roles)])
        self._combined = np.full((len(roles), len(cues), MOST_COMBINED), -1)
        self._members = np.zeros((len(cues), (len(agents) + 7) // 8), np.uint8)
        for index, cue in enumerate(cues):
            for number, role in enumerate(roles):
                found = ((role.actor.motion_named(name), weight) for name, weight in cue.clips)
                parts = self._parts(
                    number, {motion: weight for motion, weight in found if motion is not None}
                )
                self._combined[number, index, : len(parts)] = parts
            self._members[index] = np.packbits(cue.addressees(len(agents)), bitorder="little")
        self._cues = np.array([_numbers(cue) for cue in cues], float).reshape(len(cues), _DIRECTION + 3)
        motions = [roles[part.role].actor.motions[part.motion] for part in self.parts]
        self._timing = np.array([(motion.duration, motion.pace) for motion in motions])

    def playing(self, time: float, stride: Stride, sizes: Floats, marches: bool) -> Playing:
        agents, shape = self._agents, (len(self._agents), VOICES)
        out = Playing(np.full(shape, -1, np.int16), np.zeros(shape, np.float32), np.zeros(shape, np.float32))
        own = (
            agents.roles,
            agents.places,
            agents.speeds,
            agents.phases,
            stride.walked / sizes,
            stride.going.copy(),
        )
        _play(
            time, marches, *own, self._cues, self._members, self._combined, self._marching, self._timing, *out
        )
        return out

    def _march_parts(self, number: int, role: Role) -> list[int]:
        """Standing and walking."""
        either = next((motion for motion in (role.idle, role.walk) if motion is not None), 0)
        return [
            self._parts(number, {either if motion is None else motion: 1.0})[0]
            for motion in (role.idle, role.walk)
        ]

    def _parts(self, number: int, weights: dict[int, float]) -> list[int]:
        """A joint is shared among the clips that move it, or if none does, among all."""
        if not weights:
            return []
        moves = np.array([self._roles[number].actor.motions[motion].moves for motion in weights])
        says = (moves | ~moves.any(0)) * np.array(list(weights.values()))[:, None]
        found = []
        for motion, share in zip(weights, says / says.sum(0), strict=True):
            found.append(self._known.setdefault((number, motion, share.tobytes()), len(self.parts)))
            if found[-1] == len(self.parts):
                self.parts.append(Part(number, motion, share))
        return found


def _numbers(cue: Cue) -> tuple[float, ...]:
    wave, nowhere = cue.wave, (0.0, 0.0, 0.0)
    way = (
        nowhere
        if wave is None or wave.direction is None
        else np.divide(wave.direction, np.linalg.norm(wave.direction))
    )
    spread = (0.0, *nowhere) if wave is None else (wave.speed, *wave.origin)
    return (cue.time, cue.fade, cue.loop, cue.in_step, not cue.clips, *spread, *way)


@inline
def _distance(offset: Vector, way: Vector) -> float:
    """That a wave covers, as in `Cue.delays`. Arrays as arguments would cost more than the sum does."""
    (x, y, z), (a, b, c) = offset, way
    return max(x * a + y * b + z * c, 0.0) if a or b or c else float(np.sqrt(x * x + y * y + z * z))


@inline
def _queue(
    events: Floats, count: int, cues: Floats, lengths: Floats, role: int, speed: float, out: Floats
) -> int:
    """From the cues that have come, in order, the stretches of what is played. Returns how many there are."""
    found, free, looping, looping_since = 0, -np.inf, float(_MARCH), 0.0
    for event in range(count):
        time, cue = events[event, 0], int(events[event, 1])
        start = time if cues[cue, _DEQUEUES] else max(time, free)
        while found and out[found - 1, _START] > start - _SOON:
            found -= 1
        if cues[cue, _DEQUEUES]:
            free, looping = start, float(_MARCH)
        elif cues[cue, _LOOP]:
            looping, looping_since = float(cue), start
        else:
            out[found, _START], out[found, _CUE], out[found, _BEGAN] = start, cue, start
            out[found, _RISE] = cues[cue, _FADE]
            found += 1
            start = free = start + lengths[role, cue] / (1.0 if cues[cue, _IN_STEP] else speed)
        out[found, _START], out[found, _CUE], out[found, _BEGAN] = start, looping, looping_since
        out[found, _RISE] = cues[cue, _FADE]
        found += 1
    return found


@inline
def _heard(stretches: Floats, count: int, time: float, out: Floats) -> int:
    """The cue, the share and the seconds so far of up to two stretches. The march has the rest.

    From the latest back, each takes its part of what the later ones have left.
    """
    found, left = 0, 1.0
    for stretch in range(count - 1, -1, -1):
        since, rise = time - stretches[stretch, _START], stretches[stretch, _RISE]
        risen = min(max(since / rise, 0.0), 1.0) if rise > 0 else 1.0 * (since >= -_SOON)
        share = left * risen * risen * (3 - 2 * risen)
        left -= share
        if share > 0.0 and stretches[stretch, _CUE] != _MARCH:
            if found == 2:
                out[1, 1] += share
            else:
                out[found, 0], out[found, 1] = stretches[stretch, _CUE], share
                out[found, 2] = max(time - stretches[stretch, _BEGAN], 0.0)
                found += 1
    return found


@inline
def _looped(
    duration: float, pace: float, seconds: float, walked: float, phase: float, marches: bool
) -> float:
    """A walk goes by the ground that has been covered."""
    turns = (walked / pace if marches and pace else seconds) / duration + phase
    return float((turns - np.floor(turns)) * duration)


@kernel
def _play(
    time: float,
    marches: bool,
    roles: Ints,
    places: Floats,
    speeds: Floats,
    phases: Floats,
    walked: Floats,
    going: Floats,
    cues: Floats,
    members: Ints,
    combined: Ints,
    marching: Ints,
    timing: Floats,
    parts: Ints,
    times: Floats,
    weights: Floats,
) -> None:
    events, stretches, heard = np.empty((len(cues), 2)), np.empty((2 * len(cues), 4)), np.empty((2, 3))
    lengths = np.zeros(combined.shape[:2])
    for role, cue, member in np.ndindex(combined.shape):
        if combined[role, cue, member] >= 0:
            lengths[role, cue] = max(lengths[role, cue], timing[combined[role, cue, member], 0])
    for agent in range(len(roles)):
        role, speed, phase = roles[agent], float(speeds[agent]), float(phases[agent])
        x, y, z, count = places[agent, 0], places[agent, 1], places[agent, 2], 0
        for cue in range(len(cues)):
            is_chosen = (members[cue, agent >> 3] >> (agent & 7)) & 1
            if not is_chosen or not (cues[cue, _DEQUEUES] > 0 or combined[role, cue, 0] >= 0):
                continue
            comes = cues[cue, _TIME]
            if comes <= time + _SOON and cues[cue, _WAVE_SPEED] != 0.0:
                offset = x - cues[cue, _ORIGIN], y - cues[cue, _ORIGIN + 1], z - cues[cue, _ORIGIN + 2]
                way = cues[cue, _DIRECTION], cues[cue, _DIRECTION + 1], cues[cue, _DIRECTION + 2]
                comes += _distance(offset, way) / cues[cue, _WAVE_SPEED]
            if comes <= time + _SOON:
                at, count = count, count + 1
                while at > 0 and events[at - 1, 0] > comes:  # It goes after all that come no later.
                    events[at, 0], events[at, 1] = events[at - 1, 0], events[at - 1, 1]
                    at -= 1
                events[at, 0], events[at, 1] = comes, cue
        if count:
            count = _queue(events, count, cues, lengths, role, speed, stretches)
            count = _heard(stretches, count, time, heard)

        voice, left = 0, 1.0
        for index in range(count):
            cue, share = int(heard[index, 0]), heard[index, 1]
            in_step = cues[cue, _IN_STEP] > 0
            seconds, own_phase = heard[index, 2] * (1.0 if in_step else speed), 0.0 if in_step else phase
            left -= share
            for member in range(MOST_COMBINED):
                part = combined[role, cue, member]
                if part >= 0:
                    parts[agent, voice], weights[agent, voice] = part, share
                    if cues[cue, _LOOP]:
                        times[agent, voice] = _looped(
                            timing[part, 0], timing[part, 1], seconds, walked[agent], own_phase, marches
                        )
                    else:
                        times[agent, voice] = min(seconds, timing[part, 0])
                    voice += 1

        walks = min(2.5 * going[agent], 1.0) if marching[role, 0] != marching[role, 1] else 1.0
        for which in range(2):
            part, weight = marching[role, which], left * (walks if which else 1.0 - walks)
            if weight > 1e-9:
                parts[agent, voice], weights[agent, voice] = part, weight
                times[agent, voice] = _looped(
                    timing[part, 0], timing[part, 1], time * speed, walked[agent], phase, marches
                )
                voice += 1
