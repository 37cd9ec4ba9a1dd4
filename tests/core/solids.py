"""Judging solids without the code that makes them."""

from collections import Counter

import numpy as np

from tweenery.scene.mesh import Mesh


def shape_of(project, node):
    return project.shots[0].nodes.model(node)


def vertices_of(frame, node):
    return np.concatenate(
        [frame.vertices(item) for item in np.flatnonzero(frame.cast.geometry.nodes == node)]
    )


def corners_of(frame, node):
    return vertices_of(frame, node)[shape_of(frame.project, node).mesh.faces]


def volume(solid):
    """Of a mesh or of (faces, 3, 3) corners, by the divergence theorem. It is negative if mirrored."""
    if isinstance(solid, Mesh):
        solid = np.concatenate([surface.positions for surface in solid.surfaces])[solid.faces]
    return np.linalg.det(solid.astype(float)).sum() / 6


def assert_watertight(mesh, frame=None, node=None):
    """Each edge is run along once each way, and welded vertices lie together, at rest or in a frame."""
    welds = np.concatenate([surface.welds for surface in mesh.surfaces])
    faces = welds[mesh.faces]
    edges = Counter(zip(faces.ravel().tolist(), np.roll(faces, -1, 1).ravel().tolist(), strict=True))
    assert all(count == edges[end, start] == 1 for (start, end), count in edges.items())
    places = (
        np.concatenate([surface.positions for surface in mesh.surfaces])
        if frame is None
        else vertices_of(frame, node)
    )
    _, firsts, points = np.unique(welds, return_index=True, return_inverse=True)
    np.testing.assert_allclose(places, places[firsts[points]], rtol=0, atol=0 if frame is None else 1e-6)
