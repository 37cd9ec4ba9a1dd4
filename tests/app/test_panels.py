from fractions import Fraction

import numpy as np
import PIL.Image
import pytest
from PySide6.QtWidgets import QApplication

from tests.driver import RIGHT, press_button
from tweenery.scene.keying import KeyState
from tweenery.scene.nodes import Style


def middle_pixel(driver):
    canvas = driver.bench.animation.canvas
    return canvas.grab().toImage().pixelColor(canvas.rect().center()).getRgb()[:3]


def tick(driver, label):
    driver.click(driver.line(label).fields[0], (8, 10))


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("2.5", 2.5),
        ("-1,5", -1.5),
        (" 1e2 ", 100),
        ("(1 + 2) / -4", -0.75),
        ("1/0", 0),
        ("lots", 0),
        ("nan", 0),
        ("inf", 0),
    ],
)
def test_typing_a_number(cube, typed, value):
    cube.type_into(cube.line("Position").fields[1], typed)
    assert cube.position("Cube").tolist() == [0, value, 0]


def test_dragging_a_number_is_one_step_and_escape_discards_it(cube):
    field = cube.line("Rotation").fields[0]
    cube.drag(field, (10, 10), (50, 10))
    assert cube.value("Cube", "rotation")[0] == 20
    cube.drag(field, (10, 10), (50, 10), release=False)
    assert cube.value("Cube", "rotation")[0] == 40
    cube.keys("Esc")
    cube.release(field)
    assert cube.value("Cube", "rotation")[0] == 20
    cube.keys("Ctrl+Z")
    assert cube.value("Cube", "rotation")[0] == 0


@pytest.mark.parametrize(
    ("entry", "label", "first", "second"),
    [
        ("Cube", "Roughness", "0.2", "0.8"),
        ("Camera", "Field of view", "20", "60"),
        ("Spot Light", "Outer cone", "30", "50"),
    ],
)
def test_the_key_button_shows_and_sets_keys(empty, entry, label, first, second):
    empty.menu("Add", entry)
    line = empty.line(label)
    (field,), (key,) = line.fields, line.keys
    empty.type_into(field, first)
    assert key.state is KeyState.STILL
    empty.click(key)
    assert key.state is KeyState.KEYED
    empty.scrub(10)
    assert key.state is KeyState.ANIMATED
    empty.type_into(field, second)
    assert key.state is KeyState.CHANGED
    empty.click(key)
    empty.scrub(5)
    assert field.value == pytest.approx((float(first) + float(second)) / 2)
    empty.scrub(10)
    empty.click(key)
    assert (key.state, field.value) == (KeyState.ANIMATED, float(first))


def test_visibility_is_keyed_in_steps(cube):
    cube.click(cube.line("Visible").keys[0])
    cube.scrub(10)
    tick(cube, "Visible")
    cube.keys("S", "Left")
    assert cube.editor.frame.visible[0]
    cube.keys("Right")
    assert not cube.editor.frame.visible[0]


def test_a_locked_channel_stays(cube):
    cube.click(cube.line("Position").fields[1], button=RIGHT)
    cube.pick(QApplication.activePopupWidget(), "Lock")
    cube.keys("1")
    cube.drag(cube.bench.working.canvas, cube.on_screen([0, 0, 0]), cube.on_screen([1, 1, 0]))
    np.testing.assert_allclose(cube.position("Cube"), [1, 0, 0], atol=0.03)


def test_focal_length_is_the_field_of_view(empty):
    empty.menu("Add", "Camera")
    empty.type_into(empty.line("Focal length").fields[0], "12 mm")
    assert empty.line("Field of view").fields[0].value == pytest.approx(90)
    empty.choose(empty.line("Projection").fields[0], "Orthographic")
    assert not empty.bench.animation.viewpoint().is_perspective


