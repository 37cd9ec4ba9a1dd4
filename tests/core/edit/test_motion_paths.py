"""Paths edited in the world, under a parent that moves, turns and is scaled."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import KDTree

from tests.core.scenes import at, line, project_of
from tweenery import Evaluator
from tweenery.curves import Track
from tweenery.curves.keys import Extrapolation
from tweenery.curves.shaping import ARRIVING, LEAVING, control_polygon
from tweenery.edit.clips import loop_clip
from tweenery.edit.motion_paths import RETIMING_TOLERANCE, PathEditor
from tweenery.errors import EditError
from tweenery.evaluate.motion_path import MotionPath
from tweenery.scene.animation import WHOLE
from tweenery.scene.nodes import Node

CART, BALL = 10, 11
KINDS = "linear", "bezier", "tcb", "bspline", "bspline 2", "bspline 5", "back_out"
FRAMES, FINE = np.arange(97) / 24, np.linspace(0, 4, 20_001)
OFFSET = np.array([0.3, -1.2, 0.7])


def scene(kind):
    name, _, degree = kind.partition(" ")
    points = [[0, 0, 0], [1, 2, 0], [3, 0, 1], [4, 1, 3], [5, 1, 3], [6, 0, 2]]
    track = Track.from_keys([0, 1, 1.5, 2.5, 3, 4], points, name).changed(degree=int(degree or 3))
    return project_of(
        Node(CART, "Cart", scale=(2, 1, 0.5)),
        Node(BALL, "Ball", CART),
        keys={
            (CART, "translation", WHOLE): line((0, 0, 0), (3, 1, 0), 4),
            (CART, "rotation", WHOLE): line((0, 0, 0), (20, 90, 0), 4),
            (BALL, "translation", WHOLE): track,
        },
    )


def path_of(project):
    return MotionPath(Evaluator(project), 0, BALL)


def editor(project):
    return PathEditor(at(project), path_of(project))


def points(project, times):
    return path_of(project).at(np.array(times, float)).points


def strays(project, original):
    """The furthest that a frame lies from the original way, as a share of its length."""
    way = points(original, FINE)
    length = np.linalg.norm(np.diff(way, axis=0), axis=1).sum()
    return KDTree(way).query(points(project, FRAMES))[0].max() / length


@pytest.mark.parametrize("time", [0, 1.5, 4, 0.25, 2, 3.75, 4.5])
@pytest.mark.parametrize("kind", KINDS)
def test_a_pulled_point_lands_at_the_cursor_without_a_new_key(kind, time):
    project = scene(kind)
    pulled = editor(project).pull(time)(project, OFFSET)
    assert_allclose(points(pulled, [time]), points(project, [time]) + OFFSET, atol=1e-4)
    assert np.array_equal(path_of(pulled).key_times, path_of(project).key_times)


def test_a_pull_moves_axes_without_keys_and_nodes_without_any():
    for keys in {}, {(BALL, "translation", 0): line(0, 3, 2)}:
        project = project_of(Node(BALL, "Ball", translation=(1, 2, 3)), keys=keys)
        pulled = editor(project).pull(0.5)(project, OFFSET)
        assert_allclose(points(pulled, [0.5]), points(project, [0.5]) + OFFSET, atol=1e-4)


@pytest.mark.parametrize("broken", [False, True])
@pytest.mark.parametrize("side", [ARRIVING, LEAVING])
@pytest.mark.parametrize("kind", KINDS[:-1])
def test_a_tangent_follows_the_cursor(kind, side, broken):
    project, step = scene(kind), 1e-6 if side == LEAVING else -1e-6
    pulled = editor(project).pull_tangent(1.5, side, 0.25, broken)(project, OFFSET)
    before, after = (np.diff(points(each, [1.5, 1.5 + step]), axis=0)[0] / step for each in (project, pulled))
    assert_allclose(points(pulled, [0, 1, 1.5, 4]), points(project, [0, 1, 1.5, 4]), atol=1e-9)
    assert_allclose((after - before) * 0.25, OFFSET, atol=0.1 if kind in KINDS[4:] else 1e-4)


def test_a_control_point_follows_the_cursor_and_the_others_stay():
    project = scene("bspline")
    pulled = editor(project).pull_control_point(1.5, 1.6)(project, OFFSET)
    before, after = (np.hstack([control_polygon(t)[1] for t in path_of(p).tracks]) for p in (project, pulled))
    space = at(project, 1.6).matrix(CART)[:3, :3]
    assert_allclose((after - before) @ space.T, np.outer(np.arange(6) == 2, OFFSET), atol=1e-9)


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_key_keeps_the_path(kind):
    project = scene(kind)
    added = editor(project).add_key(project, 2)
    assert 2 in path_of(added).key_times
    assert_allclose(points(added, FRAMES), points(project, FRAMES), atol=0.02)


@pytest.mark.parametrize("kind", KINDS)
def test_a_bead_slides_along_the_same_way_again_and_again(kind):
    project = original = scene(kind)
    for source in 2.25, 1.9, 2.05, 1.95:
        expected, project = points(project, [source]), editor(project).slide(project, 2, source)
        if source == 2.25:
            assert_allclose(points(project, [2]), expected, atol=1e-6)
    assert strays(project, original) <= 2 * RETIMING_TOLERANCE
    assert len(path_of(project).key_times) < 30


@pytest.mark.parametrize("kind", KINDS)
def test_even_speed_keeps_the_way_again_and_again(kind):
    project = original = scene(kind)
    for _ in range(3):
        project = editor(project).even_speed(project, 0, 4)
        way = points(project, np.linspace(0, 4, 9601))
        gone = np.r_[0, np.linalg.norm(np.diff(way, axis=0), axis=1).cumsum()]
        assert_allclose(gone / gone[-1], np.linspace(0, 1, 9601), atol=0.01)
        assert strays(project, original) <= 3 * RETIMING_TOLERANCE
        assert len(path_of(project).key_times) < 30


def test_a_bounce_that_cycles_over_a_steady_run_goes_on_cycling():
    bounce = Track.from_keys([0, 0.4, 0.9], [0, 1, 0]).changed(after=Extrapolation.CYCLE)
    keys = {(BALL, "translation", 0): line(0, 8, 4), (BALL, "translation", 1): bounce}
    project = project_of(Node(BALL, "Ball"), keys=keys)
    pulled = editor(project).pull(4)(project, OFFSET)
    assert_allclose(points(pulled, [4]), points(project, [4]) + OFFSET, atol=1e-4)
    assert_allclose(points(editor(project).add_key(project, 2), FRAMES), points(project, FRAMES), atol=1e-9)
    for edited in pulled, editor(project).pull_tangent(4, ARRIVING, 1, False)(project, OFFSET):
        assert_allclose(points(edited, FRAMES)[:, 1], points(edited, FRAMES + 0.9)[:, 1], atol=1e-9)
    with pytest.raises(EditError, match="repeats"):
        editor(project).even_speed(project, 0, 4)


def test_a_looping_clip_keeps_its_length():
    project = project_of(
        Node(BALL, "Ball"), clips={"Hop": {(BALL, "translation", 0): Track.from_keys([0, 1], [0, 3])}}
    )
    (clip,) = project.listed_clips()
    project = loop_clip(project, 0, clip, True)
    for edited in editor(project).add_key(project, 2.5), editor(project).even_speed(project, 0, 4):
        assert edited != project
        assert edited.clips[clip].end == 1


def test_retiming_needs_keys_and_motion():
    project = project_of(Node(BALL, "Ball"), keys={(BALL, "translation", 0): line(0, 1)})
    with pytest.raises(EditError, match="between two keys"):
        editor(project).slide(project, 2, 1)
    with pytest.raises(EditError, match="does not move"):
        editor(project).even_speed(project, 2, 3)
