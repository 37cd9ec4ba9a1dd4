from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import BODY, CUBE, HIP, KNEE, PAINT, at, project_of, puppet
from tweenery.edit.grip import Grip
from tweenery.edit.joints import add_joint, mirror_joints, move_joint
from tweenery.edit.keys import set_values
from tweenery.edit.skinning import bound, reweighed, set_shapes, skeleton_for, unbind
from tweenery.edit.tree import rename, set_options
from tweenery.errors import EditError
from tweenery.modelling.primitives import cube
from tweenery.scene.animation import Channel
from tweenery.scene.bones import joints_used
from tweenery.scene.checks import check_project
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.spatial.transforms import apply, turn_about, unit

POST = Node(10, "Post", model=Shape(cube((0.5, 4, 0.5)), (PAINT,)))
SPINE = (0, -2, 0), (0, 0, 0), (0, 2, 0)
ARM = (0.5, 1.5, 0), (1.5, 1, -0.2), (2.5, 1, 0.3)


def drawn(project, points, parent=None):
    joints = []
    for point in points:
        joints.append(project.next_id)
        project, parent = add_joint(project, at(project), parent, point), joints[-1]
    check_project(project)
    return project, joints


def bind(project, node, joint, time=0):
    project = set_shapes(project, 0, {node: bound(at(project, time), node, joint)})
    check_project(project)
    return project


def turned(project, node, degrees):
    frame = at(project)
    return set_values(project, frame, Grip(frame, [node]).turned(turn_about((0, 0, 1), degrees)))


def places(project, nodes):
    return np.array([at(project).matrix(node)[:3, 3] for node in nodes])


def test_drawn_joints_point_along_their_bones_with_zero_angles_and_one_hinge_axis():
    points = np.array([(0, 0, 0), (0, 1, 0), (1, 1.2, 0), (1, -1, 0), (-2, -1.5, 0)])
    project, joints = drawn(project_of(), points)
    frame, along = at(project), unit(np.diff(points, axis=0))
    assert frame.names == ("Joint", "Joint 2", "Joint 3", "Joint 4", "Joint 5")
    assert_allclose(frame.world[:, :, 3], points, atol=1e-9)
    assert_allclose(frame.world[:, :, 1], [*along, along[-1]], atol=1e-9)
    assert_allclose(frame.world[:, :, 2], [(0, 0, 1)] * 5, atol=1e-9)
    assert {frame.shot.nodes[joint].rotation for joint in joints} == {(0, 0, 0)}


def test_a_branch_leaves_its_parent_as_it_was():
    trunk, spine = drawn(project_of(), SPINE)
    project, _ = drawn(trunk, ARM, spine[1])
    assert at(project).names[3:] == ("Limb A", "Limb A 2", "Limb A 3")
    assert_allclose(at(project).world[:3], at(trunk).world)


def test_a_joint_moves_without_its_children_or_its_skin():
    project, joints = drawn(project_of(POST), SPINE)
    project = turned(bind(project, POST.id, joints[0]), joints[0], 30)
    before, wanted = at(project), places(project, joints)
    wanted[1] = 0.3, 0.2, 0.1
    after = at(moved := move_joint(project, before, joints[1], wanted[1]))
    assert_allclose(places(moved, joints), wanted, atol=1e-9)
    assert_allclose(after.world[1:3, :, 1], unit(np.diff(wanted, axis=0)), atol=1e-9)
    assert_allclose(after.vertices(0), before.vertices(0), atol=1e-6)


def test_moving_a_joint_keeps_the_keyed_motion_below_it():
    project = set_options(puppet(), 0, [HIP, KNEE], joint=True)
    moved = move_joint(project, at(project), HIP, (0.5, 0, 0))
    assert_allclose(places(moved, [HIP, KNEE]), [(0.5, 0, 0), (0, -1, 0)], atol=1e-9)
    assert moved.clips == project.clips


def test_a_mirrored_limb_is_a_reflection_with_left_and_right_names():
    project, spine = drawn(project_of(), np.add(SPINE, (3, 0, 0)))
    project, arm = drawn(project, np.add(ARM, (3, 0, 0)), spine[1])
    project = rename(rename(project, 0, arm[1], "elbow.L"), 0, arm[2], "LeftHand")
    frame = at(mirrored := mirror_joints(project, at(project), [arm[2]]))
    assert frame.names[3:] == ("Left Limb A", "elbow.L", "LeftHand", "Right Limb A", "elbow.R", "RightHand")
    assert_allclose(frame.world[6:, :, 3], np.multiply(ARM, (-1, 1, 1)) + np.array([3, 0, 0]), atol=1e-9)
    assert_allclose(np.linalg.det(frame.world[6:, :, :3]), 1)
    with pytest.raises(EditError, match="'Right Limb A' already"):
        mirror_joints(mirrored, frame, [arm[0]])
    with pytest.raises(EditError, match="middle"):
        mirror_joints(project, at(project), [spine[2]])


