"""A short, scrolling list in a form."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from tweenery_widgets.form.rows import Table

_ROWS_IN_SIGHT = 4
_ROOT = QModelIndex()


class _Cells(QAbstractTableModel):
    def __init__(self, table: Table) -> None:
        super().__init__()
        self.table = table

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else self.table.length

    def columnCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return len(self.table.headings)

    def data(
        self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        return self.table.cell(index.row(), index.column()) if role == Qt.ItemDataRole.DisplayRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        is_heading = role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.table.headings[section] if is_heading else None


class TableField(QTableView):
    def __init__(self, table: Table) -> None:
        super().__init__(showGrid=False)
        self._cells = _Cells(table)
        self.setModel(self._cells)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        line = self.fontMetrics().height() + 3
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(line)
        self.verticalHeader().setDefaultSectionSize(line)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setHighlightSections(False)
        self.setFixedHeight(line * (_ROWS_IN_SIGHT + 1) + 3)
        self.clicked.connect(lambda index: self._cells.table.chosen(index.row()))

    def show_table(self, table: Table) -> None:
        old = self._cells.table
        if (old.length, old.headings) == (table.length, table.headings):
            self._cells.table = table
            self.viewport().update()
        else:
            self._cells.beginResetModel()
            self._cells.table = table
            self._cells.endResetModel()
        if table.current is None:
            self.clearSelection()
        elif not self.selectionModel().isRowSelected(table.current):
            self.selectRow(table.current)
