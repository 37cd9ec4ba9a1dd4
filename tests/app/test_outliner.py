import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from tests.driver import CONTROL
from tweenery_widgets.outliner.model import SELECTABLE, VISIBLE


def listed(driver):
    tree = driver.window.outliner.tree
    names, index = [], tree.model().index(0, 0)
    while index.isValid():
        names.append(index.data())
        index = tree.indexBelow(index)
    return names


def test_rename_keeps_markup_as_text(cube):
    cube.keys("F2")
    field = cube.window.outliner.tree.findChild(QLineEdit)
    QTest.keyClicks(field, "<b>R&D</b> s")
    QTest.keyClick(field, Qt.Key.Key_Return)
    cube.settle()
    assert listed(cube) == ["<b>R&D</b> s"]
    assert "&lt;b&gt;" in cube.window.outliner.model.index(0, 0).data(Qt.ItemDataRole.ToolTipRole)
    cube.keys("Ctrl+Z")
    assert listed(cube) == ["Cube"]


def test_duplicate_and_delete_and_their_undoing(arm):
    first = arm.editor.project
    arm.select("Drum 1")
    arm.keys("Ctrl+D")
    assert arm.selected_names() == {"Drum 4"}
    arm.select("Arm", CONTROL)
    arm.keys("Del")
    assert {"Arm", "Drum 4", "Forearm"}.isdisjoint(arm.editor.frame.names)
    arm.keys("Ctrl+Z", "Ctrl+Z")
    assert arm.editor.project == first
    assert not arm.window.isWindowModified()


def test_search_lists_matches_under_their_parents(arm):
    arm.click(arm.window.outliner.search)
    QTest.keyClicks(arm.window.outliner.search, "GLOW 2")
    assert listed(arm) == ["Drum 2", "Glow 2"]
    arm.keys("Esc")
    assert "Camera" in listed(arm)


def test_hide_unselectable_and_isolate(cube):
    canvas, middle = cube.bench.working.canvas, cube.on_screen([-0.4, 0.4, 0.5])
    cube.keys("Ctrl+Shift+A")
    for column in VISIBLE, SELECTABLE:
        cube.click(*cube.outliner_spot("Cube", column))
        cube.click(canvas, middle)
        assert not cube.selected_names()
        cube.click(*cube.outliner_spot("Cube", column))
    cube.menu("Add", "Empty")
    cube.keys("Q", "I")
    cube.click(canvas, middle)
    assert not cube.selected_names()
    cube.keys("I")
    cube.click(canvas, middle)
    assert cube.selected_names() == {"Cube"}


def test_parenting_moves_nothing(arm):
    arm.scrub(30)
    before = arm.editor.frame.world
    arm.select("Drum 1")
    arm.select("Elbow", CONTROL)
    arm.keys("P")
    assert arm.editor.shot.nodes[arm.node("Drum 1")].parent == arm.node("Elbow")
    np.testing.assert_allclose(arm.editor.frame.world, before, atol=1e-9)


def test_a_node_cannot_go_under_its_own_child(arm):
    project = arm.editor.project
    arm.select("Arm")
    arm.select("Elbow", CONTROL)
    arm.keys("P")
    assert arm.editor.project is project
    assert "Elbow" in arm.window.notice.text.text()
