"""The list of words that pops up under the cursor."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QStringListModel, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QCompleter, QPlainTextEdit

from tweenery_widgets.script.marks import before, selection

Suggesting = Callable[[str, int, int], tuple[int, Sequence[str]]]
"""For a text, a line and a column: the column at which the word there starts, and what fits. All from 1."""

_Key = Qt.Key
_PAUSE_MILLISECONDS = 120


class Completion(QCompleter):
    def __init__(self, text: QPlainTextEdit) -> None:
        super().__init__(text)
        self.suggesting: Suggesting = lambda text, line, column: (column, ())
        self._text, self._words, self._start = text, QStringListModel(self), 0
        self.setModel(self._words)
        self.setWidget(text)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.setMaxVisibleItems(8)
        self.list.setObjectName("completions")
        self.list.setFont(text.font())
        self.activated.connect(self._insert)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._offer_unasked)

    @property
    def list(self) -> QAbstractItemView:
        popup = self.popup()
        assert popup is not None
        return popup

    @property
    def words(self) -> Sequence[str]:
        """Those on show."""
        return self._words.stringList() if self.list.isVisible() else []

    def takes(self, event: QKeyEvent) -> bool:
        """Act on a key that is meant for the open list."""
        key = event.key()
        if not self.words or key not in (_Key.Key_Return, _Key.Key_Enter, _Key.Key_Tab, _Key.Key_Escape):
            return False
        chosen = self.list.currentIndex().data()
        self.close()
        if key != _Key.Key_Escape and chosen is not None:
            self._insert(chosen)
        return True

    def follow(self, event: QKeyEvent) -> None:
        """After a key has gone to the text. An open list follows at once; a closed one waits for a pause."""
        if event.key() in (_Key.Key_Shift, _Key.Key_Control, _Key.Key_Alt, _Key.Key_AltGr):
            return
        if self.words and (
            event.text().isalnum() or event.key() in (_Key.Key_Backspace, _Key.Key_Underscore)
        ):
            self._offer_unasked()
        elif event.text().isalpha():
            self._pause.start()
        else:
            self.close()

    def offer(self) -> None:
        """All that fits at the cursor, even with no letter typed."""
        self._show(self._fitting())

    def close(self) -> None:
        self._pause.stop()
        self.list.hide()

    def _offer_unasked(self) -> None:
        """Not for a word that is whole already, so that Enter after it starts a line."""
        words, cursor = self._fitting(), self._text.textCursor()
        left = before(cursor)
        typed, is_inside = left[self._start :].casefold(), cursor.block().text()[len(left) :][:1].isalnum()
        is_wanted = typed and not is_inside and typed not in map(str.casefold, words)
        self._show(words if is_wanted and self._text.hasFocus() else ())

    def _fitting(self) -> Sequence[str]:
        cursor = self._text.textCursor()
        column, words = self.suggesting(
            self._text.toPlainText(), cursor.blockNumber() + 1, len(before(cursor)) + 1
        )
        self._start = column - 1
        return words

    def _show(self, words: Sequence[str]) -> None:
        if not words:
            self.close()
            return
        self._words.setStringList(list(words))
        box = self._text.cursorRect(selection(self._text.textCursor().block(), self._start, self._start))
        box.translate(self._text.viewport().pos())
        box.setWidth(max(self.list.sizeHintForColumn(0) + 24, 140))
        self.complete(box)
        self.list.setCurrentIndex(self.completionModel().index(0, 0))

    def _insert(self, word: str) -> None:
        cursor = self._text.textCursor()
        typed = selection(cursor.block(), self._start, len(before(cursor)))
        typed.insertText(word + " " * cursor.atBlockEnd())
        self._text.setTextCursor(typed)
