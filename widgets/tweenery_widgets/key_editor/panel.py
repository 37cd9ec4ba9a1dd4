"""The Keys panel: the dope sheet or the curve editor beside their rows, or another page, under tools."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QFrame,
    QMenu,
    QPushButton,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QVBoxLayout,
    QWidget,
)

from tweenery_widgets.clips.page import ClipsPage
from tweenery_widgets.controls import Choice, action_button, icon_button, label, plain_title, side_by_side
from tweenery_widgets.form.gauges import DragSlider
from tweenery_widgets.form.rows import Phase
from tweenery_widgets.key_editor.curve_editor import CurveEditor
from tweenery_widgets.key_editor.dope_sheet import DopeSheet
from tweenery_widgets.key_editor.plot import KeyPlot
from tweenery_widgets.key_editor.rows import RowList
from tweenery_widgets.script.page import ScriptPage
from tweenery_widgets.shots.page import ShotsPage
from tweenery_widgets.sounds.page import SoundsPage

_TABS = "Dope sheet", "Curves", "Clips", "Script", "Sounds", "Shots"
_CURVES, _CLIPS, _SCRIPT, _SOUNDS, _SHOTS = range(1, len(_TABS))
_FITTING = "keys.frame_all", "keys.frame_picked"
"""Their keys follow the mouse: away from the panel, they frame the working view."""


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
        self.stand_ins: dict[tuple[QWidget, str], Callable[[], object]] = {}
        """What the key of an action does in a part of the Clips, Sounds or Shots page."""
        self.rows, self.clips = RowList(), ClipsPage()
        self.script = ScriptPage(action("script.starter"))
        self.dope_sheet, self.curves = DopeSheet(self.rows), CurveEditor()
        self.sounds, self.shots = SoundsPage(), ShotsPage()
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for title in _TABS:
            self.tabs.addTab(title)
        self._plots = QStackedWidget()
        for plot in self.dope_sheet, self.curves:
            self._plots.addWidget(plot)
        self.plotted = Choice("What the curves show", ["Value", "Speed", "Acceleration"], characters=10)
        self.tween = TweenSlider()

        def buttons(identities: str, titled: bool = False) -> list[QWidget]:
            return [action_button(action(identity), 16, titled=titled) for identity in identities.split()]

        self._for_curves = [self.plotted, *buttons("curves.normalise curves.control_polygon")]
        self._for_keys = [
            *buttons("keys.frame_all keys.snap keys.ripple marker.add"),
            icon_button("vector-curve", "Interpolation of the picked keys", menus["interpolation"]),
            icon_button("vector-bezier", "Handles of the picked keys", menus["handles"]),
        ]
        self._for_posing = [
            label("Tween ", "muted"),
            self.tween,
            *buttons("tracks.smooth tracks.reduce view.stepped"),
        ]
        self._for_sounds = [
            *buttons("sound.import", titled=True),
            *buttons("sound.to_playhead sound.end_shot sound.duplicate sound.remove sound.scrubbing"),
        ]
        self._for_shots = [
            *buttons("shot.add", titled=True),
            *buttons("shot.duplicate shot.delete shot.previous shot.next"),
            *buttons("play.film camera.cut", titled=True),
        ]
        self._for_clips = [
            *buttons("clip.preview clip.open clip.duplicate clip.delete clip.place"),
            *buttons("clip.make clip.retarget", titled=True),
        ]
        self._for_layers = buttons("layer.add layer.correct layer.zero", titled=True)
        self._for_script = [
            *buttons("script.open script.save"),
            *buttons("script.insert script.run script.convert", titled=True),
        ]
        self._opened = QPushButton()
        self._opened.setObjectName("opened")
        self._opened.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._opened.setToolTip("This clip plays alone and takes the keys. Click to go back to the layers.")
        self._opened.clicked.connect(action("clip.close").trigger)
        self._has_opened = False
        tools = (
            *self._for_keys,
            *self._for_curves,
            *self._for_sounds,
            *self._for_shots,
            *self._for_clips,
            *self._for_layers,
            *self._for_script,
            None,
            self._opened,
            None,
            *self._for_posing,
        )
        header = QFrame()
        header.setObjectName("header")
        header.setLayout(side_by_side(self.tabs, *tools, spacing=4, margins=(0, 0)))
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
        self._pages = QStackedWidget()
        for page in splitter, self.clips, self.script, self.sounds, self.shots:
            self._pages.addWidget(page)
        layout.addWidget(self._pages, 1)
        self.tabs.currentChanged.connect(self._switch)
        self._switch(0)
        for part in (
            self.rows,
            self.dope_sheet,
            self.curves,
            self.clips.clips,
            self.clips.layers,
            self.clips.strips,
            self.sounds.names,
            self.sounds.plot,
            self.shots.plot,
        ):
            part.installEventFilter(self)

    @property
    def plot(self) -> KeyPlot:
        """The one in sight, or that last was."""
        return self.curves if self._plots.currentIndex() else self.dope_sheet

    def show_clips(self) -> None:
        self.tabs.setCurrentIndex(_CLIPS)

    def show_curves(self) -> None:
        self.tabs.setCurrentIndex(_CURVES)

    def show_script(self) -> None:
        self.tabs.setCurrentIndex(_SCRIPT)

    def show_keys(self) -> None:
        self.tabs.setCurrentIndex(self._plots.currentIndex())

    def show_sounds(self) -> None:
        self.tabs.setCurrentIndex(_SOUNDS)

    def show_shots(self) -> None:
        self.tabs.setCurrentIndex(_SHOTS)

    def show_opened(self, clip: str | None) -> None:
        self._has_opened = clip is not None
        name = self.fontMetrics().elidedText(clip or "", Qt.TextElideMode.ElideRight, 140)
        self._opened.setText(plain_title(f"Editing “{name}” alone · Done"))
        self._show_tools()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if (
            not isinstance(event, QKeyEvent)
            or (action := self._own_keys.get(QKeySequence(event.keyCombination()).toString())) is None
        ):
            return False
        if action.objectName() in _FITTING and not self.underMouse():
            return False
        run: Callable[[], object] | None = action.trigger
        if isinstance(watched, QWidget) and watched not in (self.rows, self.dope_sheet, self.curves):
            run = self.stand_ins.get((watched, action.objectName()))
        if run is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            run()
        return True

    def _switch(self, index: int) -> None:
        self._pages.setCurrentIndex(max(index - _CURVES, 0))
        if index <= _CURVES:
            seen = self.plot.box.viewRange()[0]
            self._plots.setCurrentIndex(index)
            self.plot.box.setXRange(*seen, padding=0)
        self._show_tools()

    def _show_tools(self) -> None:
        """Hiding comes first: the window would widen for both sets of tools, and stay so."""
        index = self.tabs.currentIndex()
        groups: list[tuple[list[QWidget], bool]] = [
            ([self._opened], self._has_opened),
            ([*self._for_keys, *self._for_posing], index <= _CURVES),
            (self._for_curves, index == _CURVES),
            (self._for_sounds, index == _SOUNDS),
            (self._for_shots, index == _SHOTS),
            (self._for_clips, index == _CLIPS),
            (self._for_layers, index == _CLIPS and not self._has_opened),
            (self._for_script, index == _SCRIPT),
        ]
        for widgets, shown in sorted(groups, key=lambda group: group[1]):
            for widget in widgets:
                widget.setVisible(shown)
