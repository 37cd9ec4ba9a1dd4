"""A cut of one ball by another, through the edit and by manifold3d alone."""

import statistics
from dataclasses import replace

import manifold3d
import numpy as np

import tweenery
from tests.benchmarks.library import timed
from tweenery.edit.booleans import combined, set_combined
from tweenery.edit.document import Document
from tweenery.edit.tree import add_node
from tweenery.modelling.booleans import Operation
from tweenery.modelling.primitives import sphere
from tweenery.modelling.welding import welded
from tweenery.scene.nodes import Node

OFFSET = (0.3, 0.2, 0.1)
ROUNDS = 15


def booleans(scale):
    """Milliseconds. The four ways take turns, so noise hits them alike."""
    ball = sphere(0.5, 100 * int(scale) + 1, 100)
    assert ball.triangles == 20_000 * int(scale)
    skin = welded(ball)
    points, faces = skin.points.astype(np.float32), skin.faces.astype(np.uint32)

    def solid():
        return manifold3d.Manifold(manifold3d.Mesh(points, faces))

    def bare(first, second):
        return (first - second.translate(OFFSET)).to_mesh()

    ready, times = (solid(), solid()), []
    for _ in range(ROUNDS + 1):
        evaluator = tweenery.Evaluator(_two(ball))  # Its meshes are new to every cache.
        first, again = timed(lambda e=evaluator: _cut(e)), timed(lambda e=evaluator: _cut(e))
        from_arrays, alone = timed(lambda: bare(solid(), solid())), timed(lambda: bare(*ready))
        assert abs(first[1].triangles / len(alone[1].tri_verts) - 1) < 0.05
        times.append([seconds for seconds, _ in (first, from_arrays, again, alone)])
    medians = [1000 * statistics.median(column) for column in zip(*times[1:], strict=True)]
    return dict(zip(("new", "from arrays", "again", "call alone"), medians, strict=True))


def _two(mesh):
    project = add_node(tweenery.Project.empty(), 0, Node(0, "Kept"), replace(mesh))
    return add_node(project, 0, Node(0, "Tool", translation=OFFSET), replace(mesh))


def _cut(evaluator):
    """From the posed frame to the next one, with the undo step made."""
    frame, document = evaluator.at(0), Document(evaluator.project)
    target, tool = frame.shot.nodes.hierarchy.rows
    shape = combined(frame, Operation.CUT, target, [tool])
    document.apply("Cut Away", lambda project: set_combined(project, frame, target, shape, [tool]))
    evaluator.updated(document.project).at(0)
    return shape.mesh
