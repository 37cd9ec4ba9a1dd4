"""CUE lines. A cue that is moved or deleted by hand stays so until its line changes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.edit.crowds import change_crowd, crowd_of
from tweenery.edit.scripts import without_motion
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.crowds import MOST_CUES, Crowd, Cue, Wave
from tweenery.scene.marks import mark_of
from tweenery.scene.scripts import Made
from tweenery.script.casting import clip_named
from tweenery.script.commands import Repeat
from tweenery.script.installing import Installation
from tweenery.script.line import Name, known_as, normal
from tweenery.script.names import Names
from tweenery.script.parsing import Listing, Statement
from tweenery.script.problems import KnockOnError, Problems, did_you_mean, one_of, shown
from tweenery.script.solids import vector
from tweenery.script.staging import Stage
from tweenery.script.timing import Round, Timing, timing_of
from tweenery.spatial import transforms
from tweenery.values import Bools, Floats, Vector

_WAVE_SPEED = 10.0
"""Metres a second."""
_EDGE = 1e-4
"""Metres by which an agent on a region's edge may be outside it."""


class _Order(NamedTuple):
    """One line."""

    node: int
    cue: Cue
    """Without its time."""
    timing: Timing


class _Call(NamedTuple):
    """One cue of one round of a line."""

    line: int
    round: Round
    cue: Cue


