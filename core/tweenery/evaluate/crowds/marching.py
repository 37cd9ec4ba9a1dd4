"""Where a crowd's agents are at a time, in its node's space."""

import math
from collections.abc import Callable
from operator import is_

import numpy as np

from tweenery.evaluate.crowds.pursuit import MOST_STEPS, STEP, Pursuit, Stride
from tweenery.modelling.scattering import course_length, in_lanes, row_distances
from tweenery.scene.crowds import Crowd, Formation, Gait
from tweenery.scene.nodes import NodeTree
from tweenery.scene.paths import Path
from tweenery.spatial import transforms
from tweenery.values import Floats

Worlds = Callable[[Floats, tuple[int, ...]], Floats]
"""As `Evaluator.worlds`."""

_SETTING_OFF = 0.5
"""Seconds in which a column that stood gets up to speed."""


def gait_of(crowd: Crowd, nodes: NodeTree) -> Gait:
    """Without a target that suits it, a crowd stands."""
    march = crowd.march
    if march.gait is Gait.AHEAD and march.speed:
        return Gait.AHEAD
    if march.target is None or march.target not in nodes or not march.speed:
        return Gait.STAND
    return (
        Gait.STAND
        if march.gait is Gait.FOLLOW and not isinstance(nodes.model(march.target), Path)
        else march.gait
    )


class Marcher:
    """For one crowd's node. It keeps a pursuit for as long as the same agents are on it."""

    def __init__(self) -> None:
        self._pursuit: tuple[tuple[Floats, ...], tuple[float, float], Pursuit] | None = None

    def stride(
        self, nodes: NodeTree, node: int, crowd: Crowd, time: float, begins: float, worlds: Worlds
    ) -> Stride:
        """`begins` is the shot's start. A column that sets off by then is under way from the first frame."""
        agents, march, gait = crowd.agents, crowd.march, gait_of(crowd, nodes)
        if gait is Gait.AHEAD:
            return _going_ahead(crowd, *_under_way(time - march.start, march.start > begins))
        if gait is Gait.STAND or march.target is None:
            return Stride(agents.places, agents.headings, *np.zeros((2, len(agents))))
        if gait is Gait.SEEK:
            steps = np.arange(min(max(math.floor((time - march.start) / STEP), 0), MOST_STEPS) + 1)
            trail = _relative(worlds(march.start + STEP * steps, (node, march.target)))[:, [0, 2], 3]
            return self._pursuit_of(crowd).at(time - march.start, trail)
        path = nodes.model(march.target)
        assert isinstance(path, Path)
        course = transforms.apply(
            _relative(worlds(np.array([time]), (node, march.target)))[0], path.course[0]
        )
        return _following(crowd, course, path.closed, *_under_way(time - march.start, march.start > begins))

    def _pursuit_of(self, crowd: Crowd) -> Pursuit:
        agents, speed, spacing = crowd.agents, crowd.march.speed, crowd.casting.spacing
        columns, known = (agents.places, agents.headings, agents.speeds), self._pursuit
        if known is None or not all(map(is_, known[0], columns)) or known[1] != (speed, spacing):
            pursuit = Pursuit(agents.places, agents.headings, agents.speeds * speed, spacing)
            known = self._pursuit = columns, (speed, spacing), pursuit
        return known[2]


def _relative(pairs: Floats) -> Floats:
    """From (times, 2, 3, 4) world transforms, the second in the space of the first."""
    square = transforms.square(pairs)
    found: Floats = transforms.inverse(square[:, 0]) @ square[:, 1]
    return found


def _under_way(seconds: float, stood: bool) -> tuple[float, float]:
    """After setting off: the seconds that the way so far takes at full speed, and the share of that speed."""
    if not stood:
        return seconds, 1.0
    going = min(max(seconds / _SETTING_OFF, 0.0), 1.0)
    return going * going * _SETTING_OFF / 2 + max(seconds - _SETTING_OFF, 0.0), going


def _going_ahead(crowd: Crowd, seconds: float, going: float) -> Stride:
    agents, walked = crowd.agents, crowd.march.speed * seconds
    ways = np.column_stack([np.sin(agents.headings), np.zeros(len(agents)), np.cos(agents.headings)])
    return Stride(
        agents.places + walked * ways, agents.headings, *np.outer([walked, going], np.ones(len(agents)))
    )


def _following(crowd: Crowd, course: Floats, closed: bool, seconds: float, going: float) -> Stride:
    """A lane keeps one speed, so nobody walks through the agent ahead.

    They are spread along a closed path, or one that they were placed on. Otherwise they file in at its start.
    """
    count, lanes, spacing = len(crowd.agents), crowd.march.lanes, crowd.casting.spacing
    is_spread = closed or crowd.casting.formation is Formation.PATH
    gap = (
        course_length(course) / max(math.ceil(count / lanes) - (not closed), 1)
        if is_spread
        else -1.25 * spacing
    )
    walked = crowd.agents.speeds[np.arange(count) % lanes].astype(float) * (crowd.march.speed * seconds)
    starts = row_distances(count, lanes, gap)
    places, headings = in_lanes(course, closed, starts + walked, spacing, lanes)
    # An outer lane is longer than the path by its distance from it, times the angle turned.
    aside = (np.arange(count) % lanes - (lanes - 1) / 2) * spacing
    detours = aside * (_turned(course, closed, starts) - _turned(course, closed, starts + walked))
    return Stride(places, headings, walked + detours, np.full(count, going))


def _turned(course: Floats, closed: bool, distances: Floats) -> Floats:
    """Radians to the left since the start of a course."""
    ways, length = np.diff(course, axis=0), course_length(course) or 1.0
    angles = np.unwrap(np.arctan2(ways[:, 0], ways[:, 2]))
    laps, within = np.divmod(distances, length) if closed else (0, distances)
    whole = 2 * np.pi * round((angles[-1] - angles[0]) / (2 * np.pi))
    turned: Floats = np.interp(within, np.linspace(0, length, len(angles)), angles) + laps * whole
    return turned
