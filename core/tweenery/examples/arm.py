"""A jointed arm throws a ball, which bounces along three drums and lights each as it lands."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Handles
from tweenery.evaluate.evaluator import Evaluator
from tweenery.examples.workshop import Workshop, aim
from tweenery.modelling.primitives import cube, cylinder, sphere
from tweenery.scene.animation import WHOLE
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Camera, Light, LightKind
from tweenery.scene.nodes import Options
from tweenery.scene.project import Environment, Project
from tweenery.spatial import euler
from tweenery.spatial.colours import from_hex
from tweenery.values import Vector

FPS = 24
LAST_FRAME = 143
RELEASE = 37
GRAVITY = 9.81
RADIUS = 0.2

# Each drum's place along X, its height, its colour, and the frame on which the ball lands on it.
DRUMS = (0.35, 0.9, "#ff4f8b", 59), (1.7, 0.65, "#ffc53d", 78), (2.9, 0.4, "#35e0c2", 94)
SETTLING = 105, 112, 116
"""The frames of the last small bounces."""

_X, _Y, _Z = range(3)
_LYING = (90.0, 0.0, 0.0)


def build() -> Project:
    scene = _Scene("Arm")
    _stage(scene)
    held = _arm(scene)
    _ball(scene, held)
    _drums(scene)
    _lights(scene)
    _camera(scene)
    project = scene.build()
    environment = Environment(background=from_hex("#141826"), studio=0.55)
    return project.with_shot(
        0, replace(project.shots[0], end=(LAST_FRAME + 1) / FPS, environment=environment)
    )


class _Scene(Workshop):
    def key(
        self, target: int, name: str, component: int, keys: Mapping[int, float], kind: str = "bezier"
    ) -> None:
        """`keys` are values by frame."""
        track = Track.from_keys(np.array(list(keys)) / FPS, list(keys.values()), kind)
        self.own_tracks[target, name, component] = track


def _stage(scene: _Scene) -> None:
    floor = scene.paint("Floor", "#566184", roughness=0.75)
    rim = scene.paint("Rim", "#10131f", emission=from_hex("#4f7dff"), emission_strength=0.9)
    fixed = Options(selectable=False)
    stage = scene.solid("Stage", None, cylinder(4.6, 0.16, 0.03, 96), floor, (0, -0.08, 0), options=fixed)
    scene.solid("Stage rim", stage, cylinder(4.66, 0.06, 0.02, 96), rim, (0, -0.04, 0), options=fixed)


def _arm(scene: _Scene) -> int:
    """Return the ball that it holds."""
    orange = scene.paint("Enamel", "#ff8a24", roughness=0.32)
    dark = scene.paint("Graphite", "#30343f", roughness=0.45)
    steel = scene.paint("Steel", "#d5d9e2", metallic=1.0, roughness=0.28)

    base = scene.solid("Arm", None, cylinder(0.62, 0.2, 0.05), dark, (-2.5, 0.1, 0))
    turret = scene.solid("Turret", base, cylinder(0.42, 0.42, 0.12), orange, (0, 0.3, 0))
    scene.key(turret, "rotation", _Y, {0: -42, 16: 0, 60: 0, 84: -14, 112: -14, 143: -42})

    limbs = [
        (
            "Shoulder",
            "Upper arm",
            0.25,
            1.15,
            {0: 18, 8: 12, 26: 50, 30: 52, 40: -22, 47: -30, 62: 2, 100: 14, 143: 18},
        ),
        (
            "Elbow",
            "Forearm",
            0.2,
            0.95,
            {0: -72, 8: -76, 27: 32, 32: 42, 42: -38, 49: -52, 66: -44, 143: -72},
        ),
        ("Wrist", "Palm", 0.14, 0.26, {0: -18, 10: -26, 28: 24, 34: 36, 43: -36, 52: -20, 70: -30, 143: -18}),
    ]
    parent, reach = turret, 0.36
    for name, limb, girth, length, angles in limbs:
        parent = scene.solid(name, parent, _axle(girth, 2.1 * girth), dark, (0, reach, 0))
        scene.solid(f"{name} pin", parent, _axle(0.5 * girth, 2.4 * girth), steel, (0, 0, 0))
        scene.solid(limb, parent, cylinder(0.68 * girth, length, 0.3 * girth, 32), orange, (0, length / 2, 0))
        scene.key(parent, "rotation", _Z, angles)
        reach = length

    scene.solid("Knuckle", parent, cube((0.16, 0.08, 0.5)), dark, (0, reach + 0.02, 0))
    for name, side in ("Left finger", -1), ("Right finger", 1):
        finger = scene.solid(name, parent, sphere(0.05, 8, 16), dark, (0, reach + 0.04, side * 0.225))
        scene.solid(f"{name} blade", finger, cube((0.13, 0.36, 0.045)), steel, (0, 0.18, 0))
        opening = {35: 0, 38: 32, 60: 22, 96: 22, 100: 0, 104: 22, 108: 0, 112: 22, 124: 0}
        scene.key(finger, "rotation", _X, {frame: side * angle for frame, angle in opening.items()})

    rubber = scene.paint("Ball", "#f4f6ff", roughness=0.25, emission=from_hex("#30343f"))
    held = scene.solid("Held ball", parent, sphere(RADIUS), rubber, (0, reach + 0.08 + RADIUS, 0))
    scene.key(held, "visible", WHOLE, {0: 1, RELEASE: 0}, "step")
    return held


def _axle(radius: float, length: float) -> Mesh:
    """A cylinder along Z."""
    mesh = cylinder(radius, length, 0.2 * radius, 32)
    (upright,), turn = mesh.surfaces, euler.to_matrix(_LYING, euler.DEFAULT_ORDER).T.astype(np.float32)
    assert upright.normals is not None
    return replace(
        mesh, surfaces=(replace(upright, positions=upright.positions @ turn, normals=upright.normals @ turn),)
    )


def _ball(scene: _Scene, held: int) -> None:
    """The free ball takes over from the held one where the hand lets go, and falls as things do."""
    at_release = Evaluator(scene.build()).at(RELEASE / FPS)
    x, y, z = at_release.matrix(held)[:3, 3].tolist()
    ball = scene.add("Ball", None, at_release.shot.nodes.model(held), translation=(x, y, z))
    scene.key(ball, "visible", WHOLE, {0: 0, RELEASE: 1}, "step")

    last_x, last_height = DRUMS[-1][:2]
    landings = {frame: height for _, height, _, frame in DRUMS} | dict.fromkeys(SETTLING, last_height)
    travel = {RELEASE: x} | {frame: place - 0.12 for place, _, _, frame in DRUMS} | {SETTLING[0]: last_x}
    scene.key(ball, "translation", _X, travel, "linear")
    heights = {RELEASE: y} | {frame: height + RADIUS for frame, height in landings.items()}
    scene.own_tracks[ball, "translation", _Y] = _falling(heights)

    squash = {frame + offset: 0.72 if offset == 0 else 1.0 for *_, frame in DRUMS for offset in (-1, 0, 2)}
    for axis in _X, _Y, _Z:
        scene.key(
            ball, "scale", axis, {frame: size if axis == _Y else size**-0.5 for frame, size in squash.items()}
        )


def _falling(heights: Mapping[int, float]) -> Track:
    """Parabolas from each height to the next."""
    track = Track.from_keys(np.array(list(heights)) / FPS, list(heights.values()))
    spans = np.diff(track.times)
    mean_speeds = np.diff(track.values[:, 0]) / spans
    slopes = np.zeros((len(track), 2, 1))
    slopes[:-1, 1, 0], slopes[1:, 0, 0] = mean_speeds + GRAVITY * spans / 2, mean_speeds - GRAVITY * spans / 2
    return replace(track, slopes=slopes, handles=np.full(len(track), Handles.FREE, np.uint8))


def _drums(scene: _Scene) -> None:
    shell = scene.paint("Drum", "#e3e7f2", roughness=0.4)
    for number, (x, height, colour, frame) in zip(itertools.count(1), DRUMS):
        skin = scene.paint(f"Skin {number}", colour, roughness=0.35, emission=from_hex(colour))
        drum = scene.solid(
            f"Drum {number}", None, cylinder(0.44, height - 0.1, 0.04), shell, (x, height / 2 - 0.05, 0)
        )
        scene.solid(f"Skin {number}", drum, cylinder(0.47, 0.14, 0.05), skin, (0, height / 2 - 0.02, 0))
        lamp = Light(LightKind.POINT, from_hex(colour), range=5.0)
        glow = scene.add(f"Glow {number}", drum, lamp, translation=(0, height / 2 + 0.45, 0.75))
        flash = {frame - 1: 0.0, frame: 1.0, frame + 14: 0.4, 126: 0.4, LAST_FRAME: 0.0}
        scene.key(skin, "emission_strength", WHOLE, {at: 0.05 + 0.8 * level for at, level in flash.items()})
        scene.key(glow, "intensity", WHOLE, {at: 0.4 + 6 * level for at, level in flash.items()})


def _lights(scene: _Scene) -> None:
    rig = scene.add("Lights")
    for name, light, place in (
        ("Key light", Light(LightKind.DIRECTIONAL, from_hex("#fff0dc"), 2.3), (-2.0, 4.4, 2.6)),
        ("Blue rim light", Light(LightKind.SPOT, from_hex("#4f8dff"), 110, outer_cone=48), (1.5, 3.4, -4.0)),
    ):
        scene.add(name, rig, light, translation=place, rotation=aim(place, (0, 0, 0)))


def _camera(scene: _Scene) -> None:
    camera = scene.add("Camera", None, Camera(field_of_view=32, far=100))
    marks: dict[int, tuple[Vector, Vector]] = {
        0: ((-2.4, 2.7, 8.3), (-0.25, 1.3, 0)),
        40: ((-0.4, 2.8, 9.2), (-0.65, 1.6, 0)),
        104: ((4.6, 2.6, 7.0), (0.55, 1.1, 0)),
        LAST_FRAME: ((5.8, 2.9, 6.2), (0.4, 1.0, 0)),
    }
    for axis in _X, _Y, _Z:
        scene.key(camera, "translation", axis, {frame: eye[axis] for frame, (eye, _) in marks.items()})
        scene.key(camera, "rotation", axis, {frame: aim(*mark)[axis] for frame, mark in marks.items()})
