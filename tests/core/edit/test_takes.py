from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import (
    BODY,
    HIP,
    KNEE,
    LAMP,
    PAINT,
    PROP,
    at,
    line,
    project_of,
    puppet,
    sheet,
    with_shot,
)
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation
from tweenery.edit import clips, keys
from tweenery.edit.copying import import_scene
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.reel import Reel
from tweenery.edit.rest import set_locked
from tweenery.edit.takes import Take, lay_take
from tweenery.edit.tree import replace_model
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.checks import check_project
from tweenery.scene.nodes import Node

FIRST = with_shot(puppet(), end=6.0)
WALK, RUN = FIRST.listed_clips()
TOLERANCE = 0.002
"""In a take of size 1: 2 mm, or 0.004 radians."""
TIMES = np.arange(144) / 24
INSIDE, OUTSIDE = np.linspace(2.4, 3.6, 30), TIMES[(TIMES <= 2) | (TIMES >= 4)]
"""Of a take from 2 to 4 s. The first leaves out the fades."""


def take_of(target, name, motion, start=0.0, end=143 / 24, parts=None):
    """`motion` gives a list of components for some times. It is sampled 120 times a second."""
    times = np.linspace(start, end, round((end - start) * 120) + 1)
    columns = motion(times)
    channels = [Channel(target, name, part) for part in parts or range(len(columns))]
    return Take("Take", 0, times, dict(zip(channels, columns, strict=True)), 1.0, bounded=end < 5)


def sway(target=PROP, start=2, end=4, axis=0, height=1):
    return take_of(target, "translation", lambda t: [height * np.sin(2 * t)], start, end, [axis])


def spin(times):
    """About Y, at 2 radians a second, with the signs that a matrix would give."""
    return list(np.array([0 * times, np.sin(times), 0 * times, np.cos(times)]) * np.sign(np.cos(times)))


def laid(project, take, tolerance=TOLERANCE):
    project = lay_take(at(project, take.times[0]), take, tolerance)
    check_project(project)
    return project


def played(project, target, name="translation", times=TIMES):
    evaluator = Evaluator(project)
    return np.array([evaluator.at(time).value(target, name) for time in times])


def radians_between(first, second):
    return 2 * np.arccos(np.abs((first * second).sum(1)).clip(max=1))


def assert_no_kink(project, node, time):
    before, on, after = (at(project, time + step).matrix(node) for step in (-1e-5, 0, 1e-5))
    assert_allclose((on - before) / 1e-5, (after - on) / 1e-5, atol=0.02)


@pytest.mark.parametrize(
    ("target", "name", "motion", "allowed"),
    [
        (PROP, "translation", lambda t: [np.cos(t), np.sin(t), t], 0.002),
        (PROP, "rotation", lambda t: [30 * np.sin(t), 200 * t, 0 * t], np.degrees(0.004)),
        (PAINT, "base_colour", lambda t: [np.sin(t) ** 2, t / 6, 0 * t], 0.008),
        (LAMP, "intensity", lambda t: [500 + 500 * np.sin(t)], 8),
    ],
)
def test_a_take_becomes_few_keys_on_frames_within_its_allowance(target, name, motion, allowed):
    project = laid(FIRST, take_of(target, name, motion))
    assert np.linalg.norm(played(project, target, name) - np.transpose(motion(TIMES)), axis=1).max() < allowed
    for track in project.clips[project.shots[0].own_clip].tracks.values():
        assert len(track) < 16
        assert np.isin(track.times.round(9), TIMES.round(9)).all()


def test_the_allowance_is_in_the_world_however_large_the_parent():
    project = project_of(Node(10, "Large", scale=(50, 50, 50)), Node(11, "Child", 10), end=6.0)
    project = laid(project, sway(11, 0, 143 / 24, height=0.02))
    assert_allclose(50 * played(project, 11)[:, 0], np.sin(2 * TIMES), atol=0.002)


