"""Which nodes form skeletons, and where their bones run. A bone belongs to the joint at its head."""

from typing import NamedTuple

import numpy as np

from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Model, Shape
from tweenery.scene.nodes import NodeTree, Options
from tweenery.values import Bools, Ints, Latest


class Skeletons(NamedTuple):
    """Each array has an entry for each row of the tree."""

    is_joint: Bools
    """Also true of the bare tips of skeletons, and of bare nodes between joints."""
    heads: Ints
    """The row of the joint whose bone ends here, or -1."""
    tops: Ints
    """The row of the highest joint above or at a node, or -1. It stands for the skeleton."""
    is_bare: Bools
    """Whether it is a joint of a skeleton that carries no shape, skinned or parented."""
    is_stem: Bools
    """Whether it pulls on no shape and only leads to the first fork, as a root on the ground does."""

    def members(self, row: int) -> Ints:
        """The rows of all the joints in one's skeleton."""
        return np.flatnonzero(self.is_joint & (self.tops == self.tops[row]))


def skeletons_of(nodes: NodeTree) -> Skeletons:
    return _SKELETONS(nodes.hierarchy, nodes.models, nodes.options)


def is_joint(nodes: NodeTree, node: int) -> bool:
    return bool(skeletons_of(nodes).is_joint[nodes.row(node)])


def _found(hierarchy: Hierarchy, models: tuple[Model | None, ...], options: tuple[Options, ...]) -> Skeletons:
    parents, count = hierarchy.parents, len(models)
    marked = np.array([entry.joint for entry in options], bool)
    if not marked.any():
        return Skeletons(marked, np.full(count, -1), np.full(count, -1), marked, marked)
    is_empty = np.array([model is None for model in models], bool)
    joints = marked | (is_empty & (parents >= 0) & marked[parents])
    heads = np.where(joints & (parents >= 0) & joints[parents], parents, -1)
    found, above = [-1] * (count + 1), parents.tolist()
    for row in hierarchy.order.tolist():
        found[row] = row if found[above[row]] < 0 and marked[row] else found[above[row]]
    tops = np.array(found[:-1])

    shapes = {row: model for row, model in enumerate(models) if isinstance(model, Shape)}
    meshes = {id(shape.mesh): shape.mesh for shape in shapes.values() if shape.skin}
    used = {identity: joints_used(mesh) for identity, mesh in meshes.items()}
    pulls = np.zeros(count, bool)
    for row, shape in shapes.items():
        if shape.skin is not None and not shape.skin.seams:
            pulls[[hierarchy.rows[shape.skin.joints[index]] for index in used[id(shape.mesh)]]] = True
        elif tops[row] >= 0:
            pulls[[row, above[row] if tops[row] != row else row]] = True
    # Top joints under one parent are one rig: its controls must not pass for a skeleton of their own.
    rigs = np.where(parents[tops] >= 0, parents[tops], tops)
    is_bare = joints & ~np.isin(rigs, rigs[pulls & (tops >= 0)])

    is_stem = np.zeros(count, bool)
    for row in np.unique(tops[joints & ~is_bare]).tolist():
        chain = [row]
        while len(below := hierarchy.children.get(chain[-1], [])) == 1 and not pulls[chain[-1]]:
            chain += below
        is_stem[chain[:-1]] = joints[below].sum() > 1
    return Skeletons(joints, heads, tops, is_bare, is_stem)


_SKELETONS = Latest(_found, kept=3)
"""The small views show other projects, and take turns with the large ones."""


def joints_used(mesh: Mesh) -> list[int]:
    """Indices into a skin's joints."""
    return [
        index
        for surface in mesh.surfaces
        if surface.joints is not None and surface.weights is not None
        for index in np.flatnonzero(np.bincount(surface.joints[surface.weights > 0])).tolist()
    ]
