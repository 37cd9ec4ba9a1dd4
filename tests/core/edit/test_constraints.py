from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import at, line, project_of, with_shot
from tweenery import Evaluator
from tweenery.edit.constraints import (
    change_constraint,
    constrain,
    delete_and_reseat,
    remove_constraint,
    starting_path,
)
from tweenery.edit.copying import duplicate
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.grip import Grip
from tweenery.edit.keys import set_values
from tweenery.edit.spaces import reparent
from tweenery.errors import EditError, TweeneryError
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.checks import check_project
from tweenery.scene.constraints import AXES, Constraint, ConstraintKind
from tweenery.scene.nodes import Node
from tweenery.scene.paths import Path
from tweenery.spatial import transforms

PROP, CHILD, LEFT, RIGHT, RAIL, RULE = range(10, 16)
FOLLOW, LOOK_AT, ATTACH = ConstraintKind.FOLLOW, ConstraintKind.LOOK_AT, ConstraintKind.ATTACH
FRAMES = np.arange(120) / 24
BEND = starting_path(1)


def scene(path=BEND, **prop):
    return project_of(
        Node(PROP, "Prop", translation=(1, 2, 3), rotation=(10, 20, 30), **prop),
        Node(CHILD, "Child", PROP, translation=(0, 1, 0)),
        Node(LEFT, "Left", scale=(2, 2, 2)),
        Node(RIGHT, "Right", translation=(4, 0, 0)),
        Node(RAIL, "Rail", model=path, translation=(0, 1, 0), scale=(2, 2, 2)),
        keys={
            (LEFT, "translation", WHOLE): line((0, 0, 0), (5, 1, 0), 5),
            (LEFT, "rotation", 1): line(0, 200, 5),
            (RIGHT, "rotation", 2): line(0, -300, 5),
        },
    )


def constrained(project, kind, target, time=0.0, nodes=(PROP,)):
    return constrain(project, at(project, time), nodes, kind, target)


def worlds(project, node=PROP, times=FRAMES):
    return transforms.square(Evaluator(project).worlds(times, [node])[:, 0])


def test_two_nodes_share_a_path_from_end_to_end_at_even_speed():
    project = constrained(scene(), FOLLOW, RAIL, nodes=[PROP, RIGHT])
    points = worlds(project)[:, :3, 3]
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    assert_allclose(steps, steps.mean(), rtol=2e-3)
    assert_allclose(points[[0, -1]], [[-6, 1, 2], [6, 1, -2]], atol=1e-9)
    assert_allclose(worlds(project, RIGHT)[:, :3, 3], points)


@pytest.mark.parametrize("scale", [(1, 2, 3), (-1, 2, 3), (1, -2, 3)])
@pytest.mark.parametrize("forward", AXES)
@pytest.mark.parametrize("kind", [FOLLOW, LOOK_AT])
def test_each_axis_can_face_forward_and_the_size_and_handedness_stay(kind, forward, scale):
    project = scene(Path(np.array([[0.0, 0, 0], [3, 1, 4]])), scale=scale)
    identity, project = project.next_id, constrained(project, kind, RAIL)
    linear = at(change_constraint(project, 0, identity, forward=forward), 1).matrix(PROP)[:3, :3]
    way = transforms.unit((3, 1, 4) if kind is FOLLOW else (-1, -1, -3))
    axis = "XYZ".index(forward[1])
    assert_allclose(linear[:, axis], way * abs(scale[axis]) * int(forward[0] + "1"), atol=1e-9)
    assert_allclose(linear.T @ linear, np.diag(np.square(scale)), atol=1e-9)
    assert np.linalg.det(linear) == pytest.approx(np.prod(scale))
    assert linear[1, 2 if axis == 1 else 1] > 0


def test_a_closed_path_loops_without_a_repeated_frame():
    angles = np.arange(24) * np.pi / 12
    ring = Path(np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)]), closed=True)
    found, angles = worlds(constrained(scene(ring), FOLLOW, RAIL)), FRAMES * 2 * np.pi / 5
    assert_allclose(found[:, [0, 2], 3], 2 * np.c_[np.cos(angles), np.sin(angles)], atol=1e-3)
    assert_allclose(found[:, [0, 2], 2], np.c_[-np.sin(angles), np.cos(angles)], atol=1e-3)


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 2, 1), (1, 1, -2)])
@pytest.mark.parametrize("weight", [0, 0.25, 0.5, 1])
def test_a_partial_weight_goes_part_of_the_way(weight, scale):
    project = project_of(
        Node(PROP, "Prop", scale=scale, constraints=(Constraint(RULE, ATTACH, LEFT, weight),)),
        Node(LEFT, "Left", translation=(4, 0, 8), rotation=(0, 120, 0)),
    )
    turn = transforms.turn_about((0, 1, 0), 120 * weight)
    assert_allclose(
        at(project).matrix(PROP), transforms.compose((4 * weight, 0, 8 * weight), turn, scale), atol=1e-9
    )


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
def test_a_prop_changes_hands_and_is_let_go_without_a_jump(order):
    project = free = scene()
    for target, time in ([(LEFT, 1), (RIGHT, 2), (None, 3)][step] for step in order):
        project = constrained(project, ATTACH, target, time)
    expected, left, right = worlds(free), worlds(free, LEFT), worlds(free, RIGHT)
    expected[24:] = left[24:] @ np.linalg.inv(left[24]) @ expected[24]
    expected[48:] = right[48:] @ np.linalg.inv(right[48]) @ expected[48]
    expected[72:] = expected[72]
    assert_allclose(worlds(project), expected, atol=1e-9)
    assert_allclose(worlds(project, CHILD), expected @ transforms.compose((0, 1, 0)), atol=1e-9)


