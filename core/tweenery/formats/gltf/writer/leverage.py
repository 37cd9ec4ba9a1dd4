"""How far an error in one channel can move anything in the world, and so how closely to fit that channel."""

import math
from collections.abc import Collection, Iterable, Mapping

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.geometry import local_boxes
from tweenery.formats.gltf.placements import PATHS
from tweenery.formats.gltf.writer.signals import Signal
from tweenery.formats.gltf.writer.tree import Tree
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.models import Shape
from tweenery.spatial import boxes
from tweenery.values import Floats

_USUAL_SHARE = 1 / 2000
"""Of the size of what moves."""
_BARE_REACH = 0.2
"""Of that size: how far a node that carries nothing is taken to reach, so that it still turns rightly."""
_SINGLE_PRECISION = 5e-7
"""No fit is closer than this share of its values."""
_TINY = 1e-30


class Leverage:
    """It bounds lengths along the tree, and so holds in any pose."""

    def __init__(self, tree: Tree, rest: Frame, members: Collection[int], tolerance: float | None) -> None:
        count = len(tree.parents)
        self._parents = tree.parents
        self._order = Hierarchy(np.arange(count), np.array(tree.parents, np.int64)).order.tolist()
        poses = np.reshape(tree.poses, (count, -1))
        self._shifts = np.linalg.norm(poses[:, PATHS["translation"]], axis=1)
        self._sizes = np.abs(poses[:, PATHS["scale"]]).max(1)
        self._radii = np.zeros(count)
        """Of the vertices that each node moves itself, in its own space."""
        self._morphs: dict[int, tuple[float, list[int]]] = {}
        """By node: how far its weights can move a vertex, and the nodes that then carry that vertex."""
        self._measure(tree, rest, members)
        box = boxes.around(rest.boxes)
        across = 0.0 if box is None else 2 * boxes.radius(box)
        self._size = self._moving_size({signal.node for signal in tree.signals}, across)
        self._sights = np.full(count, _BARE_REACH * self._size)
        """The least that each reaches in the world. Cameras and lights reach across the scene."""
        for node in set(members).intersection(rest.cast.cameras + rest.cast.lights):
            self._sights[tree.indices[node]] = max(min(across, 20 * self._size), self._size)
        self.tolerance = tolerance or _rounded_down(_USUAL_SHARE * self._size)
        """Metres."""

    def tolerances(self, fitted: Iterable[Signal], peaks: Mapping[Signal, float]) -> dict[Signal, float]:
        """For the signals of nodes. `peaks` has the longest translation or largest scale in one take."""
        shifts, sizes = self._shifts.copy(), self._sizes.copy()
        for signal, peak in peaks.items():
            (shifts if signal.path == "translation" else sizes)[signal.node] = peak
        gains = self._gains(sizes)
        scales = np.maximum(gains * sizes, _TINY)
        reaches = self._reaches(shifts, sizes, np.maximum(self._radii, self._sights / scales))
        own = [(signal, signal.node) for signal in fitted if signal.node is not None]
        # Errors add up down a chain of nodes, so its fitted channels share the tolerance.
        sharing = self._sharing([node for signal, node in own if signal.path in PATHS])
        has_morphs = any(signal.path == "weights" for signal, _ in own)
        found = {}
        for signal, node in own:
            share = self.tolerance / (sharing[node] + has_morphs)
            if signal.path == "weights":
                stretch, carriers = self._morphs[node]
                share = self.tolerance / (sharing[[node, *carriers]].max() + 1)
                lever, magnitude = stretch * scales[[node, *carriers]].max(), 1.0
            else:
                lever, magnitude = {
                    "translation": (gains[node], shifts[node]),
                    "rotation": (2 * scales[node] * reaches[node], 1.0),
                    "scale": (gains[node] * reaches[node], sizes[node]),
                }[signal.path]
            found[signal] = max(share / max(lever, _TINY), _SINGLE_PRECISION * magnitude)
        return found

    def _measure(self, tree: Tree, rest: Frame, members: Collection[int]) -> None:
        known: dict[tuple[int, bool], tuple[list[int], Floats]] = {}
        for node in members:
            if not isinstance(shape := rest.shot.nodes.model(node), Shape):
                continue
            index, stretch, joints = tree.indices[node], 0.0, list[int]()
            for surface in shape.mesh.surfaces:
                skin = None if surface.joints is None else shape.skin
                if (key := (id(surface), skin is not None)) not in known:
                    pulling, around = local_boxes(surface, skin is not None)
                    known[key] = pulling.tolist(), np.array([boxes.corners(box) for box in around])
                (slots, corners), carriers, growth = known[key], [index], 1.0
                if skin is not None:
                    binds, carriers = (
                        skin.inverse_binds[slots],
                        [tree.indices[skin.joints[slot]] for slot in slots],
                    )
                    corners = corners @ binds[:, :3, :3].mT + binds[:, None, :3, 3]
                    growth, joints = np.linalg.norm(binds[:, :3, :3], axis=1).max(), joints + carriers
                np.maximum.at(self._radii, carriers, np.linalg.norm(corners, axis=2).max(1))
                if surface.morph_positions is not None:
                    stretch = max(
                        stretch, growth * float(np.sqrt((surface.morph_positions**2).sum((0, 2)).max()))
                    )
            self._morphs[index] = stretch, joints

    def _moving_size(self, moving: Collection[int | None], across: float) -> float:
        """Metres: the typical reach of the topmost nodes that move, and no more than the scene measures."""
        reaches = (
            self._gains(self._sizes) * self._sizes * self._reaches(self._shifts, self._sizes, self._radii)
        )
        carried, tops = set[int](), []
        for node in self._order:
            if self._parents[node] in carried:
                carried.add(node)
            elif node in moving:
                carried.add(node)
                tops.append(reaches[node])
        size = float(np.median([reach for reach in tops if reach > 0] or [1.0]))
        return min(size, across) if across > 0 else size

    def _gains(self, sizes: Floats) -> Floats:
        """How much each node's parents magnify it."""
        gains, own = [1.0] * len(sizes), sizes.tolist()
        for node in self._order:
            if (parent := self._parents[node]) >= 0:
                gains[node] = gains[parent] * own[parent]
        return np.array(gains)

    def _reaches(self, shifts: Floats, sizes: Floats, radii: Floats) -> Floats:
        """How far from each node, in its own space, all that it carries can be."""
        reaches, lengths, scales = radii.tolist(), shifts.tolist(), sizes.tolist()
        for node in reversed(self._order):
            if (parent := self._parents[node]) >= 0:
                reaches[parent] = max(reaches[parent], lengths[node] + scales[node] * reaches[node])
        return np.array(reaches)

    def _sharing(self, nodes: list[int]) -> Floats:
        """For each node, how many of `nodes`, which may repeat, lie on the fullest chain through it."""
        counts = np.bincount(np.array(nodes, np.int64), minlength=len(self._parents)).tolist()
        for node in self._order:
            if (parent := self._parents[node]) >= 0:
                counts[node] += counts[parent]
        for node in reversed(self._order):
            if (parent := self._parents[node]) >= 0:
                counts[parent] = max(counts[parent], counts[node])
        return np.array(counts, float)


def _rounded_down(length: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(length))
    return power * max(step for step in (1, 2, 5) if step == 1 or step * power <= length)
