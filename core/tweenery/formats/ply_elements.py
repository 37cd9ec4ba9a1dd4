"""The tables in a PLY file.

trimesh decodes them, but it takes a text file that is cut off, and refuses a binary one whose polygons
differ in size. So the rows are counted and sorted by layout here, and handed over a layout at a time.
"""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tweenery.errors import ReadError
from tweenery.formats import numerals, text
from tweenery.formats.reading import quoted

Table = dict[str, NDArray[Any]]
"""By property, (rows, 1), or (rows, length) for a list."""

_WHOLE = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_TYPES = _WHOLE | {"float": "f4", "double": "f8"}
_ALIASES = {np.dtype(code).name: name for name, code in _TYPES.items()}
_FORMS = ("ascii", "binary_little_endian", "binary_big_endian")
_BINARY_HEADER = re.compile(
    rb"\sformat\s+binary.*?(\r?)\n\s*end_header[ \t]*(?:\1\n|\r\n)", re.DOTALL | re.IGNORECASE
)


class Property(NamedTuple):
    name: str
    type: str
    count_type: str | None = None
    """Of the length that comes before a list."""


@dataclass
class Element:
    name: str
    count: int
    properties: list[Property] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    """One for each length of row."""

    def full_scale(self, name: str) -> int | None:
        """The largest value of a property that holds whole numbers."""
        dtype = _dtype(next(entry.type for entry in self.properties if entry.name == name))
        return None if dtype.kind == "f" else int(np.iinfo(dtype).max)


@dataclass
class Contents:
    form: str = ""
    elements: list[Element] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)


def parse(content: bytes) -> Contents:
    binary = _BINARY_HEADER.search(content)
    source = text.decoded(content[: binary.end()] if binary else content)
    rows = ((line, row) for line, row in enumerate(map(str.strip, source.split("\n")), 1) if row)
    contents = _header(rows)
    if contents.form != "ascii" and not binary:
        raise ReadError(f"byte {len(content)}: the file is cut off after its header")
    offset = binary.end() if binary else 0
    for element in contents.elements:
        if not (element.count and element.properties):
            continue
        if contents.form == "ascii":
            _read_text(element, rows)
        else:
            offset = _read_binary(element, contents.form, content, offset)
    return contents


def _header(rows: Iterator[tuple[int, str]]) -> Contents:
    line, row = next(rows, (1, ""))
    if row.lower() != "ply":
        raise ReadError(f"line {line}: this is not PLY: it begins with {quoted(row[:20])}")
    contents = Contents()
    for line, row in rows:
        match [_ALIASES.get(word, word) for word in row.lower().split()]:
            case ["end_header"] if contents.form:
                return contents
            case ["format", form, *_] if form in _FORMS:
                contents.form = form
            case ["element", name, count] if re.fullmatch("[0-9]{1,18}", count):
                contents.elements.append(Element(name, int(count)))
            case ["property", kind, name] if contents.elements and kind in _TYPES:
                contents.elements[-1].properties.append(Property(name, kind))
            case ["property", "list", length, kind, name] if (
                contents.elements and length in _WHOLE and kind in _TYPES
            ):
                contents.elements[-1].properties.append(Property(name, kind, length))
            case ["end_header" | "format" | "element" | "property", *_]:
                raise ReadError(f"line {line}: the header is damaged: {quoted(row)}")
            case _:
                contents.comments.append(row)
    raise ReadError(f"line {line}: the file is cut off: it has no end_header")


def _read_text(element: Element, rows: Iterator[tuple[int, str]]) -> None:
    layouts: dict[tuple[int, ...], list[tuple[int, str]]] = defaultdict(list)
    data = ((line, numerals.plain(row)) for line, row in rows if not row.startswith(("comment", "#")))
    for line, row in islice(data, element.count):
        layouts[_text_layout(element, row.split(), line)].append((line, row))
    if (found := sum(map(len, layouts.values()))) < element.count:
        raise _cut_off(element, found)
    for alike in layouts.values():
        try:
            body = "\n".join(" ".join(row.split()) for _, row in alike)
            element.tables.append(_decoded(element, "ascii", len(alike), body.encode()))
        except ValueError as error:
            for line, row in alike:
                numerals.row(row, line)
            raise ReadError(f"from line {alike[0][0]}: a {element.name} is not made of numbers") from error


