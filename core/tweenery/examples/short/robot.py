"""The short film's hero: rigid limbs on joints, and the clips that all the shots share."""

from collections.abc import Mapping, Sequence

import numpy as np

from tweenery.curves import Track
from tweenery.examples.short import pictures
from tweenery.examples.workshop import Workshop
from tweenery.modelling.primitives import capsule, cube, cylinder, sphere
from tweenery.scene.animation import Address, Clip
from tweenery.scene.material import MapRole, TextureMap

JOINTS = "Hips", "Head", "Left arm", "Right arm", "Left leg", "Right leg"
"""The slots of its clips."""

_HIP_HEIGHT = 0.52
_X, _Y, _Z = range(3)
_Moves = Mapping[tuple[str, int], Sequence[float]]
"""By joint and axis, evenly spaced angles."""

_CLIPS: dict[str, tuple[float, Sequence[float], _Moves]] = {
    "Walk": (
        1.0,
        (-0.05, 0, -0.05, 0, -0.05),
        {
            ("Left leg", _X): (-30, 0, 30, 0, -30),
            ("Right leg", _X): (30, 0, -30, 0, 30),
            ("Left arm", _X): (32, 0, -32, 0, 32),
            ("Right arm", _X): (-32, 0, 32, 0, -32),
            ("Hips", _Z): (0, -3, 0, 3, 0),
        },
    ),
    "Wonder": (2.0, (0, 0), {("Head", _Z): (0, 16, 16, -14, 0), ("Head", _X): (0, 12, 14, 12, 0)}),
    "Knock": (
        1.5,
        (0, 0),
        {("Right arm", _X): (0, -115, -72, -115, -72, -95, 0), ("Hips", _X): (0, 4, 10, 4, 10, 5, 0)},
    ),
    "Cheer": (
        1.0,
        (-0.03, 0.3, -0.03, 0.3, -0.03),
        {
            ("Left arm", _Z): (105, 145, 105, 145, 105),
            ("Right arm", _Z): (-105, -145, -105, -145, -105),
            ("Left leg", _Z): (0, 18, 0, 18, 0),
            ("Right leg", _Z): (0, -18, 0, -18, 0),
            ("Head", _Z): (0, 10, 0, -10, 0),
        },
    ),
    "Wave": (1.0, (0, 0), {("Right arm", _Z): (-115, -150, -115, -150, -115), ("Head", _Z): (6, 9, 6)}),
}
"""By name: its seconds, how far the hips rise, and its turns."""


def clips(family: int) -> list[Clip]:
    """Each has a track for whatever any of them moves, so that they cross-fade cleanly."""
    moved = dict.fromkeys(key for _, _, moves in _CLIPS.values() for key in moves)
    found = []
    for name, (length, rises, moves) in _CLIPS.items():
        series = {
            Address(JOINTS.index(joint), "rotation", axis): moves.get((joint, axis), (0, 0))
            for joint, axis in moved
        }
        series[Address(0, "translation", _Y)] = [_HIP_HEIGHT + rise for rise in rises]
        tracks = {at: Track.from_keys(np.linspace(0, length, len(keys)), keys) for at, keys in series.items()}
        found.append(Clip(name, family, JOINTS, tracks))
    return found


def add_robot(shop: Workshop) -> None:
    """It stands on the origin and faces +Z."""
    shell, dark = shop.paint("Shell", "#f2f4f8", roughness=0.3), shop.paint("Rubber", "#343a4a")
    trim, glowing = shop.paint("Trim", "#19b5a5", roughness=0.35), TextureMap(pictures.face())
    screen = shop.paint("Screen", "#000000", emission=(1, 1, 1), maps={MapRole.EMISSION: glowing})
    hips = shop.add("Hips", shop.add("Robot"), translation=(0, _HIP_HEIGHT, 0))
    shop.solid("Body", hips, cylinder(0.29, 0.56, 0.14, 32), shell, (0, 0.24, 0))
    shop.solid("Belt", hips, cylinder(0.3, 0.09, 0.02, 32), trim, (0, 0.17, 0))
    head = shop.add("Head", hips, translation=(0, 0.54, 0))
    shop.solid(
        "Skull",
        head,
        cylinder(0.33, 0.44, 0.11, 32),
        shell,
        (0, 0.25, 0),
        rotation=(90, 0, 0),
        scale=(1.1, 1, 0.8),
    )
    shop.solid("Face", head, cube((0.38, 0.25, 0.02)), screen, (0, 0.25, 0.22))
    shop.solid("Aerial", head, cylinder(0.012, 0.2, 0, 8), dark, (0, 0.6, 0))
    shop.solid("Bobble", head, sphere(0.05, 8, 16), trim, (0, 0.72, 0))
    limb, hand, foot = capsule(0.055, 0.34, 8, 12), sphere(0.085, 8, 16), capsule(0.085, 0.12, 8, 16)
    for side, way in ("Left", 1), ("Right", -1):
        arm = shop.add(f"{side} arm", hips, translation=(0.35 * way, 0.42, 0))
        shop.solid(f"{side} sleeve", arm, limb, dark, (0, -0.18, 0))
        shop.solid(f"{side} hand", arm, hand, trim, (0, -0.42, 0))
        leg = shop.add(f"{side} leg", hips, translation=(0.14 * way, 0, 0))
        shop.solid(f"{side} shin", leg, limb, dark, (0, -0.2, 0))
        shop.solid(f"{side} foot", leg, foot, trim, (0, 0.085 - _HIP_HEIGHT, 0.05), rotation=(90, 0, 0))
