"""A virtual controller, through SDL and the editor's own polling."""

import sys

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from scipy.spatial.transform import Rotation

from tests.driver import MIDDLE
from tweenery_widgets.viewport.gizmo import Handle, Part

METAPHORS = "Flying vehicle", "Eyeball in hand", "Scene in hand", "Object in hand", "Walk"


def about(axis, degrees):
    return Rotation.from_rotvec(np.multiply(axis, degrees), degrees=True).as_matrix()


def eye(driver):
    matrix = driver.bench.working.orbit.matrix
    return matrix[:3, 3], matrix[:3, :3]


def bind(driver, *choices, device="Gamepad"):
    for choice in choices:
        driver.menu("Bindings", device, choice)


@pytest.fixture
def pad(cube, plug):
    return plug(cube)


@pytest.fixture
def speed(cube):
    """Metres in a second, for a full push."""
    return 0.4 * cube.bench.working.orbit.distance


def test_a_vehicle_flies_in_its_own_frame(cube, pad, speed):
    bind(cube, "Flying vehicle")
    start, axes = eye(cube)
    pad.push(1.8, left_y=-1, right_x=-1)
    radius = speed / np.radians(50)
    assert eye(cube)[0] == pytest.approx(start + axes @ (-radius, 0, -radius), abs=1e-4)
    assert eye(cube)[1] == pytest.approx(axes @ about((0, 1, 0), 90))
    pad.hold("Right shoulder")
    pad.push(0.6)
    assert eye(cube)[1][:, 2] == pytest.approx((axes @ about((0, 1, 0), 90))[:, 2])
    assert eye(cube)[1][:, 0] @ (axes @ about((0, 1, 0), 90))[:, 1] < -0.5


def test_an_eyeball_is_carried_along_the_worlds_axes(cube, pad, speed):
    bind(cube, "Eyeball in hand")
    start, axes = eye(cube)
    pad.push(1, left_x=1, right_trigger=1, right_x=1)
    assert eye(cube)[0] == pytest.approx(start + speed * np.array([1, 1, 0]))
    assert eye(cube)[1] == pytest.approx(about((0, 1, 0), -50) @ axes)


def test_the_scene_in_hand_turns_about_its_middle_and_comes_nearer(cube, pad):
    bind(cube, "Scene in hand")
    start, before = eye(cube)[0], cube.bench.working.orbit
    pad.push(1, right_x=1, left_y=1)
    assert cube.bench.working.orbit.target == pytest.approx(before.target)
    arm = about((0, 1, 0), 50) @ (start - before.target) * np.exp(-0.4)
    assert eye(cube)[0] == pytest.approx(before.target + arm)


def test_a_walker_keeps_its_height_and_stays_level(cube, pad, speed):
    start, axes = eye(cube)
    pad.push(1, left_y=-1)
    ahead = -axes[:, 2] * (1, 0, 1)
    assert eye(cube)[0] == pytest.approx(start + speed * ahead / np.linalg.norm(ahead))
    pad.hold("Left shoulder")
    pad.push(5, rate=20, left_x=1, right_x=1, right_y=-1)
    position, axes = eye(cube)
    assert (position[1], axes[1, 0]) == pytest.approx((start[1], 0), abs=1e-9)
    assert -axes[1, 2] == pytest.approx(np.sin(np.radians(89)))


def test_an_object_in_hand_moves_in_the_frame_of_the_view_as_one_undo_step(cube, pad, speed):
    pad.tap("Y")
    axes = eye(cube)[1]
    pad.push(0.5, left_x=1, right_y=-1)
    assert cube.position("Cube") == pytest.approx(axes[:, 0] * speed / 2)
    assert cube.editor.frame.matrix(cube.node("Cube"))[:3, :3] == pytest.approx(about(axes[:, 0], 60))
    cube.keys("Ctrl+Z")
    assert not cube.position("Cube").any()
    assert cube.editor.document.undo_name == "Add Cube"


def test_a_model_drives_toward_its_face_and_a_light_toward_what_it_lights(cube, pad):
    bind(cube, "Selection", "Flying vehicle")
    pad.push(0.25, left_y=-1)
    assert cube.position("Cube") / np.linalg.norm(cube.position("Cube")) == pytest.approx((0, 0, 1))
    cube.menu("Add", "Spot Light")
    before = cube.editor.frame.matrix(cube.node("Spot light"))
    pad.push(0.25, left_y=-1)
    travel = cube.position("Spot light") - before[:3, 3]
    assert travel / np.linalg.norm(travel) == pytest.approx(-before[:3, 2])


