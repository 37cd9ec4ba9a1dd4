"""Numbered PNG pictures.

Each carries a stamp of the project and the settings that it was drawn from. That is all the state there
is, so an export can resume, and several can share a folder without a lock.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path

from PIL import Image, PngImagePlugin

from tweenery.atomic import replacing_unseen, write_errors
from tweenery.errors import WriteError
from tweenery.formats.project_codec import encode
from tweenery.render.renderer import Picture
from tweenery.video.film import Film
from tweenery.video.sinks import Sink

_NUMBER = re.compile(r"#+(?=[^#]*$)")
_STAMP = "Tweenery stamp"
_WAITING = ".new"
_END = b"IEND\xae\x42\x60\x82"


def is_numbered(path: Path) -> bool:
    return _NUMBER.search(path.name) is not None


def numbered(path: Path, frame: int) -> Path:
    return path.with_name(_NUMBER.sub(lambda marks: f"{frame:0{len(marks[0])}}", path.name))


def numbers_present(path: Path, ending: str = "") -> list[int]:
    """Of the sequence's files that exist, with `ending` added to their names. They rise."""
    before, after = _NUMBER.split(path.name + ending)
    pattern = re.compile(f"{re.escape(before)}(-?[0-9]+){re.escape(after)}")
    with write_errors(path):
        matches = filter(None, (pattern.fullmatch(file.name) for file in path.parent.iterdir()))
        return sorted(
            int(found[1]) for found in matches if found[0] == numbered(path, int(found[1])).name + ending
        )


@contextmanager
def still_sink(path: Path, transparent: bool) -> Iterator[Sink]:
    with replacing_unseen(path) as scratch:
        yield lambda _, picture: _save(scratch, picture, transparent)


class PictureSequence:
    """Beside pictures of another version, new ones wait as `name.0001.png.new` until all are there."""

    def __init__(self, path: Path, film: Film, renderer: str | None, numbers: range) -> None:
        self._path, self._numbers, self._transparent = path, numbers, film.filming.transparent
        self._stamp = _stamp(film, renderer)
        # Waiting ones are listed first, since another export may be moving them into place.
        kept = {number for number in numbers_present(path, _WAITING) if self._is_ours(self._waiting(number))}
        present = numbers_present(path)
        for file in (numbered(path, number) for number in present if number in numbers):
            if file.is_dir():
                raise WriteError(f"{file}: cannot be written: it is a folder")
        ours = {number for number in present if self._is_ours(numbered(path, number))}
        self._waits = len(ours) < len(present)
        kept |= ours
        self.missing: Sequence[int] = (
            [number for number in numbers if number not in kept] if kept else numbers
        )

    @contextmanager
    def sink(self, notes: list[str]) -> Iterator[Sink]:
        """For the `missing` frames."""
        yield self._write
        for number in numbers_present(self._path, _WAITING):
            if number in self._numbers:
                self._put_in_place(number)
        if kept := len(self._numbers) - len(self.missing):
            notes.append(f"{kept} of the {len(self._numbers)} pictures were there already, and are kept")
        others = (
            numbered(self._path, number)
            for number in numbers_present(self._path)
            if number not in self._numbers
        )
        if foreign := [file.name for file in others if not self._is_ours(file)]:
            which = (
                f"{foreign[0]} is"
                if len(foreign) == 1
                else f"{len(foreign)} pictures, from {foreign[0]} on, are"
            )
            notes.append(f"{which} left from another version of the project or of the settings")

    def _write(self, number: int, picture: Picture) -> None:
        with replacing_unseen(
            self._waiting(number) if self._waits else numbered(self._path, number)
        ) as scratch:
            _save(scratch, picture, self._transparent, self._stamp)

    def _put_in_place(self, number: int) -> None:
        waiting, target = self._waiting(number), numbered(self._path, number)
        # An export of the same frames may have moved it meanwhile.
        with write_errors(target), suppress(FileNotFoundError):
            if self._is_ours(waiting):
                waiting.replace(target)
            elif self._is_ours(target):
                waiting.unlink()

    def _waiting(self, number: int) -> Path:
        return self._path.with_name(numbered(self._path, number).name + _WAITING)

    def _is_ours(self, path: Path) -> bool:
        """A copy that was cut off has the stamp, but not the end."""
        try:
            with path.open("rb") as file:
                stamp = PngImagePlugin.PngImageFile(file).info.get(_STAMP)
                file.seek(-len(_END), 2)
                return bool(stamp == self._stamp and file.read() == _END)
        except (OSError, SyntaxError, ValueError):  # Pillow's for what is no PNG, or a damaged one.
            return False


def _stamp(film: Film, renderer: str | None) -> str:
    """The description of a project names its blobs by their hashes, so it stands for them too."""
    filming = replace(film.filming, size=film.size, fps=film.fps)
    facts = version("tweenery"), encode(film.project)[0], repr(filming), renderer
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def _save(path: Path, picture: Picture, transparent: bool, stamp: str = "") -> None:
    chunks = PngImagePlugin.PngInfo()
    chunks.add(b"sRGB", b"\0")
    if stamp:
        chunks.add_text(_STAMP, stamp)
    image = Image.fromarray(picture)
    (image if transparent else image.convert("RGB")).save(path, "PNG", compress_level=3, pnginfo=chunks)
