"""Shapes, materials, cameras and lights written to glTF, and the files that hold them."""

import os
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import trimesh

import tweenery
from tests.core.formats.exports import (
    A,
    Exported,
    bare_skeleton,
    every_map,
    painted,
    studio,
    tangled_skin,
)
from tests.core.scenes import BODY, CUBE, LAMP, at, image, line, project_of, puppet, sheet, with_shot
from tweenery.errors import WriteError
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.material import AlphaMode, Image, MapRole, Material, TextureMap
from tweenery.scene.nodes import Node


@pytest.fixture
def exported(tmp_path):
    return partial(Exported, path=tmp_path / "out.glb")


def only_material(project):
    (material,) = project.materials.values()
    return material


def pixels(material, role):
    return np.asarray(material.maps[role].image.rgba())


@pytest.mark.parametrize("name", ["a.glb", "A.GLTF"])
def test_trimesh_finds_the_vertices_where_they_are(tmp_path, name):
    parent = Node(A, "Mirror", translation=(1, 2, 3), rotation=(10, 20, 30), scale=(-1, 2, 1))
    project = project_of(parent, Node(A + 1, "Cube", A, CUBE, (0, 1, 0), (0, 45, 0)))
    assert tweenery.save(project, tmp_path / name) == ()
    mesh = trimesh.load_scene(tmp_path / name).to_mesh()
    np.testing.assert_allclose(mesh.vertices, at(project).vertices(0), atol=1e-6)
    assert mesh.volume == pytest.approx(2)


def test_a_mesh_comes_back_as_it_was_and_is_stored_once(exported):
    project = puppet()
    result = exported(project)
    ours, theirs = (each.shots[0].nodes.models[3] for each in (project, result.loaded))
    assert (theirs.mesh, theirs.weights) == (ours.mesh, ours.weights)
    np.testing.assert_array_equal(theirs.skin.inverse_binds, ours.skin.inverse_binds)
    copies = exported(project_of(*(Node(A + n, "Cube", model=CUBE) for n in range(3)))).json
    assert (len(copies["meshes"]), [node["mesh"] for node in copies["nodes"]]) == (1, [0, 0, 0])


def test_a_tangled_skin_is_made_lawful_and_poses_alike(exported):
    result = exported(tangled_skin())
    assert result.straying() < 1e-5
    document = result.json
    (skin,), (root,) = document["skins"], document["scenes"][0]["nodes"]
    assert len(set(skin["joints"])) == 9
    assert document["nodes"][root]["name"] == "Skeleton"
    attributes = document["meshes"][0]["primitives"][0]["attributes"]
    joints, weights = (
        np.hstack([result.numbers(document["accessors"][attributes[f"{kind}_{n}"]]) for n in (0, 1)])
        for kind in ("JOINTS", "WEIGHTS")
    )
    assert joints[:2].tolist() == [[7, 6, 5, 4, 3, 2, 1, 0], [1, 2, 0, 0, 0, 0, 0, 0]]
    assert weights[1, :3].tolist() == [0.75, 0.25, 0]
    normals = result.numbers(document["accessors"][attributes["NORMAL"]])
    assert np.linalg.norm(normals, axis=1).tolist() == [1] * 4


def test_a_skeleton_with_no_mesh_is_still_made_of_joints(exported):
    result = exported(bare_skeleton(), tolerance=1e-3)
    assert [options.joint for options in result.loaded.shots[0].nodes.options] == [False, True, True, True]
    assert result.straying() < 1e-3


@pytest.mark.parametrize("name", ["a.glb", "a.gltf"])
def test_an_empty_scene_has_no_empty_list_and_no_buffer(tmp_path, name):
    result = Exported(tweenery.Project.empty(), tmp_path / name)
    assert set(result.json) == {"asset", "scene", "scenes"}
    assert list(tmp_path.iterdir()) == [result.path]


def test_maps_are_repacked_and_converted_and_all_else_is_kept(exported):
    given = every_map()
    result = exported(painted(given))
    found = only_material(result.loaded)
    assert replace(found, maps={}) == replace(
        given, emission=(1.0, 0.5, 0.0), emission_strength=12.0, maps={}
    )
    assert pixels(found, MapRole.BASE_COLOUR).reshape(4, 4).tolist() == [
        [200, 100, 50, a] for a in (0, 255, 64, 128)
    ]
    assert pixels(found, MapRole.METALLIC)[0, 0, 1:3].tolist() == [90, 30]
    assert pixels(found, MapRole.NORMAL)[0, 0].tolist() == [128, 128, 255, 255]
    assert found.maps[MapRole.EMISSION].image.content == given.maps[MapRole.EMISSION].image.content
    assert {laid.image.decoded().format for laid in found.maps.values()} == {"PNG", "JPEG"}
    base, wanted = (material.maps[MapRole.BASE_COLOUR] for material in (found, given))
    assert replace(base, image=wanted.image, rotation=round(base.rotation, 9)) == wanted
    assert (found.maps[MapRole.NORMAL].uv_set, result.report) == (0, "")


def test_a_roughness_map_alone_leaves_the_metal_as_it_is(exported):
    result = exported(painted(Material(maps={MapRole.ROUGHNESS: TextureMap(image([[90]]))})))
    assert pixels(only_material(result.loaded), MapRole.METALLIC)[0, 0, 1:3].tolist() == [90, 255]


