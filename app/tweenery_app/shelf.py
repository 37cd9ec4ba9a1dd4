"""Where every open editor finds the parcel that was last cut or copied: a project file that they share."""

import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from tweenery.errors import WriteError
from tweenery.formats import project_file, registry
from tweenery.scene.project import Project
from tweenery_app.waiting import in_background

Stamp = tuple[int, int] | None


class Shelf:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._known: Stamp = None
        """Of the file as this editor last wrote or read it."""
        self._waiting: list[Project | None] = []
        self._lock = threading.Lock()

    @property
    def has_news(self) -> bool:
        """Whether another editor has changed it."""
        return not self._waiting and self._stamp() != self._known

    def put(self, parcel: Project | None) -> "Future[None]":
        """In the background. None empties it."""
        self._waiting.append(parcel)
        return in_background(self._write)

    def take(self) -> Project | None:
        self._known = self._stamp()
        return None if self._known is None else registry.read(self._path).project

    def _write(self) -> None:
        with self._lock:
            if not (count := len(self._waiting)):
                return
            try:
                if (parcel := self._waiting[count - 1]) is None:
                    self._path.unlink(missing_ok=True)
                else:
                    self._path.parent.mkdir(parents=True, exist_ok=True)
                    project_file.write(parcel, self._path, backup=False)
            except OSError as error:
                raise WriteError(f"{self._path}: cannot be written: {error.strerror}") from error
            finally:
                self._known = self._stamp()
                del self._waiting[:count]

    def _stamp(self) -> Stamp:
        with suppress(OSError):
            status = self._path.stat()
            return status.st_mtime_ns, status.st_ino
        return None
