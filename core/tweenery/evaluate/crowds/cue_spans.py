"""When each of a crowd's cues plays, as a timeline shows it."""

import math
from typing import NamedTuple

import numpy as np

from tweenery.scene.crowds import Agents, Crowd, Cue, Role
from tweenery.values import Ints, Latest


class CueSpan(NamedTuple):
    """Shot times, for the first agent that a cue reaches."""

    starts: float
    """Later than the cue, if that agent has a clip to finish or the wave has a way to go."""
    ends: float
    """Infinite for a loop that no later cue ends for all of its agents."""
    spread: float
    """Seconds from the first agent that it reaches to the last."""
    heeding: int
    """How many agents take notice of it."""


class _Reach(NamedTuple):
    first: int
    spread: float
    heeding: int


def cue_spans(crowd: Crowd) -> list[CueSpan]:
    """One for each cue."""
    spans, queues = [], dict[int, dict[int, tuple[float, float]]]()
    for index, cue in enumerate(crowd.cues):
        first, spread, count = _reach(cue, crowd.roles, crowd.agents)
        if not count:
            spans.append(CueSpan(cue.time, cue.time, 0.0, 0))
            continue
        if first not in queues:
            queues[first] = _queue(crowd, first)
        spans.append(CueSpan(*queues[first][index], spread, count))
    return spans


def _found_reach(cue: Cue, roles: tuple[Role, ...], agents: Agents) -> _Reach:
    knows = np.array([cue.is_for(role.actor) for role in roles])
    heeds = knows[agents.roles] & agents.present
    chosen = np.flatnonzero(heeds) if cue.agents is None else cue.agents[heeds[cue.agents]]
    if not len(chosen):
        return _Reach(0, 0.0, 0)
    delays = cue.delays(agents.places[chosen])
    return _Reach(int(chosen[delays.argmin()]), float(np.ptp(delays)), len(chosen))


_reach = Latest(_found_reach, kept=64)


def _queue(crowd: Crowd, agent: int) -> dict[int, tuple[float, float]]:
    """By the index of each cue that one agent heeds, when it starts and ends."""
    agents, cues = crowd.agents, crowd.cues
    actor = crowd.roles[agents.roles[agent]].actor
    arrivals = sorted(
        (cue.time + float(cue.delays(agents.places[agent : agent + 1])[0]), index)
        for index, cue in enumerate(cues)
        if (cue.agents is None or agent in cue.agents) and cue.is_for(actor)
    )
    found, free = dict[int, tuple[float, float]](), -math.inf
    for time, index in arrivals:
        cue = cues[index]
        start = max(time, free) if cue.clips else time
        if cue.loop or not cue.clips:
            for earlier, (began, ended) in found.items():
                if ended > start and _covers(cue.agents, cues[earlier].agents):
                    found[earlier] = min(began, start), start
            found[index], free = (start, math.inf if cue.clips else start), start
        else:
            motions = (actor.motion_named(name) for name, _ in cue.clips)
            length = max(actor.motions[motion].duration for motion in motions if motion is not None)
            free = start + length / (1.0 if cue.in_step else float(agents.speeds[agent]))
            found[index] = start, free
    return found


def _covers(these: Ints | None, those: Ints | None) -> bool:
    return these is None or (those is not None and bool(np.isin(those, these).all()))
