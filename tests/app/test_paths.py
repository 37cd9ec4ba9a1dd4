import numpy as np
import pytest

from tests.driver import CONTROL, SHIFT
from tweenery.curves.keys import Interpolation
from tweenery.curves.shaping import control_polygon


def course(driver, frames, name="Cube"):
    return driver.editor.evaluator.worlds(np.divide(frames, 24), [driver.node(name)])[:, 0, :, 3]


def pull(driver, point, offset, **options):
    driver.drag(
        driver.bench.working.canvas,
        driver.on_screen(point),
        driver.on_screen(np.add(point, offset)),
        **options,
    )


def distance_from(way, points):
    return np.linalg.norm(points[:, None] - way, axis=2).min(1).max()


@pytest.fixture(params=["still", "moving"])
def moving(keyed, request):
    """The keyed cube, at the root or under a parent that turns and rises."""
    if request.param == "moving":
        keyed.menu("Add", "Empty")
        keyed.keys("S")
        keyed.scrub(47)
        keyed.type_into(keyed.line("Rotation").fields[2], "-25")
        keyed.type_into(keyed.line("Position").fields[1], "1")
        keyed.keys("S", "Home")
        keyed.select("Cube")
        keyed.select("Empty", CONTROL)
        keyed.keys("P")
        keyed.select("Cube")
    return keyed


def test_the_path_is_current_with_a_tick_for_each_frame(moving):
    (trail,) = moving.bench.working.motion.trails()
    np.testing.assert_allclose(trail.points[trail.is_frame], course(moving, range(49)))
    np.testing.assert_allclose(trail.times[trail.is_key] * 24, [0, 20, 40])
    moving.menu("View", "Frame All")
    shares = moving.on_screen(trail.points) / moving.bench.working.canvas.picture_size
    assert ((shares > 0) & (shares < 1)).all(), "Frame All shows the whole path"


@pytest.mark.parametrize("frame", [20, 11])
def test_a_key_or_any_point_between_follows_the_mouse(moving, frame):
    (before,) = course(moving, [frame])
    pull(moving, before, [0.4, 0.8, 0])
    assert (
        distance_from(course(moving, np.arange(frame - 0.5, frame + 0.5, 0.02)), before[None] + [0.4, 0.8, 0])
        < 0.04
    )
    assert moving.key_frames("Position X") == moving.key_frames("Position Y") == [0, 20, 40]
    moving.keys("Ctrl+Z")
    np.testing.assert_allclose(course(moving, [frame])[0], before)


def test_shift_keeps_to_one_axis(keyed):
    pull(keyed, [0, 2, 0], [0.2, 1, 0], keys=SHIFT)
    np.testing.assert_allclose(course(keyed, [20])[0] * [100, 1, 100], [0, 3, 0], atol=0.03)


def test_a_tangent_follows_the_mouse(moving):
    def tips():
        return np.array([tangent.tip for tangent in moving.bench.working.motion.trails()[0].tangents])

    moving.click(moving.bench.working.canvas, moving.on_screen(course(moving, [20])[0]))
    before = tips()
    pull(moving, before[1], [0, 0.6, 0])
    np.testing.assert_allclose(tips() - before, [[0, -0.6, 0], [0, 0.6, 0]], atol=0.04)


def test_a_double_click_adds_a_key_and_keeps_the_shape(moving):
    before = course(moving, range(48))
    moving.double_click(moving.bench.working.canvas, moving.on_screen(before[11]))
    assert moving.key_frames("Position X") == [0, 11, 20, 40]
    np.testing.assert_allclose(course(moving, range(48)), before, atol=1e-9)


def test_a_bead_changes_when_and_not_where(moving):
    way, (bead, goal) = course(moving, np.arange(0, 40, 0.01)), course(moving, [10, 14])
    moving.keys("Y")
    pull(moving, bead, goal - bead)
    np.testing.assert_allclose(course(moving, [10])[0], goal, atol=0.04)
    assert distance_from(way, course(moving, range(40))) < 0.01
    assert len(moving.track("Position X")) <= 8


def test_even_speed(moving):
    way = course(moving, np.arange(0, 40.005, 0.01))
    moving.menu("Curve", "Even Speed")
    steps = np.linalg.norm(np.diff(course(moving, range(41)), axis=0), axis=1)
    np.testing.assert_allclose(steps, steps.mean(), rtol=0.08)
    assert distance_from(way, course(moving, range(40))) < 0.01
    assert len(moving.track("Position X")) <= 10


