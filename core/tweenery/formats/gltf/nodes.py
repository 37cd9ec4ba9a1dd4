"""The nodes of the project: the file's own in its order, then children for what they cannot carry."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tweenery.formats.gltf import placements
from tweenery.formats.gltf.accessors import Accessors
from tweenery.formats.gltf.entries import Entry
from tweenery.formats.gltf.meshes import Meshes
from tweenery.formats.gltf.models import Carried, Models
from tweenery.formats.gltf.selection import Selection
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.models import Model, Shape
from tweenery.scene.nodes import Node, Options
from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import DEFAULT_ORDER, RotationOrder
from tweenery.values import Floats

_PLAIN, _JOINT = Options(), Options(joint=True)


class Nodes:
    """Made in two steps, because clips need the nodes' ids, and a node's kind of rotation needs the clips."""

    def __init__(
        self, root: Entry, selection: Selection, accessors: Accessors, meshes: Meshes, builder: ProjectBuilder
    ) -> None:
        self.entries = selection.entries
        self.ids = dict(zip(selection.kept, builder.new_ids(len(selection.kept)), strict=True))
        """By index in the file, for the nodes that are kept."""
        self.models: dict[int, Model] = {}
        """By id."""
        self.carriers: dict[tuple[str, int], list[int]] = defaultdict(list)
        """The ids that carry each of the "meshes", "cameras" and "lights", or the shape of one of "nodes"."""
        self._selection, self._builder = selection, builder
        self._children: list[tuple[int, str, int]] = []
        self._child_placements: list[Floats] = []
        models = Models(root, accessors, meshes, self.ids)
        for index in sorted(selection.shown):
            for carried in models.on(self.entries[index]):
                self._place(carried, index, accessors)

    def finished(self, turning: Collection[int]) -> list[Node]:
        """`turning` has the ids of the nodes whose rotation is animated."""
        selection, ids = self._selection, self.ids
        entries = [self.entries[index] for index in ids]
        rows = [
            (identity, entry.name, ids.get(selection.parents.get(index, -1)))
            for (index, identity), entry in zip(ids.items(), entries, strict=True)
        ]
        rows += self._children
        own = placements.of_nodes(entries)
        placed = replace(own, table=np.vstack([own.table, *self._child_placements]))
        joints = {ids[index] for index in selection.joints if index in ids}
        hidden = {
            identity for identity, entry in zip(ids.values(), entries, strict=True) if _is_hidden(entry)
        }
        spherical = np.array([identity in joints or identity in turning for identity, _, _ in rows], bool)
        columns = (
            placed.translations.tolist(),
            _rotations(placed.quaternions, spherical),
            placed.scales.tolist(),
        )
        return [
            Node(
                identity,
                name,
                parent,
                self.models.get(identity),
                tuple(translation),
                tuple(rotation),
                tuple(scale),
                RotationOrder.QUATERNION if len(rotation) == 4 else DEFAULT_ORDER,
                identity not in hidden,
                placed.constants.get(row),
                _JOINT if identity in joints else _PLAIN,
            )
            for row, ((identity, name, parent), translation, rotation, scale) in enumerate(
                zip(rows, *columns, strict=True)
            )
        ]

    def _place(self, carried: Carried, index: int, accessors: Accessors) -> None:
        entry, identity = self.entries[index], self.ids[index]
        is_shape = isinstance(carried.model, Shape)
        if is_shape and (instancing := entry.extension("EXT_mesh_gpu_instancing")):
            holders = self._add_children(index, carried, placements.of_instances(instancing, accessors))
        elif identity in self.models:
            holders = self._add_children(index, carried, placements.at_parent(1))
        else:
            holders = range(identity, identity + 1)
        for holder in holders:
            self.models[holder] = carried.model
        if is_shape:
            self.carriers["nodes", index] += holders
        if not (is_shape and "weights" in entry):  # A node's own weights hide its mesh's, keyed or not.
            self.carriers[carried.source] += holders

    def _add_children(self, index: int, carried: Carried, table: Floats) -> range:
        ids = self._builder.new_ids(len(table))
        name = carried.name or f"{self.entries[index].name} {type(carried.model).__name__.lower()}".strip()
        self._children += [(identity, name, self.ids[index]) for identity in ids]
        self._child_placements.append(table)
        return ids


def _rotations(turns: Floats, spherical: np.ndarray) -> list[list[float]]:
    """The quaternions, with Euler angles in place of those that are not `spherical`."""
    rotations: list[list[float]] = turns.tolist()
    rows = np.flatnonzero(~spherical)
    angles = euler.from_matrix(quaternions.to_matrix(turns[rows]), DEFAULT_ORDER)
    for row, converted in zip(rows.tolist(), angles.tolist(), strict=True):
        rotations[row] = converted
    return rotations


def _is_hidden(node: Entry) -> bool:
    visibility = node.extension("KHR_node_visibility")
    return visibility is not None and not visibility.flag("visible", True)
