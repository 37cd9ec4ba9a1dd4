import tomllib
from collections import Counter

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from tests.driver import LEFT, press_button
from tweenery_app.catalogue import ACTIONS
from tweenery_app.key_map import PRESETS, KeyMap
from tweenery_resources import FOLDER
from tweenery_widgets.command_list import CommandList


def run_from_palette(driver, words, *keys):
    def answer(dialog):
        search = dialog.findChild(CommandList).search
        QTest.keyClicks(search, words)
        for key in *keys, Qt.Key.Key_Return:
            QTest.keyClick(search, key)
        if dialog.isVisible():
            dialog.reject()

    driver.when_asked(answer)
    driver.keys("Ctrl+K")


def in_shortcuts(driver, work):
    def answer(dialog):
        try:
            work(dialog)
        finally:
            dialog.accept()

    driver.when_asked(answer)
    driver.menu("Edit", "Shortcuts…")


def give_key(dialog, title, key):
    dialog.commands.search.clear()
    QTest.keyClicks(dialog.commands.search, title)
    tree = dialog.commands.tree
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(tree.topLevelItem(0)).center())
    QTest.keySequence(dialog.field, QKeySequence(key))
    return dialog.remark.text()


def test_the_palette_finds_and_runs_commands(empty):
    run_from_palette(empty, "duplicate")
    assert empty.editor.document.undo_name is None
    run_from_palette(empty, "add sph")
    run_from_palette(empty, "")
    run_from_palette(empty, "add light", Qt.Key.Key_Down)
    run_from_palette(empty, "no such thing")
    assert empty.editor.shot.nodes.names == ("Sphere", "Sphere 2", "Directional light")


def test_the_palette_lists_every_action(empty):
    assert {action.objectName() for action, _ in empty.bench.commands.listed()} >= {
        entry.id for entry in ACTIONS
    }


def test_a_key_is_changed_at_once_and_remembered(start):
    first = start()
    in_shortcuts(first, lambda dialog: give_key(dialog, "cube", "Ctrl+J"))
    for is_first in True, False:
        driver = first if is_first else start()
        driver.keys("Ctrl+J")
        driver.window.hide()
        assert driver.editor.shot.nodes.names == ("Cube",)
        assert "Ctrl+J" in driver.window.commands["add.cube"].toolTip()


def test_a_key_that_is_taken_is_only_reassigned_on_request(empty):
    heard = []
    in_shortcuts(empty, lambda dialog: heard.append(give_key(dialog, "cube", "E")))
    assert heard == ["E is the key of “Rotate”. Reassign it?"]
    empty.keys("E", "W")
    assert not empty.editor.shot.nodes.names

    in_shortcuts(empty, lambda dialog: (give_key(dialog, "cube", "E"), press_button(dialog, "Reassign")))
    empty.keys("E")
    assert (empty.editor.shot.nodes.names, empty.editor.tools.tool) == (("Cube",), "move")
    in_shortcuts(empty, lambda dialog: press_button(dialog, "Reset All"))
    empty.keys("E")
    assert empty.editor.tools.tool == "rotate"


def test_the_blender_preset(cube):
    in_shortcuts(cube, lambda dialog: QTest.keyClick(dialog.preset, Qt.Key.Key_Down))
    assert "I: set key" in cube.window.hint.text()
    cube.keys("S", "I", "Shift+D")
    assert cube.editor.tools.tool == "scale"
    assert cube.editor.shot.nodes.names == ("Cube", "Cube 2")
    cube.click(cube.plot, cube.on_row("Position X", 0))
    cube.keys("X")
    assert cube.editor.document.undo_name == "Delete Keys"


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_are_sound(preset):
    keys = KeyMap(preset).keys
    uses = Counter((key, entry.in_keys_panel) for entry in ACTIONS for key in keys[entry.id])
    assert max(uses.values()) == 1
    assert all(QKeySequence(key).toString() == key for key, _ in uses)
    listed = tomllib.loads((FOLDER / PRESETS[preset]).read_text()) if PRESETS[preset] else {}
    assert all(list(keys[identity]) == own for identity, own in listed.items())


def test_the_palette_prefers_whole_words(empty):
    run_from_palette(empty, "mouse flying")
    assert empty.bench.bindings["mouse"].metaphor == "fly"
    assert empty.bench.bindings["space_mouse"].metaphor == "orbit"


def test_naming_a_command_that_cannot_run_does_not_run_another(empty):
    empty.menu("Edit", "Transit", "Paste Keeps the Local Transform")
    run_from_palette(empty, "paste")
    assert empty.window.commands["transit.local"].isChecked()


def test_a_key_can_be_changed_without_the_mouse(empty):
    def work(dialog):
        QTest.keyClicks(dialog.commands.search, "cube")
        QTest.keyClick(dialog.commands.search, Qt.Key.Key_Return)
        QTest.keySequence(dialog.focusWidget(), QKeySequence("Ctrl+J"))

    in_shortcuts(empty, work)
    empty.keys("Ctrl+J")
    assert empty.editor.shot.nodes.names == ("Cube",)


def test_a_commands_key_comes_before_a_menus_letter(cube):
    in_shortcuts(cube, lambda dialog: QTest.keyClick(dialog.preset, Qt.Key.Key_Down))
    cube.keys("Alt+A")
    assert not cube.editor.selection
    in_shortcuts(cube, lambda dialog: QTest.keyClick(dialog.preset, Qt.Key.Key_Up))
    assert cube.window.menus["Add"].title() == "&Add"
