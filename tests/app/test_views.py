import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest

from tests.driver import ALT, MIDDLE, RIGHT, SHIFT
from tweenery_widgets.viewport.decorations import AxisWidget


def turn_wheel(driver, canvas, notches):
    spot = QPointF(canvas.mapTo(driver.window, canvas.rect().center()))
    QTest.wheelEvent(driver.window.windowHandle(), spot, QPoint(0, 120 * notches))
    driver.settle()


@pytest.mark.parametrize("view", ["working", "animation"])
def test_a_click_selects_what_is_under_it(arm, view):
    view = getattr(arm.bench, view)
    arm.keys("Q")
    arm.click(view.canvas, arm.on_screen(arm.position("Upper arm"), view))
    assert arm.selected_names() == {"Upper arm"}
    arm.click(view.canvas, arm.on_screen(arm.position("Turret"), view), keys=SHIFT)
    assert arm.selected_names() == {"Upper arm", "Turret"}
    arm.click(view.canvas, arm.on_screen(arm.position("Upper arm"), view), keys=SHIFT)
    assert arm.selected_names() == {"Turret"}
    arm.click(view.canvas, arm.on_screen([0, 0, 2], view))
    assert not arm.selected_names(), "the stage is unselectable"


def test_a_box_selects_all_that_it_touches(arm):
    arm.keys("1")
    arm.drag(arm.bench.working.canvas, arm.on_screen([1.5, 0.2, 0]), arm.on_screen([3.5, 0.1, 0]))
    assert arm.selected_names() == {"Drum 2", "Drum 3"}


@pytest.mark.parametrize(
    "entry", ["Empty", "Camera", "Ambient Light", "Directional Light", "Point Light", "Spot Light"]
)
def test_what_has_no_shape_is_picked_by_its_icon(empty, entry):
    empty.menu("Add", entry)
    (node,) = empty.editor.selection
    empty.keys("Ctrl+Shift+A")
    icons = empty.bench.working.picker().icons
    empty.click(empty.bench.working.canvas, empty.on_screen(icons.ends[-1].mean(0)))
    assert empty.editor.selection == (node,)


def test_orbit_pan_and_dolly_leave_the_project_alone(cube):
    view, project = cube.bench.working, cube.editor.project
    start = view.orbit
    cube.drag(view.canvas, (100, 100), (200, 100), keys=ALT)
    assert view.orbit.distance == start.distance
    assert not np.allclose(view.orbit.matrix, start.matrix)
    before = cube.on_screen([0, 0, 0])
    cube.drag(view.canvas, (100, 100), (130, 80), button=MIDDLE, keys=ALT)
    np.testing.assert_allclose(cube.on_screen([0, 0, 0]) - before, [30, -20], atol=1e-6)
    cube.drag(view.canvas, (100, 100), (200, 100), button=RIGHT, keys=ALT)
    nearer = view.orbit.distance
    turn_wheel(cube, view.canvas, 2)
    assert view.orbit.distance < nearer < start.distance
    assert cube.editor.project is project


def test_a_wide_title_opens_whole(start, tmp_path):
    (tmp_path / "title.tween").write_text('OBJECT title TEXT "TWEENERY PRESENTS"\n')
    driver = start(str(tmp_path / "title.tween"))
    viewpoint = driver.bench.working.viewpoint()
    pixels = viewpoint.to_pixels(driver.editor.frame.vertices(0))
    assert ((pixels > 0) & (pixels < viewpoint.size)).all()


def test_framing_and_the_flat_views(cube):
    view = cube.bench.working
    cube.type_into(cube.line("Position").fields[0], "50")
    cube.keys("F", "3")
    assert not view.viewpoint().is_perspective
    np.testing.assert_allclose(view.viewpoint().forward, [0, -1, 0], atol=1e-12)
    np.testing.assert_allclose(cube.on_screen([50, 0, 0]), np.divide(view.canvas.picture_size, 2))
    cube.click(view.canvas, (view.canvas.width() - 18, AxisWidget.ARM + 18))
    np.testing.assert_allclose(view.viewpoint().forward, [-1, 0, 0], atol=1e-12)
    cube.drag(view.canvas, (100, 100), (130, 120), button=MIDDLE)
    assert view.viewpoint().is_perspective


@pytest.mark.parametrize("side", ["4", "1"])
def test_camera_from_this_view(arm, side):
    arm.keys(side, "C")
    ours, theirs = arm.bench.animation.viewpoint(), arm.bench.working.viewpoint()
    np.testing.assert_allclose(ours.matrix, theirs.matrix, atol=1e-9)
    assert ours.is_perspective == theirs.is_perspective


def test_the_lock_keeps_the_camera_still(arm):
    canvas, project = arm.bench.animation.canvas, arm.editor.project
    arm.button("view.lock")
    arm.drag(canvas, (100, 250), (200, 250), keys=ALT)
    turn_wheel(arm, canvas, 1)
    assert arm.editor.project is project


def test_a_run_of_the_wheel_is_one_step_and_can_be_keyed_at_once(arm):
    before = arm.position("Camera")
    turn_wheel(arm, arm.bench.animation.canvas, 2)
    nearer = arm.position("Camera")
    assert np.linalg.norm(nearer) < np.linalg.norm(before)
    arm.keys("K", "Right", "Left")
    np.testing.assert_allclose(arm.position("Camera"), nearer)
    arm.keys("Ctrl+Z")
    np.testing.assert_allclose(arm.position("Camera"), before)


def test_navigating_without_a_camera_adds_one(cube):
    seen = cube.bench.animation.viewpoint().eye
    cube.drag(cube.bench.animation.canvas, (100, 250), (200, 250), keys=ALT)
    assert np.linalg.norm(cube.position("Camera")) == pytest.approx(np.linalg.norm(seen))
    assert not np.allclose(cube.position("Camera"), seen)


def test_each_view_has_its_own_style(cube):
    def pictures():
        return [view.canvas.grab().toImage() for view in (cube.bench.working, cube.bench.animation)]

    cube.wait_until(lambda: cube.bench.working.is_settled)
    before = pictures()
    menu = cube.window.commands.submenus["animation"]
    menu.popup(QPoint())
    cube.pick(menu, "Wireframe")
    after = pictures()
    assert (after[0] == before[0], after[1] == before[1]) == (True, False)


def test_an_idle_editor_draws_nothing(cube):
    views = cube.bench.working, cube.bench.animation
    cube.wait_until(lambda: all(view.is_settled for view in views))
    cube.settle()
    drawn = [view.pictures_drawn for view in views]
    cube.move(views[0].canvas, cube.on_screen([0.5, 0, 0]))
    cube.wait(0.6)
    assert [view.pictures_drawn for view in views] == drawn
