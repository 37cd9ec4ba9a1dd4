import math
from fractions import Fraction

import numpy as np
import pytest

from tests.core.formats.fbx_samples import MOVE, SIZE, SQUARE, TURN, Fbx, figure, layer_element
from tests.core.formats.samples import L_SHAPE, areas, material_of, nodes_of, opened, picture, surface_of
from tests.core.scenes import at
from tweenery.scene.material import AlphaMode, MapRole, Wrap
from tweenery.scene.models import LightKind, Projection
from tweenery.spatial import transforms

OLD = """; FBX 6.1.0 project file
FBXHeaderExtension: {
  FBXVersion: 6100
}
Objects: {
  Model: "Model::Sail", "Mesh" {
    Properties60: {
      Property: "Lcl Translation", "Lcl Translation", "A+",0,0,300
      Property: "Billow", "Number", "AN",0
    }
    Vertices: 0,0,0,100,0,0
      ,0,100,0
    PolygonVertexIndex: 0,1,-3
    Shape: "Billow" {
      Indexes: 2
      Vertices: 0,100,0
    }
  }
}
Connections: {
  Connect: "OO", "Model::Sail", "Model::Scene"
}
Takes: {
  Take: "Gust" {
    LocalTime: 0,46186158000
    Model: "Model::Sail" {
      Channel: "Transform" {
        Channel: "T" {
          Channel: "X" {
            Default: 0
            KeyVer: 4005
            KeyCount: 2
            Key: 0,0,L,46186158000,400,L
          }
          Channel: "Y" {
            Default: 0
          }
          Channel: "Z" {
            Default: 300
          }
        }
      }
      Channel: "Billow" {
        Default: 0
        KeyVer: 4005
        KeyCount: 2
        Key: 0,0,L,46186158000,100,L
      }
    }
  }
}
"""


def test_text_and_both_widths_of_binary_read_the_same(tmp_path):
    file, path = figure(), tmp_path / "m.fbx"
    assert opened(path, file.text()) == opened(path, file.binary(7500)) == opened(path, file.binary(7400))


def test_binary_records_that_are_not_closed_read_the_same(tmp_path):
    assert opened(tmp_path / "model.fbx", figure().binary(closed=False)) == figure().open(tmp_path)


def test_version_6_with_its_takes_and_shapes(tmp_path):
    result = opened(tmp_path / "m.fbx", OLD)
    assert at(result.project, 0.5).bounds() == pytest.approx(np.array([[2, 0, 3], [3, 1.5, 3]]))
    assert result.warnings == ()


def test_units_axes_and_rate_come_from_the_settings(tmp_path):
    file = Fbx(UnitScaleFactor=2.54, UpAxis=2, FrontAxis=1, FrontAxisSign=-1, TimeMode=8)
    file.mesh(file.node("Tile", {MOVE: (0, 0, 100)}), np.multiply(SQUARE, 100))
    project = file.open(tmp_path).project
    assert at(project).bounds() == pytest.approx(2.54 * np.array([[0, 1, -1], [1, 1, 0]]))
    assert project.fps == Fraction(30000, 1001)


def test_each_instance_has_its_own_materials_on_one_mesh(tmp_path):
    file = Fbx()
    first, second = file.node("First"), file.node("Second")
    slots = layer_element("Material", "Materials", [1, 0, 1], "ByPolygon", dtype="i4")
    file.connect(file.mesh(first, L_SHAPE, [range(6), [0, 1, 2], [3, 4]], [slots]), second)
    for node, names in (first, "AB"), (second, "CD"):
        for name in names:
            file.material(node, name)
    result = file.open(tmp_path)
    shapes = [node.model for node in nodes_of(result)]
    assert shapes[0].mesh is shapes[1].mesh
    assert ["".join(result.project.materials[each].name for each in s.materials) for s in shapes] == [
        "ABB",
        "CDD",
    ]
    triangle, line, concave = shapes[0].mesh.surfaces
    assert (triangle.triangles, line.indices.shape) == (1, (1, 2))
    assert (areas(concave).sum(), areas(concave).min() >= 0) == (3, True)


def test_sets_of_texture_coordinates_are_found_by_name_and_colours_are_srgb(tmp_path):
    file, uvs = Fbx(), np.array(SQUARE)[:, :2]
    below = [
        layer_element("UV", "UV", uvs, name="main"),
        layer_element("UV", "UV", uvs / 4, name="fine", number=1),
    ]
    below.append(layer_element("Color", "Colors", [[0.5, 1, 0, 0.5]] * 4))
    file.mesh(node := file.node("Tile"), below=below)
    file.texture(file.material(node), "DiffuseColor", "a.png", picture(), UVSet="fine")
    result = file.open(tmp_path)
    assert surface_of(result).uvs[:, 2].tolist() == [[1, 0], [0.25, 0.75]]
    assert surface_of(result).colours[0] == pytest.approx([0.214, 1, 0, 0.5], abs=1e-3)
    assert material_of(result).maps[MapRole.BASE_COLOUR].uv_set == 1


def test_a_geometric_transform_moves_the_mesh_and_not_the_children(tmp_path):
    file = Fbx()
    node = file.node("Tile", {"GeometricTranslation": (0, 0, 5), "GeometricScaling": (-2, 1, 1)})
    file.mesh(node, below=[layer_element("Normal", "Normals", [[1, 0, 1]] * 4)])
    file.node("Child", {MOVE: (1, 0, 0)}, node)
    result = file.open(tmp_path)
    assert at(result.project).bounds().tolist() == [[-2, 0, 5], [0, 1, 5]]
    assert at(result.project).world[1, :3, 3].tolist() == [1, 0, 0]
    assert areas(surface_of(result)).tolist() == [1, 1]
    assert surface_of(result).normals[0] == pytest.approx(transforms.unit([-0.5, 0, 1]))


