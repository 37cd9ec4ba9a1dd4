"""The parts of the Sounds page, side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from tweenery_widgets.form.form import Form
from tweenery_widgets.sounds.sound_list import SoundList
from tweenery_widgets.sounds.sound_plot import SoundPlot


class SoundsPage(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self.names = SoundList()
        self.plot = SoundPlot(self.names)
        self.form = Form("Click a sound to set its start, trim and gain.")
        for part in self.names, self.plot, self.form:
            self.addWidget(part)
        self.setStretchFactor(self.indexOf(self.plot), 1)
        self.setSizes([184, 820, 300])
