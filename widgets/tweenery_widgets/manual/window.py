"""The manual's window: the list of pages or of what a search has found, beside the page."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, QUrl
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QSplitter,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from tweenery_resources import MANUAL
from tweenery_widgets import theme
from tweenery_widgets.controls import icon_button, label, plain_tip, side_by_side, with_tip
from tweenery_widgets.manual.pages import Section, contents, search, sections
from tweenery_widgets.manual.reader import Reader

_URL = Qt.ItemDataRole.UserRole
_Standard = QKeySequence.StandardKey


class ManualWindow(QWidget):
    def __init__(self, folder: Path = MANUAL) -> None:
        super().__init__()
        self.setWindowTitle("Tweenery Manual")
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)  # It does not keep the program going.
        self._pages = contents(folder)
        self.reader, self.pages, self.findings = Reader(), self._list(), self._list()
        self.findings.setObjectName("findings")
        self.back = icon_button("arrow-left", "Back  (Alt+Left)")
        self.forward = icon_button("arrow-right", "Forward  (Alt+Right)")
        self.search = with_tip(
            QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True),
            "Search all pages  (Ctrl+F)\nEnter, Down and Up step through what is found",
        )
        self._nothing = label("No section has all those words.", "muted", wrap=True)
        self._nothing.setMargin(8)
        self._rows: dict[Path, QTreeWidgetItem] = {}
        self._list_pages()
        self._lay_out()

        self.back.clicked.connect(self.reader.backward)
        self.forward.clicked.connect(self.reader.forward)
        self.reader.backwardAvailable.connect(self.back.setEnabled)
        self.reader.forwardAvailable.connect(self.forward.setEnabled)
        self.reader.sourceChanged.connect(self._show_place)
        self.search.textChanged.connect(self._find)
        self._find("")
        self.reader.follow(self._pages[0].url())
        self.reader.setFocus()

    def event(self, event: QEvent) -> bool:
        """The editor's shortcuts hold in all its windows but this, where Space must turn the page."""
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        commands: dict[_Standard, Callable[[], object]] = {
            _Standard.Find: self._begin_search,
            _Standard.Back: self.reader.backward,
            _Standard.Forward: self.reader.forward,
            _Standard.Cancel: self.search.clear if self.search.text() else self.close,
            _Standard.Close: self.close,
            _Standard.InsertParagraphSeparator: lambda: self._step(1),
            _Standard.MoveToNextLine: lambda: self._step(1),
            _Standard.MoveToPreviousLine: lambda: self._step(-1),
        }
        next((run for key, run in commands.items() if event.matches(key)), event.ignore)()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self.reader.backward()
        elif event.button() == Qt.MouseButton.ForwardButton:
            self.reader.forward()

    @cached_property
    def _sections(self) -> list[Section]:
        return [section for page in self._pages for section in sections(page)]

    def _list(self) -> QTreeWidget:
        tree = QTreeWidget()
        tree.setHeaderHidden(True)
        tree.setRootIsDecorated(False)
        tree.setItemsExpandable(False)
        tree.setIndentation(10)
        tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        tree.itemClicked.connect(self._open)
        return tree

    def _list_pages(self) -> None:
        groups = {"": self.pages.invisibleRootItem()}
        for page in self._pages:
            if page.group not in groups:
                groups[page.group] = heading = QTreeWidgetItem(self.pages, [page.group])
                heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
                heading.setForeground(0, QColor(theme.ACCENT))
                heading.setExpanded(True)
            self._rows[page.path] = row = QTreeWidgetItem(groups[page.group], [page.title])
            row.setData(0, _URL, page.url())
            row.setToolTip(0, plain_tip(page.about))

    def _lay_out(self) -> None:
        side = QWidget()
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(side_by_side(self.back, self.forward, self.search, margins=(6, 6)))
        for part in self._nothing, self.pages, self.findings:
            column.addWidget(part)
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(side)
        halves.addWidget(self.reader)
        halves.setStretchFactor(1, 1)
        halves.setSizes([260, 930])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(halves)
        screen = QApplication.primaryScreen().availableSize()
        self.resize(min(1190, screen.width() - 40), min(900, screen.height() - 70))

    def _open(self, row: QTreeWidgetItem) -> None:
        if (url := row.data(0, _URL)) is not None:
            self.reader.follow(url)
            self.reader.reveal_mark()

    def _show_place(self, url: QUrl) -> None:
        self.pages.clearSelection()
        if (row := self._rows.get(Path(url.toLocalFile()))) is not None:
            self.pages.setCurrentItem(row)

    def _begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _find(self, text: str) -> None:
        words = text.split()
        self.findings.clear()
        for section in search(self._sections, words) if words else ():
            is_top = section.heading == section.page.title
            place = section.heading if is_top else f"{section.heading} \N{MIDDLE DOT} {section.page.title}"
            row = QTreeWidgetItem(self.findings, [f"{place}\n{section.excerpt(words)}"])
            row.setData(0, _URL, section.page.url(section.anchor))
            row.setToolTip(0, plain_tip(row.text(0)))
        self.pages.setVisible(not words)
        self.findings.setVisible(bool(words))
        self._nothing.setVisible(bool(words) and not self.findings.topLevelItemCount())
        self.reader.mark(words)

    def _step(self, by: int) -> None:
        """Through what was found."""
        current = self.findings.currentIndex().row()
        if self.search.hasFocus() and (row := self.findings.topLevelItem(current + by)) is not None:
            self.findings.setCurrentItem(row)
            self._open(row)
