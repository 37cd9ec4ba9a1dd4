"""The rest transforms of nodes, gathered into columns so that they are converted all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tweenery.formats.gltf.accessors import Accessors
from tweenery.formats.gltf.entries import Entry
from tweenery.scene.nodes import Constants
from tweenery.spatial import quaternions, transforms
from tweenery.values import Floats

PATHS = {"translation": slice(0, 3), "rotation": slice(3, 7), "scale": slice(7, 10)}
"""What a channel can move of a node, with its columns in a table of transforms."""
_DEFAULTS = {"translation": (0.0, 0.0, 0.0), "rotation": (0.0, 0.0, 0.0, 1.0), "scale": (1.0, 1.0, 1.0)}
AT_PARENT = np.concatenate(list(_DEFAULTS.values()))
_IDENTITY = tuple(transforms.IDENTITY.ravel().tolist())
_LEAST_SHEAR = 1e-5
"""Less than this is the rounding of a matrix written to six digits."""
_BYTES_PER_NODE = 2000
"""Roughly what a node costs while it is built."""


@dataclass(frozen=True)
class Placements:
    table: Floats
    """(nodes, 10): translation, quaternion and scale."""
    constants: dict[int, Constants] = field(default_factory=dict)
    """By row, what a matrix holds beyond those."""

    @property
    def translations(self) -> Floats:
        return self.table[:, PATHS["translation"]]

    @property
    def quaternions(self) -> Floats:
        return quaternions.normalised(self.table[:, PATHS["rotation"]])

    @property
    def scales(self) -> Floats:
        return self.table[:, PATHS["scale"]]


def at_parent(count: int) -> Floats:
    """Rows of a table that move nothing."""
    return np.tile(AT_PARENT, (count, 1))


def of_nodes(nodes: Sequence[Entry]) -> Placements:
    table = at_parent(len(nodes))
    for key, default in _DEFAULTS.items():
        if rows := [row for row, node in enumerate(nodes) if key in node.members]:
            table[rows, PATHS[key]] = [nodes[row].numbers(key, default) for row in rows]
    matrices = {
        row: matrix
        for row, node in enumerate(nodes)
        if "matrix" in node.members and (matrix := node.numbers("matrix", _IDENTITY)) != _IDENTITY
    }
    if not matrices:
        return Placements(table)
    rows = list(matrices)
    table[rows], rests = _decomposed(np.reshape(list(matrices.values()), (-1, 4, 4)).transpose(0, 2, 1))
    return Placements(table, {rows[index]: Constants(post=rest) for index, rest in rests.items()})


def of_instances(instancing: Entry, accessors: Accessors) -> Floats:
    """Rows of a table, one for each copy that EXT_mesh_gpu_instancing makes of a mesh."""
    attributes = instancing.child("attributes")
    counts = [accessors.of(attributes, name).integer("count") for name in attributes.members]
    count = max(counts, default=1)
    accessors.buffers.reserve(count * _BYTES_PER_NODE, instancing)
    table = at_parent(count)
    for key, default in _DEFAULTS.items():
        if (name := key.upper()) in attributes:
            given = accessors.real(accessors.of(attributes, name), np.float64)
            if given.shape != (count, len(default)) or not np.isfinite(given).all():
                raise attributes.fault(f"expected {count} rows of {len(default)} finite numbers", name)
            table[:, PATHS[key]] = given
    return table


def _decomposed(matrices: Floats) -> tuple[Floats, dict[int, Floats]]:
    """Rows of a table; and by row, the matrix to apply first where those cannot give the whole."""
    translations, rotations, scales = transforms.decompose(matrices)
    # A flattened axis keeps a scale of 1, so that the flattening is in the rest and can be divided out.
    scales[scales == 0] = 1
    unturned = rotations.transpose(0, 2, 1) @ matrices[:, :3, :3]
    inexact = np.flatnonzero(np.abs(unturned / scales[:, None] - np.eye(3)).max((1, 2)) > _LEAST_SHEAR)
    rests = unturned / scales[:, :, None]
    table = np.hstack([translations, quaternions.from_matrix(rotations), scales])
    return table, {row: transforms.compose(rotation=rests[row]) for row in inexact.tolist()}
