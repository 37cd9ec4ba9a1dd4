"""Telling a sound file that is cut off from one that is whole. FFmpeg plays what there is of either."""

import io
import re
from typing import TYPE_CHECKING

from tweenery.errors import ReadError

if TYPE_CHECKING:
    from av.container import InputContainer

_MOST_PADDING = 6000
"""Samples by which an encoder's delay and padding may make a file seem longer than it sounds."""
_UNKNOWN_SIZE = 0x7F000000
"""A program that writes to a pipe declares a size at least this great."""
_LONGEST_OGG_PAGE = 65307


def check_whole(container: "InputContainer", file: io.BufferedIOBase, decoded: float) -> None:
    """Raise a `ReadError` if there should be more than the `decoded` seconds."""
    kind, stream = container.format.name, container.streams.audio[0]
    lacks_bytes = {"wav": _lacks_chunks, "aiff": _lacks_chunks, "ogg": _ends_within_a_page}.get(kind)
    if lacks_bytes is not None and lacks_bytes(file):
        raise ReadError(f"it is cut off after {decoded:.2f} s")
    if stream.duration and stream.time_base and stream.rate and (kind != "mp3" or _counts_its_frames(file)):
        declared = float(stream.duration * stream.time_base)
        if decoded < declared - _MOST_PADDING / stream.rate:
            raise ReadError(f"it is damaged or cut off: it holds {decoded:.2f} s of its {declared:.2f} s")


def _lacks_chunks(file: io.BufferedIOBase) -> bool:
    """Some programs count the 8 bytes of the outer chunk's header in its size, so those are allowed for."""
    file.seek(0)
    name, size = file.read(4), file.read(4)
    declared = int.from_bytes(size, "little" if name == b"RIFF" else "big")
    return name in (b"RIFF", b"FORM") and file.seek(0, io.SEEK_END) < declared < _UNKNOWN_SIZE


def _ends_within_a_page(file: io.BufferedIOBase) -> bool:
    file.seek(max(file.seek(0, io.SEEK_END) - _LONGEST_OGG_PAGE, 0))
    page = file.read().rpartition(b"OggS\0")[2]  # What follows is 21 bytes, a count and that many sizes.
    return len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]])


def _counts_its_frames(file: io.BufferedIOBase) -> bool:
    """Without a count in its first frame, an MP3's length is only a guess from its bit rate."""
    file.seek(0)
    header, tag = file.read(10), 0
    if header.startswith(b"ID3"):
        tag = len(header) + sum(byte << 7 * place for place, byte in enumerate(reversed(header[6:])))
    file.seek(tag)
    return re.search(b"Xing|Info|VBRI", file.read(64)) is not None
