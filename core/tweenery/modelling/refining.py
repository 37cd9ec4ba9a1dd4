"""Cutting triangles smaller without changing how a mesh looks, so that it can bend.

Edges are cut alike on both sides of a seam, and the new vertices are welded, so nothing cracks.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tweenery.modelling.welding import welded
from tweenery.scene.mesh import VERTEX_AXES, Mesh, Surface
from tweenery.spatial.triangles import PAIR, edge_numbers
from tweenery.values import Bools, Floats, Ints

Coarseness = Callable[[Surface, Ints], Bools]
"""For some (triangles, 3) of a surface, whether the edge from each corner to the next should be halved."""

_MOST_ROUNDS = 40
"""Two rounds halve a triangle's size, so this reaches the rounding of single precision."""


def edge_lengths(positions: Floats, triangles: Ints) -> Floats:
    """(triangles, 3), from each corner to the next."""
    lengths: Floats = np.linalg.norm(positions[np.roll(triangles, -1, 1)] - positions[triangles], axis=2)
    return lengths


def with_welds(mesh: Mesh) -> Mesh:
    """Those that it has, or else by place."""
    if all(surface.welds is not None for surface in mesh.surfaces):
        return mesh
    ends = np.cumsum([len(surface.positions) for surface in mesh.surfaces])
    parts = zip(mesh.surfaces, np.split(welded(mesh).of_vertices, ends[:-1]), strict=True)
    return replace(mesh, surfaces=tuple(replace(part, welds=own.astype(np.uint32)) for part, own in parts))


def refined(mesh: Mesh, longest: float) -> Mesh:
    """With no edge over `longest`."""

    def too_long(surface: Surface, triangles: Ints) -> Bools:
        lengths = edge_lengths(surface.positions, triangles)
        chosen: Bools = (lengths > longest) & (lengths == lengths.max(1, keepdims=True))
        return chosen

    return halved(mesh, too_long)


def halved(mesh: Mesh, is_coarse: Coarseness, most_triangles: float = np.inf) -> Mesh:
    """With edges halved until none is coarse, or until another round would make too many triangles."""
    mesh = with_welds(mesh)
    judged = [0] * len(mesh.surfaces)  # Triangles with no vertex from this one on were found fine before.
    for _ in range(_MOST_ROUNDS):
        found: list[Ints] = [np.empty(0, np.int64)]
        for surface, first_new in zip(mesh.surfaces, judged, strict=True):
            if surface.triangles and len(fresh := surface.indices[(surface.indices >= first_new).any(1)]):
                found.append(edge_numbers(_welds(surface)[fresh])[is_coarse(surface, fresh)])
        edges = np.unique(np.concatenate(found))
        if not len(edges) or mesh.triangles + 2 * len(edges) > most_triangles:
            break
        judged, first_weld = [len(surface.positions) for surface in mesh.surfaces], _free_weld(mesh)
        mesh = replace(mesh, surfaces=tuple(_halved(part, edges, first_weld) for part in mesh.surfaces))
    return mesh


def sliced(
    mesh: Mesh, height_of: Callable[[Surface], Floats], levels: Floats, longest: float, margin: float
) -> Mesh:
    """With the edges that climb more than `longest` cut at the rising `levels`, but for `margin` at each end.

    A long tube gains rings, and far fewer triangles than by halving.
    """
    mesh = with_welds(mesh)
    heights = np.zeros(first_weld := _free_weld(mesh))
    for surface in mesh.surfaces:
        heights[_welds(surface)] = height_of(surface)
    slicings = [_Slicing(part, heights, levels, longest, margin) for part in mesh.surfaces]
    cuts = np.concatenate([slicing.cuts for slicing in slicings])
    if not len(cuts):
        return mesh
    edges = np.unique(cuts[:, 0], return_inverse=True)[1]
    welds = first_weld + np.unique(edges * len(levels) + cuts[:, 1], return_inverse=True)[1]
    ends = np.cumsum([len(slicing.cuts) for slicing in slicings])
    return replace(mesh, surfaces=tuple(map(_Slicing.surface, slicings, np.split(welds, ends[:-1]))))


