"""The first shot: every kind of shape, material, curve, light and camera, in three rows."""

import numpy as np

from tests.core.pictures import radiance_file
from tests.core.scenes import image, line
from tweenery.curves import Track, shaping
from tweenery.curves.keys import Extrapolation, Handles, Interpolation
from tweenery.edit import (
    booleans,
    camera_cuts,
    constraints,
    letters,
    look,
    materials,
    painting,
    parts,
    rest,
    rotations,
    shapes,
    spaces,
    timing,
    tree,
)
from tweenery.modelling import warping
from tweenery.modelling.booleans import Operation
from tweenery.modelling.fonts import find_font
from tweenery.modelling.painting import Side
from tweenery.scene import recipes
from tweenery.scene.animation import Channel
from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.look import ToneCurve
from tweenery.scene.material import AlphaMode, Image, MapRole, TextureMap, Wrap
from tweenery.scene.models import Camera, Light, LightKind, Projection
from tweenery.scene.nodes import Style
from tweenery.scene.paths import Path
from tweenery.scene.project import Marker
from tweenery.spatial.euler import RotationOrder

RED, GOLD, GREEN, BLUE = (0.8, 0.1, 0.1), (0.9, 0.6, 0.1), (0.1, 0.6, 0.2), (0.1, 0.3, 0.9)
ROUND = {"sectors": 8, "faceted": True}
PRIMITIVES = (
    recipes.Cube((0.8, 0.6, 0.7)),
    recipes.Sphere(0.4, 4, **ROUND),
    recipes.Cylinder(0.35, 0.8, 0.05, **ROUND),
    recipes.Cone(0.4, 0.8, 0.1, **ROUND),
    recipes.Torus(0.3, 0.1, 4, **ROUND),
    recipes.Capsule(0.2, 0.4, 4, **ROUND),
    recipes.Extrusion(((-0.4, -0.4), (0.4, -0.4), (0.0, 0.4)), (False, False, True), 0.2),
    recipes.Revolution(((0.0, -0.4), (0.4, -0.3), (0.1, 0.4), (0.0, 0.4)), (False,) * 4, **ROUND),
)
CHECKS = np.indices((4, 4)).sum(0)[..., None] % 2


def make(desk):
    for area in _primitives, _curves, _modelled, _text, _materials, _constraints, _lights, _cameras, _look:
        area(desk)
    desk.in_shot(timing.change_marker, None, Marker(1.0, "Second camera"))


def _primitives(desk):
    """The back row. Each turns in another order."""
    for number, recipe in enumerate(PRIMITIVES):
        colour = (RED, GOLD, GREEN, BLUE)[number % 4]
        node = desk.build(type(recipe).__name__, recipe, (1.1 * number - 3.85, 2.6, -1), colour)
        desk.lay(node, "rotation", line(0, 40, 2), 0)
        desk.lay(node, "rotation", line(10, 100, 2), 1)
        order = list(RotationOrder)[number % len(RotationOrder)]
        if order is not desk.shot.nodes[node].order:
            desk.in_shot(rotations.set_rotation_order, node, order)
    desk.at(0, spaces.move_pivot, desk.node("Cube"), (0.4, -0.3, 0))
    desk.in_shot(rest.set_locked, [Channel(desk.node("Cube"), "scale", 1)], True)
    desk.in_shot(tree.set_options, [desk.node("Torus")], style=Style.WIREFRAME, selectable=False)


def _curves(desk):
    """The back row bobs."""
    times, heights = [0.5, 0.75, 1.0, 1.25, 1.5], [2.6, 2.9, 2.7, 3.0, 2.65]
    plain, middle = Track.from_keys(times, heights), np.arange(5) == 2

    def zigzag(count, rate):
        return Track.from_keys(np.arange(count) / rate, 2.6 + 0.2 * (np.arange(count) % 2))

    tracks = {
        "Cube": zigzag(len(Interpolation) + 1, 14).with_entries(
            slice(-1), interpolations=list(Interpolation)
        ),
        "Sphere": shaping.with_slope(plain, 2, 1, 1.5, broken=True, weight=0.6),
        "Cylinder": zigzag(len(Handles), 4).with_entries(slice(None), handles=list(Handles)),
        "Cone": Track.from_keys(times, heights, "tcb").with_entries(middle, tcb=(0.5, -0.3, 0.2)),
        "Torus": Track.from_keys(times, heights, "bspline").with_entries(middle, corners=True),
        "Capsule": Track.from_keys(times, heights, "bspline").changed(degree=4),
    }
    for number, (name, track) in enumerate(tracks.items()):
        before, after = (Extrapolation((number + side) % len(Extrapolation)) for side in (0, 1))
        desk.lay(desk.node(name), "translation", track.changed(before=before, after=after), 1)
    desk.lay(desk.node("Extrusion"), "visible", Track.from_keys([0, 0.5, 0.75], [1, 0, 1], "step"))
    desk.lay(desk.node("Revolution"), "scale", line(1, 1.4, 2), 1)


