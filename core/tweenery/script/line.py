"""Reading one line from left to right. Any word can be a name: only its place makes it a keyword."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from enum import StrEnum
from functools import lru_cache
from typing import Any, NamedTuple, NoReturn, TypeVar

from lark import Token

from tweenery.script import slips
from tweenery.script.problems import KnockOnError, LineError, Span, did_you_mean, one_of, shown
from tweenery.script.tokens import MOST_LINES, span_of, tokens_of, worked_out
from tweenery.values import Vector

T = TypeVar("T")
Reader = Callable[["Line"], Any]
Value = float | Vector | None
"""A variable's number or colour; None if its own line has an error."""
Variables = Mapping[str, Value]

RESERVED = "AND", "AT", "BY", "FRAME", "FROM", "TO", "WITH"
"""No variable can have these names."""

_DIGITS_AROUND_COMMA = re.compile(r"\d,\d$")
_SPELLINGS = {
    "COLOUR": "COLOR",
    "COLOURS": "COLORS",
    "FRAMES": "FRAME",
    "TOWARDS": "TOWARD",
    "BACKWARDS": "BACKWARD",
}
_OPERATORS = "PLUS", "MINUS", "TIMES", "POWER"
_OPENERS = "PLUS", "MINUS", "SIGN", "OPEN", "FUNCTION"


class Wanted(StrEnum):
    """What may stand where a keyword does not."""

    NUMBER = "a number"
    NAME = "a name"
    NEW_NAME = "a new name"
    COLOUR = "a colour"
    TEXT = "text in quotes"


class Name(NamedTuple):
    text: str
    span: Span


