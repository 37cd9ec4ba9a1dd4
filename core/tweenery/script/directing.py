"""Turning commands into moves. Those that need to know where things are wait for `aiming`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.models import Camera, Light, Projection, Shape
from tweenery.scene.nodes import NodeTree
from tweenery.scene.parts import owner_of, whole_of
from tweenery.scene.paths import Path
from tweenery.script.commands import DIRECTIONS, Blend
from tweenery.script.courses import Move, Way
from tweenery.script.curves import Curve, ramp
from tweenery.script.following import route
from tweenery.script.line import Name, known_as, normal
from tweenery.script.looks import Looks, looks_of
from tweenery.script.memo import Memo
from tweenery.script.names import Names
from tweenery.script.parsing import Statement
from tweenery.script.pieces import FULL_BRIGHTNESS
from tweenery.script.problems import KnockOnError, LineError, did_you_mean, one_of, shown
from tweenery.script.score import Quantity, Score
from tweenery.script.solids import NORMAL_SHAPE, linear
from tweenery.script.timing import Round, Timing

MOST_MOVES = 100_000
"""In a script, counting every round on every object."""

_TRANSFORMS = {"POSITION": "translation", "OBSERVER": "translation", "ROTATION": "rotation", "SIZE": "scale"}
_COLOURS = "COLOR", "OUTSIDE", "INSIDE", "BACKGROUND"
_Goal = tuple[Quantity, Way, Sequence[float | None]]


class Subject(NamedTuple):
    node: int
    """For a command about the whole picture, the shot's id."""
    name: Name | None
    delay: float = 0.0


def subjects_of(statement: Statement, names: Names, shot: int, nodes: NodeTree) -> list[Subject]:
    """STAGGER delays each of several in turn; if there is only one, each of its members."""
    if "subjects" not in statement:
        is_picture = statement.verb == "FADE" or statement.get("property") in ("BACKGROUND", "STUDIO")
        return [Subject(shot if is_picture else names.camera(statement), None)]
    found = [Subject(names.node(name, statement), name) for name in statement["subjects"]]
    if "STAGGER" in statement and len(found) == 1:
        ((node, name, _),) = found
        assert name is not None
        if not (rows := nodes.hierarchy.children.get(nodes.row(node))):
            cause = f"{shown(name.text)} has no members to take turns."
            raise statement.error("STAGGER", cause, "Name a group, or several things with AND between them.")
        members = names.in_order(node, nodes.hierarchy.ids[rows].tolist())
        found = [Subject(member, name) for member in members]
    return [entry._replace(delay=turn * statement.get("STAGGER", 0.0)) for turn, entry in enumerate(found)]


def forward_of(nodes: NodeTree, node: int) -> int:
    """Cameras and lights face along their -Z, and all else along its +Z."""
    return -1 if isinstance(nodes.model(node), Camera | Light) else 1


def zoom_of(score: Score, node: int) -> Quantity:
    camera = score.shot.nodes.model(node)
    assert isinstance(camera, Camera)
    lens = "field_of_view" if camera.projection is Projection.PERSPECTIVE else "height"
    score.multiply([Quantity(node, lens)], zoom := Quantity(node, "zoom", is_factor=True))
    return zoom


