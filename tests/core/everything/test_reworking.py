"""Edits that go through all of a film or a shot leave every feature as it was seen."""

from fractions import Fraction

from tests.core.everything.characters import SOURCE, banner
from tests.core.everything.seen import ONE_WORKER, SHOTS, TIMES, frames, unlike
from tweenery.edit.reloading import reload_model
from tweenery.edit.scripts import convert_to_keys
from tweenery.edit.sourcing import sourced
from tweenery.edit.timing import set_frame_rate
from tweenery.script.compiler import Compiler

pytestmark = ONE_WORKER


def changed(film, project, shot, times=TIMES, **options):
    pairs = [(node, node) for node in film.shots[shot].nodes.hierarchy.rows]
    return unlike(frames(film, shot), frames(project, shot, times), pairs, **options)


@SHOTS
def test_at_twice_the_frame_rate_each_frame_is_as_it_was(film, shot):
    faster = set_frame_rate(film, Fraction(24), True)
    marching = {"Parade", "Strays"} if shot == 2 else set()  # They take seconds to set off and to turn.
    assert changed(film, faster, shot, [time / 2 for time in TIMES], within=1e-4) == marching
    assert faster.shots[shot].environment.reference_start == film.shots[shot].environment.reference_start / 2


def test_a_shot_still_ends_with_its_script_at_another_frame_rate(film):
    project = set_frame_rate(film, Fraction(24), True)
    text = project.shots[3].script.text.replace("SCENE END 23\n", "")
    for before in film, project:
        assert Compiler().run(before, 3, text).project.shots[3].end * before.fps == 21


def test_the_script_runs_again_or_becomes_keys(film):
    outcome = Compiler().run(film, 3, film.shots[3].script.text)
    assert (outcome.problems, changed(film, outcome.project, 3)) == ((), set())
    assert changed(film, convert_to_keys(film, 3), 3) == set()


def test_the_model_is_reloaded_in_both_its_shots(film):
    project, changes = reload_model(film, 1, 0, sourced(banner(), SOURCE))
    assert (changes, changed(film, project, 1), changed(film, project, 2)) == ({}, set(), set())
