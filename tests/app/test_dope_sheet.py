import numpy as np
import pytest
from PySide6.QtWidgets import QApplication, QLineEdit

from tests.driver import CONTROL, MIDDLE, RIGHT, SHIFT, press_button


def drag_key(driver, row, start, end, **options):
    driver.drag(driver.plot, driver.on_row(row, start), driver.on_row(row, end), **options)


def box(driver, row, first, last):
    driver.drag(
        driver.plot,
        driver.on_row(row, first) + np.array([0, -6]),
        driver.on_row(row, last) + np.array([0, 6]),
    )


def answer_with(text):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText(text)
        press_button(dialog, "OK")

    return answer


def test_rows_for_the_node_and_its_properties_under_a_summary(keyed):
    assert [row.title for row in keyed.plot.sheet.rows] == [
        "Summary",
        "Cube",
        "Position X",
        "Position Y",
        "Position Z",
    ]
    drag_key(keyed, "Summary", 20, 25)
    assert keyed.key_frames("Position X") == keyed.key_frames("Position Z") == [0, 25, 40]
    drag_key(keyed, "Position Y", 0, 4)
    assert (keyed.key_frames("Position X"), keyed.key_frames("Position Y")) == ([0, 25, 40], [4, 25, 40])


def test_a_key_dropped_on_another_replaces_it_and_undo_brings_it_back(keyed):
    before = keyed.editor.project
    drag_key(keyed, "Position X", 40, 20)
    assert (keyed.key_frames("Position X"), keyed.track("Position X").values.ravel().tolist()) == (
        [0, 20],
        [-3, 3],
    )
    keyed.keys("Ctrl+Z")
    assert keyed.editor.project == before


def test_a_key_dragged_across_another_leaves_it_in_one_undo_step(keyed):
    before = keyed.editor.project
    keyed.drag(keyed.plot, *(keyed.on_row("Position X", frame) for frame in (0, 10, 20, 30)))
    assert keyed.key_frames("Position X") == [20, 30, 40]
    keyed.keys("Ctrl+Z")
    assert keyed.editor.project == before


def test_escape_discards_the_drag(keyed):
    before = keyed.editor.project
    drag_key(keyed, "Cube", 20, 30, release=False)
    keyed.keys("Esc")
    keyed.release(keyed.plot)
    assert keyed.editor.project is before


def test_the_fitting_keys_follow_the_mouse(keyed):
    view = keyed.bench.working
    keyed.click(keyed.plot, keyed.on_row("Position X", 20))
    orbit, times = view.orbit, keyed.plot.box.viewRange()[0]
    keyed.keys("F")
    assert view.orbit is orbit
    assert times != (times := keyed.plot.box.viewRange()[0])
    keyed.move(view.canvas, (20, 20))
    keyed.keys("A")
    assert view.orbit is not orbit
    assert keyed.plot.box.viewRange()[0] == times


def test_without_snapping_keys_lie_between_frames(keyed):
    keyed.button("keys.snap")
    drag_key(keyed, "Position X", 20, 22.5)
    assert keyed.key_frames("Position X")[1] == pytest.approx(22.5, abs=0.1)
    keyed.menu("Curve", "Snap Keys to Frames")
    assert keyed.key_frames("Position X")[1] in (22, 23)


@pytest.mark.parametrize(("keys", "frames"), [(None, [0, 20, 30]), (SHIFT, [0, 15, 30])])
def test_a_bracket_scales_about_the_other_or_the_playhead(keyed, keys, frames):
    box(keyed, "Position X", 15, 45)
    beside = np.array([13, 0])
    ends = keyed.on_row("Summary", 40) + beside, keyed.on_row("Summary", 30) + beside
    keyed.drag(keyed.plot, *ends, **({"keys": keys} if keys else {}))
    assert keyed.key_frames("Position X") == frames


def test_ripple_takes_later_keys_along_and_stops_at_earlier_ones(keyed):
    keyed.button("keys.ripple")
    drag_key(keyed, "Cube", 20, 24)
    assert keyed.key_frames("Position X") == [0, 24, 44]
    drag_key(keyed, "Cube", 24, -1)
    assert keyed.key_frames("Position X") == [0, 1, 21]


def test_shift_click_copying_reversing_and_deleting(keyed):
    drag_key(keyed, "Position Y", 20, 30, keys=CONTROL)
    assert keyed.key_frames("Position Y") == [0, 20, 30, 40]
    keyed.click(keyed.plot, keyed.on_row("Position Y", 40), keys=SHIFT)
    keyed.menu("Curve", "Reverse Keys")
    assert keyed.track("Position Y").values.ravel().tolist() == [0, 2, 0, 2]
    keyed.keys("Ctrl+D")
    assert keyed.key_frames("Position Y") == [0, 10, 20, 30, 40]
    keyed.keys("Del")
    assert (keyed.key_frames("Position Y"), keyed.selected_names()) == ([20, 30, 40], {"Cube"})


