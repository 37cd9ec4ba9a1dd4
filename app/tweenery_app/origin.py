"""Where a project came from, and whether that file is still as it was, or open in another editor."""

import hashlib
import os
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile


@dataclass(frozen=True)
class Origin:
    name: str = "Untitled"
    path: Path | None = None
    """The project file that Save writes. None for a new project or an imported file."""
    fingerprint: int | None = None
    """Of that file, when this editor last read or wrote it."""

    @property
    def is_overtaken(self) -> bool:
        """Whether Save would replace something that this editor has not seen."""
        if self.path is None or not os.path.lexists(self.path):
            return False
        return self.fingerprint is None or fingerprint(self.path) != self.fingerprint


def fingerprint(path: Path) -> int | None:
    """From the checksums in a project file's index, so it is quick and ignores dates. None for any other."""
    with suppress(OSError, zipfile.BadZipFile, NotImplementedError, ValueError):
        if path.is_file():
            with zipfile.ZipFile(path) as archive:
                return zlib.crc32(
                    repr([(entry.filename, entry.CRC) for entry in archive.infolist()]).encode()
                )
    return None


class ProcessLock(QLockFile):
    """It is held for as long as the process that took it lives, however long that is."""

    def __init__(self, path: str) -> None:
        super().__init__(path)
        self.setStaleLockTime(0)

    def take(self) -> bool:
        if self.isLocked() or self.tryLock(0):
            return True
        # A crash while it was being taken leaves it empty. Qt removes none that is in use.
        return not self.getLockInfo()[0] and self.removeStaleLockFile() and self.tryLock(0)


class Claim:
    """Says to a user's other editors that this one has a file open. It keeps none of them from anything."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock: ProcessLock | None = None

    def move_to(self, path: Path | None) -> bool:
        """False if another editor has that file."""
        if path is None:
            self.release()
            return True
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()[:32]
        if self._lock is None or name not in self._lock.fileName():
            self.release()
            self._lock = ProcessLock(str(self._folder / f"{name}.lock"))
        return self._lock.take() or self._lock.error() != QLockFile.LockError.LockFailedError

    def release(self) -> None:
        if self._lock is not None:
            self._lock.unlock()
