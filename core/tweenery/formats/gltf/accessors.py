"""Accessors as arrays: interleaved, sparse or quantised."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweenery.formats.gltf.buffers import Buffers
from tweenery.formats.gltf.entries import Entry
from tweenery.values import Floats

Array = NDArray[Any]

_INDEX_TYPES: dict[int, np.dtype[Any]] = {5121: np.dtype("u1"), 5123: np.dtype("<u2"), 5125: np.dtype("<u4")}
_COMPONENT_TYPES: dict[int, np.dtype[Any]] = _INDEX_TYPES | {
    5120: np.dtype("i1"),
    5122: np.dtype("<i2"),
    5126: np.dtype("<f4"),
}
# Nothing that is read here uses MAT2 or MAT3, whose columns may be padded.
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Accessors:
    def __init__(self, root: Entry, buffers: Buffers) -> None:
        self.entries = root.children("accessors")
        self.buffers = buffers

    def of(self, user: Entry, key: str) -> Entry:
        """The accessor that a member of `user` refers to."""
        return self.entries[user.index(key, self.entries)]

    def real(self, accessor: Entry, dtype: type[np.floating[Any]]) -> Floats:
        """(count, width) in an array of its own."""
        return dequantised(self.stored(accessor), accessor, dtype)

    def stored(self, accessor: Entry) -> Array:
        """(count, width) in the file's own type. It may be a view of the file's bytes."""
        dtype = accessor.choice("componentType", _COMPONENT_TYPES)
        shape = accessor.integer("count"), accessor.choice("type", _WIDTHS)
        self.buffers.reserve(shape[0] * shape[1] * 4, accessor)
        array = (
            self._laid_over(accessor, shape, dtype) if "bufferView" in accessor else np.zeros(shape, dtype)
        )
        return self._patched(array, accessor.child("sparse")) if "sparse" in accessor else array

    def _laid_over(self, entry: Entry, shape: tuple[int, int], dtype: np.dtype[Any]) -> Array:
        index = entry.index("bufferView", self.buffers.views)
        content, view = self.buffers.view(index), self.buffers.views[index]
        count, size = shape[0], shape[1] * dtype.itemsize
        offset, stride = entry.integer("byteOffset", 0), view.integer("byteStride", 0) or size
        if stride < size:
            raise entry.fault(f"its elements take {size} bytes, but {view.place} has a stride of {stride}")
        if not count:
            return np.empty(shape, dtype)
        if (end := offset + (count - 1) * stride + size) > len(content):
            raise entry.fault(f"it ends at byte {end}, but {view.place} has only {len(content)}")
        return np.ndarray(shape, dtype, content, offset, (stride if count > 1 else size, dtype.itemsize))

    def _patched(self, array: Array, sparse: Entry) -> Array:
        count, indices = sparse.integer("count"), sparse.child("indices")
        rows = self._laid_over(indices, (count, 1), indices.choice("componentType", _INDEX_TYPES))[:, 0]
        if count and rows.max() >= len(array):
            raise indices.fault(f"element {rows.max()} is replaced, but there are only {len(array)}")
        patched = array.copy()
        patched[rows] = self._laid_over(sparse.child("values"), (count, array.shape[1]), array.dtype)
        return patched


def dequantised(stored: Array, accessor: Entry, dtype: type[np.floating[Any]]) -> Floats:
    """A contiguous copy in which normalised integers run from 0, or from -1, to 1."""
    real: Floats = stored.astype(dtype, order="C")
    if stored.dtype.kind != "f" and accessor.flag("normalized"):
        real /= np.iinfo(stored.dtype).max
        np.maximum(real, -1, out=real)
    return real
