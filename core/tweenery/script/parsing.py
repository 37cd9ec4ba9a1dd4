"""From a script's text to its statements. A line is read again only if it, or a variable in it, changes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from tweenery.scene.rates import FARTHEST_FRAME
from tweenery.script import phrases
from tweenery.script.commands import COMMANDS
from tweenery.script.declarations import DECLARATIONS, SETTINGS
from tweenery.script.line import RESERVED, Line, Reader, Value, keyword_of, words_of
from tweenery.script.problems import KnockOnError, LineError, Problems, Span, closest, shown
from tweenery.script.tokens import MOST_LINES


@dataclass(frozen=True, eq=False)
class Statement:
    """It stays the same object while its line is unchanged, so caches can go by identity."""

    verb: str
    values: Mapping[str, Any]
    spans: Mapping[str, Span]
    span: Span

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def get(self, key: str, default: Any = None) -> Any:
        return self.values.get(key, default)

    def error(self, key: str, cause: str, suggestion: str) -> LineError:
        """At one of its values, or if it has no such value, at the whole line."""
        return LineError(self.spans.get(key, self.span), cause, suggestion)


class Numbered(NamedTuple):
    line: int
    statement: Statement


@dataclass
class Listing:
    start: int | None = None
    """The line of SCENE START. Without one, the lines may come in any order."""
    settings: dict[str, Numbered] = field(default_factory=dict)
    """By verb. SCENE is there if the script says where it ends."""
    declarations: list[Numbered] = field(default_factory=list)
    commands: list[Numbered] = field(default_factory=list)
    variables: dict[str, Value] = field(default_factory=dict)
    spellings: dict[str, set[str]] = field(default_factory=dict)
    """The variables' names, by their folded case."""
    failed: set[str] = field(default_factory=set)
    """The names that lines with errors were to declare."""

    def define(self, name: str, value: Value) -> None:
        self.variables[name] = value
        self.spellings.setdefault(name.casefold(), set()).add(name)

    def setting(self, verb: str) -> Any:
        return self.settings[verb].statement["value"] if verb in self.settings else None


def parse(text: str, problems: Problems) -> Listing:
    listing, lines = Listing(), lines_of(text)
    if len(lines) > MOST_LINES:
        cause = f"A script can have {MOST_LINES:,} lines, and this has {len(lines):,}."
        problems.add(MOST_LINES + 1, Span(0, 1), cause, "Use REPEAT and STAGGER, or split it into shots.")
    for number, line in enumerate(lines[:MOST_LINES], 1):
        used = (name for word in words_of(line) for name in listing.spellings.get(word, ()))
        statement = _statement(line, frozenset((name, listing.variables[name]) for name in used))
        if statement is None:
            _report(line, number, listing, problems)
        elif statement.verb == "LET":
            listing.define(statement["name"].text, statement["value"])
        elif statement.verb == "SCENE" and statement["kind"] == "START":
            if listing.start is not None:
                cause = f"The scene has started on line {listing.start}."
                problems.add(number, statement.span, cause, "Take this line out.")
            listing.start = listing.start or number
        elif statement.verb in COMMANDS:
            listing.commands.append(Numbered(number, statement))
        elif statement.verb in DECLARATIONS:
            listing.declarations.append(Numbered(number, statement))
        elif statement.verb in listing.settings and "value" in statement:
            cause = f"Line {listing.settings[statement.verb].line} says this too."
            problems.add(number, statement.span, cause, "Take one of them out.")
        elif "value" in statement:
            listing.settings[statement.verb] = Numbered(number, statement)
    if listing.start is not None:
        _check_sides(listing, listing.start, problems)
    return listing


def lines_of(text: str) -> list[str]:
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def read(line: Line) -> None:
    """Its verb and its values are left on the line, as far as it could be read."""
    _VERBS[line.take("verb", lambda line: line.expect(*_VERBS))](line)
    line.finish()


def _let(line: Line) -> None:
    name = line.take("name", phrases.new_name)
    if keyword_of(name.text) in RESERVED:
        raise LineError(name.span, f"A variable cannot be called {shown(name.text)}.", "Choose another name.")
    line.skip_equals()
    line.take("value", phrases.number_or_colour)


def _scene(line: Line) -> None:
    if line.take("kind", lambda line: line.expect("START", "END")) == "END" and (
        line.accept("AT") or not line.at_end
    ):
        line.take("value", phrases.after("FRAME", phrases.within(0, FARTHEST_FRAME), required=False))


_VERBS: dict[str, Reader] = {**DECLARATIONS, **COMMANDS, "LET": _let, "SCENE": _scene, **SETTINGS}
_BLANK = Statement("", {}, {}, Span(0, 0))


@lru_cache(2 * MOST_LINES)
def _statement(text: str, variables: frozenset[tuple[str, Value]]) -> Statement | None:
    """None if it has an error."""
    if (line := Line(text, dict(sorted(variables, key=lambda pair: pair[0])))).at_end:
        return _BLANK
    try:
        read(line)
    except (LineError, KnockOnError):
        return None
    return Statement(line.values["verb"], line.values, line.spans, line.span)


def _report(text: str, number: int, listing: Listing, problems: Problems) -> None:
    """It is read once more, with all the variables to suggest. What it was to declare counts as failed."""
    line = Line(text, listing.variables)
    with problems.on(number, line.span):
        read(line)
    with suppress(LineError):
        words = Line(text, None)
        verb, name = words.name().text, words.name().text
        meant = line.values.get("verb") or closest(verb, _VERBS)
        if meant == "LET":
            listing.define(name, None)
        elif meant in DECLARATIONS:
            listing.failed.add(name)


def _check_sides(listing: Listing, start: int, problems: Problems) -> None:
    settings = [entry for verb, entry in listing.settings.items() if verb != "SCENE"]
    for number, statement in (*settings, *listing.declarations):
        if number > start:
            cause = f"{statement.verb} belongs before SCENE START."
            problems.add(number, statement.spans["verb"], cause, f"Move this line above line {start}.")
    for number, statement in listing.commands:
        if number < start:
            cause = f"{statement.verb} belongs after SCENE START."
            problems.add(number, statement.spans["verb"], cause, f"Move this line below line {start}.")