class _Slicing:
    """Of one surface. A triangle's edges are taken as low to high, low to middle, and middle to high."""

    def __init__(self, surface: Surface, heights: Floats, levels: Floats, longest: float, margin: float):
        self._surface, self._levels = surface, levels
        welds = _welds(surface)
        self._heights = heights = heights[welds]
        triangles = surface.indices.astype(np.int64) if surface.triangles else np.empty((0, 3), np.int64)

        def crossed(low: Floats, high: Floats) -> tuple[Ints, Ints]:
            first = np.searchsorted(levels, low + margin, "right")
            return first, (np.searchsorted(levels, high - margin) - first).clip(0) * (high - low > longest)

        is_cut = crossed(heights[triangles].min(1), heights[triangles].max(1))[1] > 0
        self._whole, triangles = triangles[~is_cut], triangles[is_cut]
        order = heights[triangles].argsort(1)
        self._is_turned = (order[:, 1] - order[:, 0]) % 3 == 1
        self._corners = np.take_along_axis(triangles, order, 1)
        edges, which = np.unique(
            (self._corners[:, [0, 0, 1]] * PAIR + self._corners[:, [2, 1, 2]]).ravel(), return_inverse=True
        )
        self._edges = which.reshape(-1, 3)
        low, high = np.divmod(edges, PAIR)
        first, self._counts = crossed(heights[low], heights[high])
        owners, steps = _spread(self._counts)
        self._ends = np.c_[low, high][owners]
        self.cuts = np.c_[welds[self._ends] @ [PAIR, 1], first[owners] + steps]
        """For each new vertex, its welded edge and its level."""

    def surface(self, welds: Ints) -> Surface:
        if not len(welds):
            return self._surface
        (low, high), levels = self._heights[self._ends].T, self._levels[self.cuts[:, 1]]
        triangles = np.r_[self._whole, self._strips(np.r_[self._heights, levels])]
        return _with_vertices(self._surface, self._ends, (levels - low) / (high - low), welds, triangles)

    def _strips(self, heights: Floats) -> Ints:
        """Climb each triangle's long side and its other two together, making a triangle at every step."""
        slots, steps = _spread(self._counts[self._edges].ravel())
        firsts = len(self._heights) + np.cumsum(self._counts) - self._counts
        lows, middles, highs = self._corners.T
        each = np.arange(len(lows))
        vertices = np.r_[firsts[self._edges.ravel()[slots]] + steps, middles, highs]
        owners = np.r_[slots // 3, each, each]
        on_long = np.r_[slots % 3 == 0, np.zeros(2 * len(each), bool)]
        order = np.lexsort((heights[vertices], owners))
        opens = np.zeros(len(vertices), bool)
        for side in order[on_long[order]], order[~on_long[order]]:
            opens[side[np.unique(owners[side], return_index=True)[1]]] = True
        order = np.lexsort((heights[vertices], ~opens, owners))
        vertices, owners, on_long, opens = vertices[order], owners[order], on_long[order], opens[order]
        long, short = (
            vertices[np.maximum.accumulate(np.arange(len(order)) * side)] for side in (on_long, ~on_long)
        )
        opened, later = np.flatnonzero(opens)[1::2], np.flatnonzero(~opens)
        strips: Ints = np.r_[
            np.c_[lows, long[opened], short[opened]],
            np.c_[long[later - 1], vertices[later], short[later - 1]],
        ]
        return np.where(self._is_turned[np.r_[each, owners[later]], None], strips[:, ::-1], strips)


def _halved(surface: Surface, edges: Ints, first_weld: int) -> Surface:
    """`edges` are welded and in order. A triangle with several of them is cut across the longest first."""
    if not surface.triangles:
        return surface
    welds, triangles = _welds(surface), surface.indices.astype(np.int64)
    is_near = np.isin(welds, np.divmod(edges, PAIR))[triangles].sum(1) > 1
    done, triangles = [triangles[~is_near]], triangles[is_near]
    own = np.unique(edge_numbers(triangles)[np.isin(edge_numbers(welds[triangles]), edges)])
    if not len(own):
        return surface
    ends = np.stack(np.divmod(own, PAIR), 1)
    lengths = np.linalg.norm(np.diff(surface.positions[ends], axis=1)[:, 0], axis=1)
    while len(triangles):
        keys = edge_numbers(triangles)
        places = np.searchsorted(own, keys).clip(max=len(own) - 1)
        ranks = np.where(own[places] == keys, lengths[places], -1)
        done.append(triangles[whole := ranks.max(1) < 0])
        turns = (ranks[~whole].argmax(1)[:, None] + np.arange(3)) % 3
        a, b, c = np.take_along_axis(triangles[~whole], turns, 1).T
        middle = len(welds) + np.take_along_axis(places[~whole], turns, 1)[:, 0]
        triangles = np.r_[np.c_[a, middle, c], np.c_[middle, b, c]]
    new_welds = first_weld + np.searchsorted(edges, edge_numbers(welds[ends])[:, 0])
    return _with_vertices(surface, ends, np.full(len(ends), 0.5), new_welds, np.concatenate(done))


def _with_vertices(surface: Surface, ends: Ints, shares: Floats, welds: Ints, triangles: Ints) -> Surface:
    """With more vertices, each a share of the way between its two `ends`, and with other triangles."""
    new: dict[str, np.ndarray] = {"welds": welds}
    if surface.joints is not None and surface.weights is not None:
        pulls = surface.weights[ends] * np.c_[1 - shares, shares][..., None]
        new["joints"], new["weights"] = _strongest(surface.joints[ends], pulls)
    arrays = {}
    for name, axis in VERTEX_AXES.items():
        if (array := getattr(surface, name)) is not None:
            if name not in new:
                first, second = array.take(ends[:, 0], axis), array.take(ends[:, 1], axis)
                new[name] = first + (second - first) * shares[:, None]
            arrays[name] = np.concatenate([array, new[name].astype(array.dtype)], axis)
    return replace(surface, indices=triangles.astype(np.uint32), **arrays)


def _strongest(joints: Ints, weights: Floats) -> tuple[Ints, Floats]:
    """One set of influences from the (vertices, 2, influences) of two."""
    count, _, kept = joints.shape
    joints, weights = joints.reshape(count, -1), weights.reshape(count, -1)
    same = joints[:, :, None] == joints[:, None, :]
    totals = (same * weights[:, None, :]).sum(2) * ~np.tril(same, -1).any(2)
    order = np.argsort(-totals, 1, kind="stable")[:, :kept]
    totals = np.take_along_axis(totals, order, 1)
    shares = totals / np.maximum(totals.sum(1, keepdims=True), 1e-30)
    return np.take_along_axis(joints, order, 1) * (totals > 0), shares


def _spread(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: the run of each item, and its place in that run."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def _welds(surface: Surface) -> Ints:
    assert surface.welds is not None
    return surface.welds.astype(np.int64)


def _free_weld(mesh: Mesh) -> int:
    return max((int(_welds(surface).max()) + 1 for surface in mesh.surfaces), default=0)