class Line:
    def __init__(self, text: str, variables: Variables | None) -> None:
        """Without `variables`, any word passes for one."""
        self._tokens = [token for token in tokens_of(text) if token.type != "COMMENT"]
        self._text, self._variables = text, variables
        self._at = self._last = -1
        self._last_name: int | None = None
        self._options: dict[str, Reader] = {}
        self.values: dict[str, Any] = {}
        self.taking = ""
        """The key of the value that was last begun."""
        self.spans: dict[str, Span] = {}
        self.keywords: list[Span] = []
        self.expected: dict[str, None] = {}
        """The keywords, and the kinds of `Wanted`, that have been looked for since the last token."""
        self._advance()

    @property
    def at_end(self) -> bool:
        return self._at >= len(self._tokens)

    @property
    def span(self) -> Span:
        """Without its comment."""
        return span_of(self._tokens[0], self._tokens[-1]) if self._tokens else Span(0, 0)

    @property
    def word(self) -> str | None:
        """The next token, if it is a word."""
        return self._tokens[self._at].value if self._kind == "WORD" else None

    @property
    def last_keyword(self) -> str:
        return keyword_of(self._text[slice(*self.keywords[-1])]) if self.keywords else ""

    def take(self, key: str, read: Callable[["Line"], T]) -> T:
        """Read a value, and keep it with its place."""
        first, self.taking = self._at, key
        self.values[key] = value = read(self)
        self.spans[key] = self.since(first)
        return value

    def offer(self, options: Mapping[str, Reader]) -> None:
        """Have these keywords, each with its value, be allowed in any order at the end of the line."""
        self._options |= options

    def finish(self) -> None:
        while word := self.accept(*self._options):
            if word in self.values:
                raise LineError(self.keywords[-1], f"{word} is on this line twice.", "Take one of them out.")
            self.take(word, self._options[word])
        if not self.at_end:
            self.fail()

    def accept(self, *keywords: str) -> str | None:
        if (keyword := self._keyword) not in keywords:
            self.expected |= dict.fromkeys(keywords)
            return None
        self.keywords.append(span_of(self._advance()))
        return keyword

    def expect(self, *keywords: str) -> str:
        return self.accept(*keywords) or self.fail()

    def skip_equals(self) -> None:
        if self._kind == "EQUALS":
            self._advance()

    def has_name(self) -> bool:
        """Whether one follows that is not the keyword of an option."""
        self.expected[Wanted.NAME] = None
        return self._kind == "TEXT" or (self._kind == "WORD" and self._keyword not in self._options)

    def name(self, wanted: Wanted = Wanted.NAME) -> Name:
        first = self._at
        if self._kind not in ("WORD", "TEXT") or (self._kind == "TEXT" and len(self._tokens[first]) == 2):
            self.fail(wanted)
        text = self.text() if self._kind == "TEXT" else self._advance().value
        while self._is_hyphen():
            text += self._advance() + self._advance()
        self._last_name = self._last
        return Name(normal(text), self.since(first))

    def has_text(self) -> bool:
        return self._kind == "TEXT"

    def text(self) -> str:
        return self._advance()[1:-1] if self.has_text() else self.fail(Wanted.TEXT)

    def has_number(self) -> bool:
        self.expected[Wanted.NUMBER] = None
        if self.word is None:
            return self._kind in ("NUMBER", *_OPENERS)
        return (self._variables is None or self.is_variable()) and self._keyword not in self._options

    def is_variable(self) -> bool:
        """Whether a word follows that is known to be one."""
        return known_as(self.word or "", self._variables or {}) is not None

    def named_colour(self) -> Vector | None:
        """That of the next word, if it is a variable that holds one."""
        if self._variables is None and self.word is not None:
            self.number()
            while self.has_number() and self._keyword not in RESERVED:  # Any of these might be a colour.
                self.number()
            return 0.0, 0.0, 0.0
        variables = self._variables or {}
        if not isinstance(value := variables.get(known_as(self.word or "", variables) or ""), tuple):
            return None
        self._advance()
        return value

    def number(self) -> float:
        """As much arithmetic as hangs together."""
        tokens, depth, wants_operand = list[Token](), 0, True
        while not self.at_end and not (tokens and self._at > self._last + 1):  # A comma ends it.
            kind = self._kind
            if wants_operand:
                fits = kind in ("NUMBER", "WORD", *_OPENERS)
            else:
                fits = kind in _OPERATORS or (depth > 0 and kind in ("SIGN", "CLOSE"))
            if not fits:
                break
            depth += (kind in ("OPEN", "FUNCTION")) - (kind == "CLOSE")
            wants_operand = kind not in ("NUMBER", "WORD", "CLOSE")
            tokens.append(self._variable() if kind == "WORD" else self._advance())
        if depth > 0 and not wants_operand and self.has_number():
            cause = "Brackets hold one number, and these hold more."
            raise LineError(span_of(tokens[0], tokens[-1]), cause, "Write a point without them: 1, 2, 3.")
        if tokens and wants_operand:
            self.expected[Wanted.NUMBER] = None
        return worked_out(tokens) if tokens else self.fail(Wanted.NUMBER)

    @property
    def place(self) -> int:
        """For `since`."""
        return self._at

    def since(self, place: int) -> Span:
        """What has been read from there on; if that is nothing, the last token."""
        return span_of(self._tokens[min(place, self._last)], self._tokens[self._last])

    def fail(self, wanted: Wanted | None = None, known: Iterable[str] = ()) -> NoReturn:
        """At the next token, which is none of what was expected. `known` are more words that would do."""
        if wanted is not None:
            self.expected[wanted] = None
        needed = wanted or (one_of(self.expected, 24) if self.expected else "nothing more")
        if self.at_end:
            advice = 'Write one like red, 1 0.5 0 or "#ff8000".' if wanted is Wanted.COLOUR else None
            span = self.since(self._at) if self._last >= 0 else self.span
            raise LineError(span, "The line ends too soon.", advice or f"It needs {needed} next.")
        token, advice = self._tokens[self._at], f"This place takes {needed}."
        cause = f"{shown(token)} does not fit here."
        if slip := self._slip():
            advice = slip
        elif token.type == "WORD" and self._keyword not in self._options:
            choices = [*known, *(word for word in self.expected if not isinstance(word, Wanted))]
            choices += self._variables or () if Wanted.NUMBER in self.expected else ()
            if wanted is Wanted.NUMBER and self._keyword not in RESERVED:
                cause, advice = f"There is no variable {shown(token)}.", "Give it a value with LET first."
            advice = did_you_mean(token, choices, advice)
        raise LineError(span_of(token), cause, advice)

    def _slip(self) -> str | None:
        """Advice on the next token, if it is a mistake that people often make."""
        token, *rest = self._tokens[self._at : self._at + 2]
        following = keyword_of(rest[0]) if rest else ""
        if token.type == "SIGN":
            return "A minus with no space after it starts a new number. To subtract, add a space."
        if token.type == "STRAY" and (unicodedata.category(token) in ("Pi", "Pf", "Ps") or token in "\"'"):
            is_bracket = unicodedata.mirrored(token) and unicodedata.category(token) == "Ps"
            return "Only round brackets can be used." if is_bracket else "Close the quotes."
        if token.type == "NUMBER" and _DIGITS_AROUND_COMMA.search(self._text, 0, span_of(token).start + 1):
            return "A comma parts two numbers. Write 0.5 for a half, and 1000 for a thousand."
        if self._tokens[max(self._last, 0)].type == "NUMBER" and token.upper() in slips.UNITS:
            return slips.UNITS[token.upper()]
        if following == "=" and "LET" in self.expected:
            return "Start the line with LET."
        if following in self.expected and "POSITION" in self.expected and token.type == "WORD":
            return f"Put {following} before {shown(token)}."
        if self._last == self._last_name and keyword_of(token) not in (*RESERVED, *self._options):
            if self._at > self._last + 1 and token.type == "WORD" and "AND" in self.expected:
                return "Put AND between the names."
            if token.type == "MINUS" or following in self.expected:
                return "If this is part of the name, put the whole name in quotes."
        return slips.advice_for(keyword_of(token), self.expected)

    @property
    def _kind(self) -> str | None:
        return None if self.at_end else self._tokens[self._at].type

    @property
    def _keyword(self) -> str | None:
        return None if (word := self.word) is None else keyword_of(word)

    def _advance(self) -> Token:
        self._last, self._at = self._at, self._at + 1
        self.expected = {}
        while self._kind == "COMMA":
            self._at += 1
        return self._tokens[self._last] if self._last >= 0 else Token("START", "")

    def _is_hyphen(self) -> bool:
        """Whether the name that was just read goes on, as in left-arm."""
        three = self._tokens[self._at - 1 : self._at + 2]
        is_tight = len(three) == 3 and three[0].end_pos == (three[2].start_pos or 0) - 1
        return is_tight and [token.type for token in three] == ["WORD", "MINUS", "WORD"]

    def _variable(self) -> Token:
        value: Value = 1.0
        if self._variables is not None:
            if (name := known_as(self._tokens[self._at], self._variables)) is None:
                self.fail(Wanted.NUMBER)
            if (value := self._variables[name]) is None:
                raise KnockOnError
            if isinstance(value, tuple):
                cause = f"{shown(name)} is a colour."
                raise LineError(span_of(self._tokens[self._at]), cause, "This place takes a number.")
        return Token.new_borrow_pos("NUMBER", repr(value), self._advance())


def keyword_of(word: str) -> str:
    return _SPELLINGS.get(upper := word.upper(), upper)


def normal(name: str) -> str:
    """Accents may be stored joined to their letters, or apart; and word processors put in no-break spaces."""
    return unicodedata.normalize("NFC", name).replace("\u00a0", " ")


@lru_cache(2 * MOST_LINES)
def words_of(text: str) -> frozenset[str]:
    """In folded case."""
    return frozenset(normal(token).casefold() for token in tokens_of(text) if token.type == "WORD")


def known_as(word: str, names: Mapping[str, object]) -> str | None:
    """The one of some names that a word is, in its own case if there is a choice."""
    if (word := normal(word)) in names:
        return word
    folded = word.casefold()
    return next((name for name in names if name.casefold() == folded), None)
