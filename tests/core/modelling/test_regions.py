import numpy as np

from tweenery.modelling.primitives import cube, cylinder, sphere
from tweenery.modelling.regions import Neighbours
from tweenery.scene.mesh import Mesh, Surface


def test_faces_adjoin_across_the_seams_of_a_cube():
    neighbours = Neighbours(cube())
    assert len(neighbours.pairs) == 18
    assert neighbours.filled(0).all()


def test_a_fill_stops_at_creases_and_at_other_labels():
    neighbours = Neighbours(cylinder(sectors=48))
    wall = np.abs(neighbours.normals[:, 1]) < 0.1
    assert (neighbours.filled(wall.argmax(), crease=30) == wall).all()
    labels = np.column_stack([wall, wall])
    assert neighbours.filled(0, labels=labels).sum() == 48


def test_a_flat_side_does_not_creep_round_a_fine_curve():
    assert Neighbours(cube()).flat_side(5).nonzero()[0].tolist() == [4, 5]
    neighbours = Neighbours(cylinder(sectors=1000))
    assert neighbours.flat_side(int(np.argmin(np.abs(neighbours.normals[:, 1])))).sum() <= 6


def test_a_sliver_neither_parts_a_side_nor_leads_round_a_corner():
    points = np.float32([[0, 0, 0], [2, 0, 0], [1, 1, 0], [1, 0, 0], [1, -1, 0]])
    faces = np.uint32([[0, 1, 2], [0, 3, 1], [0, 4, 3], [3, 4, 1]])
    assert Neighbours(Mesh("", (Surface(points, faces),))).flat_side(0).all()
    folded = np.r_[points[:4], np.float32([[1, 0, -1]])]
    assert not Neighbours(Mesh("", (Surface(folded, faces),))).filled(0, crease=30)[2:].any()


def test_growing_and_shrinking_go_ring_by_ring():
    neighbours = Neighbours(sphere(rings=8, sectors=10))
    cap = np.arange(len(neighbours.faces)) < 10
    assert neighbours.grown(cap).sum() == 30
    assert (neighbours.shrunk(neighbours.grown(cap)) == cap).all()
