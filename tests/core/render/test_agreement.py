"""The two renderers share no drawing code, so each is a check on the other."""

from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from tests.core.scenes import BODY, CUBE, PAINT, at, image, project_of, puppet, sheet
from tweenery import examples, load
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling.primitives import sphere
from tweenery.render.renderer import create_renderer
from tweenery.render.view import Ghost, Lines, Solids, Tint, View
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.material import AlphaMode, MapRole, Material, TextureMap, Wrap
from tweenery.scene.models import Camera, Light, LightKind, Projection, Shape
from tweenery.scene.nodes import Node, Style
from tweenery.scene.project import Environment
from tweenery.spatial.transforms import compose, look_at
from tweenery.video.film import Film, Filming

MOST_LEVELS = 3
EYE = Viewpoint(look_at((1.5, 2.2, 4), (0, 0.3, 0)), Camera(field_of_view=40), (160, 120))
BALL = Node(10, "Ball", None, Shape(sphere(0.9, 12, 16), (PAINT,)), (0, 0.9, 0))
BOX = Node(11, "Box", None, CUBE, (1.3, 0.5, 0.4), (0, 30, 0), (-1, 1, 1))
FLOOR = Node(12, "Floor", None, Shape(sheet(), (PAINT,)), (0, 0, 0), (-90, 0, 0), (9, 9, 1))
CLAY = Material(base_colour=(0.7, 0.4, 0.2), roughness=0.35)
NOISE = TextureMap(image(np.random.default_rng(1).integers(0, 256, (8, 16, 4))), scale=(2, 3), rotation=20)
SHINING = replace(CLAY, metallic=0.6, roughness=0.7, emission=(0.2, 0.2, 0.2), specular_colour=(5, 5, 5))
RING = np.stack([np.cos(turns := np.arange(9) * np.pi / 4), 0.3 + 0 * turns, np.sin(turns)], -1) * 1.7
SPOKES = np.stack([RING[:-1], RING[1:] * (6, 1, 6)], 1)
PLACES = compose([(0, 1, 0.6), (-1.2, 0.6, 0.5)])


@pytest.fixture(scope="module")
def renderers():
    with closing(create_renderer("gl")) as gl, closing(create_renderer("scanline")) as scanline:
        yield gl, scanline


def difference(first, second):
    return np.abs(first[..., :3].astype(int) - second[..., :3]).mean()


def scene(*nodes, material=CLAY, **look):
    return at(
        project_of(*(nodes or (BALL, BOX, FLOOR)), materials=[material], environment=Environment(**look))
    )


def lit(*lights, **look):
    lamps = [
        Node(20 + n, "", None, light, (2 - 4 * n, 3, 2), (-55, 40 - 80 * n, 0))
        for n, light in enumerate(lights)
    ]
    return scene(BALL, BOX, FLOOR, *lamps, **look)


def mapped(role, material=SHINING, **placing):
    return scene(material=replace(material, maps={role: replace(NOISE, **placing)}))


def loose(indices):
    mesh = sheet(indices=np.uint32(indices), normals=None, colours=np.eye(4, dtype=np.float32))
    return scene(
        BALL, BOX, FLOOR, Node(13, "", None, Shape(mesh, (PAINT,)), (-0.2, 0.9, 1), scale=(1, 0.7, 1))
    )


def painted():
    coats = {
        f"{side}_colours": np.float32([colour] * 4)
        for side, colour in [("outside", (0, 1, 0, 1)), ("inside", (0, 0, 1, 1))]
    }
    cards = [
        Node(13 + n, "", None, Shape(mesh, (PAINT,)), (n - 1.2, 1, 1.2), (0, 180 * (n > 0), 0), (0.5, 0.6, 1))
        for n, mesh in enumerate([sheet(**coats), sheet(**coats), sheet()])
    ]
    return scene(BALL, BOX, FLOOR, *cards, material=replace(CLAY, inside_colour=(1, 0, 1), double_sided=True))


