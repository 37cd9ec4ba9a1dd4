from dataclasses import replace

import numpy as np
import pytest
import trimesh
from PySide6.QtTest import QTest

import tweenery
from tests.core.modelling.watertight import solid
from tests.driver import CONTROL, SHIFT
from tweenery import modelling
from tweenery.edit.building import recipe_of
from tweenery.edit.tree import change_nodes
from tweenery.modelling import fonts


def shape(driver):
    return driver.editor.shot.nodes.model(driver.editor.active)


def click_at(driver, *places, **keys):
    for place in places:
        driver.click(driver.bench.working.canvas, driver.on_screen((*place, 0)), **keys)


def press(driver, title):
    lines = driver.window.node_panel.lines.values()
    button = next(field for line in lines for field in line.fields if field.property("text") == title)
    driver.window.node_panel.ensureWidgetVisible(button)
    driver.click(button)


def type_words(driver, words):
    driver.window.node_panel.start_typing(("words", driver.editor.active))
    QTest.keyClicks(driver.window.focusWidget(), words)


@pytest.mark.parametrize("name", ["Sphere", "Cylinder", "Cone", "Torus", "Capsule"])
def test_a_parameter_is_live_undoable_and_saved(empty, tmp_path, name):
    empty.menu("Add", name)
    empty.keys("S")
    before, old, field = empty.editor.project, shape(empty), empty.line("Radius").fields[0]
    empty.drag(field, (10, 8), (60, 8), release=False)
    assert solid(shape(empty).mesh).volume > solid(old.mesh).volume
    empty.release(field, (60, 8))
    after = empty.editor.project
    assert (after.clips, after.materials) == (before.clips, before.materials)
    tweenery.save(after, tmp_path / "solid.tweenery")
    assert tweenery.load(tmp_path / "solid.tweenery") == after
    assert (
        recipe_of(tweenery.load(tmp_path / "solid.tweenery").shots[0].nodes.models[0]) == shape(empty).recipe
    )
    empty.keys("Ctrl+Z")
    assert empty.editor.project == before


def test_a_new_primitive_is_large_enough_to_see_and_shows_its_parameters(cube):
    cube.keys("F")
    bar = cube.window.node_panel.verticalScrollBar()
    for _ in range(8):
        cube.wheel(cube.bench.working.canvas, 1)
        bar.setValue(bar.maximum())
        cube.menu("Add", "Sphere")
        assert 1 / 12 <= 2 * shape(cube).recipe.radius / cube.bench.working.orbit.height <= 1 / 2
        lines = {line.row.label: line for line in cube.window.node_panel.lines.values()}
        assert not any(lines[label].visibleRegion().isEmpty() for label in ("Position", "Scale", "Radius"))
        assert lines["Position"].y() < lines["Radius"].y()


def test_an_unnamed_node_shows_what_the_outliner_calls_it(cube):
    cube.editor.change("Unname", change_nodes, cube.editor.selection, lambda node: replace(node, name=""))
    field = cube.line("Name").fields[0]
    assert (field.text(), field.placeholderText()) == ("", "(Cube)")


def test_another_mesh_ends_the_parameters(cube):
    old = shape(cube)
    painted = replace(old.mesh.surfaces[0], colours=np.ones((24, 4), np.float32))
    assert recipe_of(replace(old, mesh=replace(old.mesh, surfaces=(painted,)))) is None
    assert recipe_of(replace(old, materials=(99,))) == old.recipe is not None


