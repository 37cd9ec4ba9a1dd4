"""Drawing a film's pictures on the workers of a Dask cluster. They need Tweenery, but no shared disk."""

import logging
import tempfile
import time
import uuid
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from distributed import Client, Future, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host_port

from tweenery.errors import RenderError
from tweenery.formats import project_file
from tweenery.render.renderer import Picture, Renderer, create_renderer
from tweenery.video.film import Film

CONNECTING_SECONDS = 10
WAITING_SECONDS = 60
"""For a cluster that has no worker to get one."""

_MOST_FRAMES, _MOST_PIXELS = 8, 1 << 24
"""In one range."""
_RANGES_AHEAD = 3
"""For each worker. This bounds the memory of the cluster, however long the film."""

_Drawn = tuple[list[bytes], list[str]]
"""Compressed pictures, and what the user should know of how they were drawn."""


@contextmanager
def drawn_on_farm(
    film: Film, numbers: Sequence[int], renderer: str, address: str, notes: list[str]
) -> Iterator[Iterator[Picture]]:
    """The pictures in order. The range of a worker that is lost is drawn again by another."""
    client = _connected(address)
    studio = _Studio(film, renderer)
    try:
        try:
            client.register_plugin(studio, studio.name)
        except (ImportError, AttributeError) as error:
            raise RenderError(f"the workers at {address} need this version of Tweenery: {error}") from error
        yield _pictures(client, studio.name, film, numbers, notes)
    except (OSError, CancelledError) as error:
        if client.status == "running" and client.scheduler_comm and not client.scheduler_comm.closed():
            raise
        raise RenderError(f"the scheduler at {address} is lost") from error
    finally:
        with suppress(Exception):  # The scheduler may be gone, and that must not hide why.
            client.unregister_worker_plugin(studio.name)
        client.close()


def _connected(address: str) -> Client:
    for name in "distributed", "distributed.client":  # Whatever matters is raised.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        get_address_host_port(address)  # A client with a bad address hangs the program's exit.
        return Client(address, timeout=CONNECTING_SECONDS, set_as_default=False)
    except ValueError as error:
        raise RenderError(f"{address!r} is not an address such as tcp://10.0.0.1:8786") from error
    except OSError as error:
        raise RenderError(f"no Dask scheduler answers at {address!r}") from error


class _Studio(WorkerPlugin):
    """The scheduler hands it once to each worker, also to one that joins or restarts later."""

    def __init__(self, film: Film, renderer: str) -> None:
        self.name, self._version = f"tweenery-{uuid.uuid4().hex}", version("tweenery")
        self._filming, self._renderer_name = film.filming, renderer
        shots = tuple(replace(shot, sounds=()) for shot in film.project.shots)
        with _scratch_file() as path:
            project_file.write(replace(film.project, shots=shots, sounds=()), path)
            self._project = path.read_bytes()

    def setup(self, worker: object) -> None:
        self._thread = ThreadPoolExecutor(1, "tweenery")  # A GL context belongs to one thread.
        self._ready: tuple[Film, Renderer] | None = None
        self.notes: list[str] = []

    def teardown(self, worker: object) -> None:
        self._thread.submit(self._close)
        self._thread.shutdown(wait=False)

    def draw(self, numbers: Sequence[int]) -> list[bytes]:
        return [zlib.compress(self._thread.submit(self._picture, number).result(), 1) for number in numbers]

    def _close(self) -> None:
        if self._ready is not None:
            self._ready[1].close()

    def _picture(self, number: int) -> bytes:
        if self._ready is None:
            if (own := version("tweenery")) != self._version:
                raise RenderError(f"a worker has Tweenery {own}, and this is {self._version}")
            with _scratch_file() as path:
                path.write_bytes(self._project)
                film = Film(project_file.read(path).project, self._filming)
            self._ready = film, create_renderer(self._renderer_name, self.notes.append)
        return self._ready[0].picture(number, self._ready[1]).tobytes()


def _draw(studio: str, numbers: Sequence[int]) -> _Drawn:
    """On a worker."""
    plugin = get_worker().plugins.get(studio)
    if not isinstance(plugin, _Studio):
        raise RenderError("a worker did not get the project")
    return plugin.draw(numbers), plugin.notes


def _pictures(
    client: Client, studio: str, film: Film, numbers: Sequence[int], notes: list[str]
) -> Iterator[Picture]:
    width, height = film.size
    share = len(numbers) // (_RANGES_AHEAD * max(_workers(client), 1))
    step = max(min(share, _MOST_FRAMES, _MOST_PIXELS // (width * height)), 1)
    starts, waiting = iter(range(0, len(numbers), step)), deque[tuple[Sequence[int], Future[Any]]]()
    while True:
        for _, start in zip(
            range(_RANGES_AHEAD * max(_workers(client), 1) - len(waiting)), starts, strict=False
        ):
            some = numbers[start : start + step]
            waiting.append((some, client.submit(_draw, studio, some, priority=-start, pure=False)))
        if not waiting:
            return
        contents, told = _awaited(client, *waiting.popleft())
        notes += [note for text in told if (note := f"on a worker, {text}") not in notes]
        for content in contents:
            yield np.frombuffer(zlib.decompress(content), np.uint8).reshape(height, width, 4)


def _awaited(client: Client, numbers: Sequence[int], future: "Future[Any]") -> _Drawn:
    staffed = time.monotonic()
    while True:
        try:
            drawn: _Drawn = future.result(timeout=1)
        except KilledWorker as error:
            raise RenderError(f"every worker that drew frames {numbers[0]}:{numbers[-1]} died") from error
        except TimeoutError:
            if _workers(client):
                staffed = time.monotonic()
            elif time.monotonic() - staffed > WAITING_SECONDS:
                raise RenderError(f"the cluster has had no worker for {WAITING_SECONDS} s") from None
        else:
            return drawn


def _workers(client: Client) -> int:
    return len(client.nthreads())


@contextmanager
def _scratch_file() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="tweenery-farm-") as folder:
        yield Path(folder) / "snapshot.tweenery"
