"""The stored vertices and indices of one primitive, whether plain or compressed with Draco."""

import numpy as np

from tweenery.formats.gltf.accessors import Accessors, Array, dequantised
from tweenery.formats.gltf.entries import Entry
from tweenery.values import Floats, Ints

_POINTS, _LINES, _LOOP, _LINE_STRIP, _TRIANGLES, _STRIP, _FAN = _MODES = range(7)


class Primitive:
    def __init__(self, entry: Entry, accessors: Accessors) -> None:
        self.entry, self.attributes = entry, entry.child("attributes")
        self._accessors = accessors
        self._unpacked: dict[str, Array] = {}
        self._faces: Array | None = None
        if draco := entry.extension("KHR_draco_mesh_compression"):
            self._unpack(draco)
        self.count = len(self._unpacked.get("POSITION", ())) or self._accessor("POSITION").integer("count")
        """Of vertices."""

    def real(self, name: str, *widths: int) -> Floats:
        """(vertices, one of `widths`) float32."""
        return dequantised(self.stored(name, *widths), self._accessor(name), np.float32)

    def stored(self, name: str, *widths: int) -> Array:
        array = self._unpacked.get(name)
        if array is None:
            array = self._accessors.stored(self._accessor(name))
        return self._fitting(array, self.attributes, name, widths)

    def offsets(self, name: str, targets: int) -> Floats | None:
        """(targets, vertices, 3) float32 offsets of one attribute, if any morph target has them."""
        entries = self.entry.children("targets")
        if not any(name in target for target in entries):
            return None
        self._accessors.buffers.reserve(targets * self.count * 12, self.entry)
        offsets = np.zeros((targets, self.count, 3), np.float32)
        for index, target in enumerate(entries):
            if name in target:
                array = self._accessors.real(self._accessors.of(target, name), np.float32)
                offsets[index] = self._fitting(array, target, name, (3,))
        return offsets

    def indices(self) -> Ints:
        """uint32 (triangles, 3), (lines, 2) or (points, 1). What is left over at the end is dropped."""
        mode = self.entry.choice("mode", {mode: mode for mode in _MODES}, _TRIANGLES)
        if self._faces is not None:
            mode, run = _TRIANGLES, self._faces
        elif "indices" in self.entry:
            run = self._accessors.stored(self._accessors.of(self.entry, "indices"))
            if run.shape[1] != 1 or run.dtype.kind == "f":
                raise self.entry.fault("its accessor does not hold single whole numbers", "indices")
        else:
            run = np.arange(self.count)
        run = run.astype(np.uint32).ravel()
        if len(run) and run.max() >= self.count:
            raise self.entry.fault(f"vertex {run.max()} is used, but there are only {self.count}", "indices")
        return _assembled(run, mode)

    def _accessor(self, name: str) -> Entry:
        return self._accessors.of(self.attributes, name)

    def _fitting(self, array: Array, user: Entry, name: str, widths: tuple[int, ...]) -> Array:
        if len(array) != self.count or array.shape[1] not in widths:
            found, source = f"{len(array)} of {array.shape[1]}", self._accessors.of(user, name).place
            raise user.fault(f"expected {self.count} rows of {widths[0]} numbers; {source} has {found}", name)
        return array

    def _unpack(self, draco: Entry) -> None:
        import DracoPy

        content = bytes(self._accessors.buffers.view_of(draco))
        try:
            mesh = DracoPy.decode(content)
        except Exception as error:  # The binding's errors share no base.
            raise draco.fault(f"the compressed data is damaged: {error}") from error
        by_id = {attribute["unique_id"]: attribute["data"] for attribute in mesh.attributes}
        ids = draco.child("attributes")
        for name in ids.members:
            if (array := by_id.get(ids.integer(name))) is None:
                raise ids.fault("the compressed data has no such attribute", name)
            self._unpacked[name] = array
        self._faces = getattr(mesh, "faces", None)


def _assembled(run: Ints, mode: int) -> Ints:
    if mode in (_POINTS, _LINES, _TRIANGLES):
        corners = {_POINTS: 1, _LINES: 2, _TRIANGLES: 3}[mode]
        return run[: len(run) - len(run) % corners].reshape(-1, corners)
    if mode == _LOOP:
        return np.stack([run, np.roll(run, -1)], 1)
    if mode == _LINE_STRIP:
        return np.stack([run[:-1], run[1:]], 1)
    triangles = np.stack([run[:-2], run[1:-1], run[2:]], 1)
    if mode == _FAN:
        triangles[:, 0] = run[:1]
        return triangles
    triangles[1::2] = triangles[1::2, [0, 2, 1]]  # Every other triangle of a strip is wound backwards.
    # Strips are joined by repeating a vertex, which makes triangles of no area.
    joined: Ints = triangles[(triangles != np.roll(triangles, 1, 1)).all(1)]
    return joined
