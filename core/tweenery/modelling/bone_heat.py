"""Automatic skin weights, by the bone heat of Baran and Popović.

Each vertex is warmed by the nearest bone that it can see through the inside of the mesh, and the warmth
spreads over the surface. It cannot jump a gap, so a leg does not follow the hand that hangs beside it.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import splu
from scipy.spatial import KDTree

from tweenery.modelling.occlusion import Occluders
from tweenery.modelling.welding import merged
from tweenery.spatial.triangles import vertex_normals
from tweenery.values import Floats, Ints, Progress

INFLUENCES = 4

_WELD, _TOUCHING = 1e-5, 1e-4
"""Shares of the mesh's size."""
_SPREAD = 0.5
"""Past a joint, a weight falls to 1/e within this share of the limb's radius. At 1, legs drag the belly."""
_FAINTEST = 0.01
"""This much of every weight is dropped, so that a joint's pull comes to an end."""
_CANDIDATES = 6
"""Of the bones nearest to a vertex, how many are tried for one that it can see."""
_GRAZING = 0.25
"""The sine of an angle to the surface. A bone within it may be on either side, so neighbours decide."""
_AS_NEAR = 1.0001
_NEIGHBOURS = 6
_PAIRS_AT_ONCE, _JOINTS_AT_ONCE = 500_000, 8


class Weights(NamedTuple):
    joints: Ints
    """uint16 (vertices, INFLUENCES), the strongest first."""
    weights: Floats
    """float32. Each vertex's add up to 1."""


