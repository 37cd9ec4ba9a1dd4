"""The look in each renderer, against closed forms."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.pictures import counting_video, panorama
from tests.core.render.test_renderer import (
    BLUE,
    FRONT,
    GLOWING,
    MATT,
    MIDDLE,
    RED,
    SHEET,
    WHITE,
    assert_shows,
    lamp,
)
from tests.core.scenes import PAINT, at, project_of
from tweenery.errors import RenderError
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling.primitives import sphere
from tweenery.render import latlong
from tweenery.render.toning import toned
from tweenery.render.view import View
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.material import Image, Material
from tweenery.scene.models import Camera, LightKind, Projection, Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Environment
from tweenery.spatial.colours import to_linear
from tweenery.spatial.transforms import look_at

BY_DIRECTION = panorama(0.5 + 0.5 * latlong.directions(64))
"""Its red, green and blue tell the X, Y and Z of a direction."""
EVEN = panorama(np.ones((2, 4, 3)))
CHROME = Material(base_colour=WHITE, metallic=1, roughness=0)
ABOVE = Viewpoint(look_at((0, 9, 1e-3), (0, 0, 0)), Camera(Projection.ORTHOGRAPHIC, height=8), (64, 64))
ACROSS = (np.arange(64) - 31.5) / 8
"""The X of each column that is seen from above."""
BALL = Node(10, "Ball", model=Shape(sphere(0.5, 12, 24), (PAINT,)), translation=(0, 1, 0))


@pytest.fixture(scope="module")
def draw(renderer):
    return lambda frame, viewpoint=FRONT, **view: renderer.draw(frame, View(viewpoint, **view)).astype(int)


def scene(*nodes, materials=(MATT,), **look):
    environment = Environment(**{"background": (0, 0, 0), **look})
    return at(project_of(*nodes, materials=materials, environment=environment))


@pytest.mark.parametrize(("turn", "behind"), [(0, (0, 0, 1)), (90, (-1, 0, 0)), (180, (0, 0, -1))])
def test_a_panorama_lights_is_mirrored_and_shows_as_it_is_turned(draw, turn, behind):
    look, behind = {"panorama": BY_DIRECTION, "studio_turn": turn, "studio": 0.8}, np.array(behind)
    assert_shows(draw(scene(SHEET, **look))[MIDDLE][:3], 0.8 * (0.5 + behind / 3))
    mirror = draw(scene(SHEET, materials=[CHROME], **look))
    assert_shows(mirror[MIDDLE][:3], 0.8 * (0.5 + behind / 2))
    assert not mirror[0, 0, :3].any()


@pytest.mark.parametrize("blur", [0, 0.1, 0.3])
def test_the_background_is_the_panorama_along_each_pixels_ray(draw, blur):
    viewpoint = Viewpoint(look_at((0, 0, 0), (1, 0.3, 2)), Camera(field_of_view=70), (48, 32))
    frame = scene(panorama=BY_DIRECTION, shows_panorama=True, background_blur=blur)
    picture = to_linear(draw(frame, viewpoint)[..., :3] / 255)
    for x, y in (0, 0), (47, 3), (20, 31), (36, 16):
        assert_allclose(picture[y, x], 0.5 + 0.5 * viewpoint.ray((x + 0.5, y + 0.5)).direction, atol=0.015)
    assert not draw(frame, viewpoint, transparent=True).any()
    assert_shows(draw(frame, viewpoint, background=BLUE)[..., :3], BLUE)


def test_blur_and_roughness_spread_an_edge(draw):
    halves = panorama((latlong.directions(256)[..., :1] > 0).repeat(3, -1))
    ball = replace(BALL, translation=(0, 0, 0), scale=(4, 4, 4))
    widths = []
    for share in 0, 0.4, 1:
        back = scene(panorama=halves, shows_panorama=True, background_blur=share)
        metal = scene(ball, materials=[replace(CHROME, roughness=share)], panorama=halves)
        rows = [draw(frame, shadows=False)[16, 2:30, 0] for frame in (back, metal)]
        widths.append([((row > 80) & (row < 245)).sum() for row in rows])
    assert (np.diff(widths, axis=0) > 0).all()


@pytest.mark.parametrize("curve", ToneCurve)
@pytest.mark.parametrize("stops", [-3, 1])
def test_light_above_one_reaches_the_exposure_and_the_tone_curve(draw, curve, stops):
    light = np.array([4, 1.5, 0.1])
    look = {"tone_curve": curve, "exposure": stops}
    paint = replace(MATT, emission=tuple(light))
    glowing = draw(
        scene(SHEET, lamp(LightKind.AMBIENT, 0), materials=[paint], studio=0, background=RED, **look)
    )
    sky = draw(scene(panorama=panorama([[light]]), shows_panorama=True, **look))
    assert_shows([glowing[MIDDLE][:3], sky[MIDDLE][:3]], toned(light, 2.0**stops, curve))
    assert_shows(glowing[0, 0, :3], RED)


def test_alpha_is_straight_at_edges_through_glass_and_in_a_fade(draw):
    colour = 0.8, 0.3, 0.05
    edged = scene(
        replace(SHEET, translation=(1 / 16, 0, 0)), materials=[replace(GLOWING, base_colour=colour)]
    )
    row = draw(edged, transparent=True)[16]
    assert_allclose(row[[2, 8, 16], 3], [0, 128, 255], atol=1)
    assert_shows(row[[8, 16], :3], colour)

    glasses = [replace(GLOWING, base_colour=tint, opacity=0.5) for tint in (RED, BLUE)]
    far = replace(SHEET, id=11, model=replace(SHEET.model, materials=(PAINT + 1,)), translation=(1, 0, -1))
    row = draw(scene(SHEET, far, materials=glasses, background=WHITE), transparent=True)[16]
    assert_allclose(row[[12, 20, 28], 3], [128, 191, 128], atol=1)
    assert_shows(row[[12, 20, 28], :3], [RED, (2 / 3, 0, 1 / 3), BLUE])

    row = draw(scene(SHEET, materials=glasses, fade=0.5, fade_colour=BLUE), transparent=True)[16]
    assert_allclose(row[[2, 16]], [(0, 0, 255, 128), (85, 0, 170, 191)], atol=1)


def ground_shadow(draw, *nodes, **look):
    """Along the X axis."""
    return draw(scene(*nodes, ground=True, **look), ABOVE, transparent=True)[31:33, :, 3].mean(0) / 255


@pytest.mark.parametrize("kind", [LightKind.DIRECTIONAL, LightKind.SPOT, LightKind.POINT])
@pytest.mark.parametrize(("softness", "height"), [(0, 2), (20, 1), (40, 2)])
def test_a_half_shadow_is_as_wide_as_the_light_and_the_gap_make_it(draw, kind, softness, height):
    """The roof's edge lies under the light. It is one-sided, and so is not seen from above."""
    roof = replace(SHEET, translation=(-2, height, 0), rotation=(90, 0, 0), scale=(2, 2, 1))
    light = lamp(kind, 100, (0, 12, 0), (-90, 0, 0), softness=softness)
    shadow = ground_shadow(draw, roof, light, studio=0)[16:48]
    # A disc, of which a straight edge hides a segment.
    edge = np.clip(ACROSS[16:48] / (height * np.tan(np.radians(softness / 2)) + 1e-9), -1, 1)
    assert_allclose(shadow, (np.arccos(edge) - edge * np.sqrt(1 - edge**2)) / np.pi, atol=0.07)


