"""Meshes, each read once however many nodes show it."""

import itertools
from collections.abc import Iterator

import numpy as np

from tweenery.formats import corners
from tweenery.formats.gltf.accessors import Accessors
from tweenery.formats.gltf.entries import Entry
from tweenery.formats.gltf.materials import Materials
from tweenery.formats.gltf.primitives import Primitive
from tweenery.formats.reading import Warnings
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape
from tweenery.values import Floats, Ints


class Meshes:
    def __init__(self, root: Entry, accessors: Accessors, materials: Materials, warnings: Warnings) -> None:
        self.entries = root.children("meshes")
        self._accessors, self._materials, self._warnings = accessors, materials, warnings
        self._shapes: dict[int, Shape | None] = {}

    def shape(self, index: int) -> Shape | None:
        """The mesh with its materials and its own morph weights. None if it has nothing to draw."""
        if index not in self._shapes:
            self._shapes[index] = self._read(self.entries[index])
        return self._shapes[index]

    def _read(self, entry: Entry) -> Shape | None:
        primitives = entry.children("primitives")
        targets = max((len(primitive.array("targets")) for primitive in primitives), default=0)
        surfaces, materials = [], []
        for primitive in primitives:
            if (surface := self._surface(primitive, targets)) is None:
                self._warnings.add("Primitives with nothing to draw are left out", primitive.place)
            else:
                surfaces.append(surface)
                materials.append(self._materials.id_for(primitive))
        if not surfaces:
            return None
        mesh = Mesh(entry.name, tuple(surfaces), _morph_names(entry, targets))
        return Shape(mesh, tuple(materials), morph_weights(entry, (0.0,) * targets))

    def _surface(self, entry: Entry, targets: int) -> Surface | None:
        if "POSITION" not in entry.child("attributes"):
            return None
        primitive = Primitive(entry, self._accessors)
        positions, indices = primitive.real("POSITION", 3), primitive.indices()
        if not len(indices):
            return None
        if not (finite := np.isfinite(positions).all(1)).all():
            raise primitive.attributes.fault(f"vertex {finite.argmin()} is NaN or infinite", "POSITION")
        normals = self._normals(primitive)
        uvs = [primitive.real(f"TEXCOORD_{number}", 2) for number in _sets(primitive, "TEXCOORD")]
        return Surface(
            positions,
            indices,
            normals,
            self._finite(np.stack(uvs) if uvs else None, entry),
            self._finite(_colours(primitive), entry),
            *self._influences(primitive),
            self._finite(primitive.offsets("POSITION", targets), entry),
            None if normals is None else self._finite(primitive.offsets("NORMAL", targets), entry),
        )

    def _normals(self, primitive: Primitive) -> Floats | None:
        if "NORMAL" not in primitive.attributes:
            return None
        normals = primitive.real("NORMAL", 3)
        lengths = np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None]
        if not (np.isfinite(lengths).all() and lengths.any()):
            self._warnings.add(
                "Normals that are NaN, infinite or all zero are left out", primitive.entry.place
            )
            return None
        # Quantised normals are only roughly of unit length.
        np.divide(normals, lengths, out=normals, where=(lengths > 0) & (np.abs(lengths - 1) > 1e-6))
        return normals

    def _influences(self, primitive: Primitive) -> tuple[Ints | None, Floats | None]:
        sets = [
            number for number in _sets(primitive, "JOINTS") if f"WEIGHTS_{number}" in primitive.attributes
        ]
        if not sets:
            return None, None
        joints = np.hstack([primitive.stored(f"JOINTS_{number}", 4) for number in sets]).astype(np.uint16)
        weights = np.hstack([primitive.real(f"WEIGHTS_{number}", 4) for number in sets])
        return corners.strongest(joints, weights, self._warnings, primitive.entry.place)

    def _finite(self, array: Floats | None, entry: Entry) -> Floats | None:
        if array is not None and not (finite := np.isfinite(array)).all():
            self._warnings.add("Vertex values that are NaN or infinite are set to zero", entry.place)
            array[~finite] = 0
        return array


def morph_weights(entry: Entry, defaults: tuple[float, ...]) -> tuple[float, ...]:
    """A mesh's or node's weights, cut or filled out to as many as `defaults`."""
    given = entry.numbers("weights", (0.0,) * len(entry.array("weights")))
    return given[: len(defaults)] + defaults[len(given) :]


def _morph_names(entry: Entry, targets: int) -> tuple[str, ...]:
    """By convention they are in `extras`."""
    given = entry.extra("targetNames")
    names = dict(enumerate(given)) if isinstance(given, list) else {}
    return tuple(
        name if isinstance(name := names.get(index), str) and name.isprintable() else f"Target {index + 1}"
        for index in range(targets)
    )


def _sets(primitive: Primitive, kind: str) -> Iterator[int]:
    return itertools.takewhile(lambda number: f"{kind}_{number}" in primitive.attributes, itertools.count())


def _colours(primitive: Primitive) -> Floats | None:
    if "COLOR_0" not in primitive.attributes:
        return None
    given = primitive.real("COLOR_0", 3, 4)
    colours = np.ones((len(given), 4), np.float32)
    colours[:, : given.shape[1]] = given
    return colours
