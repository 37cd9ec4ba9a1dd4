"""The view is 400 pixels square, and shows from -2 to 2 metres."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import CUBE, PAINT, at, project_of, sheet
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.bones import bare_bones, bones_of
from tweenery.render.picking import Picker
from tweenery.render.renderer import create_renderer
from tweenery.render.view import View
from tweenery.scene.models import Camera, Projection, Shape
from tweenery.scene.nodes import Node, Options
from tweenery.spatial.transforms import compose
from tweenery.video.export import ExportSettings, export

FRONT = Viewpoint(compose((0, 0, 8)), Camera(Projection.ORTHOGRAPHIC, 28, height=4), (400, 400))
HIP, KNEE, FOOT, COVER = 10, 11, 12, 13
JOINT = Options(joint=True)
LEG = (
    Node(HIP, "Hip", translation=(0, 1.5, 0), options=JOINT),
    Node(KNEE, "Knee", HIP, translation=(0, -1.5, 0), options=JOINT),
    Node(FOOT, "Foot", KNEE, translation=(0, -1.5, 0)),
)
BOX = Node(COVER, "Box", model=CUBE, translation=(0, 0.75, 0))


def picker(*nodes, through=True, viewpoint=FRONT):
    frame = at(project_of(*nodes))
    return Picker(frame, viewpoint, bones=bones_of(frame, viewpoint, None, through))


@pytest.mark.parametrize("projection", Projection)
@pytest.mark.parametrize(
    ("point", "picked"),
    [
        ((0.09, 1.2, 0), HIP),
        ((0, 0.2, 0), HIP),
        ((0, 0.05, 0), KNEE),
        ((0.03, -1.2, 0), KNEE),
        ((0.08, -1.53, 0), FOOT),
        ((0.2, -1.2, 0), None),
    ],
)
def test_a_bone_picks_the_joint_that_swings_it_and_a_ball_its_own(projection, point, picked):
    viewpoint = replace(FRONT, camera=replace(FRONT.camera, projection=projection))
    assert picker(*LEG, viewpoint=viewpoint).at(tuple(viewpoint.to_pixels(point))) == picked


@pytest.mark.parametrize(("through", "z", "picked"), [(True, 0, HIP), (False, 0, COVER), (False, -1, HIP)])
def test_a_bone_is_drawn_and_picked_only_where_it_is_seen(through, z, picked):
    found = picker(*LEG, replace(BOX, translation=(0, 0.75, z)), through=through)
    with closing(create_renderer()) as renderer:
        red, green, *_ = renderer.draw(found.frame, View(FRONT, overlays=found.bones.overlays()))[125, 196]
    assert (found.at((196, 125)), green > 1.3 * red) == (picked, picked == HIP)


def test_a_box_takes_the_joints_in_it():
    assert picker(*LEG).within((150, 150), (250, 390)) == [KNEE, FOOT]


def test_the_axes_are_the_joints_own():
    x, y, z = np.diff(picker(replace(LEG[0], rotation=(0, 0, 90))).bones.axes().ends, axis=1)[:, 0]
    assert_allclose([x, y, z], np.array([(0, 1, 0), (-1, 0, 0), (0, 0, 1)]) * 0.22, atol=1e-9)


@pytest.mark.parametrize(
    ("height", "carries", "lines", "solids"),
    [(4, True, 0, 2), (120, True, 2, 0), (400, True, 0, 0), (400, False, 2, 0)],
)
def test_a_skeleton_that_is_small_on_the_screen_is_lines_and_then_only_its_shapes(
    height, carries, lines, solids
):
    bones = picker(
        *LEG,
        *[replace(BOX, parent=KNEE)] * carries,
        viewpoint=replace(FRONT, camera=replace(FRONT.camera, height=height)),
    ).bones
    drawn = bones.overlays()
    assert (len(drawn[0].ends), len(drawn[1].matrices)) == (lines, solids) if drawn else not lines + solids


@pytest.mark.parametrize(
    ("shapes", "depths"),
    [
        ([{}], [0]),
        ([{"scale": (1, 1, -3), "translation": (0, 0, 1)}], [1]),
        ([{"translation": (0, 0, -3)}, {"translation": (0, 0, 2)}], [2, -3]),
        ([{"model": Shape(sheet(), (PAINT,)), "translation": (0, 0, 0.5)}], [0.5]),
        ([{"translation": (2, 0, 0)}], []),
    ],
)
def test_the_middles_of_what_is_under_a_pixel(shapes, depths):
    nodes = [Node(20 + number, "", **{"model": CUBE, **fields}) for number, fields in enumerate(shapes)]
    middles = np.reshape(picker(*nodes).middles((200, 200)), (-1, 3))
    assert_allclose(middles, np.reshape([(0, 0, z) for z in depths], (-1, 3)), atol=1e-9)


@pytest.mark.parametrize(("parent", "joints"), [(None, 3), (KNEE, 0)])
def test_only_a_skeleton_that_carries_no_shape_stands_in_for_one(parent, joints):
    assert len(bare_bones(at(project_of(*LEG, replace(BOX, parent=parent))), FRONT).rows) == joints


def test_a_skinned_character_shows_no_bones_in_the_film(corpus):
    for name in "Fox", "RobotExpressive":
        assert not len(bare_bones(at(tweenery.load(corpus / "gltf" / f"{name}.glb")), FRONT).rows)


def test_a_bare_skeleton_is_framed_and_lit_in_a_render_but_has_no_bounds(tmp_path):
    project = project_of(*LEG, Node(20, "Far away", translation=(90, 0, 0)))
    export(project, ExportSettings(tmp_path / "a.#.png", (160, 160), frames=(0, 0)))
    picture = np.asarray(PIL.Image.open(tmp_path / "a.0.png").convert("L"), int)
    rows = np.flatnonzero((picture > picture[0, 0] + 40).any(1))
    assert 0 < rows[0] < 30 < 130 < rows[-1] < 159
    assert picture.max() > 180
    assert at(project).bounds() is None