def test_a_control_point_follows_the_mouse(keyed):
    keyed.choose(keyed.spline_line("kinds").fields[0], "B-spline")
    keyed.click(keyed.spline_line("polygon").fields[0], (8, 10))
    keyed.keys("F")
    pull(keyed, [0, 4, 0], [0, -1, 0])
    np.testing.assert_allclose(control_polygon(keyed.track("Position Y"))[1].ravel(), [0, 3, 0], atol=0.03)


def test_a_path_is_edited_while_it_plays(keyed):
    keyed.keys("Space")
    pull(keyed, [0, 2, 0], [0, 1, 0])
    assert keyed.editor.playing
    assert course(keyed, [20])[0, 1] == pytest.approx(3, abs=0.03)


def test_ghosts_are_tinted_for_before_and_after(keyed):
    def colour_at(point):
        x, y = keyed.on_screen(np.add(point, [0.3, -0.35, 0])).round().astype(int).tolist()
        return keyed.bench.working.canvas.grab().toImage().pixelColor(x, y)

    keyed.scrub(20)
    keyed.keys("G")
    keyed.menu("View", "Ghosts at Keys")
    before, after = colour_at([-3, 0, 0]), colour_at([3, 0, 0])
    assert before.red() > before.green() + 25
    assert after.green() > after.red() + 25


def test_a_joint_shows_ghosts_of_the_shape_that_it_bends(start, corpus):
    fox = start(corpus / "gltf" / "Fox.glb")
    fox.select("b_Head_05")
    fox.keys("G")
    assert all(fox.node("fox") in ghost.nodes for ghost in fox.bench.working.view().ghosts)
    assert len(fox.bench.working.view().ghosts) == 6


def test_the_spline_panel(keyed):
    def press(title):
        keyed.click(next(button for button in keyed.spline_line("edits").fields if button.text() == title))

    keyed.choose(keyed.spline_line("property").fields[0], "Position Y")
    keyed.click(keyed.spline_line("keys").buttons[1])
    assert keyed.editor.frame_number == 20
    keyed.type_into(keyed.spline_line("time").fields[0], "10")
    keyed.type_into(keyed.spline_line(("value", 1)).fields[0], "5")
    keyed.scrub(10)
    press("Insert")
    assert (keyed.key_frames("Position Y"), keyed.track("Position Y").values.ravel().tolist()) == (
        [0, 10, 25, 40],
        pytest.approx([0, 5, 2.5, 0]),
    )
    press("Delete")
    keyed.type_into(keyed.spline_line("start").fields[0], "4")
    keyed.type_into(keyed.spline_line("length").fields[0], "20")
    assert (keyed.key_frames("Position Y"), keyed.key_frames("Position X")) == ([4, 9, 24], [0, 20, 40])

    keyed.scrub(9)
    keyed.choose(keyed.spline_line("kinds").fields[0], "Kochanek-Bartels")
    keyed.type_into(keyed.spline_line("Tension").fields[0], "0.5")
    keyed.choose(keyed.spline_line("kind").fields[0], "Bounce out")
    keyed.choose(keyed.spline_line("after").fields[0], "Cycle")
    track = keyed.track("Position Y")
    assert (track.tcb[1].tolist(), track.interpolations[:2].tolist()) == (
        [0.5, 0, 0],
        [Interpolation.TCB, Interpolation.BOUNCE_OUT],
    )
    assert course(keyed, [29])[0, 1] == pytest.approx(5)

    keyed.click(keyed.spline_line("remove").fields[0])
    assert course(keyed, [0, 30])[:, 1].tolist() == [5, 5]
    keyed.click(keyed.spline_line("attach").fields[0])
    assert keyed.key_frames("Position Y") == [9]


def constrain(driver, name, target, entry):
    driver.select(name)
    driver.select(target, CONTROL)
    driver.menu("Constrain", entry)


