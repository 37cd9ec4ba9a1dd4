"""The parts of the Clips page, side by side."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from tweenery_widgets.clips.clip_list import ClipList
from tweenery_widgets.clips.layer_list import LayerList
from tweenery_widgets.clips.strip_plot import StripPlot
from tweenery_widgets.form.form import Form
from tweenery_widgets.viewport.pane import Pane


class ClipsPage(QSplitter):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False)
        self.clips, self.preview, self.layers = ClipList(), Pane(""), LayerList()
        self.strips = StripPlot(self.layers)
        self.form = Form("Drag a clip from the list on to a layer. Click a strip or a layer to set it up.")
        self.preview.canvas.setMinimumSize(60, 60)
        for part in self.clips, self.preview, self.layers, self.strips, self.form:
            self.addWidget(part)
        self.setStretchFactor(self.indexOf(self.strips), 1)
        self.setSizes([184, 130, 150, 560, 300])
