"""How much of a lamp's light, and of the light from all round, gets past the shapes to each spot."""

import math
from typing import NamedTuple

import numpy as np

from tweenery.kernel import kernel
from tweenery.values import Floats, Records, Vector

_GOLDEN_COSINE, _GOLDEN_SINE = -0.73736888, 0.67549029
_GRID = (0.9, 0.4), (-0.4, 0.9), (-0.9, -0.4), (0.4, -0.9)
"""The taps of a hard shadow, in texels."""

_SPOKES = tuple((math.cos(2.39996323 * rank), math.sin(2.39996323 * rank)) for rank in range(16))
"""For a pattern of 4 x 4 pixels."""

_Seen = tuple[float, float, float, float]


class LampShadow(NamedTuple):
    nearness: Floats
    """(1 or 6, side, side): as `shadow_viewpoints` orders them."""
    lenses: Floats
    """(1 or 6, 4, 4): from the world to texels and nearness, times w, and w."""
    source: _Seen
    """The lamp's place and 1; or for a sun, the direction towards it and 0."""
    texel: tuple[float, float]
    """Its size in the world at the lamp, and how that grows with distance."""
    near: float
    far: float
    nearest: float
    """The depth of the nearest caster."""
    radius: float
    """The lamp's; for a sun, at 1 m."""


class SkyShadow(NamedTuple):
    """Lengths in its maps are in radii of the ball that they see."""

    nearness: Floats
    """(rays, side, side)."""
    axes: Floats
    """(rays, 3, 3): as rows, to the right in its map, down it, and towards the light."""
    weights: Floats
    spreads: Floats
    ball: _Seen
    """Its middle and its radius."""


@kernel
def past_lamp_shadow(spots: Records, shadow: LampShadow, taps: int, lamp: int, shares: Floats) -> None:
    """Write the column `lamp` of `shares`. `taps` is 1 or 4."""
    maps, side, source, is_sun = (
        shadow.nearness,
        shadow.nearness.shape[1],
        shadow.source,
        shadow.source[3] == 0,
    )
    for number in range(len(spots)):
        spot, shares[number, lamp] = spots[number], 1
        x, y, z = _vector(spot.position)
        offset = source[0] - x * source[3], source[1] - y * source[3], source[2] - z * source[3]
        if not (spot.is_lit and _dot(_vector(spot.normal), offset) > 0):
            continue
        distance, normal, face = math.sqrt(_dot(offset, offset)), _vector(spot.facing), 0
        to_lamp = _added((0.0, 0.0, 0.0), offset, 1 / distance)
        texel = shadow.texel[0] + shadow.texel[1] * distance
        if len(maps) > 1:
            a, b, c = abs(offset[0]), abs(offset[1]), abs(offset[2])
            axis = 0 if a >= max(b, c) else 1 if b >= c else 2
            face = 2 * axis + (offset[axis] > 0)
        lifted = _added(_added((x, y, z), normal, 2 * texel), to_lamp, 0.7 * texel)
        seen = _through(shadow.lenses, face, lifted, 1.0)
        if not seen[3] > 0:
            continue
        x, y, near, lit = seen[0] / seen[3], seen[1] / seen[3], seen[2] / seen[3], 0.0
        astray = math.hypot(max(-x, x - side, 0.0), max(-y, y - side, 0.0)) if shadow.radius else 0.0
        if shadow.radius == 0:
            if 0 <= x <= side and 0 <= y <= side:
                for tap in range(taps):
                    right, down = _GRID[tap] if taps > 1 else (0.0, 0.0)
                    lit += _lit(maps, face, (x + right, y + down, near))
                shares[number, lamp] = lit / taps
            continue

        # Find how far off the casters are, and average over the half-shadow that they throw.
        depth = _metres(near, shadow.near, shadow.far, True) if is_sun else seen[3]
        nearest = shadow.nearest if is_sun else max(shadow.nearest, 0.4 * depth)
        reach = shadow.radius * max(depth - nearest, 0.0) / (1.0 if is_sun else nearest) + texel
        if not astray * texel < reach:
            continue
        # The taps lie along the surface, so that a slope does not shadow itself.
        level = _cross(normal, to_lamp)
        level = level if _dot(level, level) > 1e-8 else _cross(to_lamp, (0.48, 0.6, 0.64))
        level = _added((0.0, 0.0, 0.0), level, 1 / math.sqrt(_dot(level, level)))
        sloping = _cross(to_lamp, level)
        sloping = _added(sloping, to_lamp, -_dot(sloping, normal) / max(_dot(to_lamp, normal), 0.15))
        plane = _through(shadow.lenses, face, level, 0.0), _through(shadow.lenses, face, sloping, 0.0)
        spoke, widths, found = _first_spoke(spot.column, spot.row), 0.0, 0.0
        for tap in range(8 + 6 * taps):
            share = tap / (8 + 6 * taps)  # Closer together in the middle, where casters in contact are.
            x, y, near = _moved(seen, plane, spoke, reach * share)
            blocker = maps[face, _texel(y, side), _texel(x, side)]
            if blocker > max(near, 0.0):
                caster = _metres(blocker, shadow.near, shadow.far, is_sun)
                width = shadow.radius * max(depth - caster, 0.0) / (1.0 if is_sun else caster) + texel
                if reach * share < 1.5 * width:
                    widths, found = widths + (share + 0.02) / width, found + (share + 0.02) / width**2
            spoke = _turned(spoke)
        if found > 0:
            for tap in range(16 * taps):
                radius = widths / found * math.sqrt((tap + 0.5) / (16 * taps))
                lit, spoke = lit + _lit(maps, face, _moved(seen, plane, spoke, radius)), _turned(spoke)
            shares[number, lamp] = lit / (16 * taps)