class Caller:
    def __init__(
        self, work: Installation, listing: Listing, stage: Stage, names: Names, problems: Problems
    ) -> None:
        self._work, self._stage, self._names, self._problems = work, stage, names, problems
        self._rate = float(work.project.fps)
        self._orders: dict[int, _Order] = {}
        for line, statement in listing.commands:
            if statement.verb == "CUE":
                with problems.on(line, statement.span):
                    self._orders[line] = self._order(line, statement)

    def ends(self) -> Iterator[float]:
        """The frames on which the last agent is through with each cue, or with the first round of a loop."""
        for node in {order.node for order in self._orders.values()}:
            calls = self._calls(node, None)
            yield from self._ends(self._crowd(node), calls)

    def finish(self, scene_end: float) -> Iterator[tuple[int, list[Round], list[int]]]:
        """Gives the crowds their cues. Yields each line with its rounds, and the node that it directs."""
        work = self._work
        earlier = [made for key, made in work.earlier.items() if key.startswith("cue ")]
        nodes = {*(order.node for order in self._orders.values()), *(made.id for made in earlier)}
        marks = []
        for node in sorted(nodes.intersection(work.shot.nodes.carrying(Crowd))):
            calls = self._calls(node, scene_end)
            marks += [Made(node, mark) for mark in self._install(node, calls, earlier)]
            lasts: dict[int, dict[float, float]] = {}
            for (line, round, cue), end in zip(calls, self._ends(self._crowd(node), calls), strict=True):
                is_endless = cue.loop and "FROM" not in self._orders[line].timing.statement
                if is_endless or not cue.loop:
                    lasts.setdefault(line, {})[round.first] = max(end, scene_end) if is_endless else end
            for line, spans in lasts.items():
                yield line, [Round(first, last, None) for first, last in spans.items()], [node]
        work.made |= {f"cue {number}": made for number, made in enumerate(marks)}

    def _order(self, line: int, statement: Statement) -> _Order:
        node = self._node(statement)
        crowd, owner = self._crowd(node), statement["OF"].text if "OF" in statement else None
        roles = _roles(statement, crowd)
        actors = [crowd.roles[role].actor for role in roles]
        owner = owner or self._work.shot.nodes[node].name
        clips = tuple((clip_named(name, actors, owner), weight) for name, weight in statement["clips"])
        lengths = _lengths(crowd, clips)
        if clips and "FROM" in statement:  # Its end must not stop those that took no notice of it.
            roles = [role for role in roles if lengths[role]]
        chosen = np.isin(crowd.agents.roles, roles) & self._in_region(statement, node)
        if "SHARE" in statement:
            chosen &= _drawn(chosen, statement["SHARE"], [crowd.casting.seed, mark_of(clips)])
        if not chosen.any():
            advice = "Regions go by where agents stand on the shot's first frame."
            self._problems.add(line, statement.span, "This cues no agent.", advice, is_warning=True)
        timing = timing_of(statement, max(lengths[roles].max() * self._rate, 1.0) if clips else 0.0)
        if "FROM" in statement and not (clips and timing.once.first < timing.once.last):
            cause = "This plays for no time." if clips else "NONE happens on one frame."
            raise statement.error("FROM", cause, "Write AT.")
        loops = bool(clips) and ("FROM" in statement or statement.get("REPEAT") == Repeat())
        fade = statement["BLEND"] / self._rate if "BLEND" in statement else Cue.fade
        agents = None if chosen.all() else np.flatnonzero(chosen).astype(np.uint32)
        cue = Cue(0.0, clips, agents, loops, fade, "OWN" not in statement, self._wave(statement, node))
        return _Order(node, cue, timing)

    def _crowd(self, node: int) -> Crowd:
        return crowd_of(self._work.project, self._work.shot_index, node)

    def _node(self, statement: Statement) -> int:
        crowds = self._work.shot.nodes.carrying(Crowd)
        if "ON" in statement:
            if (node := self._names.node(name := statement["ON"])) not in crowds:
                advice = "Name a CROWD, or use PLAY for one character."
                raise statement.error("ON", f"{shown(name.text)} is not a crowd.", advice)
            return node
        if len(crowds) > 1:
            raise statement.error(
                "", f"There are {len(crowds)} crowds.", "Say which one with ON and its name."
            )
        if self._stage.failed:
            raise KnockOnError
        if not crowds:
            raise statement.error("verb", "There is no crowd to cue.", "Declare a CROWD, or use PLAY.")
        return crowds[0]

    def _in_region(self, statement: Statement, node: int) -> Bools:
        """Seen from above."""
        inside = np.ones(len(self._crowd(node).agents), bool)
        if "WITHIN" in statement or "INSIDE" in statement:
            throng = self._at_start.throngs[node]
            places = transforms.apply(throng.matrix, throng.stride.places)[:, ::2]
            if "WITHIN" in statement:
                radius, middle = statement["WITHIN"]
                inside &= np.linalg.norm(places - self._point(middle)[::2], axis=1) <= radius + _EDGE
            if "INSIDE" in statement:
                low, high = np.sort(statement["INSIDE"], 0)[:, ::2]
                inside &= ((places >= low - _EDGE) & (places <= high + _EDGE)).all(1)
        return inside

    def _wave(self, statement: Statement, node: int) -> Wave | None:
        if (spread := statement.get("WAVE")) is None:
            return None
        inward = transforms.inverse(self._at_start.matrix(node))
        origin = vector(transforms.apply(inward, self._point(spread.origin)[None])[0])
        if spread.direction is not None and not any(spread.direction):
            raise statement.error("WAVE", "This wave goes no way.", "Give a direction like TOWARD 1 0 0.")
        way = spread.direction and vector(inward[:3, :3] @ spread.direction)
        scale = abs(float(np.linalg.det(inward[:3, :3]))) ** (1 / 3)
        return Wave(origin, (spread.speed or _WAVE_SPEED) * scale, way)

    def _point(self, target: Name | Vector) -> Floats:
        if isinstance(target, Name):
            return self._at_start.matrix(self._names.node(target))[:3, 3]
        return np.array(target)

    @cached_property
    def _at_start(self) -> Frame:
        work = self._work
        return Evaluator(without_motion(work.project, work.shot_index), work.shot_index).at(work.shot.start)

    def _calls(self, node: int, scene_end: float | None) -> list[_Call]:
        """In order of time. On one frame, dequeues come first, and the rest as their lines do.

        While the scene's end is not known, an endless repeat has one round.
        """
        calls: list[_Call] = []
        for line, order in self._orders.items():
            if order.node == node:
                with self._problems.on(line, order.timing.statement.span):
                    calls += self._rounds(line, order, scene_end, MOST_CUES - len(calls))
        return sorted(calls, key=lambda call: (call.cue.time, bool(call.cue.clips)))

    def _rounds(self, line: int, order: _Order, scene_end: float | None, room: int) -> list[_Call]:
        (_, cue, timing), statement, calls = order, order.timing.statement, []
        is_once = (cue.loop and "FROM" not in statement) or (scene_end is None and timing.count is None)
        for each in [timing.once] if is_once else timing.rounds(scene_end or 0.0):
            time = each.first / self._rate
            opens = (
                time <= self._work.shot.start and cue.loop and cue.wave is None and "BLEND" not in statement
            )
            calls.append(_Call(line, each, replace(cue, time=time, fade=0.0 if opens else cue.fade)))
            if "FROM" in statement:
                calls.append(
                    _Call(line, each, replace(cue, time=each.last / self._rate, clips=(), loop=False))
                )
        if len(calls) > room:
            cause = f"With this line a crowd has more than {MOST_CUES:,} cues, counting each repeat."
            raise statement.error(
                "REPEAT", cause, "Repeat less often. REPEAT by itself is one cue that loops."
            )
        return calls

    def _ends(self, crowd: Crowd, calls: list[_Call]) -> Iterator[float]:
        """Frames. An agent that plays a clip once keeps the cues after it waiting."""
        agents, free = crowd.agents, np.full(len(crowd.agents), -np.inf)
        for line, _, cue in calls:
            chosen = np.arange(len(agents)) if cue.agents is None else cue.agents
            seconds = _lengths(crowd, cue.clips)[agents.roles[chosen]]
            if cue.clips:
                chosen, seconds = chosen[seconds > 0], seconds[seconds > 0]
            comes = cue.time + cue.delays(agents.places[chosen])
            ends = np.maximum(comes, free[chosen]) if cue.clips else comes
            if not (cue.loop and "FROM" in self._orders[line].timing.statement):
                ends = ends + seconds / (1.0 if cue.in_step else agents.speeds[chosen])
            if not cue.loop:
                free[chosen] = ends
            yield round(float(ends.max(initial=cue.time)) * self._rate, 3)

    def _install(self, node: int, calls: list[_Call], earlier: list[Made]) -> list[int]:
        """Returns the marks of its cues."""
        work, asked = self._work, dict[int, Cue]()
        for _, _, cue in calls:
            mark = mark_of(cue)
            while mark in asked:  # Equal lines.
                mark += 1
            asked[mark] = replace(cue, mark=mark)
        if list(asked) != (known := [made.mark for made in earlier if made.id == node]):
            old = self._crowd(node).cues
            cues = [cue for cue in old if cue.mark not in known and cue.mark not in asked]
            for mark, cue in asked.items():
                cues += [kept for kept in old if kept.mark == mark] if mark in known else [cue]
            work.project = change_crowd(work.project, work.shot_index, node, cues=tuple(cues))
        return list(asked)


