import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.formats.samples import (
    TRIANGLE,
    binary_stl,
    material_of,
    nodes_of,
    opened,
    surface_of,
    text_stl,
)
from tweenery.errors import ReadError


def test_each_solid_is_a_node(tmp_path):
    result = opened(tmp_path / "m.stl", text_stl("vertex normal", [TRIANGLE]) + text_stl("", [TRIANGLE] * 2))
    assert [(node.name, node.model.mesh.triangles) for node in nodes_of(result)] == [
        ("vertex normal", 1),
        ("m", 2),
    ]
    assert material_of(result).double_sided


@pytest.mark.parametrize("padding", [b"", b"\n\0"])
def test_a_binary_file_may_begin_with_solid(tmp_path, padding):
    surface = surface_of(opened(tmp_path / "m.stl", binary_stl([TRIANGLE], b"solid part") + padding))
    assert_array_equal(surface.positions, TRIANGLE)
    assert surface.normals is surface.colours is None


@pytest.mark.parametrize(
    ("title", "code", "colour"),
    [
        (b"", 0x801F, [0, 0, 1]),
        (b"COLOR=\0\xff\0", 0x001F, [1, 0, 0]),
        (b"COLOR=\0\xff\0", 0x8000, [0, 1, 0]),
    ],
)
def test_both_conventions_of_colour(tmp_path, title, code, colour):
    surface = surface_of(opened(tmp_path / "m.stl", binary_stl([TRIANGLE], title, code)))
    assert_allclose(surface.colours, [[*colour, 1]] * 3)


def test_a_facet_that_lost_a_vertex(tmp_path):
    with pytest.raises(ReadError, match="line 6: a facet needs 3 vertices"):
        opened(tmp_path / "m.stl", text_stl("", [TRIANGLE[:2]]))
