import numpy as np
import pytest
from PySide6.QtGui import QColor

from tests.driver import CONTROL, SHIFT
from tweenery.modelling import face_colours
from tweenery.spatial.colours import to_hex
from tweenery_app.controllers.paint_box import NO_PAINT, PALETTE

RED, GREEN, BLUE = PALETTE[0], PALETTE[4], PALETTE[7]
FRONT, RIGHT = (0.2, 0.1, 0.5), (0.5, 0.1, 0.2)


def mesh_of(driver, name):
    return driver.editor.shot.nodes.model(driver.node(name)).mesh


def paints(driver, name="Cube", side="outside"):
    """By colour, the middles of the faces that have it."""
    mesh = mesh_of(driver, name)
    middles = mesh.surfaces[0].positions[mesh.faces].mean(1)
    codes = np.array([to_hex(row[:3]) if row[3] else "" for row in face_colours(mesh, side)])
    return {code: middles[codes == code] for code in set(codes.tolist()) - {""}}


def counts(driver, name="Cube", side="outside"):
    return {code: len(middles) for code, middles in paints(driver, name, side).items()}


def click_at(driver, point, **options):
    driver.click(driver.bench.working.canvas, driver.on_screen(point), **options)


def drag(driver, *points, **options):
    driver.drag(driver.bench.working.canvas, *map(driver.on_screen, points), **options)


def use(driver, method):
    line = driver.line_in("Node", "paint method")
    driver.click(next(button for button in line.fields if button.text() == method))


def dip(driver, code, row="Palette"):
    line = driver.line(row)
    driver.click(line.fields[0], line.fields[0].box(line.row.codes.index(code)).center().toPoint())


def strongest_channel(driver, point):
    pixel = QColor(driver.bench.working.canvas.grab().toImage().pixel(*driver.on_screen(point).astype(int)))
    return "rgb"[np.argmax(pixel.getRgb()[:3])]


@pytest.fixture
def painting(cube):
    cube.keys("1", "A")
    cube.button("tool.paint")
    return cube


@pytest.fixture
def ball(empty):
    empty.menu("Add", "Sphere")
    empty.keys("1", "A")
    empty.menu("Model", "Paint")
    use(empty, "Brush")
    return empty


def test_a_click_paints_a_whole_side_and_shift_or_the_crossed_swatch_takes_it_off(painting):
    dip(painting, GREEN)
    click_at(painting, FRONT)
    assert paints(painting)[GREEN][:, 2].tolist() == [0.5, 0.5]
    assert (strongest_channel(painting, (-0.3, -0.3, 0.5)), counts(painting, side="inside")) == ("g", {})
    click_at(painting, FRONT, keys=SHIFT)
    assert counts(painting) == {}
    painting.keys("Ctrl+Z")
    assert counts(painting) == {GREEN: 2}
    dip(painting, NO_PAINT)
    click_at(painting, FRONT)
    assert counts(painting) == {}


def test_a_click_beside_the_shapes_makes_no_step(painting):
    click_at(painting, (0.6, 0.6, 0))
    assert (painting.editor.document.undo_name, painting.editor.document.in_gesture) == ("Add Cube", False)


def test_a_fill_stops_at_other_colours_and_if_asked_at_edges(painting):
    click_at(painting, FRONT)
    use(painting, "Fill")
    dip(painting, GREEN)
    painting.keys("2")
    click_at(painting, RIGHT)
    assert counts(painting) == {RED: 2, GREEN: 10}
    painting.click(painting.line("To edges").fields[0], (6, 8))
    dip(painting, BLUE)
    click_at(painting, RIGHT)
    assert counts(painting) == {RED: 2, GREEN: 8, BLUE: 2}


def test_a_stroke_is_one_step_takes_only_what_is_seen_and_esc_calls_it_off(ball):
    before = ball.editor.project
    drag(ball, (-0.3, 0, 0), (0.3, 0, 0))
    x, y, z = paints(ball, "Sphere")[RED].T
    assert (x.min() < -0.3, x.max() > 0.3, np.abs(y).max() < 0.15, z.min() > 0) == (True,) * 4
    ball.keys("Ctrl+Z")
    assert ball.editor.project == before
    drag(ball, (-0.3, 0, 0), (0.3, 0, 0), release=False)
    assert counts(ball, "Sphere")
    ball.keys("Esc")
    ball.release(ball.bench.working.canvas)
    assert ball.editor.project == before


def test_deleting_the_shape_in_mid_stroke_does_no_harm(ball):
    drag(ball, (-0.3, 0, 0), (0, 0, 0), release=False)
    ball.keys("Delete")
    ball.move(ball.bench.working.canvas, ball.on_screen((0.3, 0, 0)))
    ball.release(ball.bench.working.canvas)
    assert (len(ball.editor.shot.nodes), ball.editor.document.in_gesture) == (0, False)


