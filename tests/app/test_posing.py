import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTabBar

import tweenery
from tests.core.figures import IDS, SKIN, figure, mirror_image, points_of, random_turns
from tests.driver import CONTROL, press_button
from tweenery.edit.copying import import_scene
from tweenery.scene.animation import Channel

WAVE = {"arm.L": [(0, 0, 0), (0, 0, 80)], "head": [(0, 0, 0), (0, 30, 0)]}


@pytest.fixture
def opened(start, tmp_path):
    def open_project(project):
        tweenery.save(project, tmp_path / "figure.tweenery")
        return start(tmp_path / "figure.tweenery")

    return open_project


@pytest.fixture
def waving(opened):
    """Its left arm rises by 80 degrees, and its head turns, from frame 0 to frame 12."""
    driver = opened(figure("Unreal", turns=WAVE | {"spine": np.zeros((5, 3))}))
    driver.open_tab("Pose")
    return driver


def raised(driver):
    return [round(driver.value(f"upperarm_{side}", "rotation")[2]) for side in "lr"]


def name_it(driver, name):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText(name)
        press_button(dialog, "OK")

    driver.when_asked(answer)


def press(driver, key, index=0):
    driver.click(driver.line_in("Pose", key).fields[index])


def more(driver, key, entry):
    driver.click(driver.line_in("Pose", key).buttons[-1])
    driver.pick(QApplication.activePopupWidget(), entry)


def test_the_panel_and_its_tab_fit_a_small_laptop(waving):
    name_it(waving, "A pose with a name that goes on & on " * 3)
    waving.menu("Character", "Save Pose…")
    waving.select("head")
    name_it(waving, "A selection with a name that goes on & on " * 3)
    waving.menu("Character", "Save Selection…")
    panel = waving.window.pose_panel
    assert panel.widget().width() <= panel.viewport().width()
    bars = [bar for bar in waving.window.findChildren(QTabBar) if bar.isVisible()]
    assert not [bar for bar in bars if bar.sizeHint().width() > bar.width()]


def test_keying_the_character_keys_every_joint_and_morph_in_one_step(opened):
    driver = opened(figure())
    driver.keys("Shift+K")
    assert set(driver.editor.shot.own_layer.strips[0].targets) == {*IDS.values(), SKIN}
    driver.keys("Ctrl+Z")
    assert not driver.editor.project.listed_clips()


def test_copy_and_paste_obey_auto_key(waving):
    waving.scrub(12)
    waving.keys("Ctrl+Alt+C")
    waving.scrub(0)
    waving.keys("Ctrl+Alt+V")
    assert raised(waving) == [80, 0]
    waving.scrub(1)
    waving.scrub(0)
    assert raised(waving) == [0, 0]
    waving.keys("Shift+S")
    press(waving, "Copy", 2)
    waving.scrub(1)
    waving.scrub(0)
    assert (raised(waving), waving.editor.document.undo_name) == ([0, -80], "Paste Pose Mirrored")


def test_flipping_and_resetting(opened):
    driver = opened(figure("Unnamed", 1, turns=random_turns(2)))
    before = points_of(driver.editor.project)
    driver.menu("Character", "Flip Pose")
    assert points_of(driver.editor.project) == pytest.approx(mirror_image(before), abs=1e-5)
    driver.menu("Character", "Reset to Bind Pose")
    assert points_of(driver.editor.project) == pytest.approx(points_of(figure()), abs=1e-5)
    driver.keys("Ctrl+Z", "Ctrl+Z")
    assert points_of(driver.editor.project) == pytest.approx(before)


def test_mirroring_one_side_and_only_the_selected_joints(waving):
    waving.scrub(12)
    press(waving, "Mirror", 1)
    assert raised(waving) == [80, -80]
    waving.keys("Ctrl+Z")
    waving.click(waving.line_in("Pose", "pose.only_selected").fields[0], (8, 10))
    press(waving, "Mirror")
    assert waving.window.notice.isVisible()
    assert raised(waving) == [80, 0]
    waving.select("upperarm_l")
    press(waving, "Mirror")
    assert (raised(waving), waving.value("head", "rotation")[1]) == ([0, -80], 30)


def test_staying_in_place(opened):
    driver = opened(figure("Unreal", path=np.outer(range(4), [0, 0, 2])))
    driver.scrub(12)
    driver.menu("Character", "Stay in Place")
    driver.menu("Character", "Reset to Bind Pose")
    assert driver.position("pelvis")[2] == 2
    driver.menu("Character", "Stay in Place")
    driver.menu("Character", "Reset to Bind Pose")
    assert driver.position("pelvis")[2] == 0