def test_pasting_onto_another_node(keyed):
    keyed.click(keyed.plot, keyed.on_row("Cube", 10))
    keyed.keys("Ctrl+A", "Ctrl+C")
    keyed.menu("Add", "Sphere")
    keyed.scrub(5)
    keyed.keys("Ctrl+V")
    assert keyed.plot.sheet.picked_span == pytest.approx((5 / 24, 45 / 24))
    keyed.scrub(25)
    assert keyed.position("Sphere").tolist() == [0, 2, 0]


def test_a_locked_row_cannot_be_dragged(keyed):
    names = keyed.window.keys_panel.rows.viewport()
    keyed.click(names, (names.width() - 8, keyed.row("Position Y")[0]))
    drag_key(keyed, "Cube", 20, 25)
    assert (keyed.key_frames("Position X"), keyed.key_frames("Position Y")) == ([0, 25, 40], [0, 20, 40])


def test_markers(keyed):
    def markers():
        return [(round(marker.time * 24), marker.name) for marker in keyed.editor.shot.markers]

    def flag(frame):
        return keyed.in_plot(frame, keyed.plot.area[1] - 8) + np.array([10, 0])

    keyed.scrub(10)
    keyed.keys("M")
    keyed.drag(keyed.plot, flag(10), flag(14))
    keyed.when_asked(answer_with("Impact"))
    keyed.double_click(keyed.plot, flag(14))
    assert markers() == [(14, "Impact")]
    keyed.click(keyed.plot, flag(14), button=RIGHT)
    keyed.pick(QApplication.activePopupWidget(), "Delete Marker")
    assert not markers()


def test_the_ruler_scrubs_and_both_editors_share_time_and_picks(keyed):
    keyed.click(keyed.plot, keyed.in_plot(12, -8))
    assert keyed.editor.frame_number == 12
    keyed.click(keyed.plot, keyed.on_row("Position Y", 20))
    before = keyed.plot.box.viewRange()[0]
    keyed.drag(keyed.plot, (300, 60), (200, 60), button=MIDDLE)
    panned = keyed.plot.box.viewRange()[0]
    keyed.open_tab("Curves")
    assert keyed.plot.box.viewRange()[0] == panned != before
    assert [pick.times.tolist() for pick in keyed.plot.sheet.picks.values()] == [[20 / 24]]


@pytest.mark.parametrize(("x", "share"), [(60, 0.25), (140, 1.25)])
def test_the_tween_slider_sets_a_breakdown(keyed, x, share):
    keyed.scrub(10)
    keyed.drag(keyed.window.keys_panel.tween, (80, 5), (x, 5))
    np.testing.assert_allclose(keyed.position("Cube"), [-3 + 3 * share, 2 * share, 0])
    assert (keyed.key_frames("Position X"), keyed.editor.document.undo_name) == ([0, 10, 20, 40], "Tween")


def test_bake_smooth_and_reduce(keyed):
    times = np.arange(48) / 24
    before = keyed.track("Position Y").sample(times)
    keyed.menu("Curve", "Bake")
    assert keyed.key_frames("Position Y") == list(range(48))
    keyed.when_asked(answer_with("0.01"))
    keyed.button("tracks.reduce")
    assert len(keyed.track("Position Y")) < 8
    np.testing.assert_allclose(keyed.track("Position Y").sample(times), before, atol=0.01)
    keyed.keys("Ctrl+Z", "Ctrl+Z")
    keyed.button("tracks.smooth")
    assert keyed.track("Position Y").values.ravel().tolist() == [0, 1, 0]


def test_the_stepped_preview_changes_no_key(keyed):
    project = keyed.editor.project
    keyed.scrub(19)
    keyed.keys("B")
    assert keyed.position("Cube").tolist() == [-3, 0, 0]
    keyed.keys("B")
    assert keyed.position("Cube")[1] > 1.9
    assert keyed.editor.project is project


def test_turntable(cube):
    cube.menu("Curve", "Turntable")
    cube.keys("End")
    assert cube.value("Turntable", "rotation").tolist() == pytest.approx([0, 357, 0])


def test_euler_filter_and_rotation_order(cube):
    for frame, degrees in (0, "170"), (20, "-170"):
        cube.scrub(frame)
        cube.type_into(cube.line("Rotation").fields[1], degrees)
        cube.keys("Shift+E")
    cube.menu("Curve", "Euler Filter")
    assert cube.track("Rotation Y").values.ravel().tolist() == pytest.approx([170, 190])
    cube.scrub(7)
    before = cube.editor.frame.world
    cube.choose(cube.line("Order").fields[0], "Quaternion")
    assert cube.track("Rotation").spherical
    np.testing.assert_allclose(cube.editor.frame.world, before, atol=1e-3)
