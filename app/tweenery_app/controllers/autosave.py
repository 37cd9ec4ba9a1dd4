"""Keeps a copy of unsaved work, and finds the copies that a crash has left behind.

Each running editor has a folder of its own, which it keeps locked. A folder that can be locked by
another is therefore that of an editor that did not end in order.
"""

import json
import shutil
import uuid
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from tweenery.atomic import replacing, write_errors
from tweenery.formats import project_file
from tweenery.scene.project import Project
from tweenery_app.editor import Editor
from tweenery_app.origin import Origin, ProcessLock
from tweenery_app.waiting import in_background

DELAY_SECONDS = 10
_MOST_POSTPONEMENTS = 11
_PROJECT, _ORIGIN, _LOCK = "unsaved.tweenery", "origin.json", ".lock"


class Leftover:
    """One editor's folder, locked."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.project = folder, folder / _PROJECT
        self._lock = ProcessLock(f"{folder}{_LOCK}")

    def lock(self) -> bool:
        return self._lock.take()

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.project.unlink()  # First, so that a crash now cannot leave it without its origin.
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()

    def write(self, project: Project, origin: Origin) -> None:
        with write_errors(self.folder):
            self.folder.parent.mkdir(parents=True, exist_ok=True)
            self.lock()
            self.folder.mkdir(exist_ok=True)
        with replacing(self.folder / _ORIGIN) as scratch:
            scratch.write_text(json.dumps(asdict(origin), default=str))
        project_file.write(project, self.project, backup=False)

    def origin(self) -> Origin:
        """Without its file if that has been saved since, so that older work cannot replace newer."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            fields = json.loads((self.folder / _ORIGIN).read_text())
            path = fields["path"] and Path(fields["path"])
            origin = Origin(str(fields["name"]), path, fields.get("fingerprint"))
            return Origin(f"{origin.name} (recovered)") if origin.is_overtaken else origin
        return Origin()


class Autosave(QObject):
    _failed = Signal(Future)

    def __init__(self, editor: Editor, root: Path) -> None:
        super().__init__(editor)
        self._editor, self._root = editor, root
        self._postponements = 0
        self._own = Leftover(root / uuid.uuid4().hex)
        self._wanted: tuple[Project, Origin] | None = None
        self._is_due = False
        """Whether `_wanted` is yet to be written."""
        self._lamented: tuple[Project, Origin] | None = None
        """The version that a failure was last reported for."""
        self._writing: Future[None] | None = None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_SECONDS * 1000)
        self._timer.timeout.connect(self._write_when_due)
        self._failed.connect(self._try_again)

    def keep(self, project: Project, origin: Origin) -> None:
        """Have this version written soon. Further changes do not put that off."""
        self._wanted, self._is_due = (project, origin), True
        if not self._timer.isActive():
            self._timer.start()

    def write(self) -> "Future[None] | None":
        if self._writing is not None and not self._writing.done():
            self._timer.start()
        elif self._is_due and (wanted := self._wanted) is not None:
            self._is_due = False
            self._writing = in_background(lambda: self._own.write(*wanted))
            self._writing.add_done_callback(self._written)
        return self._writing

    def clear(self) -> None:
        """There is no unsaved work."""
        self._timer.stop()
        self._wanted = self._lamented = None
        if self._writing is not None:
            wait([self._writing])
            self._writing = None
            self._own.discard()

    def adopt(self, leftover: Leftover) -> None:
        """Go on in a recovered folder, so that its work is never without a copy."""
        self.clear()
        self._own, self._writing = leftover, in_background(lambda: None)

    def leftovers(self) -> list[Leftover]:
        """Newest first. The caller must release, discard or adopt each. Those with no work are cleared."""
        folders: set[Path] = set()
        with suppress(OSError):
            names = {path.name.partition(".")[0] for path in self._root.iterdir()}
            folders = {self._root / name for name in names if name}  # A desktop's hidden files have none.
        written: dict[Leftover, float] = {}
        for leftover in filter(Leftover.lock, map(Leftover, folders - {self._own.folder})):
            try:
                written[leftover] = leftover.project.stat().st_mtime
            except FileNotFoundError:
                leftover.discard()
            except OSError:
                leftover.release()
        return sorted(written, key=written.__getitem__, reverse=True)

    def _write_when_due(self) -> None:
        """Writing a heavy scene holds Python's lock, which would make the flipbook drop frames."""
        if self._editor.is_behind and self._postponements < _MOST_POSTPONEMENTS:
            self._postponements += 1
            self._timer.start()
        else:
            self._postponements = 0
            self.write()

    def _written(self, future: "Future[None]") -> None:
        if future.exception() is not None:
            self._failed.emit(future)

    def _try_again(self, failed: "Future[None]") -> None:
        """Until there is room again. It is said once for each change."""
        if self._wanted is None:
            return
        if self._wanted is not self._lamented:
            self._lamented = self._wanted
            self._editor.refused.emit(f"Autosave failed, so save your work yourself. {failed.exception()}")
        self._is_due = True
        self._timer.start()
