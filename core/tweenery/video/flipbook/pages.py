"""Compressed pictures by digest: in memory up to a budget, and beyond that on disk up to another."""

import struct
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import lz4.frame
import numpy as np

from tweenery.render.renderer import Picture
from tweenery.video.flipbook.digests import Digest
from tweenery.video.flipbook.spill import Spill

MEGABYTE = 2**20
_SIZE = struct.Struct("<II")


@dataclass(frozen=True)
class Budget:
    """In megabytes."""

    memory: float = 1024
    disk: float = 4096


def compressed(picture: Picture) -> bytes:
    """LZ4 is lossless, and unpacks even a 4K picture within a frame's time."""
    content = _SIZE.pack(*picture.shape[:2]) + picture.tobytes()
    page: bytes = lz4.frame.compress(content, content_checksum=True)
    return page


class Pages:
    """One thread may change it while others read."""

    def __init__(self, folder: Path) -> None:
        self.memory_used = 0
        self._memory: dict[Digest, bytes] = {}
        self._spill = Spill(folder)
        self._budget = Budget(0, 0)
        self._worth: dict[Digest, int] = {}
        """The page with the least goes first."""
        self._most_worth = 0
        self._damaged: set[Digest] = set()

    def __contains__(self, digest: Digest) -> bool:
        return digest in self._memory or (digest in self._spill.digests and digest not in self._damaged)

    @property
    def disk_used(self) -> int:
        return self._spill.size

    def picture(self, digest: Digest) -> Picture | None:
        if digest not in self:
            return None
        try:
            content = lz4.frame.decompress(self._memory.get(digest) or self._spill.get(digest) or b"")
        except RuntimeError:
            self._damaged.add(digest)
            return None
        return np.frombuffer(content, np.uint8, offset=_SIZE.size).reshape(*_SIZE.unpack_from(content), 4)

    def limit(self, budget: Budget) -> None:
        self._budget = budget
        self._spill.limit(int(budget.disk * MEGABYTE))
        self._trim()

    def want(self, digests: Sequence[Digest]) -> None:
        """These are worth more than all that were wanted before, and the first of them most."""
        self._worth = {digest: self._worth[digest] for digest in (*self._memory, *self._spill.digests)}
        self._worth |= {digest: worth for worth, digest in enumerate(digests[::-1], self._most_worth)}
        self._most_worth += len(digests)

    def put(self, digest: Digest, page: bytes) -> bool:
        """Add one that is wanted and missing. Return whether it was kept: if not, all else is worth more."""
        if digest in self._spill.digests:
            self._spill.drop(digest)
        self._damaged.discard(digest)
        self._memory[digest] = page
        self.memory_used += len(page)
        self._trim()
        return digest in self

    def close(self) -> None:
        self._memory.clear()
        self._spill.close()

    def _trim(self) -> None:
        while self.memory_used > self._budget.memory * MEGABYTE and (digest := self._least(self._memory)):
            while not self._spill.put(digest, self._memory[digest]):
                other = self._least(self._spill.digests)
                if other is None or self._worth[other] > self._worth[digest]:
                    break
                self._spill.drop(other)
            self.memory_used -= len(self._memory.pop(digest))

    def _least(self, digests: Iterable[Digest]) -> Digest | None:
        return min(digests, key=self._worth.__getitem__, default=None)
