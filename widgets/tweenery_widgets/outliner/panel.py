"""The outliner: a search field and an Add button over the tree."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLineEdit,
    QMenu,
    QToolButton,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from tweenery.evaluate.frame import Frame
from tweenery.scene.nodes import NODE_WIDTH, VISIBLE
from tweenery_widgets import theme
from tweenery_widgets.controls import icon_button, side_by_side
from tweenery_widgets.outliner import model
from tweenery_widgets.outliner.model import NodeModel

_FEW_NODES = 14
"""A tree this small starts out unfolded."""


class Outliner(QWidget):
    selected = Signal(list)
    """Node ids; the active one is last."""
    visibility_clicked = Signal(int)
    selectable_clicked = Signal(int)

    def __init__(self, add_menu: QMenu, context_menu: QMenu) -> None:
        super().__init__()
        self.model = NodeModel()
        self.search = _Search(placeholderText="Search", clearButtonEnabled=True)
        self.search.setToolTip("List only the nodes with this in their name")
        self.search.textChanged.connect(self._arrange)
        for clear in self.search.findChildren(QToolButton):
            clear.clicked.connect(lambda: self.window().setFocus())
        self.tree = _Tree(self.model)
        self.tree.toggled.connect(self._toggled)
        self.tree.customContextMenuRequested.connect(lambda at: context_menu.popup(self.tree.mapToGlobal(at)))
        self.tree.selectionModel().selectionChanged.connect(self._selection_changed)
        self.tree.expanded.connect(lambda index: self._folded(index, True))
        self.tree.collapsed.connect(lambda index: self._folded(index, False))
        self._unfolded: set[int] = set()
        self._selection: Sequence[int] = ()
        self._following = False
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(
            side_by_side(self.search, icon_button("plus", "Add a node", add_menu), margins=(6, 5))
        )
        layout.addWidget(self.tree)

    def start_afresh(self, frame: Frame) -> None:
        """For another shot."""
        nodes = frame.shot.nodes
        self.search.clear()
        self._unfolded = set(nodes.hierarchy.rows) if len(nodes) <= _FEW_NODES else set()
        self.show_frame(frame, None)
        self._arrange()

    def show_frame(self, frame: Frame, only: frozenset[int] | None) -> None:
        nodes, listed = frame.shot.nodes, self.model
        switched_on = frame.values[VISIBLE : len(nodes) * NODE_WIDTH : NODE_WIDTH] >= 0.5
        shown = frame.visible if only is None else frame.visible & np.isin(nodes.hierarchy.ids, list(only))
        old = listed.nodes
        unchanged = (
            (nodes.names, nodes.options, nodes.models, frame.camera)
            == (old.names, old.options, old.models, listed.camera)
            and np.array_equal(switched_on, listed.switched_on)
            and np.array_equal(shown, listed.shown)
        )
        rearranged = nodes.hierarchy is not old.hierarchy
        listed.nodes, listed.switched_on, listed.shown, listed.camera = (
            nodes,
            switched_on,
            shown,
            frame.camera,
        )
        if rearranged:
            self._arrange()
        elif not unchanged:
            self.tree.viewport().update()

    def show_selection(self, selection: Sequence[int]) -> None:
        if selection != self._selection:
            self._selection = selection
            self._follow_selection()

    def _follow_selection(self) -> None:
        indexes = [index for index in map(self.model.index_of, self._selection) if index.isValid()]
        chooser = self.tree.selectionModel()
        ranges = QItemSelection()
        # Qt looks through all the ranges for every cell that it paints, so neighbours share one.
        parents = self.model.nodes.hierarchy.parents
        in_order = sorted(indexes, key=lambda index: (parents[index.internalId()], index.row()))
        for _, run in groupby(
            enumerate(in_order), lambda pair: (parents[pair[1].internalId()], pair[1].row() - pair[0])
        ):
            neighbours = [index for _, index in run]
            ranges.select(neighbours[0], neighbours[-1].siblingAtColumn(model.VISIBLE))
        self._following = True
        chooser.select(ranges, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if indexes:
            chooser.setCurrentIndex(indexes[-1], QItemSelectionModel.SelectionFlag.NoUpdate)
            self.tree.reveal(indexes[-1])
        self._following = False

    def rename(self, node: int) -> None:
        if (index := self.model.index_of(node)).isValid():
            self.tree.reveal(index)
            self.tree.edit(index)

    def _arrange(self) -> None:
        search, scrolled = self.search.text().strip(), self.tree.verticalScrollBar().value()
        self._following = True
        self.model.arrange(self.model.nodes, search)
        self.tree.empty_text = (
            "No node has that in its name."
            if search
            else "Add a node with +, or drop a model file on the window."
        )
        if search:
            self.tree.expandAll()
        else:
            for node in self._unfolded:
                self.tree.setExpanded(self.model.index_of(node), True)
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(scrolled)
        self._following = False
        self._follow_selection()

    def _folded(self, index: QModelIndex, unfolded: bool) -> None:
        if not self.search.text():
            (self._unfolded.add if unfolded else self._unfolded.discard)(self.model.node(index))

    def _selection_changed(self) -> None:
        if not self._following:
            indexes = self.tree.selectionModel().selection().indexes()  # `selectedRows` is quadratic.
            chosen = dict.fromkeys(self.model.node(index) for index in indexes)
            kept = dict.fromkeys(node for node in self._selection if node in chosen)
            self._selection = tuple(kept | chosen)
            self.selected.emit(list(self._selection))

    def _toggled(self, index: QModelIndex) -> None:
        clicked = self.visibility_clicked if index.column() == model.VISIBLE else self.selectable_clicked
        clicked.emit(self.model.node(index))


class _Search(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.clear()
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.window().setFocus()
        super().keyPressEvent(event)


class _Tree(QTreeView):
    toggled = Signal(QModelIndex)

    def __init__(self, nodes: NodeModel) -> None:
        super().__init__(
            headerHidden=True, uniformRowHeights=True, indentation=11, expandsOnDoubleClick=False
        )
        self.empty_text = ""
        self.setModel(nodes)
        self.setIconSize(QSize(15, 15))
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setEditTriggers(QAbstractItemView.EditTrigger.DoubleClicked)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.setAutoExpandDelay(700)
        header = self.header()
        header.setStretchLastSection(False)
        # The switches come first, so that deep names can run on to the right.
        header.moveSection(model.VISIBLE, 0)
        header.moveSection(model.VISIBLE, 1)
        header.setMinimumSectionSize(20)
        header.setDefaultSectionSize(21)
        header.setSectionResizeMode(model.NAME, QHeaderView.ResizeMode.ResizeToContents)
        header.setResizeContentsPrecision(0)
        header.setStretchLastSection(True)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)

    def reveal(self, index: QModelIndex) -> None:
        self.scrollTo(index)
        self.resizeColumnToContents(model.NAME)
        self.updateGeometries()  # Otherwise the scroll bar keeps its old range until the next event.
        self.scrollTo(index)
        bar = self.horizontalScrollBar()
        end = self.visualRect(index).left() + bar.value() + self.sizeHintForIndex(index).width() + 12
        bar.setValue(end - self.viewport().width())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._toggle(event):
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._toggle(event):
            super().mouseDoubleClickEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(theme.MUTED))
                painter.drawText(self.rect().adjusted(8, 6, -8, 0), Qt.TextFlag.TextWordWrap, self.empty_text)

    def _toggle(self, event: QMouseEvent) -> bool:
        index = self.indexAt(event.position().toPoint())
        is_toggle = index.column() > model.NAME and event.button() == Qt.MouseButton.LeftButton
        if is_toggle:
            self.toggled.emit(index)
        return is_toggle
