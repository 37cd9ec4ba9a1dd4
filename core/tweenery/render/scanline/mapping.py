"""Varying spots by their materials' maps: trilinear, with the level chosen by how fast coordinates change."""

import math
from typing import NamedTuple

import numpy as np

from tweenery.kernel import kernel
from tweenery.render.scanline.dressing import Cast
from tweenery.scene.material import MapRole, Wrap
from tweenery.values import Floats, Ints, Records, Vector

ROLES = (
    *(MapRole.BASE_COLOUR, MapRole.OPACITY, MapRole.EMISSION, MapRole.SPECULAR_COLOUR),
    *(MapRole.METALLIC, MapRole.ROUGHNESS, MapRole.OCCLUSION, MapRole.NORMAL),
)
_BASE_COLOUR, _OPACITY, _EMISSION, _SPECULAR_COLOUR, _METALLIC, _ROUGHNESS, _OCCLUSION, _NORMAL = range(8)
WRAPS = Wrap.REPEAT, Wrap.CLAMP, Wrap.MIRROR
_REPEAT, _CLAMP, _MIRROR = range(3)

MAP = np.dtype(
    [
        *((name, np.int32) for name in ("role", "uv_set", "wrap_u", "wrap_v", "first_level", "levels")),
        *((name, np.bool_) for name in ("is_srgb", "is_smooth")),
        ("u", np.float64, 3),  # The weights of a surface's u, v and 1.
        ("v", np.float64, 3),
    ],
    align=True,
)


class Maps(NamedTuple):
    maps: Records
    levels: Ints
    """(levels, 3): the first texel, the width and the height. Each of a picture's is half the one before."""
    texels: Ints
    """(texels, 4) bytes."""
    light: Floats
    """(2, 256): what a byte stands for, as it is and as sRGB."""


