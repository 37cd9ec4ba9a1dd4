"""The Stream panel's lists: of the shots, and of one shot's assets."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from tweenery_widgets import theme
from tweenery_widgets.controls import plain_tip

_Index = QModelIndex | QPersistentModelIndex
_Role, _Align = Qt.ItemDataRole, Qt.AlignmentFlag
_NO_PARENT = QModelIndex()


class Column(NamedTuple):
    title: str
    tip: str
    widest: str = ""
    """A text that must fit. The column without one takes the slack."""
    is_flush_right: bool = True


class Cell(NamedTuple):
    text: str
    colour: str = theme.TEXT
    swatch: QColor | None = None


SHOT_COLUMNS = (
    Column("Shot", "In the order that is being tried", is_flush_right=False),
    Column("New", "What no earlier shot loads. The first loads every description", "88.8 MB"),
    Column("Loads", "How long that takes at this rate", "888.8 s"),
    Column("Plays", "The shot's length", "888.8 s"),
    Column("Stalls", "The wait before it, if the film began without a preload", "888.8 s"),
    Column("Lacks", "How many assets are dropped or coarse, after the chosen wait", "888"),
)
ASSET_COLUMNS = (
    Column("Asset", "Fetched from the top, and dropped from the bottom", is_flush_right=False),
    Column("Kind", "A placing action is the shot's own keys for one model", "placing action", False),
    Column("Mark", "In brackets, an action or an image follows its model", "(expendable)", False),
    Column("Coarse", "A light version, which comes first. The full one comes last of all", "88.8 kB"),
    Column("Full", "Compressed", "88.8 MB"),
    Column("Uses", "In the whole film", "888"),
    Column("Weight", "Among models and sounds, and among actions, the heavier comes first", "88"),
    Column("Picture", "The share that a model fills, which decides between equal weights", "88.8%"),
    Column("Loaded by", "The earlier shot that has it already", "Shot 888"),
    Column("Arrives", "For a viewer at this rate, after the chosen wait", "dropped"),
)


class _Rows(QAbstractTableModel):
    """A row is put into words when it is first seen, because a shot may have thousands."""

    def __init__(self, parent: QTableView, columns: Sequence[Column]) -> None:
        super().__init__(parent)
        self._columns, self._count = columns, 0
        self._cells_of: Callable[[int], list[Cell]] = lambda row: []
        self._worded: dict[int, list[Cell]] = {}

    def fill(self, count: int, cells_of: Callable[[int], list[Cell]]) -> None:
        self.beginResetModel()
        self._count, self._cells_of, self._worded = count, cells_of, {}
        self.endResetModel()

    def rowCount(self, parent: _Index = _NO_PARENT) -> int:
        return self._count

    def columnCount(self, parent: _Index = _NO_PARENT) -> int:
        return len(self._columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Vertical:
            return None
        column = self._columns[section]
        said: dict[int, object] = {_Role.DisplayRole: column.title, _Role.ToolTipRole: column.tip}
        return self._alignment(section) if role == _Role.TextAlignmentRole else said.get(role)

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if (row := index.row()) not in self._worded:
            self._worded[row] = self._cells_of(row)
        cell = self._worded[row][index.column()]
        match role:
            case _Role.DisplayRole:
                return cell.text
            case _Role.ToolTipRole:
                return plain_tip(cell.text)
            case _Role.ForegroundRole:
                return QColor(cell.colour)
            case _Role.DecorationRole:
                return cell.swatch
            case _Role.TextAlignmentRole:
                return self._alignment(index.column())
        return None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _Align.AlignVCenter | (
            _Align.AlignRight if self._columns[column].is_flush_right else _Align.AlignLeft
        )


class Table(QTableView):
    def __init__(self, columns: Sequence[Column], mode: QTableView.SelectionMode) -> None:
        super().__init__()
        self._rows = _Rows(self, columns)
        self.setModel(self._rows)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(mode)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header, width = self.horizontalHeader(), self.fontMetrics().horizontalAdvance
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        for number, column in enumerate(columns):
            if column.widest:
                header.resizeSection(number, max(width(column.widest), width(column.title)) + 10)
            else:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)

    @property
    def picked(self) -> list[int]:
        spans = self.selectionModel().selection()
        rows = (range(spans.at(at).top(), spans.at(at).bottom() + 1) for at in range(spans.size()))
        return sorted({row for span in rows for row in span})

    def fill(self, count: int, cells_of: Callable[[int], list[Cell]], picked: Sequence[int] = ()) -> None:
        """It stays scrolled as it was."""
        self._rows.fill(count, cells_of)
        selection, chosen, index = QItemSelection(), set(picked), self._rows.index
        firsts, lasts = ([row for row in sorted(chosen) if row + step not in chosen] for step in (-1, 1))
        for first, last in zip(firsts, lasts, strict=True):
            selection.select(index(first, 0), index(last, self._rows.columnCount() - 1))
        self.selectionModel().select(selection, self.selectionModel().SelectionFlag.Select)
