"""What lies on the screen while there is nothing to watch."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton, QVBoxLayout

from tweenery_widgets.controls import label, with_tip

_STEPS = 1000


class Card(QFrame):
    def __init__(self, offer: QAction) -> None:
        super().__init__()
        self.setFixedWidth(400)
        self.heading, self.text = label(style="heading", wrap=True), label(style="muted", wrap=True)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setFixedHeight(6)
        self.button = with_tip(QPushButton(offer.text(), default=True), offer.toolTip())
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.button.clicked.connect(offer.trigger)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(28, 22, 28, 24)
        layout.setSpacing(12)
        for line in self.heading, self.text:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(line)
        layout.addWidget(self._bar)
        layout.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignCenter)

    def tell(self, heading: str, text: str, share: float | None = None, offers: bool = False) -> None:
        """`share` is how much of the wait is over, if that is known."""
        self.heading.setText(heading)
        self.text.setText(text)
        self._bar.setMaximum(0 if share is None else _STEPS)
        self._bar.setValue(round(_STEPS * (share or 0)))
        self.button.setVisible(offers)
        self.show()

    def tell_of_failure(self, heading: str, cause: str) -> None:
        self.tell(heading, cause)
        self._bar.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click beside the button is not one on the picture."""