def _modelled(desk):
    """The middle row."""
    die = desk.build("Die", recipes.Cube((0.8, 0.8, 0.8)), (-3.5, 1.4, 0), GOLD)
    bite = desk.build("Bite", recipes.Sphere(0.4, 4, 8), (-3.2, 1.7, 0.3), RED)
    desk.at(
        0, booleans.set_combined, die, booleans.combined(desk.frame(), Operation.CUT, die, [bite]), [bite]
    )

    sign = desk.build("Sign", recipes.Grid((0.8, 0.8), (2, 2)), (-2.2, 1.4, 0), rotation=(90, 0, 0))
    desk.in_shot(painting.paint_faces, sign, {Side.OUTSIDE: np.arange(8) < 4}, RED)
    desk.in_shot(painting.paint_faces, sign, {Side.INSIDE: np.arange(8) > 1}, BLUE)
    desk.lay(sign, "rotation", line(0, 360, 2), 1)

    horn = desk.build("Horn", recipes.Cylinder(0.15, 1.0, 0, 6), (-1, 1.4, 0), GREEN)
    ends = (0, -0.5, 0), (0, 0.5, 0)

    def warp(how, *amount):
        desk.in_shot(shapes.set_mesh, horn, how(desk.shot.nodes.model(horn).mesh, *ends, *amount))

    warp(warping.bend, 30, (1, 0, 0))
    desk.at(0, shapes.save_shape, horn, "Bent")
    warp(warping.taper, 0.4)
    desk.at(0, shapes.save_shape, horn, "Pointed")
    desk.at(0, shapes.edit_shape, horn, 1)
    warp(warping.stretch, 1.1)
    desk.key(horn, "weights", {0: 0, 1: 1, 2: 0.2})

    fish = desk.build("Fish", recipes.Capsule(0.2, 0.6, 4, 6), (0.2, 1.4, 0), BLUE)
    mesh = desk.shot.nodes.model(fish).mesh
    is_top = mesh.surfaces[0].positions[mesh.faces, 1].min(1) > 0.25
    fin = desk.at(0, parts.add_part, fish, is_top, "Fin", width=0.2)
    desk.key(fin, "rotation", {0: 0, 1: 50, 2: -30}, 2)


def _text(desk):
    setting = {"font": find_font("").name, "size": 0.5, "depth": 0.1, "align": recipes.Alignment.LEFT}
    spacing = {"letter_spacing": 0.1, "line_spacing": 0.9}
    desk.build("Text", recipes.Lettering("A\nZ", **setting, **spacing), (1, 1.5, 0), RED)
    word = desk.build("Word", text := recipes.Lettering("HI", **setting), (2, 1.2, 0), GOLD)
    desk.in_shot(letters.set_letters, word, text)
    desk.key(max(letters.letters_of(desk.shot.nodes, word)), "rotation", {0: 0, 2: 180}, 1)


def _materials(desk):
    """The front row."""
    pictures = dict.fromkeys(MapRole, image(np.where(CHECKS, (255, 240, 220), (120, 160, 200))))
    pictures[MapRole.NORMAL] = image(np.where(CHECKS, (128, 128, 255), (160, 128, 240)))
    maps = {role: TextureMap(picture) for role, picture in pictures.items()}
    laid = 1, (0.25, 0.1), (1.5, 1.2), 20.0, (Wrap.CLAMP, Wrap.MIRROR), False
    maps[MapRole.BASE_COLOUR] = TextureMap(pictures[MapRole.BASE_COLOUR], *laid)
    glaze = desk.material(desk.build("Glazed", recipes.Sphere(0.45, 6, 10), (-3, 0.5, 1)))
    desk.in_film(
        materials.change_material, glaze, maps=maps, base_colour=(0.9, 0.9, 0.9), opacity=0.9, metallic=0.3,
        roughness=0.7, specular_colour=GOLD, emission=(0.1, 0.05, 0.0), emission_strength=1.5,
        normal_strength=0.8, occlusion_strength=0.5, alpha_mode=AlphaMode.BLEND, inside_colour=GREEN,
    )  # fmt: skip
    desk.key(glaze, "base_colour.offset", {0: 0.25, 2: 0.75})
    desk.key(glaze, "roughness", {0: 0.7, 2: 0.3})
    lace = desk.build("Lace", recipes.Plane((0.9, 0.9)), (-1.8, 0.5, 1), rotation=(90, 0, 0))
    holes = TextureMap(image(np.where(CHECKS, (255, 255, 255, 255), (255, 255, 255, 0))), smooth=False)
    cut_out = {"alpha_mode": AlphaMode.MASK, "alpha_cutoff": 0.4, "maps": {MapRole.BASE_COLOUR: holes}}
    desk.in_film(materials.change_material, desk.material(lace), unlit=True, **cut_out)
    desk.in_shot(painting.show_backs, [lace], False)


