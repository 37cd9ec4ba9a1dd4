"""Morphing, skinning and placing vertices on the CPU, for bounds, picking and the scan-line renderer."""

from typing import NamedTuple

import numpy as np

from tweenery.kernel import kernel
from tweenery.scene.mesh import Surface
from tweenery.values import Floats, Ints, Records, frozen

ABSENT = -1

_STARTS = ["positions", "normals", "morph_positions", "morph_normals", "pulls"]
PART = np.dtype(
    [(name, np.int64) for name in (*_STARTS, "vertices", "targets", "influences", "matrix", "weight", "to")]
)
"""One surface in one pose: where it starts in each array of a `Rest`, or ABSENT; how many vertices, morph
targets and joints for a vertex it has; its first matrix and morph weight; and where its results go."""


class Rest(NamedTuple):
    """The arrays of some surfaces, one after another: (n, 3) vectors, and flat joints and weights."""

    positions: Floats
    normals: Floats
    morph_positions: Floats
    morph_normals: Floats
    joints: Ints
    weights: Floats


_NO_VECTORS = frozen(np.empty((0, 3), np.float32))
_NO_PULLS = frozen(np.empty(0, np.uint16)), frozen(np.empty(0, np.float32))


def deformed_positions(surface: Surface, skinned: bool, morph_weights: Floats, matrices: Floats) -> Floats:
    """(vertices, 3). `matrices` begin with the surface's own, or with those of its skin."""
    morphs, targets, pulls, influences = _NO_VECTORS, 0, _NO_PULLS, 0
    if surface.morph_positions is not None:
        morphs, targets = surface.morph_positions.reshape(-1, 3), len(surface.morph_positions)
    if skinned and surface.joints is not None and surface.weights is not None:
        pulls, influences = (surface.joints.ravel(), surface.weights.ravel()), surface.joints.shape[1]
    count = len(surface.positions)
    part = np.array([(0, ABSENT, 0, ABSENT, 0, count, targets, influences, 0, 0, 0)], PART)
    rest, placed = Rest(surface.positions, _NO_VECTORS, morphs, _NO_VECTORS, *pulls), np.empty((count, 3))
    deform(rest, part, morph_weights, matrices, placed, np.empty((0, 3), np.float32))
    return placed


@kernel
def deform(
    rest: Rest, parts: Records, morph_weights: Floats, matrices: Floats, positions: Floats, normals: Floats
) -> None:
    """Write the parts' vertices in the world to `positions`, and any normals they have to `normals`."""
    for part in parts:
        xx, xy, xz, xt = _row(matrices, part.matrix, 0, 1.0)
        yx, yy, yz, yt = _row(matrices, part.matrix, 1, 1.0)
        zx, zy, zz, zt = _row(matrices, part.matrix, 2, 1.0)
        for vertex in range(part.vertices):
            if part.influences:
                xx = xy = xz = xt = yx = yy = yz = yt = zx = zy = zz = zt = 0.0
                first = part.pulls + vertex * part.influences
                for pull in range(first, first + part.influences):
                    weight = np.float64(rest.weights[pull])
                    if weight != 0:
                        joint = part.matrix + rest.joints[pull]
                        a, b, c, d = _row(matrices, joint, 0, weight)
                        xx, xy, xz, xt = xx + a, xy + b, xz + c, xt + d
                        a, b, c, d = _row(matrices, joint, 1, weight)
                        yx, yy, yz, yt = yx + a, yy + b, yz + c, yt + d
                        a, b, c, d = _row(matrices, joint, 2, weight)
                        zx, zy, zz, zt = zx + a, zy + b, zz + c, zt + d
            to = part.to + vertex
            x, y, z = _vector(rest.positions, part.positions + vertex, 1.0)
            for target in range(part.targets if part.morph_positions != ABSENT else 0):
                at = part.morph_positions + target * part.vertices + vertex
                a, b, c = _vector(rest.morph_positions, at, morph_weights[part.weight + target])
                x, y, z = x + a, y + b, z + c
            positions[to, 0] = xx * x + xy * y + xz * z + xt
            positions[to, 1] = yx * x + yy * y + yz * z + yt
            positions[to, 2] = zx * x + zy * y + zz * z + zt
            if part.normals == ABSENT:
                continue
            x, y, z = _vector(rest.normals, part.normals + vertex, 1.0)
            for target in range(part.targets if part.morph_normals != ABSENT else 0):
                at = part.morph_normals + target * part.vertices + vertex
                a, b, c = _vector(rest.morph_normals, at, morph_weights[part.weight + target])
                x, y, z = x + a, y + b, z + c
            # The cofactors carry a normal as the inverse transpose does, except that they mirror it too.
            cx, cy, cz = yy * zz - yz * zy, yz * zx - yx * zz, yx * zy - yy * zx
            a = cx * x + cy * y + cz * z
            b = (zy * xz - zz * xy) * x + (zz * xx - zx * xz) * y + (zx * xy - zy * xx) * z
            c = (xy * yz - xz * yy) * x + (xz * yx - xx * yz) * y + (xx * yy - xy * yx) * z
            scale = (-1 if xx * cx + xy * cy + xz * cz < 0 else 1) / np.sqrt(a * a + b * b + c * c + 1e-200)
            normals[to, 0], normals[to, 1], normals[to, 2] = a * scale, b * scale, c * scale


@kernel
def _row(matrices: Floats, at: int, row: int, weight: float) -> tuple[float, float, float, float]:
    x, y, z, t = matrices[at, row, 0], matrices[at, row, 1], matrices[at, row, 2], matrices[at, row, 3]
    return weight * x, weight * y, weight * z, weight * t


@kernel
def _vector(vectors: Floats, at: int, weight: float) -> tuple[float, float, float]:
    return weight * vectors[at, 0], weight * vectors[at, 1], weight * vectors[at, 2]
