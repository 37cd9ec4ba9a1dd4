"""The files that have been fetched, kept on disk for the next viewing. If the disk fails, memory serves."""

import os
from contextlib import suppress
from pathlib import Path

from tweenery.atomic import replacing
from tweenery.errors import WriteError
from tweenery.stream.manifest import SUFFIX, Entry
from tweenery.stream.packing import is_intact

BUDGET = 2 << 30
"""Bytes. Beyond it, the files that have gone unused for longest are deleted."""


class Cache:
    def __init__(self, folder: Path | None, budget: int = BUDGET) -> None:
        self._folder, self._budget = folder, budget
        self._held: dict[str, bytes] = {}

    def get(self, entry: Entry) -> bytes | None:
        if entry.file in self._held or self._folder is None:
            return self._held.get(entry.file)
        with suppress(OSError):
            if (path := self._folder / (entry.file + SUFFIX)).stat().st_size == entry.size:
                content = path.read_bytes()
                with suppress(OSError):
                    os.utime(path)
                return content if is_intact(entry, content) else None
        return None

    def put(self, entry: Entry, content: bytes) -> None:
        with suppress(OSError, WriteError):
            if self._folder is not None:
                self._folder.mkdir(parents=True, exist_ok=True)
                with replacing(self._folder / (entry.file + SUFFIX)) as scratch:
                    scratch.write_bytes(content)
                return
        self._held[entry.file] = content

    def trim(self) -> None:
        if self._folder is None:
            return
        with suppress(OSError):
            found, total = (
                sorted(
                    ((path.stat(), path) for path in self._folder.glob(f"*{SUFFIX}")),
                    key=lambda pair: -pair[0].st_mtime,
                ),
                0,
            )
            for status, path in found:
                if (total := total + status.st_size) > self._budget:
                    path.unlink()
