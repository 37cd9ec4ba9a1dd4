"""The child process that poses and draws. It works only when asked, and ends when its parent does."""

import multiprocessing
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import Any

import psutil

from tweenery.errors import RenderError
from tweenery.render.renderer import create_renderer
from tweenery.video.flipbook.digests import Digest
from tweenery.video.flipbook.edition import Edition, EditionFilm
from tweenery.video.flipbook.pages import compressed
from tweenery.video.flipbook.snapshots import Packer, Unpacker

_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
"""On Windows; elsewhere a niceness."""


class Artist:
    """Each question blocks until it is answered. After a `RenderError` it is of no more use."""

    def __init__(self, give_way: Callable[[], object]) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), name="Flipbook", daemon=True)
        with theirs:
            self._process.start()
        with suppress(psutil.Error):  # It has ended already, or was started with a lower one.
            psutil.Process(self._process.pid).nice(_LOW_PRIORITY)
        self._packer = Packer(give_way)
        self._edition: Edition | None = None

    def digests(self, edition: Edition, numbers: Sequence[int]) -> list[Digest]:
        found: list[Digest] = self._ask(edition, list(numbers))
        return found

    def page(self, edition: Edition, number: int) -> bytes:
        page: bytes = self._ask(edition, number)
        return page

    def interrupt(self) -> None:
        """From any thread. A question that is waiting fails."""
        self._process.kill()

    def close(self) -> None:
        self.interrupt()
        self._process.join()
        self._pipe.close()

    def _ask(self, edition: Edition, question: int | list[int]) -> Any:
        snapshot = None
        if edition is not self._edition:
            snapshot = self._packer.pack(replace(edition, project=edition.project.without_references()))
        self._edition = edition
        try:
            self._pipe.send((snapshot, question))
            answer = self._pipe.recv()
        except (EOFError, OSError) as error:
            self._process.join(1)
            raise RenderError(f"its process ended with exit status {self._process.exitcode}") from error
        if isinstance(answer, str):
            raise RenderError(answer)
        return answer


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the editor, whose end is also this one's.
    unpacker, film, renderer = Unpacker(), None, None
    with suppress(EOFError, OSError):
        while True:
            snapshot, question = pipe.recv()
            answer: list[Digest] | bytes | str
            try:
                film = film if snapshot is None else EditionFilm(unpacker.unpack(snapshot), film)
                assert film is not None
                if isinstance(question, list):
                    answer = [film.digest(number) for number in question]
                else:
                    renderer = renderer or create_renderer()
                    answer = compressed(film.picture(question, renderer))
            except Exception as error:  # The editor says why, and goes on without a flipbook.
                answer = str(error) or type(error).__name__
            pipe.send(answer)
