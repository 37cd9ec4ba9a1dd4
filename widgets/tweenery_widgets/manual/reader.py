"""The view of one page, with its links and its history."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QRegularExpression, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QImage, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QTextBrowser, QTextEdit

from tweenery_widgets.manual.pages import word_pattern
from tweenery_widgets.manual.typesetting import runs, typeset

_MARGIN, _WIDEST = 24, 980
"""Pixels: round the text, and of its lines."""
_MARK = "#6b5a1e"
_Resource = QTextDocument.ResourceType


class Reader(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setOpenLinks(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # So pictures keep one width.
        font = self.font()
        font.setPointSizeF(max(font.pointSizeF(), 10.5))
        self.setFont(font)
        self.document().setDocumentMargin(_MARGIN)
        self._page = QUrl()
        """Qt's `source` still names the page before while a new one arrives."""
        self._is_typeset = False
        self._words: Sequence[str] = ()
        self.anchorClicked.connect(self.follow)
        self.sourceChanged.connect(self._arrive)

    def follow(self, link: QUrl) -> None:
        """A page opens here; the web is for the user's browser."""
        if (url := self._page.resolved(link)).isLocalFile() and not url.path().endswith(".png"):
            self.setSource(url, _Resource.MarkdownResource)
        else:
            QDesktopServices.openUrl(url)

    def mark(self, words: Sequence[str]) -> None:
        """Highlight them, on this page and those that follow."""
        self._words, marks = words, []
        pattern = QRegularExpression("|".join(map(word_pattern, words)))
        cursor = QTextCursor(self.document())
        while words and not (cursor := self.document().find(pattern, cursor)).isNull():
            marks.append(mark := QTextEdit.ExtraSelection())
            mark.cursor = cursor
            mark.format.setBackground(QColor(_MARK))
        self.setExtraSelections(marks)

    def reveal_mark(self) -> None:
        """Scroll on to the next highlighted word, if it lies below what is shown."""
        places = (self.cursorRect(mark.cursor) for mark in self.extraSelections())
        first, height = next((place for place in places if place.top() >= 0), None), self.viewport().height()
        if first is not None and first.bottom() > height:
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() + first.top() - height // 3)

    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Qt may read even the page that is shown again, for a link within it."""
        if kind == _Resource.MarkdownResource.value:
            self._is_typeset = False
        return super().loadResource(kind, name)

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - _WIDEST - 2 * _MARGIN, 0) // 2
        self.setViewportMargins(spare, 0, spare, 0)
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_pictures()

    def _arrive(self, url: QUrl) -> None:
        """When going back, Qt restores the old place after this."""
        self._page = url
        if not self._is_typeset:
            self._is_typeset = True
            typeset(self.document())
            self._fit_pictures()
            self.mark(self._words)
        self.document().size()  # Lays all of it out, so that any place can be scrolled to.
        if url.hasFragment():
            self.scrollToAnchor(url.fragment())
            if (bar := self.verticalScrollBar()).value() < bar.maximum():
                bar.setValue(bar.value() - _MARGIN // 2)

    def _fit_pictures(self) -> None:
        """Scaled here, because Qt's own scaling while it paints makes a screenshot's text unreadable."""
        for cursor, style in runs(self.document()):
            place = style.toImageFormat()
            url = self._page.resolved(QUrl(place.name()))
            if not (place.isValid() and url.isLocalFile()) or (picture := QImage(url.toLocalFile())).isNull():
                continue
            width, ratio = min(picture.width(), self._room_at(cursor)), self.devicePixelRatioF()
            fitted = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
            fitted.setDevicePixelRatio(ratio)
            self.document().addResource(_Resource.ImageResource.value, url, fitted)
            place.setWidth(width)
            place.setHeight(fitted.height() / ratio)
            cursor.setCharFormat(place)

    def _room_at(self, cursor: QTextCursor) -> int:
        items, table = cursor.currentList(), cursor.currentTable()
        indents = items.format().indent() if items else cursor.blockFormat().indent()
        room = self.viewport().width() - 2 * _MARGIN - indents * self.document().indentWidth()
        return max(int(room / table.columns() - _MARGIN if table else room), 1)