def test_a_colour_and_a_texture_reach_the_picture(cube, tmp_path):
    def choose_red(picker):
        cube.type_into(picker.form.lines["hex"].fields[0], "#bf0000")
        press_button(picker, "OK")

    tick(cube, "Unlit")
    cube.when_asked(choose_red)
    cube.click(cube.line("Base colour").fields[0])
    np.testing.assert_allclose(middle_pixel(cube), (191, 0, 0), atol=1)
    PIL.Image.new("RGB", (4, 4), (10, 200, 90)).save(tmp_path / "green.png")
    cube.when_asked_for_file(tmp_path / "green.png")
    cube.click(cube.line("Picture").buttons[0])
    np.testing.assert_allclose(middle_pixel(cube), (10, 200, 90), atol=2)


def test_a_file_that_is_no_picture_is_refused(cube, tmp_path):
    (tmp_path / "notes.png").write_text("not a picture")
    project = cube.editor.project
    cube.when_asked_for_file(tmp_path / "notes.png")
    heard = cube.when_asked("OK")
    cube.click(cube.line("Picture").buttons[0])
    assert "notes.png" in heard[0]
    assert cube.editor.project is project


def test_assigning_a_material_and_a_style(arm):
    arm.select("Drum 1")
    arm.choose(arm.line("Material").fields[0], "Steel")
    arm.choose(arm.line("Style").fields[0], "Wireframe")
    node = arm.editor.shot.nodes[arm.node("Drum 1")]
    assert arm.editor.project.materials[node.model.materials[0]].name == "Steel"
    assert node.options.style is Style.WIREFRAME


def test_a_replaced_model_keeps_the_animation(arm, tmp_path):
    (tmp_path / "wedge.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    arm.scrub(70)
    arm.select("Ball")
    before = arm.editor.frame.world
    for title, triangles in ("Replace with cube", 12), ("Replace with a model file…", 1):
        if "file" in title:
            arm.when_asked_for_file(tmp_path / "wedge.obj")
        arm.choose(arm.line("Model").fields[0], title)
        assert arm.editor.shot.nodes.model(arm.node("Ball")).mesh.triangles == triangles
        np.testing.assert_array_equal(arm.editor.frame.world, before)


def test_morph_weights_and_the_choice_of_clip(start, corpus):
    driver = start(corpus / "gltf" / "AnimatedMorphCube.glb")
    driver.keys("Ctrl+A")
    driver.scrub(24)
    moving = driver.editor.frame.bounds()
    driver.choose(driver.line("Plays").fields[0], "None (rest pose)")
    resting = driver.editor.frame.bounds()
    assert not np.allclose(moving, resting)
    driver.type_into(driver.line("Target 1").fields[0], "1")
    assert not np.allclose(driver.editor.frame.bounds(), resting)


@pytest.mark.parametrize(("answer", "frame"), [("Keep Frames", 24), ("Keep Seconds", 30), ("Cancel", 24)])
def test_a_new_frame_rate_asks_about_the_keys(cube, answer, frame):
    cube.scrub(24)
    cube.keys("S")
    cube.when_asked(answer)
    cube.type_into(cube.settings_line("Frame rate").fields[0], "30")
    assert cube.window.vcr.slider.ruler.keys.tolist() == pytest.approx([frame])
    assert cube.editor.project.fps == (24 if answer == "Cancel" else 30)


def test_the_other_settings(empty):
    empty.type_into(empty.settings_line("Frame rate").fields[0], "23.976")
    empty.choose(empty.settings_line("Picture").fields[0], "Square")
    empty.type_into(empty.settings_line("Frames").fields[1], "47")
    project, gate = empty.editor.project, empty.bench.animation.canvas.gate
    assert (project.fps, project.duration) == (Fraction(24000, 1001), pytest.approx(2.002))
    assert gate.width() == gate.height()
    empty.type_into(empty.settings_line("Frames").fields[1], "-5")
    assert empty.editor.project is project
    assert "before its first frame" in empty.window.notice.text.text()


def test_shortcuts_work_after_typing_and_a_dialog(cube):
    cube.type_into(cube.window.vcr.frame, "20")
    cube.when_asked("Close")
    cube.keys("Shift+F1", "S")
    assert cube.editor.document.undo_name == "Set Key"
