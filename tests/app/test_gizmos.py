import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.driver import CONTROL, SHIFT
from tweenery.scene.keying import KeyState
from tweenery_widgets.viewport.gizmo import RADIUS, Handle, Part


def drag_arrow(driver, axis, metres, **options):
    gizmo = driver.bench.working.gizmo()
    grabbed = gizmo.centre + gizmo.axes[:, axis] * 0.7 * RADIUS * gizmo.viewpoint.metres_per_pixel(
        gizmo.centre
    )
    ends = driver.on_screen(grabbed), driver.on_screen(grabbed + gizmo.axes[:, axis] * metres)
    driver.drag(driver.bench.working.canvas, *ends, **options)


def circle(driver, radius, degrees, **options):
    """Anticlockwise round the gizmo."""
    angles = np.radians(45 + np.linspace(0, degrees, 2 + abs(degrees) // 40))
    points = driver.bench.working.gizmo().middle + radius * np.column_stack([np.cos(angles), -np.sin(angles)])
    driver.drag(driver.bench.working.canvas, *points, **options)


@pytest.mark.parametrize("axis", range(3))
def test_an_arrow_moves_along_its_axis_as_one_undo_step(cube, axis):
    drag_arrow(cube, axis, 1.5)
    np.testing.assert_allclose(cube.position("Cube"), np.eye(3)[axis] * 1.5, atol=0.04)
    assert np.count_nonzero(cube.position("Cube")) == 1
    assert cube.window.commands["edit.undo"].text() == "Undo Move"
    cube.keys("Ctrl+Z")
    assert not cube.position("Cube").any()
    cube.keys("Ctrl+Shift+Z")
    assert cube.position("Cube").any()


def test_escape_discards_a_drag(cube):
    before = cube.editor.project
    drag_arrow(cube, 0, 1.5, release=False)
    assert cube.position("Cube")[0] > 1
    cube.keys("Esc")
    cube.release(cube.bench.working.canvas)
    assert cube.editor.project is before
    assert cube.selected_names() == {"Cube"}


def test_a_plane_handle_keeps_the_point_under_the_mouse(cube):
    start = cube.handle(Handle(Part.PLANE, 1)).mean(0)
    origin, direction = cube.bench.working.viewpoint().ray(start)
    grabbed = origin - direction * origin[1] / direction[1]
    cube.drag(cube.bench.working.canvas, start, cube.on_screen(grabbed + np.array([-1, 0, 0.5])))
    np.testing.assert_allclose(cube.position("Cube"), [-1, 0, 0.5], atol=0.05)


def test_snapping_lands_on_the_grid(cube):
    cube.type_into(cube.line("Position").fields[0], "0.3")
    cube.keys("X")
    drag_arrow(cube, 0, 1.5)
    assert cube.position("Cube").tolist() == [2, 0, 0]


def test_local_space_follows_the_node(cube):
    cube.type_into(cube.line("Rotation").fields[1], "90")
    cube.choose(cube.window.space, "Local")
    drag_arrow(cube, 0, 1)
    np.testing.assert_allclose(cube.position("Cube"), [0, 0, -1], atol=0.05)


@pytest.mark.parametrize(("view", "axis"), [("2", 0), ("3", 1), ("1", 2)])
def test_a_ring_counts_whole_turns(cube, view, axis):
    cube.keys("E", view)
    circle(cube, RADIUS, 810, keys=CONTROL)
    np.testing.assert_allclose(cube.value("Cube", "rotation"), np.eye(3)[axis] * 810, atol=1e-6)


def test_several_nodes_turn_about_their_middle(cube):
    cube.keys("Ctrl+D")
    cube.type_into(cube.line("Position").fields[0], "2")
    cube.keys("Ctrl+A", "E", "1")
    circle(cube, RADIUS, 90, keys=CONTROL)
    np.testing.assert_allclose(
        [cube.position("Cube"), cube.position("Cube 2")], [[1, -1, 0], [1, 1, 0]], atol=1e-9
    )


def test_scale_along_one_axis_and_evenly(cube):
    cube.keys("R", "1")
    canvas, middle = cube.bench.working.canvas, cube.bench.working.gizmo().middle
    cube.drag(canvas, middle + np.array([50, 0]), middle + np.array([100, 0]), keys=CONTROL)
    np.testing.assert_allclose(cube.value("Cube", "scale"), [2, 1, 1])
    cube.drag(canvas, middle, middle + np.array([RADIUS, 0]), keys=CONTROL)
    np.testing.assert_allclose(cube.value("Cube", "scale"), [4, 2, 2])
    cube.drag(canvas, middle - np.array([0, 60]), middle - np.array([0, 30]), keys=CONTROL | SHIFT)
    np.testing.assert_allclose(cube.value("Cube", "scale"), [4 * 2**0.5, 1, 2 * 2**0.5])


def test_the_trackball_turns_and_with_shift_moves(cube):
    cube.keys("T", "1")
    canvas, middle = cube.bench.working.canvas, cube.bench.working.gizmo().middle
    cube.drag(canvas, middle, middle + np.array([0.8 * RADIUS, 0]))
    turn = Rotation.from_matrix(cube.editor.frame.matrix(cube.node("Cube"))[:3, :3])
    np.testing.assert_allclose(turn.as_rotvec(degrees=True), [0, 30, 0], atol=1)
    cube.drag(canvas, middle, cube.on_screen([1, 1, 0]), keys=SHIFT)
    np.testing.assert_allclose(cube.position("Cube"), [1, 1, 0], atol=0.03)


def test_the_pivot_moves_alone_and_the_node_turns_about_it(cube):
    before = cube.editor.frame.bounds()
    cube.keys("D", "1")
    drag_arrow(cube, 0, 1, keys=CONTROL)
    np.testing.assert_allclose(cube.editor.frame.bounds(), before, atol=1e-9)
    cube.type_into(cube.line("Rotation").fields[2], "180")
    np.testing.assert_allclose(cube.position("Cube"), [2, 0, 0], atol=1e-9)
    drag_arrow(cube, 1, -0.46)
    np.testing.assert_allclose(
        cube.bench.working.gizmo().centre, [1, -0.5, 0], atol=1e-9, err_msg="the bottom"
    )
    drag_arrow(cube, 1, -0.3)
    assert cube.bench.working.gizmo().centre[1] == pytest.approx(-0.8, abs=0.03)


def test_a_change_without_a_key_is_marked_and_lasts_until_the_playhead_moves(cube):
    cube.keys("S")
    assert len(cube.editor.project.clips[cube.editor.shot.own_clip].tracks) == 9
    cube.scrub(24)
    drag_arrow(cube, 0, 1)
    assert [key.state for key in cube.line("Position").keys] == [
        KeyState.CHANGED,
        KeyState.ANIMATED,
        KeyState.ANIMATED,
    ]
    cube.keys("Right", "Left")
    assert not cube.position("Cube").any()
    assert cube.editor.document.undo_name == "Set Key"


def test_auto_key_makes_an_eased_move(cube):
    cube.keys("S", "X")
    cube.button("key.auto")
    cube.scrub(24)
    drag_arrow(cube, 0, 2)
    cube.scrub(6)
    assert cube.position("Cube")[0] == pytest.approx(2 * (3 / 16 - 2 / 64))
    cube.keys(",")
    cube.menu("Curve", "Interpolation", "Linear")
    cube.scrub(6)
    assert cube.position("Cube")[0] == pytest.approx(0.5)


def test_a_drag_during_playback_edits_the_frame_on_which_it_began(cube):
    cube.keys("Shift+S", "Space")
    drag_arrow(cube, 0, 1, release=False)
    began_by = cube.editor.frame_number
    cube.wait_until(lambda: cube.editor.frame_number > began_by + 3)
    cube.move(cube.bench.working.canvas, cube.on_screen([2, 0, 0]))
    cube.release(cube.bench.working.canvas)
    cube.keys("Space")
    (key,) = cube.window.vcr.slider.ruler.keys
    assert round(key) <= began_by


def test_a_skinned_shape_moves_with_its_skeleton(start, corpus):
    fox = start(corpus / "gltf" / "Fox.glb")
    fox.select("fox")
    before = fox.editor.frame.bounds()
    drag_arrow(fox, 1, 30)
    np.testing.assert_allclose(fox.editor.frame.bounds() - before, [[0, 30, 0]] * 2, atol=1)
