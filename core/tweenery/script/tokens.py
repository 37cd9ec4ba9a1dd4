"""The words, numbers and signs of one line, and the arithmetic that they can form."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from lark import Lark, Token, Transformer, UnexpectedToken, v_args

from tweenery.script.problems import LineError, Span

LARGEST = 1e9
MOST_LINES = 20_000

_GRAMMAR = r"""
line: (WORD | TEXT | COMMENT | NUMBER | FUNCTION | PLUS | MINUS | SIGN | TIMES | POWER | OPEN | CLOSE
      | COMMA | EQUALS | STRAY)*

?sum: product | sum (PLUS | MINUS | SIGN) product -> binary
?product: signed | product TIMES signed -> binary
?signed: power | (PLUS | MINUS | SIGN) signed -> unary
?power: atom | atom POWER signed -> binary
?atom: NUMBER -> number | (OPEN | FUNCTION) sum CLOSE -> brackets

COMMENT.5: /#.*/s
TEXT.5: /"[^"]*"|'[^']*'|[QUOTES][^QUOTES]*[QUOTES]|[TICKS][^TICKS]*[TICKS]/
FUNCTION.4: /(sin|cos|sqrt)\(/i
NUMBER.4: /\.?\d[\d.]*([eE][-+]?\d+)?°?/
SIGN.4: /(?<=[SPACES])[DASHES](?=[^SPACES])/
MINUS.3: /[DASHES]/
PLUS.3: "+"
TIMES.3: /[*\/×÷]/
POWER.3: "^"
OPEN.3: "("
CLOSE.3: ")"
COMMA.3: /[COMMAS]/
EQUALS.3: "="
SPACE.3: /[SPACES]+/
WORD.2: /[LETTER]([LETTER]|[0-9]|[.:](?=[LETTER]|[0-9]))*/
STRAY: /./s
%ignore SPACE
"""
_CLASSES = {
    # A letter is anything but a sign, so that a name can be in any script, with its marks.
    "LETTER": r"^\x00-\x40\x5b-\x5e\x60\x7b-\x9f×÷SPACESDASHESCOMMASQUOTESTICKS",
    "SPACES": r"\s\u200b\u200e\u200f\u2060\ufeff",
    "DASHES": r"\u2212\u2013\-",
    "COMMAS": r",\uff0c\u3001",
    "QUOTES": r'"\u201c\u201d\u201e\u00ab\u00bb',
    "TICKS": r"'\u2018\u2019\u201a",
}
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "*": operator.mul,
    "×": operator.mul,
    "/": operator.truediv,
    "÷": operator.truediv,
    "^": math.pow,
}
_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "(": float,
    "sin(": lambda degrees: round(math.sin(math.radians(degrees)), 15),
    "cos(": lambda degrees: round(math.cos(math.radians(degrees)), 15),
    "sqrt(": math.sqrt,
}


@lru_cache(2 * MOST_LINES)
def tokens_of(line: str) -> tuple[Token, ...]:
    """It never fails: what fits nothing else is a STRAY. A SIGN is a minus that starts a new number."""
    return tuple(_parser().lex(line))


def span_of(first: Token, last: Token | None = None) -> Span:
    return Span(first.start_pos or 0, (first if last is None else last).end_pos or 0)


def worked_out(tokens: Iterable[Token]) -> float:
    """The value of some arithmetic, whose variables have been replaced by numbers."""
    every = list(tokens)
    if len(every) == 1 and every[0].type == "NUMBER":
        return _number(every[0])
    parser = _parser().parse_interactive(start="sum")
    try:
        for token in every:
            parser.feed_token(token)
        return float(parser.feed_eof(every[-1]))  # type: ignore[no-untyped-call]
    except UnexpectedToken:
        is_open = sum((token.type in ("OPEN", "FUNCTION")) - (token.type == "CLOSE") for token in every) > 0
        advice = "Close the bracket." if is_open else "Put a number on both sides of each sign."
        raise LineError(span_of(every[0], every[-1]), "This arithmetic is not complete.", advice) from None


@cache
def _parser() -> Lark:
    grammar = _GRAMMAR
    for name, characters in _CLASSES.items():
        grammar = grammar.replace(name, characters)
    return Lark(grammar, parser="lalr", lexer="basic", start=["line", "sum"], transformer=_Arithmetic())


@v_args(inline=True)
class _Arithmetic(Transformer[Token, float]):
    def number(self, token: Token) -> float:
        return _number(token)

    def unary(self, sign: Token, value: float) -> float:
        return value if sign.type == "PLUS" else -value

    def binary(self, left: float, sign: Token, right: float) -> float:
        return _checked(sign, _OPERATORS.get(sign, operator.sub), left, right)

    def brackets(self, opening: Token, value: float, _: Token) -> float:
        return _checked(opening, _FUNCTIONS[opening.casefold()], value)


def _number(token: Token) -> float:
    if token.count(".") > 1:
        raise LineError(span_of(token), "This is not a number.", "A number has one decimal point at most.")
    return _checked(token, float, token.removesuffix("°"))


def _checked(token: Token, function: Callable[..., float], *arguments: object) -> float:
    try:
        value = function(*arguments)
    except ZeroDivisionError:
        raise LineError(span_of(token), "This is a division by zero.", "Divide by another number.") from None
    except ValueError:
        raise LineError(span_of(token), "This has no answer.", "Use a number above zero.") from None
    except OverflowError:
        value = math.inf
    if abs(value) > LARGEST:
        raise LineError(span_of(token), "This number is too large.", f"Stay within {LARGEST:,.0f}.")
    return value
