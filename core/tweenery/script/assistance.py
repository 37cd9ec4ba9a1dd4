"""What an editor needs to know of a line: how to colour it, and what could be typed next."""

from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto

from tweenery.scene.crowds import Crowd
from tweenery.scene.models import Shape
from tweenery.scene.project import Project
from tweenery.script.commands import COMMANDS
from tweenery.script.declarations import DECLARATIONS, SETTINGS
from tweenery.script.line import Line, Wanted
from tweenery.script.parsing import Listing, Statement, lines_of, parse, read
from tweenery.script.phrases import COLOUR_NAMES
from tweenery.script.problems import KnockOnError, LineError, Problems
from tweenery.script.tokens import span_of, tokens_of


class Role(Enum):
    KEYWORD = auto()
    NAME = auto()
    NUMBER = auto()
    TEXT = auto()
    COMMENT = auto()


_ROLES = {"WORD": Role.NAME, "NUMBER": Role.NUMBER, "TEXT": Role.TEXT, "COMMENT": Role.COMMENT}


def highlights(text: str) -> list[tuple[int, int, Role]]:
    """Starts and ends count from 0. A word is a keyword only where the line has made sense up to it."""
    keywords = set(_read(Line(text, None)).keywords)
    return [
        (*span, Role.KEYWORD if span in keywords else _ROLES[token.type])
        for token in tokens_of(text)
        if token.type in _ROLES and (span := span_of(token))
    ]


def completions(
    project: Project, shot_index: int, text: str, line: int, column: int
) -> tuple[int, list[str]]:
    """The column at which the word before a place begins, and what could stand there. All count from 1."""
    *above, here = lines_of(text)[:line]
    before = here[: column - 1]
    last = next((token for token in tokens_of(before)[-1:] if token.end_pos == len(before)), None)
    if last is not None and last.type in ("COMMENT", "NUMBER", "TEXT"):
        return column, []
    typed = last.value if last is not None and last.type == "WORD" else ""
    earlier = parse("\n".join(above), Problems())
    reading = _read(Line(before.removesuffix(typed), earlier.variables))
    found: list[str] = []
    for wanted in reading.expected if reading.at_end else ():
        if wanted is Wanted.NAME:
            found += _names(project, shot_index, earlier, reading)
        elif isinstance(wanted, Wanted):
            found += _values(wanted, earlier)
        elif "verb" in reading.values or _is_on_its_side(wanted, earlier):
            found.append(wanted)
    fitting = (word for word in dict.fromkeys(found) if word.casefold().startswith(typed.casefold()))
    return column - len(typed), [_as_typed(word) for word in fitting if word]


def _read(line: Line) -> Line:
    with suppress(LineError, KnockOnError):
        read(line)
    return line


def _values(wanted: Wanted, earlier: Listing) -> list[str]:
    colours = [name for name, value in earlier.variables.items() if isinstance(value, tuple)]
    numbers = [name for name, value in earlier.variables.items() if not isinstance(value, tuple)]
    return {Wanted.NUMBER: numbers, Wanted.COLOUR: [*colours, *COLOUR_NAMES]}.get(wanted, [])


def _is_on_its_side(verb: str, earlier: Listing) -> bool:
    return earlier.start is None or (verb not in DECLARATIONS and verb not in SETTINGS)


def _names(project: Project, shot_index: int, earlier: Listing, reading: Line) -> Iterator[str]:
    """Those of the kind that the line is asking for."""
    shot, values = project.shots[shot_index], reading.values
    declared = [statement for _, statement in earlier.declarations]
    if values.get("property") == "SHAPE" and "subjects" in values:
        yield from (statement["shape"].text for statement in declared if "shape" in statement)
        shapes = (model for model in shot.nodes.models if isinstance(model, Shape))
        yield from (name for shape in shapes for name in shape.mesh.morph_names)
        yield "NORMAL"
    elif values["verb"] == "PLAY" and "played" not in values:
        yield from (statement["name"].text for statement in declared if statement.verb == "SOUND")
        yield from (clip.name for clip in project.clips.values() if not clip.grows)
    elif values["verb"] == "CUE" and reading.taking in ("clips", "ON", "OF"):
        yield from _for_cue(project, shot_index, declared, reading)
    elif values["verb"] == "CROWD" and reading.last_keyword in ("IDLE", "WALK"):
        yield from (clip.name for clip in project.clips.values() if not clip.grows)
    else:
        things = {
            statement["name"].text: None
            for statement in declared
            if "name" in statement and statement.verb != "SOUND"
        }
        if values["verb"] not in (*COMMANDS, "CROWD"):
            yield from things
            yield from shot.nodes.names if reading.taking == "LOOK" else ()
            return
        used_up = {
            name.text
            for statement in declared
            if statement.verb == "OBJECT" and statement["kind"] != "COPY" and "source" in statement
            for name in (statement["source"], *statement.get("tools", ()))
            if name.text != statement["name"].text
        }
        yield from (name for name in things if name not in used_up)
        yield from shot.nodes.names


def _for_cue(project: Project, shot_index: int, declared: list[Statement], reading: Line) -> Iterator[str]:
    """Clips, crowds or characters: the shot's, and those of lines that have not run yet."""
    nodes = project.shots[shot_index].nodes
    crowds = [
        (name, model) for name, model in zip(nodes.names, nodes.models, strict=True) if type(model) is Crowd
    ]
    actors = [role.actor for _, crowd in crowds for role in crowd.roles]
    lines = [statement for statement in declared if statement.verb == "CROWD"]
    if reading.taking == "ON":
        yield from (statement["name"].text for statement in lines)
        yield from (name for name, _ in crowds)
    elif reading.taking == "OF":
        yield from (member.name.text for statement in lines for member in statement["cast"])
        yield from (actor.name for actor in actors)
    elif actors:
        yield from (motion.name for actor in actors for motion in actor.motions)
    else:
        yield from (clip.name for clip in project.clips.values() if not clip.grows)


def _as_typed(name: str) -> str:
    if [(token.type, token.value) for token in tokens_of(name)] == [("WORD", name)]:
        return name
    return f"'{name}'" if '"' in name else f'"{name}"'
