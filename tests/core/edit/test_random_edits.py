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
from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME
from tweenery.edit.document import Document
from tweenery.edit.spaces import move_pivot, reparent
from tweenery.errors import EditError
from tweenery.scene.checks import check_project

SEEDS = range(12)
TIMES = -0.25, 0, 0, 0.5, 1, 1, 2.5


pytestmark = pytest.mark.xdist_group("random edits")  # One worker, so that each history is made once.


def edited(seed, evaluator_for):
    """A document after every edit twice in a random order, and each step's name with its evaluator."""
    random, document = Random(seed), Document(puppet())
    steps = [(None, evaluator := Evaluator(document.project))]
    for name in random.sample([*EDITS] * 2, 2 * len(EDITS)):
        dice = Dice(random, evaluator.at(random.choice(TIMES)))
        with suppress(EditError, NothingToEditError):
            document.apply(name, partial(EDITS[name], d=dice))
        if document.project is not evaluator.project:
            steps.append((name, evaluator := evaluator_for(evaluator, document.project)))
    return document, steps


@cache
def fresh_steps(seed):
    return edited(seed, lambda _, project: Evaluator(project))[1]


@cache
def updated_history(seed):
    """Made apart from the fresh steps, so an edit that changed its input would show."""
    return edited(seed, Evaluator.updated)


def versions_of(seed):
    return [(name, evaluator.project) for name, evaluator in fresh_steps(seed)]


@pytest.fixture
def tracks_checked_once(monkeypatch):
    """Versions share nearly all of their tracks."""
    check, passed = Track.check, {}

    def check_once(track):
        if id(track) not in passed:
            check(track)
            passed[id(track)] = track

    monkeypatch.setattr(Track, "check", check_once)


def test_every_kind_of_edit_takes_effect():
    assert {name for seed in SEEDS for name, _ in versions_of(seed)[1:]} == set(EDITS)


@pytest.mark.parametrize("seed", SEEDS)
def test_undo_gives_back_every_version_down_to_the_first_and_redo_the_last(seed, tracks_checked_once):
    (document, _), versions = updated_history(seed), versions_of(seed)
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
    steps, chain = fresh_steps(seed), [evaluator for _, evaluator in updated_history(seed)[1]]
    for evaluator in chain[::-7]:
        chain.append(chain[-1].updated(evaluator.project))
    for (name, made_anew), evaluator in zip(steps + steps[::-7], chain, strict=True):
        updated, fresh = evaluator.at(0.4), made_anew.at(0.4)
        for part in "values", "world", "visible", "boxes":
            assert np.array_equal(getattr(updated, part), getattr(fresh, part)), (name, part)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_new_parent_or_pivot_moves_nothing(seed):
    random = Random(seed)
    for _, evaluator in fresh_steps(seed):
        project, dice = evaluator.project, Dice(random, frame := evaluator.at(random.choice(TIMES)))
        with suppress(EditError, NothingToEditError):
            for changed in (
                move_pivot(project, frame, dice.node(), dice.vector()),
                reparent(project, frame, dice.nodes(), dice.one([None, dice.node()])),
            ):
                world = evaluator.updated(changed).at(frame.time).world
                np.testing.assert_allclose(world, frame.world, rtol=1e-5, atol=1e-5)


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
