from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from tests.core.scenes import BODY, puppet
from tweenery import TweeneryError
from tweenery.modelling import face_colours, paint
from tweenery.modelling.painting import with_paint_of
from tweenery.modelling.primitives import cube, sphere
from tweenery.modelling.regions import Neighbours
from tweenery.modelling.welding import is_closed
from tweenery.scene.mesh import VERTEX_AXES

RED, BLUE = (1, 0, 0), (0, 0, 1)


def at_corners(surface, name):
    return getattr(surface, name).take(surface.indices, VERTEX_AXES[name])


def test_random_strokes_leave_each_face_its_last_colour_and_the_skin_closed():
    random, ball = np.random.default_rng(4), sphere(rings=6, sectors=8)
    mesh = replace(ball, surfaces=(*ball.surfaces, *cube(0.1).surfaces))
    wanted = {side: np.zeros((mesh.triangles, 4)) for side in ("outside", "inside")}
    for _ in range(40):
        faces, side = random.random(mesh.triangles) < 0.3, random.choice(list(wanted))
        colour = None if random.random() < 0.2 else tuple(random.integers(0, 3, 3) / 2)
        mesh = paint(mesh, colour, faces, side)
        wanted[side][faces] = 0 if colour is None else (*colour, 1)
    for side, colours in wanted.items():
        corners = np.concatenate([at_corners(surface, f"{side}_colours") for surface in mesh.surfaces])
        assert_array_equal(corners, colours[:, None].repeat(3, 1))
    assert is_closed(mesh)
    assert len(mesh.surfaces[0].positions) <= 3 * ball.triangles + len(ball.surfaces[0].positions)


def test_paint_keeps_all_else_that_the_corners_have():
    before = puppet().shots[0].nodes[BODY].model.mesh
    (after,) = paint(before, "#ff0000", [1], "both").surfaces
    after.check(1)
    assert len(after.positions) == 6
    for name in "positions", "normals", "uvs", "joints", "weights", "morph_positions":
        assert_array_equal(at_corners(after, name), at_corners(before.surfaces[0], name))


def test_what_changes_nothing_gives_the_same_mesh_and_bare_faces_store_no_paint():
    red = paint(cube(), RED)
    assert paint(red, RED, [3]) is paint(red, BLUE, []) is red
    assert paint(red, None) == cube()
    assert_allclose(face_colours(paint(red, "#808080", 2))[2], (0.21586, 0.21586, 0.21586, 1), atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("red",), "#rrggbb"),
        (((255, 0, 0),), "from 0 to 1"),
        (((np.nan, 0, 0),), "from 0 to 1"),
        ((RED, [12]), "from 0 to 11"),
        ((RED, [-1]), "from 0 to 11"),
        ((RED, [True, False]), "12 flags"),
        ((RED, None, "top"), "outside, inside or both"),
    ],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(TweeneryError, match=cause):
        paint(cube(), *arguments)


@pytest.mark.parametrize("shift", [0, 5])
def test_mirror_images_are_found_whichever_way_the_faces_are_cut(shift):
    (surface,) = sphere(rings=8, sectors=12).surfaces
    moved = replace(surface, positions=surface.positions + np.float32([shift, 0, 0]))
    neighbours = Neighbours(replace(sphere(), surfaces=(moved,)))
    middles = neighbours.middles - (shift, 0, 0)
    assert_allclose(middles[neighbours.opposites(0)], middles * (-1, 1, 1), atol=1e-6)


def test_paint_follows_faces_that_have_moved_and_goes_by_place_to_new_ones():
    coarse = sphere(rings=8, sectors=12)
    old = paint(paint(coarse, RED, Neighbours(coarse).normals[:, 1] > 0), BLUE, side="inside")
    (surface,) = coarse.surfaces
    flipped = replace(coarse, surfaces=(replace(surface, positions=-3 * surface.positions),))
    assert_array_equal(face_colours(with_paint_of(flipped, old)), face_colours(old))
    fine = with_paint_of(sphere(rings=16, sectors=24), old)
    assert_array_equal(face_colours(fine)[:, 0] == 1, Neighbours(fine).normals[:, 1] > 0)
    assert (face_colours(fine, "inside") == (*BLUE, 1)).all()
