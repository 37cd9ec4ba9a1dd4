import itertools
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QDialog,
    QDockWidget,
    QLineEdit,
    QSlider,
    QTabBar,
    QToolBar,
    QTreeView,
)

from docs.reference_pages import reference_pages
from tweenery_app.catalogue import ACTIONS
from tweenery_app.menus import MENUS, SUBMENUS
from tweenery_widgets.dialogs import Buttons, file_to_open


def test_every_action_is_in_a_menu_and_no_key_does_two_things():
    listed = " ".join([*MENUS.values(), *(layout for _, layout in SUBMENUS.values())]).split()
    assert {action.id for action in ACTIONS} <= set(listed)
    assert (
        max(
            Counter((key, action.in_keys_panel) for action in ACTIONS for key in action.keys.split()).values()
        )
        == 1
    )


def test_the_manual_lists_keys_and_commands_as_they_are():
    for name, text in reference_pages().items():
        assert (Path(__file__).parents[2] / "docs" / name).read_text() == text, (
            "run: python docs/regenerate.py"
        )


def test_every_control_has_a_tooltip(arm):
    arm.select("Ball")
    controls = [
        found
        for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider)
        for found in arm.window.findChildren(kind)
    ]
    ours = [
        control for control in controls if not isinstance(control.parent(), QDockWidget | QTabBar | QLineEdit)
    ]
    assert len(ours) > 60
    assert not [control for control in ours if control.isVisible() and not control.toolTip()]


def test_it_fits_a_small_laptop(arm):
    arm.select("Ball")
    smallest, panel = arm.window.minimumSizeHint(), arm.window.node_panel
    assert smallest.width() <= 1366
    assert smallest.height() <= 700
    assert arm.window.findChild(QToolBar).sizeHint().width() <= 1366
    assert panel.widget().width() <= panel.viewport().width()
    for bar in arm.window.findChildren(QToolBar):
        assert all(bar.widgetForAction(action).isVisible() for action in bar.actions() if action.isVisible())
    keys = arm.window.keys_panel
    for clip in "A clip with a name that is too long for its button", None:
        keys.show_opened(clip)
        for before, after in itertools.permutations(range(keys.tabs.count()), 2):
            keys.tabs.setCurrentIndex(before)
            keys.tabs.setCurrentIndex(after)
        keys.show_clips()
    arm.settle()
    assert arm.window.width() == 1366


def test_a_panel_or_a_view_is_enlarged_and_put_back(arm):
    def layout():
        arm.settle()
        parts = *window.docks.values(), window.working, window.animation
        return [part.geometry() for part in parts if part.isVisible() and part.x() >= 0]

    window = arm.window
    arm.select("Ball")
    arm.open_tab("Spline")
    arm.open_tab("Curves")
    before, height = layout(), arm.plot.height()
    arm.keys("Ctrl+Space")
    assert arm.plot.height() > 2.5 * height
    assert window.working.canvas.hasFocus()
    assert (window.vcr.isVisible(), window.outliner.isVisible()) == (True, False)
    arm.keys("Ctrl+Space")
    assert layout() == before
    arm.move(window.animation.canvas, None)
    arm.keys("F11")
    assert window.animation.width() > 1300
    arm.menu("Window", "Enlarge Working View")
    assert window.working.width() > 1300
    arm.button("window.put_back")
    assert layout() == before
    arm.menu("Window", "Enlarge Working View")
    arm.keys("Ctrl+,")
    assert (window.settings_panel.isVisible(), window.animation.isVisible()) == (True, True)


def test_a_disabled_default_button_is_legible(themed):
    dialog = QDialog()
    buttons = Buttons(dialog, "Retarget", dialog.accept)
    button = buttons.confirm
    button.setEnabled(False)
    picture = button.grab().toImage()
    row = [picture.pixelColor(x, picture.height() // 2).lightness() for x in range(4, picture.width() - 4)]
    assert max(row) - min(row) > 100


def test_the_file_dialog_shows_its_columns_whole(themed, qtbot, tmp_path):
    def measure():
        files = QApplication.activeModalWidget().findChild(QTreeView, "treeView")
        qtbot.waitUntil(lambda: files.model().rowCount(files.rootIndex()) == 1)
        qtbot.wait(20)
        spare.extend(files.columnWidth(column) - files.sizeHintForColumn(column) for column in range(4))
        files.window().reject()

    (tmp_path / "A film.tweenery").write_bytes(bytes(123_456))
    spare = []
    QTimer.singleShot(0, measure)
    assert file_to_open(None, "Open", tmp_path, ["Projects (*.tweenery)"]) is None
    assert min(spare) >= 0
