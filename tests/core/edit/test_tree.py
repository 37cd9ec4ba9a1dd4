import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import BODY, CAMERA, HIP, KNEE, PAINT, PROP, ROOT, at, project_of, puppet
from tweenery import Project
from tweenery.edit import copying, keys, tree
from tweenery.edit.deleting import delete_nodes
from tweenery.errors import EditError
from tweenery.modelling.primitives import sphere
from tweenery.scene.animation import Channel
from tweenery.scene.models import Camera, Shape
from tweenery.scene.nodes import Node

FIRST = puppet()


def names(project):
    return project.shots[0].nodes.names


def test_added_nodes_get_new_names_and_the_first_camera_looks():
    project = Project.empty()
    for _ in range(3):
        project = tree.add_node(project, 0, Node(0, "Camera", model=Camera()))
    assert names(project) == ("Camera", "Camera 2", "Camera 3")
    first, second, _ = project.shots[0].nodes.carrying(Camera)
    assert project.shots[0].camera == first
    assert delete_nodes(project, 0, [first]).shots[0].camera == second


def test_a_delete_takes_the_children_and_the_materials_that_only_they_used():
    project = delete_nodes(FIRST, 0, [PROP, CAMERA])
    assert names(project) == ("Root", "Hip", "Knee", "Body")
    assert (list(project.materials), project.shots[0].camera) == ([PAINT], None)
    assert_allclose(at(project, 0.5).world, at(FIRST, 0.5).world[:4])


def test_a_joint_goes_only_with_its_whole_skeleton():
    with pytest.raises(EditError, match=r"'Knee' cannot be deleted.*'Body'"):
        delete_nodes(FIRST, 0, [KNEE])
    assert "Body" not in names(delete_nodes(FIRST, 0, [HIP]))


def test_deleting_everything_leaves_no_clip():
    project = delete_nodes(FIRST, 0, [ROOT, PROP, CAMERA])
    assert (project.listed_clips(), project.shots[0].active_clip) == ([], project.shots[0].own_clip)


def test_a_duplicate_brings_its_skeleton_and_has_keys_of_its_own():
    project = copying.duplicate(FIRST, 0, [BODY])
    assert names(project)[7:] == ("Root 2", "Hip", "Knee", "Body")
    nodes = project.shots[0].nodes
    copy = nodes.carrying(Shape)[-1]
    assert_allclose(at(project, 0.5).bounds([copy]), at(FIRST, 0.5).bounds([BODY]))
    knee = Channel(nodes.model(copy).skin.joints[1], "translation", 1)
    frame = at(keys.set_keys(project, at(project, 0.5), {knee: 7}), 0.5)
    assert frame.number(knee) == 7
    assert_allclose(frame.bounds([BODY]), at(FIRST, 0.5).bounds([BODY]))


def test_an_import_plays_as_its_file_did():
    project = copying.import_scene(Project.empty(), 0, FIRST)
    assert [project.clips[clip].name for clip in project.listed_clips()] == ["Walk", "Run"]
    assert project.duration == FIRST.duration
    twice = copying.import_scene(project, 0, FIRST)
    assert_allclose(at(twice, 0.5).world, [*at(FIRST, 0.5).world] * 2)
    assert len(twice.materials) == 4


def test_a_replaced_model_keeps_the_animation():
    project = tree.replace_model(FIRST, 0, KNEE, sphere(0.25))
    assert_allclose(at(project, 1).bounds([KNEE]), [(1.75, -0.25, -0.25), (2.25, 0.25, 0.25)], atol=1e-6)
    assert project.clips == FIRST.clips


def test_a_replaced_model_takes_its_materials_with_it():
    project = tree.add_node(Project.empty(), 0, Node(0, "Ball"), sphere(1))
    (ball,) = project.shots[0].nodes.carrying(Shape)
    assert not tree.replace_model(project, 0, ball, Camera()).materials
    assert tree.replace_model(copying.duplicate(project, 0, [ball]), 0, ball, Camera()).materials


def test_a_file_becomes_one_model():
    project = copying.import_model(project_of(Node(10, "", translation=(0, 0, 3))), 0, 10, FIRST)
    assert_allclose(at(project).bounds(), np.add(at(FIRST).bounds(), (0, 0, 3)))
    with pytest.raises(EditError, match="no shape"):
        copying.import_model(project, 0, 10, Project.empty())
