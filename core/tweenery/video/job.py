"""An export in a child process. Drawing holds Python's lock, so a thread would stall the editor."""

import multiprocessing
import shutil
import tempfile
import time
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np
import PIL.Image

from tweenery.atomic import remove_leftovers
from tweenery.errors import TweeneryError
from tweenery.formats import project_file
from tweenery.render.renderer import Picture
from tweenery.scene.project import Project
from tweenery.video.export import ExportSettings, export

_THUMBNAIL = 160, 120
"""Pixels at most."""
_THUMBNAIL_SECONDS = 0.3


@dataclass(frozen=True)
class Progress:
    done: int = 0
    total: int = 0
    seconds_left: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Outcome:
    notes: tuple[str, ...] = ()
    error: str | None = None
    cancelled: bool = False


class _CancelledError(Exception):
    pass


class ExportJob:
    """Starts at once, on a snapshot. The child stops by itself if its parent goes away."""

    def __init__(self, project: Project, settings: ExportSettings) -> None:
        self.progress, self._output = Progress(), settings.output
        self.thumbnail: Picture | None = None
        """Of a recent frame, with alpha."""
        self._folder = tempfile.TemporaryDirectory(prefix="tweenery-export-")
        snapshot = Path(self._folder.name) / "snapshot.tweenery"
        project_file.write(project.as_saved().without_references(), snapshot)
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(snapshot, settings, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def poll(self, timeout: float | None = 0) -> Outcome | None:
        """Bring `progress` and `thumbnail` up to date. Once this has returned an outcome, the job is over."""
        try:
            while self._pipe.poll(timeout):
                message: Progress | Picture | Outcome = self._pipe.recv()
                if isinstance(message, Outcome):
                    return self._ended(message)
                if isinstance(message, Progress):
                    self.progress = message
                else:
                    self.thumbnail = message
        except (EOFError, ConnectionError):
            self._process.join()
            remove_leftovers(self._output, self._process.pid or 0)
            return self._ended(
                Outcome(error=f"The export stopped with exit status {self._process.exitcode}.")
            )
        return None

    def cancel(self) -> None:
        try:
            self._pipe.send(None)
        except ConnectionError:
            return  # It has ended already, and `poll` will say how.

    def _ended(self, outcome: Outcome) -> Outcome:
        self._pipe.close()
        self._process.join()
        self._folder.cleanup()
        return outcome


class _Reporter:
    """The child's end of the pipe."""

    def __init__(self, pipe: Connection, transparent: bool) -> None:
        self._pipe, self._mode = pipe, "RGBA" if transparent else "RGB"
        self._warm: tuple[int, float] | None = None
        """The count and the time after the first picture, which also pays for loading the scene."""
        self._shown_at: float | None = None

    def count(self, done: int, total: int) -> None:
        if self._pipe.poll():  # A request to cancel, or the end of the pipe.
            raise _CancelledError
        left, now = None, time.monotonic()
        if self._warm is not None:
            left = (total - done) * (now - self._warm[1]) / (done - self._warm[0])
        elif self._shown_at is not None:
            self._warm = done, now
        self._send(Progress(done, total, left))

    def show(self, picture: Picture) -> None:
        if self._shown_at is None or time.monotonic() > self._shown_at + _THUMBNAIL_SECONDS:
            image = PIL.Image.fromarray(picture).convert(self._mode)
            image.thumbnail(_THUMBNAIL)
            self._send(np.array(image.convert("RGBA")))
            self._shown_at = time.monotonic()

    def _send(self, message: Progress | Picture) -> None:
        try:
            self._pipe.send(message)
        except ConnectionError:
            raise _CancelledError from None


def _work(snapshot: Path, settings: ExportSettings, pipe: Connection) -> None:
    reporter = _Reporter(pipe, settings.transparent)
    try:
        project = project_file.read(snapshot).project
        shutil.rmtree(snapshot.parent, ignore_errors=True)  # A parent that is killed would leave it.
        outcome = Outcome(tuple(export(project, settings, reporter.count, reporter.show)))
    except _CancelledError:
        outcome = Outcome(cancelled=True)
    except TweeneryError as error:
        outcome = Outcome(error=str(error))
    try:
        pipe.send(outcome)
        while True:  # Leaving a request unread would reset the pipe and lose the outcome.
            pipe.recv()
    except (EOFError, ConnectionError):
        return