@pytest.mark.parametrize("target", ["Working camera", "Selection"])
def test_the_travel_is_the_same_at_30_and_240_polls_a_second(cube, pad, target):
    view, start = cube.bench.working, cube.bench.working.orbit
    for metaphor in METAPHORS:
        bind(cube, target, metaphor)
        ends = []
        for rate in 30, 240:
            pad.push(1, rate, left_x=0.7, left_y=-0.9, right_x=0.8, right_y=0.5, right_trigger=0.6)
            ends.append(cube.editor.frame.matrix(cube.node("Cube")) + view.orbit.matrix - start.matrix)
            view.set_orbit(start)
            if target == "Selection":
                cube.keys("Ctrl+Z")
        assert np.linalg.norm(ends[0][:3, 3]) > 1
        assert ends[0] == pytest.approx(ends[1], abs=0.01), metaphor


def test_a_stick_that_rests_off_centre_does_nothing(cube, pad):
    cube.keys("Shift+S")
    for target in "Working camera", "Shot camera", "Selection":
        bind(cube, target)
        project, orbit = cube.editor.project, cube.bench.working.orbit
        pad.push(60, rate=30, left_x=0.06, left_y=-0.06, right_x=0.06, right_y=0.06)
        assert cube.editor.project is project
        assert cube.bench.working.orbit is orbit
        assert cube.editor.document.undo_name == "Add Cube"
    pad.push(0.1, left_x=0.2)
    assert cube.editor.document.undo_name == "Steer"


def test_buttons_key_step_play_and_undo(cube, pad):
    pad.tap("Y")
    pad.tap("A")
    cube.scrub(20)
    pad.set(right_trigger=1)
    cube.run_clock(0.5)
    pad.set()
    pad.tap("A")
    top = cube.position("Cube")
    assert cube.key_frames("Position Y") == [0, 20]
    pad.tap("Pad left")
    assert (cube.editor.frame_number, *cube.position("Cube")) == (0, 0, 0, 0)
    pad.tap("Pad right")
    assert top[1] > 1
    assert cube.position("Cube") == pytest.approx(top)
    pad.tap("X")
    cube.run_clock(0.5)
    pad.tap("X")
    assert (cube.editor.frame_number, cube.editor.playing) == (32, False)
    pad.tap("Back")
    assert cube.key_frames("Position Y") == [0]


def test_it_drives_the_view_last_clicked_and_leaves_the_selection_alone(arm, plug):
    pad, working = plug(arm), arm.bench.working.orbit
    arm.click(arm.bench.animation.canvas, button=MIDDLE)
    arm.select("Ball")
    arm.scrub(13)
    start = arm.position("Camera")
    pad.push(0.5, right_trigger=1)
    pad.tap("A")
    arm.scrub(40)
    arm.scrub(13)
    assert arm.position("Camera")[1] > start[1] + 1
    assert arm.selected_names() == {"Ball"}
    assert arm.bench.working.orbit is working
    arm.button("view.lock")
    project = arm.editor.project
    pad.push(0.5, right_trigger=1)
    assert arm.editor.project is project


def test_a_pinned_node_stays_with_the_device(cube, pad):
    bind(cube, "Pin the selection")
    cube.menu("Add", "Sphere")
    pad.push(0.2, left_x=1)
    assert cube.position("Cube").any()
    assert not cube.position("Sphere").any()
    cube.select("Cube")
    pad.set(left_x=1)
    cube.run_clock(0.1)
    cube.keys("Del")
    cube.run_clock(0.1)
    assert cube.editor.shot.nodes.names == ("Sphere",)


@pytest.mark.parametrize("cancelled", [False, True])
def test_mouse_and_pad_on_one_node_add_up(cube, pad, speed, cancelled):
    bind(cube, "Selection", "Eyeball in hand")
    canvas, start = cube.bench.working.canvas, cube.handle(Handle(Part.ARROW, 0)).mean(0)
    cube.drag(canvas, start, np.add(start, (40, 0)))
    alone = cube.position("Cube")
    cube.keys("Ctrl+Z")

    cube.drag(canvas, start, np.add(start, (20, 0)), release=False)
    pad.set(left_x=1, right_trigger=1)
    cube.run_clock(0.25)
    cube.move(canvas, np.add(start, (40, 0)))
    cube.run_clock(0.25)
    if cancelled:
        cube.keys("Esc")
    cube.release(canvas, np.add(start, (40, 0)))
    pad.push(0.25, left_x=1, right_trigger=1)
    assert cube.position("Cube") == pytest.approx(
        alone * (not cancelled) + np.array([1, 1, 0]) * 0.75 * speed
    )


def test_one_hand_flies_while_the_other_drags_or_orbits(cube, pad, speed):
    canvas, start = cube.bench.working.canvas, cube.handle(Handle(Part.ARROW, 0)).mean(0)
    height = eye(cube)[0][1]
    cube.drag(canvas, start, np.add(start, (20, 0)), release=False)
    halfway = cube.position("Cube")[0]
    pad.push(0.5, left_x=1)
    cube.move(canvas, np.add(start, (21, 0)))
    cube.release(canvas, np.add(start, (21, 0)))
    assert halfway < cube.position("Cube")[0] < halfway * 1.15

    cube.drag(canvas, (50, 50), (80, 50), button=MIDDLE, release=False)
    pad.push(0.5, right_trigger=1)
    cube.move(canvas, (110, 50))
    cube.release(canvas, (110, 50), MIDDLE)
    assert eye(cube)[0][1] == pytest.approx(height + speed / 2)


