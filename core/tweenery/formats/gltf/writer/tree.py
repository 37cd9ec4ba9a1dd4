"""The file's nodes: the shot's own in their order, then those that their transforms need besides."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweenery.curves import Track
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.formats.gltf.placements import AT_PARENT, PATHS
from tweenery.formats.gltf.writer import folding
from tweenery.formats.gltf.writer.output import Json, named
from tweenery.formats.gltf.writer.signals import Placing, Signal, local_matrices, taken_apart, unchanged
from tweenery.formats.gltf.writer.takes import Key, Source, Take
from tweenery.formats.writing import Export
from tweenery.scene.animation import WHOLE
from tweenery.scene.constraints import placed_by_constraints
from tweenery.scene.nodes import ROTATION, SCALE, TRANSLATION, VISIBLE, NodeTree
from tweenery.scene.properties import TRANSFORM_NAMES, transform_properties
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

_MOST_SHEAR_PROBES = 200
"""For each take."""


class Tree:
    """Nodes go by their indices in the file. The parents of a selection are kept, bare, to carry it."""

    def __init__(self, export: Export, resting: Evaluator, rest: Frame, takes: Sequence[Take]) -> None:
        self._export, self._rest, self._takes = export, rest, takes
        nodes = export.shot.nodes
        hierarchy = nodes.hierarchy
        kept = export.members
        if len(kept) < len(nodes):
            kept = kept.union(*map(hierarchy.ancestors, hierarchy.topmost(kept)))
        self.indices = {
            node: index for index, node in enumerate(node for node in hierarchy.rows if node in kept)
        }
        """By id."""
        rows = [hierarchy.rows[node] for node in self.indices]
        self.entries: list[Json] = [named(nodes.names[row]) for row in rows]
        self.parents = [
            -1 if (above := hierarchy.parent(node)) is None else self.indices[above] for node in self.indices
        ]
        self.poses: list[Floats] = list(_plain_poses(nodes)[rows])
        """The translation, quaternion and scale of each at rest."""
        self.signals: list[Signal] = []
        self.keyed = {key for take in takes for key in take.sources}

        placed = placed_by_constraints(hierarchy, nodes.constraints)
        self._place(
            [Placing(node, hierarchy.parent(node)) for node in self.indices if node in placed], resting
        )
        folded = [
            node
            for node, row in zip(self.indices, rows, strict=True)
            if nodes.constants[row] and node not in placed
        ]
        self._fold(folded)
        for node in self.indices.keys() - placed - set(folded):
            self._key(node)
        self.signals.sort(key=lambda signal: signal.node or 0)

    def add(self, name: str, parent: int) -> int:
        """One more node, at its parent."""
        self.entries.append(named(name))
        self.parents.append(parent)
        self.poses.append(AT_PARENT.copy())
        return len(self.entries) - 1

    def top(self, index: int) -> int:
        while self.parents[index] >= 0:
            index = self.parents[index]
        return index

    def finished(self) -> list[int]:
        """Give the entries their transforms and children, and return the roots."""
        poses = np.reshape(self.poses, (-1, len(AT_PARENT)))
        poses[:, ROTATION:SCALE] = quaternions.normalised(poses[:, ROTATION:SCALE])
        for path, part in PATHS.items():
            moved = np.flatnonzero((poses[:, part] != AT_PARENT[part]).any(1))
            for index, numbers in zip(moved.tolist(), poses[moved, part].tolist(), strict=True):
                self.entries[index][path] = numbers
        roots: list[int] = []
        for index, parent in enumerate(self.parents):
            (roots if parent < 0 else self.entries[parent].setdefault("children", [])).append(index)
        return roots

    def _key(self, node: int) -> None:
        nodes, index = self._export.shot.nodes, self.indices[node]
        order = RotationOrder(nodes.orders[nodes.row(node)])
        for path, entry in zip(PATHS, transform_properties(order), strict=True):
            if (key := (node, entry.name)) in self.keyed:
                turns = path == "rotation"
                self.signals.append(
                    folding.turn_signal(node, order, index, unchanged)
                    if turns
                    else Signal(path, index, (key,))
                )

    def _fold(self, chosen: Sequence[int]) -> None:
        nodes = self._export.shot.nodes
        concerned = {
            *chosen,
            *(parent for node in chosen if (parent := nodes.hierarchy.parent(node)) is not None),
        }
        keys = ((node, name) for node in concerned for name in TRANSFORM_NAMES)
        changing = {key for key in keys if key in self.keyed and self._changes(key)}
        even = {node for node, name in changing if name == "scale" and self._stays_even(node)}
        for node in map(nodes.__getitem__, chosen):
            own, links = self.indices[node.id], folding.links_of(nodes, node, changing, even)
            for link in links:
                index = own
                if link is not links[-1]:
                    index = self.parents[own] = self.add(f"{node.name} pivot".strip(), self.parents[own])
                    self._export.note(
                        "Extra parents hold the pivots, shear or scale compensation of", node.id
                    )
                self.poses[index] = pose = np.r_[link.shift, link.before, link.size]
                for signal in link.signals(node, index):
                    inputs = np.concatenate([self._rest.value(*key) for key in signal.inputs])
                    pose[PATHS[signal.path]] = signal.convert(inputs[None])[0]
                    self.signals.append(signal)

    def _changes(self, key: Key) -> bool:
        """Many files key what never moves."""
        rest = self._rest.value(*key)
        for track, component, _, _, is_offset in (
            source for take in self._takes for source in take.sources.get(key, ())
        ):
            own = rest if component == WHOLE else rest[component : component + 1]
            slack = folding.ROUNDING / 10 * max(np.abs(rest).max(), 1e-3)
            if is_offset or len(own) != track.channels or np.abs(track.values - own).max() > slack:
                return True
            if track.slopes is not None and np.abs(track.slopes).max() > 100 * slack:
                return True
        return False

    def _stays_even(self, node: int) -> bool:
        return folding.is_even(self._rest.value(node, "scale")) and all(
            _are_even(take.sources.get((node, "scale"), ())) for take in self._takes
        )

    def _place(self, placings: Sequence[Placing], resting: Evaluator) -> None:
        """Under a parent that is unevenly scaled, an upright node would be sheared. It leaves that parent."""
        plays = [(resting, np.zeros(1))] + [
            (take.evaluator, take.knots[:: len(take.knots) // _MOST_SHEAR_PROBES + 1])
            for take in (self._takes if placings else ())
        ]

        def is_sheared(placing: Placing) -> bool:
            matrices = np.concatenate(
                [local_matrices(evaluator, [placing], times) for evaluator, times in plays]
            )
            misses = np.abs(transforms.compose(*transforms.decompose(matrices)) - matrices).max((-2, -1))
            return bool((misses > 10 * folding.ROUNDING * np.abs(matrices[..., :3, :3]).max((-2, -1))).any())

        for placing in placings:
            index = self.indices[placing.node]
            if is_sheared(placing):
                if is_sheared(alone := placing._replace(parent=None)):
                    self._export.note("glTF cannot animate shear, so it is left out of", placing.node)
                else:
                    placing, self.parents[index] = alone, -1
                    self._export.note("To escape shear, constrained nodes leave their parents", placing.node)
            self.poses[index] = taken_apart(local_matrices(resting, [placing], np.zeros(1)))[0, 0]
            self.signals += (Signal(path, index, placing=placing) for path in PATHS)
            self._export.note("Constraints are written as the motion that they give", placing.node)


def _plain_poses(nodes: NodeTree) -> Floats:
    """(nodes, 10), without their constants."""
    poses = nodes.rest[:, TRANSLATION:VISIBLE].copy()
    turns = poses[:, ROTATION:SCALE]
    for order in map(RotationOrder, np.unique(nodes.orders)):
        if order is not RotationOrder.QUATERNION:
            turns[nodes.orders == order] = euler.to_quaternion(turns[nodes.orders == order, :3], order)
    return poses


def _are_even(sources: Sequence[Source]) -> bool:
    """Whether each strip scales all three axes alike."""
    by_strip: dict[int, list[Track]] = {}
    for track, _, strip, _, _ in sources:
        by_strip.setdefault(id(strip), []).extend(map(track.component, range(track.channels)))
    for axes in by_strip.values():
        first = axes[0]
        if len(axes) != 3 or any(
            replace(axis, values=first.values, slopes=first.slopes) != first for axis in axes
        ):
            return False
        values, slopes = (np.stack([axis.column(name) for axis in axes], -1) for name in ("values", "slopes"))
        slack = 100 * folding.ROUNDING * np.abs(values).max()
        if not folding.is_even(values) or np.ptp(slopes, axis=-1).max() > slack:
            return False
    return True
