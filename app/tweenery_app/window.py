"""The main window. It assembles the parts and remembers their layout; the controllers make them work."""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QDockWidget,
    QMainWindow,
    QProgressBar,
    QSizePolicy,
    QTabWidget,
    QToolBar,
    QWidget,
)

from tweenery_app.actions import Actions
from tweenery_app.enlarging import Enlarging
from tweenery_app.menus import BUILD_BAR, GUIDES, MENUS
from tweenery_app.throttle import Throttle
from tweenery_widgets.controls import Choice, ShortLabel, action_button, icon_button, label
from tweenery_widgets.dial_box import DialBox
from tweenery_widgets.form.form import Form
from tweenery_widgets.outliner.panel import Outliner
from tweenery_widgets.timeline.vcr import Vcr
from tweenery_widgets.transit_panel import TransitPanel
from tweenery_widgets.viewport.gizmo import TRANSFORM_TOOLS
from tweenery_widgets.viewport.pane import Pane, Panes

if TYPE_CHECKING:
    from tweenery_widgets.key_editor.panel import KeysPanel

_Area = Qt.DockWidgetArea
_LAYOUT = {
    _Area.LeftDockWidgetArea: [["Outliner"], ["Transit"]],
    _Area.RightDockWidgetArea: [["Node", "Pose", "Spline", "Record", "Bindings", "Settings"], ["Dials"]],
    _Area.BottomDockWidgetArea: [["Keys"], ["Time"]],
}
"""From top to bottom, the panels that share a place."""
_LAYOUT_VERSION = 2
_SIZE = QSize(1600, 960)
_FRAME = QSize(8, 40)
"""Roughly what a window manager adds."""
_IDLE_HINT = (
    "{play.toggle}: play · Click a node to select it · {key.set}: set key · {help.palette}: find a command"
)


def is_in_sight(dock: QDockWidget) -> bool:
    """Qt keeps the panels behind a tab "visible", but outside the window."""
    return dock.isVisible() and (dock.isFloating() or dock.geometry().right() >= 0)