def _roles(statement: Statement, crowd: Crowd) -> list[int]:
    names = [normal(role.actor.name) for role in crowd.roles]
    if "OF" not in statement:
        return list(range(len(names)))
    if (known := known_as(asked := statement["OF"].text, choices := dict.fromkeys(names))) is None:
        advice = did_you_mean(asked, choices, f"It has {one_of(map(shown, choices))}.")
        raise statement.error("OF", f"This crowd has no character {shown(asked)}.", advice)
    return [role for role, name in enumerate(names) if name == known]


def _lengths(crowd: Crowd, clips: tuple[tuple[str, float], ...]) -> Floats:
    """By role, the seconds of the longest that it has of some clips, or 0."""
    lengths = np.zeros(len(crowd.roles))
    for number, role in enumerate(crowd.roles):
        found = (role.actor.motion_named(name) for name, _ in clips)
        lengths[number] = max((role.actor.motions[at].duration for at in found if at is not None), default=0)
    return lengths


def _drawn(chosen: Bools, share: float, seed: list[int]) -> Bools:
    """A share of those that are chosen, by lot."""
    drawn = np.zeros(len(chosen), bool)
    order = np.random.default_rng(seed).permutation(np.flatnonzero(chosen))
    drawn[order[: round(share * len(order))]] = True
    return drawn
