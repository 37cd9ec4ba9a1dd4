"""The edges and normals of (faces, 3) indices into some points."""

import numpy as np

from tweenery.spatial.transforms import unit
from tweenery.values import Floats, Ints

PAIR = 1 << 32
"""Two indices make one number, with the first as a multiple of this."""


def edge_numbers(faces: Ints) -> Ints:
    """For the edge from each corner to the next, a number that is the same either way round."""
    corners = faces.astype(np.int64)
    following = np.roll(corners, -1, 1)
    numbers: Ints = np.minimum(corners, following) * PAIR + np.maximum(corners, following)
    return numbers


def vertex_normals(points: Floats, faces: Ints) -> Floats:
    """The faces round a point count by their areas. A point on no face has zeros."""
    a, b, c = points[faces.T]
    sums = np.zeros(points.shape)
    np.add.at(sums, faces, np.cross(b - a, c - a)[:, None])
    return unit(sums)
