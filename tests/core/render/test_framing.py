import numpy as np
import pytest

from tests.core.scenes import CUBE, PAINT, line, project_of, sheet
from tweenery import Evaluator, Project
from tweenery.render.framing import automatic_orbit
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node


@pytest.mark.parametrize("size", [(200, 100), (100, 200)])
@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_the_whole_action_is_in_the_picture_and_fills_much_of_it(size, scale):
    keys = {(10, "translation", 0): line(0, 6 * scale, 4)}
    evaluator = Evaluator(project_of(Node(10, "", model=CUBE, scale=(scale,) * 3), keys=keys))
    viewpoint = automatic_orbit(evaluator, 0, size[0] / size[1]).viewpoint(size)
    points = np.concatenate([frame.vertices(0) for frame in evaluator.over(range(5))])
    shares, (near, far) = viewpoint.to_pixels(points) / size, viewpoint.depth_range
    assert 0 < shares.min() < shares.max() < 1
    assert np.ptp(shares, axis=0).max() > 0.5
    assert near < viewpoint.depth(points).min() < viewpoint.depth(points).max() < far


def test_a_lone_sheet_is_seen_from_its_front():
    project = project_of(Node(10, "", model=Shape(sheet(), (PAINT,)), rotation=(0, 180, 0)))
    assert automatic_orbit(Evaluator(project), 0, 1).viewpoint((9, 9)).eye[2] < 0


def test_an_empty_shot_has_a_view():
    assert np.isfinite(automatic_orbit(Evaluator(Project.empty()), 0, 1).viewpoint((9, 9)).clip_matrix).all()