@pytest.mark.parametrize("tolerance", [TOLERANCE, 0.05])
def test_a_quaternion_spins_on_through_changes_of_sign(tolerance):
    project = laid(FIRST, take_of(HIP, "quaternion", spin), tolerance)
    fine = np.linspace(0, 5.9, 400)
    errors = radians_between(played(project, HIP, "quaternion", fine), np.transpose(spin(fine)))
    assert errors.max() < 2 * tolerance


def test_a_quaternion_joins_the_turn_around_its_range():
    turn = line((0, 0, 0, 1), (0.8, 0, 0, 0.6), 6, spherical=True)
    hip = replace(FIRST.shots[0].nodes[HIP], parent=None)
    first = project_of(hip, keys={(HIP, "quaternion", WHOLE): turn}, end=6.0)
    project = laid(first, take_of(HIP, "quaternion", spin, 2, 4))
    assert radians_between(played(project, HIP, "quaternion", OUTSIDE), turn.sample(OUTSIDE)).max() < 1e-6
    errors = radians_between(played(project, HIP, "quaternion", INSIDE), np.transpose(spin(INSIDE)))
    assert errors.max() < 0.004
    for time in 2, 4:
        assert_no_kink(project, HIP, time)


def prop_on(track):
    return project_of(Node(PROP, "Prop"), keys={(PROP, "translation", WHOLE): track}, end=6.0)


def with_strips(project, **fields):
    return with_shot(
        project,
        layers=clips.changed_strips(
            project.shots[0], lambda strip: replace(strip, **fields) if strip.clip == WALK else strip
        ).layers,
    )


def under_a_later_import(project):
    """The looped clip is not the active one, but lies above it."""
    first = with_shot(import_scene(FIRST, 0, project), active_clip=WALK)
    return first, first.shots[0].nodes.hierarchy.ids[-5].item()


WAVE = Track.from_keys([0, 1.5, 3, 6], [(0, 0, 0), (2, 1, 0), (1, 3, 0), (5, 0, 1)])
GROUNDS = {
    "still": (FIRST, PROP),
    "spline": (prop_on(WAVE), PROP),
    "ended": (FIRST, KNEE),
    "not begun": (prop_on(WAVE.stretched(0.2, 4.5)), PROP),
    "cycling": (prop_on(WAVE.stretched(0.25).changed(after=Extrapolation.PING_PONG)), PROP),
    "offset": (with_strips(FIRST, start=1.0, speed=0.25), KNEE),
    "reversed": (with_strips(FIRST, start=5.0, speed=-0.25), KNEE),
    "looped": (with_strips(FIRST, loop=True, start=0.5), KNEE),
    "looped above": under_a_later_import(with_strips(FIRST, loop=True, start=0.5)),
}


@pytest.mark.parametrize("ground", GROUNDS)
def test_a_take_changes_only_its_channel_and_its_range_and_joins_without_a_kink(ground):
    first, node = GROUNDS[ground]
    project = laid(first, sway(node, axis=1))
    assert_allclose(played(project, node, times=INSIDE)[:, 1], np.sin(2 * INSIDE), atol=0.002)
    assert_allclose(played(project, node, times=OUTSIDE), played(first, node, times=OUTSIDE), atol=1e-9)
    assert_allclose(played(project, node)[:, ::2], played(first, node)[:, ::2], atol=1e-9)
    assert project.shots[0].active_clip == first.shots[0].active_clip
    for time in 2, 4:
        assert_no_kink(project, node, time)


def test_a_take_that_is_stopped_early_stays_where_it_ended():
    project = laid(FIRST, replace(sway(), bounded=False))
    assert_allclose(played(project, PROP, times=[1, 4, 5])[:, 0], [5, np.sin(8), np.sin(8)])


