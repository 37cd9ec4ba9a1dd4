"""Accessors as arrays: interleaved, sparse or quantised."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tweenery.formats.gltf.buffers import Buffers
from tweenery.formats.gltf.entries import Entry
from tweenery.values import Floats, frozen

Array = NDArray[Any]

_FLOAT = np.dtype("<f4")
_INDEX_TYPES: dict[int, np.dtype[Any]] = {5121: np.dtype("u1"), 5123: np.dtype("<u2"), 5125: np.dtype("<u4")}
_COMPONENT_TYPES: dict[int, np.dtype[Any]] = _INDEX_TYPES | {
    5120: np.dtype("i1"),
    5122: np.dtype("<i2"),
    5126: _FLOAT,
}
_SMALL = 1 << 14
"""Bytes. Gathering an accessor that has more would cost more than it saves."""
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

    def finite(self, accessors: Sequence[Entry]) -> list[Floats | None]:
        """For thousands of small accessors, what `real` gives in double precision, converted all at once.

        None stands for one that is large, faulty, or not plain finite floats: `real` must see to it.
        """
        found = [self._plain(accessor.members) for accessor in accessors]
        contents = [plain[0] for plain in found if plain]
        if contents:
            self.buffers.reserve(sum(map(len, contents)), accessors[0])
        numbers = np.frombuffer(b"".join(contents), _FLOAT).astype(np.float64)
        if not np.isfinite(numbers).all():
            return [None] * len(found)
        arrays: list[Floats | None] = []
        end = 0
        for plain in found:
            start, end = end, end + len(plain[0]) // 4 if plain else end
            arrays.append(plain and frozen(numbers[start:end].reshape(-1, plain[1])))
        return arrays

    def _plain(self, members: dict[str, Any]) -> tuple[memoryview, int] | None:
        """The bytes and the width of floats that lie one after another."""
        index, count, offset = members.get("bufferView"), members.get("count"), members.get("byteOffset", 0)
        views, kind = self.buffers.views, members.get("type")
        if not (type(index) is type(count) is type(offset) is int and type(kind) is str and kind in _WIDTHS):
            return None
        if members.get("componentType") != 5126 or "sparse" in members or not 0 <= index < len(views):
            return None
        content, end = self.buffers.view(index), offset + count * 4 * _WIDTHS[kind]
        is_plain = (
            0 <= offset <= end <= min(len(content), offset + _SMALL)
            and "byteStride" not in views[index].members
        )
        return (content[offset:end], _WIDTHS[kind]) if is_plain else None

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
