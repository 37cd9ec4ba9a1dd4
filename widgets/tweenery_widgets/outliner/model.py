"""A node tree as Qt's item views want it. An index's internal id is the node's row in the tree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractItemModel, QMimeData, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from tweenery.scene.nodes import NodeTree
from tweenery.values import Bools
from tweenery_widgets import theme
from tweenery_widgets.controls import plain_tip
from tweenery_widgets.node_names import node_kind, node_title

NAME, SELECTABLE, VISIBLE = range(3)

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_ROOT = QModelIndex()
_MIME = "application/x-tweenery-nodes"
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDropEnabled
_NAME_FLAGS = _FLAGS | Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsDragEnabled


class NodeModel(QAbstractItemModel):
    renamed = Signal(int, str)
    dropped = Signal(list, object)
    """Node ids, and the id of their new parent or None."""

    def __init__(self) -> None:
        super().__init__()
        self.nodes = NodeTree.of()
        self.switched_on: Bools = np.empty(0, bool)
        """For each node, its own visibility."""
        self.shown: Bools = np.empty(0, bool)
        """For each node, whether the working view shows it."""
        self.camera: int | None = None
        self.hide_key = ""
        self._children: dict[int, list[int]] = {}
        self._positions: dict[int, int] = {}

    def arrange(self, nodes: NodeTree, search: str) -> None:
        """List the nodes whose names hold `search`, with their ancestors."""
        self.beginResetModel()
        self.nodes, self._children = nodes, nodes.hierarchy.children
        if search:
            kept: set[int] = set()
            for row in range(len(nodes)):
                above = row if search.casefold() in node_title(nodes, row).casefold() else -1
                while above >= 0 and above not in kept:
                    kept.add(above)
                    above = int(nodes.hierarchy.parents[above])
            self._children = {
                parent: [row for row in rows if row in kept] for parent, rows in self._children.items()
            }
        self._positions = {
            row: position for rows in self._children.values() for position, row in enumerate(rows)
        }
        self.endResetModel()

    def node(self, index: Index) -> int:
        return int(self.nodes.hierarchy.ids[index.internalId()])

    def index_of(self, node: int) -> QModelIndex:
        """Not valid if the node is gone or the search leaves it out."""
        return self._index(self.nodes.hierarchy.rows.get(node, -1))

    def index(self, row: int, column: int, parent: Index = _ROOT) -> QModelIndex:
        rows = self._below(parent)
        return self.createIndex(row, column, rows[row]) if 0 <= row < len(rows) else _ROOT

    def parent(self, child: Index = _ROOT) -> QModelIndex:  # type: ignore[override]
        return (
            self._index(int(self.nodes.hierarchy.parents[child.internalId()])) if child.isValid() else _ROOT
        )

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._below(parent))

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 3

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _NAME_FLAGS if index.column() == NAME else _FLAGS

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, nodes = index.internalId(), self.nodes
        if index.column() != NAME:
            return self._toggle(row, index.column(), role)
        if role == Role.DisplayRole:
            return node_title(nodes, row)
        if role == Role.EditRole:
            return nodes.names[row]
        if role == Role.DecorationRole:
            return theme.icon(
                node_kind(nodes, row)[1], theme.ACCENT if self.node(index) == self.camera else theme.MUTED
            )
        if role == Role.ForegroundRole and not self.shown[row]:
            return QColor(theme.FAINT)
        if role == Role.ToolTipRole:
            return plain_tip(
                f"{node_title(nodes, row)}\nDouble-click to rename; drag onto another node to re-parent."
            )
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.renamed.emit(self.node(index), value)
        return True

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def mimeTypes(self) -> list[str]:
        return [_MIME]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        data = QMimeData()
        data.setData(
            _MIME, " ".join(str(self.node(index)) for index in indexes if index.column() == NAME).encode()
        )
        return data

    def dropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        nodes = [int(word) for word in bytes(data.data(_MIME).data()).split()]
        self.dropped.emit(nodes, self.node(parent) if parent.isValid() else None)
        return False  # The view must not go on to remove rows: the edit rearranges them.

    def _toggle(self, row: int, column: int, role: int) -> Any:
        if column == VISIBLE:
            on, icons, tips = (
                self.switched_on[row],
                ("eye-outline", "eye-off-outline"),
                (f"Hide ({self.hide_key})", f"Show ({self.hide_key})"),
            )
        else:
            on, icons = self.nodes.options[row].selectable, ("cursor-default-outline", "cancel")
            tips = ("Make unselectable in the views", "Make selectable in the views")
        if role == Role.DecorationRole:
            return theme.icon(icons[not on], theme.FAINT if on else theme.TEXT)
        return tips[not on] if role == Role.ToolTipRole else None

    def _below(self, parent: Index) -> list[int]:
        if parent.column() > NAME:
            return []
        return self._children.get(parent.internalId() if parent.isValid() else -1, [])

    def _index(self, row: int) -> QModelIndex:
        return self.createIndex(self._positions[row], NAME, row) if row in self._positions else _ROOT
