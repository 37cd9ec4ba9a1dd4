"""Sources: long lists of numbers or names, as their accessors divide them into rows."""

import re

import numpy as np

from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import Element
from tweenery.values import Floats, Ints

NUMBER_ARRAYS = "float_array", "int_array", "bool_array"
NAME_ARRAYS = "Name_array", "IDREF_array", "SIDREF_array", "token_array"

_DIMENSIONS = re.compile(r"(?:float|double|int|bool)([1-4])(?:x([1-4]))?")


class Sources:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._numbers: dict[Element, Floats] = {}
        self._rows: dict[tuple[Element, int], Floats] = {}

    def inputs(self, user: Element) -> dict[str, Element]:
        """By semantic, the sources that an element's inputs link to. Broken links are left out."""
        found = {
            name: self._document.optional(entry, "source", "source") for name, entry in _inputs(user).items()
        }
        return {semantic: source for semantic, source in found.items() if source}

    def needed(self, user: Element, *semantics: str) -> list[Element]:
        inputs = _inputs(user)
        if lacking := [semantic for semantic in semantics if semantic not in inputs]:
            raise user.fault(f"it has no input for {lacking[0]}")
        return [self._document.required(inputs[semantic], "source", "source") for semantic in semantics]

    def array(self, source: Element, *tags: str) -> Element:
        accessor = _accessor(source)
        linked = accessor and self._document.find(accessor, accessor.get("source"), *tags)
        return linked or source.required(*tags)

    def numbers(self, array: Element) -> Floats:
        if array not in self._numbers:
            if array.tag == "bool_array":
                numbers = np.isin(array.text.lower().split(), ("true", "1")).astype(float)
            else:
                numbers = array.numbers()
            self._document.check_count(array, len(numbers), "numbers")
            self._numbers[array] = numbers
        return self._numbers[array]

    def rows(self, source: Element, width: int = 1) -> Floats:
        """(rows, columns). `width` is how many columns are expected; there may be more or fewer."""
        if (source, width) not in self._rows:
            numbers = self.numbers(self.array(source, *NUMBER_ARRAYS))
            self._rows[source, width] = numbers[self.places(source, len(numbers), width)]
        return self._rows[source, width]

    def table(self, source: Element, width: int) -> Floats:
        """(rows, width)."""
        rows = self.rows(source, width)
        if rows.shape[1] == 1 and len(rows) % width == 0:
            return rows.reshape(-1, width)
        if rows.shape[1] < width and len(rows):
            raise source.fault(f"expected rows of {width} numbers, found rows of {rows.shape[1]}")
        return rows[:, :width].reshape(-1, width)

    def words(self, source: Element) -> list[str]:
        """The whole of its array."""
        text = self.array(source, *NAME_ARRAYS).text
        self._document.reserve(len(text), source)
        return text.split()

    def names(self, source: Element, words: list[str]) -> list[str]:
        """Those of its array's `words` that its accessor picks."""
        picked: list[str] = np.array(words, object)[self.places(source, len(words), 1)[:, 0]].tolist()
        return picked

    def places(self, source: Element, length: int, width: int) -> Ints:
        """(rows, columns) indices into a source's array, which has this `length`."""
        if (accessor := _accessor(source)) is None:
            return np.arange(length - length % width).reshape(-1, width)
        offset, stride = accessor.whole("offset", 0), accessor.whole("stride", 1) or 1
        if not (count := accessor.whole("count", length // stride)):
            return np.empty((0, width), np.int64)
        if count == length:  # Some writers count the values, and not the rows.
            count = max(length // stride, 1)
        columns = _columns(accessor, stride, width)
        if (end := offset + (count - 1) * stride + columns[-1] + 1) > length:
            raise accessor.fault(f"its {count} rows need {end} values, but its array holds {length}")
        self._document.reserve(8 * count * len(columns), accessor)
        places: Ints = offset + stride * np.arange(count)[:, None] + np.array(columns)
        return places


def _inputs(user: Element) -> dict[str, Element]:
    return {entry.get("semantic").upper(): entry for entry in reversed(user.children("input"))}


def _accessor(source: Element) -> Element | None:
    technique = source.child("technique_common")
    return technique and technique.child("accessor")


def _columns(accessor: Element, stride: int, width: int) -> list[int] | range:
    """A parameter with no name is skipped, unless none has one. Many writers list too few."""
    is_named = []
    for parameter in accessor.children("param"):
        shape = _DIMENSIONS.fullmatch(parameter.get("type"))
        is_named += [bool(parameter.get("name"))] * (int(shape[1]) * int(shape[2] or 1) if shape else 1)
    del is_named[stride:]
    columns = [column for column, named in enumerate(is_named) if named or not any(is_named)]
    lists_too_few = len(columns) == len(is_named) < width <= stride
    return range(stride) if lists_too_few or not columns else columns
