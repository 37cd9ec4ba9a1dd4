"""Numbers in text files, in which they are separated by white space."""

import math
import re
from collections.abc import Sequence

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats.reading import quoted
from tweenery.values import Floats

_DECIMAL_COMMA = re.compile(r",(?=[0-9])")
_SHORT = 200
"""Characters that are read sooner word by word than numpy can set out."""


def plain(text: str) -> str:
    """With decimal commas as points, other commas as spaces, and typeset minus signs as hyphens.

    Commas that separate numbers without spaces leave two points in a word, so they are not misread.
    """
    text = text.replace("\u2212", "-")
    return _DECIMAL_COMMA.sub(".", text).replace(",", " ") if "," in text else text


def row(text: str, line: int) -> list[float]:
    """The numbers on one line. They may be NaN or infinite."""
    try:
        return [_number(word) for word in plain(text).split()]
    except ValueError as error:
        raise ReadError(f"line {line}: {error}") from None


def run(text: str) -> Floats:
    """The numbers on any number of lines. A `ValueError` names the first word that is not one."""
    text = plain(text)
    if len(text) > _SHORT and (quick := _even([text.replace("\n", " ").strip()])) is not None:
        return quick.ravel()
    return np.array([_number(word) for word in text.split()], float)


def table(texts: Sequence[str], lines: Sequence[int], least: int, most: int) -> Floats:
    """(rows, most) from rows of at least `least` numbers. A row is cut, or filled out with NaN."""
    numbers = np.full((len(texts), most), np.nan)
    if (even := _even(texts)) is not None and even.shape[1] >= least:
        numbers[:, : even.shape[1]] = even[:, :most]
        return numbers
    for index, (text, line) in enumerate(zip(texts, lines, strict=True)):
        if len(found := row(text, line)) < least:
            raise ReadError(f"line {line}: it is cut short: expected {least} numbers, found {len(found)}")
        numbers[index, : len(found)] = found[:most]
    return numbers


def require_finite(positions: Floats, lines: Sequence[int]) -> None:
    """Each row, read from the line of the same index, must fit single precision."""
    if not (finite := np.isfinite(positions.astype(np.float32)).all(1)).all():
        raise ReadError(f"line {lines[int(finite.argmin())]}: a vertex is NaN, infinite or too large")


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        if "#" not in word and "nan" not in word.lower():  # Windows prints 1.#QNAN and -nan(ind).
            raise ValueError(f"expected a number, found {quoted(word)}") from None
        return math.nan


def _even(texts: Sequence[str]) -> Floats | None:
    """The quick way, for sound rows that are all of one length."""
    if not texts or not all(texts):
        return None
    try:
        return np.loadtxt(texts, comments=None, ndmin=2)
    except ValueError:
        return None
