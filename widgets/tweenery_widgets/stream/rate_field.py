"""The rate of a connection, to type or to pick."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QMenu

from tweenery.stream.rates import parse_data_rate
from tweenery_widgets.controls import icon_button

_USUAL = "7kB/s", "30kB/s", "150kB/s", "4Mbit/s", "16Mbit/s", "50Mbit/s"


class RateField(QLineEdit):
    entered = Signal()

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.setToolTip("The viewer's connection, such as 150kB/s or 2Mbit/s")
        self.setFixedWidth(100)
        menu = QMenu(self)
        for usual in _USUAL:
            menu.addAction(usual, partial(self._pick, usual))
        self.button = icon_button("chevron-down", "Some usual rates", menu)
        self.editingFinished.connect(self.entered)

    def rate(self) -> float:
        """Bytes a second. A `SceneError` says what is wrong with the text."""
        return parse_data_rate(self.text())

    def _pick(self, text: str) -> None:
        self.setText(text)
        self.entered.emit()
