import numpy as np
import pytest
from numpy.testing import assert_allclose

from tweenery.spatial import boxes, colours, transforms

TURN = transforms.turn_about((1, 2, 3), 50)


@pytest.mark.parametrize("scale", [(1, 2, 3), (-1, 2, 3), (1, -2, -3), (-1, -1, -1), (0, 1, 2), (0, 0, 0)])
def test_the_parts_of_a_transform_make_it_again_and_never_mirror_the_rotation(scale):
    matrix = transforms.compose((4, 5, 6), TURN, scale)
    parts = transforms.decompose(matrix)
    assert_allclose(transforms.compose(*parts), matrix, atol=1e-12)
    assert np.linalg.det(parts.rotation) == pytest.approx(1)
    assert not transforms.is_sheared(matrix)


def test_a_stretch_after_a_turn_shears_and_can_be_inverted():
    matrix = transforms.compose((1, 2, 3), scale=(2, 1, 1)) @ transforms.compose(rotation=TURN)
    assert transforms.is_sheared(matrix)
    assert_allclose(transforms.inverse(matrix), np.linalg.inv(matrix), atol=1e-12)


@pytest.mark.parametrize("target", [(3, 0, 4), (0, 5, 0), (0, -5, 0), (0, 3, -4)])
def test_look_at_points_minus_z_at_the_target_and_stays_level(target):
    matrix = transforms.look_at((0, 0, 0), target)
    assert_allclose(transforms.apply(matrix, (0, 0, -5)), target, atol=1e-12)
    assert matrix[1, 0] == 0
    assert np.linalg.det(matrix) == pytest.approx(1)


def test_a_box_has_twelve_edges_along_the_axes():
    box = boxes.around(np.array([[0.0, 2, 0], [1, 0, 3]]))
    lengths = np.linalg.norm(np.diff(boxes.corners(box)[boxes.EDGES], axis=1), axis=-1)
    assert sorted(lengths.flat) == [1] * 4 + [2] * 4 + [3] * 4
    assert boxes.around(np.empty((0, 3))) is None


def test_colours_follow_the_srgb_curve():
    levels = np.arange(256) / 255
    assert_allclose(colours.to_srgb(colours.to_linear(levels)), levels, atol=1e-12)
    assert colours.from_hex("#ff8000") == pytest.approx((1, 0.2158605, 0))
