import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLineEdit

from tests.core.solids import shape_of, vertices_of
from tests.driver import CONTROL
from tweenery_app.controllers.part_making import PartMaking


def faces(driver):
    selection = next(mode for mode in driver.bench.modes if isinstance(mode, PartMaking)).selection
    return 0 if selection is None else selection.region.sum()


def press(driver, title):
    (button,) = [
        button
        for button in driver.window.node_panel.findChildren(QAbstractButton)
        if button.text() == title and button.isVisible()
    ]
    driver.window.node_panel.ensureWidgetVisible(button)
    driver.click(button)


def colour_at(driver, point):
    return driver.bench.working.canvas.grab().toImage().pixelColor(*driver.on_screen(point).astype(int))


def box_the_cap(driver):
    """The four rings of faces above 60 degrees."""
    driver.drag(
        driver.bench.working.canvas, driver.on_screen((-0.4, 0.52, 0)), driver.on_screen((0.4, 0.42, 0))
    )


@pytest.fixture
def ball(empty):
    """Seen from the front, with the tool on."""
    empty.menu("Add", "Sphere")
    empty.keys("1", "A")
    empty.button("tool.part")
    return empty


def test_clicks_fills_and_growing_select_faces_which_are_highlighted(cube):
    cube.keys("1", "A")
    cube.button("tool.part")
    canvas, point = cube.bench.working.canvas, (0.2, 0.1, 0.5)
    plain, spot = colour_at(cube, point), cube.on_screen(point)
    cube.click(canvas, spot)
    assert faces(cube) == 2
    assert colour_at(cube, point).saturation() > plain.saturation() + 40
    press(cube, "Grow")
    assert faces(cube) == 10
    cube.click(canvas, spot, keys=CONTROL)
    assert faces(cube) == 8
    press(cube, "Clear")
    cube.choose(cube.line("Select by").fields[0], "Fill")
    cube.click(canvas, spot)
    assert faces(cube) == 2
    cube.type_into(cube.line("Fold").fields[0], "100")
    cube.click(canvas, spot)
    assert faces(cube) == 12
    cube.keys("Esc")
    assert (faces(cube), cube.editor.document.undo_name) == (0, "Add Cube")


def test_a_brush_stroke_selects_and_escape_takes_it_back(ball):
    canvas = ball.bench.working.canvas
    ball.choose(ball.line("Select by").fields[0], "Brush")
    ball.drag(canvas, ball.on_screen((-0.2, 0, 0)), ball.on_screen((0.2, 0, 0)))
    assert (first := faces(ball)) > 10
    ball.drag(canvas, ball.on_screen((0, 0.3, 0)), ball.on_screen((0, -0.3, 0)), release=False)
    assert faces(ball) > first
    ball.keys("Esc")
    assert faces(ball) == first


def test_a_part_is_named_picked_by_its_faces_keyed_softened_and_removed(ball):
    def name_it(dialog):
        QTest.keyClicks(field := dialog.findChild(QLineEdit), "Lid")
        QTest.keyClick(field, Qt.Key.Key_Return)

    def heights():
        return vertices_of(ball.editor.frame, ball.node("Sphere"))[:, 1]

    canvas, plain, rest = ball.bench.working.canvas, ball.editor.shot.nodes, heights()
    box_the_cap(ball)
    assert faces(ball) == 48 * 7
    ball.when_asked(name_it)
    ball.keys("Return", "Q")
    assert_allclose(ball.position("Lid"), (0, 0.75**0.5 / 2, 0), atol=1e-6)
    for point, name in ((0, 0, 0.5), "Sphere"), ((0.15, 0.455, 0.1), "Lid"):
        ball.click(canvas, ball.on_screen(point))
        assert ball.selected_names() == {name}
    ball.keys("S")
    ball.scrub(20)
    ball.type_into(ball.line("Position").fields[1], "1.4330127")
    ball.keys("S")
    ball.type_into(ball.line("Soft seam").fields[0], "0")
    ball.scrub(10)
    assert_allclose(heights() - rest, 0.5 * (rest > 0.43), atol=1e-5)
    ball.type_into(ball.line("Soft seam").fields[0], "0.6")
    assert np.all((heights() - rest)[rest > 0] > 0.01)
    press(ball, "Remove Part")
    assert ball.editor.shot.nodes == plain
    ball.keys("Ctrl+Z")
    assert shape_of(ball.editor.project, ball.node("Sphere")).skin.joints[1] == ball.node("Lid")


@pytest.mark.parametrize("tool", ["tool.deform", "tool.pull"])
def test_a_warping_tool_takes_the_shape_of_a_selected_part(ball, tool):
    box_the_cap(ball)
    ball.when_asked(lambda dialog: QTest.keyClick(dialog.findChild(QLineEdit), Qt.Key.Key_Return))
    ball.keys("Return")
    assert ball.selected_names() == {"Part"}
    ball.button(tool)
    assert ball.selected_names() == {"Sphere"}


def test_the_selection_goes_with_its_shape(ball):
    box_the_cap(ball)
    ball.keys("Ctrl+Z")
    assert faces(ball) == 0
