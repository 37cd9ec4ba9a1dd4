"""The files that a model refers to: buffers, material libraries and pictures."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from tweenery.errors import SceneError
from tweenery.formats.reading import Warnings, quoted
from tweenery.scene.material import Image

_PICTURE_FOLDERS = ("textures", "texture", "images", "maps")
_DEEPEST_TAIL = 8
"""The most folders of another machine's path that are looked for below the model's own."""


def find(folder: Path, reference: str) -> Path | None:
    """The regular file that a model in `folder` means by a path or URI. The network is never used.

    A reference that leads nowhere was usually written on another machine. Then ever shorter tails of
    it are tried below `folder`, in any letter case.
    """
    spellings = dict.fromkeys((unquote(reference), reference, unquote(reference, "cp1252")))
    paths = [re.sub("^file:(//)?", "", spelling.strip().replace("\\", "/")) for spelling in spellings]
    for path in paths:
        # On Windows, merely asking about //host/share contacts that host.
        if not path.startswith("//") and _is_file(folder / path):
            return folder / path
    for path in paths:
        for parts in _tails(path):
            if (found := _in_any_case(folder, parts)) is not None:
                return found
    return None


class Pictures:
    """Makes one `Image` of each picture, and a warning of each that is missing or damaged."""

    def __init__(self, warnings: Warnings) -> None:
        self._warnings = warnings
        self._by_content: dict[bytes, Image | None] = {}

    def from_file(self, folder: Path, reference: str) -> Image | None:
        if (path := find(folder, reference)) is None:
            self._warnings.add("Textures that were not found are left out", quoted(reference))
            return None
        try:
            return self.from_bytes(path.name, path.read_bytes())
        except OSError as error:
            self.leave_out(path.name, error.strerror or str(error))
            return None

    def from_bytes(self, name: str, content: bytes) -> Image | None:
        if content not in self._by_content:
            image = Image(name, content)
            try:
                image.decoded()
                self._by_content[content] = image
            except SceneError as error:
                self._by_content[content] = None
                self.leave_out(name, str(error))
        return self._by_content[content]

    def leave_out(self, name: str, cause: str) -> None:
        self._warnings.add(f"The texture {quoted(name)} is left out: {cause}")


def _tails(path: str) -> Iterator[list[str]]:
    parts = [part for part in path.split("/") if part not in ("", ".")][-_DEEPEST_TAIL:]
    yield from (parts[start:] for start in range(len(parts)))
    yield from ([name, *parts[-1:]] for name in _PICTURE_FOLDERS)


def _in_any_case(folder: Path, parts: list[str]) -> Path | None:
    found = folder
    for part in parts:
        try:
            names = ["..", *sorted(entry.name for entry in found.iterdir())]
        except OSError:
            return None
        match = part if part in names else next((n for n in names if _folded(n) == _folded(part)), None)
        if match is None:
            return None
        found /= match
    return found if _is_file(found) else None


def _folded(name: str) -> str:
    """macOS stores accents as separate characters, where other systems join them to their letters."""
    return unicodedata.normalize("NFD", name).casefold()


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):  # A name that is too long, or holds what no name can.
        return False
