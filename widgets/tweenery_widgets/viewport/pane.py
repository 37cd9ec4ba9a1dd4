"""A canvas under a header, and the pair of them in the middle of the window."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSplitter, QVBoxLayout, QWidget

from tweenery_widgets.controls import ShortLabel, side_by_side
from tweenery_widgets.notice import Notice
from tweenery_widgets.viewport.canvas import Canvas


class Pane(QWidget):
    def __init__(self, title: str, *controls: QWidget) -> None:
        super().__init__()
        self.canvas = Canvas()
        self.title = ShortLabel()
        self.title.setText(title)
        header = QFrame()
        header.setObjectName("header")
        header.setLayout(row := side_by_side(self.title, *controls, spacing=1, margins=(8, 1)))
        row.setStretch(0, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(header)
        layout.addWidget(self.canvas, 1)
        header.setVisible(bool(title or controls))


class Panes(QWidget):
    def __init__(self, working: Pane, animation: Pane) -> None:
        super().__init__()
        self.splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self.splitter.addWidget(working)
        self.splitter.addWidget(animation)
        self.setLayout(side_by_side(self.splitter))
        self.notice = Notice()
        self.notice.setParent(self)
        self.notice.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.notice.fit()