def test_each_of_several_lights_casts_its_own_shadow_by_its_share(draw):
    left = lamp(LightKind.DIRECTIONAL, 3, rotation=(-45, 90, 0))
    right = replace(lamp(LightKind.DIRECTIONAL, 1, rotation=(-45, -90, 0), softness=5), id=21)
    nodes, places = (replace(BALL, translation=(0, 2, 0)), left, right), [2, 16, 48, 62]
    assert_allclose(ground_shadow(draw, *nodes, studio=0)[places], [0, 0.75, 0, 0], atol=0.01)
    both = ground_shadow(draw, *nodes, studio=0, all_shadows=True, ground_shadow=0.8)
    assert_allclose(both[places], [0, 0.6, 0.2, 0], atol=0.01)
    lower = ground_shadow(draw, *nodes, studio=0, ground_height=-1.5)
    assert_allclose(lower[[4, 16]], [0.75, 0], atol=0.01)


def test_a_ball_under_an_even_sky_darkens_the_ground_and_a_floor_by_its_solid_angle(draw):
    outside = np.abs(ACROSS) > 0.7
    hidden = 0.25 / np.hypot(ACROSS[outside], 1) ** 3
    assert_allclose(ground_shadow(draw, BALL, panorama=EVEN)[outside], hidden, atol=0.025)

    floor = replace(SHEET, id=11, rotation=(-90, 0, 0), scale=(5, 5, 1))
    frame = scene(BALL, floor, materials=[replace(MATT, base_colour=(0.2, 0.2, 0.2))], panorama=EVEN)
    lit = to_linear(draw(frame, ABOVE)[32, outside, 0] / 255) / 0.2
    assert_allclose(1 - lit, hidden, atol=0.04)
    assert 1 - lit.min() > 0.07


def test_the_sun_in_a_panorama_casts_a_shadow_that_turns_with_it(draw):
    towards = latlong.directions(128) @ np.array([1, 1, 0]) / 2**0.5
    sun = panorama((towards > 0.999)[..., None].repeat(3, -1) * 500)
    ball = replace(BALL, translation=(0, 2, 0))
    assert_allclose(ground_shadow(draw, ball, panorama=sun)[[16, 48]], [1, 0], atol=0.03)
    assert_allclose(ground_shadow(draw, ball, panorama=sun, studio_turn=180)[[16, 48]], [0, 1], atol=0.03)


def test_the_ground_shows_only_as_shadows_and_only_from_above(draw):
    frame, bare = (scene(BALL, background=WHITE, ground=on) for on in (True, False))
    assert (draw(frame, ABOVE) < draw(bare, ABOVE) - 20).any()
    assert (draw(frame, ABOVE, shadows=False) == draw(bare, ABOVE, shadows=False)).all()
    below = replace(ABOVE, matrix=look_at((0, -9, 2), (0, 0, 0)))
    assert (draw(frame, below) == draw(bare, below)).all()


def test_a_damaged_panorama_is_named(draw):
    with pytest.raises(RenderError, match=r"the panorama 'sky.exr' cannot be used: .* cut off"):
        draw(scene(panorama=replace(EVEN, content=EVEN.content[:-20])))


def test_a_look_is_saved_and_a_reference_is_neither_drawn_nor_exported(draw, tmp_path):
    look = {"panorama": EVEN, "preset": Studio.SUNSET, "tone_curve": ToneCurve.FILMIC, "ground": True}
    nodes = BALL, lamp(LightKind.POINT, softness=9)
    frame = scene(*nodes, reference=Image("walk.mp4", counting_video()), **look)
    tweenery.save(frame.project, tmp_path / "look.tweenery")
    assert tweenery.load(tmp_path / "look.tweenery") == frame.project
    assert (draw(frame) == draw(scene(*nodes, **look))).all()
    assert (
        "A model holds no look, so these are left out: the studio or panorama, the tone curve, the ground, "
        "the softness of shadows, the reference."
    ) in tweenery.save(frame.project, tmp_path / "look.glb")