def test_following_a_path_whose_points_are_dragged(cube):
    cube.menu("Add", "Path")
    cube.keys("Q", "3", "A")
    pull(cube, [3, 0, -1], [0, 0, 1])
    cube.double_click(
        cube.bench.working.canvas,
        cube.on_screen(cube.editor.shot.nodes.model(cube.node("Path")).course[0][200]),
    )
    points = cube.editor.shot.nodes.model(cube.node("Path")).points
    assert len(points) == 5
    np.testing.assert_allclose(points[-1], [3, 0, 0], atol=0.05)
    constrain(cube, "Cube", "Path", "Follow Last Selected Path")
    way = course(cube, range(120))
    np.testing.assert_allclose(way[[0, -1]], points[[0, -1]], atol=1e-6)
    steps = np.linalg.norm(np.diff(way, axis=0), axis=1)
    np.testing.assert_allclose(steps, steps.mean(), rtol=0.01)


def test_a_prop_changes_hands_without_a_jump(keyed):
    keyed.menu("Add", "Sphere")
    keyed.scrub(10)
    constrain(keyed, "Sphere", "Cube", "Attach to Last Selected from This Frame")
    keyed.scrub(30)
    keyed.menu("Constrain", "Let Go from This Frame")
    carrier = course(keyed, np.clip(range(48), 10, 30))
    np.testing.assert_allclose(course(keyed, range(48), "Sphere"), carrier - carrier[0], atol=1e-9)


def test_looking_at_a_node_with_a_weight_and_a_loop_refused_by_name(keyed):
    keyed.menu("Add", "Camera")
    constrain(keyed, "Camera", "Cube", "Look At Last Selected")
    keyed.scrub(33)
    view = keyed.bench.animation
    np.testing.assert_allclose(
        view.viewpoint().to_pixels(keyed.position("Cube")), np.divide(view.canvas.picture_size, 2)
    )
    keyed.type_into(keyed.line("Weight").fields[0], "0")
    assert abs(view.viewpoint().to_pixels(keyed.position("Cube"))[0] - view.canvas.picture_size[0] / 2) > 10
    project = keyed.editor.project
    constrain(keyed, "Cube", "Camera", "Look At Last Selected")
    assert keyed.editor.project is project
    assert all(name in keyed.window.notice.text.text() for name in ("loop", "Cube", "Camera"))


def test_delete_means_the_key_that_was_picked_on_the_path(keyed):
    keyed.click(keyed.bench.working.canvas, keyed.on_screen([0, 2, 0]))
    keyed.keys("Del")
    assert keyed.key_frames("Position Y") == [0, 40]


def test_a_key_that_is_slid_lands_on_a_frame_and_adds_none(keyed):
    way, (key, goal) = course(keyed, np.arange(0, 40.005, 0.01)), course(keyed, [20, 27])
    keyed.keys("Y")
    pull(keyed, key, goal - key)
    assert keyed.key_frames("Position X") == keyed.key_frames("Position Y") == [0, 27, 40]
    assert distance_from(way, course(keyed, range(40))) < 0.005


def test_the_path_is_the_real_one_in_the_stepped_preview(keyed):
    smooth = course(keyed, range(49))
    keyed.keys("B")
    (trail,) = keyed.bench.working.motion.trails()
    np.testing.assert_allclose(trail.points[trail.is_frame], smooth)


def test_the_spline_panel_shows_the_picked_key_and_its_fields_can_be_dragged(keyed):
    keyed.click(keyed.bench.working.canvas, keyed.on_screen([0, 2, 0]))
    keyed.drag(keyed.spline_line("time").fields[0], (10, 10), (30, 10))
    assert keyed.key_frames("Position X") == [0, 25, 40]
    keyed.drag(keyed.spline_line("start").fields[0], (10, 10), (50, 10))
    assert keyed.key_frames("Position X") == [10, 35, 50]


def test_keys_typed_into_an_open_list_are_no_shortcuts(keyed):
    keyed.scrub(5)
    project, choice = keyed.editor.project, keyed.spline_line("kinds").fields[0]
    keyed.click(choice)
    keyed.keys("S", "Esc")
    assert keyed.editor.project is project


def test_a_typed_value_changes_the_listed_key_whichever_clip_is_active(start, corpus):
    fox = start(corpus / "gltf" / "Fox.glb")
    fox.choose(fox.window.clip, "Shot keys, over Survey")
    fox.select("b_Hip_01")
    later = course(fox, [24], "b_Hip_01")
    fox.type_into(fox.spline_line(("value", 3)).fields[1], "30")
    assert fox.value("b_Hip_01", "translation")[1] == 30
    np.testing.assert_array_equal(course(fox, [24], "b_Hip_01"), later)
