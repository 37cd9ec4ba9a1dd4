"""The editor of a script's text."""

import re
from collections.abc import Sequence
from itertools import takewhile

from PySide6.QtCore import QEvent, QMimeData, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontDatabase,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QToolTip, QWidget

from tweenery_widgets import theme
from tweenery_widgets.controls import plain_tip
from tweenery_widgets.script.completion import Completion
from tweenery_widgets.script.marks import Highlighter, Mark, before, selection, units

_Key, _Move = Qt.Key, QTextCursor.MoveOperation
_UNDO, _REDO = ("Ctrl+Z",), ("Ctrl+Shift+Z", "Ctrl+Y")
_COMPLETE, _COMMENT = "Ctrl+Space", "Ctrl+/"
_MOST_MARKS = 200
"""Qt goes through all underlines for every line that it paints."""


class ScriptText(QPlainTextEdit):
    typed = Signal()
    """The user has changed the text."""
    focus_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setStyleHint(QFont.StyleHint.Monospace)
        font.setPointSizeF(self.font().pointSizeF() + 1)
        self.setFont(font)
        self.setTabStopDistance(4 * self.fontMetrics().horizontalAdvance(" "))
        self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.highlighter, self.completion = Highlighter(self.document()), Completion(self)
        self.marks: list[tuple[QTextCursor, Mark]] = []
        """Each with its place, which moves along with the text."""
        self._known = ""
        self._numbers = _LineNumbers(self)
        self.textChanged.connect(self._changed)
        self.blockCountChanged.connect(self._fit_numbers)
        self.updateRequest.connect(lambda *_: self._numbers.update())
        self.cursorPositionChanged.connect(self._decorate)

    def show_text(self, text: str, afresh: bool = False) -> None:
        """Unless it is `afresh`, the cursor goes to where the text differs."""
        earlier, scrolled = self._known, self.verticalScrollBar().value()
        self.blockSignals(True)
        self.setPlainText(text)
        self.blockSignals(False)
        self._known = self.toPlainText()
        self.completion.close()
        self.show_marks(())
        self._fit_numbers()
        if not afresh:
            self.verticalScrollBar().setValue(scrolled)
            cursor = self.textCursor()
            same = takewhile(lambda pair: pair[0] == pair[1], zip(earlier, self._known, strict=False))
            cursor.setPosition(units("".join(letter for letter, _ in same)))
            self.setTextCursor(cursor)

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.marks = [(mark.place_in(self.document()), mark) for mark in marks[:_MOST_MARKS]]
        self._decorate()

    def go_to(self, mark: Mark) -> None:
        moved = (place for place, known in self.marks if known == mark)
        self.setTextCursor(next(moved, None) or mark.place_in(self.document()))
        self.setFocus()

    def insert_lines(self, lines: str, after: int) -> None:
        """Below a line, counted from 1, or in its place if it is blank. 0 is the very top."""
        cursor = QTextCursor(self.document().findBlockByNumber(max(after - 1, 0)))
        is_blank = not cursor.block().text().strip()
        if after:
            cursor.movePosition(_Move.EndOfBlock)
            cursor.insertText(lines if is_blank else f"\n{lines}")
        else:
            cursor.insertText(f"{lines}\n")
            cursor.movePosition(_Move.Left)
        self.setTextCursor(cursor)
        self.setFocus()

    def marks_at(self, point: QPoint) -> list[Mark]:
        """Those under a point of the viewport; failing that, those of its line."""
        cursor = self.cursorForPosition(point)
        line = [pair for pair in self.marks if pair[0].block() == cursor.block()]
        under = [pair for pair in line if pair[0].selectionStart() <= cursor.position() <= pair[0].position()]
        return [mark for _, mark in under or line]

    def explain(self, point: QPoint, on_screen: QPoint) -> None:
        words = "\n\n".join(mark.words for mark in self.marks_at(point))
        QToolTip.showText(on_screen, plain_tip(words), self)

    def event(self, event: QEvent) -> bool:
        """With no typing to take back or bring back, Undo and Redo are the window's."""
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            key, document = _name(event), self.document()
            if key in (*_UNDO, *_REDO):
                event.setAccepted(document.isUndoAvailable() or document.isRedoAvailable())
                return True
            if key in (_COMPLETE, _COMMENT):
                event.accept()
                return True
        return super().event(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self.explain(event.pos(), event.globalPos())
            return True
        return super().viewportEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.completion.takes(event):
            event.accept()
            return
        if (key := _name(event)) == _COMPLETE:
            self.completion.offer()
            return
        if key == _COMMENT:
            self._flip_comment()
        elif key in _REDO:
            self.redo()
        elif event.key() in (_Key.Key_Return, _Key.Key_Enter):
            left = before(self.textCursor())
            self.insertPlainText("\n" + left.removesuffix(left.lstrip()))
            self.ensureCursorVisible()
        elif event.key() == _Key.Key_Escape:
            self.clearFocus()
            self.window().setFocus()
        else:
            super().keyPressEvent(event)
        self.completion.follow(event)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        """A file that is dropped here is for the window to open."""
        return source.hasText() and not any(url.isLocalFile() for url in source.urls())

    def insertFromMimeData(self, source: QMimeData) -> None:
        """Every kind of line break becomes the one kind that the line numbers count."""
        self.insertPlainText(re.sub("\r\n?|[\u2028\u2029]", "\n", source.text()))
        self.ensureCursorVisible()

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._decorate()
        self.focus_changed.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._decorate()
        self.focus_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_numbers()

    def _changed(self) -> None:
        if (text := self.toPlainText()) != self._known:  # Qt also reports new colours as a change.
            self._known = text
            self.typed.emit()

    def _flip_comment(self) -> None:
        """Of the lines that the selection touches."""
        cursor, document = self.textCursor(), self.document()
        first = document.findBlock(cursor.selectionStart()).blockNumber()
        last = document.findBlock(cursor.selectionEnd() - cursor.hasSelection()).blockNumber()
        blocks = map(document.findBlockByNumber, range(first, last + 1))
        signs = [(block, re.match(r"(\s*)(# ?)?", block.text())) for block in blocks if block.text().strip()]
        are_comments = all(sign and sign[2] for _, sign in signs)
        cursor.beginEditBlock()
        for block, sign in signs:
            if sign and are_comments:
                selection(block, *sign.span(2)).removeSelectedText()
            else:
                QTextCursor(block).insertText("# ")
        cursor.endEditBlock()

    def _decorate(self) -> None:
        line, cursor = QTextCharFormat(), self.textCursor()
        line.setBackground(QColor(theme.PANEL))
        line.setProperty(QTextFormat.Property.FullWidthSelection, True)
        cursor.clearSelection()
        extras = [_extra(cursor, line)] if self.hasFocus() and self._known else []
        for place, mark in self.marks:
            wave, tint = QTextCharFormat(), QColor(mark.colour)
            wave.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            wave.setUnderlineColor(tint)
            tint.setAlpha(45)
            wave.setBackground(tint)
            extras.append(_extra(place, wave))
        self.setExtraSelections(extras)
        self._numbers.update()

    def _fit_numbers(self) -> None:
        width = self.fontMetrics().horizontalAdvance(str(max(self.blockCount(), 99))) + 24
        self.setViewportMargins(width, 0, 0, 0)
        self._numbers.setGeometry(0, self.viewport().y(), width, self.viewport().height())


class _LineNumbers(QWidget):
    """With a dot on each line that has a problem."""

    def __init__(self, text: ScriptText) -> None:
        super().__init__(text)
        self._text = text

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            self._text.explain(QPoint(0, event.pos().y()), event.globalPos())
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        text, block = self._text, self._text.firstVisibleBlock()
        errors_last = sorted(text.marks, key=lambda pair: not pair[1].is_warning)
        dots = {place.blockNumber(): mark.colour for place, mark in errors_last}
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(text.font())
            while block.isValid():
                line = text.blockBoundingGeometry(block).translated(text.contentOffset())
                if line.top() > self.height():
                    break
                box = QRect(0, round(line.top()), self.width() - 6, text.fontMetrics().height())
                painter.setPen(QColor(theme.TEXT if block == text.textCursor().block() else theme.FAINT))
                painter.drawText(box, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                if colour := dots.get(block.blockNumber()):
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(QColor(colour))
                    painter.drawEllipse(QPoint(8, box.center().y() + 1), 3, 3)
                block = block.next()


def _name(event: QKeyEvent) -> str:
    return QKeySequence(event.keyCombination()).toString()


def _extra(cursor: QTextCursor, look: QTextCharFormat) -> QTextEdit.ExtraSelection:
    extra = QTextEdit.ExtraSelection()
    extra.cursor, extra.format = cursor, look
    return extra