@kernel
def past_sky_shadow(spots: Records, shadow: SkyShadow, lift: float, shares: Floats) -> None:
    """(spots, 3): of what falls on each, and of what it mirrors, and what is stopped close by.

    `lift` is in texels.
    """
    maps, ball, texel = shadow.nearness, shadow.ball, 2 / shadow.nearness.shape[1]
    for number in range(len(spots)):
        spot = spots[number]
        normal, bent, to_eye = _vector(spot.facing), _vector(spot.normal), _vector(spot.to_eye)
        mirrored = _added((-to_eye[0], -to_eye[1], -to_eye[2]), bent, 2 * _dot(bent, to_eye))
        offset = spot.position[0] - ball[0], spot.position[1] - ball[1], spot.position[2] - ball[2]
        place = _added(_added((0.0, 0.0, 0.0), normal, lift * texel), offset, 1 / ball[3])
        matt = glossy = all_matt = all_glossy = 1e-4
        touching = 0.0
        rank = 5 * ((spot.column & 3) + 4 * (spot.row & 3)) & 15
        spoke, turn = _SPOKES[rank], (rank + 0.5) / 16
        for ray in range(len(maps) if spot.is_lit else 0):
            spoke, turn = _turned(spoke), turn + 0.75487767 - (turn + 0.75487767 >= 1)
            right, down, towards = (
                _axis(shadow.axes, ray, 0),
                _axis(shadow.axes, ray, 1),
                _axis(shadow.axes, ray, 2),
            )
            facing = _dot(normal, towards)
            if not facing > 0:
                continue
            seen = _dot(place, right), _dot(place, down), _dot(place, towards) + lift * texel
            # Each pixel leans the ray to another part of its patch. That moves the shadow in proportion to
            # the gap, along the surface.
            x, y, spread = spoke[0] * math.sqrt(turn), spoke[1] * math.sqrt(turn), shadow.spreads[ray]
            aside = x, y, max(-(x * _dot(normal, right) + y * _dot(normal, down)) / max(facing, 0.1), 0.0)
            gap = _gap(maps, ray, _added(seen, aside, spread * max(0.4 - seen[2], 0.2)))
            gap = max(gap, _gap(maps, ray, seen), 0.0)
            weight = shadow.weights[ray] * facing
            mirroring = weight * (max(_dot(mirrored, towards), 0.0) ** 4 + 0.05)
            all_matt, all_glossy = all_matt + weight, all_glossy + mirroring
            gap = _gap(maps, ray, _added(seen, aside, spread * gap + texel))
            if gap > 0:
                touching += weight / (1 + 16 * gap * gap)
            else:
                matt, glossy = matt + weight, glossy + mirroring
        shares[number, 0], shares[number, 1] = matt / all_matt, glossy / all_glossy
        shares[number, 2] = touching / all_matt


