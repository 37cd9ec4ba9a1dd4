import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QLineEdit

import tweenery
from tests.core.modelling.test_warping import open_edges, volume
from tests.driver import CONTROL, press_button
from tweenery.edit.cage import Knob
from tweenery.evaluate.evaluator import Evaluator
from tweenery.spatial import transforms
from tweenery_app.controllers.deforming import Deforming
from tweenery_widgets.viewport.cage_drawing import KnobDrawing, Mark
from tweenery_widgets.viewport.gizmo import Handle, Part


def deforming(driver):
    return next(mode for mode in driver.bench.modes if isinstance(mode, Deforming))


def mesh_of(driver):
    return driver.editor.shot.nodes.model(driver.editor.active).mesh


def bounds(driver):
    return driver.editor.frame.bounds([driver.editor.active])


def drag_knob(driver, knob, value, **how):
    """Along its track, to where it has a value."""
    cage = deforming(driver).cage()
    place, values = cage.clay.place(driver.editor.frame), np.linspace(getattr(cage, knob), value, 5)
    points = [cage.changed(**{knob.value: each}).knob(knob) for each in values]
    driver.drag(driver.bench.working.canvas, *driver.on_screen(transforms.apply(place, points)), **how)


def drag_in_world(driver, start, end, **how):
    driver.drag(driver.bench.working.canvas, *driver.on_screen(np.array([start, end])), **how)


def name_it(driver, name):
    def answer(dialog):
        dialog.findChild(QLineEdit).setText(name)
        press_button(dialog, "OK")

    driver.when_asked(answer)


def press(driver, title):
    lines = (line for line in driver.window.node_panel.lines.values() if hasattr(line.row, "commands"))
    driver.click(next(field for line in lines for field in line.fields if field.text() == title))


def save_as(driver, name):
    name_it(driver, name)
    press(driver, "Save as Shape…")


def shape_menu(driver, name, entry):
    driver.click(driver.line(name).buttons[0])
    driver.pick(QApplication.activePopupWidget(), entry)


def look(driver, side="front"):
    driver.window.commands[f"view.{side}"].trigger()
    driver.keys("F")
    driver.wheel(driver.bench.working.canvas, -3)


@pytest.fixture
def post(cube):
    """The cube scaled to 0.4 by 2 by 0.4, seen from the front, in the Bend and Warp tool."""
    for field, text in zip(cube.line("Scale").fields, ("0.4", "2", "0.4"), strict=True):
        cube.type_into(field, text)
    look(cube)
    cube.button("tool.deform")
    return cube


def test_dragging_the_ball_bends_live_in_a_round_arc_as_one_step(post):
    before = post.editor.project
    drag_knob(post, Knob.AMOUNT, 90, release=False)
    assert bounds(post)[1, 0] > 1
    post.keys("Esc")
    post.release(post.bench.working.canvas)
    assert post.editor.project is before
    drag_knob(post, Knob.AMOUNT, 92, keys=CONTROL)
    radius = 4 / np.pi
    assert bounds(post)[1] == pytest.approx((radius, radius - 0.8, 0.2), abs=1e-4)
    assert post.line("Angle").row.values == [90]
    assert post.line("Form").row.text == "Bent, and not saved as a shape"
    post.keys("Ctrl+Z")
    assert post.editor.project is before
    assert post.line("Angle").row.values == [0]


def test_a_warp_stays_adjustable_through_undo_until_another_is_started(post):
    post.type_into(post.line("Angle").fields[0], "45")
    post.type_into(post.line("Angle").fields[0], "90")
    drag_knob(post, Knob.START, 50, keys=CONTROL)
    assert bounds(post)[1, :2] == pytest.approx((2 / np.pi, 2 / np.pi + 0.2), abs=1e-4)
    post.keys("Ctrl+Z", "Ctrl+Z")
    assert (post.line("Angle").row.values, post.line("Limits").row.values) == ([45], [0, 100])
    bent = mesh_of(post)
    press(post, "Start Another Bend")
    assert (post.line("Angle").row.values, mesh_of(post)) == ([0], bent)
    press(post, "Revert")
    assert np.ptp(bounds(post), axis=0) == pytest.approx((0.4, 2, 0.4))