def _text_layout(element: Element, words: list[str], line: int) -> tuple[int, ...]:
    """The lengths of a row's lists."""
    lengths: list[int] = []
    needed = len(element.properties)
    for place, entry in enumerate(element.properties):
        if entry.count_type and needed <= len(words):
            word = words[place + sum(lengths)]
            if not (word.isascii() and word.isdigit() and len(word) < 10):
                raise ReadError(f"line {line}: expected the length of a list, found {quoted(word)}")
            lengths.append(int(word))
            needed += lengths[-1]
    if needed != len(words):
        raise ReadError(f"line {line}: a {element.name} needs {needed} numbers here, but has {len(words)}")
    return tuple(lengths)


def _read_binary(element: Element, form: str, content: bytes, offset: int) -> int:
    """Return the offset after it."""
    order: Literal["big", "little"] = "big" if "big" in form else "little"
    sizes = [(_size(entry.count_type), _size(entry.type)) for entry in element.properties]
    layouts: dict[tuple[int, tuple[tuple[int, bytes], ...]], list[bytes]] = defaultdict(list)
    done = 0
    while done < element.count:
        size, counts = 0, []
        for count_size, item_size in sizes:
            length = 1
            if count_size:
                counts.append((size, written := content[offset + size : offset + size + count_size]))
                length = int.from_bytes(written, order)
            size += count_size + item_size * length
        if offset + size > len(content):
            raise _cut_off(element, done)
        # Most files have one layout throughout, which one look at all the rows can confirm.
        fitting = min(element.count, (len(content) - offset) // size)
        run = fitting if not done and _repeats(counts, content, offset, (fitting, size)) else 1
        layouts[size, tuple(counts)].append(content[offset : offset + run * size])
        done, offset = done + run, offset + run * size
    for (size, _), runs in layouts.items():
        body = b"".join(runs)
        try:
            element.tables.append(_decoded(element, form, len(body) // size, body))
        except (TypeError, ValueError) as error:
            raise ReadError(f"element {element.name}: the length of a list is damaged") from error
    return offset


def _repeats(counts: list[tuple[int, bytes]], content: bytes, offset: int, shape: tuple[int, int]) -> bool:
    rows = np.ndarray(shape, np.uint8, content, offset)
    return all((rows[:, start : start + len(written)] == list(written)).all() for start, written in counts)


def _decoded(element: Element, form: str, count: int, body: bytes) -> Table:
    """Rows of one layout. They go under made-up names, so that trimesh decodes but does not interpret."""
    from trimesh.exchange.ply import load_ply

    header = ["ply", f"format {form} 1.0", f"element rows {count}"]
    for index, entry in enumerate(element.properties):
        kind = "double" if form == "ascii" else entry.type  # A narrower type would hide a wrong number.
        header.append(f"property {f'list {entry.count_type} ' if entry.count_type else ''}{kind} p{index}")
    file = io.BytesIO("\n".join([*header, "end_header\n"]).encode() + body)
    data = load_ply(file, skip_materials=True)["metadata"]["_ply_raw"]["rows"]["data"]
    columns = (data[f"p{index}"] for index in range(len(element.properties)))
    return {
        entry.name: (column["f1"] if column.dtype.names else column).reshape(count, -1)
        for entry, column in zip(element.properties, columns, strict=True)
    }


def _cut_off(element: Element, found: int) -> ReadError:
    return ReadError(f"{element.name} {found}: the file is cut off; its header promises {element.count}")


def _dtype(kind: str) -> np.dtype[Any]:
    return np.dtype(_TYPES[kind])


def _size(kind: str | None) -> int:
    return _dtype(kind).itemsize if kind else 0
