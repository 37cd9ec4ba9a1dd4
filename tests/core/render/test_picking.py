from dataclasses import replace

import numpy as np
import pytest

from tests.core.scenes import BODY, CUBE, PAINT, at, project_of, puppet, sheet
from tweenery.evaluate.orbit import Orbit
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling.primitives import cube
from tweenery.render.picking import Picker
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Camera, Projection, Shape
from tweenery.scene.nodes import Node, Options
from tweenery.spatial import transforms
from tweenery.spatial.transforms import compose

FAR = Node(10, "Far", model=CUBE, scale=(2, 2, 2))
NEAR = Node(11, "Near", model=CUBE, translation=(0, 0, 2))


@pytest.fixture(params=Projection)
def viewpoint(request):
    return Viewpoint(compose((0, 0, 10)), Camera(request.param, 45, height=8), (400, 200))


@pytest.mark.parametrize(
    ("change", "picked"),
    [
        ({}, 11),
        ({"scale": (-1, 1, 1)}, 11),
        ({"visible": False}, 10),
        ({"options": Options(selectable=False)}, 10),
        ({"translation": (0, 0, 12)}, 10),
        ({"model": Shape(sheet(), (PAINT,)), "rotation": (0, 180, 0)}, 10),
    ],
)
def test_a_click_picks_the_nearest_thing_that_can_be_seen_and_selected(viewpoint, change, picked):
    assert Picker(at(project_of(FAR, replace(NEAR, **change))), viewpoint).at((200, 100)) == picked


def test_a_click_may_miss_by_a_few_pixels(viewpoint):
    picker = Picker(at(project_of(FAR)), viewpoint)
    x, y = viewpoint.to_pixels((1, 0, 1))
    assert (picker.at((x + 3, y)), picker.at((x + 8, y))) == (10, None)


def test_a_box_takes_what_is_behind_too(viewpoint):
    frame = at(project_of(FAR, NEAR, Node(12, "Aside", model=CUBE, translation=(3, 2, 0))))
    assert sorted(Picker(frame, viewpoint).within((210, 110), (190, 90))) == [10, 11]
    assert Picker(frame, viewpoint).within((250, 0), (400, 80)) == [12]
    assert Picker(frame, viewpoint, only=frozenset([10])).within((0, 0), (400, 200)) == [10]


def test_a_skinned_shape_is_picked_where_it_is_posed(viewpoint):
    pixel = viewpoint.to_pixels((1.7, 1.7, 0))
    assert [Picker(at(puppet(), time), viewpoint).at(pixel) for time in (0, 1)] == [None, BODY]


def test_a_face_is_picked_with_its_point_and_its_side():
    two = Mesh("Two", (*cube(0.2).surfaces, *sheet().surfaces))
    project = project_of(
        Node(10, "", model=Shape(two, (PAINT, PAINT))), materials=[Material(double_sided=True)]
    )
    for side in 1, -1:
        viewpoint = Orbit(np.zeros(3), transforms.look_at((0, 0, side), (0, 0, 0))[:3, :3], 5.0).viewpoint(
            (200, 200)
        )
        hit = Picker(at(project), viewpoint).face_at(tuple(viewpoint.to_pixels(np.array([0.7, 0.5, 0]))))
        assert (hit.node, hit.face, hit.is_inside) == (10, 13, side < 0)
        assert hit.point == pytest.approx((0.7, 0.5, 0))
