import numpy as np
import pytest

import tweenery
from tests.core.formats.exports import JOINT, A, B, C, Exported, bare_skeleton, edited_fox
from tests.core.scenes import at, line, project_of
from tweenery.errors import WriteError
from tweenery.scene.nodes import Node
from tweenery.spatial.euler import RotationOrder


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.bvh"


def places(frame, names):
    return frame.world[[frame.names.index(name) for name in names], :, 3]


def test_the_text_of_a_small_skeleton(path):
    hip = Node(A, "Hip", translation=(0, 2, 0), order=RotationOrder.YXZ, options=JOINT)
    knee = Node(B, "Knee", A, translation=(0, 1, 0), order=RotationOrder.XYZ, options=JOINT)
    keys = {(A, "rotation", 2): line(0, 40, 1 / 12), (B, "rotation", 0): line(0, -10, 1 / 12)}
    assert tweenery.save(project_of(hip, knee, keys=keys, end=1 / 12), path) == ()
    assert [text.strip() for text in path.read_text().splitlines()] == [
        *("HIERARCHY", "ROOT Hip", "{", "OFFSET 0 0 0"),
        "CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation",
        *("JOINT Knee", "{", "OFFSET 0 1 0", "CHANNELS 3 Zrotation Yrotation Xrotation"),
        *("End Site", "{", "OFFSET 0 0.5 0", "}", "}", "}", "MOTION", "Frames: 3", "Frame Time: 0.041666667"),
        *("0 2 0 0 0 0 0 0 0", "0 2 0 20 0 0 0 0 -5", "0 2 0 40 0 0 0 0 -10"),
    ]


def test_orientations_scales_and_sliding_joints_come_out_in_the_right_places(path):
    result = Exported(bare_skeleton(), path)
    assert "not repeated, so these are changed: 'Left leg'" in result.report
    for time in np.arange(25) / 24:
        found = places(at(result.loaded, time), ["Hips", "Left_leg", "Left_leg_2"])
        np.testing.assert_allclose(found, at(result.source, time).world[1:, :, 3], atol=1e-5)


@pytest.mark.parametrize("axis", range(3))
def test_whole_turns_about_any_axis_survive(path, axis):
    tweenery.save(
        project_of(Node(A, "Top", options=JOINT), keys={(A, "rotation", axis): line(0, 900)}, end=1.0), path
    )
    assert sorted(map(float, path.read_text().splitlines()[-1].split()))[-2:] == [0, 900]


def test_of_several_skeletons_the_largest_or_the_selected_one_is_written(path):
    project = project_of(
        Node(A, "Small", options=JOINT), Node(B, "Big", options=JOINT), Node(C, "Arm", B, options=JOINT)
    )
    result = Exported(project, path)
    assert result.loaded.shots[0].nodes.names == ("Big", "Arm", "Arm_End")
    assert result.report == "BVH holds one skeleton, so these are left out: 'Small'."
    assert Exported(project, path, nodes=(A,)).loaded.shots[0].nodes.names == ("Small", "Small_End")


def test_an_empty_scene_is_refused(path):
    with pytest.raises(WriteError, match="the scene has no skeleton"):
        tweenery.save(tweenery.Project.empty(), path)


def test_a_capture_keeps_its_joints_its_rate_and_its_length(path, corpus):
    result = Exported(tweenery.load(corpus / "bvh" / "cmu_12_01_walk.bvh"), path)
    source, loaded = result.source, result.loaded
    assert (loaded.shots[0].nodes.names, loaded.fps) == (source.shots[0].nodes.names, source.fps)
    assert (loaded.duration, result.report) == (source.duration, "")
    np.testing.assert_allclose(at(loaded, 2.5).world, at(source, 2.5).world, atol=1e-5)


def test_layers_and_constraints_are_on_every_frame(path, corpus):
    result = Exported(edited_fox(corpus), path)
    joints = [node.name for node in result.source.shots[0].nodes if node.options.joint]
    for time in np.arange(0, 54, 3) / 24:
        np.testing.assert_allclose(
            places(at(result.loaded, time), joints), places(at(result.source, time), joints), atol=1e-2
        )
