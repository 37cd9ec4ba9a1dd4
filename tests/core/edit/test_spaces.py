import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import CUBE, at, line, project_of
from tweenery.edit.grip import Grip, pivots
from tweenery.edit.keys import set_values
from tweenery.edit.spaces import move_pivot, reparent
from tweenery.errors import EditError
from tweenery.scene.nodes import Constants, Node, pivot_in
from tweenery.spatial.transforms import apply, turn_about

PARENT = Node(10, "Parent", translation=(1, 2, 3), rotation=(0, 30, 0), scale=(2, 2, 2))
COMPENSATED = Constants(compensate_scale=True)


def test_re_parenting_keeps_the_shear():
    project = project_of(Node(10, "", scale=(2, 1, 1)), Node(11, "", 10, CUBE, rotation=(0, 0, 45)))
    moved = reparent(project, at(project), [11], None)
    assert moved.shots[0].nodes[11].parent is None
    assert_allclose(at(moved).vertices(0), at(project).vertices(0), atol=1e-12)


def test_a_still_node_gets_plain_values():
    project = project_of(PARENT, Node(11, "", 10))
    node = reparent(project, at(project), [11], None).shots[0].nodes[11]
    assert (node.translation, node.rotation, node.scale) == ((1, 2, 3), (0, 30, 0), (2, 2, 2))
    assert node.constants is None


def test_an_animated_node_keeps_its_motion():
    project = project_of(PARENT, Node(11, ""), keys={(11, "translation", 0): line(0, 4)})
    moved = reparent(project, at(project, 0.5), [11], 10)
    for time in 0, 0.5, 1:
        assert_allclose(at(moved, time).world, at(project, time).world, atol=1e-12)


@pytest.mark.parametrize("moving", [11, 12])
def test_nodes_that_compensate_for_scale_stay_put(moving):
    joint = Node(12, "", 11, translation=(1, 0, 0), constants=COMPENSATED)
    project = project_of(PARENT, Node(11, "", 10, scale=(3, 3, 3)), joint)
    assert_allclose(at(reparent(project, at(project), [moving], None)).world, at(project).world, atol=1e-9)


@pytest.mark.parametrize(("parent", "message"), [(10, "is itself"), (11, "below it"), (12, "to nothing")])
def test_an_impossible_parent_is_refused(parent, message):
    project = project_of(PARENT, Node(11, "", 10), Node(12, "", scale=(1, 0, 1)))
    with pytest.raises(EditError, match=message):
        reparent(project, at(project), [10], parent)


def test_a_moved_pivot_leaves_the_node_in_place_and_is_what_it_turns_about():
    project = project_of(PARENT, Node(11, "", 10, rotation=(10, 20, 30), scale=(1, 2, 3)))
    first = at(project)
    for pivot in (1, 2, 3), (-1, 0, 2):
        project = move_pivot(project, at(project), 11, pivot)
        frame, point = at(project), apply(first.matrix(11), pivot)
        assert_allclose(frame.world, first.world, atol=1e-9)
        assert_allclose(pivot_in(project.shots[0].nodes[11].constants), pivot, atol=1e-9)
        assert_allclose(pivots(frame, [11]), [point])
        turned = set_values(project, frame, Grip(frame, [11]).turned(turn_about((1, 1, 0), 80)))
        assert_allclose(apply(at(turned).matrix(11), pivot), point)
