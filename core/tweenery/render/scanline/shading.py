"""Lighting spots by the metallic-roughness model, in linear light."""

import math
from collections.abc import Sequence

import numpy as np

from tweenery.kernel import kernel
from tweenery.render.lighting import Lamp
from tweenery.scene.models import LightKind
from tweenery.values import Floats, Records, Vector

LAMP = np.dtype(
    [
        *(("position", np.float64, 3), ("inverse_range", np.float64)),
        *(("direction", np.float64, 3), ("cone_slope", np.float64)),
        *(("power", np.float64, 3), ("cone_offset", np.float64)),
        ("is_sun", np.float64),
    ]
)


def lamp_records(lamps: Sequence[Lamp]) -> Records:
    rows = [np.r_[lamp.numbers, lamp.light.kind is LightKind.DIRECTIONAL] for lamp in lamps]
    return np.array(rows, np.float64).ravel().view(LAMP)


@kernel
def shade(
    spots: Records, lamps: Records, shares: Floats, ambient: Vector, most: float, colours: Floats
) -> None:
    """`shares` are (spots, lamps): how much light gets past the shadows of the first lamps.

    No channel that is lit comes out above `most`.
    """
    for number in range(len(spots)):
        spot = spots[number]
        colours[number, 3] = (
            min(spot.opacity, 1) if spot.cutoff < 0 else np.float32(spot.opacity >= spot.cutoff)
        )
        base = _vector(spot.base)
        if not (spot.is_lit and colours[number, 3] > 0):
            for i in range(3):
                colours[number, i] = min(max(base[i], 0.0), 1.0)
            continue
        normal, to_eye, specular = _vector(spot.normal), _vector(spot.to_eye), _vector(spot.specular)
        metallic, roughness = np.float64(spot.metallic), max(spot.roughness, 0.06)
        head_on = (
            _mix(min(0.04 * specular[0], 1.0), base[0], metallic),
            _mix(min(0.04 * specular[1], 1.0), base[1], metallic),
            _mix(min(0.04 * specular[2], 1.0), base[2], metallic),
        )
        glancing = min(25 * max(head_on[0], head_on[1], head_on[2]) + metallic, 1.0)
        diffuse = base[0] * (1 - metallic), base[1] * (1 - metallic), base[2] * (1 - metallic)
        seen, slope = _dot(normal, to_eye), roughness * roughness

        red = green = blue = 0.0
        for index in range(len(lamps)):
            lamp = lamps[index]
            to_lamp, arriving = _arrival(lamp, spot.position[0], spot.position[1], spot.position[2])
            if index < shares.shape[1]:
                arriving *= shares[number, index]
            facing = _dot(normal, to_lamp)
            if not (facing > 0 and arriving > 0):
                continue
            between = 1 + _dot(to_lamp, to_eye)  # Half the square of the length of their sum.
            scale, facing_eye = 1 / math.sqrt(2 * max(between, 1e-12)), max(seen, 1e-4)
            aligned = min(max((facing + seen) * scale, 0.0), 1.0)
            spread = aligned * aligned * (slope * slope - 1) + 1
            masking = _mix(2 * facing * facing_eye, facing + facing_eye, slope)
            highlight = 0.5 * slope * slope / max(spread * spread * masking, 1e-12)
            grazing, falling = _fresnel(between * scale), arriving * facing * (1 / math.pi)
            red += _mix(diffuse[0], highlight, _mix(head_on[0], glancing, grazing)) * lamp.power[0] * falling
            green += (
                _mix(diffuse[1], highlight, _mix(head_on[1], glancing, grazing)) * lamp.power[1] * falling
            )
            blue += _mix(diffuse[2], highlight, _mix(head_on[2], glancing, grazing)) * lamp.power[2] * falling

        direct, grazing = (red, green, blue), _fresnel(seen)
        for i in range(3):
            reflected = _mix(head_on[i], max(head_on[i], glancing * (1 - roughness)), grazing)
            around = _mix(diffuse[i] * (spot.matt[i] + ambient[i]), spot.glossy[i] + ambient[i], reflected)
            colours[number, i] = min(max(around * spot.open + spot.emission[i] + direct[i], 0.0), most)


@kernel
def light_on_the_level(spots: Records, lamps: Records, shares: Floats, lights: Floats) -> None:
    """(spots, 2): how bright the lamps would show a white ground, and how much of that shadows keep off."""
    for number in range(len(spots)):
        place, whole, kept = spots[number].position, 0.0, 0.0
        for index in range(len(lamps)):
            lamp = lamps[index]
            to_lamp, arriving = _arrival(lamp, place[0], place[1], place[2])
            light = arriving * max(to_lamp[1], 0.0) * (lamp.power[0] + lamp.power[1] + lamp.power[2])
            whole += light
            kept += light * (1 - shares[number, index]) if index < shares.shape[1] else 0.0
        lights[number, 0], lights[number, 1] = whole / (3 * math.pi), kept / (3 * math.pi)


@kernel
def _arrival(lamp: Records, x: float, y: float, z: float) -> tuple[Vector, float]:
    """The direction towards a lamp, and the share of its power that arrives."""
    aim = lamp["direction"][0], lamp["direction"][1], lamp["direction"][2]
    if lamp["is_sun"]:
        return (-aim[0], -aim[1], -aim[2]), 1.0
    x, y, z = lamp["position"][0] - x, lamp["position"][1] - y, lamp["position"][2] - z
    square = max(x * x + y * y + z * z, 1e-12)
    scale, spent = 1 / math.sqrt(square), square * lamp["inverse_range"] ** 2
    to_lamp = x * scale, y * scale, z * scale
    cone = min(max(lamp["cone_offset"] - _dot(aim, to_lamp) * lamp["cone_slope"], 0.0), 1.0)
    return to_lamp, cone * cone * max(1 - spent * spent, 0.0) * scale * scale


@kernel
def _vector(three: Floats) -> Vector:
    return np.float64(three[0]), np.float64(three[1]), np.float64(three[2])


@kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _mix(a: float, b: float, share: float) -> float:
    return a + (b - a) * share


@kernel
def _fresnel(cosine: float) -> float:
    """Schlick's share of the way from what is reflected head on to what is at a glance."""
    rest = 1 - min(max(cosine, 0.0), 1.0)
    return rest * rest * rest * rest * rest