def test_a_faded_opaque_material_blends_without_its_maps_alpha(exported):
    laid = TextureMap(image([[[9, 9, 9, 0]]]))
    found = only_material(exported(painted(Material(opacity=0.5, maps={MapRole.BASE_COLOUR: laid}))).loaded)
    assert (found.alpha_mode, found.opacity) == (AlphaMode.BLEND, 0.5)
    assert pixels(found, MapRole.BASE_COLOUR)[0, 0].tolist() == [9, 9, 9, 255]


def test_maps_that_cannot_be_kept_are_reported(exported):
    maps = {
        MapRole.METALLIC: TextureMap(image([[1]]), scale=(2.0, 2.0)),
        MapRole.ROUGHNESS: TextureMap(image([[2]])),
        MapRole.NORMAL: TextureMap(Image("torn.png", b"\x89PNG")),
    }
    report = exported(painted(Material("Rust", maps=maps))).report
    assert "damaged are left out: 'torn.png'" in report
    assert "is laid as that is, in: 'Rust'" in report


def test_a_surface_without_coordinates_gets_no_maps(exported):
    assert "textures" not in exported(painted(every_map(), sheet(uvs=None))).json


@pytest.mark.parametrize("time", [0, 0.3, 0.5, 0.8])
def test_keyed_materials_lenses_lights_and_visibility_play_by_pointer(exported, time):
    result = exported(studio())
    ours, theirs = at(result.source, time), at(result.loaded, time)
    assert theirs.visible.tolist() == ours.visible.tolist()

    def seen(frame):
        nodes, ((paint, material),) = frame.shot.nodes, frame.project.materials.items()
        material = frame.animated(paint, material)
        laid = material.maps[MapRole.BASE_COLOUR]
        lens, plan, spot, sun = (
            frame.animated(node, nodes.model(node)) for node in nodes.hierarchy.ids[1:5].tolist()
        )
        return np.r_[
            material.base_colour, material.opacity, material.roughness, laid.offset, laid.rotation,
            np.multiply(material.emission, material.emission_strength), lens.field_of_view, plan.height,
            spot.colour, spot.intensity, spot.outer_cone, spot.range, np.multiply(sun.colour, sun.intensity),
        ]  # fmt: skip

    np.testing.assert_allclose(seen(theirs), seen(ours), rtol=1e-5, atol=1e-3)
    assert "no ambient lights, so these are bare nodes: 'Sky'" in result.report
    assert {"KHR_animation_pointer", "KHR_node_visibility"} < set(result.json["extensionsUsed"])


def test_a_selection_brings_its_skeleton_and_clips_or_its_bare_parents(exported):
    body = exported(puppet(), nodes=(BODY,))
    assert body.loaded.shots[0].nodes.names == ("Root", "Hip", "Knee", "Body")
    assert len(body.json["animations"]) == 2
    lamp = exported(puppet(), nodes=(LAMP,))
    assert at(lamp.loaded).world[:, :, 3].tolist() == [[5, 0, 0], [5, 3, 3]]
    assert not {"meshes", "materials", "animations"} & set(lamp.json)


def test_what_has_no_key_is_left_out_and_said_to_be(exported):
    result = exported(with_shot(puppet(), unkeyed={Channel(BODY, "weights"): 9.0}))
    assert result.report == "Changes that have no key are left out."
    assert result.straying() < 1e-5


def test_companions_are_named_after_the_model_and_their_uris_are_escaped(tmp_path):
    (folder := tmp_path / "模型").mkdir()
    maps = {
        role: TextureMap(replace(image([[level]]), name="..\\../Skin é.PNG"))
        for level, role in enumerate([MapRole.BASE_COLOUR, MapRole.EMISSION])
    }
    result = Exported(painted(Material(maps=maps)), folder / "take 10%.gltf")
    uris = [entry["uri"] for kind in ("buffers", "images") for entry in result.json[kind]]
    assert uris == ["take%2010%25.bin", "take%2010%25_Skin_%C3%A9.png", "take%2010%25_Skin_%C3%A9_2.png"]
    assert len(list(folder.iterdir())) == 4
    assert pixels(only_material(result.loaded), MapRole.EMISSION)[0, 0, 0] == 1


@pytest.mark.parametrize("failing", range(3))
@pytest.mark.parametrize("name", ["a.gltf", "a.obj"])
def test_a_full_disk_leaves_the_model_and_all_its_companions_as_they_were(
    tmp_path, monkeypatch, name, failing
):
    tweenery.save(puppet(), tmp_path / name)
    before, calls = {path: path.read_bytes() for path in tmp_path.iterdir()}, iter(range(9))

    def sync(descriptor):
        if next(calls) == failing:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(WriteError, match="No space left"):
        tweenery.save(painted(every_map()), tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_what_single_precision_cannot_hold_is_refused(tmp_path):
    project = project_of(Node(A, "Far"), keys={(A, "translation", WHOLE): line((0, 0, 0), (1e60, 0, 0))})
    with pytest.raises(WriteError, match=r"a\.glb: cannot be written: .* too large"):
        tweenery.save(project, tmp_path / "a.glb")
    assert not list(tmp_path.iterdir())


def test_one_project_always_gives_the_same_bytes(tmp_path):
    for name in "a.glb", "b.glb":
        tweenery.save(studio(), tmp_path / name)
    assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "b.glb").read_bytes()
