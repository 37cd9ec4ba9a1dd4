"""Which nodes are parts of a shape, and which of its faces they have.

A shape with parts is skinned to its own node and to them. The weights alone say what belongs to a part: the
vertices that it and the parts within it move wholly. So any edit that keeps the weights keeps the parts.
"""

from collections.abc import Sequence

import numpy as np

from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Model, Seam, Shape, Skin
from tweenery.scene.nodes import NodeTree
from tweenery.values import Bools, Ints, Latest

WHOLLY = 0.9999


def parts_of(model: Model | None) -> tuple[int, ...]:
    """Node ids, each after that of the part which holds it."""
    return model.skin.joints[1:] if isinstance(model, Shape) and model.skin and model.skin.seams else ()


def owner_of(nodes: NodeTree, part: int) -> int | None:
    """The node of the shape that a node is a part of, if it is one."""
    return _OWNERS(nodes.models).get(part)


def whole_of(nodes: NodeTree, node: int) -> int:
    """Its owner if it is a part, and otherwise itself."""
    return _OWNERS(nodes.models).get(node, node)


def nesting(seams: Sequence[Seam]) -> Bools:
    """(joints, joints): whether the first is the second or lies within it. Joint 0 is the shape itself."""
    within = np.eye(len(seams) + 1, dtype=bool)
    for joint, seam in enumerate(seams, 1):
        within[joint] |= within[seam.holder]
    return within


def vertex_parts(shape: Shape) -> Ints:
    """For each vertex, counted through the surfaces, the skin's index of the innermost part that has it."""
    return _HOLDERS(shape.mesh, shape.skin)[0]


def face_parts(shape: Shape) -> Ints:
    """The same for each of `Mesh.faces`: the innermost part that has all three corners."""
    return _HOLDERS(shape.mesh, shape.skin)[1]


def faces_of(shape: Shape, part: int) -> Bools:
    """With those of the parts within it."""
    assert shape.skin is not None
    held: Bools = nesting(shape.skin.seams)[face_parts(shape), shape.skin.joints.index(part)]
    return held


def _owners(models: tuple[Model | None, ...]) -> dict[int, int]:
    skins = (model.skin for model in models if isinstance(model, Shape) and model.skin and model.skin.seams)
    return {part: skin.joints[0] for skin in skins for part in skin.joints[1:]}


def _holders(mesh: Mesh, skin: Skin | None) -> tuple[Ints, Ints]:
    seams = () if skin is None else skin.seams
    within, found = nesting(seams), []
    for surface in mesh.surfaces:
        found.append(innermost := np.zeros(len(surface.positions), np.int64))
        if surface.joints is not None and surface.weights is not None:
            for joint in range(1, len(seams) + 1):
                innermost[(surface.weights * within[surface.joints, joint]).sum(1) >= WHOLLY] = joint
    of_vertices = np.concatenate([np.empty(0, np.int64), *found])
    shared = within[of_vertices[mesh.faces]].all(1)
    return of_vertices, len(seams) - shared[:, ::-1].argmax(1)


_OWNERS, _HOLDERS = Latest(_owners, kept=3), Latest(_holders, kept=3)
