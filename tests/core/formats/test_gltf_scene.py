import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.formats.samples import (
    Gltf,
    character,
    nodes_of,
    opened,
    tracks_of,
)
from tweenery import Evaluator
from tweenery.errors import ReadError
from tweenery.scene.models import Camera, Light, LightKind, Projection, Shape
from tweenery.spatial.euler import DEFAULT_ORDER, RotationOrder


def lit(light, **node):
    file = Gltf(extensions={"KHR_lights_punctual": {"lights": [light]}})
    file.add("nodes", extensions={"KHR_lights_punctual": {"light": 0}}, **node)
    file.add("nodes", mesh=file.mesh())
    return file


def test_nodes_keep_their_order_and_names(tmp_path):
    file = Gltf(nodes=[{"name": "b", "translation": [1, 0, 0]}, {"children": [0], "scale": [2, 2, 2]}])
    frame = Evaluator(file.open(tmp_path).project).at(0)
    assert frame.names == ("b", "")
    assert_allclose(frame.world[0, :3, 3], [2, 0, 0])


def test_only_joints_and_nodes_that_turn_keep_quaternions(tmp_path):
    file = Gltf(nodes=[{"rotation": [0, 0.5, 0, 0.75**0.5]} for _ in range(3)], skins=[{"joints": [1]}])
    file["animations"] = [{}, {}]
    file.animate((2, "rotation"), [0], [[0, 0, 0, 1]])
    still, joint, turning = nodes_of(file.open(tmp_path))
    assert (still.order, still.rotation) == (DEFAULT_ORDER, pytest.approx((0, 60, 0)))
    assert joint.order is turning.order is RotationOrder.QUATERNION
    assert [node.options.joint for node in (still, joint, turning)] == [False, True, False]


@pytest.mark.parametrize(
    ("linear", "needs_constants"),
    [
        ([[0, -2, 0], [3, 0, 0], [0, 0, -4]], False),
        ([[1, 0.5, 0], [0, 2, 0], [0, 0, 1]], True),
        ([[1, 1, 0], [1, 1, 0], [0, 0, 0]], True),
        (np.zeros((3, 3)), True),
    ],
)
def test_a_matrix_is_kept_exactly(tmp_path, linear, needs_constants):
    matrix = np.vstack([np.c_[linear, [5, 6, 7]], [0, 0, 0, 1]])
    result = Gltf(nodes=[{"matrix": matrix.T.ravel().tolist()}]).open(tmp_path)
    assert_allclose(Evaluator(result.project).at(0).world[0, :3], matrix[:3], atol=1e-9)
    assert (nodes_of(result)[0].constants is not None) == needs_constants


def test_the_default_scene_comes_with_the_joints_that_it_needs(tmp_path):
    file = character()
    file |= {"scene": 1, "scenes": [{"name": "Other", "nodes": [3]}, {"nodes": [0]}]}
    result = file.open(tmp_path)
    assert [node.options.joint for node in nodes_of(result)] == [False, True, True]
    assert "Other" in result.warnings[0]


def test_a_node_that_carries_three_things_gets_two_children(tmp_path):
    file = lit({"type": "directional"}, mesh=0, camera=0)
    file.add("cameras", type="orthographic", orthographic={"xmag": 9, "ymag": 2, "znear": 0, "zfar": 5})
    holder, _, camera, light = nodes_of(file.open(tmp_path))
    assert isinstance(holder.model, Shape)
    assert camera.model == Camera(Projection.ORTHOGRAPHIC, height=4, near=0, far=5)
    assert light.model == Light(LightKind.DIRECTIONAL, inner_cone=0, outer_cone=45)
    assert camera.parent == light.parent == holder.id


def test_a_camera_without_a_far_plane(tmp_path):
    camera = nodes_of(character().open(tmp_path))[3].model
    assert camera.field_of_view == pytest.approx(180 / np.pi)
    assert 1e4 < camera.far < np.inf


def test_instances_become_children(tmp_path):
    file = Gltf()
    instancing = {"attributes": {"TRANSLATION": file.accessor([[5, 0, 0], [0, 7, 0]])}}
    file.add("nodes", mesh=file.mesh(), scale=[2, 2, 2], extensions={"EXT_mesh_gpu_instancing": instancing})
    assert_allclose(Evaluator(file.open(tmp_path).project).at(0).bounds(), [[0, 0, 0], [12, 16, 0]])


@pytest.mark.parametrize(
    ("kind", "intensity", "distance", "divisor"),
    [
        ("directional", 3, 1, 1),
        ("directional", 683, 1, 683),
        ("point", 54351, 6, 683),
        ("point", 5000, 40, 1),
    ],
)
def test_only_photometric_lights_are_scaled_down(tmp_path, kind, intensity, distance, divisor):
    file = lit({"type": kind, "intensity": intensity}, translation=[0, 0, distance])
    file.animate("/extensions/KHR_lights_punctual/lights/0/intensity", [0, 1], [0, intensity])
    result = file.open(tmp_path)
    assert nodes_of(result)[0].model.intensity == pytest.approx(intensity / divisor)
    assert tracks_of(result)["intensity"].values[1] == pytest.approx(intensity / divisor)
    assert bool(result.warnings) == (divisor != 1)
    assert result.project.shots[0].environment.studio == 0.4


def test_an_unknown_extension_is_a_warning_unless_it_is_required(tmp_path):
    file = Gltf(nodes=[{}], extensionsUsed=["ACME_fur"])
    assert "ACME_fur" in file.open(tmp_path).warnings[0]
    file["extensionsRequired"] = ["ACME_fur"]
    with pytest.raises(ReadError, match="needs ACME_fur"):
        file.open(tmp_path)


def test_version_one_is_refused(tmp_path):
    with pytest.raises(ReadError, match="only version 2"):
        opened(tmp_path / "old.gltf", '{"asset": {"version": "1.0"}}')
