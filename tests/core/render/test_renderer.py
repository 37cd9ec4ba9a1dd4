"""Pictures are 32 pixels square and show from -2 to 2 metres, so the sheet fills pixels 8 to 23."""

from dataclasses import replace

import moderngl
import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.scenes import BODY, CUBE, PAINT, at, image, line, project_of, puppet, sheet, with_shot
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling.primitives import sphere
from tweenery.render.view import View
from tweenery.scene.animation import WHOLE
from tweenery.scene.material import AlphaMode, MapRole, Material, TextureMap, Wrap
from tweenery.scene.models import Camera, Light, LightKind, Projection, Shape
from tweenery.scene.nodes import Node, Options, Style
from tweenery.scene.project import Environment
from tweenery.spatial.colours import to_srgb
from tweenery.spatial.transforms import compose

BLACK, WHITE, RED, GREEN, BLUE = (0, 0, 0), (1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1)
MIDDLE = 16, 16
FRONT = Viewpoint(compose((0, 0, 5)), Camera(Projection.ORTHOGRAPHIC, height=4), (32, 32))
MATT = Material(base_colour=WHITE, specular_colour=BLACK)
GLOWING = Material(base_colour=WHITE, unlit=True)
SHEET = Node(10, "Sheet", model=Shape(sheet(), (PAINT,)))
BALL = Node(10, "Ball", model=Shape(sphere(1.5, 4, 8), (PAINT,)))
QUARTERS = TextureMap(image(np.multiply([[RED, GREEN], [BLUE, WHITE]], 255)), smooth=False)


@pytest.fixture(scope="module")
def draw(renderer):
    def draw(frame, viewpoint=FRONT, samples=1, **view):
        return renderer.draw(frame, View(viewpoint, samples=samples, **view))[..., :3].astype(int)

    return draw


def scene(*nodes, materials=(GLOWING,), background=BLACK, studio=0, time=0, **options):
    return at(
        project_of(*nodes, materials=materials, environment=Environment(background, studio), **options), time
    )


def lamp(kind, intensity=np.pi, place=(0, 0, 2), rotation=(0, 0, 0), **light):
    return Node(20, "Lamp", None, Light(kind, intensity=intensity, **light), place, rotation)


def assert_shows(pixels, linear):
    assert_allclose(pixels, np.broadcast_to(255 * to_srgb(linear), np.shape(pixels)), atol=2)


def extent(picture):
    """The left, top, right and bottom edges of what is not black."""
    rows, columns = np.nonzero(picture.any(-1))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_an_unlit_colour_and_the_background_are_shown_as_srgb_with_y_up(draw):
    paint = replace(GLOWING, base_colour=(0.5, 0.2, 0.01))
    picture = draw(scene(replace(SHEET, translation=(1, 1, 0)), materials=[paint], background=(0.1, 0, 0.3)))
    assert_shows(picture[:16, 16:], paint.base_colour)
    assert_shows(picture[16:], (0.1, 0, 0.3))
    assert_shows(picture[:, :16], (0.1, 0, 0.3))


def test_an_empty_scene_is_its_background(draw):
    assert_shows(draw(scene(background=BLUE)), BLUE)


def test_a_keyed_colour_is_drawn(draw):
    frame = scene(SHEET, keys={(PAINT, "base_colour", WHOLE): line(RED, BLUE)}, time=0.25)
    assert_shows(draw(frame)[MIDDLE], (0.75, 0, 0.25))


@pytest.mark.parametrize(("z", "half"), [(1, 4), (3, 8)])
def test_only_perspective_shrinks_with_distance(draw, z, half):
    frame = scene(replace(SHEET, translation=(0, 0, z)))
    assert extent(draw(frame)) == (8, 8, 24, 24)
    wide = replace(FRONT, camera=Camera(field_of_view=90), size=(64, 32))
    assert extent(draw(frame, wide)) == (32 - half, 16 - half, 32 + half, 16 + half)


@pytest.mark.parametrize(
    ("light", "brightness"),
    [
        (lamp(LightKind.AMBIENT, 0.3), 0.3),
        (lamp(LightKind.DIRECTIONAL, rotation=(60, 0, 0)), 0.5),
        (lamp(LightKind.DIRECTIONAL, colour=(0.5, 0.25, 0)), (0.5, 0.25, 0)),
        (lamp(LightKind.DIRECTIONAL, rotation=(180, 0, 0)), 0),
        (lamp(LightKind.POINT), 1 / 4),
        (lamp(LightKind.POINT, range=2.5), (1 - 0.8**4) / 4),
        (lamp(LightKind.SPOT), 1 / 4),
        (lamp(LightKind.SPOT, rotation=(40, 0, 0)), 0),
        (replace(lamp(LightKind.POINT), visible=False), 0),
    ],
)
def test_light_falls_by_the_cosine_and_the_inverse_square(draw, light, brightness):
    assert_shows(draw(scene(SHEET, light, materials=[MATT]))[MIDDLE], brightness)


