"""Lighting spots by the metallic-roughness model, in linear light.

Spots are lit a block at a time, in loops that have no branch and only single floats, so that the compiler
does eight at once. That is why every number is spelt as a single.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from tweenery.kernel import inline, kernel
from tweenery.render.lighting import Lamp
from tweenery.scene.models import LightKind
from tweenery.values import Floats, Records, Vector

_single: Any = np.float32
_ZERO, _HALF, _ONE, _TWO, _TINY = np.array([0, 0.5, 1, 2, 1e-12], np.float32)

_LANES = 64
BLOCK = np.dtype(
    [
        *((name, np.float32, (3, _LANES)) for name in ("position", "normal", "to_eye", "matt", "glossy")),
        *((name, np.float32, (3, _LANES)) for name in ("diffuse", "head_on", "light")),
        *(
            (name, np.float32, _LANES)
            for name in ("metallic", "roughness", "open", "glancing", "seen", "share")
        ),
    ]
)

# The plain studio is a pale ceiling over a dark floor, with a soft box on either side.
_KEY_BOX, _RIM_BOX, _MATT_LEVEL, _MATT_RISE, _FLOOR, _CEILING = (
    tuple(np.array(three, np.float32))
    for three in (
        *((-0.48, 0.6, 0.64), (0.8, 0.36, -0.48), (0.29, 0.3, 0.32)),
        *((0.11, 0.12, 0.14), (0.16, 0.15, 0.14), (0.5, 0.53, 0.58)),
    )
)


def lamp_table(lamps: Sequence[Lamp]) -> Floats:
    """(lamps, 13): `Lamp.numbers` and then 1; but a sun has the direction towards it for a place, and 0."""
    table = np.array([np.r_[lamp.numbers, 1] for lamp in lamps], np.float32).reshape(-1, 13)
    for row, lamp in zip(table, lamps, strict=True):
        if lamp.light.kind is LightKind.DIRECTIONAL:
            row[:3], row[3], row[12] = -lamp.direction, 0, 0
    return table


@kernel
def shade(
    spots: Records,
    lamps: Floats,
    shares: Floats,
    studio: float,
    ambient: Vector,
    most: float,
    scratch: Records,
    colours: Floats,
) -> None:
    """`shares` are (spots, lamps): how much light gets past the shadows of the first lamps.

    `studio` is the plain one's strength; or negative, if the spots have their `matt` and `glossy` already.
    No channel that is lit comes out above `most`. `scratch` is room for one BLOCK.
    """
    block = scratch[0]
    for first in range(0, len(spots), _LANES):
        count = min(len(spots) - first, _LANES)
        for lane in range(count):
            spot = spots[first + lane]
            block.metallic[lane], block.open[lane] = spot.metallic, spot.open
            block.roughness[lane] = max(spot.roughness, _single(0.06))
            for i in range(3):
                block.position[i, lane], block.light[i, lane] = spot.position[i], spot.emission[i]
                block.normal[i, lane], block.to_eye[i, lane] = spot.normal[i], spot.to_eye[i]
                block.diffuse[i, lane], block.head_on[i, lane] = spot.base[i], spot.specular[i]
                if studio < 0:
                    block.matt[i, lane], block.glossy[i, lane] = spot.matt[i], spot.glossy[i]
        _reflectances(block, count)
        if studio >= 0:
            _plain_studio(block, count, _single(studio))
        _from_all_round(block, count, ambient)
        for lamp in range(len(lamps)):
            for lane in range(count):
                block.share[lane] = shares[first + lane, lamp] if lamp < shares.shape[1] else _ONE
            _from_a_lamp(block, count, _numbers(lamps, lamp))
        for lane in range(count):
            spot, number = spots[first + lane], np.uint64(first + lane)
            for i in range(3):
                light = block.light[i, lane] if spot.is_lit else min(spot.base[i], _ONE)
                colours[number, i] = min(light, _single(most)) if light > 0 else _ZERO
            colours[number, 3] = min(spot.opacity, _ONE) if spot.cutoff < 0 else spot.opacity >= spot.cutoff


@kernel
def light_on_the_level(spots: Records, lamps: Floats, shares: Floats, lights: Floats) -> None:
    """(spots, 2): how bright the lamps would show a white ground, and how much of that shadows keep off."""
    for number in range(len(spots)):
        place, whole, kept = spots[number].position, 0.0, 0.0
        for lamp in range(len(lamps)):
            to_lamp, arriving = _arrival(_numbers(lamps, lamp), (place[0], place[1], place[2]))
            light = arriving * max(to_lamp[1], 0.0) * (lamps[lamp, 8] + lamps[lamp, 9] + lamps[lamp, 10])
            whole += light
            kept += light * (1 - shares[number, lamp]) if lamp < shares.shape[1] else 0.0
        lights[number, 0], lights[number, 1] = whole / (3 * math.pi), kept / (3 * math.pi)


@kernel
def _reflectances(block: Any, count: int) -> None:
    """`diffuse` comes as the base colour, and `head_on` as the specular one."""
    for lane in range(count):
        metallic, brightest = block.metallic[lane], _ZERO
        for i in range(3):
            base = block.diffuse[i, lane]
            head_on = _mix(min(_single(0.04) * block.head_on[i, lane], _ONE), base, metallic)
            block.head_on[i, lane], block.diffuse[i, lane] = head_on, base - base * metallic
            brightest = max(brightest, head_on)
        block.glancing[lane] = min(_single(25) * brightest + metallic, _ONE)
        block.seen[lane] = _dot(_lane(block.normal, lane), _lane(block.to_eye, lane))


@kernel
def _plain_studio(block: Any, count: int, strength: float) -> None:
    for lane in range(count):
        normal, to_eye, twice = _lane(block.normal, lane), _lane(block.to_eye, lane), _TWO * block.seen[lane]
        ray = twice * normal[0] - to_eye[0], twice * normal[1] - to_eye[1], twice * normal[2] - to_eye[2]
        roughness = block.roughness[lane]
        blur = _single(0.02) + roughness * roughness
        height = _smoothstep(-blur - _single(0.1), blur + _single(0.1), ray[1])
        key = _smoothstep(
            _single(0.93) - blur, _single(0.94) + _single(0.07) * roughness, _dot(ray, _KEY_BOX)
        )
        rim = _smoothstep(
            _single(0.95) - blur, _single(0.96) + _single(0.05) * roughness, _dot(ray, _RIM_BOX)
        )
        boxes = (_single(0.2) * key + _single(0.12) * rim) / (_single(0.08) + blur)
        sides = _single(0.07) * abs(_dot(normal, _RIM_BOX))
        for i in range(3):
            block.matt[i, lane] = strength * (_MATT_LEVEL[i] + _MATT_RISE[i] * normal[1] + sides)
            block.glossy[i, lane] = strength * (_mix(_FLOOR[i], _CEILING[i], height) + boxes)


@kernel
def _from_all_round(block: Any, count: int, ambient: Vector) -> None:
    for i in range(3):
        even = _single(ambient[i])
        for lane in range(count):
            head_on, glancing = block.head_on[i, lane], block.glancing[lane] * (_ONE - block.roughness[lane])
            reflected = _mix(head_on, max(head_on, glancing), _fresnel(block.seen[lane]))
            matt, glossy = block.diffuse[i, lane] * (block.matt[i, lane] + even), block.glossy[i, lane] + even
            block.light[i, lane] += _mix(matt, glossy, reflected) * block.open[lane]


@kernel
def _from_a_lamp(block: Any, count: int, lamp: Any) -> None:
    for lane in range(count):
        to_lamp, arriving = _arrival(lamp, _lane(block.position, lane))
        seen, slope = block.seen[lane], block.roughness[lane] * block.roughness[lane]
        normal, to_eye = _lane(block.normal, lane), _lane(block.to_eye, lane)
        facing, facing_eye = max(_dot(normal, to_lamp), _ZERO), max(seen, _single(1e-4))
        halfway = to_lamp[0] + to_eye[0], to_lamp[1] + to_eye[1], to_lamp[2] + to_eye[2]
        scale = _ONE / np.sqrt(_dot(halfway, halfway) + _TINY)
        aligned = _clamped(_dot(normal, halfway) * scale)
        spread = aligned * aligned * (slope * slope - _ONE) + _ONE
        masking = _mix(_TWO * facing * facing_eye, facing + facing_eye, slope)
        highlight = _HALF * slope * slope / max(spread * spread * masking, _TINY)
        grazing = _fresnel(_dot(halfway, to_eye) * scale)
        falling = arriving * block.share[lane] * facing * _single(1 / math.pi)
        for i in range(3):
            reflected = _mix(block.head_on[i, lane], block.glancing[lane], grazing)
            block.light[i, lane] += _mix(block.diffuse[i, lane], highlight, reflected) * lamp[2][i] * falling


@kernel
def _numbers(lamps: Floats, at: int) -> Any:
    """A row of the table: place, direction, power, and then inverse range, cone's slope and offset, and w."""
    place, direction = (lamps[at, 0], lamps[at, 1], lamps[at, 2]), (lamps[at, 4], lamps[at, 5], lamps[at, 6])
    rest = lamps[at, 3], lamps[at, 7], lamps[at, 11], lamps[at, 12]
    return place, direction, (lamps[at, 8], lamps[at, 9], lamps[at, 10]), rest


