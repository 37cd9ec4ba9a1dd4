import numpy as np
import pytest
import trimesh

from tests.core.modelling.watertight import solid
from tweenery import TweeneryError, modelling

PI = np.pi
SQUARE = [(1, 0), (2, 0), (2, 1), (1, 1)]


@pytest.mark.parametrize(
    ("make", "arguments", "volume"),
    [
        (modelling.cube, [(1, 2, 3)], 6),
        (modelling.sphere, [2, 128, 256], 32 / 3 * PI),
        (modelling.cylinder, [2, 3, 0, 256], 12 * PI),
        (modelling.cylinder, [1, 2, 0, 6, True], 3 * 3**0.5),
        (modelling.cone, [2, 3, 0, 256], 4 * PI),
        (modelling.cone, [2, 3, 1, 256], 7 * PI),
        (modelling.cone, [1, 3, 0, 4, True], 2),
        (modelling.torus, [2, 0.5, 128, 256], PI**2),
        (modelling.capsule, [1, 2, 128, 256], 10 / 3 * PI),
        (modelling.capsule, [1, 0, 128, 256], 4 / 3 * PI),
    ],
)
def test_a_primitive_is_centred_and_has_its_volume(make, arguments, volume):
    mesh = make(*arguments)
    assert solid(mesh).volume == pytest.approx(volume, 1e-3)
    assert solid(mesh).bounds.sum(0) == pytest.approx([0, 0, 0], abs=1e-6)
    assert (mesh.surfaces[0].uvs.min(), mesh.surfaces[0].uvs.max()) == (0, 1)


def test_a_bevel_stops_where_there_is_no_room():
    assert solid(modelling.cylinder(1, 2, 5)).volume == pytest.approx(solid(modelling.sphere(1, 8)).volume)


def test_a_grid_faces_up():
    surface = modelling.grid((2, 3), (4, 5)).surfaces[0]
    sheet = trimesh.Trimesh(surface.positions, surface.indices)
    assert (len(sheet.faces), sheet.area, sheet.face_normals[:, 1].min()) == pytest.approx((40, 6, 1))


@pytest.mark.parametrize("way", [1, -1])
def test_outlines_may_run_either_way_and_on_either_side(way):
    ell = [(0, 0), (2, 0), (2, 1), (1, 1), (1, 1), (1, 2), (0, 2), (0, 0)][::way]
    assert solid(modelling.extrude(ell, depth=2)).volume == pytest.approx(6)
    for side in 1, -1:
        ring = modelling.revolve(np.multiply(SQUARE[::way], (side, 1)), sectors=256)
        assert solid(ring).volume == pytest.approx(3 * PI, 1e-3)


def test_smooth_points_make_circles_and_domes():
    circle = modelling.extrude([(1, 0), (0, 1), (-1, 0), (0, -1)], True, 1)
    assert solid(circle).volume == pytest.approx(PI, 3e-3)
    ball = modelling.revolve([(0, 1), (1, 0), (0, -1)], True, 256)
    assert solid(ball).volume == pytest.approx(4 / 3 * PI, 4e-3)
    assert ball.surfaces[0].normals == pytest.approx(ball.surfaces[0].positions, abs=0.01)


@pytest.mark.parametrize(
    ("make", "arguments", "message"),
    [
        (modelling.extrude, [[(0, 0), (2, 2), (2, 0), (0, 2)]], r"crosses or touches itself at \(1, 1\)"),
        (modelling.extrude, [[(0, 0), (2, 0), (1, 0), (1, 1)]], "crosses or touches"),
        (modelling.extrude, [[(0, 0), (1, 1), (2, 2)]], "in one line"),
        (modelling.extrude, [[(0, 0), (1, 1), (1, 1)]], "three different points"),
        (modelling.extrude, [[(0, 0), (1, np.nan), (1, 0)]], "pairs of numbers"),
        (modelling.revolve, [[(-1, 0), (3, 0), (3, 1)]], r"across the axis at \(-1, 0\)"),
        (modelling.sphere, [-1], "radius must be a number from"),
        (modelling.sphere, [1, 2.5], "rings must be a whole number"),
        (modelling.torus, [1, 1], "no hole"),
    ],
)
def test_what_makes_no_solid_is_explained(make, arguments, message):
    with pytest.raises(TweeneryError, match=message):
        make(*arguments)
