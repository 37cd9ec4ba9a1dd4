"""Writing a stream into a folder, so that the folder holds a whole stream at every moment."""

import re
from contextlib import suppress
from pathlib import Path

from tweenery.atomic import replacing, write_errors
from tweenery.errors import ReadError, WriteError
from tweenery.stream import manifest as manifests
from tweenery.stream.planning import Plan
from tweenery.values import Progress

_OWN_FILE = re.compile(rf"[0-9a-f]{{64}}{re.escape(manifests.SUFFIX)}")


def publish(plan: Plan, folder: Path, progress: Progress = lambda share: None) -> None:
    """The manifest changes last. The files of the version before stay, for whoever is watching that."""
    earlier, is_new, added = _earlier_files(folder), not folder.exists(), []
    try:
        with write_errors(folder):
            folder.mkdir(exist_ok=True)
        for number, (file, content) in enumerate(plan.files.items()):
            progress(number / len(plan.files))
            if not _holds(path := folder / (file + manifests.SUFFIX), content):
                added += [path] * (file not in earlier)
                _write(path, content)
        progress(1.0)
        _write(folder / manifests.NAME, manifests.encoded(plan.manifest))
    except BaseException:
        with suppress(OSError):
            for path in added:
                path.unlink(missing_ok=True)
            if is_new:
                folder.rmdir()
        raise
    with suppress(OSError):
        for path in folder.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path.stem not in earlier and path.stem not in plan.files:
                path.unlink()


def title_in(folder: Path) -> str | None:
    """Of the stream that publishing there would replace."""
    try:
        return manifests.decoded((folder / manifests.NAME).read_bytes()).title
    except (OSError, ValueError, ReadError):
        return None


def _earlier_files(folder: Path) -> set[str]:
    """A manifest of another program's is never replaced."""
    if folder.exists() and not folder.is_dir():
        raise WriteError(f"{folder}: cannot be published to: it is not a folder")
    if not (path := folder / manifests.NAME).exists():
        return set()
    with write_errors(path):
        content = path.read_bytes()
    try:
        return set(manifests.decoded(content).entries)
    except ReadError as error:
        if manifests.FORMAT.encode() in content[:100] or not content:
            return set()
        raise WriteError(f"{folder}: cannot be published to: {error}. Choose another folder") from error


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size == len(content) and path.read_bytes() == content
    except OSError:
        return False


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
