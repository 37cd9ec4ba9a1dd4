from dataclasses import replace

import numpy as np
import pytest

from tests.core.solids import shape_of, volume
from tests.driver import CONTROL, SHIFT
from tweenery.edit.tree import replace_model
from tweenery_widgets.viewport.gizmo import Handle, Part

ON_CUBE, ON_TOOL = (-0.3, -0.3, 0.5), (0.8, 0.8, 1)


def cube_volume(driver):
    return volume(shape_of(driver.editor.project, driver.node("Cube")).mesh)


def is_filled(driver, point):
    """Whether the working view shows a light solid there, and not its dark background."""
    canvas = driver.bench.working.canvas
    return canvas.grab().toImage().pixelColor(*driver.on_screen(point).astype(int)).lightness() > 100


@pytest.fixture
def two(cube):
    """Seen from the front. The second cube holds one corner of the first, and was selected after it."""
    cube.menu("Add", "Cube")
    for field in cube.line("Position").fields:
        cube.type_into(field, "0.5")
    cube.keys("1", "A", "Q")
    cube.click(cube.bench.working.canvas, cube.on_screen(ON_CUBE))
    cube.click(cube.bench.working.canvas, cube.on_screen(ON_TOOL), keys=SHIFT)
    return cube


@pytest.mark.parametrize(("name", "expected"), [("join", 15 / 8), ("cut", 7 / 8), ("intersect", 1 / 8)])
def test_a_button_uses_up_the_solid_that_was_selected_last_in_one_undo_step(two, name, expected):
    before = two.editor.project
    assert "keep “Cube”, which was selected first. Tool: “Cube 2”" in two.window.statusBar().currentMessage()
    two.button(f"solid.{name}")
    assert (two.editor.shot.nodes.names, two.selected_names()) == (("Cube",), {"Cube"})
    assert cube_volume(two) == pytest.approx(expected)
    assert two.line("Model").fields[0].currentText().lower().startswith(name)
    two.keys("Ctrl+Z")
    assert two.editor.project == before


def test_a_kept_tool_stays_selected_and_a_refusal_changes_nothing(two):
    heard = []
    two.editor.refused.connect(heard.append)
    two.editor.advised.connect(heard.append)
    two.menu("Model", "Keep the Tool")
    two.button("solid.cut")
    assert (two.selected_names(), cube_volume(two)) == ({"Cube 2"}, pytest.approx(7 / 8))
    before = two.editor.project
    two.button("solid.cut")
    two.select("Cube")
    two.select("Cube 2", CONTROL)
    two.button("solid.cut")
    assert [text.split()[:4] for text in heard] == [
        ["Cut", "Away", "needs", "two"],
        ["There", "is", "nothing", "to"],
    ]
    assert two.editor.project is before


def test_the_preview_follows_a_drag_and_changes_nothing_until_enter(two):
    canvas, corner, left = two.bench.working.canvas, (0.3, 0.3, 0), (-0.3, 0.3, 0)
    two.type_into(two.line("Scale").fields[2], "3")
    two.button("solid.preview")
    assert (two.selected_names(), is_filled(two, corner), is_filled(two, left)) == ({"Cube 2"}, False, True)
    start = two.handle(Handle(Part.ARROW, 0))[-1]
    end = start + two.on_screen((-1, 0, 0)) - two.on_screen((0, 0, 0))
    two.drag(canvas, start, end, release=False)
    assert (is_filled(two, corner), is_filled(two, left), cube_volume(two)) == (True, False, 1)
    two.release(canvas, end)
    two.keys("Return")
    assert not two.bench.booleans.preview.is_on
    assert (len(two.editor.shot.nodes), cube_volume(two)) == (1, pytest.approx(0.75, abs=0.01))


def test_the_preview_says_why_there_is_no_result_and_ends_with_escape_or_with_its_tool(two):
    preview = two.bench.booleans.preview
    two.button("solid.preview")
    two.choose(two.line("Operation").fields[0], "Intersect")
    two.type_into(two.line("Position").fields[0], "3")
    assert "no space in common" in two.window.node_panel.lines["outcome"].row.text
    two.click(two.bench.working.canvas, two.on_screen(ON_CUBE))
    two.keys("Esc")
    assert (preview.is_on, two.selected_names()) == (False, {"Cube", "Cube 2"})
    two.button("solid.preview")
    two.keys("Delete")
    assert (preview.is_on, two.editor.shot.nodes.names) == (False, ("Cube",))


def test_it_says_first_what_will_happen_to_shapes(two):
    old = shape_of(two.editor.project, two.node("Cube"))
    surface = replace(old.mesh.surfaces[0], morph_positions=np.ones((1, 24, 3), np.float32))
    mesh = replace(old.mesh, surfaces=(surface,), morph_names=("Jump",))
    two.editor.change("Add Shape", replace_model, two.node("Cube"), mesh)
    heard = two.when_asked("Cancel")
    two.button("solid.join")
    assert "“Cube” keeps its shapes (“Jump”)" in heard[0]
    assert len(two.editor.shot.nodes) == 2
    two.when_asked("Join")
    two.button("solid.join")
    assert cube_volume(two) == pytest.approx(15 / 8)
    assert shape_of(two.editor.project, two.node("Cube")).mesh.morph_names == ("Jump",)
