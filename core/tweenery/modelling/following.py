"""Having the faces that a boolean adds to a mesh go along with its morph targets and its skin."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from tweenery.modelling.columns import pulling, pulls, strongest
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial.transforms import unit
from tweenery.spatial.triangles import vertex_normals
from tweenery.values import Floats

_NEIGHBOURS = 12


def following(added: Sequence[Surface], left: Sequence[Surface], mesh: Mesh) -> list[Surface]:
    """The `added` surfaces, moving as the nearest vertices do of `mesh` and of what is `left` of it.

    On the seam they move exactly as `left` does, so that it never opens. Motion of their own is dropped.
    """
    still = [
        replace(part, joints=None, weights=None, morph_positions=None, morph_normals=None) for part in added
    ]
    leaders = [*left, *(surface for surface in mesh.surfaces if surface.triangles)]
    joints, targets = pulling(*leaders), len(mesh.morph_names)
    if not still or not (targets or len(joints)):
        return still
    places = KDTree(np.concatenate([surface.positions for surface in leaders]))
    seam = {weld: at for at, weld in enumerate(weld for part in left for weld in _welds(part))}
    offsets = np.concatenate([_offsets(surface, targets) for surface in leaders])
    weights = np.concatenate([pulls(surface, joints) for surface in leaders])
    moving = []
    for surface in still:
        shares = _shares(surface, places, seam)
        if targets:
            moves = (shares @ offsets).reshape(-1, targets, 3).swapaxes(0, 1)
            surface = _morphing(surface, np.ascontiguousarray(moves, np.float32))
        if len(joints):
            chosen, strengths = strongest(shares @ weights, joints)
            surface = replace(surface, joints=chosen, weights=strengths)
        moving.append(surface)
    return moving


def _welds(surface: Surface) -> list[int]:
    assert surface.welds is not None
    welds: list[int] = surface.welds.tolist()
    return welds


def _offsets(surface: Surface, targets: int) -> Floats:
    """(vertices, 3 targets)."""
    if surface.morph_positions is None:
        return np.zeros((len(surface.positions), 3 * targets), np.float32)
    return surface.morph_positions.swapaxes(0, 1).reshape(len(surface.positions), -1)


def _shares(surface: Surface, places: KDTree, seam: dict[int, int]) -> "sparse.csr_array[np.float64]":
    """(vertices, places): by inverse square distance, fading to nothing at the furthest neighbour."""
    distances, nearest = map(np.asarray, places.query(surface.positions, min(_NEIGHBOURS, places.n)))
    distances = np.maximum(distances, 1e-30)
    shares = (1 / distances - 0.99 / distances[:, -1:]) ** 2
    twins = np.array([seam.get(weld, -1) for weld in _welds(surface)])
    nearest[twins >= 0] = twins[twins >= 0, None]
    shares /= shares.sum(1, keepdims=True)
    starts = np.arange(0, shares.size + 1, shares.shape[1])
    return sparse.csr_array((shares.ravel(), nearest.ravel(), starts), (len(shares), places.n))


def _morphing(surface: Surface, moves: Floats) -> Surface:
    """Its normals turn as the faces round them do."""
    if surface.normals is None:
        return replace(surface, morph_positions=moves)
    facing = partial(vertex_normals, faces=surface.indices)
    leaning = surface.normals - facing(surface.positions)
    turns = [unit(leaning + facing(surface.positions + move)) - surface.normals for move in moves]
    return replace(surface, morph_positions=moves, morph_normals=np.array(turns, np.float32))
