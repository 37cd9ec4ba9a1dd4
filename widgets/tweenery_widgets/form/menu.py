"""A pop-up menu of commands."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QWidget

from tweenery_widgets import theme
from tweenery_widgets.controls import plain_title
from tweenery_widgets.form.rows import Command


def pop_up(parent: QWidget, at: QPoint, commands: Sequence[Command]) -> None:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _fill(menu, commands)
    menu.popup(at)


def _fill(menu: QMenu, commands: Sequence[Command]) -> None:
    for command in commands:
        if command.choices:
            _fill(submenu := menu.addMenu(plain_title(command.title)), command.choices)
            action = submenu.menuAction()
        else:
            action = menu.addAction(plain_title(command.title), command.run)
        action.setEnabled(command.enabled)
        if command.icon:
            action.setIcon(theme.icon(command.icon))
