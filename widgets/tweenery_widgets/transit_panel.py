"""The Transit panel: a small view of what was cut, copied or loaded, and the means to paste it."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QVBoxLayout, QWidget

from tweenery_widgets.controls import Choice, action_button, icon_button, side_by_side
from tweenery_widgets.viewport.pane import Pane


class TransitPanel(QWidget):
    def __init__(self, action: Callable[[str], QAction], menu: QMenu) -> None:
        super().__init__()
        identities = ["edit.copy", "transit.paste", "edit.paste_under", "file.transit", "transit.play"]
        self.pane = Pane(
            "",
            *(action_button(action(identity), 16) for identity in identities),
            icon_button("dots-vertical", "How to paste, and more", menu),
        )
        self.part = Choice("What to paste. A click in the view above chooses a part too.")
        self.clip = Choice("The clip that plays here, and once it is pasted", characters=3)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.pane, 1)
        layout.addLayout(side_by_side(self.part, self.clip, margins=(3, 2)))
