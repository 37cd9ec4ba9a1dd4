import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tweenery.scene.track_list import list_tracks, track_of
from tweenery_widgets.viewport.gizmo import Handle, Part


def tracks(driver, name):
    editor = driver.editor
    listed = list_tracks(editor.project, editor.shot, [driver.node(name)]).get(driver.node(name), [])
    return {entry.ref.address[1:]: track_of(editor.project, entry.ref) for entry in listed}


def path(driver, name, times):
    return driver.editor.evaluator.worlds(np.asarray(times, float), [driver.node(name)])[:, 0]


def set_up(driver, **numbers):
    for key, texts in numbers.items():
        for field, text in zip(
            driver.line_in("Record", key.replace("_", "-")).fields, texts.split(), strict=True
        ):
            driver.type_into(field, text)


def flight(time):
    ease = min(time, 1) ** 2 * (3 - 2 * min(time, 1))
    sticks = {
        "left_y": -0.6 - 0.2 * np.sin(0.9 * time),
        "left_x": 0.6 * np.sin(0.7 * time),
        "right_x": 0.7 * np.sin(1.1 * time),
        "right_y": 0.5 * np.sin(1.3 * time),
        "right_trigger": 0.35 + 0.3 * np.sin(0.8 * time),
    }
    return {name: ease * share for name, share in sticks.items()}


def test_a_smooth_flight_becomes_few_keys_within_the_tolerance(arm, plug):
    arm.type_into(arm.settings_line("Length").fields[0], "10")
    arm.menu("Bindings", "Gamepad", "Flying vehicle")
    arm.select("Camera")
    arm.menu("Key", "Delete All Keys of Selection")
    pad, before, flown = plug(arm), arm.editor.project, []
    pad.tap("B")
    arm.run_clock(2.9)
    assert arm.editor.is_recording
    assert not arm.editor.playing
    while not arm.editor.playing:
        arm.run_clock(0)

    def fly(time):
        flown.append(arm.editor.frame.matrix(arm.node("Camera")))
        pad.set(**flight(time))

    arm.run_clock(10.5, rate=60, each=fly)
    assert not arm.editor.is_recording
    counts = [len(track) for track in tracks(arm, "Camera").values()]
    assert len(counts) == 6
    assert 4 < max(counts) < 40
    metres, degrees = arm.bench.recording.chosen.allowance(arm.bench.recording.settings.tolerance)
    flown, keyed = np.array(flown[:597]), path(arm, "Camera", np.arange(597) / 60)
    assert np.linalg.norm(flown[-1, :3, 3] - flown[0, :3, 3]) > 100 * metres
    assert np.linalg.norm(flown[:, :3, 3] - keyed[:, :, 3], axis=1).max() <= metres
    # Errors in three Euler angles can add up to a little more than their own length.
    apart = Rotation.from_matrix(flown[:, :3, :3] @ keyed[:, :, :3].mT).magnitude()
    assert np.degrees(apart).max() <= degrees * np.sqrt(2)

    slider, note = (arm.line_in("Record", key).fields[0] for key in ("tolerance", "fit"))
    assert note.text().startswith(f"{sum(counts)} keys, at most {max(counts)} in a track")
    arm.drag(slider, (100, 8), (slider.width() - 5, 8), release=False)
    fewer = sum(map(len, tracks(arm, "Camera").values()))
    assert fewer < sum(counts)
    assert note.text().startswith(f"{fewer} keys")
    arm.release(slider, (slider.width() - 5, 8))
    arm.keys("Ctrl+Z")
    assert arm.editor.project == before


def test_unplugging_keeps_what_was_recorded(cube, plug):
    pad = plug(cube)
    set_up(cube, count_in="0")
    cube.menu("Bindings", "Gamepad", "Selection")
    pad.tap("B")
    pad.set(left_x=1)
    cube.run_clock(1)
    reached = cube.position("Cube")
    pad.unplug()
    cube.run_clock(1)
    cube.button("play.record")
    assert cube.editor.document.undo_name == "Record Take 1"
    assert np.linalg.norm(reached) > 1
    assert path(cube, "Cube", [0, 0.5, 1, 2])[:, :, 3] == pytest.approx(
        np.outer([0, 0.5, 1, 1], reached), abs=0.02
    )


def test_a_range_is_joined_smoothly_and_nothing_else_changes(keyed, plug):
    times = np.linspace(-1, 3, 385)
    pad, before = plug(keyed), path(keyed, "Cube", times)[:, :, 3]
    keyed.menu("Bindings", "Gamepad", "Selection")
    set_up(keyed, count_in="1", range="6 36")
    pad.set(right_trigger=1)
    keyed.keys("Ctrl+R")
    keyed.run_clock(3)
    after, inside = path(keyed, "Cube", times)[:, :, 3], (times > 0.25) & (times < 1.5)
    assert after[~inside] == pytest.approx(before[~inside], abs=1e-9)
    assert after[:, [0, 2]] == pytest.approx(before[:, [0, 2]], abs=1e-9)
    assert (after - before)[:, 1].max() > 2
    for end in 0.25, 1.5:
        left, middle, right = path(keyed, "Cube", end + np.array([-1e-5, 0, 1e-5]))[:, 1, 3]
        assert (right - middle) / 1e-5 == pytest.approx((middle - left) / 1e-5, abs=0.02)
    assert keyed.editor.document.undo_name == "Record Take 1"


