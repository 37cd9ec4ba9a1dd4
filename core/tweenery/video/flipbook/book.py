"""The flipbook: which page each frame has, and the thread that has the missing ones drawn.

A frame has a page only through the index of the very edition that is asked for. An edit makes another
edition, whose index is empty until the child has posed its frames, so no edit has to say what it affects.
"""

import threading
from collections.abc import Iterable
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from tweenery.errors import RenderError
from tweenery.render.renderer import Picture
from tweenery.video.flipbook.artist import Artist
from tweenery.video.flipbook.digests import Digest
from tweenery.video.flipbook.edition import Edition
from tweenery.video.flipbook.pages import Budget, Pages

MOST_FRAMES = 20_000
_KEPT_EDITIONS = 8
"""Their indexes are kept, so that undo brings frames back at once."""
_POSED_AT_ONCE = 24
_MOST_FAILURES = 3
"""In a row, with no picture drawn between them."""


class _Index(NamedTuple):
    edition: Edition
    digests: dict[int, Digest]


class _Task(NamedTuple):
    contents: _Index
    order: tuple[range, ...]
    budget: Budget
    draws: bool


class Flipbook:
    """Nothing here blocks, but for `close`. The child process starts when it is first needed."""

    def __init__(self, folder: Path) -> None:
        """Pages that do not fit in memory go to `folder`."""
        self.pages = Pages(folder)
        self.trouble = ""
        """Why it has given up for good."""
        self.is_full = False
        """Whether it last stopped for want of room."""
        self.pictures_drawn = 0
        self._indexes: list[_Index] = []
        """The latest comes first."""
        self._task: _Task | None = None
        self._artist: Artist | None = None
        self._failures = 0
        self._is_closed = False
        self._changed = threading.Condition()
        self._thread = threading.Thread(target=self._run, name="Flipbook", daemon=True)
        self._thread.start()

    @property
    def is_busy(self) -> bool:
        return self._task is not None and not self.trouble

    def picture(self, edition: Edition, number: int) -> Picture | None:
        digest = self._index(edition).digests.get(number)
        return None if digest is None else self.pages.picture(digest)

    def has(self, edition: Edition, number: int) -> bool:
        return self._index(edition).digests.get(number, b"") in self.pages

    def ready(self, edition: Edition) -> list[int]:
        """The numbers of the frames that have pictures, in order."""
        digests = self._index(edition).digests.copy()
        return sorted(number for number, digest in digests.items() if digest in self.pages)

    def fill(self, edition: Edition, order: Iterable[range], budget: Budget, draws: bool = True) -> None:
        """Work on these frames, the first first, and on no others.

        Unless it `draws`, it only finds those whose pictures it has already.
        """
        self._assign(_Task(self._index(edition), tuple(order), budget, draws))

    def rest(self) -> None:
        """After the frame that is under way."""
        self._assign(None)

    def close(self) -> None:
        self._is_closed = True
        self.rest()
        if (artist := self._artist) is not None:
            artist.interrupt()
        self._thread.join()
        self.pages.close()

    def _index(self, edition: Edition) -> _Index:
        if not self._indexes or self._indexes[0].edition is not edition:
            equal = next((index for index in self._indexes if index.edition == edition), None)
            others = [index for index in self._indexes if index is not equal]
            self._indexes = [_Index(edition, equal.digests if equal else {}), *others][:_KEPT_EDITIONS]
        return self._indexes[0]

    def _assign(self, task: _Task | None) -> None:
        with self._changed:
            self._task = task
            self._changed.notify()

    def _run(self) -> None:
        while not self.trouble and (task := self._next_task()) is not None:
            try:
                self._work(task)
            except (RenderError, OSError) as error:
                self._dismiss()
                self._failures += 1
                if self._failures == _MOST_FAILURES:
                    self.trouble = str(error)
            else:
                with self._changed:
                    self._task = None if self._task is task else self._task
        self._dismiss()

    def _next_task(self) -> _Task | None:
        with self._changed:
            self._changed.wait_for(lambda: self._task or self._is_closed)
            return self._task

    def _work(self, task: _Task) -> None:
        (edition, digests), numbers = task.contents, list(islice(chain(*task.order), MOST_FRAMES))
        artist = self._artist = self._artist or Artist(give_way=self._next_task)
        unknown = [number for number in numbers if number not in digests]
        for start in range(0, len(unknown), _POSED_AT_ONCE):
            if self._task is not task:
                return
            some = unknown[start : start + _POSED_AT_ONCE]
            digests.update(zip(some, artist.digests(edition, some), strict=True))
        self.pages.want([digests[number] for number in numbers])
        self.pages.limit(task.budget)
        if not task.draws:
            return
        for number in (number for number in numbers if digests[number] not in self.pages):
            if self._task is not task:
                return
            self.is_full = not self.pages.put(digests[number], artist.page(edition, number))
            self.pictures_drawn, self._failures = self.pictures_drawn + 1, 0
            if self.is_full:
                return
        self.is_full = False

    def _dismiss(self) -> None:
        if (artist := self._artist) is not None:
            self._artist = None
            artist.close()
