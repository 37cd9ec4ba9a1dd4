"""What every reader gives back, and what it works with: warnings, and the wording of messages."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tweenery.errors import ReadError
from tweenery.scene.project import Project

STUDIO_BESIDE_LIGHTS = 0.4
"""The strength of the studio light in a file that has lights of its own."""

_MOST_LISTED = 5
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Opened:
    project: Project
    warnings: tuple[str, ...] = ()
    """What was left out or repaired, a sentence each."""


class Warnings:
    """Gathers warnings by cause, so that a fault repeated in a thousand places is one sentence."""

    def __init__(self) -> None:
        self._places: dict[str, dict[str, None]] = {}

    def add(self, cause: str, place: str | None = None) -> None:
        """`cause` is a sentence without its full stop. The places that share it are listed after it."""
        places = self._places.setdefault(cause, {})
        if place is not None:
            places[place] = None

    def sentences(self) -> tuple[str, ...]:
        return tuple(
            f"{cause}: {listed(places)}." if places else f"{cause}." for cause, places in self._places.items()
        )


@contextmanager
def collector_paused() -> Iterator[None]:
    """For making many objects that all stay alive, which the cycle collector would search in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def content_within(path: Path, limit: int) -> bytes:
    """A file's bytes, unless it has more than `limit`."""
    if (size := path.stat().st_size) > limit:
        most = f"{limit / 2**30:g} GiB" if limit >= 2**30 else f"{limit / 2**20:g} MiB"
        raise ReadError(f"it has {size:,} bytes, and the limit for its format is {most}")
    return path.read_bytes()


def listed(names: Iterable[str]) -> str:
    """The first few names, and how many more there are."""
    every = list(names)
    more = len(every) - _MOST_LISTED
    return ", ".join(every[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def quoted(found: object) -> str:
    """Something from a file, short and printable enough for a message."""
    text = repr(found)
    return text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3] + "..."
