"""Fetching a stream's files one at a time on a thread, always the one that matters most."""

import threading
import time
from collections import deque
from contextlib import closing
from typing import NamedTuple

from tweenery.errors import ReadError
from tweenery.stream.cache import Cache
from tweenery.stream.manifest import SUFFIX, Entry, Manifest
from tweenery.stream.packing import is_intact
from tweenery.stream.schedule import queue
from tweenery.stream.sources import PassingError, Source

BACKOFF = 0.2, 0.4, 0.8, 1.6, 3.2, 6.4
"""Seconds before each new try that follows one which brought nothing. After the last, the file is dropped."""

_WINDOW = 4.0
"""Seconds of fetching over which the rate of late is measured."""


class Progress(NamedTuple):
    """A copy, which the thread does not change."""

    present: frozenset[str]
    failed: dict[str, str]
    """The cause, by file."""
    begun: dict[str, int]
    """Bytes so far, by file."""
    rate: float | None
    """Bytes a second, with the delays of asking. It is the lower of the mean and that of late."""
    measured: float
    """The seconds of fetching that the rate goes by."""


class Fetcher:
    """Once the shots ahead have everything, it goes back for what the earlier ones lack."""

    def __init__(self, source: Source, manifest: Manifest, cache: Cache) -> None:
        self._source, self._manifest, self._cache = source, manifest, cache
        self._changed = threading.Condition()
        self._first, self._is_closed = 0, False
        self._present: set[str] = set()
        self._failed: dict[str, str] = {}
        self._begun: dict[str, bytearray] = {}
        self._tries: dict[str, tuple[int, float]] = {}
        """By file: how many have brought nothing, and when the next may be."""
        self._readings = deque([(0.0, 0)])
        """Seconds of fetching, and the bytes by then."""
        self._last_byte: float | None = None
        self._thread = threading.Thread(target=self._work, name="fetcher", daemon=True)
        self._thread.start()

    def aim(self, first: int, afresh: bool = False) -> None:
        """Fetch for the shots from this one on. `afresh` gives what has failed another chance."""
        with self._changed:
            self._first = first
            if afresh:
                self._failed, self._tries = {}, {}
            self._changed.notify()

    def drop(self, entry: Entry, cause: str) -> None:
        """For a file that has arrived, and is of no use."""
        with self._changed:
            self._present.discard(entry.file)
            self._failed[entry.file] = cause
            self._changed.notify()

    def progress(self) -> Progress:
        with self._changed:
            (then, before), (now, total) = self._readings[0], self._readings[-1]
            now += 0.0 if self._last_byte is None else time.monotonic() - self._last_byte
            rate = (
                max(min(total / now, (total - before) / (now - then)), 1.0) if total and now > then else None
            )
            begun = {file: len(content) for file, content in self._begun.items()}
            return Progress(frozenset(self._present), dict(self._failed), begun, rate, now)

    def close(self) -> None:
        """It does not wait for a server that is silent."""
        with self._changed:
            self._is_closed = True
            self._changed.notify()
        self._thread.join(0.5)

    def _work(self) -> None:
        for _, entry in queue(self._manifest, 0, ()):
            if self._cache.get(entry) is not None:
                with self._changed:
                    self._present.add(entry.file)
        with closing(self._source):
            while (wanted := self._next()) is not None:
                self._try(wanted)

    def _next(self) -> Entry | None:
        with self._changed:
            while not self._is_closed:
                now, waiting = time.monotonic(), []
                for first in self._first, 0:
                    for _, entry in queue(self._manifest, first, self._present):
                        if entry.file not in self._failed:
                            if (due := self._tries.get(entry.file, (0, now))[1]) <= now:
                                self._last_byte = now
                                return entry
                            waiting.append(due)
                self._changed.wait(min(waiting) - now if waiting else None)
            return None

    def _try(self, entry: Entry) -> None:
        with self._changed:
            content = self._begun.setdefault(entry.file, bytearray())
        had = len(content)
        try:
            if self._fetched(entry, content):
                self._cache.put(entry, bytes(content))
                with self._changed:
                    self._present.add(entry.file)
                    del self._begun[entry.file]
        except ReadError as error:
            with self._changed:
                tries = 0 if len(content) > had else self._tries.get(entry.file, (0, 0.0))[0]
                if isinstance(error, PassingError) and tries < len(BACKOFF):
                    self._tries[entry.file] = tries + 1, time.monotonic() + BACKOFF[tries]
                else:
                    self._failed[entry.file] = str(error).replace(entry.file + SUFFIX, "its file")
                    del self._begun[entry.file]
        finally:
            self._count(0, goes_on=False)

    def _fetched(self, entry: Entry, content: bytearray) -> bool:
        """False if it was put aside for a file that now matters more."""
        first, resumed = self._first, bool(content)
        with closing(self._source.chunks(entry.file + SUFFIX, len(content))) as chunks:
            for at, chunk in chunks:
                if at > len(content):
                    raise PassingError("the server sends another part of it than was asked for")
                if at + len(chunk) > entry.size:
                    raise ReadError("it is longer than the manifest declares")
                content[at : at + len(chunk)] = chunk
                self._count(len(chunk))
                if len(content) < entry.size and (self._is_closed or first != self._first):
                    if self._is_closed or not self._is_next(entry):
                        return False
                    first = self._first
        if len(content) < entry.size:
            raise (PassingError if self._source.is_remote else ReadError)("it is cut short")
        if not is_intact(entry, bytes(content)):
            content.clear()
            raise (PassingError if resumed else ReadError)("its content does not match its hash")
        return True

    def _is_next(self, entry: Entry) -> bool:
        with self._changed:
            ahead = (other for _, other in queue(self._manifest, self._first, self._present))
            return (
                next((other for other in ahead if other.file not in self._failed), entry).file == entry.file
            )

    def _count(self, size: int, goes_on: bool = True) -> None:
        with self._changed:
            now, (seconds, total) = time.monotonic(), self._readings[-1]
            self._readings.append((seconds + now - (self._last_byte or now), total + size))
            self._last_byte = now if goes_on else None
            while len(self._readings) > 2 and self._readings[1][0] < self._readings[-1][0] - _WINDOW:
                self._readings.popleft()
