"""A strip of text over the views, for what the user should read but need not answer."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QPushButton

from tweenery_widgets import dialogs
from tweenery_widgets.controls import icon_button, label, restyle, side_by_side

_SECONDS, _SECONDS_TO_CHOOSE = 8, 30


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._details: Sequence[str] = ()
        self._more = QPushButton("Details")
        self._more.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._more.clicked.connect(lambda: dialogs.show_text(self, "Details", "\n\n".join(self._details)))
        self.offer = QPushButton()
        self.offer.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.offer.clicked.connect(self._take_offer)
        self._offered: QAction | None = None
        close = icon_button("close", "Dismiss")
        close.clicked.connect(self.hide)
        self.setLayout(
            layout := side_by_side(self.text, self._more, self.offer, close, spacing=8, margins=(10, 4))
        )
        layout.setStretch(0, 1)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(
        self, text: str, details: Sequence[str] = (), trouble: bool = False, offer: QAction | None = None
    ) -> None:
        """With details it stays until dismissed, and otherwise for a few seconds. `offer` gets a button."""
        self.text.setText(text)
        self._details = details
        self._more.setVisible(bool(details))
        self._offered = offer
        self.offer.setVisible(offer is not None)
        if offer is not None:
            self.offer.setText(offer.text())
            self.offer.setToolTip(offer.toolTip())
        restyle(self, "trouble", trouble)
        self._timer.setInterval(1000 * (_SECONDS if offer is None else _SECONDS_TO_CHOOSE))
        self._timer.stop() if details else self._timer.start()
        self.show()
        self.raise_()
        self.fit()

    def _take_offer(self) -> None:
        if self._offered is not None:
            self._offered.trigger()

    def withdraw(self, text: str) -> None:
        """Hide, unless something else has been told since."""
        if text == self.text.text():
            self.hide()

    def fit(self) -> None:
        """Lie along the bottom of the parent, so that showing moves nothing."""
        if (parent := self.parentWidget()) is not None:
            height = self.heightForWidth(parent.width())
            self.setGeometry(0, parent.height() - height, parent.width(), height)