@kernel
def _gap(maps: Floats, ray: int, seen: Vector) -> float:
    """How far along a map's ray a point lies behind the first shape; 0 or less if there is none."""
    side = maps.shape[1]
    near = maps[ray, _texel((seen[1] + 1) * side / 2, side), _texel((seen[0] + 1) * side / 2, side)]
    return 2 * near - 1 - seen[2] if near > 0 else 0.0


@kernel
def _lit(maps: Floats, face: int, at: Vector) -> float:
    """Four texels, each compared, then mixed."""
    side, x, y, near = maps.shape[1], at[0] - 0.5, at[1] - 0.5, max(at[2], 0.0)
    left, right, upper, lower = _texel(x, side), _texel(x + 1, side), _texel(y, side), _texel(y + 1, side)
    x, y = x - np.floor(x), y - np.floor(y)
    above = (1 - x) * (maps[face, upper, left] <= near) + x * (maps[face, upper, right] <= near)
    below = (1 - x) * (maps[face, lower, left] <= near) + x * (maps[face, lower, right] <= near)
    lit: float = above + (below - above) * y
    return lit


@kernel
def _texel(place: float, side: int) -> np.uint32:
    return np.uint32(min(place, side - 1.0) if place > 0 else 0.0)


@kernel
def _metres(nearness: float, near: float, far: float, is_sun: bool) -> float:
    return far + (near - far) * nearness if is_sun else near * far / (near + nearness * (far - near))


@kernel
def _through(lenses: Floats, face: int, vector: Vector, w: float) -> _Seen:
    return (
        _dot(_axis(lenses, face, 0), vector) + lenses[face, 0, 3] * w,
        _dot(_axis(lenses, face, 1), vector) + lenses[face, 1, 3] * w,
        _dot(_axis(lenses, face, 2), vector) + lenses[face, 2, 3] * w,
        _dot(_axis(lenses, face, 3), vector) + lenses[face, 3, 3] * w,
    )


@kernel
def _moved(seen: _Seen, plane: tuple[_Seen, _Seen], spoke: tuple[float, float], metres: float) -> Vector:
    (one, two), a, b = plane, spoke[0] * metres, spoke[1] * metres
    scale = 1 / max(seen[3] + a * one[3] + b * two[3], 1e-9)
    x, y = seen[0] + a * one[0] + b * two[0], seen[1] + a * one[1] + b * two[1]
    return x * scale, y * scale, (seen[2] + a * one[2] + b * two[2]) * scale


@kernel
def _first_spoke(column: int, row: int) -> tuple[float, float]:
    """Taps lie on a sunflower's spiral, which is turned from pixel to pixel: that leaves grain, not bands."""
    turns = (column + 0.5) * 0.75487767 + (row + 0.5) * 0.56984029
    angle = np.float32(2 * math.pi * (turns - np.floor(turns)))
    return np.float64(math.cos(angle)), np.float64(math.sin(angle))


@kernel
def _turned(spoke: tuple[float, float]) -> tuple[float, float]:
    x, y = spoke
    return _GOLDEN_COSINE * x - _GOLDEN_SINE * y, _GOLDEN_SINE * x + _GOLDEN_COSINE * y


@kernel
def _axis(matrices: Floats, at: int, row: int) -> Vector:
    return matrices[at, row, 0], matrices[at, row, 1], matrices[at, row, 2]


@kernel
def _vector(three: Floats) -> Vector:
    return np.float64(three[0]), np.float64(three[1]), np.float64(three[2])


@kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def _added(a: Vector, b: Vector, share: float) -> Vector:
    return a[0] + b[0] * share, a[1] + b[1] * share, a[2] + b[2] * share
