"""A file's sections and their entries. It finds what is cut off or miscounted, and gives faults a place."""

import re
import struct
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from tweenery.errors import ReadError
from tweenery.formats import text
from tweenery.formats.reading import quoted

_MAGIC = b"Kaydara FBX Binary"
_HEADER_SIZE, _FIRST_WIDE_VERSION = 27, 7500
_DEEPEST_BLOCK = 32

_PASSAGE = rb'(?:[^"{};%s]++|"[^"]*+"|;[^\n]*+)*+'
_TO_BRACE = re.compile(_PASSAGE % b"" + rb'([{}"]|\Z)')
_TO_BRACE_OR_LINE_END = re.compile(_PASSAGE % b"\n" + rb'([{}"\n]|\Z)')
_COUNT = re.compile(rb"\*(\d{1,18})\s*\{\s*a\s*:([^{}\";]*+)\}")
_FIRST_WORD = re.compile(rb"(?:\s|;.*)*+(\w+)\s*:")


class Entry(NamedTuple):
    """Something directly within a section, between two byte offsets."""

    start: int
    end: int


class Outline(ABC):
    def __init__(self, content: bytes) -> None:
        self.content = content
        """As ufbx is to read it."""

    @abstractmethod
    def sections(self) -> list[bytes]:
        """Their names. Raises a `ReadError` if one of them is not whole."""

    @abstractmethod
    def entries(self) -> list[Entry]: ...

    @abstractmethod
    def up_to(self, entry: Entry) -> bytes:
        """A whole file that ends with this entry."""

    @abstractmethod
    def place(self, entry: Entry) -> str: ...


def outline_of(content: bytes) -> Outline:
    outline = _Binary(content) if content.startswith(_MAGIC) else _Text(text.decoded(content).encode())
    sections = outline.sections()
    # Files from before version 6 have models at the top, and no connections.
    if b"Connections" not in sections and (b"Objects" in sections or b"Model" not in sections):
        raise ReadError(
            f"it is cut off, or not FBX: it ends at byte {len(content)} with no Connections section"
        )
    return outline


class _Binary(Outline):
    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        if len(content) < _HEADER_SIZE:
            raise ReadError("it is cut off within its header")
        if content[len(_MAGIC) : 22] != b"  \0\x1a":
            raise ReadError("its header is damaged, as by being copied as text")
        order = ">" if content[22] else "<"
        (version,) = struct.unpack_from(f"{order}I", content, 23)
        self._head = struct.Struct(order + ("QQQB" if version >= _FIRST_WIDE_VERSION else "IIIB"))
        """Of a record: its end, the number and the size of its values, and the length of its name."""
        sections = list(self._records(_HEADER_SIZE, len(content)))
        if any(map(self._is_unclosed, sections)):
            self.content = self._closed(sections)

    def sections(self) -> list[bytes]:
        return [self._name(section) for section in self._records(_HEADER_SIZE, len(self.content))]

    def entries(self) -> list[Entry]:
        sections = self._records(_HEADER_SIZE, len(self.content))
        return [entry for section in sections for entry in self._within(section)]

    def up_to(self, entry: Entry) -> bytes:
        return self.content[: entry.end] + bytes(2 * self._head.size)

    def place(self, entry: Entry) -> str:
        return f"the record {quoted(self._name(entry).decode('latin-1'))} at byte {entry.start}"

    def _is_unclosed(self, section: Entry) -> bool:
        """Some versions of Assimp leave out the empty record at the end, and ufbx reads on into the next."""
        entries = list(self._within(section))
        return bool(entries) and entries[-1].end == section.end

    def _closed(self, sections: list[Entry]) -> bytes:
        content = bytearray(self.content[:_HEADER_SIZE])
        for section in sections:
            start, padding = len(content), self._head.size * self._is_unclosed(section)
            content += self.content[section.start : section.end] + bytes(padding)
            at = start
            while at + self._head.size <= len(content):  # A record's children follow its values.
                end, count, values, name = self._head.unpack_from(content, at)
                if end > section.end:
                    raise ReadError(f"{self.place(section)}: it is damaged: a record in it ends beyond it")
                moved = len(content) if at == start else end and end + start - section.start
                self._head.pack_into(content, at, moved, count, values, name)
                at += self._head.size + name + values
        return bytes(content + bytes(self._head.size))

    def _within(self, section: Entry) -> Iterator[Entry]:
        _, _, values, name = self._head.unpack_from(self.content, section.start)
        return self._records(section.start + self._head.size + name + values, section.end, closed=False)

    def _name(self, record: Entry) -> bytes:
        start = record.start + self._head.size
        return self.content[start : start + self.content[start - 1]]

    def _records(self, start: int, limit: int, closed: bool = True) -> Iterator[Entry]:
        """Those in a row. A `closed` row must end with an empty one."""
        while start + self._head.size <= limit:
            if not (end := self._head.unpack_from(self.content, start)[0]):
                return
            if not start + self._head.size <= end <= limit:
                cause = f"it is cut off or damaged: it claims to end at byte {end}, of {limit}"
                raise ReadError(f"{self.place(Entry(start, end))}: {cause}")
            yield Entry(start, end)
            start = end
        if closed:
            raise ReadError(f"it is cut off at byte {limit}, before its last record")


class _Text(Outline):
    def sections(self) -> list[bytes]:
        if not _FIRST_WORD.match(self.content):
            raise ReadError("it is neither binary nor text FBX")
        names: list[bytes] = []
        opened: list[int] = []
        for match in _TO_BRACE.finditer(self.content):
            at = match.start(1)
            if match[1] == b"{":
                if not opened:
                    names += re.findall(rb"(?m)^[ \t]*(\w+)[ \t]*:", match[0])[-1:]
                if len(opened) == _DEEPEST_BLOCK:
                    raise self._fault(at, f"braces are nested more than {_DEEPEST_BLOCK} deep")
                opened.append(at)
                self._check_count(self.content.rfind(b"*", max(match.start(), at - 64), at))
            elif match[1] == b"}" and opened:
                opened.pop()
            elif match[1]:
                raise self._fault(at, f"this {match[1].decode()} has no partner")
        if opened:
            raise self._fault(opened[-1], "the file is cut off before this brace is closed")
        return names

    def entries(self) -> list[Entry]:
        found, depth, start = [], 0, 0
        for match in _TO_BRACE_OR_LINE_END.finditer(self.content):
            depth += (match[1] == b"{") - (match[1] == b"}")
            if match[1] == b"\n" and depth <= 1:
                if depth and _FIRST_WORD.match(self.content, start, match.end()):
                    found.append(Entry(start, match.end()))
                start = match.end()
        return found

    def up_to(self, entry: Entry) -> bytes:
        return self.content[: entry.end] + b"}\n"

    def place(self, entry: Entry) -> str:
        heading = self.content[entry.start : self.content.index(b"\n", entry.start)].strip(b" \t{")
        return f"line {self._line(entry.start)}, {quoted(heading.decode())}"

    def _check_count(self, star: int) -> None:
        """ufbx reads the numbers that are there, whatever an array says that it has."""
        if star >= 0 and (match := _COUNT.match(self.content, star)):
            numbers = match[2].strip(b", \t\n")
            if (found := numbers.count(b",") + bool(numbers)) != int(match[1]):
                raise self._fault(star, f"the array promises {int(match[1])} numbers, but has {found}")

    def _fault(self, at: int, cause: str) -> ReadError:
        return ReadError(f"line {self._line(at)}: {cause}")

    def _line(self, at: int) -> int:
        return self.content.count(b"\n", 0, at) + 1