def test_dragging_a_number_is_one_step(post):
    before, field = post.editor.project, post.line("Angle").fields[0]
    post.drag(field, (20, 8), (120, 8))
    assert mesh_of(post).is_bent
    post.keys("Ctrl+Z")
    assert post.editor.project is before


@pytest.mark.parametrize(("kind", "factor", "grown"), [("Taper", 2, 7 / 3), ("Stretch", 0.5, 0.5)])
def test_taper_and_stretch_by_their_balls(post, kind, factor, grown):
    post.choose(post.line("Warp").fields[0], kind)
    drag_knob(post, Knob.AMOUNT, factor, keys=CONTROL)
    assert volume(mesh_of(post)) == pytest.approx(grown, rel=1e-3)


def test_a_twist_follows_the_mouse_round_its_ring_or_rolls_edge_on(post):
    post.choose(post.line("Warp").fields[0], "Twist")
    ball = deforming(post).cage().knob(Knob.AMOUNT)
    drag_in_world(post, ball, ball + np.array([ball[2] * np.pi / 2, 0, 0]), keys=CONTROL)
    assert post.line("Angle").row.values == [90]
    look(post, "top")
    drag_knob(post, Knob.AMOUNT, 405, keys=CONTROL)
    assert post.line("Angle").row.values == [405]


def test_the_diamond_shifts_the_spine(post):
    post.choose(post.line("Warp").fields[0], "Taper")
    post.type_into(post.line("Factor").fields[0], "2")
    drag_in_world(post, (0, -1, 0), (0.2, -0.8, 0))
    assert bounds(post)[:, 0] == pytest.approx((-0.6, 0.2), abs=0.02)


def test_a_mirrored_pull_with_a_chosen_radius_leaves_a_copy_alone(cube):
    cube.keys("Ctrl+D")
    copy = cube.editor.active
    cube.type_into(cube.line("Position").fields[2], "2")
    look(cube)
    cube.button("tool.pull")
    cube.type_into(cube.line("Radius").fields[0], "0.1")
    at = cube.on_screen((0.3, 0.45, 2.5))
    cube.drag(cube.bench.working.canvas, at, at + np.array([100, 0]), keys=CONTROL)
    assert cube.line("Radius").row.values == pytest.approx([0.2])
    cube.choose(cube.line("Mirror").fields[0], "Across X")
    drag_in_world(cube, (0.3, 0.45, 2.5), (0.3, 0.85, 2.5))
    assert (cube.editor.document.undo_name, cube.editor.active) == ("Pull", copy)
    x, y, _ = mesh_of(cube).surfaces[0].positions.T
    assert [y[x > 0].max(), y[x < 0].max()] == pytest.approx([0.85, 0.85], abs=0.04)
    assert y[np.abs(x) < 0.09].max() == 0.5
    assert not cube.editor.shot.nodes.model(cube.node("Cube")).mesh.is_bent


def test_shapes_are_edited_renamed_and_deleted_from_the_panel(post):
    post.choose(post.line("Warp").fields[0], "Stretch")
    for name, factor in ("Short", "0.5"), ("Tall", "2"):
        post.type_into(post.line("Factor").fields[0], factor)
        save_as(post, name)
    shape_menu(post, "Tall", "Edit Shape")
    assert post.line("Form").row.text == "Editing “Tall”"
    post.type_into(post.line("Factor").fields[0], "1.5")
    post.menu("Model", "Update Shape")
    assert bounds(post)[1, 1] == pytest.approx(1)
    post.type_into(post.line("Tall").fields[0], "1")
    name_it(post, "Giant")
    shape_menu(post, "Tall", "Rename…")
    shape_menu(post, "Short", "Delete")
    assert mesh_of(post).morph_names == ("Giant",)
    assert bounds(post)[1, 1] == pytest.approx(5)
    assert "Giant" in [line.row.label for line in pose_lines(post)]


