"""Geometry. A mesh is shared by every shape that shows it, and knows nothing of materials or joints."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tweenery.errors import SceneError
from tweenery.scene.marks import mark_of
from tweenery.values import Floats, Ints, Value, frozen

MOST_INFLUENCES = 8
VERTEX_AXES = {
    "positions": 0,
    "normals": 0,
    "uvs": 1,
    "colours": 0,
    "joints": 0,
    "weights": 0,
    "morph_positions": 1,
    "morph_normals": 1,
    "outside_colours": 0,
    "inside_colours": 0,
    "welds": 0,
    "base_form": 2,
}
"""For each of a surface's fields that has an entry for every vertex, the axis that counts them."""

_WHOLE_NUMBERS = {"joints": np.uint16, "welds": np.uint32}


@dataclass(frozen=True, eq=False)
class Surface(Value):
    """The part of a mesh that has one material. Real numbers are float32, and arrays are contiguous."""

    positions: Floats
    """(vertices, 3)."""
    indices: Ints
    """uint32 (triangles, 3), anticlockwise seen from outside; or (lines, 2); or (points, 1)."""
    normals: Floats | None = None
    """(vertices, 3). Without them the faces are flat."""
    uvs: Floats | None = None
    """(sets, vertices, 2). The origin is a picture's top left corner."""
    colours: Floats | None = None
    """(vertices, 4) linear, with opacity."""
    joints: Ints | None = None
    """uint16 (vertices, 4 or 8) indices into a skin's joints."""
    weights: Floats | None = None
    """The pull of each of `joints`. A vertex's weights add up to 1."""
    morph_positions: Floats | None = None
    """(morph targets, vertices, 3) offsets."""
    morph_normals: Floats | None = None
    """(morph targets, vertices, 3) offsets."""
    outside_colours: Floats | None = None
    """(vertices, 4) paint on the fronts of its faces: a linear colour and 1, or zeros where there is none.

    It takes the place of the base colour, its map and `colours`. The corners of a face have the same.
    """
    inside_colours: Floats | None = None
    """As `outside_colours`, for the backs of its faces."""
    welds: Ints | None = None
    """uint32 (vertices,). Vertices of one mesh that have the same number are one point of its skin.

    Places alone cannot tell that where a solid touches itself.
    """
    base_form: Floats | None = None
    """(2, 1 + morph targets, vertices, 3): what it was before it was bent, until that is settled.

    Positions and then normals, each followed by their morph offsets.
    """

    @property
    def triangles(self) -> int:
        return len(self.indices) if self.indices.shape[1] == 3 else 0

    @property
    def is_painted(self) -> bool:
        return self.outside_colours is not None or self.inside_colours is not None

    def taken(self, vertices: Ints, indices: Ints) -> Self:
        """With some of its vertices, in any order and as often as wanted, and with `indices` into those."""
        arrays = {
            name: array.take(vertices, axis)
            for name, axis in VERTEX_AXES.items()
            if (array := getattr(self, name)) is not None
        }
        return replace(self, indices=np.ascontiguousarray(indices, np.uint32), **arrays)

    def check(self, morph_targets: int) -> None:
        """Raise `SceneError` unless the fields are as their descriptions say."""
        count = len(self.positions) if self.positions.ndim else 0
        influences = (count, 4), (count, MOST_INFLUENCES)
        shapes = {
            "positions": [(count, 3)],
            "normals": [(count, 3)],
            "uvs": [] if self.uvs is None else [(*self.uvs.shape[:1], count, 2)],
            "colours": [(count, 4)],
            "outside_colours": [(count, 4)],
            "inside_colours": [(count, 4)],
            "welds": [(count,)],
            "base_form": [(2, 1 + morph_targets, count, 3)],
            "joints": influences,
            "weights": influences,
            "morph_positions": [(morph_targets, count, 3)],
            "morph_normals": [(morph_targets, count, 3)],
        }
        for name, allowed in shapes.items():
            if (array := getattr(self, name)) is None:
                continue
            if array.shape not in allowed or array.dtype != _WHOLE_NUMBERS.get(name, np.float32):
                raise SceneError(
                    f"{name} of {array.dtype} and shape {array.shape} do not fit {count} vertices"
                )
            if not np.isfinite(array).all():
                raise SceneError(f"{name} hold NaN or infinity")
        if getattr(self.joints, "shape", None) != getattr(self.weights, "shape", None):
            raise SceneError("joints and weights do not come in pairs")
        if self.indices.dtype != np.uint32 or self.indices.shape[1:] not in ((1,), (2,), (3,)):
            raise SceneError("indices do not form triangles, lines or points")
        if not len(self.indices):
            raise SceneError("there are no triangles, lines or points")
        if self.indices.max() >= count:
            raise SceneError(f"vertex {self.indices.max()} is used, but there are only {count}")


@dataclass(frozen=True, eq=False)
class Mesh(Value):
    name: str
    surfaces: tuple[Surface, ...]
    morph_names: tuple[str, ...] = ()
    """One for each morph target."""
    edited_morph: int | None = None
    """While it is bent: the morph target that it was bent into, to be edited."""

    @property
    def is_bent(self) -> bool:
        """Whether it has a base form to go back to."""
        return any(surface.base_form is not None for surface in self.surfaces)

    @property
    def is_painted(self) -> bool:
        return any(surface.is_painted for surface in self.surfaces)

    @property
    def triangles(self) -> int:
        return sum(surface.triangles for surface in self.surfaces)

    @cached_property
    def checksum(self) -> int:
        return mark_of(self.surfaces)

    @cached_property
    def faces(self) -> Ints:
        """(faces, 3): its triangles, with faces and vertices both counted through all the surfaces."""
        starts = np.cumsum([0, *(len(surface.positions) for surface in self.surfaces)])
        parts = (
            part.indices + start for part, start in zip(self.surfaces, starts, strict=False) if part.triangles
        )
        return frozen(np.concatenate([np.empty((0, 3), np.int64), *parts]))
