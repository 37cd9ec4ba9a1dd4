"""Writing a file so that its path holds either the old content or all of the new, whatever happens."""

import os
import platform
import secrets
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from tweenery.errors import WriteError

_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def replacing(path: Path, backup: bool = False) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of `path` if the block ends well.

    With `backup`, what was at `path` stays beside it, with `.bak` added to its name.
    """
    target = Path(os.path.realpath(path))  # Writing through a link keeps the link.
    with write_errors(path):
        if target.is_dir():
            raise WriteError(f"{path}: cannot be written: it is a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise WriteError(f"{path}: cannot be written: it is read-only")
        with _scratch_beside(target) as scratch:
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
                if backup:
                    _back_up(target)
            scratch.replace(target)
        _sync_folder(target.parent)


@contextmanager
def replacing_unseen(path: Path) -> Iterator[Path]:
    """As `replacing`, for long work: the scratch file has no name, so even a killed process leaves none.

    Only Linux offers that, and not on every disk. Elsewhere, see `remove_leftovers`.
    """
    if (descriptor := _nameless_beside(Path(os.path.realpath(path)))) is None:
        with replacing(path) as scratch:
            yield scratch
        return
    try:
        with write_errors(path):
            yield (nameless := _OPEN_FILES / str(descriptor))
            os.fsync(descriptor)
        with replacing(path) as scratch:
            scratch.unlink()
            os.link(nameless, scratch, src_dir_fd=descriptor)  # Only with this does Python follow the link.
    finally:
        os.close(descriptor)


def remove_leftovers(path: Path, process: int | None = None) -> None:
    """The scratch files that a killed process of this machine left beside `path`; by default, any such."""
    prefix = _scratch_prefix()
    with suppress(OSError):
        for scratch in Path(os.path.realpath(path)).parent.glob(f"{prefix}*-*.part"):
            owner = scratch.name.removeprefix(prefix).partition("-")[0]
            if owner.isdecimal() and (_has_ended(int(owner)) if process is None else int(owner) == process):
                scratch.unlink(missing_ok=True)


def write_together(files: Mapping[Path, bytes]) -> None:
    """No file takes its place until all are on the disk. The first, which may name the others, goes last."""
    for first in list(files)[:1]:
        remove_leftovers(first)
    with ExitStack() as waiting:
        for path, content in files.items():
            with waiting.enter_context(replacing(path)).open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """Turn the system's errors into one that names `path`."""
    try:
        yield
    except OSError as error:
        cause = error.strerror or error if path.parent.is_dir() else "its folder does not exist"
        raise WriteError(f"{path}: cannot be written: {cause}") from error


def _nameless_beside(path: Path) -> int | None:
    with suppress(OSError):
        if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir() and not path.is_dir():
            return os.open(path.parent, os.O_TMPFILE | os.O_RDWR, 0o666)
    return None


def _has_ended(process: int) -> bool:
    import psutil

    return process not in psutil.pids()


def _scratch_prefix() -> str:
    """Machines of a farm may share a folder, and their processes a number."""
    return f".tweenery-{zlib.crc32(platform.node().encode()):x}-"


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    scratch = path.with_name(f"{_scratch_prefix()}{os.getpid()}-{secrets.token_hex(4)}.part")
    scratch.touch(exist_ok=False)
    try:
        yield scratch
    finally:
        scratch.unlink(missing_ok=True)


def _back_up(path: Path) -> None:
    """By a second name where the disk allows it, which takes no time and no room."""
    with _scratch_beside(path) as copy:
        try:
            copy.unlink()
            copy.hardlink_to(path)
        except OSError:
            shutil.copy2(path, copy)
        copy.replace(path.with_name(path.name + ".bak"))


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network drives cannot open a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
