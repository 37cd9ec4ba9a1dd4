import os
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

import tweenery
from tests.app.monkey import Monkey
from tests.core.crowds.troupe import crowded

SEEDS = range(int(os.environ.get("MONKEY_SEEDS", "2")))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_raises_nothing_and_can_all_be_saved_and_undone(arm, tmp_path, seed):
    survive(arm, tmp_path, seed, 120)


@pytest.mark.parametrize("seed", SEEDS[1:])
def test_so_does_random_use_of_a_crowd(start, tmp_path, seed):
    tweenery.save(crowded(count=9, spacing=8)[0], tmp_path / "crowd.tweenery")
    survive(start(tmp_path / "crowd.tweenery"), tmp_path, seed, 40)


def test_a_click_on_the_row_of_a_track_that_has_just_gone_picks_nothing(cube):
    cube.keys("S")
    cube.wait_until(lambda: cube.plot.sheet.entries)
    row = cube.window.keys_panel.rows.sheet.rows[-1]
    assert row.entries
    cube.keys("Ctrl+Z")
    cube.window.keys_panel.rows.clicked.emit(row, False)
    assert not cube.bench.keys.picks


def survive(driver, tmp_path, seed, steps):
    document, first = driver.editor.document, driver.editor.project
    driver.window.animation.hide()
    Monkey(driver, seed).play(steps)
    assert not document.in_gesture
    assert driver.window.width() == 1366
    tweenery.save(document.project, tmp_path / "after.tweenery")
    assert tweenery.load(tmp_path / "after.tweenery") == document.project.as_saved()
    while document.undo_name:
        document.undo()
    assert document.project == first


def test_a_drag_of_a_key_that_went_during_another_gesture_moves_nothing(cube):
    cube.keys("S")
    cube.wait_until(lambda: cube.plot.sheet.entries)
    key, document = cube.in_plot(0, cube.row("Summary")[0]), cube.editor.document
    clips = {identity: replace(clip, tracks={}) for identity, clip in document.project.clips.items()}
    (other := document.begin("Other")).update(lambda project: replace(project, clips=clips))
    cube.drag(cube.plot, key, (key[0] + 60, key[1]))
    assert not cube.bench.keys.picks
    other.cancel()
    assert document.undo_name == "Set Key"


def test_the_colour_dialog_closes_when_its_row_goes(cube):
    before = cube.editor.project
    cube.when_asked(lambda dialog: cube.editor.select(()))
    cube.click(cube.line("Base colour").fields[0])
    assert QApplication.activeModalWidget() is None
    assert cube.editor.project == before
