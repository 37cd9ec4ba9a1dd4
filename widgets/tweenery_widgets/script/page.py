"""The parts of the Script page, side by side."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QSplitter, QVBoxLayout, QWidget

from tweenery_widgets import theme
from tweenery_widgets.controls import label, side_by_side, with_tip
from tweenery_widgets.script.marks import Mark
from tweenery_widgets.script.text import ScriptText


class ScriptPage(QSplitter):
    def __init__(self, starter: QAction) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self.text, self.status = ScriptText(), label(style="muted", wrap=True)
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.starter = with_tip(
            QPushButton(starter.text()), "Fill the script with these lines, to change them"
        )
        self.starter.clicked.connect(starter.trigger)
        self.problems = QListWidget()
        self.problems.setWordWrap(True)
        self.problems.setObjectName("problems")
        self.problems.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.problems.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.problems.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.problems.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.problems.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.problems.itemClicked.connect(lambda item: self.text.go_to(self._marks[self.problems.row(item)]))
        self._marks: Sequence[Mark] = ()
        for part in self.starter, self.problems:
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = QVBoxLayout(side := QWidget())
        layout.setContentsMargins(8, 6, 2, 0)
        layout.setSpacing(4)
        layout.addWidget(self.status)
        layout.addLayout(side_by_side(self.starter, None))
        layout.addWidget(self.problems, 1)
        self.problems.setMinimumHeight(10)
        self.addWidget(self.text)
        self.addWidget(side)
        self.setStretchFactor(0, 1)
        self.setSizes([860, 440])

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.text.show_marks(marks)
        if marks == self._marks:
            return
        self._marks = marks
        self.problems.clear()
        for mark in marks:
            icon = theme.icon("alert-outline" if mark.is_warning else "alert-circle-outline", mark.colour)
            QListWidgetItem(icon, f"Line {mark.line}: {mark.words}", self.problems)