def bone_heat(
    positions: Floats, triangles: Ints, bones: Floats, owners: Ints, progress: Progress = lambda share: None
) -> Weights:
    """`bones` are (bones, 2, 3) ends, and `owners` the joint of each. The mesh may be open or in pieces."""
    origin, size = positions.min(0), float(np.ptp(positions, axis=0).max()) or 1.0
    points, welded = merged((positions.astype(float) - origin) / size, _WELD)
    corners = welded[triangles]
    corners = corners[(corners != np.roll(corners, 1, 1)).all(1)]
    links, areas = _links(points, corners)
    _, parts = connected_components(links, directed=False)
    progress(0.1)
    sources, distances = _sources(
        points, corners, parts, (bones - origin) / size, lambda share: progress(0.1 + 0.4 * share)
    )
    heat = areas / (_SPREAD * np.maximum(distances, _TOUCHING)) ** 2
    system = sparse.csc_array(sparse.diags_array(links.sum(1) + heat) - links)
    solver = splu(system, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    supply = sparse.csc_array(
        (sources.data * heat[sources.row], (sources.row, owners[sources.col])),
        (len(points), owners.max() + 1),
    )

    joints, weights = (
        np.zeros((len(points), INFLUENCES + 1), np.int64),
        np.zeros((len(points), INFLUENCES + 1)),
    )
    warming = np.unique(owners[sources.col])
    for done in range(0, len(warming), _JOINTS_AT_ONCE):
        progress(0.7 + 0.3 * done / len(warming))
        some = warming[done : done + _JOINTS_AT_ONCE]
        weights = np.c_[weights, solver.solve(supply[:, some].toarray())]
        joints = np.c_[joints, np.broadcast_to(some, (len(points), len(some)))]
        strongest = np.argsort(-weights, 1, stable=True)[:, : INFLUENCES + 1]
        joints, weights = np.take_along_axis(joints, strongest, 1), np.take_along_axis(weights, strongest, 1)
    # Taking the first weight left out from the others keeps them smooth where one joint displaces another.
    kept = np.maximum(weights[:, :-1] - np.maximum(weights[:, -1:], _FAINTEST), 0)
    kept[kept[:, 0] == 0, 0] = 1
    kept /= kept.sum(1, keepdims=True)
    return Weights((joints[:, :-1] * (kept > 0)).astype(np.uint16)[welded], kept.astype(np.float32)[welded])


def _links(points: Floats, triangles: Ints) -> tuple[sparse.csr_array, Floats]:
    """How well heat flows between neighbours, and the area of each point.

    Flows are cotangents, kept positive so that no sliver or obtuse triangle can give a weight below zero.
    A point on no triangle is linked to the nearest others like it.
    """
    count = len(points)
    following, last = np.roll(triangles, -1, 1), np.roll(triangles, -2, 1)
    first_sides, second_sides = points[following] - points[triangles], points[last] - points[triangles]
    doubled = np.linalg.norm(np.cross(first_sides[:, 0], second_sides[:, 0]), axis=1)
    flows = np.clip((first_sides * second_sides).sum(2) / np.maximum(doubled, 1e-30)[:, None] / 2, 1e-4, 1e3)
    areas = np.zeros(count) + np.bincount(triangles.ravel(), doubled.repeat(3) / 6, count)
    links = sparse.csr_array((flows.ravel(), (following.ravel(), last.ravel())), (count, count))
    if len(loose := np.setdiff1d(np.arange(count), triangles)) > 1:
        ranks = list(range(2, min(_NEIGHBOURS + 1, len(loose)) + 1))
        gaps, nearest = map(np.asarray, KDTree(points[loose]).query(points[loose], ranks))
        pairs = loose.repeat(len(ranks)), loose[nearest.ravel()]
        links = links + sparse.csr_array((np.full(nearest.size, 0.25), pairs), (count, count))
        areas[loose] = gaps.mean(1) ** 2
    return sparse.csr_array(links + links.T), np.maximum(areas, _WELD**2)


def _sources(
    points: Floats, triangles: Ints, parts: Ints, bones: Floats, progress: Progress
) -> tuple[sparse.coo_array, Floats]:
    """(points, bones) shares of the bones that warm each point, and their distance: infinite if none does.

    In a part that sees no bone at all, such as a hat or a cape, every point takes the nearest.
    """
    occluders, normals = (
        Occluders(points[triangles], parts[triangles[:, 0]]),
        _normals(points, triangles, parts),
    )
    tried = min(_CANDIDATES, len(bones))
    candidates, distances = np.empty((len(points), tried), np.int64), np.empty((len(points), tried))
    seen, step = np.zeros((len(points), tried), bool), max(_PAIRS_AT_ONCE // len(bones), 1)
    heads, along = bones[:, 0], bones[:, 1] - bones[:, 0]
    for first in range(0, len(points), step):
        progress(first / len(points))
        some = slice(first, first + step)
        arms = points[some, None] - heads
        shares = np.clip(np.einsum("pbi,bi->pb", arms, along) / np.maximum((along**2).sum(1), 1e-30), 0, 1)
        steps = shares[..., None] * along - arms
        lengths = np.sqrt(np.einsum("pbi,pbi->pb", steps, steps))
        candidates[some] = nearest = np.argsort(lengths, 1)[:, :tried]
        distances[some], best = np.take_along_axis(lengths, nearest, 1), np.full(len(arms), np.inf)
        for rank in range(tried):
            step_to, distance = steps[np.arange(len(arms)), nearest[:, rank]], distances[some, rank]
            depth, margin = -(step_to * normals[some]).sum(1), _GRAZING * distance * normals[some].any(1)
            asking = np.flatnonzero((depth >= -margin - _TOUCHING) & (distance <= best * _AS_NEAR))
            starts = points[some][asking]
            clear = asking[~occluders.block(starts, starts + step_to[asking], parts[some][asking])]
            seen[first + clear, rank] = depth[clear] >= margin[clear] - _TOUCHING
            best[clear] = np.minimum(best[clear], distance[clear])
    is_blind = np.bincount(parts, seen.any(1))[parts] == 0
    seen |= is_blind[:, None] & (distances <= distances[:, :1] * _AS_NEAR)
    rows = np.nonzero(seen)[0]
    sources = sparse.coo_array((1 / seen.sum(1)[rows], (rows, candidates[seen])), (len(points), len(bones)))
    return sources, np.where(seen, distances, np.inf).min(1)


def _normals(points: Floats, triangles: Ints, parts: Ints) -> Floats:
    """Outward, even on a part that is inside out. Zero on a part that is flat or has its faces either way."""
    count, of_triangles = parts.max() + 1, parts[triangles[:, 0]]
    a, b, c = points[triangles].transpose(1, 0, 2)
    faces = np.cross(b - a, c - a)
    middles = np.stack([np.bincount(parts, axis) for axis in points.T], 1) / np.bincount(parts)[:, None]
    volumes = np.bincount(of_triangles, ((a - middles[of_triangles]) * faces).sum(1), count)
    areas = np.bincount(of_triangles, np.linalg.norm(faces, axis=1), count)
    edges = triangles.astype(np.int64) * len(points) + np.roll(triangles, -1, 1)
    distinct, uses = np.unique(edges, return_counts=True)
    clashes = np.bincount(parts[distinct // len(points)], uses > 1, count)
    has_inside = (np.abs(volumes) > 1e-3 * areas**1.5) & (
        clashes <= 0.1 * np.bincount(of_triangles, None, count)
    )
    outward: Floats = vertex_normals(points, triangles) * (np.sign(volumes) * has_inside)[parts, None]
    return outward
