import DracoPy
import meshopt
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.formats.samples import (
    TRIANGLE,
    Gltf,
    areas,
    character,
    material_of,
    nodes_of,
    surface_of,
)
from tweenery import Evaluator
from tweenery.errors import ReadError


def shown(file, *arguments, **primitive):
    file.add("nodes", mesh=file.mesh(*arguments, **primitive))
    return file


def test_a_bare_triangle_has_no_normals_and_the_default_material(tmp_path):
    result = shown(shown(Gltf())).open(tmp_path)
    assert_array_equal(surface_of(result).positions, TRIANGLE)
    assert surface_of(result).normals is None
    assert material_of(result).metallic == 0
    assert result.warnings == ()


@pytest.mark.parametrize(
    ("mode", "indices"),
    [
        (0, [[0], [1], [2], [3]]),
        (1, [[0, 1], [2, 3]]),
        (2, [[0, 1], [1, 2], [2, 3], [3, 0]]),
        (3, [[0, 1], [1, 2], [2, 3]]),
        (4, [[0, 1, 2]]),
        (5, [[0, 1, 2], [1, 3, 2]]),
        (6, [[0, 1, 2], [0, 2, 3]]),
    ],
)
def test_every_mode(tmp_path, mode, indices):
    result = shown(Gltf(), [*TRIANGLE, [1, 1, 0]], mode=mode).open(tmp_path)
    assert surface_of(result).indices.tolist() == indices


def test_interleaved_attributes(tmp_path):
    file = Gltf()
    view = file.view(np.hstack([[[0, 0, 1]] * 3, TRIANGLE]).astype("f4").tobytes(), byteStride=24)
    layout = {"bufferView": view, "componentType": 5126, "count": 3, "type": "VEC3"}
    attributes = {
        "NORMAL": file.add("accessors", **layout),
        "POSITION": file.add("accessors", **layout, byteOffset=12),
    }
    surface = surface_of(shown(file, attributes=attributes).open(tmp_path))
    assert_array_equal(surface.positions, TRIANGLE)
    assert_array_equal(surface.normals, [[0, 0, 1]] * 3)


def test_a_sparse_morph_target_over_zeros(tmp_path):
    file = Gltf()
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\2"), "componentType": 5121},
        "values": {"bufferView": file.view(np.float32([0, 4, 0]).tobytes())},
    }
    shown(
        file,
        targets=[
            {"POSITION": file.add("accessors", componentType=5126, count=3, type="VEC3", sparse=sparse)}
        ],
    )
    file["meshes"][0] |= {"weights": [0.5], "extras": {"targetNames": ["Tall"]}}
    result = file.open(tmp_path)
    assert nodes_of(result)[0].model.mesh.morph_names == ("Tall",)
    assert_allclose(Evaluator(result.project).at(0).bounds(), [[0, 0, 0], [1, 3, 0]])


def test_quantised_attributes(tmp_path):
    file = Gltf()
    attributes = {
        "POSITION": file.accessor(np.multiply(TRIANGLE, -300), "i2"),
        "NORMAL": file.accessor([[0, 0, -128]] * 3, "i1", normalized=True),
        "TEXCOORD_0": file.accessor([[0, 65535]] * 3, "u2", normalized=True),
        "COLOR_0": file.accessor([[255, 51, 0]] * 3, "u1", normalized=True),
    }
    surface = surface_of(shown(file, attributes=attributes).open(tmp_path))
    assert_array_equal(surface.positions[1], [-300, 0, 0])
    assert_array_equal(surface.normals[0], [0, 0, -1])
    assert_array_equal(surface.uvs[0, 0], [0, 1])
    assert_allclose(surface.colours[0], [1, 0.2, 0, 1])


@pytest.mark.parametrize("extension", ["EXT_meshopt_compression", "KHR_meshopt_compression"])
def test_meshopt(tmp_path, extension):
    file = shown(Gltf(extensionsRequired=[extension]))
    content = meshopt.encode_gltf_buffer(
        np.float32(TRIANGLE) * 7, "ATTRIBUTES", int(extension.startswith("KHR"))
    )
    packed = file["bufferViews"][file.view(content)] | {"count": 3, "byteStride": 12, "mode": "ATTRIBUTES"}
    file["bufferViews"][0]["extensions"] = {extension: packed}
    assert_array_equal(surface_of(file.open(tmp_path)).positions, np.multiply(TRIANGLE, 7))
    packed["byteLength"] -= 5
    with pytest.raises(ReadError, match=r"bufferViews\[0\].*damaged"):
        file.open(tmp_path)


