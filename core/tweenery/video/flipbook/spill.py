"""Pages on disk, in one file without a name. The system removes it however the program ends."""

import heapq
import io
import shutil
import tempfile
import threading
from collections.abc import KeysView
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tweenery.video.flipbook.digests import Digest

BLOCK = 32 * 2**10
"""Bytes. A page takes any blocks that are free, so the file has no gaps that cannot be used."""
LEFT_FREE = 2**30
"""The bytes of a disk that are left for saving work."""


class _Place(NamedTuple):
    blocks: list[int]
    length: int


class Spill:
    """One thread may change it while others read."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._file: io.FileIO | None = None
        self._lock = threading.Lock()
        self._places: dict[Digest, _Place] = {}
        self._free: list[int] = []
        """A heap, so that the file's end is used last."""
        self._blocks = self._most_blocks = 0

    @property
    def digests(self) -> KeysView[Digest]:
        return self._places.keys()

    @property
    def size(self) -> int:
        return self._blocks * BLOCK

    def limit(self, size: int) -> None:
        """Pages that lie beyond so many bytes are dropped."""
        self._most_blocks = most = size // BLOCK
        if self._file is not None and self._blocks > most:
            for digest in [digest for digest, place in self._places.items() if max(place.blocks) >= most]:
                self.drop(digest)
            self._blocks, self._free = most, sorted(block for block in self._free if block < most)
            with self._lock, suppress(OSError):
                self._file.truncate(self.size)

    def put(self, digest: Digest, page: bytes) -> bool:
        """Whether there was room, within the limit and on the disk."""
        count = -(-len(page) // BLOCK)
        try:
            if not self._grown(count - len(self._free)):
                return False
        except OSError:
            return False
        blocks = [heapq.heappop(self._free) for _ in range(count)]
        if all(self._written(block, page[at * BLOCK : (at + 1) * BLOCK]) for at, block in enumerate(blocks)):
            self._places[digest] = _Place(blocks, len(page))
            return True
        self._release(blocks)
        return False

    def get(self, digest: Digest) -> bytes | None:
        with self._lock, suppress(OSError):
            if (place := self._places.get(digest)) is not None and self._file is not None:
                parts = []
                for block in place.blocks:
                    self._file.seek(block * BLOCK)
                    parts.append(self._file.read(BLOCK))
                return b"".join(parts)[: place.length]
        return None

    def drop(self, digest: Digest) -> None:
        with self._lock:
            self._release(self._places.pop(digest).blocks)

    def close(self) -> None:
        self._places.clear()
        if self._file is not None:
            self._file.close()

    def _grown(self, blocks: int) -> bool:
        if blocks <= 0:
            return True
        if self._blocks + blocks > self._most_blocks:
            return False
        if self._file is None:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._file = tempfile.TemporaryFile(buffering=0, dir=self._folder)  # noqa: SIM115
        if shutil.disk_usage(self._folder).free < LEFT_FREE + blocks * BLOCK:
            return False
        self._release(list(range(self._blocks, self._blocks + blocks)))
        self._blocks += blocks
        return True

    def _written(self, block: int, content: bytes) -> bool:
        assert self._file is not None
        with self._lock, suppress(OSError):
            self._file.seek(block * BLOCK)
            return self._file.write(content) == len(content)
        return False

    def _release(self, blocks: list[int]) -> None:
        for block in blocks:
            heapq.heappush(self._free, block)
