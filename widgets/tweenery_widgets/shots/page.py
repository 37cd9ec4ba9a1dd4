"""The parts of the Shots page, side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from tweenery_widgets.form.form import Form
from tweenery_widgets.shots.shot_plot import ShotPlot


class ShotsPage(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self.plot, self.form = ShotPlot(), Form()
        for part in self.plot, self.form:
            self.addWidget(part)
        self.setStretchFactor(self.indexOf(self.plot), 1)
        self.setSizes([1000, 310])