def test_tuning_in_the_panel_shapes_the_motion_and_is_remembered(start, plug):
    first = start()
    for name, text in {"dead_zone": "0.2", "curve": "3", "move_speed": "2"}.items():
        first.type_into(first.line_in("Bindings", ("gamepad", name)).fields[0], text)
    first.click(first.line_in("Bindings", ("axis", 0)).buttons[0])
    first.choose(first.line_in("Bindings", "freedom").fields[0], "Move only")
    first.click(first.line_in("Bindings", "dominant").fields[0], (7, 8))
    first.choose(first.line_in("Bindings", "metaphor").fields[0], "Eyeball in hand")
    first.choose(first.line_in("Bindings", ("button", "A")).fields[0], "Precision")

    second = start()
    pad, (position, axes) = plug(second), eye(second)
    speed = 2 * 0.4 * second.bench.working.orbit.distance
    meter = second.line_in("Bindings", ("axis", 0)).fields[0]
    first.bench.clock.timer.blockSignals(True)
    pad.set(left_x=0.6, left_y=0.5, right_x=1)
    second.run_clock(1)
    second.wait_until(lambda: meter.value)
    assert meter.value == pytest.approx(-0.125, abs=1e-4)
    assert eye(second)[0] == pytest.approx(position - (0.125 * speed, 0, 0), abs=1e-3)
    assert eye(second)[1] == pytest.approx(axes)
    pad.set()
    pad.tap("A")
    pad.push(1, left_x=-1)
    assert eye(second)[0][0] == pytest.approx(position[0] + 0.075 * speed, abs=1e-3)


def test_damaged_preferences_give_the_defaults(start):
    first = start()
    for name, text in {
        "bindings/gamepad": '{"tuning": {"dead_zone": 1}}',
        "keys": "[",
        "recording": "7",
    }.items():
        first.preferences.setValue(name, text)
    second = start()
    assert second.bench.bindings["gamepad"].tuning.dead_zone == 0.12
    assert second.window.commands["key.set"].shortcut().toString() == "S"
    assert second.bench.recording.settings.count_in == 3


def test_plugging_in_and_out_in_mid_move(cube, plug):
    status = cube.line_in("Bindings", "status").fields[0]
    bind(cube, "Selection")
    for moves in 1, 2:
        cube.run_clock(0)
        assert status.text().startswith("No gamepad is plugged in")
        pad = plug(cube)
        assert status.text().startswith("Connected")
        pad.set(left_x=1)
        cube.run_clock(0.5)
        pad.unplug()
        cube.run_clock(1)
        assert np.linalg.norm(cube.position("Cube")) == pytest.approx(
            0.2 * moves * cube.bench.working.orbit.distance
        )
        assert not cube.editor.document.in_gesture


def test_without_sdl_the_editor_starts_and_says_why(start, monkeypatch):
    monkeypatch.setitem(sys.modules, "sdl2", None)
    driver = start("example:arm")
    driver.run_clock(0)
    assert "need the SDL 2 library" in driver.line_in("Bindings", "status").fields[0].text()
    driver.keys("Space")
    driver.run_clock(0.5)
    assert driver.editor.frame_number == 12


def test_it_flies_on_while_the_other_hand_is_in_a_floating_panel(cube, pad, speed):
    dials, (start, _) = cube.window.docks["Dials"], eye(cube)
    dials.setFloating(True)
    cube.click(cube.window.dial_box.dials[0])
    assert QApplication.activeWindow() is dials
    pad.set(right_trigger=1)
    cube.bench.clock.advance(0.5)
    assert eye(cube)[0] - start == pytest.approx([0, speed / 2, 0])


def test_choosing_a_part_in_transit_does_not_take_it_away(cube, pad, speed):
    cube.keys("Ctrl+C")
    cube.click(cube.bench.transit_view.canvas)
    start, _ = eye(cube)
    pad.push(1, right_trigger=1)
    assert eye(cube)[0] - start == pytest.approx([0, speed, 0])


def test_the_bars_of_the_axes_go_the_way_of_the_hand(cube, pad):
    bars = [cube.line_in("Bindings", ("axis", axis)).fields[0] for axis in (0, 4, 5)]
    pad.set(left_x=1, right_x=1)
    pad.hold("Right shoulder")
    cube.run_clock(0)
    cube.wait_until(lambda: bars[0].value)
    assert [bar.value for bar in bars] == [1, 1, 1]
