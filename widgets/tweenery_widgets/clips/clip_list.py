"""The clips by name. One can be dragged out of the list, on to the layers."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem

from tweenery_widgets import theme
from tweenery_widgets.controls import plain_tip


class ClipEntry(NamedTuple):
    id: int
    title: str
    length: str
    icon: str
    tip: str


class ClipList(QTreeWidget):
    chosen = Signal(int)
    opened = Signal(int)
    renamed = Signal(int, str)
    dragged = Signal(int, QPoint)
    """To a point on the screen."""
    dropped = Signal(bool)
    """False if the drag was called off."""

    def __init__(self) -> None:
        super().__init__()
        self._entries: Sequence[ClipEntry] = ()
        self._grabbed: tuple[int, QPoint] | None = None
        self._is_dragging = False
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.itemChanged.connect(lambda item: self.renamed.emit(self._id_of(item), item.text(0)))
        self.itemDoubleClicked.connect(lambda item: self.opened.emit(self._id_of(item)))

    def show_clips(self, entries: Sequence[ClipEntry], current: int | None) -> None:
        if entries != self._entries:
            self._entries, scrolled = entries, self.verticalScrollBar().value()
            self.clear()
            self.addTopLevelItems([_item(entry) for entry in entries])
            self.doItemsLayout()
            self.verticalScrollBar().setValue(scrolled)
        row = next((row for row, entry in enumerate(entries) if entry.id == current), None)
        self.setCurrentIndex(QModelIndex() if row is None else self.model().index(row, 0))

    def rename_current(self) -> None:
        self.edit(self.currentIndex().siblingAtColumn(0))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        if (item := self.itemAt(event.position().toPoint())) is not None:
            clip = self._id_of(item)
            if event.button() == Qt.MouseButton.LeftButton:
                self._grabbed = clip, event.position().toPoint()
            self.chosen.emit(clip)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._grabbed is not None:
            clip, start = self._grabbed
            moved = (event.position().toPoint() - start).manhattanLength()
            if self._is_dragging or moved > QApplication.startDragDistance():
                self._is_dragging = True
                self.setCursor(Qt.CursorShape.DragCopyCursor)
                self.dragged.emit(clip, event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._let_go(True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._let_go(False)
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            super().keyPressEvent(event)
            if (item := self.currentItem()) is not None:
                self.chosen.emit(self._id_of(item))
        else:
            event.ignore()

    def _let_go(self, done: bool) -> None:
        was_dragging, self._is_dragging, self._grabbed = self._is_dragging, False, None
        self.unsetCursor()
        if was_dragging:
            self.dropped.emit(done)

    def _id_of(self, item: QTreeWidgetItem) -> int:
        return self._entries[self.indexOfTopLevelItem(item)].id


def _item(entry: ClipEntry) -> QTreeWidgetItem:
    item = QTreeWidgetItem([entry.title, entry.length])
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setIcon(0, theme.icon(entry.icon, theme.MUTED))
    item.setToolTip(0, plain_tip(entry.tip))
    item.setForeground(1, QColor(theme.MUTED))
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return item
