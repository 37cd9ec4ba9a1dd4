"""Asks which clip to put on a character, and which joint is to follow which."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QFormLayout,
    QGridLayout,
    QHeaderView,
    QLineEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from tweenery_widgets import theme
from tweenery_widgets.controls import Choice, label, plain_tip, side_by_side, with_tip
from tweenery_widgets.dialogs import Buttons
from tweenery_widgets.viewport.pane import Pane

_HEADINGS = "Joint", "Part of the body", "Follows"
_NOTHING = "(nothing)"


class MatchRow(NamedTuple):
    joint: str
    part: str
    follows: int | None
    """An index among the source's joints."""


class RetargetDialog(QDialog):
    joint_matched = Signal(int, int)
    """A row, and the source's joint that it is to follow, or -1."""

    def __init__(self, parent: QWidget, character: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Retarget a Clip onto {character}")
        self.source = Choice("The character that the clip was made for", characters=20)
        self.browse = with_tip(
            QPushButton("From a File…", autoDefault=False), "Take a clip from another file"
        )
        self.clip = Choice("The motion to carry over")
        self.name = with_tip(QLineEdit(), "What to call the new clip")
        self.table = _table()
        self.account = label(wrap=True)
        self.account.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.account.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        self.preview = Pane("Preview")
        self.rematch = with_tip(
            QPushButton("Match Again", autoDefault=False), "Discard your changes to the match"
        )
        self._sources = QStringListModel(self)
        buttons = Buttons(self, "Retarget", self.accept)
        self.confirm = buttons.confirm

        form = QFormLayout()
        form.addRow("Source", sources := side_by_side(self.source, self.browse, spacing=6))
        sources.setStretch(0, 1)
        form.addRow("Its clip", self.clip)
        form.addRow("New clip", self.name)
        grid = QGridLayout(self)
        grid.addLayout(form, 0, 0)
        grid.addWidget(self.table, 1, 0)
        grid.addWidget(self.preview, 0, 1, 2, 1)
        grid.addWidget(self.account, 2, 0, 1, 2)
        grid.addLayout(side_by_side(self.rematch, None, buttons), 3, 0, 1, 2)
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(0, 3)
        grid.setColumnStretch(1, 2)
        self.resize(960, 620)

    def show_match(self, rows: Sequence[MatchRow], sources: Sequence[str]) -> None:
        """The table keeps its place while it is about the same joints."""
        if [_NOTHING, *sources] != self._sources.stringList() or len(rows) != self.table.rowCount():
            self.table.setRowCount(0)
            self._sources.setStringList([_NOTHING, *sources])
            self.table.setRowCount(len(rows))
            for number in range(len(rows)):
                choice = Choice("The source's joint that this one follows")
                choice.setModel(self._sources)
                choice.chosen.connect(partial(self._chosen, number))
                self.table.setCellWidget(number, 2, choice)
        for number, row in enumerate(rows):
            for column, text in enumerate(row[:2]):
                item = QTableWidgetItem(str(text))
                item.setToolTip(plain_tip(item.text()))
                item.setForeground(QColor(theme.KEYED if row.follows is None else theme.TEXT))
                self.table.setItem(number, column, item)
            self.follows(number).setCurrentIndex(0 if row.follows is None else row.follows + 1)

    def follows(self, row: int) -> Choice:
        choice = self.table.cellWidget(row, 2)
        assert isinstance(choice, Choice)
        return choice

    def _chosen(self, row: int, index: int) -> None:
        self.table.selectRow(row)
        self.joint_matched.emit(row, index - 1)


def _table() -> QTableWidget:
    table = QTableWidget(0, len(_HEADINGS))
    table.setHorizontalHeaderLabels(_HEADINGS)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(table.fontMetrics().height() + 9)
    header = table.horizontalHeader()
    header.setHighlightSections(False)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    header.setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
    return table