@pytest.mark.parametrize("kind", [LightKind.DIRECTIONAL, LightKind.SPOT, LightKind.POINT])
def test_a_shadow_falls_in_line_with_the_light_and_nowhere_else(draw, kind):
    light = lamp(kind, 10, (3, 0, 3), (0, 45, 0), outer_cone=60)
    blocker = replace(SHEET, id=11, translation=(1, 0, 1), scale=(0.25, 0.25, 1))
    frame = scene(replace(SHEET, scale=(2, 2, 1)), blocker, light, materials=[MATT])
    shadowed, plain = draw(frame), draw(frame, shadows=False)
    assert plain[MIDDLE].min() > 50
    assert_shows(shadowed[15:17, 15:17], BLACK)
    assert_allclose(extent(plain - shadowed), (13, 13, 19, 19), atol=1)


@pytest.mark.parametrize(("z", "colour"), [(1, (0.5, 0, 0.25)), (-1, (0.25, 0, 0.5))])
def test_transparent_shapes_blend_from_the_back(draw, z, colour):
    glasses = [replace(GLOWING, base_colour=tint, opacity=0.5) for tint in (RED, BLUE)]
    blue = Node(11, "", model=Shape(sheet(), (PAINT + 1,)))
    assert_shows(draw(scene(replace(SHEET, translation=(0, 0, z)), blue, materials=glasses))[MIDDLE], colour)


@pytest.mark.parametrize(
    ("mode", "left", "right"), [(AlphaMode.OPAQUE, 1, 1), (AlphaMode.MASK, 0, 1), (AlphaMode.BLEND, 0.2, 0.8)]
)
def test_the_alpha_of_a_map(draw, mode, left, right):
    veil = TextureMap(image([[(255, 255, 255, 51), (255, 255, 255, 204)]]), smooth=False)
    picture = draw(
        scene(SHEET, materials=[replace(GLOWING, alpha_mode=mode, maps={MapRole.BASE_COLOUR: veil})])
    )
    assert_shows(picture[16, [12, 20]], [[left], [right]])


@pytest.mark.parametrize(
    ("placing", "quarters"),
    [
        ({}, [RED, GREEN, BLUE, WHITE]),
        ({"offset": (0.5, 0)}, [GREEN, RED, WHITE, BLUE]),
        ({"scale": (1, 0.5)}, [RED, GREEN, RED, GREEN]),
        ({"rotation": 90}, [BLUE, RED, WHITE, GREEN]),
        ({"offset": (1, 0), "wrap": (Wrap.MIRROR, Wrap.REPEAT)}, [GREEN, RED, WHITE, BLUE]),
        ({"offset": (0, 1), "wrap": (Wrap.REPEAT, Wrap.CLAMP)}, [BLUE, WHITE, BLUE, WHITE]),
    ],
)
def test_a_texture_is_upright_and_placed_as_told(draw, placing, quarters):
    paint = replace(GLOWING, maps={MapRole.BASE_COLOUR: replace(QUARTERS, **placing)})
    assert_shows(draw(scene(SHEET, materials=[paint]))[[12, 12, 20, 20], [12, 20, 12, 20]], quarters)


@pytest.mark.parametrize(("texel", "towards"), [((204, 128, 230), (0, 1, 0)), ((128, 204, 230), (-1, 0, 0))])
def test_a_normal_map_leans_red_to_the_right_and_green_up(draw, texel, towards):
    paint = replace(MATT, maps={MapRole.NORMAL: TextureMap(image([[texel]]))})
    lean = np.arctan2(0.6, 0.8)
    for degrees in 30, -30:
        sun = lamp(LightKind.DIRECTIONAL, rotation=tuple(np.multiply(towards, degrees)))
        assert_shows(draw(scene(SHEET, sun, materials=[paint]))[MIDDLE], np.cos(lean - np.radians(degrees)))


