"""The MOTION section: a table of numbers, and its frame rate."""

import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats import numerals
from tweenery.formats.bvh.skeleton import Words
from tweenery.formats.reading import Warnings
from tweenery.scene.checks import HIGHEST_RATE
from tweenery.values import Floats

_LONGEST_FRAME = 100
"""Seconds."""
_USUAL_RATES = (
    *map(Fraction, (30, 60, 120, 24, 240, 15, 12, 48, 90)),
    *(Fraction(whole * 1000, 1001) for whole in (24, 30, 48, 60, 120, 240)),
)
_FIELD = re.compile(r"(?:\s|(?:#|//).*)*+(frames|frame[\s_]*time)\s*[:=]?", re.IGNORECASE)
_COMMENT = re.compile(r"(?<!\S)(?:#|//).*")
_JOINED_MINUS = re.compile(r"(?<=[0-9.])-")


class Frames(NamedTuple):
    numbers: Floats
    """(frames, channels). They may be NaN or infinite."""
    rate: Fraction | None


def read_frames(words: Words, width: int, warnings: Warnings) -> Frames:
    """What follows the word MOTION, in a file whose joints have `width` channels in all."""
    declared, rate, line = None, None, words.line
    while field := words.skipped(_FIELD):
        if field.lower() == "frames":
            declared, line = _count(words), words.line
        else:
            rate = _rate(words)
    rows = _plain(words.text[words.end :]).split("\n")
    numbers = _numbers(rows, words.line)
    if not width and not len(numbers):
        return Frames(np.empty((0, 0)), rate)
    count, spare = divmod(len(numbers), width or len(numbers) + 1)
    if spare or count != declared:
        _require_even_rows(rows, words.line, width, declared, spare)
    if declared is not None and count < declared:
        raise ReadError(f"line {line}: it promises {declared} frames, but the file ends after {count}")
    if declared is not None and count > declared:
        warnings.add(f"Line {line} promises {declared} frames, but there are {count}, which are all read")
    if rate is None and count > 1:
        raise ReadError(f"line {line}: the frames need a Frame Time above zero")
    return Frames(numbers.reshape(count, width), rate)


def exact_rate(seconds: Decimal) -> Fraction:
    """The rate that a frame time stands for, given that its last digit was rounded or cut."""
    _, digits, exponent = seconds.normalize().as_tuple()
    given = Fraction(seconds)
    if len(digits) > 1 and (1 / given).denominator > 1:
        last = max(Fraction(10) ** int(exponent), given / 10**6)  # Many writers work in single precision.
        for rate in (*_USUAL_RATES, Fraction(max(round(1 / given), 1))):
            if -last / 2 <= 1 / rate - given < last:
                return rate
    return (1 / given).limit_denominator(1001)


def _count(words: Words) -> int:
    if (count := words.number()) < 0 or not count.is_integer():
        raise words.unexpected(f"{count:g}", "the number of frames")
    return int(count)


def _rate(words: Words) -> Fraction | None:
    """None for a frame time of zero, which files of one pose have."""
    word = words.word()
    try:
        seconds = Decimal(numerals.plain(word))
        if seconds == 0:
            return None
        if Decimal(1) / HIGHEST_RATE <= seconds <= _LONGEST_FRAME:
            return exact_rate(seconds)
    except InvalidOperation:
        pass
    raise words.unexpected(word, f"a frame time from {1 / HIGHEST_RATE} to {_LONGEST_FRAME} seconds")


def _plain(text: str) -> str:
    """Where there are decimal points, a comma can only separate numbers."""
    if "#" in text or "//" in text:
        text = _COMMENT.sub("", text)
    return numerals.plain(text.replace(",", " ") if "." in text else text)


def _numbers(rows: list[str], first_line: int) -> Floats:
    try:
        return np.fromiter(map(float, chain.from_iterable(map(str.split, rows))), float)
    except ValueError:
        found = (_row(row, line) for line, row in enumerate(rows, first_line))
        return np.fromiter(chain.from_iterable(found), float)


def _row(text: str, line: int) -> list[float]:
    """Columns of fixed width leave no space before a long negative number."""
    return numerals.row(_JOINED_MINUS.sub(" -", text), line)


def _require_even_rows(
    rows: list[str], first_line: int, width: int, declared: int | None, spare: int
) -> None:
    """Name the line at fault, unless the numbers make whole frames and only their count is wrong."""
    sizes = {line: len(_row(row, line)) for line, row in enumerate(rows, first_line) if row.strip()}
    odd = next((line for line, size in sizes.items() if size != width), None)
    is_row_a_frame = len(sizes) == declared or width in sizes.values() or not width
    if odd is not None and is_row_a_frame:
        raise ReadError(f"line {odd}: expected {width} numbers, one for each channel, found {sizes[odd]}")
    if spare:
        raise ReadError(f"line {max(sizes)}: the last frame is cut off after {spare} of its {width} numbers")
