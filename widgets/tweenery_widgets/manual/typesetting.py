"""The look of a page. Qt's Markdown reader heeds no style sheet, so its formats are changed afterwards."""

from collections.abc import Iterator

from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QFontInfo,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
    QTextTableCellFormat,
)

from tweenery_widgets import theme
from tweenery_widgets.manual.pages import anchors, blocks

_CODE_COLOUR, _CODE_SCALE = "#e8d9a8", 0.88
_LINE_HEIGHT = 122
"""Per cent."""
_WHOLE_WIDTH = QTextLength(QTextLength.Type.PercentageLength, 99.5)
"""Rounding can take a table of 100 per cent over the edge, which brings a scroll bar."""


def typeset(document: QTextDocument) -> None:
    """Once, on a page that has just been read."""
    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    document.setIndentWidth(26)
    for number, name in anchors(document).items():
        _set_heading(document.findBlockByNumber(number), name)
    for block in blocks(document):
        _space(block)
    _set_words(document)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame)
    for first, last in reversed(_listings(document)):
        _box(document, first, last)
    cursor.endEditBlock()


def runs(document: QTextDocument) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
    """Each stretch of one format, selected. A picture is such a stretch. They may be changed on the way."""
    spans = [
        (span.start + block.position(), span.length, QTextCharFormat(span.format))
        for block in blocks(document)
        for span in block.textFormats()
    ]
    for start, length, style in spans:
        yield _selected(document, start, start + length), style


def _selected(document: QTextDocument, start: int, end: int) -> QTextCursor:
    cursor = QTextCursor(document)
    cursor.setPosition(start)
    cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
    return cursor


def _is_code(block: QTextBlock) -> bool:
    return block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _set_heading(block: QTextBlock, anchor: str) -> None:
    style = QTextCharFormat()
    style.setAnchor(True)
    style.setAnchorNames([anchor])
    cursor = QTextCursor(block)
    cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
    cursor.mergeCharFormat(style)


def _space(block: QTextBlock) -> None:
    cursor, style = QTextCursor(block), block.blockFormat()
    if _is_code(block) or cursor.currentTable():
        above = below = 0
    elif style.headingLevel():
        above, below = 22 * bool(block.position()), 8
    else:
        above = below = 4 if block.textList() else 10
    style.setTopMargin(above)
    style.setBottomMargin(below)
    style.setNonBreakableLines(False)
    if "\N{OBJECT REPLACEMENT CHARACTER}" not in block.text():  # A picture would get a share of its height.
        style.setLineHeight(_LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    cursor.setBlockFormat(style)


def _set_words(document: QTextDocument) -> None:
    fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
    fixed.setStyleHint(QFont.StyleHint.Monospace)
    family = QFontInfo(fixed).family()
    for cursor, style in runs(document):
        is_listed = _is_code(cursor.block())
        if is_listed or style.fontFixedPitch():
            style.setFontFamilies([family])
            style.setFontPointSize(_CODE_SCALE * document.defaultFont().pointSizeF())
            style.setForeground(QColor(theme.TEXT if is_listed else _CODE_COLOUR))
        if style.anchorHref():
            style.setForeground(QColor(theme.ACCENT))
        cursor.setCharFormat(style)


def _rule(table: QTextTable) -> None:
    """Lines between the rows only, under a shaded heading."""
    corner = table.cellAt(0, 0).firstCursorPosition()
    if corner.atBlockEnd() and corner.position() < table.cellAt(0, 0).lastPosition():
        corner.deleteChar()  # After a listing, Qt begins a table with an empty line.
    style = table.format()
    style.setWidth(_WHOLE_WIDTH)
    style.setBorder(0)
    style.setBorderCollapse(True)
    style.setCellSpacing(0)
    style.setCellPadding(5)
    style.setTopMargin(4)
    style.setBottomMargin(10)
    table.setFormat(style)
    for row in range(table.rows()):
        look = QTextTableCellFormat()
        look.setBottomBorder(1)
        look.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        look.setBottomBorderBrush(QColor(theme.BORDER))
        look.setRightPadding(12)
        if row == 0:
            look.setBackground(QColor(theme.RAISED))
        for column in range(table.columns()):
            table.cellAt(row, column).setFormat(look)


def _listings(document: QTextDocument) -> list[tuple[int, int]]:
    """Where each run of code lines begins and ends."""
    spans: list[tuple[int, int]] = []
    for block in filter(_is_code, blocks(document)):
        follows_on = bool(spans) and spans[-1][1] == block.position() - 1
        spans.append(
            (spans.pop()[0] if follows_on else block.position(), block.position() + block.length() - 1)
        )
    return spans


def _box(document: QTextDocument, start: int, end: int) -> None:
    style = QTextFrameFormat()
    style.setBackground(QColor(theme.SUNKEN))
    style.setPadding(10)
    style.setTopMargin(8)
    style.setBottomMargin(8)
    first_line = document.findBlock(start).blockFormat()
    frame = _selected(document, start, end).insertFrame(style)
    frame.firstCursorPosition().setBlockFormat(first_line)
    for beside in frame.firstPosition() - 1, frame.lastPosition() + 1:  # Qt leaves an empty line at each.
        if not (block := document.findBlock(beside)).text():
            block.setVisible(False)