def test_a_skin_follows_its_bones_and_points_without_weight_follow_the_mesh(tmp_path):
    file = Fbx()
    hip, bind = file.bone("Hip", {MOVE: (0, 0, 4)}), transforms.compose((0, 0, -1))
    knee = file.bone("Knee", {MOVE: (0, 0, 4)}, hip)
    file.skin(
        file.mesh(file.node("Body", {MOVE: (0, 0, -9)})),
        (hip, [0, 1], [1, 1], bind),
        (knee, [1, 2], [3, 1], bind),
    )
    result = file.open(tmp_path)
    assert at(result.project).vertices(0)[:, 2] == pytest.approx([3, 6, 7, -9])
    assert {node.name for node in nodes_of(result) if node.options.joint} == {"Hip", "Knee"}


def test_a_phong_material_and_its_textures(tmp_path):
    file = Fbx()
    file.mesh(node := file.node("Tile"))
    values = {
        "DiffuseColor": (1, 0.5, 0),
        "DiffuseFactor": 0.8,
        "EmissiveColor": (0, 1, 0),
        "ShininessExponent": 30.0,
    }
    paint = file.material(node, TransparentColor=(0.25,) * 3, TransparencyFactor=1.0, **values)
    placing = {"Translation": (0.1, 0.2, 0), "Rotation": (0, 0, 90), "Scaling": (2, 3, 1), "WrapModeU": 1}
    file.texture(paint, "EmissiveColor", "inside.png", picture(), **placing)
    file.texture(paint, "NormalMap", "..\\gone\\BUMPS.PNG")
    file.texture(paint, "SpecularColor", "missing.png")
    (tmp_path / "model.fbm").mkdir()
    (tmp_path / "model.fbm" / "bumps.png").write_bytes(picture([[[128, 128, 255]]]))
    result = file.open(tmp_path)
    material = material_of(result)
    assert (*material.base_colour, material.opacity, material.roughness) == pytest.approx(
        (0.8, 0.4, 0, 0.75, 0.5)
    )
    assert (material.emission, material.alpha_mode) == ((1, 1, 1), AlphaMode.BLEND)
    assert {role: each.image.name for role, each in material.maps.items()} == {
        MapRole.EMISSION: "inside.png",
        MapRole.NORMAL: "bumps.png",
    }
    glow = material.maps[MapRole.EMISSION]
    assert (*glow.offset, *glow.scale, glow.rotation) == pytest.approx((-2.9, 0.8, 2, 3, 90))
    assert glow.wrap == (Wrap.CLAMP, Wrap.REPEAT)
    assert result.warnings == ("Textures that were not found are left out: 'missing.png'.",)


def test_cameras_look_along_x_and_lights_down_y_without_turning_their_children(tmp_path):
    file = Fbx(UnitScaleFactor=1.0)
    camera, lamp = file.node("Camera"), file.node("Lamp", {TURN: (0, 0, 90)})
    lens = {"ApertureMode": 3, "FocalLength": 25.4, "FilmWidth": 3.0, "FilmHeight": 2.0, "NearPlane": 10.0}
    file.add("NodeAttribute", "Camera", values=lens, to=camera)
    file.add(
        "NodeAttribute", "Light", values={"LightType": 2, "InnerAngle": 20.0, "OuterAngle": 50.0}, to=lamp
    )
    file.node("Flag", {MOVE: (100, 0, 0), SIZE: (1, 2, 3)}, camera)
    result = file.open(tmp_path)
    world, (lens, spot, _) = at(result.project).world, (node.model for node in nodes_of(result))
    assert -world[:2, :3, 2] == pytest.approx(np.array([[1, 0, 0], [1, 0, 0]]))
    assert world[0, :3, 1] == pytest.approx([0, 1, 0])
    assert world[2, :3] == pytest.approx(transforms.compose((1, 0, 0), scale=(1, 2, 3))[:3])
    assert (lens.projection, lens.field_of_view, lens.near) == (
        Projection.PERSPECTIVE,
        pytest.approx(90),
        0.1,
    )
    assert (spot.kind, spot.inner_cone, spot.outer_cone) == (LightKind.SPOT, 10, 25)


def test_a_lamp_that_does_not_fade_is_as_bright_where_the_meshes_are(tmp_path):
    file = Fbx(UnitScaleFactor=10.0)
    file.mesh(file.node("Tile"))
    file.add(
        "NodeAttribute", "Light", values={"Intensity": 50.0}, to=file.node("Lamp", {MOVE: (0.5, 0.5, 30)})
    )
    assert nodes_of(file.open(tmp_path))[1].model.intensity / 3**2 == pytest.approx(math.pi / 2)


def test_a_camera_with_a_target_looks_at_it_and_one_on_a_mesh_gets_a_child(tmp_path):
    file = Fbx()
    camera, target = file.node("Camera"), file.node("Target", {MOVE: (0, 3, 4)})
    file.connect(target, camera, "LookAtProperty")
    file.mesh(target)
    for node in camera, target:
        file.add("NodeAttribute", "Camera", to=node)
    frame = at(file.open(tmp_path).project)
    assert list(frame.names) == ["Camera", "Target", "Target camera"]
    assert -frame.world[[0, 2], :3, 2] == pytest.approx(np.array([[0, 0.6, 0.8], [1, 0, 0]]))
