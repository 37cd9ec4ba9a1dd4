from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from tests.core.scenes import BODY, CUBE, PAINT, at, line, project_of, puppet, with_shot
from tweenery import Evaluator, Project, TweeneryError
from tweenery.curves import Track
from tweenery.scene.animation import WHOLE, Blend, Channel
from tweenery.scene.nodes import Constants, Node
from tweenery.spatial.euler import RotationOrder

MOVE, ANGLES, SIZE = (1, 2, 3), (20, -130, 410), (2, -3, 0.5)


def affine(linear, offset=(0, 0, 0)):
    return np.block([[linear, np.c_[list(offset)]], [np.array([0, 0, 0, 1])]])


def turn(order):
    return Rotation.from_euler(order.name.lower(), np.take(ANGLES, order.axes), degrees=True).as_matrix()


def about_z(degrees):
    return Rotation.from_euler("z", degrees, degrees=True).as_quat()


@pytest.mark.parametrize("order", list(RotationOrder)[:6])
def test_a_child_listed_before_its_parent_is_posed_after_it(order):
    node = Node(10, "Parent", None, None, MOVE, ANGLES, SIZE, order)
    frame = at(project_of(replace(node, id=11, name="Child", parent=10), node))
    local = affine(turn(order) * SIZE, MOVE)
    assert frame.names == ("Child", "Parent")
    assert_allclose(frame.world, [(local @ local)[:3], local[:3]], atol=1e-12)


@pytest.mark.parametrize("compensate", [False, True])
def test_constants_and_scale_compensation(compensate):
    random, order = np.random.default_rng(1), RotationOrder.YZX
    pre, before, after, post = (affine(random.normal(size=(3, 3)), random.normal(size=3)) for _ in range(4))
    constants = Constants(pre, before, after, post, compensate)
    child = Node(11, "", 10, None, MOVE, ANGLES, SIZE, order, constants=constants)
    parent = np.diag([2, 4, 5, 1])
    undone = np.linalg.inv(parent) if compensate else np.eye(4)
    moved = parent @ pre @ affine(np.eye(3), MOVE) @ undone
    expected = moved @ before @ affine(turn(order)) @ after @ np.diag([*SIZE, 1]) @ post
    assert_allclose(at(project_of(Node(10, "", scale=(2, 4, 5)), child)).matrix(11), expected, atol=1e-10)


@pytest.mark.parametrize(
    ("layer", "x", "degrees"),
    [
        ({}, 20, 80),
        ({"weight": 0.25}, 8, 50),
        ({"blend": Blend.ADD}, 24, 120),
        ({"blend": Blend.ADD, "weight": 0.5}, 14, 80),
        ({"muted": True}, 4, 40),
    ],
)
def test_a_layer_blends_with_what_is_below_it(layer, x, degrees):
    def tracks(x, degrees):
        turned = line(about_z(0), about_z(degrees), spherical=True)
        return {(10, "translation", 0): line(0, x), (10, "quaternion", WHOLE): turned}

    node = Node(10, "", translation=(0, 7, 0), rotation=(0, 0, 0, 1), order=RotationOrder.QUATERNION)
    project = project_of(node, clips={"Below": tracks(4, 40)}, keys=tracks(20, 80))
    below, above = project.shots[0].layers
    frame = at(with_shot(project, layers=(below, replace(above, **layer))), 1)
    expected = affine(Rotation.from_quat(about_z(degrees)).as_matrix(), (x, 7, 0))
    assert_allclose(frame.matrix(10), expected, atol=1e-9)


@pytest.mark.parametrize(
    ("strip", "time", "x"),
    [
        ({}, -5, 0),
        ({}, 50, 1),
        ({"start": 2}, 2.25, 0.25),
        ({"start": 1, "speed": 0.5}, 2, 0.5),
        ({"loop": True}, 3.25, 0.25),
        ({"loop": True}, -0.25, 0.75),
    ],
)
def test_a_strip_maps_shot_time_to_clip_time(strip, time, x):
    project = project_of(Node(10, ""), keys={(10, "translation", 0): line(0, 1)})
    (layer,) = project.shots[0].layers
    project = with_shot(project, layers=(replace(layer, strips=(replace(layer.strips[0], **strip),)),))
    assert at(project, time).world[0, 0, 3] == x


def test_an_unkeyed_change_wins_over_keys():
    keys = {(10, "translation", WHOLE): line((0, 0, 0), (2, 2, 2))}
    project = project_of(Node(10, ""), keys=keys, unkeyed={Channel(10, "translation", 1): 9})
    assert at(project, 0.5).world[0, :, 3].tolist() == [1, 9, 1]


def test_a_hidden_parent_hides_its_children():
    keys = {(10, "visible", WHOLE): Track.from_keys([0, 1], [1, 0], "step")}
    project = project_of(Node(10, ""), Node(11, "", 10), Node(12, ""), keys=keys)
    assert at(project, 0.99).visible.tolist() == [True, True, True]
    assert at(project, 1).visible.tolist() == [False, False, True]


def test_a_keyed_material_is_kept_within_its_range():
    project = project_of(Node(10, "", model=CUBE), keys={(PAINT, "opacity", WHOLE): line(0, 2)})
    opacities = [at(project, time).animated(PAINT, project.materials[PAINT]).opacity for time in (0.25, 1)]
    assert opacities == [0.5, 1]


def test_bounds_morph_and_then_skin():
    # The sheet is widened to x = 2, its bottom drops to y = -2, and the hip turns it a quarter.
    frame = at(puppet(), 1)
    assert_allclose(frame.bounds([BODY]), [(-1, -1, 0), (2, 2, 0)], atol=1e-9)
    assert_allclose(frame.bounds(), [(-1, -1, -0.5), (5.5, 2, 0.5)], atol=1e-9)


def test_an_empty_project_has_no_bounds():
    frame = at(Project.empty())
    assert (frame.names, frame.world.shape, frame.bounds()) == ((), (0, 3, 4), None)


def test_a_frame_owns_its_arrays_and_depends_on_the_time_alone():
    evaluator = Evaluator(puppet())
    first = evaluator.at(0.3)
    kept = first.world.copy()
    assert not np.array_equal(evaluator.at(0.9).world, kept)
    assert np.array_equal(first.world, kept)
    assert np.array_equal(evaluator.at(0.3).world, kept)
    assert not first.world.flags.writeable


def test_an_evaluator_follows_the_undoing_of_a_first_key():
    keys = {(10, "translation", 0): line(1, 2)}
    nodes = Node(10, ""), Node(11, "", model=CUBE)
    more = keys | {(11, "translation", 0): line(3, 4), (PAINT, "opacity", WHOLE): line(0, 1)}
    evaluator = Evaluator(project_of(*nodes, keys=more)).updated(project_of(*nodes, keys=keys))
    assert evaluator.at(0).world[:, 0, 3].tolist() == [1, 0]


def test_a_bad_time_or_shot_is_refused():
    with pytest.raises(TweeneryError, match="nan is not a time"):
        at(Project.empty(), np.nan)
    with pytest.raises(TweeneryError, match="no shot 1"):
        Evaluator(Project.empty(), shot=1)
