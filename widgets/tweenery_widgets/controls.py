"""Qt's small controls, set up as the editor wants them.

None of them takes the keyboard, which stays with the shortcuts, and none reads users' text as markup.
"""

import html
from collections.abc import Sequence
from typing import TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QToolButton,
    QWidget,
)

from tweenery_widgets import theme

W = TypeVar("W", bound=QWidget)


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is."""
    return f"<p style='white-space:pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_title(text: str) -> str:
    """A menu or button title that shows `text` as it is."""
    return text.replace("&", "&&").replace("\t", " ").replace("\n", " ")


def label(text: str = "", style: str = "", wrap: bool = False) -> QLabel:
    """`style` is "muted" or "heading"."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setObjectName(style)
    made.setWordWrap(wrap)
    return made


def with_tip(widget: W, tip: str) -> W:
    widget.setToolTip(tip)
    return widget


def action_button(action: QAction, size: int = 18, titled: bool = False) -> QToolButton:
    button = _button(size)
    button.setDefaultAction(action)
    if titled:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def icon_button(icon: str, tip: str, menu: QMenu | None = None, size: int = 16) -> QToolButton:
    button = _button(size)
    button.setIcon(theme.icon(icon))
    button.setToolTip(tip)
    if menu is not None:
        button.setMenu(menu)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def side_by_side(*parts: QWidget | None, spacing: int = 3, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    """None is a gap that takes up the slack."""
    layout = QHBoxLayout()
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins, *margins)
    for part in parts:
        if part is None:
            layout.addStretch()
        else:
            layout.addWidget(part)
    return layout


def restyle(widget: QWidget, name: str, value: str | bool) -> None:
    """Set a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


class ShortLabel(QLabel):
    """One line that takes the room there is, and ends in dots if that is too little."""

    def __init__(self, style: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setObjectName(style)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        QPainter(self).drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)


class Choice(QComboBox):
    chosen = Signal(int)
    """By the user, even if it was the one shown."""

    def __init__(self, tip: str = "", titles: Sequence[str] = (), characters: int = 6) -> None:
        super().__init__()
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(24)
        self._titles: list[str] = []
        self.show_choices(titles, 0)
        self.activated.connect(self.chosen)
        self.view().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """While the list is open, keys are for finding an entry and are no shortcuts."""
        if event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
        return False

    def initStyleOption(self, option: QStyleOptionComboBox) -> None:
        """An entry is indented only in the open list, and one that is too long loses its middle."""
        super().initStyleOption(option)
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        text, middle = option.currentText.lstrip(), Qt.TextElideMode.ElideMiddle
        option.currentText = self.fontMetrics().elidedText(text, middle, field.width())

    def show_choices(self, titles: Sequence[str], current: int) -> None:
        if list(titles) != self._titles:
            self._titles = list(titles)
            self.clear()
            self.addItems(self._titles)
            self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 24, 420))
        self.setCurrentIndex(current)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a panel must not edit it.


def _button(size: int) -> QToolButton:
    button = QToolButton()
    button.setIconSize(QSize(size, size))
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return button