def test_draco_with_colours_found_by_their_id(tmp_path):
    colours = {7: np.uint8([[255, 0, 51, 255]] * 3)}
    content = DracoPy.encode(np.float32(TRIANGLE), np.uint32([[0, 1, 2]]), generic_attributes=colours)
    position = next(
        part["unique_id"] for part in DracoPy.decode(content).attributes if part["attribute_type"] == 0
    )
    file = Gltf()
    attributes = {
        "POSITION": file.add("accessors", componentType=5126, count=3, type="VEC3"),
        "COLOR_0": file.add("accessors", componentType=5121, count=3, type="VEC4", normalized=True),
    }
    draco = {"bufferView": file.view(content), "attributes": {"POSITION": position, "COLOR_0": 7}}
    shown(file, attributes=attributes, extensions={"KHR_draco_mesh_compression": draco})
    surface = surface_of(file.open(tmp_path))
    assert_allclose(areas(surface), [0.5], atol=1e-3)
    assert_allclose(surface.colours[0], [1, 0, 0.2, 1])
    file["bufferViews"][0]["byteLength"] //= 2
    with pytest.raises(ReadError, match=r"KHR_draco_mesh_compression: .*damaged"):
        file.open(tmp_path)


def test_the_eight_strongest_influences_are_kept_and_add_up_to_one(tmp_path):
    file, attributes = Gltf(), {}
    for number, joints in enumerate(np.arange(12).reshape(3, 4)):
        attributes[f"JOINTS_{number}"] = file.accessor([joints] * 3, "u1")
        attributes[f"WEIGHTS_{number}"] = file.accessor([joints + 1, joints + 1, joints * 0])
    result = shown(file, attributes=attributes).open(tmp_path)
    surface = surface_of(result)
    assert surface.joints[0].tolist() == list(range(11, 3, -1))
    assert_allclose(surface.weights[0], np.arange(12, 4, -1) / 68, rtol=1e-6)
    assert surface.weights[2].tolist() == [1, 0, 0, 0, 0, 0, 0, 0]
    assert len(result.warnings) == 2


def test_meshes_and_bind_matrices_are_shared(tmp_path):
    file = character()
    file["scenes"][0]["nodes"].append(file.add("nodes", mesh=0, skin=file.add("skins", **file["skins"][0])))
    nodes = nodes_of(file.open(tmp_path))
    assert nodes[0].model.mesh is nodes[4].model.mesh
    assert nodes[0].model.skin.inverse_binds is nodes[4].model.skin.inverse_binds


def test_normals_that_are_not_numbers_are_dropped(tmp_path):
    file = Gltf()
    result = shown(file, attributes={"NORMAL": file.accessor([[np.nan] * 3] * 3)}).open(tmp_path)
    assert surface_of(result).normals is None
    assert "meshes[0].primitives[0]" in result.warnings[0]


@pytest.mark.parametrize(
    ("key", "change", "message"),
    [
        ("accessors", {"count": 4}, r"accessors\[0\]: it ends at byte 48"),
        ("accessors", {"count": 10**11, "bufferView": None}, r"accessors\[0\]: it would unpack"),
        ("accessors", {"count": -1}, r"accessors\[0\].count: expected a whole number"),
        ("accessors", {"componentType": 1}, r"accessors\[0\].componentType: expected one of"),
        ("accessors", {"type": "VEC2"}, r"POSITION: expected 3 rows of 3"),
        ("bufferViews", {"byteLength": 99}, r"bufferViews\[0\]: it ends at byte 99"),
        ("nodes", {"mesh": 1}, r"nodes\[0\].mesh: it refers to number 1"),
        ("nodes", {"scale": [1, "2", 3]}, r"nodes\[0\].scale: expected a list of 3"),
        ("nodes", {"children": [0]}, r"nodes\[0\]: its parents form a loop"),
    ],
)
def test_an_error_names_the_file_the_place_and_the_cause(tmp_path, key, change, message):
    file = shown(Gltf())
    file[key][0] |= change
    with pytest.raises(ReadError, match=f"model.glb: .*{message}"):
        file.open(tmp_path)
