"""Warping a mesh: cutting it as finely as the warp needs, then moving its vertices, normals and morphs."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from tweenery.errors import EditError
from tweenery.modelling.refining import halved, sliced
from tweenery.modelling.shapes import form_of, positions_at, remembered, with_form
from tweenery.modelling.warps import AxialWarp, Mirror, Pull, Warp, WarpKind
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial.transforms import unit
from tweenery.values import Bools, Floats, Ints

MOST_TRIANGLES = 200_000
"""No mesh is cut finer once it has so many."""
_SAG = 1e-3
"""Of a mesh's diagonal, as are the next three: how far an edge may fall short of the warped surface."""
_SHORTEST = 4e-3
"""A shorter edge is not halved for its sag."""
_CREASE, _LONG = 3e-3, 0.06
"""A long edge is cut at a limit and this close on each side, so that shading does not smear past it."""
_SLICE_DEGREES, _MOST_SLICES = 6.0, 240
_PULL_EDGE = 0.3
"""Of its radius: the longest edge within a pull."""


def bend(
    mesh: Mesh, start: ArrayLike, end: ArrayLike, degrees: float, towards: ArrayLike, *, mirror: str = ""
) -> Mesh:
    """The line from `start` to `end` becomes an arc of the same length, which curls `towards` a direction."""
    return _along(mesh, WarpKind.BEND, start, end, degrees, mirror, towards)


def twist(mesh: Mesh, start: ArrayLike, end: ArrayLike, degrees: float, *, mirror: str = "") -> Mesh:
    """Turned right-handed about the line from `start` to `end`, evenly more along it."""
    return _along(mesh, WarpKind.TWIST, start, end, degrees, mirror)


def taper(mesh: Mesh, start: ArrayLike, end: ArrayLike, factor: float, *, mirror: str = "") -> Mesh:
    """As wide as before at `start`, and `factor` times as wide at `end`."""
    return _along(mesh, WarpKind.TAPER, start, end, factor, mirror)


def stretch(mesh: Mesh, start: ArrayLike, end: ArrayLike, factor: float, *, mirror: str = "") -> Mesh:
    """`factor` times as long between `start` and `end`."""
    return _along(mesh, WarpKind.STRETCH, start, end, factor, mirror)


def pull(mesh: Mesh, centre: ArrayLike, radius: float, offset: ArrayLike, *, mirror: str = "") -> Mesh:
    """With `centre` moved by `offset`, and what lies within `radius` of it by less."""
    return warped(
        mesh, Pull(_vector("centre", centre), radius, _vector("offset", offset), _mirror(mesh, mirror))
    )


def warped(mesh: Mesh, warp: Warp, scale: ArrayLike = (1, 1, 1), weights: Sequence[float] = ()) -> Mesh:
    """The warp acts on the mesh as it is seen: at a `scale`, and with its morph targets at `weights`.

    The result remembers its base form.
    """
    warp.check()
    if warp.is_idle or not mesh.surfaces:
        return mesh
    warping = _Warping(mesh, warp, np.asarray(scale, float), weights)
    if not warping.size:
        return mesh
    mesh = remembered(warping.refined(mesh))
    return replace(mesh, surfaces=tuple(warping.moved(surface) for surface in mesh.surfaces))


def mirror_for(box: Floats, axis: int, at: float) -> Mirror:
    """With a blend that suits a mesh of these bounds."""
    return Mirror(axis, at, float(box[1, axis] - box[0, axis]) / 4)


def seen_box(mesh: Mesh, scale: ArrayLike = (1, 1, 1), weights: Sequence[float] = ()) -> Floats:
    """(2, 3)."""
    points = np.concatenate([positions_at(surface, weights) for surface in mesh.surfaces]) * np.asarray(scale)
    return np.array([points.min(0), points.max(0)])


