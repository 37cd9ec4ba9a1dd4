"""Edits of picked keys, and the tools that work on whole tracks."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tests.core.scenes import CUBE, at, line, project_of
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.curves.keys import Interpolation
from tweenery.curves.shaping import with_slope
from tweenery.edit.breakdown import Breakdown
from tweenery.edit.clips import loop_clip
from tweenery.edit.document import Document
from tweenery.edit.pasting import copy_keys, paste_keys
from tweenery.edit.picked import Motion, change_keys, delete_keys, interpolated, move_keys
from tweenery.edit.reducing import bake, reduce_keys
from tweenery.edit.rest import set_locked
from tweenery.edit.timing import change_marker
from tweenery.edit.turntable import add_turntable
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.nodes import Node
from tweenery.scene.project import Marker
from tweenery.scene.track_list import Pick, list_tracks, shown_track
from tweenery.spatial import quaternions
from tweenery.spatial.euler import RotationOrder

BALL, BONE = 10, 11
KEYS = with_slope(Track.from_keys([0, 5, 10], [1, 2, 4]), 1, 0, 3.0, broken=True, weight=0.6)
NODES = (
    Node(BALL, "Ball", model=CUBE),
    Node(BONE, "Bone", rotation=(0, 0, 0, 1), order=RotationOrder.QUATERNION),
)


def scene(track=KEYS, name="translation", component=0):
    return project_of(*NODES, keys={(BALL, name, component): track})


def listed(project, node=BALL):
    return list_tracks(project, project.shots[0], [node])[node]


def track_of(project, node=BALL):
    return shown_track(project, project.shots[0], listed(project, node)[0].ref)


def picks(project, *times):
    return {listed(project)[0].ref: Pick(np.array(times, float))}


def moved(project, times, **motion):
    return move_keys(project, at(project), picks(project, *times), Motion(**motion))


def keys_of(project, node=BALL):
    track = track_of(project, node)
    return dict(zip(track.times.tolist(), track.values[:, 0].tolist(), strict=True))


def test_undoing_a_key_dropped_on_another_brings_back_all_three_with_their_tangents():
    document = Document(scene())
    document.apply("Move keys", partial(moved, times=[10], offset=-5))
    assert keys_of(document.project) == {0: 1, 5: 4}
    document.undo()
    assert track_of(document.project) == KEYS


def test_a_drag_across_a_key_leaves_it_and_is_one_undo_step():
    document = Document(scene(KEYS.without_key(2)))
    gesture = document.begin("Move keys")
    for offset in range(11):
        gesture.update(partial(moved, times=[0], offset=offset))
    gesture.commit()
    assert keys_of(document.project) == {5: 2, 10: 1}
    document.undo()
    assert (document.undo_name, keys_of(document.project)) == (None, {0: 1, 5: 2})


@pytest.mark.parametrize(
    ("times", "motion", "expected"),
    [
        ([5, 10], {"factor": 2, "offset": -5}, {0: 1, 5: 2, 15: 4}),
        ([0, 5], {"factor": -1, "offset": 5}, {0: 2, 5: 1, 10: 4}),
        ([5], {"offset": 7, "ripple": True}, {0: 1, 12: 2, 17: 4}),
        ([5], {"offset": -2, "ripple": True}, {0: 1, 3: 2, 8: 4}),
        ([0, 5], {"offset": 12, "copy": True}, {0: 1, 5: 2, 10: 4, 12: 1, 17: 2}),
        ([5], {"offset": 1.3, "frame": 0.5}, {0: 1, 6.5: 2, 10: 4}),
        ([0, 5], {"factor": 0.01, "frame": 0.5}, {0: 2, 10: 4}),
    ],
)
def test_scale_reverse_ripple_duplicate_and_snap(times, motion, expected):
    project = moved(scene(), times, **motion)
    assert keys_of(project) == expected
    assert set(Motion(**motion).times(np.array(times, float))) <= set(expected)


def test_a_node_stays_where_it_is_when_its_last_key_is_deleted():
    project = scene()
    assert keys_of(delete_keys(project, at(project), picks(project, 5))) == {0: 1, 10: 4}
    project = delete_keys(project, at(project, 5), picks(project, 0, 5, 10))
    assert project.shots[0].nodes[BALL].translation == (2, 0, 0)


def test_a_locked_track_is_left_alone():
    project = set_locked(scene(), 0, [Channel(BALL, "translation", 0)], True)
    assert moved(project, [5], offset=1) == delete_keys(project, at(project), picks(project, 5)) == project


@pytest.mark.parametrize("kind", ["tcb", "bspline"])
def test_a_spline_keeps_its_shape_on_becoming_bezier(kind):
    track = Track.from_keys([0, 1, 3, 4], [0, 2, 1, 5], kind).with_entries(1, weights=(0.8, 0.1))
    project, grid = scene(track), np.linspace(0, 4, 41)
    to_bezier = partial(interpolated, interpolation=Interpolation.BEZIER)
    project = change_keys(project, at(project), picks(project, *track.times), to_bezier)
    assert_allclose(track_of(project).sample(grid), track.sample(grid))


def pasted(project, source, target, time):
    entries = list_tracks(project, project.shots[0], [source])
    chosen = {ref: Pick(shown_track(project, project.shots[0], ref).times) for ref, *_ in entries[source]}
    return paste_keys(project, at(project, time), copy_keys(at(project), entries, chosen), [target])


def test_pasting_later_and_onto_another_node():
    assert keys_of(pasted(scene(), BALL, BALL, 10)) == {0: 1, 5: 2, 10: 1, 15: 2, 20: 4}
    assert track_of(pasted(scene(), BALL, BONE, 2), BONE) == KEYS.stretched(1, 2)


def test_pasting_between_euler_angles_and_a_quaternion():
    original = scene(line((0, 0, 0), (50, 500, -20), 2), "rotation", WHOLE)
    there = pasted(original, BALL, BONE, 0)
    back = pasted(there, BONE, BALL, 3)
    for time in np.linspace(0, 2, 17):
        assert_allclose(at(there, time).matrix(BONE), at(original, time).matrix(BALL), atol=1e-3)
        assert_allclose(at(back, time + 3).matrix(BALL), at(original, time).matrix(BALL), atol=2e-3)


def test_a_breakdown_lies_between_the_neighbouring_poses_or_overshoots():
    project = scene()
    breakdown = Breakdown(at(project, 5), listed(project))
    assert [breakdown.values(share)[BALL, "translation", 0] for share in (0, 0.5, 2)] == [1, 2.5, 7]
    assert not Breakdown(at(project, 10), listed(project))
    quarter = line((0, 0, 0, 1), (0, 0, 0.5**0.5, 0.5**0.5), spherical=True)
    project = project_of(*NODES, keys={(BONE, "quaternion", WHOLE): quarter})
    values = Breakdown(at(project, 0.5), listed(project, BONE)).values(2)
    assert_allclose(list(values.values()), [0, 0, 1, 0], atol=1e-12)


def test_baking_keys_each_frame_of_a_range_and_keeps_the_rest():
    project = scene()
    baked = track_of(bake(project, at(project), [listed(project)[0].ref], 1, 2))
    assert_allclose(baked.times, [0, *np.arange(24, 49) / 24, 5, 10])
    assert_allclose(baked.sample(np.arange(264) / 24), KEYS.sample(np.arange(264) / 24))


def test_baking_a_looping_clip_keeps_its_length():
    project = project_of(*NODES, clips={"Hop": {(BALL, "translation", 0): line(0, 3)}})
    project = loop_clip(project, 0, project.listed_clips()[0], True)
    assert_allclose(
        track_of(bake(project, at(project), [listed(project)[0].ref], 0, 5)).times, np.arange(25) / 24
    )


@pytest.mark.parametrize("distance", [0.002, 0.05])
def test_reducing_a_chain_holds_its_distance_in_the_world(distance):
    times, links, keys = np.arange(240) / 60, range(10, 18), {}
    for link in links:
        turns = Rotation.from_rotvec(0.4 * np.sin(2 * times[:, None] + link * np.array([1, 2, 3]))).as_quat()
        keys[link, "quaternion", WHOLE] = Track.from_keys(times, turns, "linear", spherical=True)
    bone = replace(NODES[1], translation=(0, 1, 0), rotation=tuple(quaternions.IDENTITY))
    project = project_of(*(replace(bone, id=n, parent=n - 1 if n > 10 else None) for n in links), keys=keys)
    fewer = reduce_keys(project, at(project), [listed(project, link)[0] for link in links], distance)
    before, after = (Evaluator(each).worlds(np.linspace(0, 4, 3001), links) for each in (project, fewer))
    assert np.linalg.norm((after - before)[..., 3], axis=-1).max() <= distance
    assert max(len(track_of(fewer, link)) for link in links) < 24


def test_a_turntable_turns_evenly_and_loops_without_a_repeated_frame():
    project = project_of(Node(BALL, "Ball", model=CUBE, translation=(3, 1, 0)), start=1.0, end=3.0)
    project = add_turntable(project, at(project), [])
    worlds = Evaluator(project).worlds(np.arange(24, 73) / 24, [BALL])[:, 0]
    turns = Rotation.from_euler("y", np.linspace(0, 360, 49)[:, None], True)
    assert_allclose(worlds[..., :3], turns.as_matrix(), atol=1e-9)
    assert_allclose(worlds[..., 3], [[3, 1, 0]] * 49, atol=1e-9)


def test_the_stepped_preview_holds_every_key_until_the_next():
    evaluator = Evaluator(scene()).in_steps(True)
    assert [evaluator.at(time).world[0, 0, 3] for time in (4.9, 5, 9.9, 11)] == [1, 2, 2, 4]
    assert evaluator.updated(scene(KEYS.stretched(2))).worlds([9], [BALL])[0, 0, 0, 3] == 1
    assert evaluator.in_steps(False).at(7).world[0, 0, 3] == KEYS.sample(7)[0]


def test_markers_stay_in_order_of_time():
    hit, land = Marker(2, "Hit"), Marker(1, "Land")
    project = change_marker(change_marker(scene(), 0, None, hit), 0, None, land)
    assert project.shots[0].markers == change_marker(project, 0, hit, hit).shots[0].markers == (land, hit)
    assert change_marker(project, 0, land, Marker(3, "Land")).shots[0].markers == (hit, Marker(3, "Land"))
    assert change_marker(project, 0, hit, None).shots[0].markers == (land,)
