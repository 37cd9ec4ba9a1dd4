import numpy as np
import pytest
from numpy.testing import assert_allclose

from tweenery.modelling.bone_heat import bone_heat
from tweenery.modelling.occlusion import Occluders
from tweenery.modelling.primitives import cube, plane, sphere
from tweenery.modelling.refining import edge_lengths, refined
from tweenery.spatial import rays

TWO_BONES = np.array([[[0, -2, 0], [0, 0, 0]], [[0, 0, 0], [0, 2, 0]]], float)


def tube(radius=0.25, rings=161, sectors=32):
    """Open, and from -2 to 2 on the Y axis. It has a seam."""
    angles, heights = np.meshgrid(np.linspace(0, 2 * np.pi, sectors + 1), np.linspace(-2, 2, rings))
    points = np.stack([radius * np.sin(angles), heights, radius * np.cos(angles)], -1).reshape(-1, 3)
    index = np.arange(len(points)).reshape(rings, -1)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    return points, np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)


def dense(points, triangles, bones=TWO_BONES):
    """(vertices, bones) weights."""
    joints, weights = bone_heat(points, triangles, bones, np.arange(len(bones)))
    assert (weights >= 0).all()
    assert_allclose(weights.sum(1), 1, atol=1e-6)
    table = np.zeros((len(points), len(bones)))
    np.add.at(table, (np.arange(len(points))[:, None], joints), weights)
    return table


@pytest.mark.parametrize("size", [1e-3, 1, 1e3])
@pytest.mark.parametrize("damage", ["none", "inside out", "faces either way", "unwelded", "degenerate faces"])
def test_weights_on_a_tube_fall_off_as_the_heat_equation_says(damage, size):
    """On a tube of radius r, w'' = (w - 1) / (r / 2)^2 above the joint."""
    points, triangles = tube()
    if damage == "inside out":
        triangles = triangles[:, ::-1]
    elif damage == "faces either way":
        triangles[::2] = triangles[::2, ::-1]
    elif damage == "unwelded":
        points, triangles = points[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)
    elif damage == "degenerate faces":
        triangles = np.r_[triangles, [[5, 5, 5], [7, 8, 8]]]
    y = points[:, 1]
    expected = 0.5 + np.sign(y) * (1 - np.exp(-np.abs(y) / 0.125)) / 2
    assert_allclose(dense(points * size, triangles, TWO_BONES * size)[:, 1], expected, atol=0.012)


@pytest.mark.parametrize("joined", [False, True])
def test_a_thick_limb_ignores_the_nearer_bone_of_a_thin_one_beside_it(joined):
    (leg, faces), (arm, _) = tube(0.5, 41), tube(0.05, 41)
    points, triangles = np.r_[leg, arm + np.array([0.6, 0, 0])], np.r_[faces, faces + len(leg)]
    if joined:
        triangles = np.r_[triangles, [[len(leg) - 25, len(leg) - 24, len(points) - 9]]]
    weights = dense(points, triangles, np.array([[[0, -2, 0], [0, 2, 0]], [[0.6, -2, 0], [0.6, 2, 0]]]))
    is_low, is_leg = points[:, 1] < 1, np.arange(len(points)) < len(leg)
    assert (weights[is_low, 0] == is_leg[is_low]).all()


def test_a_piece_that_sees_no_bone_takes_the_nearest():
    (body, faces), hat = tube(rings=21), sphere(0.1, 4, 6).surfaces[0]
    points = np.r_[body, hat.positions + np.array([1, 1.5, 0])]
    assert (dense(points, np.r_[faces, hat.indices + len(body)])[len(body) :, 1] == 1).all()


@pytest.mark.parametrize("triangles", [True, False])
def test_a_sheet_and_a_cloud_of_points_get_smooth_weights(triangles):
    sheet = refined(plane(4), 0.1).surfaces[0]
    points = sheet.positions[:, [0, 2, 1]] + np.array([0, 0, 0.5])
    upper = dense(points, sheet.indices.astype(int)[: None if triangles else 0])[:, 1]
    middle = np.flatnonzero(points[:, 0] == 0)
    along = upper[middle[points[middle, 1].argsort()]]
    assert (along[0], along[-1]) == (0, 1)
    assert np.abs(np.diff(along)).max() < 0.2


def test_a_mesh_that_is_one_point_is_no_trouble():
    assert dense(np.ones((3, 3)), np.array([[0, 1, 2]])).tolist() == [[0, 1]] * 3


def test_the_tree_of_boxes_agrees_with_trying_every_triangle():
    random = np.random.default_rng(1)
    corners = random.random((203, 1, 3)) + random.normal(0, 0.06, (203, 3, 3))
    starts, ends = random.random((2, 200, 3))
    expected = [
        any(
            0 < share < 1
            for share in rays.crossings(start, end - start, corners)[:, 0] / ((end - start) ** 2).sum()
        )
        for start, end in zip(starts, ends, strict=True)
    ]
    assert 20 < sum(expected) < 180
    assert Occluders(corners, np.zeros(203)).block(starts, ends, np.zeros(200)).tolist() == expected


def test_refining_keeps_the_surface_and_its_texture_and_leaves_no_crack():
    fine = refined(cube((1, 3, 1)), 0.3).surfaces[0]
    a, b, c = fine.positions[fine.indices].transpose(1, 0, 2)
    assert edge_lengths(fine.positions, fine.indices).max() <= 0.3
    assert (a * np.cross(b, c)).sum() / 6 == pytest.approx(3)
    front = fine.normals[:, 2] == 1
    assert_allclose(fine.uvs[0, front], fine.positions[front, :2] / (1, -3) + 0.5, atol=1e-6)
    welded = np.unique(fine.positions, axis=0, return_inverse=True)[1][fine.indices]
    edges = np.sort(np.stack([welded, np.roll(welded, 1, 1)], -1).reshape(-1, 2))
    assert set(np.unique(edges, axis=0, return_counts=True)[1]) == {2}
