"""Everything in a shot that has vertices, as a flat list of items, and how a pose moves them.

An item is one surface of one node's shape. Vertices are placed by a table of matrices: the nodes'
world transforms, followed by one matrix for each joint of each skin.
"""

from functools import cached_property

import numpy as np

from tweenery.evaluate.deforming import deformed_positions
from tweenery.kernel import kernel
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.mesh import Surface
from tweenery.scene.models import Model, Shape
from tweenery.values import Floats, Ints, frozen


class Geometry:
    """The arrays hold one entry for each item."""

    def __init__(self, hierarchy: Hierarchy, shapes: tuple[Model | None, ...]) -> None:
        self.surfaces: list[Surface] = []
        items: list[tuple[int, int, int, bool]] = []
        joint_rows: list[int] = []
        binds: list[Floats] = [np.empty((0, 4, 4))]
        for row, shape in enumerate(shapes):
            if not isinstance(shape, Shape):
                continue
            for surface, material in zip(shape.mesh.surfaces, shape.materials, strict=True):
                skinned = shape.skin is not None and surface.joints is not None
                self.surfaces.append(surface)
                items.append((row, material, len(shapes) + len(joint_rows) if skinned else row, skinned))
            if shape.skin is not None:
                joint_rows += map(hierarchy.rows.__getitem__, shape.skin.joints)
                binds.append(shape.skin.inverse_binds)
        rows, materials, first_matrices, skins = np.array(items, np.int64).reshape(-1, 4).T.copy()
        self.rows: Ints = rows
        self.nodes: Ints = hierarchy.ids[rows]
        self.materials: Ints = materials
        self.first_matrices: Ints = first_matrices
        """An item's one matrix, or that of its skin's first joint."""
        self.skinned = skins.astype(bool)
        self._joint_rows = np.array(joint_rows, np.int64)
        self._inverse_binds = np.concatenate(binds)

    def __len__(self) -> int:
        return len(self.surfaces)

    def items_of(self, node: int) -> list[int]:
        """One for each surface of its shape, in order."""
        items: list[int] = np.flatnonzero(self.nodes == node).tolist()
        return items

    def matrices(self, world: Floats) -> Floats:
        """(matrices, 3, 4)."""
        if not len(self._joint_rows):
            return world
        return frozen(np.concatenate([world, world[self._joint_rows] @ self._inverse_binds]))

    def vertices(self, item: int, matrices: Floats, morph_weights: Floats) -> Floats:
        """(vertices, 3) in the world: morphed, then skinned."""
        own = matrices[self.first_matrices[item] :]
        return deformed_positions(self.surfaces[item], bool(self.skinned[item]), morph_weights, own)

    def boxes(self, matrices: Floats) -> Floats:
        """(items, 2, 3) world boxes, found without touching a vertex and so somewhat too large.

        They hold for morph weights from 0 to 1.
        """
        return _boxes(len(self), *self._rigid_parts, matrices)

    @cached_property
    def _rigid_parts(self) -> tuple[Ints, Ints, Floats]:
        """For each matrix of each item: the item, the matrix, and the box round the vertices it moves."""
        known: dict[tuple[int, bool], tuple[Ints, Floats]] = {}
        parts = []
        for surface, skinned in zip(self.surfaces, self.skinned.tolist(), strict=True):
            if (id(surface), skinned) not in known:
                known[id(surface), skinned] = local_boxes(surface, skinned)
            parts.append(known[id(surface), skinned])
        items = np.repeat(np.arange(len(self)), [len(joints) for joints, _ in parts])
        joints = np.concatenate([np.empty(0, np.int64), *(joints for joints, _ in parts)])
        boxes = np.concatenate([np.empty((0, 2, 3)), *(boxes for _, boxes in parts)])
        return items, self.first_matrices[items] + joints, boxes


def skinned(surface: Surface, matrices: Floats) -> Floats:
    """The vertices of a surface that has weights and no morph targets, placed by (joints, 3, 4) matrices."""
    return deformed_positions(surface, True, frozen(np.empty(0)), frozen(matrices.astype(float)))


def local_boxes(surface: Surface, skinned: bool) -> tuple[Ints, Floats]:
    """The joints that pull on a surface and the box round what each pulls; unskinned, 0 and one box."""
    low = high = surface.positions
    if (morphs := surface.morph_positions) is not None:
        low, high = low + np.minimum(morphs, 0).sum(0), high + np.maximum(morphs, 0).sum(0)
    if not skinned or surface.joints is None or surface.weights is None:
        return np.zeros(1, np.int64), np.array([[low.min(0), high.max(0)]], float)
    vertices, influences = np.nonzero(surface.weights)
    pulling = surface.joints[vertices, influences]
    order = pulling.argsort()
    joints, starts = np.unique(pulling[order], return_index=True)
    sides = (
        np.minimum.reduceat(low[vertices[order]], starts),
        np.maximum.reduceat(high[vertices[order]], starts),
    )
    return joints.astype(np.int64), np.stack(sides, 1).astype(float)


@kernel
def _boxes(count: int, items: Ints, owners: Ints, parts: Floats, matrices: Floats) -> Floats:
    out = np.empty((count, 2, 3))
    out[:, 0], out[:, 1] = np.inf, -np.inf
    for part in range(len(parts)):
        item, m = items[part], owners[part]
        for i in range(3):
            low = high = matrices[m, i, 3]
            for j in range(3):
                a, b = matrices[m, i, j] * parts[part, 0, j], matrices[m, i, j] * parts[part, 1, j]
                low, high = low + min(a, b), high + max(a, b)
            out[item, 0, i], out[item, 1, i] = min(out[item, 0, i], low), max(out[item, 1, i], high)
    return out
