"""Meshes with their morph targets, and skins."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from tweenery.formats.coats import Patch, both_sides, outsides
from tweenery.formats.gltf.writer.materials import Materials
from tweenery.formats.gltf.writer.output import INDICES, VERTICES, Json, Output, named
from tweenery.formats.gltf.writer.signals import Signal
from tweenery.formats.gltf.writer.tree import Tree
from tweenery.formats.writing import Export
from tweenery.modelling.welding import is_closed
from tweenery.scene.mesh import Surface
from tweenery.scene.models import Shape, Skin
from tweenery.scene.nodes import NodeTree, Options
from tweenery.spatial import transforms
from tweenery.values import Floats, Ints

_MODES = {1: 0, 2: 1, 3: 4}
"""By the corners of an element: points, lines, triangles."""
_RESTART = 0xFFFF
"""This index means something else to a GPU."""
_DOUBLED = "glTF has no inside colours, so faces whose sides differ get a reversed, single-sided copy"


class Shapes:
    def __init__(self, export: Export, output: Output, tree: Tree, materials: Materials) -> None:
        self._export, self._output, self._tree, self._materials = export, output, tree, materials
        self._meshes: dict[Hashable, int] = {}
        self._geometries: dict[tuple[int, int | None], tuple[Surface, Json]] = {}
        """Each keeps its surface alive, so that no other takes that identity."""
        self._skins: dict[tuple[tuple[int, ...], bytes], int] = {}
        self._joints: set[int] = set()

    def add(self, node: int, shape: Shape, options: Options) -> None:
        index, surfaces = self._tree.indices[node], shape.mesh.surfaces
        if not surfaces:
            return
        entry, skin = self._tree.entries[index], shape.skin
        bound = [surface.joints is not None for surface in surfaces]
        own_slot = None
        if skin is not None and any(bound):
            own_slot = len(skin.joints)
            entry["skin"] = self._skin(skin, None if all(bound) else index)
        key = id(shape.mesh), shape.materials, shape.weights, own_slot, options.backs
        if key not in self._meshes:
            patches = self._patches(node, shape, options)
            self._meshes[key] = self._output.add("meshes", self._mesh(shape, patches, own_slot))
        entry["mesh"] = self._meshes[key]
        if shape.weights and (node, "weights") in self._tree.keyed:
            self._tree.signals.append(Signal("weights", index, ((node, "weights"),)))

    def add_skeletons(self, nodes: NodeTree) -> None:
        """A skin is how glTF says that nodes are joints, so a skeleton that moves no mesh gets one too."""
        tree, skeletons = self._tree, dict[int, list[int]]()
        for node, index in tree.indices.items():
            if nodes.options[nodes.row(node)].joint:
                skeletons.setdefault(tree.top(index), []).append(index)
        for joints in skeletons.values():
            if self._joints.isdisjoint(joints):
                self._output.add("skins", {"joints": joints})

    def _skin(self, skin: Skin, holder: int | None) -> int:
        """With a `holder`, there is one more joint, on that node, for the surfaces that have no weights."""
        tree, binds = self._tree, transforms.square(skin.inverse_binds)
        wanted = [tree.indices[joint] for joint in skin.joints]
        if holder is not None:
            wanted.append(tree.add("Unskinned", holder))
            binds = np.concatenate([binds, transforms.IDENTITY[None]])
        if (key := (tuple(wanted), binds.tobytes())) not in self._skins:
            joints: dict[int, None] = {}
            for joint in wanted:  # A skin may list a node only once.
                joints[tree.add("Second bind", joint) if joint in joints else joint] = None
            self._join(list(joints))
            accessor = self._output.accessor(binds.mT.reshape(-1, 16))
            self._skins[key] = self._output.add(
                "skins", {"joints": list(joints), "inverseBindMatrices": accessor}
            )
        return self._skins[key]

    def _join(self, joints: Sequence[int]) -> None:
        """A skin's joints must have a root in common."""
        self._joints.update(joints)
        if len(tops := {self._tree.top(joint) for joint in joints}) > 1:
            root = self._tree.add("Skeleton", -1)
            for top in tops:
                self._tree.parents[top] = root

    def _patches(self, node: int, shape: Shape, options: Options) -> Iterator[tuple[Patch, int]]:
        """With their materials. A solid is not doubled for an inside that nobody has coloured."""
        export, surfaces = self._export, shape.mesh.surfaces
        is_solid = any(surface.outside_colours is not None for surface in surfaces) and is_closed(shape.mesh)
        for surface, identity in zip(surfaces, shape.materials, strict=True):
            material = export.project.materials[identity]
            has_inside = surface.inside_colours is not None or material.inside_colour is not None
            if not options.shows_backs(surface, material):
                patches = outsides(surface)
                if has_inside:
                    export.note("Inside colours are left out where back faces are removed", node)
            elif is_solid and not has_inside:
                patches = outsides(surface, double_sided=True)
                if surface.is_painted:
                    export.note("Paint shows on the inside too, of solids that have no inside colour", node)
            else:
                patches = both_sides(surface, material)
                if not patches[0].double_sided:
                    export.note(_DOUBLED, node)
            yield from ((patch, identity) for patch in patches)

    def _mesh(self, shape: Shape, patches: Iterator[tuple[Patch, int]], own_slot: int | None) -> Json:
        mesh, primitives = shape.mesh, []
        for (surface, coat, double_sided), identity in patches:
            if (key := (id(surface), own_slot)) not in self._geometries:
                self._geometries[key] = surface, self._geometry(surface, len(mesh.morph_names), own_slot)
            uv_sets = 0 if surface.uvs is None else len(surface.uvs)
            material = self._materials.index(identity, uv_sets, coat, double_sided)
            primitives.append(self._geometries[key][1] | {"material": material})
        entry = named(mesh.name) | {"primitives": primitives}
        if mesh.morph_names:
            entry |= {"weights": list(shape.weights), "extras": {"targetNames": list(mesh.morph_names)}}
        return entry

    def _geometry(self, surface: Surface, morphs: int, own_slot: int | None) -> Json:
        arrays: dict[str, Floats | Ints] = {"POSITION": surface.positions}
        if surface.normals is not None:
            arrays["NORMAL"] = _unit(surface.normals)
        if surface.uvs is not None:
            arrays |= {f"TEXCOORD_{number}": uvs for number, uvs in enumerate(surface.uvs)}
        if surface.colours is not None:
            arrays["COLOR_0"] = surface.colours.clip(0, 1)
        if own_slot is not None:
            joints, weights = _influences(surface, own_slot)
            for number in range(joints.shape[1] // 4):
                part = slice(4 * number, 4 * number + 4)
                arrays |= {f"JOINTS_{number}": joints[:, part], f"WEIGHTS_{number}": weights[:, part]}
        indices = surface.indices.astype(np.uint16 if surface.indices.max() < _RESTART else np.uint32)
        entry = {
            "attributes": self._attributes(arrays),
            "indices": self._output.accessor(indices.reshape(-1, 1), INDICES),
            "mode": _MODES[indices.shape[1]],
        }
        if morphs:
            entry["targets"] = [self._attributes(_offsets(surface, target)) for target in range(morphs)]
        return entry

    def _attributes(self, arrays: dict[str, Floats | Ints]) -> Json:
        return {
            name: self._output.accessor(rows, VERTICES, name == "POSITION") for name, rows in arrays.items()
        }


def _offsets(surface: Surface, target: int) -> dict[str, Floats | Ints]:
    moves, turns = surface.morph_positions, surface.morph_normals
    arrays: dict[str, Floats | Ints] = {
        "POSITION": np.zeros_like(surface.positions) if moves is None else moves[target]
    }
    return arrays if turns is None or surface.normals is None else arrays | {"NORMAL": turns[target]}


def _unit(normals: Floats) -> Floats:
    """One of no length points up."""
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    if np.abs(lengths - 1).max() < 1e-5:
        return normals
    return np.where(lengths > 0, transforms.unit(normals), (0.0, 1.0, 0.0))


def _influences(surface: Surface, own_slot: int) -> tuple[Ints, Floats]:
    """The strongest first, since many engines read only four. No joint is named twice for a vertex."""
    if surface.joints is None or surface.weights is None:
        count = len(surface.positions)
        return np.tile(np.array([own_slot, 0, 0, 0], np.uint16), (count, 1)), np.tile(
            [1.0, 0, 0, 0], (count, 1)
        )
    joints, weights = surface.joints, np.maximum(surface.weights, 0).astype(float)
    for later in range(1, joints.shape[1]):
        for earlier in range(later):
            twice = np.flatnonzero((joints[:, earlier] == joints[:, later]) & (weights[:, later] > 0))
            weights[twice, earlier] += weights[twice, later]
            weights[twice, later] = 0
    weights[~weights.any(1), 0] = 1
    order = np.argsort(-weights, 1, kind="stable")[
        :, : 4 if np.count_nonzero(weights, axis=1).max() <= 4 else None
    ]
    joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)
    joints[weights == 0] = 0
    return joints, weights / weights.sum(1, keepdims=True)