@inline
def _arrival(lamp: Any, point: Any) -> tuple[Any, Any]:
    """The direction towards a lamp, and the share of its power that arrives."""
    place, direction, _, (inverse_range, slope, offset, w) = lamp
    away = place[0] - point[0] * w, place[1] - point[1] * w, place[2] - point[2] * w
    square = max(_dot(away, away), _TINY)
    scale, spent = _ONE / np.sqrt(square), square * inverse_range * inverse_range
    to_lamp = away[0] * scale, away[1] * scale, away[2] * scale
    cone = _clamped(offset - _dot(direction, to_lamp) * slope)
    return to_lamp, cone * cone * max(_ONE - spent * spent, _ZERO) * scale * scale


@kernel
def _lane(vectors: Floats, lane: int) -> Any:
    return vectors[0, lane], vectors[1, lane], vectors[2, lane]


@kernel
def _dot(a: Any, b: Any) -> Any:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _mix(a: Any, b: Any, share: Any) -> Any:
    return a + (b - a) * share


@kernel
def _clamped(share: Any) -> Any:
    return min(max(share, _ZERO), _ONE)


@kernel
def _smoothstep(low: Any, high: Any, value: Any) -> Any:
    share = _clamped((value - low) / (high - low))
    return share * share * (_single(3) - _TWO * share)


@kernel
def _fresnel(cosine: Any) -> Any:
    """Schlick's share of the way from what is reflected head on to what is at a glance."""
    rest = _ONE - _clamped(cosine)
    return rest * rest * rest * rest * rest
