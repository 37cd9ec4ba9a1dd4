"""The Keys panel: the dope sheet or the curve editor beside their rows, under a line of tools."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QFrame, QMenu, QSlider, QSplitter, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from tweenery_widgets.controls import Choice, action_button, icon_button, label, side_by_side
from tweenery_widgets.form.rows import Phase
from tweenery_widgets.key_editor.curve_editor import CurveEditor
from tweenery_widgets.key_editor.dope_sheet import DopeSheet
from tweenery_widgets.key_editor.plot import KeyPlot
from tweenery_widgets.key_editor.rows import RowList


class TweenSlider(QSlider):
    """From half the way before the previous key to half the way past the next. It springs back."""

    tweened = Signal(float, Phase)

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(-50, 150)
        self.setValue(50)
        self.setFixedWidth(160)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setToolTip("Key a pose between the previous key and the next.\nThe outer quarters overshoot.")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.grabKeyboard()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setValue(round(200 * event.position().x() / self.width()) - 50)
            self.tweened.emit(self.value() / 100, Phase.UNDER_WAY)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end(Phase.DONE)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._end(Phase.CANCELLED)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _end(self, phase: Phase) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self.releaseKeyboard()
            self.tweened.emit(self.value() / 100, phase)
            self.setValue(50)


class KeysPanel(QWidget):
    def __init__(
        self, action: Callable[[str], QAction], menus: Mapping[str, QMenu], own_keys: Mapping[str, QAction]
    ) -> None:
        """While the panel has the keyboard, `own_keys` take the place of the window's shortcuts."""
        super().__init__()
        self._own_keys = {QKeySequence(keys).toString(): taken for keys, taken in own_keys.items()}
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
