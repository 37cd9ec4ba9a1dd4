"""A posed frame written as OBJ, STL and PLY."""

from dataclasses import replace

import numpy as np
import pytest
import trimesh

import tweenery
from tests.core.formats.exports import A, B, Exported, every_map, painted
from tests.core.scenes import CAMERA, CUBE, PAINT, PROP, at, image, line, project_of, puppet, sheet
from tweenery.errors import WriteError
from tweenery.scene.animation import WHOLE
from tweenery.scene.material import MapRole, Material, TextureMap
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.spatial.colours import to_srgb


@pytest.fixture(params=[".obj", ".stl", ".ply"])
def path(request, tmp_path):
    return tmp_path / f"pose 1{request.param}"


def triangles_of(frame):
    surfaces = frame.cast.geometry.surfaces
    return np.concatenate([frame.vertices(item)[surface.indices] for item, surface in enumerate(surfaces)])


def in_order(triangles):
    return sorted(np.round(triangles, 4).reshape(-1, 9).tolist())


def surfaces_of(project):
    return at(project).cast.geometry.surfaces


def test_the_skinned_and_morphed_pose_of_the_frame_is_written(path):
    result = Exported(puppet(), path, time=0.5)
    wanted = in_order(triangles_of(at(puppet(), 0.5)))
    np.testing.assert_allclose(in_order(trimesh.load_scene(path).to_mesh().triangles), wanted, atol=2e-4)
    np.testing.assert_allclose(in_order(triangles_of(at(result.loaded))), wanted, atol=2e-4)
    for lost in "pose of frame 12", "Skins and morph targets", "left out: 'Camera', 'Lamp'":
        assert lost in result.report


def test_a_mirrored_shape_still_faces_outward_and_a_hidden_one_is_left_out(path):
    nodes = Node(A, "Cube", model=CUBE, scale=(-2, 1, 1)), Node(B, "Ghost", model=CUBE, visible=False)
    assert "hidden are left out: 'Ghost'" in Exported(project_of(*nodes), path).report
    assert trimesh.load_scene(path).to_mesh().volume == pytest.approx(2)


def test_a_selection_is_written_alone_and_one_with_no_shape_is_refused(path):
    with pytest.raises(WriteError, match="the selection shows no shape"):
        Exported(puppet(), path, nodes=(CAMERA,))
    assert not list(path.parent.iterdir())
    assert at(Exported(puppet(), path, nodes=(PROP,)).loaded).bounds()[:, 0].tolist() == [4.5, 5.5]


@pytest.mark.parametrize("name", ["a.obj", "a.ply"])
@pytest.mark.parametrize("indices", [[[0, 1], [2, 3]], [[0], [1], [2], [3]]], ids=["lines", "points"])
def test_lines_and_points_are_kept_but_by_stl(tmp_path, name, indices):
    project = painted(Material(), sheet(indices=np.uint32(indices)))
    assert surfaces_of(Exported(project, tmp_path / name).loaded)[0].indices.tolist() == indices
    with pytest.raises(WriteError, match="only triangles"):
        tweenery.save(project, tmp_path / "a.stl")


@pytest.mark.parametrize("name", ["a #1.obj", "a.ply"])
def test_a_picture_lies_as_it_did_and_normals_follow_their_morphs(tmp_path, name):
    laid = TextureMap(image([[[1, 2, 3]]]), offset=(0.5, 0.0), scale=(2.0, 1.0), rotation=90.0)
    mesh = sheet(
        morph_positions=np.zeros((1, 4, 3), np.float32), morph_normals=np.float32([[[1, 0, -1]] * 4])
    )
    node = Node(A, "Sheet", model=Shape(mesh, (PAINT,), (1.0,)))
    loaded = Exported(
        project_of(node, materials=[Material(maps={MapRole.BASE_COLOUR: laid})]), tmp_path / name
    ).loaded
    ((surface,), (material,)) = surfaces_of(loaded), loaded.materials.values()
    np.testing.assert_allclose(surface.uvs[0], [(0.5, 0), (1.5, 0), (1.5, -2), (0.5, -2)], atol=1e-6)
    np.testing.assert_allclose(surface.normals, [(1, 0, 0)] * 4)
    assert material.maps[MapRole.BASE_COLOUR].image.content == laid.image.content


def test_mtl_holds_the_material_as_it_is_in_the_frame(tmp_path):
    given = replace(every_map(), name="Two\nwords #1", maps={})
    project = painted(given, keys={(PAINT, "opacity", WHOLE): line(1, 0)})
    (found,) = Exported(project, tmp_path / "a.obj", time=0.25).loaded.materials.values()
    assert (found.name, found.base_colour, found.emission) == ("Two_words_1", (0.1, 0.2, 0.3), (12, 6, 0))
    assert (found.opacity, found.metallic, found.roughness) == (0.75, 0.5, 0.25)


def test_mtl_gets_grey_maps_for_metal_and_reports_those_it_cannot_hold(tmp_path):
    result = Exported(painted(every_map()), tmp_path / "a.obj")
    (found,) = result.loaded.materials.values()
    assert set(found.maps) == set(MapRole) - {MapRole.OCCLUSION}
    assert np.asarray(found.maps[MapRole.METALLIC].image.decoded()).tolist() == [[30]]
    assert "no occlusion map" in result.report
    assert "laid alike in: 'All of it'" in result.report


def test_namesakes_stay_apart_in_obj(tmp_path):
    nodes = (Node(A + n, "Box", model=replace(CUBE, materials=(PAINT + n,))) for n in (0, 1))
    project = project_of(*nodes, materials=[Material("Paint", (1, 0, 0)), Material("Paint", (0, 1, 0))])
    loaded = Exported(project, tmp_path / "a.obj").loaded
    assert loaded.shots[0].nodes.names == ("Box", "Box_2")
    assert [material.base_colour for material in loaded.materials.values()] == [(1, 0, 0), (0, 1, 0)]


def test_ply_multiplies_vertex_colours_by_the_base_colour(tmp_path):
    project = painted(
        Material(base_colour=(1.0, 0.5, 0.0)), sheet(uvs=None, colours=np.full((4, 4), 0.5, np.float32))
    )
    tweenery.save(project, tmp_path / "a.ply")
    wanted = [*(255 * to_srgb([0.5, 0.25, 0])).round(), 255]
    assert trimesh.load_mesh(tmp_path / "a.ply").visual.vertex_colors.tolist() == [wanted] * 4
