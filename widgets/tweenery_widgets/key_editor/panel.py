"""The Keys panel: the dope sheet or the curve editor beside their rows, under a line of tools."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QMenu, QSplitter, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from tweenery_widgets.controls import Choice, action_button, icon_button, label, side_by_side
from tweenery_widgets.form.gauges import DragSlider
from tweenery_widgets.form.rows import Phase
from tweenery_widgets.key_editor.curve_editor import CurveEditor
from tweenery_widgets.key_editor.dope_sheet import DopeSheet
from tweenery_widgets.key_editor.plot import KeyPlot
from tweenery_widgets.key_editor.rows import RowList


class TweenSlider(DragSlider):
    """From half the way before the previous key to half the way past the next. It springs back."""

    tweened = Signal(float, Phase)

    def __init__(self) -> None:
        super().__init__(-50, 150)
        self.setValue(50)
        self.setFixedWidth(160)
        self.setToolTip("Key a pose between the previous key and the next.\nThe outer quarters overshoot.")
        self.dragged.connect(self._dragged)

    def _dragged(self, percent: int, phase: Phase) -> None:
        self.tweened.emit(percent / 100, phase)
        if phase is not Phase.UNDER_WAY:
            self.setValue(50)


class KeysPanel(QWidget):
    def __init__(
        self, action: Callable[[str], QAction], menus: Mapping[str, QMenu], own_keys: Mapping[str, QAction]
    ) -> None:
        """While it has the keyboard, `own_keys`, which may change, come before the window's shortcuts."""
        super().__init__()
        self._own_keys = own_keys
        self.rows = RowList()
        self.dope_sheet, self.curves = DopeSheet(self.rows), CurveEditor()
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plots = QStackedWidget()
        for title, plot in ("Dope sheet", self.dope_sheet), ("Curves", self.curves):
            self.tabs.addTab(title)
            self._plots.addWidget(plot)
        self.plotted = Choice("What the curves show", ["Value", "Speed", "Acceleration"], characters=10)
        self.tween = TweenSlider()

        def buttons(identities: str) -> list[QWidget]:
            return [action_button(action(identity), 16) for identity in identities.split()]

        self._for_curves = [self.plotted, *buttons("curves.normalise curves.control_polygon")]
        header = QFrame()
        header.setObjectName("header")
        header.setLayout(
            side_by_side(
                self.tabs,
                *buttons("keys.frame_all keys.snap keys.ripple marker.add"),
                icon_button("vector-curve", "Interpolation of the picked keys", menus["interpolation"]),
                icon_button("vector-bezier", "Handles of the picked keys", menus["handles"]),
                *self._for_curves,
                None,
                label("Tween ", "muted"),
                self.tween,
                *buttons("tracks.smooth tracks.reduce view.stepped"),
                spacing=4,
                margins=(0, 0),
            )
        )
        header.setContentsMargins(0, 0, 6, 0)
        splitter = QSplitter(Qt.Orientation.Horizontal, childrenCollapsible=False)
        splitter.addWidget(self.rows)
        splitter.addWidget(self._plots)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([184, 1000])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(header)
        layout.addWidget(splitter, 1)
        self.tabs.currentChanged.connect(self._switch)
        self._switch(0)
        for part in self.rows, self.dope_sheet, self.curves:
            part.installEventFilter(self)

    @property
    def plot(self) -> KeyPlot:
        """The one in sight."""
        return self.curves if self.tabs.currentIndex() else self.dope_sheet

    def eventFilter(self, watched: object, event: QEvent) -> bool:
        if (
            not isinstance(event, QKeyEvent)
            or (action := self._own_keys.get(QKeySequence(event.keyCombination()).toString())) is None
        ):
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            action.trigger()
        return True

    def _switch(self, index: int) -> None:
        other = self.dope_sheet if index else self.curves
        self.plot.box.setXRange(*other.box.viewRange()[0], padding=0)
        self._plots.setCurrentIndex(index)
        for widget in self._for_curves:
            widget.setVisible(bool(index))
