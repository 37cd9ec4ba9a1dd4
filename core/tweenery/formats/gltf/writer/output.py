"""The JSON and the binary data of a glTF file, as they grow."""

import json
import struct
from typing import Any
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from tweenery.errors import WriteError
from tweenery.formats.gltf.own_files import GENERATOR, RATE
from tweenery.formats.writing import Export

Json = dict[str, Any]

VERTICES, INDICES = 34962, 34963
_COMPONENT_TYPES = {np.uint8: 5121, np.uint16: 5123, np.uint32: 5125, np.float32: 5126}
_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}
_LARGEST_GLB = (1 << 32) - 1
_TOO_LARGE = "a number in the scene is too large for glTF's single precision"


class Output:
    def __init__(self, export: Export) -> None:
        self.root: Json = {
            "asset": {"version": "2.0", "generator": GENERATOR, "extras": {RATE: str(export.project.fps)}}
        }
        self.extensions: set[str] = set()
        self.is_binary = export.path.suffix.lower() != ".gltf"
        self._export = export
        self._data, self._packed = bytearray(), bytearray()
        self._packed_view: int | None = None
        self._known: dict[tuple[int | None, str, tuple[int, ...], bool, bytes], int] = {}

    def add(self, path: str, entry: Json) -> int:
        """Append to one of the file's lists, and return the index there."""
        owner, name = self.owner(self.root, path)
        owner.setdefault(name, []).append(entry)
        return len(owner[name]) - 1

    def put(self, entry: Json, path: str, value: Any) -> None:
        owner, name = self.owner(entry, path)
        owner[name] = value

    def owner(self, entry: Json, path: str) -> tuple[Json, str]:
        """The object that holds what a path with slashes leads to, made if need be; and its name there."""
        *way, name = path.split("/")
        for step in way:
            entry = entry.setdefault(step, {})
        self.extensions.update(step for step in (*way, name) if step.startswith("KHR_"))
        return entry, name

    def view(self, content: bytes, target: int | None = None) -> int:
        return self.add("bufferViews", self._placed(content) | ({"target": target} if target else {}))

    def accessor(self, rows: NDArray[Any], target: int | None = None, bounded: bool = False) -> int:
        """For (count, width) numbers. Equal ones are stored once, and all keys share a view."""
        if rows.dtype.kind == "f":
            rows = rows.astype(np.float32, copy=False)
        content = rows.tobytes()
        if (key := (target, rows.dtype.char, rows.shape, bounded, content)) in self._known:
            return self._known[key]
        if not np.isfinite(rows).all():
            raise WriteError(_TOO_LARGE)
        entry: Json = {
            "componentType": _COMPONENT_TYPES[rows.dtype.type],
            "count": len(rows),
            "type": _TYPES[rows.shape[1]],
        }
        if target is not None or entry["type"] == "MAT4":
            entry["bufferView"] = self.view(content, target)
        else:
            if self._packed_view is None:
                self._packed_view = self.add("bufferViews", {})
            entry |= {"bufferView": self._packed_view, "byteOffset": len(self._packed)}
            self._packed += _padded(content)
        if bounded:
            entry |= {"min": rows.min(0).tolist(), "max": rows.max(0).tolist()}
        index = self._known[key] = self.add("accessors", entry)
        return index

    def finished(self) -> bytes:
        if self._packed_view is not None:
            self.root["bufferViews"][self._packed_view] |= self._placed(self._packed)
        if self._data:
            where = {} if self.is_binary else {"uri": uri(self._export.companion(".bin", bytes(self._data)))}
            self.add("buffers", {"byteLength": len(self._data), **where})
        if self.extensions:
            self.root["extensionsUsed"] = sorted(self.extensions)
        try:
            text = json.dumps(self.root, separators=(",", ":"), allow_nan=False).encode()
        except ValueError as error:
            raise WriteError(_TOO_LARGE) from error
        if not self.is_binary:
            return text
        chunks = {b"JSON": _padded(text, b" ")} | ({b"BIN\0": bytes(self._data)} if self._data else {})
        if (size := 12 + sum(8 + len(chunk) for chunk in chunks.values())) > _LARGEST_GLB:
            raise WriteError("GLB holds at most 4 GiB; write .gltf instead")
        parts = [
            part for kind, chunk in chunks.items() for part in (struct.pack("<I", len(chunk)), kind, chunk)
        ]
        return b"".join([struct.pack("<4sII", b"glTF", 2, size), *parts])

    def _placed(self, content: bytes | bytearray) -> Json:
        view = {"buffer": 0, "byteOffset": len(self._data), "byteLength": len(content)}
        self._data += _padded(bytes(content))
        return view


def named(name: str) -> Json:
    return {"name": name} if name else {}


def uri(file_name: str) -> str:
    return quote(file_name, safe="", errors="surrogateescape")


def _padded(content: bytes, filler: bytes = b"\0") -> bytes:
    return content + filler * (-len(content) % 4)