def test_a_channel_plays_on_until_it_is_touched():
    first, take = prop_on(line((0, 0, 0), (0, 6, 0), 6)), sway(start=0)
    late = {Channel(PROP, "translation", 1): np.full(241, 2.0)}
    project = laid(first, replace(take, samples={**take.samples, **late}))
    assert_allclose(played(project, PROP, times=[0.5, 1.5, 2.5, 3.5])[:, 1], [0.5, 1.5, 2, 2], atol=0.002)


def test_a_touch_in_the_last_instant_changes_nothing_beyond_the_range():
    first = prop_on(WAVE)
    project = laid(first, replace(sway(), samples={Channel(PROP, "translation"): np.array([9.0])}))
    beyond = np.linspace(4, 4.1, 9)
    assert_allclose(played(project, PROP, times=beyond), WAVE.sample(beyond), atol=1e-9)


def test_a_take_does_not_join_morph_keys_that_were_made_for_another_model():
    first = replace_model(FIRST, 0, BODY, sheet(morph_positions=np.ones((2, 4, 3), np.float32)))
    project = laid(first, take_of(BODY, "weights", lambda t: [t / 4], 2, 4, [1]))
    assert_allclose(played(project, BODY, "weights", [1, 3, 5])[:, 1], [0, 0.75, 0], atol=0.006)


def test_locked_channels_and_deleted_nodes_are_passed_over():
    for project in set_locked(FIRST, 0, [Channel(PROP, "translation")], True), delete_nodes(FIRST, 0, [PROP]):
        assert laid(project, sway()) == project


def recorded(project, *takes):
    """A reel of some takes, and the project after each."""
    reel, versions = Reel(), []
    for take in takes:
        reel.takes.append(take)
        versions.append(project := reel.laid(Evaluator(project), take, TOLERANCE))
    return reel, *versions


def used(reel, project):
    return [take for take in reel.takes if any(laying.take is take for laying in reel.layings(project))]


def test_an_earlier_take_is_chosen_in_place_of_later_attempts_but_not_of_other_passes():
    one, other, two = sway(), sway(KNEE), sway(start=1, end=4.5, height=2)
    reel, _, without_two, project = recorded(FIRST, one, other, two)
    chosen = reel.laid(Evaluator(project), one, TOLERANCE)
    assert chosen == without_two
    assert (used(reel, chosen), used(reel, project)) == ([one, other], [one, other, two])
    assert reel.laid(Evaluator(chosen), two, TOLERANCE) == project


def test_a_refit_starts_from_what_was_there_before_the_take():
    reel, project = recorded(first := prop_on(WAVE), take := sway())
    looser = reel.laid(Evaluator(project), take, 0.05)
    assert looser == laid(first, take, 0.05)
    (tight,), (loose,) = reel.layings(project), reel.layings(looser)
    assert (tight.tolerance, loose.tolerance) == (TOLERANCE, 0.05)
    assert max(loose.key_counts) < max(tight.key_counts)


@pytest.mark.parametrize("further", [sway(axis=1), sway(start=4.25, end=4.75)], ids=["axis", "range"])
def test_a_take_is_refitted_beneath_a_further_pass_on_its_property(further):
    reel, _, project = recorded(first := prop_on(WAVE), take := sway(), further)
    refitted = reel.laid(Evaluator(project), take, 0.05)
    assert refitted == laid(laid(first, take, 0.05), further)
    assert reel.without(reel.without(refitted, further), take) == first


def test_removing_a_take_brings_back_what_it_replaced_unless_another_lies_over_it():
    reel, under, project = recorded(first := prop_on(WAVE), one := sway(), two := sway(height=2))
    assert reel.without(project, one) is project
    assert reel.without(project, two) == under
    assert reel.without(under, one) == first


def test_a_track_that_was_edited_is_no_longer_the_takes():
    reel, project = recorded(FIRST, take := sway())
    edited = keys.set_keys(project, at(project, 5), {Channel(PROP, "translation"): 7})
    assert used(reel, edited) == []
    assert reel.without(edited, take) is edited
