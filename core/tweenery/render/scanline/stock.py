"""A geometry's distinct surfaces in a few long arrays, so that one call of a kernel serves all its items."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tweenery.evaluate.deforming import ABSENT, PART, Rest
from tweenery.evaluate.geometry import Geometry
from tweenery.scene.mesh import Surface
from tweenery.values import Ints, frozen


class Stock:
    """The arrays of surfaces lie one after another. `starts` and the counts have an entry for each item."""

    def __init__(self, geometry: Geometry) -> None:
        distinct = {id(surface): surface for surface in geometry.surfaces}
        self._surfaces = surfaces = list(distinct.values())
        rows = dict(zip(distinct, range(len(distinct)), strict=True))
        self._rows = np.array([rows[id(surface)] for surface in geometry.surfaces], np.int64)
        self.starts: dict[str, Ints] = {}
        """By the name of a surface's field: where in the long array an item's begins, or ABSENT."""
        vectors = [self._joined([name], (3,)) for name in Rest._fields[:4]]
        pulls = [self._joined(["joints"], (), np.uint16), self._joined(["weights"], ())]
        self.rest = Rest._make(vectors + pulls)
        self.uvs = self._joined(["uvs"], (2,))
        self.colours = self._joined(["colours", "outside_colours", "inside_colours"], (4,))

        counts = np.array([_counts(surface) for surface in surfaces], np.int64).reshape(-1, 6)
        self.vertices, self.faces, self.corners, self.uv_sets, targets, self.influences = counts[self._rows].T
        self.first_faces: Ints = (counts[:, 1].cumsum() - counts[:, 1])[self._rows]
        self.indices = np.concatenate([np.empty((0, 3), np.uint32), *map(_triples, surfaces)])

        self.parts = np.zeros(len(geometry), PART)
        """But for their first morph weight, and where their results go."""
        for name in Rest._fields[:4]:
            self.parts[name] = self.starts[name]
        self.parts["pulls"], self.parts["influences"] = (
            self.starts["joints"],
            self.influences * geometry.skinned,
        )
        self.parts["vertices"], self.parts["targets"] = self.vertices, targets
        self.parts["matrix"] = geometry.first_matrices

    def _joined(
        self, names: Sequence[str], shape: tuple[int, ...], dtype: DTypeLike = np.float32
    ) -> NDArray[Any]:
        pieces, end = [np.empty((0, *shape), dtype)], 0
        for name in names:
            starts = np.full(len(self._surfaces), ABSENT)
            for row, surface in enumerate(self._surfaces):
                if (array := getattr(surface, name)) is not None:
                    pieces.append(array.reshape(-1, *shape))
                    starts[row], end = end, end + len(pieces[-1])
            self.starts[name] = starts[self._rows]
        return frozen(np.concatenate(pieces))


def _counts(surface: Surface) -> tuple[int, ...]:
    """Vertices, faces, corners of a face, sets of coordinates, morph targets, and joints for a vertex."""
    morphs = surface.morph_normals if surface.morph_positions is None else surface.morph_positions
    sets, targets = (0 if array is None else len(array) for array in (surface.uvs, morphs))
    influences = 0 if surface.joints is None else surface.joints.shape[1]
    return len(surface.positions), *surface.indices.shape, sets, targets, influences


def _triples(surface: Surface) -> Ints:
    indices = surface.indices
    return indices if surface.triangles else indices[:, [0, -1, -1]]
