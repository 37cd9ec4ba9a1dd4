import os

import pytest

import tweenery
from tests.app.monkey import Monkey

SEEDS = range(int(os.environ.get("MONKEY_SEEDS", "2")))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_raises_nothing_and_can_all_be_saved_and_undone(arm, tmp_path, seed):
    document, first = arm.editor.document, arm.editor.project
    arm.window.animation.hide()
    Monkey(arm, seed).play(150)
    assert not document.in_gesture
    assert arm.window.width() == 1366
    tweenery.save(document.project, tmp_path / "after.tweenery")
    assert tweenery.load(tmp_path / "after.tweenery") == document.project.without_unkeyed()
    while document.undo_name:
        document.undo()
    assert document.project == first
