"""A searchable list of commands, and the palette that runs one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from tweenery_widgets import theme
from tweenery_widgets.controls import label, with_tip

_Key = Qt.Key
_ENTRY = Qt.ItemDataRole.UserRole
_TICK = "  \N{CHECK MARK}"


@dataclass(frozen=True)
class Entry:
    title: str
    place: str
    """The menus that lead to it."""
    keys: str
    icon: QIcon
    enabled: bool = True
    tip: str = ""
    checked: bool = False

    def distance(self, search: str) -> int | None:
        """The less, the better it answers a search: 0 for its very title. None if it does not."""
        title, words = self.title.casefold().rstrip("…"), search.casefold().split()
        texts = title, f"{title} {self.place}".casefold(), f"{title} {self.place} {self.tip}".casefold()
        tests = (
            title == " ".join(words),
            title.startswith(" ".join(words)),
            *(all(re.search(rf"(?<!\w){re.escape(word)}", text) for word in words) for text in texts[:2]),
            *(all(word in text for word in words) for text in texts),
            search.strip().casefold() in self.keys.casefold().split(),
        )
        return next((rank for rank, passed in enumerate(tests) if passed), None)


class CommandList(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[Entry] = ()
        self.search = with_tip(
            QLineEdit(placeholderText="Search the commands"), "Words of its name, or its key"
        )
        self.tree = QTreeWidget(columnCount=3)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self._nothing = label("No command has those words.", "muted")
        self.search.textChanged.connect(lambda: self._arrange(None))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in self.search, self._nothing, self.tree:
            layout.addWidget(part)

    @property
    def current(self) -> int | None:
        """An index into the entries."""
        item = self.tree.currentItem()
        return None if item is None else int(item.data(0, _ENTRY))

    def show_entries(self, entries: Sequence[Entry]) -> None:
        self._entries, scrolled = entries, self.tree.verticalScrollBar().value()
        self._arrange(self.current)
        self.tree.verticalScrollBar().setValue(scrolled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The search field keeps the keyboard, and hands on what moves in the list."""
        if event.key() in (_Key.Key_Up, _Key.Key_Down, _Key.Key_PageUp, _Key.Key_PageDown):
            QApplication.sendEvent(self.tree, event)
            event.accept()
        else:
            super().keyPressEvent(event)

    def _arrange(self, current: int | None) -> None:
        # One that is named in full leads even if it cannot run, so that Enter does not run another.
        found = sorted(
            (distance > 0 and not entry.enabled, distance, not entry.enabled, index)
            for index, entry in enumerate(self._entries)
            if (distance := entry.distance(self.search.text())) is not None
        )
        self.tree.clear()
        for row, (*_, index) in enumerate(found):
            entry = self._entries[index]
            item = QTreeWidgetItem(self.tree, [entry.title + _TICK * entry.checked, entry.place, entry.keys])
            item.setData(0, _ENTRY, index)
            item.setIcon(0, theme.icon("circle-small", theme.FAINT) if entry.icon.isNull() else entry.icon)
            for column, colour in enumerate((theme.TEXT, theme.MUTED, theme.ACCENT)):
                item.setForeground(column, QColor(colour if entry.enabled else theme.FAINT))
            if row == 0 or index == current:
                self.tree.setCurrentItem(item)
        self._nothing.setVisible(not found)


def choose_command(
    window: QWidget, entries: Sequence[Entry], title: str = "Commands", width: int = 660
) -> int | None:
    """The palette. Return the index of the entry that was chosen."""
    dialog, commands = QDialog(window), CommandList()
    dialog.setWindowTitle(title)
    QVBoxLayout(dialog).addWidget(commands)
    commands.show_entries(entries)

    def choose() -> None:
        if commands.current is not None and entries[commands.current].enabled:
            dialog.accept()

    commands.search.returnPressed.connect(choose)
    commands.tree.itemClicked.connect(choose)
    dialog.resize(width, 400)
    dialog.move(window.mapToGlobal(QPoint((window.width() - dialog.width()) // 2, 60)))
    chosen = commands.current if dialog.exec() else None
    dialog.deleteLater()
    return chosen
