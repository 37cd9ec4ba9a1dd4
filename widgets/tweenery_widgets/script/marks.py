"""What is drawn into a script's text: the colours of its words, and the places of its problems."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtGui import QColor, QSyntaxHighlighter, QTextBlock, QTextCursor, QTextDocument

from tweenery_widgets import theme

Colouring = Callable[[str], Iterable[tuple[int, int, str]]]
"""For one line: the start, end and role of each word. It counts characters from 0."""

_COLOURS = {
    "keyword": theme.ACCENT,
    "name": theme.TEXT,
    "number": theme.KEYED,
    "text": theme.ANIMATED,
    "comment": theme.MUTED,
}


class Mark(NamedTuple):
    """A problem. Lines and characters count from 1, and `end` is not included."""

    line: int
    column: int
    end: int
    cause: str
    suggestion: str
    is_warning: bool

    @property
    def colour(self) -> str:
        return theme.CHANGED if self.is_warning else theme.RECORDING

    @property
    def words(self) -> str:
        return f"{self.cause} {self.suggestion}".strip()

    def place_in(self, document: QTextDocument) -> QTextCursor:
        """It selects at least a character, so that something missing at the end of a line shows too."""
        block = document.findBlockByNumber(min(max(self.line, 1), document.blockCount()) - 1)
        start = max(min(self.column, len(block.text())) - 1, 0)
        return selection(block, start, max(self.end - 1, start + 1))


class Highlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.colouring: Colouring = lambda line: ()

    def highlightBlock(self, text: str) -> None:
        for start, end, role in self.colouring(text) if text else ():
            self.setFormat(units(text[:start]), units(text[start:end]), QColor(_COLOURS[role]))


def units(text: str) -> int:
    """Its length as Qt counts, in which an emoji is two."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def before(cursor: QTextCursor) -> str:
    """What its line has to the left of a cursor."""
    line = cursor.block().text().encode("utf-16-le", "surrogatepass")
    return line[: 2 * cursor.positionInBlock()].decode("utf-16-le", "replace")


def selection(block: QTextBlock, start: int, end: int) -> QTextCursor:
    """Between two characters of a line, counted from 0."""
    cursor, text = QTextCursor(block), block.text()
    cursor.setPosition(block.position() + units(text[:start]))
    cursor.setPosition(block.position() + units(text[:end]), QTextCursor.MoveMode.KeepAnchor)
    return cursor
