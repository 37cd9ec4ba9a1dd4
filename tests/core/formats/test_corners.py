import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from tweenery.formats import corners
from tweenery.formats.corners import Corners, Points
from tweenery.formats.reading import Warnings

SQUARE = np.array([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], float)
HALVES = np.array([0, 1, 2, 0, 2, 3])
BOTH = np.arange(6).reshape(2, 3)


def test_equal_corners_are_welded_and_others_are_not():
    normals = np.tile([0.0, 0, 2], (6, 1))
    normals[3, 0] = -0.0
    uvs = SQUARE[None, HALVES, :2].copy()
    uvs[0, 4] = 0.25
    offsets = np.arange(24.0).reshape(2, 4, 3)
    surface = corners.surface(Points(SQUARE, None, offsets), Corners(HALVES, normals, uvs), BOTH)
    surface.check(2)
    assert surface.indices.tolist() == [[0, 1, 2], [0, 3, 4]]
    assert_array_equal(surface.morph_positions, offsets[:, [0, 1, 2, 2, 3]])
    assert surface.uvs[0].tolist() == [[0, 1], [1, 1], [1, 0], [0.25, 0.75], [0, 0]]
    assert surface.normals.tolist() == [[0, 0, 1]] * 5


def test_an_unusable_normal_is_that_of_its_triangle():
    normals = np.tile([1.0, 0, 0], (6, 1))
    normals[5] = np.nan
    assert corners.surface(Points(SQUARE), Corners(HALVES, normals), BOTH).normals[3].tolist() == [0, 0, 1]


def test_polygons_of_mixed_sizes_are_cut_and_short_ones_skipped():
    places = SQUARE[[0, 1, 0, 1, 2, 3, 0, 1, 2]]
    assert corners.triangles(places, np.array([2, 4, 0, 3])).tolist() == [[6, 7, 8], [2, 3, 4], [2, 4, 5]]
    assert corners.segments(np.array([0, 3, 1, 2])).tolist() == [[0, 1], [1, 2], [4, 5]]


def test_ragged_influences_keep_the_strongest_eight():
    warnings = Warnings()
    points, joints = np.array([1] * 10 + [0]), np.arange(11)
    joints, weights = corners.influences(3, points, joints, joints + 1.0, warnings, "here")
    assert joints.tolist() == [[10] + [0] * 7, [9, 8, 7, 6, 5, 4, 3, 2], [0] * 8]
    assert_allclose(weights[1], np.arange(10, 2, -1) / 52, 1e-6)
    assert weights[[0, 2], 0].tolist() == [1, 1]
    assert len(warnings.sentences()) == 2