def _constraints(desk):
    """A cart goes round a track, picks a parcel up and puts it down; a pointer watches."""
    track = desk.add(
        "Track", (1.5, 0.2, 1.5), Path(np.array([[-1.5, 0, 0], [0, 0, 1], [1.5, 0, -0.5]]), True)
    )
    cart = desk.build("Cart", recipes.Cube((0.3, 0.3, 0.5)), (0, 0, 0), RED)
    follow = desk.at(0, constraints.constrain, [cart], ConstraintKind.FOLLOW, track)
    desk.in_shot(constraints.change_constraint, follow, progress=0.1)
    parcel = desk.build("Parcel", recipes.Cube((0.25, 0.25, 0.25)), (1.2, 0.5, 2.4), GOLD)
    desk.at(0.5, constraints.constrain, [parcel], ConstraintKind.ATTACH, cart)
    desk.at(1.5, constraints.constrain, [parcel], ConstraintKind.ATTACH, None)
    pointer = desk.build("Pointer", recipes.Cube((0.1, 0.1, 0.7)), (-0.7, 0.6, 1), GREEN)
    watch = desk.at(0, constraints.constrain, [pointer], ConstraintKind.LOOK_AT, cart)
    desk.in_shot(constraints.change_constraint, watch, weight=0.8)
    stand = desk.add("Stand", (3.6, 0.5, 0), rotation=(0, 0, 30), scale=(1.5, 1, 1))
    vane = desk.build("Vane", recipes.Cube((0.6, 0.2, 0.2)), (3.6, 1.2, 0), BLUE)
    desk.key(vane, "rotation", {0: 0, 2: 90}, 1)
    desk.at(0, spaces.reparent, [vane], stand)


def _lights(desk):
    desk.add("Haze", model=Light(LightKind.AMBIENT, intensity=0.1))
    sun = Light(LightKind.DIRECTIONAL, (1.0, 0.95, 0.9), 1.2, softness=4.0)
    desk.add("Sun", (0, 5, 3), sun, rotation=(-50, -25, 0))
    bulb = desk.add("Bulb", (-3, 2, 2.5), Light(LightKind.POINT, intensity=4.0, range=8.0, shadows=False))
    desk.key(bulb, "intensity", {0: 4, 2: 1})
    spot = desk.add(
        "Spot", (2, 4, 4), Light(LightKind.SPOT, intensity=15.0, inner_cone=10.0, outer_cone=20.0)
    )
    desk.at(0, constraints.constrain, [spot], ConstraintKind.LOOK_AT, desk.node("Cart"))


def _cameras(desk):
    wide = desk.add("Wide", (0, 2.8, 9), Camera(field_of_view=34.0, near=0.5, far=60.0), rotation=(-8, 0, 0))
    desk.key(wide, "field_of_view", {0: 34, 1: 32})
    plan = desk.add("Plan", (0, 4, 9), Camera(Projection.ORTHOGRAPHIC, height=5.2), rotation=(-16, 0, 0))
    desk.in_shot(camera_cuts.cut_to, plan, 1.0)


def _look(desk):
    sky = np.linspace((0.5, 0.7, 1.2), (0.3, 0.25, 0.2), 4)[:, None] * np.linspace(0.6, 1.2, 8)[:, None]
    desk.in_shot(
        look.change_look, panorama=Image("sky.hdr", radiance_file(sky)), studio=0.5, studio_turn=30.0,
        shows_panorama=True, background_blur=0.3, exposure=0.2, tone_curve=ToneCurve.FILMIC, all_shadows=True,
        ground=True, ground_height=-0.05, ground_shadow=0.7, fade=0.05, fade_colour=(1.0, 1.0, 1.0),
    )  # fmt: skip
    sketch = image(np.where(CHECKS, (200, 200, 200), (90, 90, 90)))
    desk.in_shot(look.change_look, reference=sketch, reference_start=0.5, reference_opacity=0.4)
    desk.key(desk.shot.id, "exposure", {0: 0.2, 2: -0.2})