def test_removing_one_attachment_leaves_no_jump_at_the_next():
    project = scene()
    both = constrained(constrained(project, ATTACH, LEFT, 1), ATTACH, RIGHT, 2)
    expected = worlds(constrained(project, ATTACH, RIGHT, 2))
    assert_allclose(worlds(remove_constraint(both, 0, project.next_id)), expected, atol=1e-9)
    assert_allclose(worlds(delete_and_reseat(both, 0, [LEFT])), expected, atol=1e-9)


def test_a_node_that_follows_a_path_still_looks_at_its_target():
    project = constrained(constrained(scene(), LOOK_AT, RIGHT), FOLLOW, RAIL)
    found = worlds(project)
    assert_allclose(found[:, :3, 2], transforms.unit((4, 0, 0) - found[:, :3, 3]), atol=1e-9)


def test_an_attached_node_goes_where_it_is_dragged():
    project = constrained(scene(), ATTACH, LEFT, 1)
    frame, motion = at(project, 3), transforms.compose((1, 2, 3), transforms.turn_about((1, 1, 0), 40))
    moved = set_values(project, frame, Grip(frame, [PROP]).carried(motion))
    assert_allclose(at(moved, 3).matrix(PROP), motion @ frame.matrix(PROP), atol=1e-8)


def test_worlds_agree_with_frames():
    project = constrained(constrained(scene(), FOLLOW, RAIL, nodes=[RIGHT]), LOOK_AT, CHILD, nodes=[LEFT])
    evaluator, nodes = Evaluator(constrained(project, ATTACH, RIGHT, 2)), [LEFT, CHILD, RAIL]
    for chosen in nodes, nodes[1:], nodes[2:]:
        expected = [[frame.matrix(node)[:3] for node in chosen] for frame in evaluator.over(FRAMES[::7])]
        assert np.array_equal(evaluator.worlds(FRAMES[::7], chosen), expected)


def test_a_loop_is_refused_by_name(tmp_path):
    project = constrained(scene(), LOOK_AT, LEFT)
    with pytest.raises(EditError, match="'Prop' needs 'Left' needs 'Child' needs 'Prop'"):
        constrained(project, ATTACH, CHILD, nodes=[LEFT])
    with pytest.raises(EditError, match="'Prop' needs 'Left' needs 'Prop'"):
        reparent(project, at(project), [LEFT], PROP)
    with pytest.raises(EditError, match="'Left' needs 'Left'"):
        constrained(project, LOOK_AT, LEFT, nodes=[LEFT])
    nodes = project.shots[0].nodes
    looped = with_shot(project, nodes=nodes.with_node(replace(nodes[LEFT], parent=PROP)))
    tweenery.save(looped, tmp_path / "loop.tweenery")
    with pytest.raises(TweeneryError, match="'Prop' needs 'Left' needs 'Prop'"):
        tweenery.load(tmp_path / "loop.tweenery")


def test_only_a_path_can_be_followed():
    with pytest.raises(EditError, match="Only a path"):
        constrained(scene(), FOLLOW, LEFT)


def test_deleting_a_target_takes_the_constraint_and_its_keys():
    project = delete_nodes(constrained(scene(), FOLLOW, RAIL), 0, [RAIL])
    check_project(project)
    assert project.clips[1].tracks == scene().clips[1].tracks
    assert_allclose(worlds(project), worlds(scene()))


def test_a_duplicate_has_constraints_of_its_own():
    identity, project = scene().next_id, constrained(scene(), FOLLOW, RAIL)
    copy, project = project.next_id, duplicate(project, 0, [PROP])
    check_project(project)
    following = worlds(project)
    project = set_values(project, at(project), {Channel(identity, "weight"): 0})
    assert_allclose(worlds(project, copy), following)
    assert_allclose(worlds(project), worlds(scene()))