def test_a_mirrored_stroke_paints_both_halves_alike(ball):
    ball.choose(ball.line("Mirror").fields[0], "Left and right (X)")
    drag(ball, (0.2, 0.2, 0), (0.3, -0.1, 0))
    x = paints(ball, "Sphere")[RED][:, 0]
    assert (x > 0.05).sum() == (x < -0.05).sum() == len(x) / 2


def test_the_inside_is_painted_as_seen_or_by_choice_and_its_removal_is_for_one_node(empty):
    empty.menu("Add", "Plane")
    empty.keys("Ctrl+D", "A")
    empty.bench.working.look_from((0, -1, 0))
    empty.type_into(empty.line("Position").fields[1], "-0.1")
    empty.button("tool.paint")
    spot = (0.1, 0, 0.2)
    click_at(empty, spot)
    assert (counts(empty, "Plane 2", "inside"), counts(empty, "Plane 2")) == ({RED: 2}, {})
    assert (counts(empty, "Plane", "inside"), strongest_channel(empty, spot)) == ({}, "r")
    empty.click(empty.line("Hide backs").fields[0], (6, 8))
    dip(empty, GREEN)
    empty.choose(empty.line("Side").fields[0], "Both")
    click_at(empty, spot)
    assert counts(empty, "Plane", "inside") == counts(empty, "Plane") == {GREEN: 2}
    assert strongest_channel(empty, spot) == "g"


def test_rgb_hsv_hex_and_the_picker_agree(painting):
    painting.type_into(painting.line("Hex").fields[0], " F80 ")
    assert [field.text() for field in painting.line("RGB").fields] == ["255", "136", "0"]
    assert [field.text() for field in painting.line("HSV").fields] == ["32", "100", "100"]
    painting.type_into(painting.line("HSV").fields[0], "240")
    painting.type_into(painting.line("RGB").fields[1], "255")
    assert painting.line("Hex").fields[0].text() == "#00ffff"
    shades = painting.line("Mix").fields[0]
    painting.drag(shades, (20, 20), (-5, -5))
    assert [field.text() for field in painting.line("HSV").fields] == ["180", "0", "100"]
    refusals = []
    painting.editor.refused.connect(refusals.append)
    painting.type_into(painting.line("Hex").fields[0], "mauve")
    assert "“mauve” is not a colour" in refusals[0]
    click_at(painting, FRONT)
    assert counts(painting) == {"#ffffff": 2}


def test_a_material_is_mixed_in_the_same_picker_and_cancel_takes_it_back(cube):
    def mix(picker):
        code = picker.form.lines["hex"].fields[0]
        cube.type_into(code, "f80")
        cube.type_into(code, "mauve")
        (material,) = cube.editor.project.materials.values()
        seen.extend([to_hex(material.base_colour), picker.form.verticalScrollBar().maximum()])
        picker.reject()

    seen, before = [], cube.editor.project
    cube.when_asked(mix)
    cube.click(cube.line("Base colour").fields[0])
    assert seen == ["#ff8800", 0]
    assert cube.editor.project is before


def test_the_eyedropper_and_the_recent_colours_bring_a_colour_back(painting, start):
    for code in GREEN, BLUE:
        dip(painting, code)
        click_at(painting, FRONT)
    dip(painting, GREEN, "Recent")
    assert painting.line("Hex").fields[0].text() == GREEN
    click_at(painting, FRONT, keys=CONTROL)
    assert painting.line("Hex").fields[0].text() == BLUE
    use(painting, "Pick")
    painting.keys("2")
    for _ in "pick", "paint":
        click_at(painting, RIGHT)
    grey = to_hex(next(iter(painting.editor.project.materials.values())).base_colour)
    assert counts(painting) == {BLUE: 2, grey: 2}
    again = start()
    again.button("tool.paint")
    assert list(again.line("Recent").row.codes) == [grey, BLUE, GREEN]


def test_a_material_gets_an_inside_colour_that_can_be_keyed(cube):
    cube.click(cube.line("Own inside").fields[0], (6, 8))
    cube.click(cube.line("Inside colour").keys[0])
    keyed = {address.property for clip in cube.editor.project.clips.values() for address in clip.tracks}
    assert keyed == {"inside_colour"}
    cube.click(cube.line("Own inside").fields[0], (6, 8))
    cube.scrub(5)
    assert "Inside colour" not in [line.row.label for line in cube.window.node_panel.lines.values()]


def test_the_panel_scrolls_up_to_the_paint_settings(cube):
    bar = cube.window.node_panel.verticalScrollBar()
    cube.line("Roughness")
    assert bar.value() > 0
    cube.button("tool.paint")
    assert bar.value() == 0
