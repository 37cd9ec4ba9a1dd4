"""The list of a stream's files, shot by shot and in the order to fetch them.

It names a file only by the hash of its content, so it cannot point anywhere else.
"""

import json
import math
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from fractions import Fraction
from functools import cached_property
from typing import Any

import cattrs

from tweenery.errors import ReadError
from tweenery.scene.checks import HIGHEST_RATE, LARGEST_PICTURE
from tweenery.scene.cuts import CUT, Transition
from tweenery.scene.project import Project

NAME = "manifest.json"
VERSION = 1
MOST_BYTES = 16 << 20
"""Of a manifest."""
LARGEST_ASSET = 1 << 30
"""Bytes, packed or not."""
SUFFIX = ".xz"

FORMAT = "tweenery-stream"
_HASH = re.compile("[0-9a-f]{64}")
_LONGEST_SHOT = 1e7


class Kind(StrEnum):
    DESCRIPTION = "description"
    SOUND = "sound"
    MODEL = "model"
    ACTION = "action"
    IMAGE = "image"


@dataclass(frozen=True)
class Entry:
    file: str
    """The SHA-256 of the file, which is also its name."""
    kind: Kind
    name: str
    size: int
    unpacked: int
    stands_for: str | None = None
    """For a coarse version, the file of the full one."""


@dataclass(frozen=True)
class ListedShot:
    name: str
    start: float
    end: float
    entries: tuple[Entry, ...]
    """All that it uses, whether or not an earlier shot does, by precedence. Its description is the first."""
    transition: Transition = CUT


@dataclass(frozen=True)
class Manifest:
    title: str
    fps: Fraction
    size: tuple[int, int]
    shots: tuple[ListedShot, ...]
    ending: Transition = CUT
    rate: float | None = None
    """Bytes a second that it was published for: a first guess, until the real rate is known."""

    @cached_property
    def outline(self) -> Project:
        """The film's timing: its shots, with nothing in them."""
        empty = Project.empty()
        shots = tuple(
            replace(
                empty.shots[0], name=shot.name, start=shot.start, end=shot.end, transition=shot.transition
            )
            for shot in self.shots
        )
        return replace(empty, shots=shots, fps=self.fps, size=self.size, ending=self.ending)

    @cached_property
    def entries(self) -> dict[str, Entry]:
        """By file."""
        return {entry.file: entry for shot in reversed(self.shots) for entry in shot.entries}


def encoded(manifest: Manifest) -> bytes:
    body = {"format": FORMAT, "version": VERSION, **_converter().unstructure(manifest)}
    return json.dumps(body, separators=(",", ":")).encode()


def decoded(content: bytes) -> Manifest:
    """A `ReadError` gives the cause."""
    try:
        body: Any = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise ReadError(f"{NAME} is damaged, or not that of a stream: {error}") from error
    if not isinstance(body, dict) or body.get("format") != FORMAT:
        raise ReadError(f"{NAME} does not describe a Tweenery stream")
    if body.get("version") != VERSION:
        raise ReadError(
            f"it is in stream version {body.get('version')!r:.20}; this Tweenery reads version {VERSION}"
        )
    try:
        manifest = _converter().structure(body, Manifest)
    except cattrs.BaseValidationError as error:
        raise ReadError(f"{NAME} is damaged: {cattrs.transform_error(error, 'stream')[0]}") from error
    if (fault := _fault(manifest)) is not None:
        raise ReadError(f"{NAME} is damaged: {fault}")
    return manifest


def _converter() -> cattrs.Converter:
    converter = cattrs.Converter(omit_if_default=True)
    converter.register_unstructure_hook(Fraction, lambda rate: [rate.numerator, rate.denominator])
    converter.register_structure_hook(Fraction, lambda pair, _: Fraction(int(pair[0]), int(pair[1])))
    return converter


def _fault(manifest: Manifest) -> str | None:
    if not manifest.shots:
        return "it has no shot"
    if not 0 < manifest.fps <= HIGHEST_RATE or not all(0 < side <= LARGEST_PICTURE for side in manifest.size):
        return "its frame rate or its size is out of range"
    transitions = manifest.ending, *(shot.transition for shot in manifest.shots)
    if not all(
        0 <= number < math.inf for number in (manifest.rate or 0, *(each.duration for each in transitions))
    ):
        return "its rate or a transition is out of range"
    for shot in manifest.shots:
        if not -_LONGEST_SHOT < shot.start < shot.end < _LONGEST_SHOT:
            return f"shot {shot.name!r:.60} does not end after it starts"
        if not shot.entries or shot.entries[0].kind is not Kind.DESCRIPTION:
            return f"shot {shot.name!r:.60} has no description"
        for entry in shot.entries:
            if not _HASH.fullmatch(entry.file):
                return f"{entry.file!r:.60} is not the hash of a file"
            if not (0 < entry.size <= LARGEST_ASSET and 0 < entry.unpacked <= LARGEST_ASSET):
                return f"{entry.name!r:.60} is not from 1 byte to {LARGEST_ASSET >> 30} GiB"
            if (known := manifest.entries[entry.file]).size != entry.size or known.kind is not entry.kind:
                return f"{entry.name!r:.60} is listed in two ways"
    return None
