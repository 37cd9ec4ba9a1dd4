"""Checksums, to tell whether data is still as it was made."""

import struct
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

_NUMBERS, _TEXTS = (int, float, np.number, np.bool_), (str, bytes)


def mark_of(thing: object, mark: int = 0) -> int:
    """A checksum of some of a project's data, which saving and opening do not change."""
    for part in thing if isinstance(thing, tuple | list) else (thing,):
        if part is None:
            mark = zlib.crc32(b"-", mark)
        elif isinstance(part, np.ndarray):  # Adding turns -0.0 into 0.0, as saving does.
            mark = zlib.crc32((part + 0.0 if part.dtype.kind == "f" else part).tobytes(), mark)
        elif isinstance(part, _NUMBERS):
            mark = zlib.crc32(struct.pack("<d", part + 0.0), mark)
        elif isinstance(part, _TEXTS):
            mark = zlib.crc32(part if isinstance(part, bytes) else part.encode(errors="replace"), mark)
        elif isinstance(part, tuple | list):
            mark = mark_of(part, mark)
        else:
            mark = mark_of(sorted(part.items()) if isinstance(part, Mapping) else _values(part), mark)
    return mark


def _values(thing: Any) -> list[object]:
    return [getattr(thing, name) for name in thing.__dataclass_fields__]
