"""The Stream panel's window: the shots and their chart above, one shot's assets and its preview below."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QSlider, QSplitter, QStyle, QVBoxLayout, QWidget

from tweenery.scene.importance import Importance
from tweenery_widgets.controls import Choice, ShortLabel, action_button, label, side_by_side, with_tip
from tweenery_widgets.stream.chart import Chart
from tweenery_widgets.stream.rate_field import RateField
from tweenery_widgets.stream.tables import ASSET_COLUMNS, SHOT_COLUMNS, Table
from tweenery_widgets.viewport.canvas import Canvas

FULL_WAIT = 1000
"""The end of the slider for the wait."""
WAITS = {"The full preload": FULL_WAIT, "A shorter wait": FULL_WAIT // 2, "Start now": 0}


class _Slider(QSlider):
    """It goes straight to where it is pressed."""

    def __init__(self, tip: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            x, span = round(event.position().x()) - 5, self.width() - 10  # Its handle is 10 pixels wide.
            self.setValue(QStyle.sliderValueFromPosition(self.minimum(), self.maximum(), x, span))


class Board(QWidget):
    shown_changed = Signal(bool)

    def __init__(self, parent: QWidget, rate: str, publish: QAction) -> None:
        super().__init__(parent, Qt.WindowType.Tool)
        self.setWindowTitle("Stream")
        self.rate, self.summary, self.status = RateField(rate), ShortLabel(), ShortLabel("muted")
        self.shots = Table(SHOT_COLUMNS, Table.SelectionMode.SingleSelection)
        self.chart, self.advice = Chart(), ShortLabel()
        self.earlier = _button("Earlier", "Try this shot one place earlier. The film stays as it is")
        self.later = _button("Later", "Try this shot one place later. The film stays as it is")
        self.best = _button("Try Best", "Try the order with the shortest preload")
        self.reset = _button("Reset", "Go back to the film's order")
        self.apply = _button("Apply Order", "Move the film's shots into the order that is being tried")
        self.assets = Table(ASSET_COLUMNS, Table.SelectionMode.ExtendedSelection)
        self.marks = {
            Importance.ESSENTIAL: _button("Essential", "Fetch the selected assets before the others"),
            Importance.EXPENDABLE: _button(
                "Expendable", "Fetch the selected assets last, and drop them first"
            ),
            None: _button("Unmark", "Leave the selected assets to their weights"),
        }
        self.canvas, self.lacks = Canvas(), ShortLabel("muted")
        self.time, self.time_text = _Slider("Scrub the shot"), label()
        self.start = Choice("When the viewer starts the film", list(WAITS), characters=12)
        self.wait, self.wait_text = _Slider("How much of the preload the viewer waits for"), label()
        self.wait.setRange(0, FULL_WAIT)
        self.wait.setValue(FULL_WAIT)
        for text in self.time_text, self.wait_text:
            text.setMinimumWidth(text.fontMetrics().horizontalAdvance("888.8 s"))
            text.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._lay_out(publish)
        self.move(parent.geometry().center() - self.rect().center())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.Hide):
            self.shown_changed.emit(event.type() == QEvent.Type.Show)
        return super().event(event)

    def _lay_out(self, publish: QAction) -> None:
        trials = _row(self.earlier, self.later, self.best, self.reset, None, self.apply)
        film = _split(
            Qt.Orientation.Horizontal,
            (_column(self.shots, trials), 40),
            (_column(self.chart, self.advice), 60),
        )
        marks = _row(*self.marks.values(), self.status)
        scrub, start = _row(self.time, self.time_text), _row(self.start, self.wait, self.wait_text)
        preview = _column(self.canvas, scrub, self.lacks, start)
        shot = _split(Qt.Orientation.Horizontal, (_column(self.assets, marks), 66), (preview, 34))
        layout, button = QVBoxLayout(self), action_button(publish, titled=True)
        layout.addLayout(_row(label("Rate"), self.rate, self.rate.button, self.summary, button))
        layout.addWidget(_split(Qt.Orientation.Vertical, (film, 33), (shot, 67)), 1)
        self.resize(1180, 620)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # Where the rate hands the keyboard back to.
        self.setFocus()


def _button(title: str, tip: str) -> QPushButton:
    button = with_tip(QPushButton(title), tip)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button


def _row(*parts: QWidget | None) -> QHBoxLayout:
    row = side_by_side(*parts, spacing=6)
    for part in parts:
        if isinstance(part, ShortLabel | QSlider):
            row.setStretchFactor(part, 1)
    return row


def _column(main: QWidget, *below: QWidget | QHBoxLayout) -> QWidget:
    layout = QVBoxLayout(column := QWidget())
    layout.setContentsMargins(3, 3, 3, 3)
    layout.addWidget(main, 1)
    for part in below:
        layout.addWidget(part) if isinstance(part, QWidget) else layout.addLayout(part)
    return column


def _split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part comes with its share of the room."""
    splitter = QSplitter(orientation, childrenCollapsible=False)
    for part, _ in parts:
        splitter.addWidget(part)
    splitter.setSizes([100 * share for _, share in parts])
    return splitter