def test_passes_with_mouse_and_dial_at_half_speed(cube):
    cube.run_clock(0)
    set_up(cube, count_in="0")
    cube.choose(cube.line_in("Record", "speed").fields[0], "0.5×")
    canvas, heights = cube.bench.working.canvas, []
    cube.keys("Ctrl+R")
    start = cube.handle(Handle(Part.ARROW, 1)).mean(0)
    cube.press(canvas, start)
    for step in range(1, 13):
        cube.move(canvas, start - (0, 5 * step))
        cube.run_clock(0, rate=12)
        heights.append(cube.position("Cube")[1])
    cube.keys("Space")
    cube.release(canvas, start - (0, 60))
    assert cube.editor.frame_number == 12
    assert path(cube, "Cube", np.arange(1, 13) / 24)[:, 1, 3] == pytest.approx(heights, abs=0.01)
    first = tracks(cube, "Cube")
    assert list(first) == [("translation", 1)]

    cube.keys("Ctrl+R")
    for _ in range(6):
        cube.wheel(cube.window.dial_box.dials[1], 1)
        cube.run_clock(0, rate=12)
    assert cube.position("Cube")[1] == pytest.approx(heights[5], abs=0.01)
    cube.keys("Space")
    second = tracks(cube, "Cube")
    assert second["translation", 1] is first["translation", 1]
    assert second["scale", 0].sample([0, 0.25])[:, 0] == pytest.approx([1, 1.24])
    cube.keys("Ctrl+Z")
    assert tracks(cube, "Cube") == first


def test_takes_are_kept_and_any_can_be_chosen(cube, plug):
    pad, results = plug(cube), []
    set_up(cube, count_in="0")
    cube.menu("Bindings", "Gamepad", "Selection")
    cube.click(cube.line_in("Record", "Scale").fields[0], (7, 8))
    for sticks in {"left_x": 1}, {"left_x": -1, "right_x": 1}:
        pad.tap("B")
        pad.push(0.5, **sticks)
        cube.wheel(cube.window.dial_box.dials[1], 1)
        pad.tap("B")
        results.append(tracks(cube, "Cube"))
    assert [{name for name, _ in result} for result in results] == [
        {"translation"},
        {"translation", "rotation"},
    ]
    table = cube.line_in("Record", "takes").fields[0]
    for row in 0, 1:
        cube.click(table.viewport(), table.visualRect(table.model().index(row, 0)).center())
        assert tracks(cube, "Cube") == results[row]
    cube.click(cube.line_in("Record", "commands").fields[1])
    assert tracks(cube, "Cube") == results[0]


def test_undo_ends_a_recording_and_the_take_stays_in_the_list(cube, plug):
    pad, before = plug(cube), cube.editor.project
    set_up(cube, count_in="0")
    pad.tap("Y")
    pad.tap("B")
    pad.set(left_x=1)
    cube.run_clock(0.5)
    cube.keys("Ctrl+Z")
    cube.run_clock(0.5)
    assert not cube.editor.is_recording
    assert cube.editor.project == before
    assert [take.name for take in cube.bench.recording.reel.takes] == ["Take 1"]


def test_an_empty_take_is_no_step_and_closing_asks_about_one_under_way(start, plug):
    driver = start("example:arm")
    pad = plug(driver)
    set_up(driver, count_in="0")
    pad.tap("B")
    driver.run_clock(0.5)
    pad.tap("B")
    assert driver.editor.document.undo_name is None
    assert driver.window.notice.text.text().startswith("Nothing was recorded")
    pad.tap("B")
    pad.push(0.5, left_x=1)
    heard = driver.when_asked("Cancel")
    driver.keys("Ctrl+N")
    assert heard[0].startswith("Save the changes")
    assert driver.editor.document.undo_name == "Record Take 1"


def test_esc_calls_off_the_count_in_only(cube):
    cube.run_clock(0)
    for seconds in 1, 3.5:
        cube.keys("Ctrl+R")
        cube.run_clock(seconds, rate=10)
        cube.keys("Esc")
        assert cube.editor.is_recording == (seconds > 3)


def test_the_tolerance_slider_shows_the_keys_that_it_refits(cube, plug):
    pad = plug(cube)
    set_up(cube, count_in="0")
    pad.tap("B")
    pad.push(0.5, left_x=1)
    pad.tap("B")
    assert cube.selected_names() == {"Cube"}
    cube.drag(cube.line_in("Record", "tolerance").fields[0], (100, 8), (20, 8))
    assert cube.selected_names() == {"Camera"}
    assert len(cube.key_frames("Position X")) > 2
    assert cube.editor.document.undo_name == "Record Take 1"
    cube.keys("Ctrl+Z")
    assert cube.editor.shot.nodes.names == ("Cube",)


def test_a_take_of_a_deleted_node_says_so(cube, plug):
    pad = plug(cube)
    set_up(cube, count_in="0")
    pad.tap("Y")
    pad.tap("B")
    pad.push(0.5, left_x=1)
    pad.tap("B")
    cube.keys("Del")
    assert cube.line_in("Record", "takes").row.cell(0, 1) == "deleted"
    assert cube.line_in("Record", "fit").fields[0].text() == "What Take 1 moved has been deleted."
