import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QProgressBar

from tests.driver import SHIFT, press_button
from tweenery_app.waiting import wait_with_progress
from tweenery_widgets.viewport.decorations import RubberBand

CHAIN = (0, -0.45, 0), (0, 0, 0), (0, 0.45, 0)
PIXEL = 0.01


def click_at(driver, *points, **options):
    for point in points:
        driver.click(driver.bench.working.canvas, driver.on_screen(point), **options)


def parent_of(driver, name):
    nodes = driver.editor.shot.nodes
    return nodes[nodes[driver.node(name)].parent].name


@pytest.fixture
def drawing(cube):
    """A chain of three joints up the cube, seen from the front, with the tool still on."""
    cube.keys("1", "A")
    cube.menu("Character", "Draw Joints")
    click_at(cube, *CHAIN)
    return cube


def test_a_click_lands_in_the_middle_of_a_shape_and_with_shift_or_beside_it_at_the_last_depth(cube):
    cube.type_into(cube.line("Position").fields[2], "3")
    cube.keys("1", "A", "N")
    click_at(cube, (0.2, 0.1, 0), (0.58, 0, 0))
    cube.keys("2", "A")
    click_at(cube, (0, -0.3, 3.2), keys=SHIFT)
    found = [cube.position(name) for name in ("Joint", "Joint 2", "Joint 3")]
    assert_allclose(found, [(0.2, 0.1, 3), (0.58, 0, 3), (0.58, -0.3, 3.2)], atol=PIXEL)


def test_undo_steps_back_along_the_chain_and_a_click_on_a_joint_branches(drawing):
    drawing.keys("Ctrl+Z")
    click_at(drawing, (0.3, 0.3, 0), CHAIN[0], (0.3, -0.3, 0))
    assert (parent_of(drawing, "Joint 3"), parent_of(drawing, "Limb A")) == ("Joint 2", "Joint")
    drawing.menu("Character", "Mirror Joints")
    assert_allclose(drawing.position("Right Limb A"), (-0.3, -0.3, 0), atol=2 * PIXEL)


@pytest.mark.parametrize("key", ["Esc", "Return"])
def test_a_rubber_band_follows_the_mouse_until_the_drawing_ends(drawing, key):
    def bands():
        return [sign for sign in drawing.bench.working.canvas._decorations() if isinstance(sign, RubberBand)]

    drawing.move(drawing.bench.working.canvas, (40, 90))
    assert_allclose([bands()[0].start, bands()[0].end], [drawing.on_screen(CHAIN[2]), (40, 90)], atol=1)
    drawing.keys(key)
    click_at(drawing, (-0.35, -0.3, 0))
    assert (bands(), drawing.selected_names(), drawing.editor.tools.tool) == ([], {"Cube"}, "move")


def test_dragging_a_joint_leaves_its_children(drawing):
    drawing.drag(drawing.bench.working.canvas, drawing.on_screen(CHAIN[1]), drawing.on_screen((0.2, 0, 0)))
    assert_allclose(
        [drawing.position("Joint 2"), drawing.position("Joint 3")], [(0.2, 0, 0), CHAIN[2]], atol=PIXEL
    )
    assert drawing.editor.document.undo_name == "Move Joint"


def test_a_cube_is_bound_bent_by_its_bone_and_unbound(drawing):
    drawing.keys("Return", "Q", "Ctrl+B")
    assert "Select the shapes" in drawing.window.notice.text.text()
    click_at(drawing, (0.35, 0.2, 0), keys=SHIFT)
    drawing.keys("Ctrl+B")
    assert "Cut finer" in drawing.window.notice.text.text()
    assert_allclose(drawing.editor.frame.bounds(), [[-0.5] * 3, [0.5] * 3], atol=1e-6)
    drawing.keys("E")
    click_at(drawing, (0, 0.2, 0))
    assert drawing.selected_names() == {"Joint 2"}
    rest = drawing.editor.frame.vertices(0)
    drawing.type_into(drawing.line("Rotation").fields[2], "40")
    travel = np.linalg.norm(drawing.editor.frame.vertices(0) - rest, axis=1)
    assert travel[rest[:, 1] > 0.49].mean() > 0.3 > 0.05 > travel[rest[:, 1] < -0.49].mean()
    drawing.select("Cube")
    drawing.menu("Character", "Recompute Weights")
    drawing.menu("Character", "Unbind")
    assert_allclose(drawing.editor.frame.vertices(0), rest, atol=1e-6)


def test_hidden_bones_are_not_picked_through_the_shape(drawing):
    drawing.keys("Return", "Q")
    drawing.menu("View", "Joint Axes")
    drawing.menu("View", "Bones through Shapes")
    click_at(drawing, (0, -0.3, 0))
    assert drawing.selected_names() == {"Cube"}
    drawing.keys("Shift+J")
    click_at(drawing, (0, -0.3, 0))
    assert drawing.selected_names() == {"Joint"}


def test_a_bare_skeleton_is_picked_in_the_animation_view(empty):
    empty.keys("1", "N")
    click_at(empty, (0, 0, 0), (0, 1, 0), (1, 2, 0))
    empty.keys("Esc")
    view = empty.bench.animation
    empty.click(view.canvas, empty.on_screen((0, 0.4, 0), view))
    assert empty.selected_names() == {"Joint"}


def test_slow_work_shows_its_progress_and_stops_when_cancelled(empty):
    stopped = threading.Event()

    def work(progress):
        try:
            while not stopped.wait(0.01):
                progress(0.4)
        finally:
            stopped.set()

    def cancel():
        dialog = QApplication.activeModalWidget()
        if dialog is not None and any(bar.value() == 40 for bar in dialog.findChildren(QProgressBar)):
            press_button(dialog, "Cancel")

    timer = QTimer(empty.window, interval=10)
    timer.timeout.connect(cancel)
    timer.start()
    assert wait_with_progress(empty.window, "Working…", work) is None
    assert stopped.wait(5)
