"""Gets the JSON, and a GLB's binary chunk, out of a file, and refuses what cannot be read rightly."""

import json
import struct
from contextlib import suppress

import orjson

from tweenery.errors import ReadError
from tweenery.formats import text
from tweenery.formats.gltf.entries import Entry
from tweenery.formats.reading import Warnings, listed, quoted

_MAGIC = b"glTF"
_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")

EXTENSIONS = frozenset(
    {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_webp",
        "KHR_animation_pointer",
        "KHR_draco_mesh_compression",
        "KHR_lights_punctual",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_specular",
        "KHR_materials_unlit",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_node_visibility",
        "KHR_texture_transform",
    }
)


def unpack(content: bytes, warnings: Warnings) -> tuple[Entry, memoryview | None]:
    """The top JSON object and the binary chunk. The content decides which form it is, not the name."""
    if _MAGIC.startswith(content[: len(_MAGIC)]):
        chunks = _chunks(memoryview(content))
        if b"JSON" not in chunks:
            raise ReadError(f"byte {_HEADER.size}: there is no JSON chunk")
        root, binary = _parsed(bytes(chunks[b"JSON"]), " of the JSON chunk"), chunks.get(b"BIN\0")
    else:
        root, binary = _parsed(content, ""), None
    _check_version(root)
    _check_extensions(root, warnings)
    return root, binary


def _chunks(content: memoryview) -> dict[bytes, memoryview]:
    """The first chunk of each type."""
    if len(content) < _HEADER.size:
        raise ReadError(f"byte {len(content)}: the file is cut off in its header")
    _, version, length = _HEADER.unpack_from(content)
    if version != 2:
        raise ReadError(f"byte 4: this is GLB version {version}; only version 2 can be read")
    if length > len(content):
        raise ReadError(f"byte {len(content)}: the file is cut off; its header promises {length} bytes")
    chunks: dict[bytes, memoryview] = {}
    offset = _HEADER.size
    while offset + _CHUNK_HEADER.size <= length:
        size, kind = _CHUNK_HEADER.unpack_from(content, offset)
        start = offset + _CHUNK_HEADER.size
        if start + size > len(content):
            raise ReadError(f"byte {offset}: a chunk of {size} bytes runs past the end of the file")
        chunks.setdefault(kind, content[start : start + size])
        offset = start + size
    return chunks


def _parsed(content: bytes, within: str) -> Entry:
    source = text.decoded(content)
    if source.startswith("version https://git-lfs"):
        raise ReadError("line 1: this is a Git LFS pointer, not the model; fetch it with `git lfs pull`")
    if not source.lstrip().startswith("{"):
        raise ReadError(f"line 1{within}: this is not glTF: it begins with {quoted(source[:20])}")
    with suppress(orjson.JSONDecodeError):
        return Entry(orjson.loads(source))
    try:  # Python's own parser is slower, but takes the NaN and the raw line breaks that some programs write.
        return Entry(json.loads(source, strict=False))
    except json.JSONDecodeError as error:
        ended = error.pos >= len(source.rstrip()) or error.msg.startswith("Unterminated")
        cause = "the JSON is cut off" if ended else f"the JSON is damaged: {error.msg.lower()}"
        raise ReadError(f"line {error.lineno}, column {error.colno}{within}: {cause}") from error
    except (RecursionError, ValueError) as error:
        raise ReadError("the JSON is nested too deeply, or holds a number that is too long") from error


def _check_version(root: Entry) -> None:
    asset = root.child("asset")
    if "version" not in asset:
        raise asset.fault("it is missing, so this JSON is not glTF", "version")
    version = str(asset.members["version"])
    if version.partition(".")[0] != "2":
        raise asset.fault(f"this is glTF {quoted(version)}; only version 2 can be read", "version")


def _check_extensions(root: Entry, warnings: Warnings) -> None:
    if required := _unsupported(root, "extensionsRequired"):
        raise root.fault(f"the file needs {listed(required)}, which is not supported", "extensionsRequired")
    for name in _unsupported(root, "extensionsUsed"):
        warnings.add(f"The extension {name} is not supported, so what it adds is left out")


def _unsupported(root: Entry, key: str) -> list[str]:
    names = (name if type(name) is str and name.isprintable() else quoted(name) for name in root.array(key))
    return [name for name in names if name not in EXTENSIONS]
