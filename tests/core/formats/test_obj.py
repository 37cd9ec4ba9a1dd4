import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.formats.samples import (
    L_SHAPE,
    areas,
    material_of,
    nodes_of,
    opened,
    picture,
    surface_of,
)
from tweenery.errors import ReadError
from tweenery.scene.material import MapRole, Wrap, from_phong

CORNERS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


def with_material(folder, statements):
    (folder / "paint.mtl").write_text("newmtl Material #25\n" + statements)
    return opened(folder / "model.obj", f"mtllib paint.mtl\n{CORNERS}usemtl Material #25\nf 1 2 3\n")


def test_objects_and_groups_are_nodes_with_a_surface_for_each_material(tmp_path):
    (tmp_path / "a b.mtl").write_text("newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1")
    runs = "".join(f"usemtl {name}\nf 1 2 3\n" for name in ("red", "blue", "red"))
    result = opened(
        tmp_path / "m.obj", f"mtllib a b.mtl\n{CORNERS}o one\n{runs}o two\ng x\nf 1 2 3\ng y\nf 1 2 3"
    )
    counts = {node.name: [part.triangles for part in node.model.mesh.surfaces] for node in nodes_of(result)}
    assert counts == {"one": [2, 1], "x": [1], "y": [1]}
    assert [material.base_colour for material in result.project.materials.values()] == [(1, 0, 0), (0, 0, 1)]


def test_negative_indices_count_back_from_their_own_line(tmp_path):
    result = opened(tmp_path / "m.obj", f"{CORNERS}f -3 -2 -1\nv 0 0 0\nv 2 0 0\nv 0 2 0\nf -3 -2 -1\n")
    assert areas(surface_of(result)).tolist() == [0.5, 2]


def test_v_is_flipped_and_corners_that_differ_are_split(tmp_path):
    text = f"{CORNERS}vt 0.5 0.25\nvt 0 1\nvn 0 0 2\nf 1/1/1 2/1/1 3/1/1\nf 1/2/1 2/1/1 3/1/1\n"
    surface = surface_of(opened(tmp_path / "m.obj", text))
    assert surface.uvs[0].tolist() == [[0.5, 0.75]] * 3 + [[0, 0]]
    assert surface.normals.tolist() == [[0, 0, 1]] * 4


@pytest.mark.parametrize(
    ("outline", "area"), [(L_SHAPE, 3), ([[0, 0, 0], [2, 1, 0], [4, 0, 0], [2, 3, 0]], 4)]
)
@pytest.mark.parametrize("way", [1, -1])
def test_a_concave_polygon_is_covered_once_from_any_first_corner(tmp_path, outline, area, way):
    for first in range(len(outline)):
        text = "".join("v {} {} {}\n".format(*point) for point in np.roll(outline[::way], first, 0))
        text += "f " + " ".join(str(index + 1) for index in range(len(outline)))
        found = areas(surface_of(opened(tmp_path / "m.obj", text))) * way
        assert (found.min() >= 0, found.sum()) == (True, area)


def test_vertex_colours_become_linear_on_a_white_material(tmp_path):
    result = opened(tmp_path / "m.obj", CORNERS.replace("\n", " 1 0.5 0\n") + "f 1 2 3")
    assert_allclose(surface_of(result).colours[0], [1, 0.214, 0, 1], atol=1e-3)
    assert material_of(result).base_colour == (1, 1, 1)


def test_lines_and_points(tmp_path):
    (node,) = nodes_of(opened(tmp_path / "m.obj", f"{CORNERS}l 1 2 3\nl 3 1\np 2"))
    assert [part.indices.tolist() for part in node.model.mesh.surfaces] == [[[0, 1], [1, 2], [2, 0]], [[0]]]


def test_comments_and_continued_lines(tmp_path):
    result = opened(tmp_path / "m.obj", f"# C:\\\n{CORNERS}f 1 2 \\\n3 #1\n")
    assert (areas(surface_of(result)).tolist(), result.warnings) == ([0.5], ())


def test_phong_values(tmp_path):
    material = material_of(with_material(tmp_path, "Kd 0.1 0.2 0.3\nKs 0.25\nNs 100\nKe 1 0 0\nPm 0.5"))
    phong = from_phong("", (0.1, 0.2, 0.3), (0.25, 0.25, 0.25), 100)
    assert (material.base_colour, material.roughness) == (phong.base_colour, phong.roughness)
    assert (material.specular_colour, material.emission, material.metallic) == ((0.5,) * 3, (1, 0, 0), 0.5)
    assert (material.name, material.double_sided) == ("Material #25", True)


@pytest.mark.parametrize(
    ("text", "opacity"), [("d 0.25", 0.25), ("Tr 0.25", 0.75), ("Tr 1", 1), ("d 1\nTr 0.5", 1)]
)
def test_opacity(tmp_path, text, opacity):
    assert material_of(with_material(tmp_path, text)).opacity == opacity


def test_a_map_with_options_and_a_space_in_its_name(tmp_path):
    (tmp_path / "2 red.png").write_bytes(picture())
    material = material_of(
        with_material(tmp_path, "Kd 0 0 0\nmap_Kd -s 2 3 1 -o 0.5 0.25 -clamp on 2 red.png")
    )
    texture = material.maps[MapRole.BASE_COLOUR]
    assert (texture.scale, texture.offset, texture.wrap) == ((2, 3), (0.5, -2.25), (Wrap.CLAMP,) * 2)
    assert material.base_colour == (1, 1, 1)


def test_a_bump_map_is_converted_only_if_it_holds_heights(tmp_path):
    (tmp_path / "normals.png").write_bytes(normals := picture([[(128, 128, 255)]]))
    (tmp_path / "heights.png").write_bytes(picture(np.add.outer(range(8), range(8)) * 18))
    given = material_of(with_material(tmp_path, "map_Bump -bm 0.5 normals.png"))
    assert (given.maps[MapRole.NORMAL].image.content, given.normal_strength) == (normals, 0.5)
    made = material_of(with_material(tmp_path, "bump heights.png")).maps[MapRole.NORMAL].image
    red, green, blue = made.decoded().getpixel((4, 4))
    assert red < 128 <= green < blue


@pytest.mark.parametrize(("statements", "named"), [("map_Kd gone.png", "gone.png"), ("Kd red", "line 2")])
def test_a_fault_in_a_material_is_a_warning(tmp_path, statements, named):
    (warning,) = with_material(tmp_path, statements).warnings
    assert named in warning


def test_a_missing_library_and_its_materials_are_warnings(tmp_path):
    library, material = opened(tmp_path / "m.obj", f"mtllib gone.mtl\n{CORNERS}usemtl red\nf 1 2 3").warnings
    assert ("gone.mtl" in library, "red" in material) == (True, True)


@pytest.mark.parametrize(
    ("ending", "message"),
    [
        ("v 1 2", "cut short"),
        ("v 1 2 x", "found 'x'"),
        ("v 1,2,3", "expected a number"),
        ("v 1 2 1e99", "too large"),
        ("f 1 2", "cut off"),
        ("f 1//1 2//1 3", "cut off"),
        ("f 1 2 4", "no vertex 4"),
        ("f 0 1 2", "no vertex 0"),
        ("f 1 2 c", "found 'c'"),
    ],
)
def test_an_error_names_its_line(tmp_path, ending, message):
    with pytest.raises(ReadError, match=f"line 4: .*{message}"):
        opened(tmp_path / "m.obj", CORNERS + ending)
