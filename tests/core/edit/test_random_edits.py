"""What must hold after any edits at all."""

from contextlib import suppress
from functools import cache, partial
from random import Random

import numpy as np
import pytest

import tweenery
from tests.core.edit.random_edits import EDITS, Dice, NothingToEditError
from tests.core.scenes import at, puppet
from tweenery import Evaluator
from tweenery.curves.keys import SAME_TIME
from tweenery.edit.document import Document
from tweenery.edit.spaces import move_pivot, reparent
from tweenery.errors import EditError
from tweenery.scene.checks import check_project

SEEDS = range(12)
TIMES = -0.25, 0, 0, 0.5, 1, 1, 2.5


def edited(seed):
    """A document after every edit twice in a random order, and its (step's name, project) pairs."""
    random, document = Random(seed), Document(puppet())
    versions = [(None, document.project)]
    for name in random.sample([*EDITS] * 2, 2 * len(EDITS)):
        dice = Dice(random, at(document.project, random.choice(TIMES)))
        with suppress(EditError, NothingToEditError):
            document.apply(name, partial(EDITS[name], d=dice))
        if document.project is not versions[-1][1]:
            versions.append((name, document.project))
    return document, versions


@cache
def versions_of(seed):
    return edited(seed)[1]


def test_every_kind_of_edit_takes_effect():
    assert {name for seed in SEEDS for name, _ in versions_of(seed)[1:]} == set(EDITS)


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_gives_back_every_version_down_to_the_first_and_redo_the_last(seed):
    document, _ = edited(seed)
    versions = versions_of(seed)  # Made separately, so an edit that changed its input would show.
    for name, project in reversed(versions):
        check_project(document.project)
        assert (document.undo_name, document.project) == (name, project)
        document.undo()
    assert document.project == puppet()
    while document.redo_name:
        document.redo()
    assert document.project == versions[-1][1]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_track_ever_holds_equal_times_nan_or_infinity(seed):
    clips = (clip for _, project in versions_of(seed) for clip in project.clips.values())
    for track in {id(track): track for clip in clips for track in clip.tracks.values()}.values():
        assert (np.diff(track.times) > SAME_TIME).all()
        assert np.isfinite(track.sample(np.linspace(-3, 5, 50))).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_an_updated_evaluator_agrees_with_a_fresh_one(seed):
    versions = versions_of(seed)
    evaluator = Evaluator(versions[0][1])
    for name, project in versions + versions[::-7]:
        evaluator = evaluator.updated(project)
        updated, fresh = evaluator.at(0.4), at(project, 0.4)
        for part in "values", "world", "visible", "boxes":
            assert np.array_equal(getattr(updated, part), getattr(fresh, part)), (name, part)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_new_parent_or_pivot_moves_nothing(seed):
    random = Random(seed)
    for _, project in versions_of(seed):
        dice = Dice(random, frame := at(project, random.choice(TIMES)))
        with suppress(EditError, NothingToEditError):
            for changed in (
                move_pivot(project, frame, dice.node(), dice.vector()),
                reparent(project, frame, dice.nodes(), dice.one([None, dice.node()])),
            ):
                np.testing.assert_allclose(at(changed, frame.time).world, frame.world, rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("seed", SEEDS)
def test_save_then_load_is_the_identity_and_equal_projects_give_the_same_bytes(seed, tmp_path):
    first, second = tmp_path / "first.tweenery", tmp_path / "second.tweenery"
    for _, project in versions_of(seed)[::-25]:
        tweenery.save(project, first)
        loaded = tweenery.load(first)
        assert loaded == project.as_saved()
        assert np.array_equal(at(loaded, 0.4).world, at(project.as_saved(), 0.4).world)
        tweenery.save(loaded, second)
        assert first.read_bytes() == second.read_bytes()
