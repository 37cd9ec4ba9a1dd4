"""From fragments to spots: the place, the normal and the material of each, before maps and light."""

import math
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.deforming import ABSENT
from tweenery.kernel import kernel
from tweenery.values import Floats, Records, Vector

MATERIAL = np.dtype(
    [
        *((name, np.float32, 3) for name in ("base_colour", "specular_colour", "emission", "inside_colour")),
        *((name, np.float32) for name in ("opacity", "metallic", "roughness")),
        *((name, np.float32) for name in ("normal_strength", "occlusion_strength")),
        ("alpha_cutoff", np.float32),  # Negative unless it is a mask.
        ("first_map", np.int32),
        ("maps", np.int32),
        ("has_inside", np.bool_),
        ("heeds_alpha", np.bool_),  # That of maps and vertex colours.
    ],
    align=True,
)
ITEM = np.dtype(
    [
        ("first_vertex", np.int64),
        *((name, np.int64) for name in ("colours", "outside_colours", "inside_colours", "uvs")),  # Or ABSENT.
        *((name, np.int32) for name in ("vertices", "uv_sets", "material")),  # No sets unless it is textured.
        ("tint", np.float32, 3),  # An agent's. It multiplies the base colour and paint.
        *((name, np.bool_) for name in ("is_smooth", "is_lit")),
    ],
    align=True,
)
SPOT = np.dtype(
    [
        ("position", np.float32, 3),
        ("facing", np.float32, 3),  # The normal of the side that is seen.
        ("normal", np.float32, 3),  # The same, once a map has bent it.
        ("to_eye", np.float32, 3),
        *((name, np.float32, 3) for name in ("base", "specular", "emission")),
        ("matt", np.float32, 3),  # The light from all round that falls on it, and that it mirrors.
        ("glossy", np.float32, 3),
        *((name, np.float32) for name in ("opacity", "cutoff", "metallic", "roughness", "open")),
        *((name, np.int32) for name in ("column", "row")),
        *((name, np.bool_) for name in ("is_lit", "is_painted")),
    ],
    align=True,
)


class Cast(NamedTuple):
    """Some items of a frame, posed."""

    items: Records
    materials: Records
    positions: Floats
    normals: Floats
    colours: Floats
    uvs: Floats


@kernel
def dress(fragments: Records, cast: Cast, eye: tuple[float, float, float, float], spots: Records) -> None:
    """`eye` is a point and 1; or for an orthographic view, the direction towards it and 0."""
    colours = cast.colours
    for number in range(len(fragments)):
        fragment, spot = fragments[number], spots[number]
        item = cast.items[fragment.item]
        material = cast.materials[item.material]
        u, v, w = fragment.weights[0], fragment.weights[1], fragment.weights[2]
        i, j, k = fragment.vertices[0], fragment.vertices[1], fragment.vertices[2]
        a, b, c = (
            np.uint64(item.first_vertex + i),
            np.uint64(item.first_vertex + j),
            np.uint64(item.first_vertex + k),
        )
        origin = cast.positions[a, 0], cast.positions[a, 1], cast.positions[a, 2]
        one = (
            cast.positions[b, 0] - origin[0],
            cast.positions[b, 1] - origin[1],
            cast.positions[b, 2] - origin[2],
        )
        two = (
            cast.positions[c, 0] - origin[0],
            cast.positions[c, 1] - origin[1],
            cast.positions[c, 2] - origin[2],
        )
        x, y, z = (
            origin[0] + v * one[0] + w * two[0],
            origin[1] + v * one[1] + w * two[1],
            origin[2] + v * one[2] + w * two[2],
        )
        position, to_eye = (x, y, z), _unit(eye[0] - x * eye[3], eye[1] - y * eye[3], eye[2] - z * eye[3])
        if item.is_smooth:
            x = u * cast.normals[a, 0] + v * cast.normals[b, 0] + w * cast.normals[c, 0]
            y = u * cast.normals[a, 1] + v * cast.normals[b, 1] + w * cast.normals[c, 1]
            z = u * cast.normals[a, 2] + v * cast.normals[b, 2] + w * cast.normals[c, 2]
            side = 1.0 if fragment.is_front else -1.0
        else:
            x, y, z = (
                one[1] * two[2] - one[2] * two[1],
                one[2] * two[0] - one[0] * two[2],
                one[0] * two[1] - one[1] * two[0],
            )
            side = -1.0 if x * to_eye[0] + y * to_eye[1] + z * to_eye[2] < 0 else 1.0
        facing = _unit(x * side, y * side, z * side) if x * x + y * y + z * z > 0 else to_eye
        for axis in range(3):
            spot.position[axis], spot.to_eye[axis] = position[axis], to_eye[axis]
            spot.facing[axis] = spot.normal[axis] = facing[axis]
            spot.base[axis] = material.base_colour[axis] * item.tint[axis]
            spot.specular[axis], spot.emission[axis] = material.specular_colour[axis], material.emission[axis]
        spot.opacity, spot.cutoff, spot.open = material.opacity, material.alpha_cutoff, 1
        spot.metallic, spot.roughness, spot.is_lit = material.metallic, material.roughness, item.is_lit
        spot.column, spot.row = fragment.x, fragment.y

        at = item.colours
        if at != ABSENT:
            for axis in range(4):
                varied = u * colours[at + i, axis] + v * colours[at + j, axis] + w * colours[at + k, axis]
                if axis < 3:
                    spot.base[axis] *= varied
                elif material.heeds_alpha:
                    spot.opacity *= varied
        at = item.outside_colours if fragment.is_front else item.inside_colours
        is_painted = at != ABSENT and colours[at + k, 3] > 0
        spot.is_painted = is_painted or (material.has_inside and not fragment.is_front)
        for axis in range(3 if spot.is_painted else 0):
            spot.base[axis] = (
                colours[at + k, axis] * item.tint[axis] if is_painted else material.inside_colour[axis]
            )


@kernel
def _unit(x: float, y: float, z: float) -> Vector:
    scale = 1 / math.sqrt(x * x + y * y + z * z + 1e-300)
    return x * scale, y * scale, z * scale
