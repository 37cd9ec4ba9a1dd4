"""Running a script on a shot: first its stage and crowds, then what they play, and then its motion."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from tweenery.edit.scripts import with_motion, without_motion
from tweenery.edit.tree import unused_name
from tweenery.evaluate.evaluator import Evaluator
from tweenery.formats.reading import STUDIO_BESIDE_LIGHTS, collector_paused
from tweenery.scene.models import Camera, Light
from tweenery.scene.project import Environment, Project, Shot
from tweenery.scene.rates import parse_rate
from tweenery.scene.scripts import Script
from tweenery.script import pieces
from tweenery.script.aiming import AIMS, aim, aimer_of
from tweenery.script.casting import install_crowds
from tweenery.script.commands import DIRECTIONS
from tweenery.script.cueing import Caller
from tweenery.script.cutting import install_cuts
from tweenery.script.directing import Director, Subject, subjects_of
from tweenery.script.installing import Installation, install
from tweenery.script.memo import Memo
from tweenery.script.names import OBSERVER, Names
from tweenery.script.parsing import Listing, Statement, parse
from tweenery.script.playing import Player
from tweenery.script.problems import Problem, Problems, Span
from tweenery.script.scenery import Scenery
from tweenery.script.score import Score
from tweenery.script.solids import linear
from tweenery.script.staging import Stage
from tweenery.script.timing import Round, Timing, timing_of


class Reach(NamedTuple):
    """What one line is about."""

    spans: tuple[tuple[float, float], ...]
    """First and last frames."""
    nodes: tuple[int, ...]


@dataclass(frozen=True)
class Outcome:
    project: Project
    """It holds the text. If that has errors, nothing else has changed."""
    problems: tuple[Problem, ...]
    reaches: Mapping[int, Reach]
    """By line."""

    @property
    def errors(self) -> tuple[Problem, ...]:
        return tuple(problem for problem in self.problems if not problem.is_warning)


class Compiler:
    """It keeps the solids and tracks of one run for the next. Use it from one thread at a time."""

    def __init__(self) -> None:
        self._memo = Memo()

    def run(self, project: Project, shot_index: int, text: str, folder: Path | None = None) -> Outcome:
        """Without `folder`, files are looked for where they were the last time, if anywhere."""
        shot = project.shots[shot_index]
        script = replace(shot.script or Script(), text=text)
        script = script if folder is None else replace(script, folder=str(folder))
        project, problems = project.with_shot(shot_index, replace(shot, script=script)), Problems()
        with collector_paused():
            run = _Run(project, shot_index, parse(text, problems), self._memo, problems)
            with problems.on(1, Span(0, 1)):
                result = run.finished(script)
        if not problems.has_errors:
            project = result
            self._memo.forget_unused()
        nodes = project.shots[shot_index].nodes
        reaches = {
            line: Reach(spans, tuple(filter(nodes.__contains__, reached)))
            for line, (spans, reached) in run.reaches.items()
        }
        return Outcome(project, problems.in_order(), reaches)


class _Command(NamedTuple):
    line: int
    timing: Timing
    subjects: list[Subject]

    @property
    def end(self) -> float:
        last = self.timing.end + max((subject.delay for subject in self.subjects), default=0)
        return max(last, self.timing.statement.get("UNTIL", last))


class _Run:
    def __init__(
        self, project: Project, shot_index: int, listing: Listing, memo: Memo, problems: Problems
    ) -> None:
        self._listing, self._memo, self._problems = listing, memo, problems
        self._work = Installation(project, shot_index)
        self.reaches: dict[int, Reach] = {}

    def finished(self, script: Script) -> Project:
        work = self._work
        folder = Path(script.folder).absolute() if script.folder else None
        stage = Stage(
            self._listing, Scenery(work.project, work.shot_index), folder, self._memo, self._problems
        )
        self._add_observer(stage)
        self._apply_settings(stage)
        install(work, stage, self._memo, self._problems)
        own = work.ids("member") | work.ids("node")
        names = Names(work.shot, work.project.fps, own, stage, self._problems)
        cameras = install_cuts(work, self._listing, names, self._problems)
        names.shot = work.shot
        install_crowds(work, stage, names, self._memo, self._problems)
        self._note_declarations(stage, own)
        player = Player(work, stage, names, self._memo, self._problems)
        commands = self._commands(names, player, cameras)
        caller = Caller(work, self._listing, stage, names, self._problems)
        stated = self._listing.setting("SCENE")
        ends = chain((command.end for command in commands), caller.ends())
        last = max(ends, default=None) if stated is None else stated
        end = self._fit_shot(script, last, stated is not None)
        reach = float(work.shot.end * work.project.fps) - 1 if stated is None else stated
        for line, timing, _ in commands:
            if timing.statement.verb == "PLAY":
                with self._problems.on(line, timing.statement.span):
                    self._note(line, *player.play(timing, round(reach, 6)))
        player.finish()
        for line, rounds, nodes in caller.finish(round(reach, 6)):
            self._note(line, rounds, nodes)
        work.change_shot(replace(work.shot, script=replace(script, end=end, made=work.made)))
        return self._with_motion(commands, names, stage, round(reach, 6))

    def _add_observer(self, stage: Stage) -> None:
        """Camera words need a camera."""
        shot, earlier = self._work.shot, {made.id for made in self._work.earlier.values()}
        has_camera = any(node not in earlier for node in shot.nodes.carrying(Camera))
        has_camera |= any(isinstance(piece.nodes[0].model, Camera) for piece in stage.pieces.values())
        if not has_camera and any(_needs_camera(statement) for _, statement in self._listing.commands):
            name = unused_name(OBSERVER, stage.pieces)
            stage.pieces[name] = self._memo(pieces.plain_camera, name)

    def _apply_settings(self, stage: Stage) -> None:
        work, setting = self._work, self._listing.setting
        if (rate := setting("FPS")) is not None:
            work.project = replace(work.project, fps=parse_rate(repr(rate)))
        work.project = replace(work.project, size=setting("PICTURE") or work.project.size)
        environment = work.shot.environment
        has_lights = any(isinstance(piece.nodes[0].model, Light) for piece in stage.pieces.values())
        studio, background = setting("STUDIO"), setting("BACKGROUND")
        asked: dict[str, Any] = {
            "studio": STUDIO_BESIDE_LIGHTS if studio is None and has_lights else studio,
            "background": background and linear(background),
        }
        for name, value in asked.items():
            if work.is_changed(f"setting {name}", value):
                environment = replace(
                    environment, **{name: getattr(Environment(), name) if value is None else value}
                )
        work.change_shot(replace(work.shot, environment=environment))

    def _note_declarations(self, stage: Stage, own: dict[str, int]) -> None:
        """What is used up goes on in what was made of it."""
        for line, statement in self._listing.declarations:
            name, seen = (statement.get("name") or statement["source"]).text, set()
            while name not in own and name in stage.used_up and name not in seen:
                seen.add(name)
                name = stage.used_up[name][1]
            self.reaches[line] = Reach((), (own[name],) if name in own else ())

    def _commands(self, names: Names, player: Player, cameras: dict[int, int]) -> list[_Command]:
        """A fault in a command's timing does not hide one in its names."""
        shot, commands = self._work.shot, []
        for line, statement in self._listing.commands:
            if statement.verb == "CUE":
                continue
            timing = subjects = None
            with self._problems.on(line, statement.span):
                timing = (
                    player.timing(statement) if statement.verb == "PLAY" else self._memo(timing_of, statement)
                )
            with self._problems.on(line, statement.span):
                if statement.verb in AIMS:
                    subjects = [Subject(aimer_of(statement, names), None)]
                elif statement.verb == "CUT":
                    subjects = [Subject(cameras[line], None)] if line in cameras else None
                else:
                    subjects = (
                        [] if statement.verb == "PLAY" else subjects_of(statement, names, shot.id, shot.nodes)
                    )
            if timing is not None and subjects is not None:
                commands.append(_Command(line, timing, subjects))
        return commands

    def _fit_shot(self, script: Script, last: float | None, follows: bool) -> float | None:
        """The shot holds the script's last frame. Returns the time at which the script ends."""
        if last is None:
            return script.end
        shot, rate = self._work.shot, self._work.project.fps
        end = max(float((math.ceil(last - 1e-6) + 1) / rate), shot.start + float(1 / rate))
        follows = follows or shot.end == script.end or (script.end is None and self._is_untimed())
        self._work.change_shot(replace(shot, end=end if follows else max(end, shot.end)))
        return end

    def _is_untimed(self) -> bool:
        """Whether the shot has neither keys nor a length that someone chose."""
        project, shot = self._work.project, self._work.shot
        return shot.end == Shot.end and not any(
            project.clips[strip.clip].tracks for _, strip in shot.playing()
        )

    def _with_motion(self, commands: list[_Command], names: Names, stage: Stage, end: float) -> Project:
        project, index = self._work.project, self._work.shot_index
        score = Score(without_motion(project, index), index, end, self._memo)
        director, aims = Director(score, names, stage.failed, self._memo), []
        for command in commands:
            line, timing, subjects = command
            if timing.statement.verb in AIMS:
                aims.append(command)
            elif timing.statement.verb == "CUT":
                self._note(line, [timing.once], [subjects[0].node])
            elif subjects:
                with self._problems.on(line, timing.statement.span):
                    rounds = [each for subject in subjects for each in director.direct(timing, subject)]
                    self._note(line, rounds, [subject.node for subject in subjects])
        evaluator = Evaluator(with_motion(score.project, index, score.tracks()), index) if aims else None
        for command in aims:
            assert evaluator is not None
            with self._problems.on(command.line, command.timing.statement.span):
                aim(score, evaluator, names, command.timing, node := command.subjects[0].node)
                self._note(command.line, [command.timing.once._replace(last=command.end)], [node])
        return project if self._problems.has_errors else with_motion(project, index, score.tracks())

    def _note(self, line: int, rounds: list[Round], nodes: list[int]) -> None:
        self.reaches[line] = Reach(tuple(sorted({(each.first, each.end) for each in rounds})), tuple(nodes))


def _needs_camera(statement: Statement) -> bool:
    if any(name.text.casefold() == OBSERVER for name in statement.get("subjects", ())):
        return True
    is_camera_word = statement.verb in (*DIRECTIONS, *AIMS) or statement.get("property") in (
        "OBSERVER",
        "CLIPPING",
    )
    return is_camera_word and "WITH" not in statement