def test_vertex_colours_blend_in_linear_light(draw):
    mesh = sheet(colours=np.float32([(*RED, 1), (*RED, 1), (*BLUE, 1), (*BLUE, 1)]))
    share = (np.arange(16) + 0.5)[:, None] / 16
    picture = draw(scene(replace(SHEET, model=Shape(mesh, (PAINT,)))))
    assert_shows(picture[16, 8:24], (1 - share) * RED + share * BLUE)


@pytest.mark.parametrize("time", [0, 0.4, 1])
def test_skin_and_morph_are_drawn_where_the_bounds_say(draw, time):
    frame = at(puppet(), time)
    viewpoint = replace(FRONT, camera=replace(FRONT.camera, height=8), size=(128, 128))
    (left, bottom, _), (right, top, _) = frame.bounds([BODY]) * 16
    picture = draw(frame, viewpoint, background=BLACK, only=frozenset([BODY]))
    assert_allclose(extent(picture), (64 + left, 64 - top, 64 + right, 64 - bottom), atol=1)


@pytest.mark.parametrize(
    ("pose", "double_sided", "brightness"),
    [
        ({"scale": (-1, 1, 1)}, False, 1),
        ({"scale": (1, 1, -1)}, False, 0),
        ({"rotation": (0, 180, 0)}, False, 0),
        ({"rotation": (0, 180, 0)}, True, 1),
        ({"scale": (1, 1, -1)}, True, 1),
    ],
)
def test_mirrored_nodes_keep_their_outside(draw, pose, double_sided, brightness):
    paint = replace(MATT, double_sided=double_sided)
    frame = scene(replace(SHEET, **pose), lamp(LightKind.DIRECTIONAL), materials=[paint])
    assert_shows(draw(frame)[MIDDLE], brightness)


@pytest.mark.parametrize("own", [False, True])
@pytest.mark.parametrize(
    ("style", "inside", "has_diagonal"),
    [
        (Style.TEXTURED, (0.8, 0, 0), True),
        (Style.SMOOTH, 0.8, True),
        (Style.FLAT, 1, True),
        (Style.WIREFRAME, 0, True),
        (Style.BOX, 0, False),
    ],
)
def test_each_style_of_a_view_or_of_a_node(draw, style, inside, has_diagonal, own):
    shape = Shape(sheet(normals=np.float32([[0.6, 0, 0.8]] * 4)), (PAINT,))
    node = replace(SHEET, model=shape, options=Options(style=style if own else None))
    paint = replace(MATT, maps={MapRole.BASE_COLOUR: QUARTERS})
    frame = scene(node, lamp(LightKind.DIRECTIONAL), materials=[paint])
    picture = draw(frame, style=Style.SMOOTH if own else style)
    assert_shows(picture[11, 15], inside)
    assert picture[15:17, 15:17].any() == has_diagonal
    assert_allclose(extent(picture), (8, 8, 24, 24), atol=1)


def test_an_outline_runs_round_the_edge_alone(draw):
    picture = draw(scene(SHEET), outlined=frozenset([10]), outline_colour=GREEN)
    assert_shows(picture[16, [2, 7, 16, 24, 29]], [BLACK, GREEN, WHITE, GREEN, BLACK])


def test_metal_reflects_the_studio(draw):
    chrome = Material(base_colour=WHITE, metallic=1, roughness=0.1)
    picture = draw(scene(BALL, lamp(LightKind.AMBIENT, 0), materials=[chrome], studio=1))
    assert picture[10:22, 10:22].min() > 80


def test_anti_aliasing_averages_light(draw):
    frame = scene(replace(SHEET, translation=(1 / 16, 0, 0)))
    assert set(draw(frame).flat) == {0, 255}
    assert_shows(draw(frame, samples=4)[16, 8], 0.5)


@pytest.mark.parametrize("renderer", ["gl"], indirect=True)
def test_thousands_of_nodes_take_a_few_draw_calls(draw, monkeypatch):
    project = project_of(materials=[replace(GLOWING, base_colour=tint) for tint in (RED, BLUE)])
    shapes = [replace(CUBE, materials=(PAINT + number,)) for number in range(2)]
    cubes = [Node(1000 + n, "", None, shapes[n % 2], (n % 2 * 2 - 1, 0, -n / 100)) for n in range(3000)]
    frame = at(with_shot(project, nodes=project.shots[0].nodes.extended(cubes)))
    calls, render = [], moderngl.VertexArray.render
    monkeypatch.setattr(moderngl.VertexArray, "render", lambda *a, **k: calls.append(render(*a, **k)))
    assert_shows(draw(frame)[16, [8, 24]], [RED, BLUE])
    assert 0 < len(calls) <= 4
