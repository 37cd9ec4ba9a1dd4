"""The catalogue's actions as Qt objects, and what controllers have bound to them."""

import re
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from tweenery_app.catalogue import ACTIONS, Action
from tweenery_app.key_map import KeyMap
from tweenery_app.menus import SUBMENUS
from tweenery_widgets import theme

Condition = Callable[[], object]


_TITLES = {entry.id: entry.title.rstrip("…") for entry in ACTIONS}
_ICON_COLOURS = {"rhombus": theme.KEYED, "record": theme.RECORDING}


class Actions(QObject):
    """An action is disabled until something is bound to it."""

    keys_changed = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._actions = {entry.id: _made(entry, window) for entry in ACTIONS}
        self._conditions: list[tuple[Callable[[bool], None], Condition]] = []
        self.submenus: dict[str, QMenu] = {}
        for name, (title, layout) in SUBMENUS.items():
            self.submenus[name] = self.menu(layout, title)
        window.addActions(list(self._actions.values()))
        self.panel_keys: dict[str, QAction] = {}
        """What keys do in the Keys panel."""
        self.use(KeyMap())

    def __getitem__(self, identity: str) -> QAction:
        return self._actions[identity]

    def use(self, key_map: KeyMap) -> None:
        self.key_map = key_map
        self.panel_keys.clear()
        for entry in ACTIONS:
            action, keys = self[entry.id], key_map.keys[entry.id]
            if entry.in_keys_panel:
                action.setText("\t".join([entry.title, *keys[:1]]))
                self.panel_keys |= {QKeySequence(key).toString(): action for key in keys}
            else:
                action.setShortcuts([QKeySequence(key) for key in keys])
            heading = _TITLES[entry.id] + (f"  ({keys[0]})" if keys else "")
            action.setToolTip(f"{heading}\n{entry.tip}".strip())
        self.keys_changed.emit()

    def worded(self, text: str) -> str:
        """With each {action.id} replaced by that action's key, or by its title if it has none."""
        return re.sub(
            r"\{([\w.]+)\}", lambda found: (*self.key_map.keys[found[1]], _TITLES[found[1]])[0], text
        )

    def bind(
        self,
        identity: str,
        run: Callable[[], object],
        enabled: Condition | None = None,
        checked: Condition | None = None,
    ) -> None:
        """With `checked`, the action shows as on or off."""
        action = self[identity]
        action.setEnabled(True)
        action.setCheckable(checked is not None)
        action.triggered.connect(lambda: run())  # Not `run` itself, which would be handed Qt's "checked".
        action.triggered.connect(self.refresh)
        for show, condition in (action.setEnabled, enabled), (action.setChecked, checked):
            if condition is not None:
                self._conditions.append((show, condition))

    def bind_choice(
        self, choices: dict[str, object], current: Condition, choose: Callable[..., None]
    ) -> None:
        """Actions, by id, of which one is on."""
        group = QActionGroup(self._window)
        for identity, choice in choices.items():
            self._bind_alternative(identity, choice, current, choose)
            group.addAction(self[identity])

    def refresh(self) -> None:
        for show, condition in self._conditions:
            show(bool(condition()))

    def menu(self, layout: str, title: str = "") -> QMenu:
        menu = QMenu(title, self._window)
        for word in layout.split():
            if word == "|":
                menu.addSeparator()
            elif word.startswith("@"):
                menu.addMenu(self.submenus[word[1:]])
            else:
                menu.addAction(self[word])
        return menu

    def _bind_alternative(
        self, identity: str, choice: object, current: Condition, choose: Callable[..., None]
    ) -> None:
        self.bind(identity, lambda: choose(choice), checked=lambda: current() == choice)


def _made(entry: Action, window: QWidget) -> QAction:
    action = QAction(entry.title, window)
    action.setObjectName(entry.id)
    action.setEnabled(False)
    if entry.icon:
        action.setIcon(theme.icon(entry.icon, _ICON_COLOURS.get(entry.icon, theme.TEXT)))
    action.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)  # Floating panels are windows too.
    return action
