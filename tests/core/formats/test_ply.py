import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.formats.samples import (
    L_SHAPE,
    TRIANGLE,
    areas,
    material_of,
    opened,
    picture,
    ply,
    surface_of,
)
from tweenery.errors import ReadError

FORMS = ["ascii", "binary_little_endian", "binary_big_endian"]


def text(vertex, rows, more=""):
    properties = "".join(f"property {entry}\n" for entry in ("float x", "float y", "float z", *vertex))
    return f"ply\nformat ascii 1.0\nelement vertex 3\n{properties}{more}end_header\n" + "\n".join(rows)


@pytest.mark.parametrize("form", FORMS)
def test_polygons_of_mixed_sizes(tmp_path, form):
    found = areas(
        surface_of(opened(tmp_path / "m.ply", ply(L_SHAPE, [[4, 5, 0], range(6), [4, 5, 0]], form)))
    )
    assert (len(found), found.min() >= 0, found.sum()) == (6, True, 5)


@pytest.mark.parametrize("form", FORMS)
def test_a_cloud_is_points(tmp_path, form):
    result = opened(tmp_path / "m.ply", ply([*TRIANGLE, [np.nan] * 3], [], form))
    assert surface_of(result).indices.tolist() == [[0], [1], [2]]
    assert "NaN" in result.warnings[0]


@pytest.mark.parametrize(
    ("kind", "values"), [("uchar", "255 128 0"), ("float", "1 0.502 0"), ("ushort", "65535 32896 0")]
)
def test_colours_become_linear(tmp_path, kind, values):
    source = text([f"{kind} {name}" for name in ("red", "green", "blue")], [f"0 0 0 {values}"] * 3)
    assert_allclose(surface_of(opened(tmp_path / "m.ply", source)).colours[0], [1, 0.2159, 0, 1], atol=1e-4)


def test_coordinates_and_colours_on_faces_with_a_texture(tmp_path):
    (tmp_path / "skin.png").write_bytes(picture())
    face = "comment TextureFile skin.png\nelement face 1\nproperty list uchar int vertex_index\n"
    face += (
        "property list uchar float texcoord\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
    )
    result = opened(
        tmp_path / "m.ply", text([], ["0 0 0", "1 0 0", "0 1 0", "3 0 1 2 6 0 0 1 0 0 1 0 255 0"], face)
    )
    assert surface_of(result).uvs[0].tolist() == [[0, 1], [1, 1], [0, 0]]
    assert_allclose(surface_of(result).colours, [[0, 1, 0, 1]] * 3)
    assert material_of(result).maps["base_colour"].image.name == "skin.png"


@pytest.mark.parametrize(
    ("element", "row", "indices"),
    [
        ("edge 1\nproperty int vertex1\nproperty int vertex2", "2 0", [[2, 0]]),
        (
            "tristrips 1\nproperty list int int vertex_indices",
            "8 0 1 2 0 -1 2 1 0",
            [[0, 1, 2], [1, 0, 2], [2, 1, 0]],
        ),
    ],
)
def test_edges_and_strips(tmp_path, element, row, indices):
    source = text([], ["0 0 0", "1 0 0", "0 1 0", row], f"element {element}\n")
    assert surface_of(opened(tmp_path / "m.ply", source)).indices.tolist() == indices


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b"3 0 1 2", b"3 0 1 3", "element face: vertex 3 is used"),
        (b"1.0 0.0 0.0", b"1.0 x 0.0", "line 12: expected a number"),
        (b"face 1", b"face 999999999999", "face 1: the file is cut off"),
        (b"float y", b"real y", "line 6: the header is damaged"),
    ],
)
def test_an_error_names_its_place(tmp_path, old, new, message):
    with pytest.raises(ReadError, match=message):
        opened(tmp_path / "m.ply", ply(TRIANGLE, [[0, 1, 2]]).replace(old, new))
