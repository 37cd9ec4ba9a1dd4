"""Handing one version of a project after another to a child process, at the cost of what changed.

A pickler that is used again refers to the objects that it has written before, and versions share most of
theirs. They are then shared on the other side too, where caches also go by identity.
"""

import io
import pickle
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from types import MappingProxyType
from typing import Any

_AFRESH, _FURTHER = b"A", b"F"
_LEAST_BACKLOG = 32 * 2**20
"""Both sides hold all that was sent. They start afresh after these bytes, or the first version's if more."""


class _Pickler(pickle.Pickler):
    def __init__(self, buffer: io.BytesIO, give_way: Callable[[], object]) -> None:
        super().__init__(buffer, pickle.HIGHEST_PROTOCOL)
        self._give_way = give_way

    def reducer_override(self, part: Any) -> Any:
        """A value is built anew from its fields: that leaves its caches behind, and freezes its arrays."""
        self._give_way()
        if type(part) is MappingProxyType:
            return _read_only, (part.copy(),)
        if is_dataclass(part) and not isinstance(part, type):
            return _built, (type(part), {field.name: getattr(part, field.name) for field in fields(part)})
        return NotImplemented


def _read_only(entries: dict[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(entries)


def _built(kind: type, parts: dict[str, Any]) -> Any:
    return kind(**parts)


class Packer:
    def __init__(self, give_way: Callable[[], object] = lambda: None) -> None:
        """Packing holds Python's lock, so it often calls `give_way`, which may block."""
        self._give_way = give_way
        self._buffer = io.BytesIO()
        self._pickler: _Pickler | None = None
        self._allowance = 0

    def pack(self, value: object) -> bytes:
        """`value` must never change. Every result must reach one `Unpacker`, in order."""
        pickler = self._pickler if self._allowance > 0 else None
        self._buffer.write(_FURTHER if pickler else _AFRESH)
        self._pickler = pickler or _Pickler(self._buffer, self._give_way)
        self._pickler.dump(value)
        packed = self._buffer.getvalue()
        self._buffer.seek(0)
        self._buffer.truncate()
        self._allowance = self._allowance - len(packed) if pickler else max(len(packed), _LEAST_BACKLOG)
        return packed


class Unpacker:
    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._unpickler = pickle.Unpickler(self._buffer)

    def unpack(self, packed: bytes) -> Any:
        self._buffer.write(packed)
        self._buffer.seek(0)
        if self._buffer.read(1) == _AFRESH:
            self._unpickler = pickle.Unpickler(self._buffer)
        value = self._unpickler.load()
        self._buffer.seek(0)
        self._buffer.truncate()
        return value