@kernel
def apply_maps(fragments: Records, cast: Cast, maps: Maps, spots: Records) -> None:
    texels, light, uvs = maps.texels, maps.light, cast.uvs
    for number in range(len(fragments)):
        fragment, spot = fragments[number], spots[number]
        item = cast.items[fragment.item]
        material = cast.materials[item.material]
        for index in range(material.first_map, material.first_map + (material.maps if item.uv_sets else 0)):
            used = maps.maps[index]
            first = item.uvs + min(used.uv_set, item.uv_sets - 1) * item.vertices
            u, v, u_across, v_across, u_down, v_down = used.u[2], used.v[2], 0.0, 0.0, 0.0, 0.0
            for corner in range(3):
                s, t = uvs[first + fragment.vertices[corner], 0], uvs[first + fragment.vertices[corner], 1]
                x, y = used.u[0] * s + used.u[1] * t, used.v[0] * s + used.v[1] * t
                u, v = u + fragment.weights[corner] * x, v + fragment.weights[corner] * y
                u_across, v_across = (
                    u_across + fragment.across[corner] * x,
                    v_across + fragment.across[corner] * y,
                )
                u_down, v_down = u_down + fragment.down[corner] * x, v_down + fragment.down[corner] * y
            (u, u_way), (v, v_way) = _wrapped(u, used.wrap_u), _wrapped(v, used.wrap_v)

            wide, high = maps.levels[used.first_level, 1] ** 2, maps.levels[used.first_level, 2] ** 2
            stride = max(u_across**2 * wide + v_across**2 * high, u_down**2 * wide + v_down**2 * high)
            level = min(0.5 * np.log2(np.float32(stride)), used.levels - 1) if stride > 1 else 0.0
            finer, reading = int(level), int(used.is_srgb)
            red = green = blue = alpha = 0.0
            for step in range(2 if level > finer else 1):
                at = used.first_level + finer + step
                start, width, height = maps.levels[at, 0], maps.levels[at, 1], maps.levels[at, 2]
                is_smooth, share = used.is_smooth or stride > 1, level - finer if step else 1 - level + finer
                left, right, x = _taps(u, width, used.wrap_u, is_smooth)
                upper, lower, y = _taps(v, height, used.wrap_v, is_smooth)
                for tap in range(4):
                    texel = np.uint64(
                        start + (lower if tap & 2 else upper) * width + (right if tap & 1 else left)
                    )
                    weight = share * (y if tap & 2 else 1 - y) * (x if tap & 1 else 1 - x)
                    red += weight * light[reading, texels[texel, 0]]
                    green += weight * light[reading, texels[texel, 1]]
                    blue += weight * light[reading, texels[texel, 2]]
                    alpha += weight * light[0, texels[texel, 3]]

            if used.role <= _OPACITY and material.heeds_alpha:
                spot.opacity *= alpha
            for axis, value in enumerate((red, green, blue)):
                if used.role == _BASE_COLOUR and not spot.is_painted:
                    spot.base[axis] *= value
                elif used.role == _EMISSION:
                    spot.emission[axis] *= value
                elif used.role == _SPECULAR_COLOUR:
                    spot.specular[axis] *= value
            if used.role == _METALLIC:
                spot.metallic *= blue
            elif used.role == _ROUGHNESS:
                spot.roughness *= green
            elif used.role == _OCCLUSION:
                spot.open = 1 + (red - 1) * material.occlusion_strength
            elif used.role == _NORMAL:
                # The tangents come from how the coordinates change across the picture, so meshes need none.
                turn = np.sign(u_across * v_down - v_across * u_down) * (1 if fragment.is_front else -1)
                rightward = upward = 0.0, 0.0, 0.0
                for corner in range(1, 3):
                    a, b = (
                        item.first_vertex + fragment.vertices[0],
                        item.first_vertex + fragment.vertices[corner],
                    )
                    places, across, down = cast.positions, fragment.across[corner], fragment.down[corner]
                    edge = (
                        places[b, 0] - places[a, 0],
                        places[b, 1] - places[a, 1],
                        places[b, 2] - places[a, 2],
                    )
                    rightward = _added(rightward, edge, (across * v_down - down * v_across) * turn * u_way)
                    upward = _added(upward, edge, (across * u_down - down * u_across) * turn * v_way)
                normal = np.float64(spot.facing[0]), np.float64(spot.facing[1]), np.float64(spot.facing[2])
                bent = _added((0.0, 0.0, 0.0), normal, 2 * blue - 1)
                bent = _added(bent, _level(rightward, normal), (2 * red - 1) * material.normal_strength)
                bent = _added(bent, _level(upward, normal), (2 * green - 1) * material.normal_strength)
                length = math.sqrt(bent[0] ** 2 + bent[1] ** 2 + bent[2] ** 2)
                if turn != 0 and length > 0:
                    for axis in range(3):
                        spot.normal[axis] = bent[axis] / length


@kernel
def _wrapped(place: float, wrap: int) -> tuple[float, float]:
    """From 0 to 1 whatever it was, and -1 if it runs backward there or else 1."""
    way = 1.0
    if wrap == _REPEAT:
        place -= np.floor(place)
    elif wrap == _MIRROR:
        place -= 2 * np.floor(place / 2)
        place, way = (2 - place, -1.0) if place > 1 else (place, 1.0)
    return min(place, 1.0) if place > 0 else 0.0, way


@kernel
def _taps(place: float, size: int, wrap: int, is_smooth: bool) -> tuple[int, int, float]:
    """The texels on either side, and the share of the second."""
    at = place * size - 0.5
    first = int(at + 1) - 1
    share = at - first if is_smooth else np.floor(at - first + 0.5)
    if wrap == _REPEAT:
        return first if first >= 0 else size - 1, first + 1 if first + 1 < size else 0, share
    return max(first, 0), min(first + 1, size - 1), share


@kernel
def _added(a: Vector, b: Vector, share: float) -> Vector:
    return a[0] + b[0] * share, a[1] + b[1] * share, a[2] + b[2] * share


@kernel
def _level(vector: Vector, normal: Vector) -> Vector:
    """Laid at right angles to the normal, with length one."""
    x, y, z = _added(vector, normal, -(vector[0] * normal[0] + vector[1] * normal[1] + vector[2] * normal[2]))
    scale = 1 / math.sqrt(x * x + y * y + z * z + 1e-300)
    return x * scale, y * scale, z * scale