class MainWindow(QMainWindow):
    files_dropped = Signal(list)

    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self.setWindowTitle("Tweenery")
        self.setAcceptDrops(True)
        self.may_close: Callable[[], bool] = lambda: True
        self._preferences = preferences
        self.commands = actions = Actions(self)
        self.menus = {title.replace("&", ""): actions.menu(layout, title) for title, layout in MENUS.items()}
        for menu in self.menus.values():
            self.menuBar().addMenu(menu)
        self._add_toolbar()
        self._add_build_bar()
        self._add_views()
        self._add_status_bar()
        self.outliner = Outliner(self.menus["Add"], self.menus["Node"])
        self.node_panel = Form("Select a node, in a view or in the outliner, to see and key its values.")
        self.spline_panel = Form("Select a node to list and shape the keys of one of its values.")
        self.settings_panel, self.pose_panel = Form(), Form()
        self.bindings_panel, self.record_panel = Form(), Form()
        self.dial_box = DialBox(actions["dials.fine"], actions["dials.more"])
        self.transit_panel = TransitPanel(actions.__getitem__, actions.submenus["transit"])
        self.vcr = Vcr(actions.__getitem__)
        self._titles_soon = Throttle(self, self._show_titles, 0)
        panels = {
            "Outliner": self.outliner,
            "Transit": self.transit_panel,
            "Node": self.node_panel,
            "Pose": self.pose_panel,
            "Spline": self.spline_panel,
            "Record": self.record_panel,
            "Bindings": self.bindings_panel,
            "Settings": self.settings_panel,
            "Dials": self.dial_box,
            "Keys": QWidget(),
            "Time": self.vcr,
        }
        self.docks = {title: self._dock(title, panel) for title, panel in panels.items()}
        for low in (self.docks[title] for title in ("Dials", "Keys", "Time")):
            low.setFeatures(low.features() | QDockWidget.DockWidgetFeature.DockWidgetVerticalTitleBar)
        self.docks["Time"].setWindowTitle("")  # It is too low for one.
        self.docks["Time"].toggleViewAction().setText("Time")
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self.setDockOptions(self.dockOptions() | QMainWindow.DockOption.GroupedDragging)
        room = self.screen().availableSize() - _FRAME
        self.resize(room.boundedTo(_SIZE))
        if self.size() != _SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)
        self.setFocusProxy(self.working.canvas)  # Where a field hands the keyboard back to.
        self.setFocus()
        self._add_enlarging()
        self.reset_layout()
        self._restore_layout()
        actions.keys_changed.connect(self._name_keys)
        self._name_keys()
        actions.bind("window.reset", self.reset_layout)
        actions.bind(
            "window.animation_view",
            lambda: self.animation.setHidden(not self.animation.isHidden()),
            checked=lambda: not self.animation.isHidden(),
        )
        actions.bind("file.settings", lambda: self.reveal("Settings"))
        actions.bind("file.quit", self.close)

    @cached_property
    def keys_panel(self) -> "KeysPanel":
        """It is made when first needed: pyqtgraph and its six pages would hold up the first picture."""
        from tweenery_widgets.key_editor.panel import KeysPanel

        actions, dock = self.commands, self.docks["Keys"]
        dock.widget().deleteLater()
        dock.setWidget(panel := KeysPanel(actions.__getitem__, actions.submenus, actions.panel_keys))
        panel.show()
        return panel

    def reveal(self, panel: str) -> None:
        if self.docks[panel].isHidden():
            self.enlarging.put_back()
        self.docks[panel].show()
        self.docks[panel].raise_()

    def show_idle_hint(self) -> None:
        self.hint.setText(self.commands.worded(_IDLE_HINT))

    def reset_layout(self) -> None:
        self.enlarging.put_back()
        for dock in self.docks.values():
            dock.setFloating(False)
            self.removeDockWidget(dock)
        for area, column in _LAYOUT.items():
            for first, *_ in column:
                self.addDockWidget(area, self.docks[first], Qt.Orientation.Vertical)
            for tabs in ([self.docks[title] for title in titles] for titles in column):
                for before, dock in pairwise(tabs):
                    self.tabifyDockWidget(before, dock)
                for dock in tabs:
                    dock.show()
                tabs[0].raise_()
        outliner, transit, node, keys = (
            self.docks[title] for title in ("Outliner", "Transit", "Node", "Keys")
        )
        self.resizeDocks([outliner, node], [205, 335], Qt.Orientation.Horizontal)
        heights = [round(self.height() * share) for share in (0.25, 0.36, 0.2)]
        self.resizeDocks([keys, outliner, transit], heights, Qt.Orientation.Vertical)
        self.animation.show()
        self.panes.splitter.setSizes([5400, 4600])

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted():
            self.enlarging.put_back()
            self._preferences.setValue("window/geometry", self.saveGeometry())
            self._preferences.setValue("window/panels", self.saveState(_LAYOUT_VERSION))
            self._preferences.setValue("window/views", self.panes.splitter.saveState())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.files_dropped.emit(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def _add_toolbar(self) -> None:
        actions, bar = self.commands, QToolBar("Tools", movable=False)
        bar.setObjectName("Tools")
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(bar)
        self.space = Choice("", ["World", "Local"], characters=5)
        self.clip = Choice(
            "The clip that plays, and that takes the new keys of the nodes it was made for", characters=20
        )
        auto_key = action_button(actions["key.auto"], titled=True)
        auto_key.setObjectName("alarming")
        slack = QWidget()
        slack.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

        def buttons(identities: str) -> list[QWidget]:
            return [action_button(actions[identity]) for identity in identities.split()]

        for group in (
            buttons("file.open file.save edit.undo edit.redo"),
            buttons(" ".join(f"tool.{tool}" for tool in TRANSFORM_TOOLS)),
            [self.space, *buttons("tool.snap")],
            [auto_key, action_button(actions["key.set"], titled=True)],
            [
                label("Clip ", "muted"),
                self.clip,
                *buttons("clip.loop"),
                slack,
                action_button(actions["file.export"], titled=True),
            ],
        ):
            if bar.actions():
                bar.addSeparator()
            for widget in group:
                bar.addWidget(widget)

    def _add_build_bar(self) -> None:
        actions, bar = self.commands, QToolBar("Build", movable=False)
        bar.setObjectName("Build")
        self.addToolBar(Qt.ToolBarArea.LeftToolBarArea, bar)
        actions.submenus["panels"].addAction(bar.toggleViewAction())
        bar.addWidget(
            icon_button("shape-plus", "Add a solid, text, a camera or a light", self.menus["Add"], 18)
        )
        for word in BUILD_BAR.split():
            if word == "|":
                bar.addSeparator()
            else:
                bar.addWidget(action_button(actions[word]))

    def _add_views(self) -> None:
        actions = self.commands
        self._sides = icon_button(
            "axis-arrow", "", actions.menu("view.front view.side view.top view.perspective")
        )
        self.working = Pane(
            "Working view",
            self._sides,
            *(
                action_button(actions[name], 16)
                for name in ("view.frame_selection", "node.isolate", "view.ghosts", "view.to_camera")
            ),
            icon_button("palette-outline", "Drawing style, and what to show", actions.submenus["working"]),
        )
        self.animation = Pane(
            "Animation view",
            *(action_button(actions[name], 16) for name in ("view.key_camera", "view.lock")),
            icon_button("grid", "Guides: the gate, safe areas and thirds", actions.menu(GUIDES)),
            icon_button("palette-outline", "Drawing style", actions.submenus["animation"]),
        )
        self.panes = Panes(self.working, self.animation)
        self.notice = self.panes.notice
        self.setCentralWidget(self.panes)

    def _add_status_bar(self) -> None:
        self.hint = ShortLabel("muted")
        self.progress = QProgressBar()
        self.progress.setFixedSize(280, 18)
        self.cancel = icon_button("close", "Cancel the export", size=12)
        bar = self.statusBar()
        bar.setSizeGripEnabled(False)
        bar.setContentsMargins(6, 0, 6, 0)
        bar.addWidget(self.hint, 1)
        for widget in self.progress, self.cancel:
            bar.addPermanentWidget(widget)
            widget.hide()

    def _add_enlarging(self) -> None:
        actions, docks = self.commands, [dock for title, dock in self.docks.items() if title != "Time"]
        self.enlarging = enlarging = Enlarging(self, self.panes, docks)
        actions.bind("window.enlarge", enlarging.toggle)
        areas = {"working": self.working, "animation": self.animation, "keys": self.docks["Keys"]}
        for name, area in areas.items():
            actions.bind(f"window.enlarge_{name}", partial(enlarging.enlarge, area))
        actions.bind("window.put_back", enlarging.put_back, lambda: enlarging.is_on)
        way_back = action_button(actions["window.put_back"], 12, titled=True)
        way_back.setObjectName("beside")
        self.statusBar().addPermanentWidget(way_back)
        way_back.hide()
        enlarging.changed.connect(way_back.setVisible)
        enlarging.changed.connect(actions.refresh)

    def _dock(self, title: str, panel: QWidget) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(title)
        dock.setWidget(panel)
        self.commands.submenus["panels"].addAction(dock.toggleViewAction())
        for moved in dock.dockLocationChanged, dock.topLevelChanged, dock.visibilityChanged:
            moved.connect(self._titles_soon.ask)
        return dock

    def _name_keys(self) -> None:
        """In the tooltips of controls that are no action's own."""
        worded = self.commands.worded
        self.space.setToolTip(worded("The axes that the handles follow ({tool.local})"))
        self._sides.setToolTip(
            worded("Look from the front, the side or the top ({view.front}, {view.side}, {view.top})")
        )
        self.outliner.model.hide_key = worded("{node.hide}")

    def _show_titles(self) -> None:
        """A panel that has a tab needs no title bar as well."""
        for dock in self.docks.values():
            tabbed = any(not other.isHidden() for other in self.tabifiedDockWidgets(dock))
            if tabbed != (dock.titleBarWidget() is not None):
                dock.setTitleBarWidget(QWidget(dock) if tabbed else None)  # type: ignore[arg-type]

    def _restore_layout(self) -> None:
        stored = {name: self._preferences.value(f"window/{name}") for name in ("geometry", "panels", "views")}
        if all(isinstance(value, QByteArray) for value in stored.values()):
            self.restoreGeometry(stored["geometry"])
            self.restoreState(stored["panels"], _LAYOUT_VERSION)
            self.panes.splitter.restoreState(stored["views"])
