import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import BODY, at, project_of, puppet
from tweenery.edit.grip import Grip
from tweenery.edit.keys import set_values
from tweenery.scene.animation import Channel
from tweenery.scene.nodes import Node
from tweenery.spatial.euler import RotationOrder
from tweenery.spatial.transforms import apply, compose, turn_about

TURN = turn_about((1, 2, 3), 70)
HELD = [{"rotation": (10, 20, 30)}, {"rotation": (0.5, 0.5, 0.5, 0.5), "order": RotationOrder.QUATERNION}]


def after(frame, values):
    return at(set_values(frame.project, frame, values))


def under(scale, **child):
    parent = Node(10, "", translation=(1, 2, 3), rotation=(40, 50, 60), scale=scale)
    return at(project_of(parent, Node(11, "", 10, translation=(1, 0, 2), **child)))


@pytest.mark.parametrize("scale", [(1, 1, 1), (2, 3, 4), (1, -2, 1)])
def test_a_move_is_in_the_world_whatever_the_parent(scale):
    frame = under(scale)
    moved = after(frame, Grip(frame, [11]).moved((3, -1, 2)))
    assert_allclose(moved.matrix(11), compose((3, -1, 2)) @ frame.matrix(11), atol=1e-9)


@pytest.mark.parametrize("held", HELD)
@pytest.mark.parametrize("scale", [(1, 1, 1), (3, 3, 3), (-1, 1, 1), (2, -2, 2), (-1, -1, -1)])
def test_a_turn_is_in_the_world_under_scaled_and_mirrored_parents(scale, held):
    frame = under(scale, **held)
    turned = after(frame, Grip(frame, [11]).turned(TURN))
    assert_allclose(turned.world[1, :, :3], TURN @ frame.world[1, :, :3], atol=1e-9)
    assert_allclose(turned.world[1, :, 3], frame.world[1, :, 3])


@pytest.mark.parametrize("axis", range(3))
def test_whole_turns_are_counted(axis):
    grip = Grip(at(project_of(Node(10, ""))), [10])
    for degrees in range(0, 751, 30):
        values = grip.turned(turn_about([axis == other for other in range(3)], degrees))
    assert values == pytest.approx({Channel(10, "rotation", part): 750 * (part == axis) for part in range(3)})


def test_several_nodes_go_round_their_centre_and_a_child_moves_once():
    nodes = Node(10, "", translation=(4, 0, 0), **HELD[1]), Node(11, "", **HELD[0]), Node(12, "", 11)
    frame = at(project_of(*nodes))
    for values, motion in [
        (Grip(frame, [10, 11, 12]).turned(TURN), compose((2, 0, 0), TURN) @ compose((-2, 0, 0))),
        (Grip(frame, [10, 11, 12]).scaled(TURN, (3, 3, 3)), compose((-4, 0, 0), scale=(3, 3, 3))),
        (Grip(frame, [10, 11, 12]).carried(compose((1, 2, 3), TURN)), compose((1, 2, 3), TURN)),
    ]:
        for node in 10, 11, 12:
            assert_allclose(after(frame, values).matrix(node), motion @ frame.matrix(node), atol=1e-9)


def test_a_stretch_in_the_world_scales_the_axis_that_lies_along_it():
    frame = at(project_of(Node(10, "", rotation=(0, 0, 90))))
    values = Grip(frame, [10]).scaled(turn_about((0, 1, 0), 0), (2, 1, 1))
    assert_allclose(after(frame, values).value(10, "scale"), (1, 2, 1))


def test_a_skinned_shape_is_moved_by_its_skeleton():
    frame = at(puppet())
    moved = after(frame, Grip(frame, [BODY]).moved((1, 2, 3)))
    assert_allclose(moved.bounds([BODY]), apply(compose((1, 2, 3)), frame.bounds([BODY])))
