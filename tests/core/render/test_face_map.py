import numpy as np
import pytest

from tweenery.edit.materials import change_material
from tweenery.edit.tree import add_node
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling.primitives import cube, sphere
from tweenery.render.face_map import FaceMap
from tweenery.render.picking import Picker
from tweenery.scene.models import Camera, Projection
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.spatial.transforms import look_at


def looking_at(project, eye=(0, 0, 3), **lens):
    return Picker(Evaluator(project).at(0), Viewpoint(look_at(eye, (0, 0, 0)), Camera(**lens), (100, 80)))


@pytest.mark.parametrize("scale", [(1, 1, 1), (-1, 1, 1)])
@pytest.mark.parametrize("lens", [{}, {"near": 3.3}, {"projection": Projection.ORTHOGRAPHIC, "height": 2}])
def test_it_agrees_with_picking(scale, lens):
    project = add_node(Project.empty(), 0, Node(0, "", scale=scale), cube())
    project = change_material(project, next(iter(project.materials)), double_sided=True)
    project = add_node(project, 0, Node(0, "", translation=(0.5, 0, 0.5)), sphere(0.3, 4, 6))
    picker = looking_at(project, (1, 1.3, 3), **lens)
    faces, hits = FaceMap(picker), 0
    for point in np.random.default_rng(1).integers((25, 15), (75, 65), (80, 2)) + 0.5:
        if (hit := picker.face_at(tuple(point))) is not None:
            hits += 1
            assert hit.face in faces.under(point, point, 0.5)[hit.node][hit.is_inside]
    assert hits > 30


def test_faces_smaller_than_a_pixel_are_taken_and_hidden_ones_are_not():
    mesh = sphere(rings=100, sectors=100)
    project = add_node(Project.empty(), 0, Node(0, ""), mesh)
    project = add_node(project, 0, Node(0, "", translation=(0, 0, -1)), cube(0.3))
    ((fronts, backs),) = FaceMap(looking_at(project)).under((0, 40), (100, 40), 60).values()
    depths = mesh.surfaces[0].positions[mesh.faces].mean(1)[:, 2]
    assert np.isin(np.flatnonzero(depths > 0.2), fronts).all()
    assert depths[fronts].min() > 0
    assert not len(backs)
