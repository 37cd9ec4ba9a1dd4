"""Finding commands, changing their keys, and reading about them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QTextBrowser, QWidget

from tweenery_app.catalogue import ACTIONS
from tweenery_app.key_map import PRESETS, KeyMap
from tweenery_app.menus import MENUS
from tweenery_app.remembered import recall, remember
from tweenery_app.shortcut_page import shortcut_page
from tweenery_app.window import MainWindow
from tweenery_widgets import dialogs
from tweenery_widgets.command_list import Entry, choose_command
from tweenery_widgets.shortcut_dialog import ShortcutDialog

_CATALOGUE = {entry.id: entry for entry in ACTIONS}
_ARROW = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "


class Commands(QObject):
    def __init__(self, window: MainWindow, preferences: QSettings) -> None:
        super().__init__(window)
        self._window, self._actions, self._preferences = window, window.commands, preferences
        self._used: dict[str, int] = {}
        """When each command was last chosen in the palette, by its place and title."""
        self._uses = count(1)
        self.manual: QWidget | None = None
        self._actions.keys_changed.connect(self._yield_mnemonics)
        self._actions.use(recall(preferences, "keys", KeyMap()))
        self._actions.bind("help.manual", self._show_manual)
        self._actions.bind("help.palette", self._palette)
        self._actions.bind("help.shortcuts", self._show_page)
        self._actions.bind("edit.shortcuts", self._edit_shortcuts)

    def listed(self) -> list[tuple[QAction, Entry]]:
        """All that the menus hold, once each."""
        found: dict[QAction, Entry] = {}
        for title, menu in self._window.menus.items():
            for action, place in _leaves(menu, title):
                known = _CATALOGUE.get(action.objectName())
                keys = self._actions.key_map.keys.get(action.objectName(), ())
                name = action.text().partition("\t")[0].replace("&&", "&")
                entry = Entry(
                    name,
                    place,
                    "  ".join(keys),
                    action.icon(),
                    action.isEnabled(),
                    known.tip if known else "",
                    action.isChecked(),
                )
                found.setdefault(action, entry)
        return list(found.items())

    def use(self, key_map: KeyMap) -> None:
        self._actions.use(key_map)
        remember(self._preferences, "keys", key_map)

    def _yield_mnemonics(self) -> None:
        """A command's key comes before the Alt+letter that opens a menu."""
        taken = {key for keys in self._actions.key_map.keys.values() for key in keys}
        for title, (plain, menu) in zip(MENUS, self._window.menus.items(), strict=True):
            menu.setTitle(plain if QKeySequence.mnemonic(title).toString() in taken else title)

    def _palette(self) -> None:
        listed = [pair for pair in self.listed() if pair[0].objectName() != "help.palette"]
        listed.sort(key=lambda pair: -self._used.get(pair[1].place + pair[1].title, 0))
        if (index := choose_command(self._window, [entry for _, entry in listed])) is not None:
            action, entry = listed[index]
            self._used[entry.place + entry.title] = next(self._uses)
            action.trigger()

    def _show_manual(self) -> None:
        if self.manual is None:
            from tweenery_widgets.manual.window import ManualWindow

            self.manual = ManualWindow()  # It has no parent, so that it can lie behind the editor.
            self.destroyed.connect(self.manual.close)
        self.manual.setWindowState(self.manual.windowState() & ~Qt.WindowState.WindowMinimized)
        self.manual.show()
        self.manual.raise_()
        self.manual.activateWindow()

    def _show_page(self) -> None:
        page = QTextBrowser()
        page.document().setDocumentMargin(14)
        page.setMarkdown(shortcut_page(self._actions.key_map.keys))
        dialogs.show_page(self._window, "Keys and Mouse", page)

    def _edit_shortcuts(self) -> None:
        dialog = ShortcutDialog(self._window, list(PRESETS))
        _Shortcuts(self, dialog, self._actions.key_map)
        dialog.exec()
        dialog.deleteLater()


class _Shortcuts(QObject):
    """What the dialog's controls do."""

    def __init__(self, commands: Commands, dialog: ShortcutDialog, key_map: KeyMap) -> None:
        super().__init__(dialog)
        self._commands, self._dialog, self._map = commands, dialog, key_map
        self._identities: list[str] = []
        self._offered: tuple[str, str] | None = None
        dialog.preset.chosen.connect(lambda index: self._use(replace(self._map, preset=list(PRESETS)[index])))
        dialog.reset.clicked.connect(lambda: self._use(KeyMap(self._map.preset)))
        dialog.remove.clicked.connect(self._remove)
        dialog.take.clicked.connect(self._assign)
        dialog.typed.connect(self._offer)
        dialog.commands.tree.currentItemChanged.connect(lambda: dialog.tell())
        self._show()

    @property
    def _current(self) -> str | None:
        index = self._dialog.commands.current
        return None if index is None else self._identities[index]

    def _offer(self, key: str) -> None:
        if (identity := self._current) is None or key == "Esc":
            return
        self._offered = identity, key
        if users := self._map.users(key, identity):
            self._dialog.tell(f"{key} is the key of {_titles(users)}. Reassign it?", conflict=True)
        else:
            self._assign()

    def _assign(self) -> None:
        if self._offered is None:
            return
        identity, key = self._offered
        self._use(self._map.with_keys(identity, (key,)))
        remark = f"{key} now runs {_titles([identity])}."
        if others := self._map.users(key, identity, same_place=False):
            where = "Outside" if _CATALOGUE[identity].in_keys_panel else "In"
            remark += f" {where} the Keys panel it still runs {_titles(others)}."
        self._dialog.tell(remark)

    def _remove(self) -> None:
        if (identity := self._current) is not None:
            self._use(self._map.with_keys(identity, ()))
            self._dialog.tell(f"{_titles([identity])} has no key now.")

    def _use(self, key_map: KeyMap) -> None:
        self._map = key_map
        self._commands.use(key_map)
        self._show()

    def _show(self) -> None:
        dialog = self._dialog
        listed = [(action.objectName(), entry) for action, entry in self._commands.listed()]
        entries = {
            identity: replace(entry, title=_CATALOGUE[identity].title, enabled=True, checked=False)
            for identity, entry in listed
            if identity in _CATALOGUE
        }
        self._identities = list(entries)
        dialog.commands.show_entries(list(entries.values()))
        dialog.preset.setCurrentIndex(list(PRESETS).index(self._map.preset))
        dialog.reset.setEnabled(bool(self._map.changes))


def _leaves(menu: QMenu, place: str) -> Iterator[tuple[QAction, str]]:
    for action in menu.actions():
        if (submenu := QMenu.menuInAction(action)) is not None:
            yield from _leaves(submenu, place + _ARROW + submenu.title())
        elif not action.isSeparator():
            yield action, place


def _titles(identities: list[str]) -> str:
    return " and ".join(f"“{_CATALOGUE[identity].title.rstrip('…')}”" for identity in identities)
