"""A COLLADA file as a whole: its libraries, what its links lead to, and how much it may unpack to."""

from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote

from tweenery.formats.collada.elements import Element, parsed
from tweenery.formats.reading import Warnings, content_within, quoted

_LARGEST_FILE = 2**30
_FREE_BYTES, _MOST_GROWTH = 256 * 2**20, 256


class Document:
    def __init__(self, path: Path, warnings: Warnings) -> None:
        content = content_within(path, _LARGEST_FILE)
        self.path, self.warnings, self.root = path, warnings, parsed(content)
        if self.root.tag != "COLLADA":
            raise self.root.fault("expected <COLLADA>, so this is some other kind of XML")
        if (version := self.root.get("version")).startswith(("0.", "1.0", "1.1", "1.2", "1.3")):
            raise self.root.fault(f"version {quoted(version)} cannot be read; 1.4 and 1.5 can")
        self._allowance = _FREE_BYTES + _MOST_GROWTH * len(content)
        self._first: dict[str, dict[str, Element]] = defaultdict(dict)
        """By id, then by tag: ids should be unique, but a node often shares one with its mesh."""
        self._within: dict[tuple[Element | None, str, str], Element] = {}
        """By parent, id and tag, those that repeat an earlier id."""
        for raw in self.root.raw.iterfind(".//*[@id]"):
            element = Element(raw)
            identity, tag = element.get("id"), element.tag
            if self._first[identity].setdefault(tag, element) is not element:
                self._within.setdefault((element.parent, identity, tag), element)
        asset = self.root.child("asset")
        self.writer = " ".join(tool.text for tool in asset.below("authoring_tool")) if asset else ""
        """What the file says of the program that wrote it."""

    def library(self, name: str, tag: str) -> list[Element]:
        return [entry for library in self.root.children(f"library_{name}") for entry in library.children(tag)]

    def with_id(self, identity: str) -> list[Element]:
        """The first of each kind."""
        return list(self._first.get(identity, {}).values())

    def find(self, user: Element, link: str, *tags: str) -> Element | None:
        """What a link in `user` leads to, if that is in this file and has one of `tags`."""
        if self._is_external(link):
            return None
        written = link.partition("#")[2] or link
        for identity in written, unquote(written):
            for tag in tags:
                if (first := self._first.get(identity, {}).get(tag)) is not None:
                    return self._nearest(user, identity, tag) or first
        return None

    def required(self, user: Element, attribute: str, *tags: str) -> Element:
        if (found := self.find(user, link := user.get(attribute), *tags)) is not None:
            return found
        if self._is_external(link):
            raise user.fault(f"{quoted(link)} is in another file, and those are never opened")
        raise user.fault(f"there is no <{tags[0]}> called {quoted(link)}")

    def optional(self, user: Element, attribute: str, *tags: str) -> Element | None:
        """As `required`, for what the scene can do without."""
        if (found := self.find(user, link := user.get(attribute), *tags)) is None:
            whither = "other files" if self._is_external(link) else "nothing"
            self.warnings.add(f"Links to {whither} are left out", quoted(link))
        return found

    def check_count(self, element: Element, found: int, noun: str) -> None:
        """Having fewer than its `count` says means that some are lost. Having more is only untidy."""
        if found < (stated := element.whole("count", found)):
            raise element.fault(f"its count is {stated}, but it holds {found} {noun}")
        if found > stated:
            self.warnings.add("Counts that are too low are ignored", element.place)

    def reserve(self, size: int, user: Element) -> None:
        """Count `size` bytes against the file, which may otherwise use one long list a million times."""
        self._allowance -= size
        if self._allowance < 0:
            limit = f"{_FREE_BYTES // 2**20} MiB plus {_MOST_GROWTH} times its size"
            raise user.fault(f"the file would unpack to more than {limit}")

    def _is_external(self, link: str) -> bool:
        file, mark, _ = link.partition("#")
        return bool(file and mark) and unquote(file).replace("\\", "/").rpartition("/")[2] != self.path.name

    def _nearest(self, user: Element | None, identity: str, tag: str) -> Element | None:
        """Some writers number the sources of each mesh or animation afresh."""
        while user and self._within:
            if found := self._within.get((user, identity, tag)):
                return found
            user = user.parent
        return None