def test_an_outline_is_drawn_extruded_and_changed(empty):
    empty.menu("Add", "Draw Outline")
    empty.keys("X")
    click_at(empty, (0, 0), (2, 2), (2, 0), (0, 2))
    empty.keys("Return")
    assert "crosses or touches itself at (1, 1)" in empty.window.notice.text.text()
    empty.keys("Backspace", "Backspace", "Ctrl+Z", "Backspace", "Backspace")
    click_at(empty, (2, 0), (2, 2), (0, 2), (0, 0))
    empty.type_into(empty.line("Depth").fields[0], "1")
    assert solid(shape(empty).mesh).volume == pytest.approx(4)
    assert empty.position("Extrusion") == pytest.approx([1, 1, 0])
    press(empty, "Edit Points")
    empty.drag(empty.bench.working.canvas, empty.on_screen((2, 0, 0)), empty.on_screen((1, 0, 0)))
    assert solid(shape(empty).mesh).volume == pytest.approx(3)
    click_at(empty, (1, 0), keys=CONTROL)
    assert solid(shape(empty).mesh).volume == pytest.approx(2)
    click_at(empty, (1, 1), keys=SHIFT)
    assert shape(empty).recipe.smooth == (False, True, False, False)
    empty.keys("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert solid(shape(empty).mesh).volume == pytest.approx(4)


def test_an_outline_is_revolved(empty):
    empty.button("tool.outline")
    empty.choose(empty.line("Solid").fields[0], "Revolved, like a vase")
    click_at(empty, (0.02, 0), (1, 0.02), (0.02, 2))
    press(empty, "Revolve")
    assert solid(shape(empty).mesh).volume == pytest.approx(2 * np.pi / 3, 0.06)
    assert solid(shape(empty).mesh).euler_number == 2


def test_text_follows_the_typing_in_one_undo_step(empty):
    empty.menu("Add", "Text")
    before = empty.editor.project
    QTest.keyClicks(empty.window.focusWidget(), "was")
    assert shape(empty).recipe.words == "was"
    empty.keys("Shift+Return", "8", "Return")
    assert (shape(empty).recipe.words, solid(shape(empty).mesh).body_count) == ("was\n8", 4)
    empty.keys("Ctrl+Z")
    type_words(empty, "no")
    empty.keys("Escape")
    assert empty.editor.project == before
    assert empty.window.node_panel.lines["words", empty.editor.active].y() < empty.line("Position").y()


def test_letters_keep_their_nodes_and_keys(empty):
    empty.menu("Add", "Text")
    empty.keys("Return")
    whole = empty.editor.frame.bounds()
    empty.click(empty.line("Node per letter").fields[0], (6, 8))
    assert empty.editor.frame.bounds() == pytest.approx(whole, abs=1e-3)
    empty.type_into(empty.line("Roughness").fields[0], "0.25")
    assert [material.roughness for material in empty.editor.project.materials.values()] == [0.25]
    empty.select("x")
    empty.keys("S")
    letter, clips = empty.node("x"), empty.editor.project.clips
    press(empty, "Edit the Text")
    type_words(empty, "Relax")
    empty.keys("Return")
    assert empty.editor.shot.nodes.names == ("Text", *"Relax")
    assert (empty.node("x"), empty.editor.project.clips) == (letter, clips)
    assert (np.diff([empty.position(name)[0] for name in "Relax"]) > 0).all()
    empty.click(empty.line("Node per letter").fields[0], (6, 8))
    assert (empty.editor.shot.nodes.names, shape(empty).recipe.words) == (("Text",), "Relax")


def test_a_project_opens_whole_without_its_font(empty, start, tmp_path, monkeypatch):
    empty.menu("Add", "Text")
    empty.keys("Return")
    tweenery.save(project := empty.editor.project, path := tmp_path / "title.tweenery")
    monkeypatch.setattr(fonts, "_folders", tuple)
    other = start(str(path))
    other.select("Text")
    assert other.line("Font").fields[0].currentText().endswith("(missing)")
    other.type_into(other.line("Depth").fields[0], "3")
    assert "installed" in other.window.notice.text.text()
    assert other.editor.project == project


def test_text_and_swept_outlines_cut_a_cube():
    slab = modelling.cube(4)
    for tool in modelling.text("B8&", depth=0.5), modelling.revolve([(0, 0), (0.4, 0), (0, 1)]):
        left = modelling.combine("cut", slab, (tool, np.eye(4))).mesh
        found = trimesh.Trimesh(np.concatenate([part.positions for part in left.surfaces]), left.faces)
        assert found.is_volume
        assert found.volume == pytest.approx(64 - solid(tool).volume, abs=1e-4)
