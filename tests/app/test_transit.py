import numpy as np
import pytest

import tweenery
from tests.core import scenes
from tweenery_app import places

TIMES = 0, 0.3, 0.8


def vertices(driver):
    """Of the last shape."""
    frames = driver.editor.evaluator.over(TIMES)
    return np.array([frame.vertices(len(frame.cast.geometry) - 1) for frame in frames])


def parent_name(driver, name):
    nodes = driver.editor.shot.nodes
    return (parent := nodes[driver.node(name)].parent) and nodes[parent].name


@pytest.fixture
def fox(corpus):
    return next(corpus.rglob("Fox.glb"))


def test_a_character_that_is_cut_and_pasted_under_another_parent_poses_as_before(start, fox):
    driver = start(str(fox))
    before = vertices(driver)
    driver.menu("Add", "Empty")
    for label, texts in {"Position": "5 -2 7", "Rotation": "10 50 -30", "Scale": "2 1 0.5"}.items():
        for field, text in zip(driver.line(label).fields, texts.split(), strict=True):
            driver.type_into(field, text)
    driver.select("fox")
    driver.keys("Ctrl+X")
    assert driver.editor.shot.nodes.names == ("Empty",)
    driver.select("Empty")
    driver.keys("Ctrl+Shift+V")
    assert parent_name(driver, "fox") == "Empty"
    assert np.ptp(before, axis=0).max() > 1
    assert vertices(driver) == pytest.approx(before, abs=1e-3)
    assert driver.window.clip.count() == 4


def test_paste_keeps_the_world_or_the_local_transform(cube):
    cube.type_into(cube.line("Position").fields[0], "3")
    cube.keys("Ctrl+C", "Ctrl+Shift+V")
    cube.menu("Edit", "Transit", "Paste Keeps the Local Transform")
    cube.select("Cube")
    cube.button("edit.paste_under")
    assert [parent_name(cube, name) for name in ("Cube 2", "Cube 3")] == ["Cube", "Cube"]
    assert [cube.position(name)[0] for name in ("Cube 2", "Cube 3")] == [3, 6]
    assert len(cube.editor.project.materials) == 1


def test_a_file_is_looked_at_played_and_pasted_in_part(empty, tmp_path):
    tweenery.save(scenes.puppet(), path := tmp_path / "puppet.tweenery")
    view, panel = empty.bench.transit_view, empty.window.transit_panel
    empty.when_asked_for_file(path)
    empty.button("file.transit")
    assert not len(empty.editor.shot.nodes)

    empty.run_clock(0)
    still = view.canvas.grab().toImage()
    empty.choose(panel.clip, "Run")
    empty.button("transit.play")
    empty.run_clock(0.5)
    assert (view.editor.frame_number, empty.editor.frame_number) == (12, 0)
    assert view.canvas.grab().toImage() != still

    empty.click(view.canvas, empty.on_screen((5, 0, 0), view))
    assert panel.part.currentText() == "Prop"
    empty.keys("Ctrl+V")
    assert empty.editor.shot.nodes.names == ("Prop", "Lamp")
    empty.choose(panel.part, "  Body")
    empty.keys("Ctrl+V")
    assert empty.editor.shot.nodes.names[2:] == ("Root", "Hip", "Knee", "Body")
    assert empty.window.clip.currentText().endswith("Run")


def test_another_open_editor_can_paste_it(start):
    first, second = start("example:arm"), start()
    first.select("Ball")
    first.button("edit.copy")
    first.wait_until(lambda: places.shelf_file().exists())
    second.button("transit.paste")
    assert second.editor.shot.nodes.names[0] == "Ball"
    for frame in 50, 90:
        first.scrub(frame)
        second.scrub(frame)
        assert second.position("Ball") == pytest.approx(first.position("Ball"))


def test_a_damaged_shelf_is_only_empty(start, tmp_path):
    places.shelf_file().parent.mkdir(parents=True)
    places.shelf_file().write_bytes(b"PK nonsense")
    driver = start()
    driver.wait_until(lambda: not driver.window.commands["edit.paste"].isEnabled())
    assert driver.bench.transit_view.is_empty


def test_paste_means_whatever_was_copied_last(keyed):
    keyed.select("Cube")
    keyed.keys("Ctrl+C")
    keyed.click(keyed.plot, keyed.on_row("Position Y", 20))
    keyed.keys("Ctrl+C")
    keyed.scrub(30)
    keyed.select("Cube")
    keyed.keys("Ctrl+V")
    assert keyed.key_frames("Position Y") == [0, 20, 30, 40]
    keyed.keys("Ctrl+C", "Ctrl+V")
    assert keyed.editor.shot.nodes.names == ("Cube", "Cube 2")


def test_the_panels_button_pastes_what_the_panel_shows(keyed):
    keyed.select("Cube")
    keyed.keys("Ctrl+C")
    keyed.click(keyed.plot, keyed.on_row("Position Y", 20))
    keyed.keys("Ctrl+C")
    keyed.button("transit.paste")
    assert keyed.editor.shot.nodes.names == ("Cube", "Cube 2")


def test_a_double_click_brings_the_content_back_into_view(cube):
    cube.keys("Ctrl+C")
    view = cube.bench.transit_view
    fitted = view.orbit.distance
    cube.wheel(view.canvas, -20)
    assert view.orbit.distance > 10 * fitted
    cube.double_click(view.canvas)
    assert view.orbit.distance == pytest.approx(fitted, rel=0.3)
