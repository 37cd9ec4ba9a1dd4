import pytest
from PySide6.QtWidgets import QApplication

import tweenery
from tests.core import scenes
from tests.driver import RIGHT, SHIFT


def titles(driver):
    return [dial.face.title for dial in driver.window.dial_box.dials if dial.face.title]


def dial(driver, title):
    return next(dial for dial in driver.window.dial_box.dials if dial.face.title == title)


def turn(driver, title, steps, **options):
    driver.drag(dial(driver, title), (12, 25), (12, 25 - steps), **options)


def assign(driver, field, entry):
    field.customContextMenuRequested.emit(field.rect().center())
    submenu = driver.pick(QApplication.activePopupWidget(), "Assign to Dial")
    driver.wait_until(submenu.isVisible)
    driver.pick(submenu, entry)


@pytest.fixture
def puppet(start, tmp_path):
    tweenery.save(scenes.puppet(), tmp_path / "puppet.tweenery")
    return start(str(tmp_path / "puppet.tweenery"))


def test_they_follow_the_selection(puppet):
    scale, colour = ["Scale", "Scale X", "Scale Y", "Scale Z"], ["Red", "Green", "Blue"]
    rotation = ["Rotation X", "Rotation Y", "Rotation Z"]
    assert not titles(puppet)
    for name, expected in {
        "Prop": [*scale, *colour, "Opacity"],
        "Camera": ["Field of view", "Near plane", "Far plane", *rotation],
        "Lamp": [*colour, "Intensity", "Range", "Softness"],
        "Hip": [*rotation, "Scale", "Position X", "Position Y", "Position Z"],
        "Body": ["Target 0", *scale, *colour],
    }.items():
        puppet.select(name)
        assert titles(puppet) == expected
    puppet.button("dials.more")
    assert titles(puppet) == ["Opacity"]
    puppet.menu("Add", "Spot Light")
    assert titles(puppet)[-3:] == ["Inner cone", "Outer cone", "Softness"]


def test_a_turn_is_one_undo_step_whether_dragged_or_wheeled(cube):
    turn(cube, "Scale X", 100)
    assert cube.value("Cube", "scale") == pytest.approx([1.5, 1, 1])
    for _ in range(5):
        cube.wheel(dial(cube, "Scale"), 5)
    assert cube.value("Cube", "scale") == pytest.approx([3, 2, 2])
    assert dial(cube, "Scale").face.reading == "3"
    cube.keys("Ctrl+Z")
    assert cube.value("Cube", "scale") == pytest.approx([1.5, 1, 1])
    turn(cube, "Scale Y", 100, release=False)
    cube.keys("Esc")
    cube.release(dial(cube, "Scale Y"))
    cube.keys("Ctrl+Z")
    assert cube.editor.document.undo_name == "Add Cube"


def test_fine_turns(cube):
    turn(cube, "Scale X", 100, keys=SHIFT)
    cube.button("dials.fine")
    turn(cube, "Scale Y", 100)
    assert cube.value("Cube", "scale") == pytest.approx([1.05, 1.05, 1])


def test_they_obey_auto_key(puppet):
    puppet.select("Hip")
    turn(puppet, "Rotation X", 120)
    assert puppet.editor.shot.unkeyed
    puppet.scrub(12)
    puppet.select("Prop")
    puppet.keys("Shift+S")
    turn(puppet, "Red", -300)
    assert puppet.editor.frame.value(scenes.PAINT + 1, "base_colour")[0] == 0
    assert puppet.key_frames("Base colour") == [12]


def test_any_number_can_be_assigned(cube):
    assign(cube, cube.line("Position").fields[1], "1  Scale")
    assign(cube, cube.line("Pivot").fields[0], "2  Scale")
    assign(cube, cube.window.vcr.frame, "3  Scale")
    turn(cube, "Pivot X", 50)
    assert cube.line("Pivot").row.values[0] > 0
    cube.menu("Add", "Camera")
    assert titles(cube)[:4] == ["Position Y", "Pivot X", "Frame", "Field of view"]
    assert not dial(cube, "Pivot X").face.reading
    turn(cube, "Position Y", 50)
    turn(cube, "Frame", 40)
    assert cube.position("Cube")[1] > 0
    assert cube.editor.frame_number == 10

    cube.click(dial(cube, "Position Y"), button=RIGHT)
    if QApplication.activePopupWidget() is None:  # The offscreen platform makes no context menu events.
        dial(cube, "Position Y").customContextMenuRequested.emit(cube.window.rect().topLeft())
    cube.pick(QApplication.activePopupWidget(), "Follow the Selection")
    assert titles(cube)[0] == "Field of view"


def test_a_long_reading_loses_decimals_and_not_its_middle(empty):
    empty.menu("Add", "Empty")
    empty.type_into(empty.line("Rotation").fields[2], "-58.76")
    assert dial(empty, "Rotation Z").shown_reading in ("-58.8°", "-59°")
    assert "-58.76°" in dial(empty, "Rotation Z").toolTip()
    empty.menu("Add", "Camera")
    empty.type_into(empty.line("Far plane").fields[0], "20000")
    assert dial(empty, "Far plane").shown_reading == "20000"


def test_a_locked_value_shows_on_its_dial(cube):
    cube.click(cube.line("Scale").buttons[0])
    assert not dial(cube, "Scale X").face.can_turn
    assert "locked" in dial(cube, "Scale X").toolTip()
    assert dial(cube, "Red").face.can_turn


def test_reset_layout_puts_them_back_below_the_tabs(cube):
    window = cube.window
    window.docks["Dials"].setFloating(True)
    cube.open_tab("Bindings")
    cube.menu("Window", "Reset Layout")
    assert len(window.tabifiedDockWidgets(window.docks["Node"])) == 5
    assert window.docks["Dials"].y() > window.docks["Node"].geometry().bottom()
