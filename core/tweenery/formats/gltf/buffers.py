"""The bytes of buffers and buffer views, fetched and decompressed when they are first needed."""

import base64
from pathlib import Path
from urllib.parse import unquote_to_bytes

from tweenery.formats import companions
from tweenery.formats.gltf.entries import Entry
from tweenery.formats.reading import quoted

_FREE_ALLOWANCE = 256 << 20
_ALLOWANCE_PER_BYTE = 256
"""Sparse and compressed data may unpack to this many times their size, on top of the free allowance."""


class Buffers:
    def __init__(self, root: Entry, binary: memoryview | None, folder: Path, file_size: int) -> None:
        self.views = root.children("bufferViews")
        self._entries = root.children("buffers")
        self._binary, self._folder = binary, folder
        self._buffers: dict[int, memoryview] = {}
        self._decompressed: dict[int, memoryview] = {}
        self._allowance = _FREE_ALLOWANCE + _ALLOWANCE_PER_BYTE * file_size

    def reserve(self, size: int, entry: Entry) -> None:
        """Call before making `size` bytes on the file's word, so that a wrong count cannot fill memory."""
        self._allowance -= size
        if self._allowance < 0:
            raise entry.fault(f"it would unpack to {quoted(size)} bytes, far more than the file can hold")

    def view(self, index: int) -> memoryview:
        entry = self.views[index]
        if "extensions" in entry.members and (
            packed := entry.extension("KHR_meshopt_compression") or entry.extension("EXT_meshopt_compression")
        ):
            if index not in self._decompressed:
                self._decompressed[index] = self._decompress(packed)
            return self._decompressed[index]
        return self._stretch(entry)

    def view_of(self, entry: Entry) -> memoryview:
        return self.view(entry.index("bufferView", self.views))

    def _stretch(self, entry: Entry) -> memoryview:
        index = entry.index("buffer", self._entries)
        if (buffer := self._buffers.get(index)) is None:
            buffer = self._buffers[index] = self._fetch(index)
        start = entry.integer("byteOffset", 0)
        end = start + entry.integer("byteLength")
        if end > len(buffer):
            raise entry.fault(f"it ends at byte {end}, but buffers[{index}] has only {len(buffer)}")
        return buffer[start:end]

    def _fetch(self, index: int) -> memoryview:
        entry = self._entries[index]
        length, uri = entry.integer("byteLength"), entry.text("uri", "")
        if is_inline(uri):
            source, content = "its data", memoryview(inline_bytes(entry))
        elif uri:
            source, content = quoted(uri), memoryview(self._read(entry, uri, length))
        elif index == 0 and self._binary is not None:
            source, content = "the binary chunk", self._binary
        else:
            raise entry.fault("it has no uri, and the file has no binary chunk for it")
        if len(content) < length:
            raise entry.fault(f"{source} is cut off: it has {len(content)} of {length} bytes")
        return content

    def _read(self, entry: Entry, uri: str, length: int) -> bytes:
        if (path := companions.find(self._folder, uri)) is None:
            remote = uri.lower().startswith(("http:", "https:"))
            advice = "nothing is downloaded, so save it" if remote else "it should be"
            raise entry.fault(f"{quoted(uri)} was not found; {advice} beside the model", "uri")
        try:
            with path.open("rb") as file:
                content = file.read(min(length, path.stat().st_size))
        except OSError as error:
            raise entry.fault(f"{quoted(uri)} cannot be read: {error.strerror}", "uri") from error
        self._allowance += _ALLOWANCE_PER_BYTE * len(content)
        return content

    def _decompress(self, packed: Entry) -> memoryview:
        import meshopt

        content, count, stride = self._stretch(packed), packed.integer("count"), packed.integer("byteStride")
        mode, method = packed.text("mode"), packed.text("filter", "NONE")
        self.reserve(count * max(stride, 1), packed)
        try:
            return memoryview(meshopt.decode_gltf_buffer(content, count, stride, mode, method).tobytes())
        except (ValueError, RuntimeError) as error:
            raise packed.fault(f"the compressed data is damaged: {error}") from error


def is_inline(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def inline_bytes(entry: Entry) -> bytes:
    """What a buffer's or image's data URI holds."""
    header, _, payload = entry.text("uri").partition(",")
    try:
        content = unquote_to_bytes(payload)
        if not header.lower().endswith(";base64"):
            return content
        # Some writers wrap the lines, leave out the padding or use the URL alphabet.
        letters = b"".join(content.split()).rstrip(b"=")
        return base64.b64decode(letters + b"=" * (-len(letters) % 4), b"-_", validate=True)
    except ValueError as error:
        raise entry.fault(f"its data is damaged: {str(error).lower()}", "uri") from error