class Director:
    def __init__(self, score: Score, names: Names, failed: set[str], memo: Memo) -> None:
        self._score, self._names, self._failed, self._memo = score, names, failed, memo
        self._nodes = score.shot.nodes

    def direct(self, timing: Timing, subject: Subject) -> list[Round]:
        statement, rounds = timing.statement, timing.rounds(self._score.end, subject.delay)
        if statement.verb == "MOVE":
            moves = self._along(timing, subject.node, rounds)
        elif statement.verb == "FADE":
            moves = self._faded(timing, subject, rounds)
        else:
            goals = self._camera_word if statement.verb in DIRECTIONS else self._goals
            moves = (
                (quantity, _moves(rounds, way, value, timing.profile))
                for quantity, way, value in goals(statement, subject)
            )
        for quantity, some in moves:
            if self._score.count + len(some) > MOST_MOVES:
                cause = f"With this line the script has more than {MOST_MOVES:,} moves, counting each repeat."
                raise statement.error(
                    "REPEAT", cause, "Repeat less often, or move a group in place of its members."
                )
            self._score.add(quantity, some)
        return rounds

    def _goals(self, statement: Statement, subject: Subject) -> Iterator[_Goal]:
        word, value, node = statement["property"], statement["value"], subject.node
        way = Way[statement.get("way", "TO")]
        if word in _COLOURS:
            way, value = (Way.BY_SHOWN, value) if way is Way.BY else (way, linear(value))
        if word in _TRANSFORMS:
            yield Quantity(node, _TRANSFORMS[word]), way, value
        elif word == "BACKGROUND":
            yield Quantity(node, "background"), way, value
        elif word in ("STUDIO", "CLIPPING"):
            yield Quantity(node, "studio" if word == "STUDIO" else "near"), way, [value]
        elif word == "SHAPE":
            yield from ((quantity, way, weights) for quantity, weights in self._blends(value, subject))
        elif word == "VISIBILITY":
            is_gradual = "FROM" in statement or value not in (0, 1)
            if is_gradual or owner_of(self._nodes, node) is not None:
                self._score.multiply(_opacities(looks_of(self._nodes, node)), Quantity(node, "visible"))
            yield Quantity(node, "visible"), way, [value]
        else:
            yield from ((quantity, way, goal) for quantity, goal in self._looks(word, value, subject))

    def _looks(
        self, word: str, value: Sequence[float] | float, subject: Subject
    ) -> Iterator[tuple[Quantity, Sequence[float]]]:
        materials, lights = self._looks_of(subject)
        if isinstance(value, Sequence):
            name = "inside_colour" if word == "INSIDE" else "base_colour"
            yield from ((Quantity(material, name), value) for material in materials)
            yield from ((Quantity(light, "colour"), value) for light in lights)
        elif word == "OPACITY":
            yield from ((Quantity(material, "opacity"), [value]) for material in materials)
            for light in lights:
                self._score.multiply([Quantity(light, "intensity")], factor := Quantity(light, word, True))
                yield factor, [value]
        else:
            for light, model in lights.items():
                yield Quantity(light, "intensity"), [value * FULL_BRIGHTNESS[model.kind]]
            for material in materials:
                has_inside = self._score.project.materials[material].inside_colour is not None
                sides = [
                    Quantity(material, name) for name in ("base_colour", "inside_colour")[: 1 + has_inside]
                ]
                self._score.multiply(sides, factor := Quantity(material, word, True))
                yield factor, [value]

    def _looks_of(self, subject: Subject) -> Looks:
        if any(looks := looks_of(self._nodes, subject.node)):
            return looks
        assert subject.name is not None
        cause = f"{shown(self._nodes[subject.node].name)} has no surface or light of its own."
        raise LineError(subject.name.span, cause, "Name an object or a light, or a group that holds some.")

    def _blends(self, blend: Blend, subject: Subject) -> Iterator[tuple[Quantity, list[float]]]:
        """Every shape that has others goes to the one that is named, if it has that."""
        members = self._nodes.hierarchy.with_descendants([whole_of(self._nodes, subject.node)])
        shapes = {
            node: [normal(name) for name in shape.mesh.morph_names]
            for node in members
            if isinstance(shape := self._nodes.model(node), Shape) and shape.weights
        }
        known = dict.fromkeys(name for names in shapes.values() for name in names)
        name = known_as(blend.shape.text, known)
        if not shapes or (name is None and blend.shape.text.upper() != NORMAL_SHAPE):
            if blend.shape.text in self._failed or (self._failed and not shapes):
                raise KnockOnError
            otherwise = f"It has {one_of([*known, NORMAL_SHAPE])}." if known else "Give it one with SHAPE."
            cause = f"{shown(self._nodes[subject.node].name)} has no shape {shown(blend.shape.text)}."
            raise LineError(blend.shape.span, cause, did_you_mean(blend.shape.text, known, otherwise))
        for node, names in shapes.items():
            if name is None or name in names:
                yield Quantity(node, "weights"), [blend.weight * (other == name) for other in names]

    def _camera_word(self, statement: Statement, subject: Subject) -> Iterator[_Goal]:
        word, way, value = statement.verb, statement["way"], statement["value"]
        sign = -1 if way == DIRECTIONS[word][1] else 1
        if word == "ZOOM":
            yield zoom_of(self._score, subject.node), Way.TO if way == "TO" else Way.TIMES, [value**sign]
            return
        others = None if way == "TO" else 0.0
        angles = (others, -sign * value, others) if word == "PAN" else (sign * value, others, others)
        yield Quantity(subject.node, "rotation"), Way.TO if way == "TO" else Way.BY, angles

    def _faded(
        self, timing: Timing, subject: Subject, rounds: list[Round]
    ) -> Iterator[tuple[Quantity, list[Move]]]:
        """Whatever first fades in is not seen before that."""
        statement, is_picture = timing.statement, subject.name is None
        quantity = Quantity(subject.node, "fade", is_factor=not is_picture)
        if not is_picture:
            if "COLOR" in statement:
                raise statement.error(
                    "COLOR", "Only the whole picture fades to a colour.", "Use CHANGE COLOR."
                )
            self._score.multiply(_opacities(self._looks_of(subject)), quantity)
        goal, starts = float((statement["way"] == "IN") != is_picture), _starts(rounds)
        if statement["way"] == "IN":
            yield quantity, _moves(starts, Way.TO, [1 - goal], waits=True)
        yield quantity, _moves(rounds, Way.TO, [goal], timing.profile)
        if is_picture and (statement["way"] == "OUT" or "COLOR" in statement):
            colour = linear(statement.get("COLOR", (0, 0, 0)))
            yield (
                Quantity(subject.node, "fade_colour"),
                _moves(starts, Way.TO, colour, waits=statement["way"] == "IN"),
            )

    def _along(self, timing: Timing, node: int, rounds: list[Round]) -> Iterator[tuple[Quantity, list[Move]]]:
        statement, position, starts = timing.statement, Quantity(node, "translation"), _starts(rounds)
        path = self._nodes.model(holder := self._names.node(statement["path"]))
        if not isinstance(path, Path):
            cause = f"{shown(statement['path'].text)} is not a path."
            raise statement.error("path", cause, "Declare one like PATH arc 0 0 0, 1 2 0, 2 0 0.")
        if "LEAVING" in statement and "ARRIVING" in statement:
            raise statement.error("ARRIVING", "It cannot be both LEAVING and ARRIVING.", "Keep one of them.")
        where = path.points.tobytes(), path.closed, self._at_start.matrix(holder).tobytes()
        way = self._memo(
            route, *where, timing.profile, "BACKWARD" in statement, forward_of(self._nodes, node)
        )
        if "ARRIVING" in statement:
            yield (
                position,
                _moves(starts[:1] if "THERE" in statement else starts, Way.BY, -way.travel.end, waits=True),
            )
        elif "LEAVING" not in statement:
            yield position, _moves(starts, Way.TO, way.start)
        yield position, _moves(rounds, Way.BY, (1, 1, 1), way.travel)
        if "FACING" in statement:
            rotation = Quantity(node, "rotation")
            yield rotation, _moves(starts, Way.TO_NEAREST, (*way.facing[:2], None), waits=True)
            yield rotation, _moves(rounds, Way.BY, (1, 1, 1), way.turning)

    @cached_property
    def _at_start(self) -> Frame:
        return Evaluator(self._score.project, self._score.shot_index).at(self._score.shot.start)


def _moves(
    rounds: list[Round],
    way: Way,
    value: Iterable[float | None],
    profile: Curve | None = None,
    waits: bool = False,
) -> list[Move]:
    numbers = tuple(None if number is None else float(number) for number in value)
    return [
        Move(first, last, way, numbers, profile or ramp(0, 0), back, waits) for first, last, back in rounds
    ]


def _starts(rounds: list[Round]) -> list[Round]:
    return [Round(first, first, None) for first, _, _ in rounds]


def _opacities(looks: Looks) -> list[Quantity]:
    lights = (Quantity(light, "intensity") for light in looks.lights)
    return [*(Quantity(material, "opacity") for material in looks.materials), *lights]