class _Warping:
    def __init__(self, mesh: Mesh, warp: Warp, scale: Floats, weights: Sequence[float]) -> None:
        self._warp, self._scale, self._weights = warp, scale, weights
        self._morphs = len(mesh.morph_names)
        box = seen_box(mesh, scale, weights)
        self._middle, self.size = box.mean(0), float(np.linalg.norm(box[1] - box[0]))

    def refined(self, mesh: Mesh) -> Mesh:
        if isinstance(self._warp, AxialWarp) and mesh.triangles < MOST_TRIANGLES:
            for half in self._warp.halves:
                mesh = self._sliced(mesh, half)
        return halved(mesh, self._is_coarse, MOST_TRIANGLES)

    def moved(self, surface: Surface) -> Surface:
        """An axial warp bends every morph target's form. A pull stays with the skin that it has hold of."""
        form, seen = form_of(surface, self._morphs), self._seen(surface)
        is_pull, has_normals = isinstance(self._warp, Pull), surface.normals is not None
        held = np.flatnonzero(self._warp.offsets(seen).any(1)) if is_pull else np.arange(len(seen))
        # Most targets move few vertices, and the others go with the mesh itself.
        targets, places = np.nonzero(form[:, 1:, held].any((0, 3)))
        vertices, base = held[places], form[:, 0, held].astype(float)
        morphed = base[:, places] + form[:, targets + 1, vertices]
        own, theirs = (
            self._changes(seen[which] if is_pull else points * self._scale, normals if has_normals else None)
            for which, (points, normals) in ((held, base), (vertices, morphed))
        )
        form[:, 0, held] = base + own
        form[:, targets + 1, vertices] += theirs - own[:, places]
        return with_form(surface, form)

    def _changes(self, points: Floats, normals: Floats | None) -> Floats:
        """(2, points, 3) in the mesh's space: of their positions, and of their normals."""
        changes = np.zeros((2, *points.shape))
        changes[0] = self._warp.offsets(points) / self._scale
        if normals is not None:
            turned = unit(self._turned(normals / self._scale, points) * self._scale)
            changes[1] = turned * np.linalg.norm(normals, axis=1, keepdims=True) - normals
            changes[1, np.abs(changes[1]) < 1e-9] = 0
        return changes

    def _seen(self, surface: Surface) -> Floats:
        return positions_at(surface, self._weights) * self._scale

    def _turned(self, normals: Floats, points: Floats) -> Floats:
        """By the cofactors of the warp's slopes. Each normal turns alone, so sharp edges stay sharp."""
        # A little inward, so that a vertex on a limit at the mesh's very end takes the slope within.
        points = points + 1e-5 * (self._middle - points)
        step, here = 1e-8 * self.size, self._warp.offsets(points)
        x, y, z = (axis + (self._warp.offsets(points + step * axis) - here) / step for axis in np.eye(3))
        turned: Floats = normals[..., :1] * np.cross(y, z) + normals[..., 1:2] * np.cross(z, x)
        return turned + normals[..., 2:] * np.cross(x, y)

    def _sliced(self, mesh: Mesh, warp: AxialWarp) -> Mesh:
        def height_of(surface: Surface) -> Floats:
            return (self._seen(surface) - warp.start) @ warp.axis

        crease = min(_CREASE * self.size, warp.length / 4)
        heights = np.concatenate([height_of(surface) for surface in mesh.surfaces])
        limits = [at for at in (0, warp.length) if heights.min() + crease < at < heights.max() - crease]
        if limits:
            levels = np.add.outer(limits, [-crease, 0, crease]).ravel()
            mesh = sliced(mesh, height_of, levels, _LONG * self.size, crease / 4)
        if warp.kind.is_angle:
            count = min(math.ceil(abs(warp.amount) / _SLICE_DEGREES), _MOST_SLICES)
            step = warp.length / count
            mesh = sliced(mesh, height_of, np.arange(1, count) * step, 1.5 * step, step / 4)
        return mesh

    def _is_coarse(self, surface: Surface, triangles: Ints) -> Bools:
        warp, points = self._warp, self._seen(surface)
        offsets = warp.offsets(points)
        following = np.roll(triangles, -1, 1)
        edges = points[following] - points[triangles]
        lengths = np.sqrt(np.einsum("...i,...i", edges, edges))
        coarse = np.zeros(triangles.shape, bool)
        judged = lengths > _SHORTEST * self.size
        if isinstance(warp, Pull):
            # It may lie within one large triangle, and move no vertex or edge at all.
            reach = _distances(warp.centres, points[triangles], edges, lengths) < warp.radius + 0.3 * lengths
            longest = max(_PULL_EDGE * warp.radius, _SHORTEST * self.size / 4)
            coarse = reach & (lengths > longest) & (lengths > 0.7 * lengths.max(1, keepdims=True))
            judged &= reach
        rows = np.flatnonzero(judged.any(1))
        triangles, following = triangles[rows], following[rows]
        middles = points[triangles] + edges[rows] / 2
        sags = warp.offsets(middles) - (offsets[triangles] + offsets[following]) / 2
        a, b, c = (points + offsets)[triangles].transpose(1, 0, 2)
        # A vertex that slides along the surface matters less than one that leaves it.
        outward = np.abs(np.einsum("tei,ti->te", sags, unit(np.cross(b - a, c - a))))
        errors = np.maximum(outward, np.sqrt(np.einsum("...i,...i", sags, sags)) / 8) * judged[rows]
        coarse[rows] |= (errors > _SAG * self.size) & (errors > 0.7 * errors.max(1, keepdims=True))
        # Cutting only a triangle's short edges would leave ever thinner triangles along its longest.
        longest_edges = lengths.max(1, keepdims=True)
        is_thinned = (coarse & (lengths < 0.7 * longest_edges)).any(1, keepdims=True)
        chosen: Bools = coarse | (is_thinned & (lengths == longest_edges))
        return chosen


def _distances(centres: Sequence[Floats], starts: Floats, edges: Floats, lengths: Floats) -> Floats:
    """From each edge to the nearest centre."""
    arms = np.array([centre - starts for centre in centres])
    shares = np.clip(np.einsum("...i,...i", arms, edges) / np.maximum(lengths**2, 1e-300), 0, 1)
    distances: Floats = np.linalg.norm(arms - shares[..., None] * edges, axis=-1).min(0)
    return distances


def _along(
    mesh: Mesh,
    kind: WarpKind,
    start: ArrayLike,
    end: ArrayLike,
    amount: float,
    mirror: str,
    towards: ArrayLike = (0, 0, 0),
) -> Mesh:
    points = _vector("start", start), _vector("end", end)
    return warped(mesh, AxialWarp(kind, *points, amount, _vector("towards", towards), _mirror(mesh, mirror)))


def _vector(name: str, given: ArrayLike) -> Floats:
    if (vector := np.array(given, float)).shape != (3,):
        raise EditError(f"`{name}` needs three numbers, not {given!r}.")
    return vector


def _mirror(mesh: Mesh, name: str) -> Mirror | None:
    if name.lower() not in ("", "x", "y", "z"):
        raise EditError(f'`mirror` is "x", "y" or "z", not {name!r}.')
    return mirror_for(seen_box(mesh), "xyz".index(name.lower()), 0.0) if name and mesh.surfaces else None
