"""The linear light in a picture file: Radiance HDR, OpenEXR or an ordinary picture."""

import re
import struct

import numpy as np

from tweenery.errors import SceneError
from tweenery.scene.material import PICTURE_FORMATS, Image
from tweenery.spatial.colours import to_linear
from tweenery.values import Floats

BRIGHTEST = 1e7
"""Above a real sun. Infinite texels become this."""

_MOST_PIXELS = 16384 * 8192
_SIGNATURE = re.compile(rb"#\?[^\n]*")
_DWA = re.compile(rb"compression\0compression\0\x01\0\0\0[\x08\x09]")
_ORDER = re.compile(rb"\n([-+])Y +\d+ +([-+])X +\d+")


def radiance_of(image: Image) -> Floats:
    """(height, width, 3) float32, finite and not negative. A `SceneError` gives the cause."""
    if read := {b"#?": _from_radiance, b"v/": _from_exr}.get(image.content[:2]):
        light: Floats = np.nan_to_num(read(image.content), copy=False, posinf=BRIGHTEST)
        light.clip(0, BRIGHTEST, out=light)
        return light
    try:
        levels = np.asarray(image.rgba())[..., :3]
    except SceneError as error:
        raise SceneError(str(error).replace(PICTURE_FORMATS[0], f"HDR, EXR, {PICTURE_FORMATS[0]}")) from error
    linear: Floats = to_linear(np.arange(256) / 255).astype(np.float32)[levels]
    return linear


def _from_radiance(content: bytes) -> Floats:
    """FFmpeg knows few programs' signatures, ignores the order of rows, and reads zeros past the end."""
    content = _SIGNATURE.sub(b"#?RADIANCE", content, 1)
    light = _decoded(content, "hdr", "Radiance")
    is_whole = np.array_equal(light[-1], _decoded(content + b"\x01" * 64, "hdr", "Radiance")[-1])
    if not is_whole or (order := _ORDER.search(content)) is None:
        raise SceneError("the Radiance picture is damaged, cut off or of an unusual kind")
    return light[:: 1 if order[1] == b"-" else -1, :: 1 if order[2] == b"+" else -1]


def _from_exr(content: bytes) -> Floats:
    if not _is_whole_exr(content):
        raise SceneError("the OpenEXR picture is damaged or cut off")
    return _decoded(content, "exr", "OpenEXR")


def _decoded(content: bytes, codec: str, title: str) -> Floats:
    import av

    decoder = av.CodecContext.create(codec, "r")
    assert isinstance(decoder, av.VideoCodecContext)
    decoder.options = {"max_pixels": str(_MOST_PIXELS), "err_detect": "explode"}
    try:
        (frame,) = decoder.decode(av.Packet(content)) + decoder.decode(None)
    except (av.FFmpegError, ValueError) as error:
        raise SceneError(f"the {title} picture is damaged, cut off or of an unusual kind") from error
    name = frame.format.name
    if not re.fullmatch(r"(gbra?p|gray)f(16|32)le", name):
        raise SceneError(f"the {title} picture does not hold floating-point colours")
    if name.startswith("gray") and _DWA.search(content):  # FFmpeg would make it black.
        raise SceneError("a grey picture with DWA compression cannot be read; save it with ZIP or PIZ")
    number = "<f2" if "f16" in name else "<f4"
    planes = [
        np.frombuffer(bytes(plane), number).reshape(frame.height, -1)[:, : frame.width]
        for plane in frame.planes
    ]
    order = (0, 0, 0) if name.startswith("gray") else (2, 0, 1)
    return np.stack([planes[index] for index in order], -1, dtype=np.float32)


def _is_whole_exr(content: bytes) -> bool:
    """Whether all the blocks in its table lie within it. FFmpeg would leave missing ones black."""
    try:
        (flags,), at = struct.unpack_from("<I", content, 4), 8
        is_tiled, has_parts = bool(flags & 0x200), bool(flags & 0x1000)
        while content[at]:
            while content[at]:  # An attribute: its name, its type, its size and its value.
                at = content.index(0, content.index(0, at) + 1) + 1
                at += 4 + struct.unpack_from("<I", content, at)[0]
            at += has_parts
        at, first = at + 1, len(content)
        while at < first:
            (start,) = struct.unpack_from("<Q", content, at)
            size_at = start + (16 if is_tiled else 4)
            # Where a block's size stands in a file of several parts depends on the part.
            size = 0 if has_parts else struct.unpack_from("<I", content, size_at)[0]
            if size_at + 4 + size > len(content):
                return False
            at, first = at + 8, min(first, start)
    except (struct.error, IndexError, ValueError, OverflowError):
        return False
    return True