@pytest.mark.parametrize("scale", [(1, 1, 1), (0.5, 4, 0.5), (-0.5, 4, 0.5)])
def test_a_plain_cube_stays_put_when_bound_and_then_bends(scale):
    size = np.abs(np.divide((0.5, 4, 0.5), scale))
    project, joints = drawn(project_of(replace(POST, model=Shape(cube(size), (PAINT,)), scale=scale)), SPINE)
    project = bind(project, POST.id, joints[2])
    assert_allclose(at(project).bounds(), [(-0.25, -2, -0.25), (0.25, 2, 0.25)], atol=1e-6)
    rest, bent = at(project).vertices(0), at(turned(project, joints[1], 90)).vertices(0)
    low, high = rest[:, 1] < -1, rest[:, 1] > 1
    assert_allclose(bent[low], rest[low], atol=1e-6)
    assert_allclose(bent[high], rest[high] @ turn_about((0, 0, 1), 90).T, atol=1e-6)
    assert (np.abs(rest[:, 1]) < 0.3).sum() > 8


def test_one_skeleton_carries_two_shapes_and_a_prop_stays_coarse_and_rigid():
    hat = Node(11, "Hat", model=CUBE, translation=(0, 3, 0))
    project, joints = drawn(project_of(POST, hat), SPINE)
    project = turned(bind(bind(project, hat.id, joints[0]), POST.id, joints[0]), joints[1], -90)
    assert at(project).bounds([POST.id])[:, :2].ravel() == pytest.approx([-0.25, -2, 2, 0.25], abs=0.1)
    assert_allclose(at(project).bounds([hat.id]), [(2.5, -0.5, -0.5), (3.5, 0.5, 0.5)], atol=1e-6)
    assert project.shots[0].nodes.model(hat.id).mesh.triangles == 12


def test_binding_a_posed_and_morphed_shape_again_does_not_move_it():
    project = set_options(puppet(), 0, [HIP, KNEE], joint=True)
    assert_allclose(
        at(bind(project, BODY, HIP, 0.6), 0.6).vertices(0)[:4], at(project, 0.6).vertices(0), atol=1e-6
    )


def test_unbinding_gives_the_shape_back_to_its_node():
    project, joints = drawn(project_of(replace(POST, translation=(0.1, 0, 0))), SPINE)
    freed = unbind(turned(bind(project, POST.id, joints[0]), joints[1], 90), 0, [POST.id])
    assert_allclose(at(freed).bounds(), at(project).bounds(), atol=1e-6)


def test_new_weights_take_in_a_joint_that_was_added_to_a_posed_skeleton():
    project, joints = drawn(project_of(POST), [(0, -2, 0), (0, 0, 0)])
    project = turned(bind(project, POST.id, joints[0]), joints[0], 90)
    project, (added,) = drawn(project, [apply(at(project).matrix(joints[1]), (0, 1, 0))], joints[1])
    shape = reweighed(at(project), POST.id)
    assert added in [shape.skin.joints[index] for index in joints_used(shape.mesh)]
    assert_allclose(at(set_shapes(project, 0, {POST.id: shape})).bounds(), at(project).bounds(), atol=1e-6)


def test_what_cannot_be_bound_is_refused_with_the_reason():
    with pytest.raises(EditError, match="no skeleton"):
        skeleton_for(project_of(POST).shots[0].nodes, [POST.id])
    project, first = drawn(project_of(POST), SPINE)
    project, second = drawn(project, ARM)
    assert skeleton_for(project.shots[0].nodes, [POST.id, second[2]]) == second[0]
    with pytest.raises(EditError, match="just one skeleton"):
        skeleton_for(project.shots[0].nodes, [POST.id])
    with pytest.raises(EditError, match="'Post' is scaled to nothing"):
        bound(at(set_values(project, at(project), {Channel(POST.id, "scale", 1): 0})), POST.id, first[0])


@pytest.mark.parametrize(("name", "share"), [("CesiumMan", 0.002), ("Fox", 0.006)])
def test_automatic_weights_move_a_character_much_as_the_artists_do(corpus, name, share):
    project = tweenery.load(corpus / "gltf" / f"{name}.glb", clip=int(name == "Fox"))
    (node,) = project.shots[0].nodes.carrying(Shape)
    ours = set_shapes(project, 0, {node: reweighed(at(project), node)})
    gaps = [at(ours, time).vertices(0) - at(project, time).vertices(0) for time in np.linspace(0, 0.7, 8)]
    assert np.linalg.norm(gaps, axis=2).mean() < share * np.ptp(at(project).bounds(), axis=0).max()


def test_a_root_on_the_ground_pulls_on_nothing(corpus):
    project = tweenery.load(corpus / "gltf" / "Fox.glb")
    nodes = project.shots[0].nodes
    (node,) = nodes.carrying(Shape)
    shape = bound(at(unbind(project, 0, [node])), node, skeleton_for(nodes, []))
    pulling = {nodes[shape.skin.joints[index]].name for index in joints_used(shape.mesh)}
    assert ("b_Hip_01" in pulling, "b_Root_00" in pulling) == (True, False)
