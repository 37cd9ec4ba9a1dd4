"""The elements of an XML file, in any namespace. Each knows its place, for messages."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from lxml import etree

from tweenery.errors import ReadError
from tweenery.formats import numerals
from tweenery.formats.reading import quoted
from tweenery.formats.text import decoded
from tweenery.values import Floats, Ints

LARGEST_NUMBER = 1e30
"""Beyond this a number counts as infinite, so that what is worked out from it cannot overflow."""

_DECLARATION = re.compile(r"\A(\s*)<\?xml[^>]*>")
_ENCODING = re.compile(rb"\s*<\?xml[^>]*encoding\s*=\s*[\"']([-\w]+)")
_LARGEST_INDEX = 2**53
_BREAK = -(2**52)
"""Stands between lists of indices that are parsed in one go."""


@dataclass(frozen=True, slots=True)
class Element:
    raw: etree._Element

    @property
    def tag(self) -> str:
        return self.raw.tag.rpartition("}")[2]

    @property
    def text(self) -> str:
        return (self.raw.text or "").strip()

    @property
    def name(self) -> str:
        return self.raw.get("name") or self.get("id") or self.get("sid")

    @property
    def parent(self) -> "Element | None":
        return None if (parent := self.raw.getparent()) is None else Element(parent)

    @property
    def place(self) -> str:
        return f"line {self.raw.sourceline} <{self.tag}>"

    def fault(self, cause: str) -> ReadError:
        return ReadError(f"{self.place}: {cause}")

    def get(self, attribute: str, default: str = "") -> str:
        return self.raw.get(attribute, default).strip()

    def children(self, *tags: str) -> list["Element"]:
        """With any of `tags`; without tags, all."""
        return [Element(raw) for raw in self.raw.iterchildren(*_patterns(tags))]

    def below(self, *tags: str) -> Iterator["Element"]:
        """As `children`, at any depth."""
        return map(Element, self.raw.iterdescendants(*_patterns(tags)))

    def child(self, *tags: str) -> "Element | None":
        return next(map(Element, self.raw.iterchildren(*_patterns(tags))), None)

    def required(self, *tags: str) -> "Element":
        if (found := self.child(*tags)) is None:
            raise self.fault(f"it has no <{tags[0]}>")
        return found

    def extra(self, *tags: str) -> "Element | None":
        """The first with one of `tags` among what programs have added to this element, in any profile."""
        return next((found for extra in self.children("extra") for found in extra.below(*tags)), None)

    def is_true(self) -> bool:
        return self.text.lower() == "true" or bool(re.fullmatch(r"\+?[0.,]*[1-9][0-9.,eE+-]*", self.text))

    def whole(self, attribute: str, default: int) -> int:
        """An attribute that counts something."""
        if not (text := self.get(attribute)):
            return default
        if not re.fullmatch(r"\+?[0-9]{1,15}", text):
            raise self.fault(f"expected a whole number for {attribute}, found {quoted(text)}")
        return int(text)

    def real(self, attribute: str, default: float) -> float:
        if not (text := self.get(attribute)):
            return default
        if len(numbers := self._parsed(text)) != 1 or not abs(numbers[0]) < LARGEST_NUMBER:
            raise self.fault(f"expected a number for {attribute}, found {quoted(text)}")
        return float(numbers[0])

    def numbers(self) -> Floats:
        """All that its text lists. They may be NaN or infinite."""
        return self._parsed(self.text)

    def finite(self, *counts: int) -> Floats:
        """Its numbers, of which there must be one of `counts`."""
        if len(numbers := self.numbers()) not in counts:
            raise self.fault(f"expected {counts[0]} numbers, found {len(numbers)}")
        if not np.abs(numbers).max() < LARGEST_NUMBER:
            raise self.fault("a number is NaN, infinite or too large")
        return numbers

    def indices(self) -> Ints:
        return self._whole(self.numbers())

    def index_lists(self, tag: str) -> tuple[Ints, Ints]:
        """The indices in all its children of one kind, laid end to end, and how many each has."""
        texts = [raw.text or "" for raw in self.raw.iterchildren(*_patterns((tag,)))]
        indices = self._whole(self._parsed(f" {_BREAK} ".join([*texts, ""])))
        is_break = indices == _BREAK
        return indices[~is_break], np.diff(np.flatnonzero(is_break), prepend=-1) - 1

    def replace_with(self, *siblings: tuple[str, str, list[float]]) -> None:
        """Each is a tag, a scoped id and some numbers. This element is left with no text."""
        for tag, sid, numbers in siblings:
            sibling = etree.Element(tag, sid=sid)
            sibling.text = " ".join(map(str, numbers))
            self.raw.addprevious(sibling)
        self.raw.text = None

    def _parsed(self, text: str) -> Floats:
        try:
            return numerals.run(text)
        except ValueError as error:
            raise self.fault(str(error)) from None

    def _whole(self, numbers: Floats) -> Ints:
        if not (sound := (np.abs(numbers) < _LARGEST_INDEX) & (numbers == np.floor(numbers))).all():
            raise self.fault(f"expected a whole number, found {numbers[sound.argmin()]:g}")
        return numbers.astype(np.int64)


def parsed(content: bytes) -> Element:
    """The root element. A file that declares or uses entities of its own is refused."""
    # The declaration goes, since the encoding that it names is often not the one the file was last saved in.
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), _text(content), 1)
    if (doctype := text.find("<!DOCTYPE")) >= 0 and (entity := text.find("<!ENTITY", doctype)) >= 0:
        raise _entity_fault("line " + str(text.count("\n", 0, entity) + 1))
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    try:
        root = etree.fromstring(text.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        line, column = error.position
        cause = re.sub(r",? (use XML_PARSE_HUGE.*|line \d+, column \d+)", "", " ".join(error.msg.split()))
        raise ReadError(f"line {line}, column {column}: the XML is cut off or damaged: {cause}") from None
    if doctype >= 0 and (used := next(root.iter(etree.Entity), None)) is not None:
        raise _entity_fault(f"line {used.sourceline}")
    return Element(root)


def _text(content: bytes) -> str:
    """The encoding that a file names counts only if the file is not in UTF-8."""
    if (declared := _ENCODING.match(content)) and not content.isascii():
        try:
            content.decode()
        except UnicodeDecodeError:
            with suppress(LookupError, ValueError):
                if (text := content.decode(declared[1].decode())).lstrip().startswith("<?xml"):
                    content = text.encode()
    return decoded(content)


def _entity_fault(place: str) -> ReadError:
    return ReadError(f"{place}: the file has XML entities of its own, which are never expanded")


def _patterns(tags: tuple[str, ...]) -> list[str]:
    return ["{*}" + tag for tag in tags] or ["*"]