FEATURES = {
    **{f"{role} map": (lambda role=role: mapped(role), {}) for role in set(MapRole) - {MapRole.OPACITY}},
    **{wrap: (lambda wrap=wrap: mapped(MapRole.BASE_COLOUR, wrap=(wrap, wrap)), {}) for wrap in Wrap},
    **{style: (scene, {"style": style}) for style in (Style.FLAT, Style.WIREFRAME, Style.BOX)},
    **{
        kind: (lambda kind=kind: lit(Light(kind, intensity=0.5 if kind == "ambient" else 20)), {})
        for kind in LightKind
    },
    "minified": (lambda: mapped(MapRole.BASE_COLOUR, scale=(40, 40)), {}),
    "mask": (lambda: mapped(MapRole.OPACITY, replace(CLAY, alpha_mode=AlphaMode.MASK), scale=(0.4, 0.4)), {}),
    "blend": (
        lambda: mapped(MapRole.OPACITY, replace(CLAY, alpha_mode=AlphaMode.BLEND, double_sided=True)),
        {},
    ),
    "paint": (painted, {}),
    "lines": (lambda: loose([[0, 1], [1, 2], [0, 3]]), {}),
    "points": (lambda: loose([[0], [1], [2], [3]]), {"pixel_ratio": 2}),
    "orthographic": (scene, {"viewpoint": replace(EYE, camera=Camera(Projection.ORTHOGRAPHIC, height=4))}),
    "clipping planes": (scene, {"viewpoint": replace(EYE, camera=Camera(field_of_view=40, near=3.7, far=7))}),
    "fade": (lambda: scene(fade=0.4, fade_colour=(0, 0, 1)), {}),
    "only": (scene, {"only": frozenset([10, 11])}),
    "outline": (scene, {"outlined": frozenset([10, 11]), "pixel_ratio": 1.25}),
    "overlay lines": (scene, {"overlays": (Lines(SPOKES, np.array([(1, 0, 0, 1), (0, 0, 1, 0.5)]), 3),)}),
    "lines through": (scene, {"overlays": (Lines(-SPOKES, np.ones(4), through=True),)}),
    "tint": (scene, {"overlays": (Tint(RING[None, [0, 3, 5]], (0, 1, 0, 0.4)),)}),
    "solids": (scene, {"overlays": (Solids(BALL.model.mesh.surfaces[0], PLACES, np.eye(3)[1:]),)}),
    "solids through": (
        scene,
        {"overlays": (Solids(CUBE.mesh.surfaces[0], PLACES, np.eye(3)[1:], True, True),)},
    ),
    "ghost": (
        scene,
        {
            "ghosts": (
                Ghost(scene(replace(BALL, translation=(-0.6, 1, 0.7))), frozenset([10]), (0, 1, 1, 0.6)),
            )
        },
    ),
    "panorama": (
        lambda: scene(material=SHINING, preset=Studio.SUNSET, studio_turn=70, shows_panorama=True),
        {},
    ),
    "blurred panorama": (
        lambda: scene(BALL, preset=Studio.SUNSET, shows_panorama=True, background_blur=0.6),
        {},
    ),
    "neutral curve": (lambda: scene(exposure=1.5, tone_curve=ToneCurve.NEUTRAL), {}),
    "filmic curve": (lambda: scene(tone_curve=ToneCurve.FILMIC), {}),
    "shadow": (scene, {"shadows": True}),
    "soft shadows": (
        lambda: lit(
            *(Light(kind, intensity=20, softness=12) for kind in (LightKind.SPOT, LightKind.POINT)),
            all_shadows=True,
        ),
        {"shadows": True},
    ),
    "sky shadows and ground": (
        lambda: scene(BALL, BOX, preset=Studio.SUNSET, ground=True, background=(0.8, 0.8, 0.8)),
        {"shadows": True},
    ),
}


@pytest.mark.parametrize("name", sorted(FEATURES))
def test_a_feature_looks_the_same_in_both(renderers, name):
    make, settings = FEATURES[name]
    frame, view = make(), View(**{"viewpoint": EYE, "shadows": False, **settings})
    plain = renderers[0].draw(scene(), View(view.viewpoint, shadows=False, pixel_ratio=view.pixel_ratio))
    theirs, ours = (renderer.draw(frame, view) for renderer in renderers)
    assert difference(theirs, ours) < MOST_LEVELS
    if "viewpoint" not in settings:  # A small feature could hide in the mean, so look where it shows.
        shows = np.abs(theirs[..., :3].astype(int) - plain[..., :3]).max(-1) > 12
        assert difference(theirs[shows], ours[shows]) < 0.25 * difference(theirs[shows], plain[shows])


def test_a_skin_and_a_morph_look_the_same_in_both(renderers):
    view = View(replace(EYE, matrix=compose((0, 0, 8))), only=frozenset([BODY]))
    assert difference(*(renderer.draw(at(puppet(), 0.6), view) for renderer in renderers)) < 0.2


def test_alpha_is_the_same_in_both(renderers):
    frame = scene(BALL, BOX, material=replace(CLAY, opacity=0.5), fade=0.2)
    theirs, ours = (renderer.draw(frame, View(EYE, transparent=True)).astype(int) for renderer in renderers)
    assert np.abs(theirs - ours).mean((0, 1)).max() < 0.5


def assert_films_agree(project, renderers, samples=Filming.samples):
    film = Film(project, Filming((320, 180), samples=samples, shadows=False))
    for number in np.linspace(0, film.length - 1, 5).astype(int)[1:-1].tolist():
        theirs, ours = (film.picture(number, renderer) for renderer in renderers)
        assert difference(theirs, ours) < MOST_LEVELS
        assert ours[..., :3].std((0, 1)).max() > 2


@pytest.mark.parametrize("name", examples.NAMES)
def test_they_agree_on_the_examples(renderers, name):
    # Agents a pixel wide are all edge, and the two place their further samples differently.
    assert_films_agree(examples.build(name), renderers, 1 if name == "crowd" else Filming.samples)


@pytest.mark.parametrize("name", ["CesiumMan", "Fox", "AnimatedMorphCube"])
def test_they_agree_on_other_peoples_models(renderers, corpus, name):
    assert_films_agree(load(min(corpus.rglob(f"{name}.gl*"))), renderers)
