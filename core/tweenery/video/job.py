"""An export in a child process. Drawing holds Python's lock, so a thread would stall the editor."""

import multiprocessing
import tempfile
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from tweenery.errors import TweeneryError
from tweenery.formats import project_file
from tweenery.scene.project import Project
from tweenery.video.export import ExportSettings, export


@dataclass(frozen=True)
class Progress:
    done: int = 0
    total: int = 0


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
        self.progress = Progress()
        self._folder = tempfile.TemporaryDirectory(prefix="tweenery-export-")
        snapshot = Path(self._folder.name) / "snapshot.tweenery"
        project_file.write(project.as_saved(), snapshot)
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(snapshot, settings, theirs), daemon=True)
        self._process.start()
        theirs.close()

    def poll(self, timeout: float | None = 0) -> Outcome | None:
        """Bring `progress` up to date. Once this has returned an outcome, the job is over."""
        try:
            while self._pipe.poll(timeout):
                message: Progress | Outcome = self._pipe.recv()
                if isinstance(message, Outcome):
                    return self._ended(message)
                self.progress = message
        except (EOFError, ConnectionError):
            self._process.join()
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


def _work(snapshot: Path, settings: ExportSettings, pipe: Connection) -> None:
    def report(done: int, total: int) -> None:
        if pipe.poll():  # A request to cancel, or the end of the pipe.
            raise _CancelledError
        pipe.send(Progress(done, total))

    try:
        outcome = Outcome(tuple(export(project_file.read(snapshot).project, settings, report)))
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
