"""A child process that works only when it is asked, and ends when its parent does."""

import multiprocessing
import signal
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import psutil

from tweenery.errors import RenderError
from tweenery.values import Progress

Answerer = Callable[[Any, Progress], object]

_LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
"""On Windows; elsewhere a niceness."""


class _Share(NamedTuple):
    done: float


class _Failure(NamedTuple):
    cause: str


class Child:
    """Each question blocks until it is answered. After a `RenderError` it is of no more use."""

    def __init__(self, name: str, answerer: Callable[[], Answerer], is_urgent: bool = False) -> None:
        """`answerer` is pickled, and called once in the child. Unless it is urgent, its priority is low."""
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, answerer), name=name, daemon=True)
        with theirs:
            self._process.start()
        if not is_urgent:
            with suppress(psutil.Error):  # It has ended already, or was started with a lower one.
                psutil.Process(self._process.pid).nice(_LOW_PRIORITY)

    def ask(self, question: object, progress: Progress = lambda share: None) -> Any:
        try:
            self._pipe.send(question)
            while isinstance(answer := self._pipe.recv(), _Share):
                progress(answer.done)
        except (EOFError, OSError) as error:
            self._process.join(1)
            raise RenderError(f"its process ended with exit status {self._process.exitcode}") from error
        if isinstance(answer, _Failure):
            raise RenderError(answer.cause)
        return answer

    def interrupt(self) -> None:
        """From any thread. A question that is waiting fails."""
        self._process.kill()

    def close(self) -> None:
        self.interrupt()
        self._process.join()
        self._pipe.close()


def _work(pipe: Connection, answerer: Callable[[], Answerer]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the editor, whose end is also this one's.
    answer_to = answerer()
    with suppress(EOFError, OSError):
        while True:
            question = pipe.recv()
            try:
                answer = answer_to(question, lambda share: pipe.send(_Share(share)))
            except Exception as error:  # The editor says why, and goes on without the child.
                answer = _Failure(str(error) or type(error).__name__)
            pipe.send(answer)
