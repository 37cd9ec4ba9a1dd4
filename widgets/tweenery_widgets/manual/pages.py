"""What the manual holds: its pages, their sections, and where some words are found."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextBlock, QTextDocument

FRONT_PAGE = "README.md"

_GROUP = re.compile(r"#{3,} +(?P<heading>.+)|(\| *)?\*\*(?P<bold>[^*]+)\*\*[ |]*$")
_ROW = re.compile(r"\|(?P<group>[^[\]|]*\|)? *\[(?P<title>[^]]+)\]\((?P<path>docs/[^)#]+\.md)\)(?P<about>.*)")
_LEAD, _EXCERPT = 12, 80
"""Characters: before the found word, and in all."""


@dataclass(frozen=True)
class Page:
    title: str
    path: Path
    about: str = ""
    group: str = ""

    def url(self, anchor: str = "") -> QUrl:
        url = QUrl.fromLocalFile(self.path)
        if anchor:
            url.setFragment(anchor)
        return url


@dataclass(frozen=True)
class Section:
    page: Page
    heading: str
    anchor: str
    text: str

    def excerpt(self, words: Sequence[str]) -> str:
        """From just before the first of the words that it holds."""
        first = min((found.start() for word in words if (found := _find(word, self.text))), default=0)
        start = self.text.rfind(" ", 0, max(first - _LEAD, 0)) + 1
        return "…" * bool(start) + self.text[start : start + _EXCERPT]


def contents(folder: Path) -> list[Page]:
    """The README, and then the pages that its tables list.

    A page's group is the subheading or the bold line above it, or the cell before its link.
    """
    pages, group = [Page("Tweenery", folder / FRONT_PAGE, "What it is, and how to start it")], ""
    for line in pages[0].path.read_text(encoding="utf-8").splitlines():
        if line.startswith("## "):
            group = ""
        elif title := _GROUP.match(line):
            group = title["heading"] or title["bold"]
        elif row := _ROW.match(line):
            group = (row["group"] or "").strip(" |*") or group
            about = row["about"].strip(" |").replace("`", "")
            pages.append(Page(row["title"], folder / row["path"], about, group))
    return pages


def parsed(page: Page) -> QTextDocument:
    document = QTextDocument()
    document.setMarkdown(page.path.read_text(encoding="utf-8"))
    return document


def blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    """Paragraphs, headings, the cells of tables and the lines of code."""
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def anchors(document: QTextDocument) -> dict[int, str]:
    """Each heading's name in links, by block number. They are spelt as on GitHub; Qt makes none."""
    seen: Counter[str] = Counter()
    names = {}
    for block in blocks(document):
        if block.blockFormat().headingLevel():
            name = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            names[block.blockNumber()] = f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1
    return names


def sections(page: Page) -> list[Section]:
    document = parsed(page)
    names = anchors(document)
    parts: list[tuple[str, str, list[str]]] = []
    for block in blocks(document):
        if block.blockNumber() in names:
            parts.append((block.text(), names[block.blockNumber()], []))
        elif parts:
            parts[-1][2].extend(block.text().replace("\N{OBJECT REPLACEMENT CHARACTER}", "").split())
    return [Section(page, heading, anchor, " ".join(words)) for heading, anchor, words in parts]


def word_pattern(word: str) -> str:
    """A sought word matches from the beginning of a word, so that "IK" does not find "like"."""
    return rf"(?<!\w){re.escape(word)}"


def search(among: Sequence[Section], words: Sequence[str]) -> list[Section]:
    """Those that hold all the words. A heading counts most, then the phrase, then the page's title."""

    def rank(section: Section) -> tuple[int, bool, int, int]:
        heading, title, text = (
            [len(re.findall(word_pattern(word), part, re.IGNORECASE)) for word in words]
            for part in (section.heading, section.page.title, section.text)
        )
        lacks_phrase = len(words) > 1 and not _find(" ".join(words), f"{section.heading} {section.text}")
        return heading.count(0), lacks_phrase, title.count(0), -min(text)

    def holds(section: Section) -> bool:
        return all(_find(word, f"{section.heading} {section.text}") for word in words)

    return sorted(filter(holds, among), key=rank) if words else []


def _find(word: str, text: str) -> re.Match[str] | None:
    return re.search(word_pattern(word), text, re.IGNORECASE)
