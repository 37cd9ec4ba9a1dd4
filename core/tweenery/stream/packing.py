"""An asset as one compressed file.

A sound or an image is the file that it came in. The others are small projects, with the version of the
project file, so its upgrades serve old streams too: a line of JSON, and then the blobs that it lists.
"""

import hashlib
import json
import lzma
from typing import Any, NamedTuple

from tweenery.errors import ReadError
from tweenery.formats import project_codec, project_file
from tweenery.scene.project import Project
from tweenery.stream.manifest import Entry

_MOST_MEMORY = 128 << 20
"""For the decompressor itself."""
_HEAVY = 64_000
_LARGE = 2 << 20
"""Bytes from which compressing well would take many seconds."""


class Packed(NamedTuple):
    content: bytes
    unpacked: int

    @property
    def file(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def is_heavy(self) -> bool:
        """Whether a coarse version is worth sending first."""
        return len(self.content) > _HEAVY


def packed(content: bytes) -> Packed:
    return Packed(lzma.compress(content, preset=1 if len(content) > _LARGE else 6), len(content))


def is_intact(entry: Entry, content: bytes) -> bool:
    """Whether these are the bytes that the manifest means."""
    return len(content) == entry.size and hashlib.sha256(content).hexdigest() == entry.file


def unpacked(entry: Entry, content: bytes) -> bytes:
    """Never more than the entry declares."""
    decompressor = lzma.LZMADecompressor(lzma.FORMAT_XZ, _MOST_MEMORY)
    try:
        found = decompressor.decompress(content, entry.unpacked)
        is_more = not decompressor.eof and (decompressor.decompress(b"", 1) or not decompressor.eof)
    except lzma.LZMAError as error:
        raise ReadError(f"it cannot be unpacked: {error}") from error
    if is_more or len(found) != entry.unpacked:
        raise ReadError(f"it does not unpack to the {entry.unpacked:,} bytes that the manifest declares")
    return found


def flattened(project: Project, links: object = None) -> bytes:
    description, blobs = project_codec.encode(project)
    sizes = [[name, len(blobs[name])] for name in sorted(blobs)]
    head = {
        "format": "tweenery",
        "version": project_file.VERSION,
        **description,
        "links": links,
        "blobs": sizes,
    }
    return b"".join(
        [json.dumps(head, separators=(",", ":")).encode(), b"\n", *(blobs[name] for name in sorted(blobs))]
    )


def restored(content: bytes) -> tuple[Project, Any]:
    """With its links. The project is not checked."""
    head, _, rest = content.partition(b"\n")
    description, blobs, at = project_file.described(head), {}, 0
    try:
        for name, size in description["blobs"]:
            blobs[name], at = rest[at : at + size], at + size
    except (LookupError, TypeError, ValueError) as error:
        raise ReadError("its list of blobs is damaged") from error
    return project_codec.decode(description, blobs), description.get("links")