def pose_lines(driver):
    driver.open_tab("Pose")
    return driver.window.docks["Pose"].widget().lines.values()


def test_an_only_shape_is_keyed_under_its_name(post):
    drag_knob(post, Knob.AMOUNT, 40)
    save_as(post, "Bow")
    post.keys("Esc")
    post.click(post.line("Bow").keys[0])
    assert post.key_frames("Bow") == [0]


def test_a_caption_stays_in_view_when_its_knob_is_at_the_top(post):
    picture = QImage(200, 60, QImage.Format.Format_ARGB32)
    picture.fill(0)
    with QPainter(picture) as painter:
        KnobDrawing(np.array([20.0, 10.0]), Mark.BALL, "white", "Bend 0°").paint(painter)
    covered = [picture.pixelColor(50, y).alpha() > 0 for y in range(60)]
    assert (covered[0], any(covered), covered[-1]) == (False, True, False)


def test_a_boolean_says_that_it_keeps_a_bent_form(post):
    post.type_into(post.line("Angle").fields[0], "20")
    save_as(post, "Lean")
    post.type_into(post.line("Angle").fields[0], "-20")
    post.menu("Add", "Sphere")
    post.select("Cube")
    post.select("Sphere", keys=CONTROL)
    heard = post.when_asked("Join")
    post.button("solid.join")
    assert "becomes its base form" in heard[0]
    assert (mesh_of(post).is_bent, mesh_of(post).morph_names) == (False, ("Lean",))


def test_a_creature_is_built_bent_into_a_second_shape_and_keyed(empty, tmp_path):
    driver, canvas = empty, empty.bench.working.canvas
    driver.menu("Add", "Sphere")
    look(driver)
    driver.wheel(canvas, -3)
    for primitive, offset in ("Sphere", 0.7), ("Cube", -0.8):
        driver.menu("Add", primitive)
        driver.keys("W")
        start = driver.handle(Handle(Part.ARROW, 0)).mean(0)
        place = driver.position(*driver.selected_names())
        driver.drag(canvas, start, start + driver.on_screen((offset, 0, 0)) - driver.on_screen(place))
        tool = next(iter(driver.selected_names()))
        driver.select("Sphere")
        driver.select(tool, keys=CONTROL)
        driver.button("solid.join")
    assert driver.editor.shot.nodes.names == ("Sphere",)

    look(driver)
    driver.button("tool.pull")
    nose = bounds(driver)[1] * (1, 0, 0) - (0.08, 0, 0)
    drag_in_world(driver, nose, nose + np.array([0.3, 0, 0]))
    press(driver, "Keep as Base")
    lying, bulk = bounds(driver), volume(mesh_of(driver))

    driver.button("tool.deform")
    drag_knob(driver, Knob.START, 30)
    drag_knob(driver, Knob.AMOUNT, 60)
    rearing = bounds(driver)
    assert rearing[1, 1] > lying[1, 1] + 0.3
    save_as(driver, "Rear")
    assert bounds(driver) == pytest.approx(lying, abs=1e-5)
    assert volume(mesh_of(driver)) == pytest.approx(bulk, rel=1e-5)
    assert not len(open_edges(mesh_of(driver)))

    driver.keys("Return")
    driver.click(driver.line("Rear").keys[0])
    driver.scrub(20)
    driver.type_into(driver.line("Rear").fields[0], "1")
    driver.click(driver.line("Rear").keys[0])
    driver.when_asked_for_file(tmp_path / "creature.tweenery")
    driver.keys("Ctrl+S")
    evaluator = Evaluator(tweenery.load(tmp_path / "creature.tweenery"))
    first, middle, last = (evaluator.at(frame / 24) for frame in (0, 10, 20))
    assert first.bounds() == pytest.approx(lying, abs=1e-5)
    assert last.bounds() == pytest.approx(rearing, abs=1e-5)
    assert middle.vertices(0) == pytest.approx((first.vertices(0) + last.vertices(0)) / 2, abs=1e-5)
