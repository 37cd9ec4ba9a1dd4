"""What can be wrong with a script, and where."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tweenery.errors import TweeneryError

_MOST_SEARCHES = 100


class Span(NamedTuple):
    """Of one line's characters, counted from 0."""

    start: int
    end: int


class Problem(NamedTuple):
    """Lines and columns count from 1, and `end` is the column after its last."""

    line: int
    column: int
    end: int
    cause: str
    suggestion: str
    is_warning: bool = False

    def __str__(self) -> str:
        return f"line {self.line}, column {self.column}: {self.cause} {self.suggestion}".rstrip()


class LineError(Exception):
    """Ends the work on one line. Cause and suggestion are whole sentences."""

    def __init__(self, span: Span, cause: str, suggestion: str) -> None:
        super().__init__(cause)
        self.span, self.cause, self.suggestion = span, cause, suggestion


class KnockOnError(Exception):
    """A line needs what another has failed to make. Only that other line is reported."""


class Problems:
    def __init__(self) -> None:
        self._found: set[Problem] = set()
        self.has_errors = False

    def add(self, line: int, span: Span, cause: str, suggestion: str, is_warning: bool = False) -> None:
        end = max(span.end, span.start + 1)
        self._found.add(Problem(line, span.start + 1, end + 1, cause, suggestion, is_warning))
        self.has_errors |= not is_warning

    @contextmanager
    def on(self, line: int, span: Span) -> Iterator[None]:
        """Note what goes wrong within, and carry on. An error that knows no place is put at `span`."""
        try:
            yield
        except LineError as error:
            self.add(line, error.span, error.cause, error.suggestion)
        except KnockOnError:
            pass
        except TweeneryError as error:
            self.add(line, span, sentence(str(error)), "Check the values on this line.")

    def suggestion(self, word: str, choices: Iterable[str], otherwise: str) -> str:
        """Each search goes through every name, so only the first errors get one."""
        return did_you_mean(word, choices, otherwise) if len(self._found) < _MOST_SEARCHES else otherwise

    def in_order(self) -> tuple[Problem, ...]:
        return tuple(sorted(self._found))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + "." * (not text.endswith("."))


def shown(word: str) -> str:
    """Short and printable enough for a message."""
    plain = "".join(letter if letter.isprintable() else f"<U+{ord(letter):04X}>" for letter in word[:41])
    return f'"{plain[:40]}..."' if len(word) > 40 else f'"{plain}"'


def closest(word: str, choices: Iterable[str]) -> str | None:
    """What a misspelt word was probably meant to be."""
    by_folded = {choice.casefold(): choice for choice in choices}
    found = difflib.get_close_matches(word[:80].casefold(), by_folded, 1)
    return by_folded[found[0]] if found else None


def did_you_mean(word: str, choices: Iterable[str], otherwise: str) -> str:
    if (found := closest(word, choices)) is None:
        return otherwise
    return f'Did you mean "{found}"?' if " " in found else f"Did you mean {found}?"


def one_of(choices: Iterable[str], most: int = 16) -> str:
    *others, last = words = list(choices)
    if len(words) > most:
        return ", ".join(words[:most]) + f" or one of {len(words) - most} more"
    return f"{', '.join(others)} or {last}" if others else last