def test_the_library(waving):
    waving.scrub(12)
    name_it(waving, "Hello")
    press(waving, "save pose")
    waving.scrub(0)
    for button, expected in enumerate([[80, 0], [0, -80]]):
        waving.click(waving.line_in("Pose", ("pose", 0)).buttons[button])
        assert raised(waving) == expected
        waving.keys("Ctrl+Z")
    slider = waving.line_in("Pose", ("pose", 0)).fields[0]
    waving.drag(slider, (slider.width() - 2, 8), (slider.width() / 2, 8))
    assert raised(waving) == pytest.approx([40, 0], abs=1)
    assert slider.value() == 0
    waving.keys("Ctrl+Z")
    assert raised(waving) == [0, 0]
    waving.drag(slider, (2, 8), (slider.width() / 2, 8), release=False)
    waving.keys("Esc")
    waving.release(slider)
    assert raised(waving) == [0, 0]

    name_it(waving, "Wave")
    more(waving, ("pose", 0), "Rename…")
    assert waving.line_in("Pose", ("pose", 0)).row.label == "Wave"
    more(waving, ("pose", 0), "Delete")
    assert not waving.editor.project.poses
    waving.keys("Ctrl+Z")
    assert [pose.name for pose in waving.editor.project.poses] == ["Wave"]


def test_named_selections(waving):
    waving.select("hand_l")
    waving.select("hand_r", CONTROL)
    name_it(waving, "Hands")
    press(waving, "save selection")
    waving.select("head")
    waving.click(waving.line_in("Pose", ("selection", 0)).buttons[0])
    assert waving.selected_names() == {"head", "hand_l", "hand_r"}
    press(waving, ("selection", 0))
    assert waving.selected_names() == {"hand_l", "hand_r"}
    more(waving, ("selection", 0), "Delete")
    assert not waving.editor.shot.selections


def test_a_morph_slider_is_keyable(waving):
    key = "morph", Channel(SKIN, "weights", 1)
    waving.click(waving.line_in("Pose", key).keys[0])
    waving.scrub(20)
    slider = waving.line_in("Pose", key).fields[0]
    waving.drag(slider, (2, 8), (slider.width() + 5, 8))
    waving.click(waving.line_in("Pose", key).keys[0])
    waving.scrub(10)
    assert waving.value("Skin", "weights").tolist() == pytest.approx([0, 0.5, 0])
    assert slider.value() == slider.maximum() / 2


def test_with_no_character_the_commands_say_what_to_do(cube):
    before = cube.editor.project
    for entry in "Key Character", "Flip Pose", "Retarget a Clip…":
        cube.window.notice.hide()
        cube.menu("Character", entry)
        assert cube.window.notice.isVisible()
    assert cube.editor.project is before


def test_retargeting_from_a_file_with_an_edited_match(opened, tmp_path):
    tweenery.save(figure("Mixamo", 3, turns=WAVE), tmp_path / "wave.tweenery")
    driver, seen = opened(figure("Unreal", skinned=False, droop=45)), {}
    before = driver.editor.project

    def answer(dialog):
        seen["ready at first"] = dialog.confirm.isEnabled()
        driver.when_asked_for_file(tmp_path / "wave.tweenery")
        driver.click(dialog.browse)
        seen["matched"] = dialog.account.text()
        driver.choose(dialog.follows(4), "(nothing)")
        seen["edited"] = dialog.account.text()
        driver.wait_until(lambda: dialog.preview.canvas.is_current)
        seen["untouched"] = driver.editor.project is before
        QTest.keyClicks(dialog.name, " again")
        press_button(dialog, "Retarget")

    driver.when_asked(answer)
    driver.menu("Character", "Retarget a Clip…")
    assert (seen["ready at first"], seen["untouched"]) == (False, True)
    assert seen["matched"].startswith("21 of 21 joints are matched.")
    assert "bind pose: head." in seen["edited"]
    assert "followed by nothing: Head." in seen["edited"]
    assert driver.window.clip.currentText() == "Move again"
    driver.scrub(12)
    assert (raised(driver), driver.value("head", "rotation")[1]) == ([45 + 80, -45], 0)
    driver.keys("Ctrl+Z")
    assert driver.editor.project == before


@pytest.mark.parametrize(("button", "angle"), [("Retarget", 80), ("Cancel", 0)])
def test_retargeting_from_another_character_in_the_shot(opened, button, angle):
    driver = opened(import_scene(figure("Unreal"), 0, figure("Daz", 4, turns=WAVE)))
    driver.select("pelvis")
    driver.when_asked(button)
    driver.menu("Character", "Retarget a Clip…")
    driver.scrub(12)
    assert raised(driver) == [angle, 0]
