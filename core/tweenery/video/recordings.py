"""Decoded recordings. They lie in one scratch file, so memory does not grow with their length or number."""

import math
import tempfile
import threading
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import BinaryIO

import numpy as np

from tweenery.errors import WriteError
from tweenery.formats.audio import stereo_blocks
from tweenery.scene.sounds import Audio
from tweenery.values import Floats

RATE = 48_000
"""Samples a second, of all sound that is mixed. Samples are float32 of shape (count, 2), from -1 to 1."""
PEAK_RATE = 400
"""Peaks a second, in a waveform."""

_PAGE = RATE // 4
"""The samples that are stored together."""
_SAMPLE_BYTES = 8


def silence(count: int) -> Floats:
    return np.zeros((count, 2), np.float32)


@dataclass
class _Recording:
    pending: Iterator[tuple[int, Floats]] | None
    """Decodes and stores the next page, and gives its place and its peaks. An error ends it."""
    places: list[int] = field(default_factory=list)
    """Of its pages in the scratch file, in bytes."""
    peaks: list[Floats] = field(default_factory=list)


class Recordings:
    """One thread may decode and forget while others read.

    Each is decoded once, from its beginning: few formats can be entered at an exact sample.
    """

    def __init__(self) -> None:
        self._recordings: dict[Audio, _Recording] = {}
        self._free: list[int] = []
        self._lock = threading.Lock()

    def decode(self, audio: Audio, until: float = math.inf) -> bool:
        """At least as far as sample `until`. Return whether there is more."""
        if (recording := self._recordings.get(audio)) is None:
            pending = ((self._store(page), _peaks(page)) for page in _pages(audio))
            recording = self._recordings[audio] = _Recording(pending)
        while recording.pending is not None and len(recording.places) * _PAGE < until:
            if (page := next(recording.pending, None)) is None:
                recording.pending = None
            else:
                recording.places.append(page[0])
                recording.peaks.append(page[1])
        return recording.pending is not None

    def read(self, audio: Audio, first: int, count: int) -> Floats:
        """What has not been decoded is silent."""
        samples = silence(count)
        with self._lock:
            places = recording.places if (recording := self._recordings.get(audio)) else []
            for page in range(max(first // _PAGE, 0), min(math.ceil((first + count) / _PAGE), len(places))):
                begin, end = max(first, page * _PAGE), min(first + count, (page + 1) * _PAGE)
                self._scratch.seek(places[page] + begin % _PAGE * _SAMPLE_BYTES)
                stored = np.frombuffer(self._scratch.read((end - begin) * _SAMPLE_BYTES), np.float32)
                samples[begin - first : end - first] = stored.reshape(-1, 2)
        return samples

    def peaks(self, audio: Audio) -> Floats:
        """The greatest amplitude in each stretch of 1 / `PEAK_RATE` seconds that has been decoded."""
        recording = self._recordings.get(audio)
        return np.concatenate([np.empty(0, np.float32), *(recording.peaks if recording else ())])

    def keep_only(self, audios: Collection[Audio]) -> None:
        """The room that the others took is used again."""
        with self._lock:
            for audio in [audio for audio in self._recordings if audio not in audios]:
                self._free += self._recordings.pop(audio).places

    def close(self) -> None:
        with self._lock:
            self._recordings, self._free = {}, []
            if (scratch := self.__dict__.pop("_scratch", None)) is not None:
                scratch.close()

    @cached_property
    def _scratch(self) -> BinaryIO:
        return tempfile.TemporaryFile(buffering=0, prefix="tweenery-sound-")

    def _store(self, page: Floats) -> int:
        with self._lock:
            try:
                place = self._scratch.seek(self._free.pop()) if self._free else self._scratch.seek(0, 2)
                rest = page.tobytes()
                while rest:
                    rest = rest[self._scratch.write(rest) :]
            except OSError as error:
                cause = error.strerror or error
                raise WriteError(f"decoded sound cannot be kept in the temporary folder: {cause}") from error
        return place


def _peaks(page: Floats) -> Floats:
    peaks: Floats = np.abs(page).reshape(-1, 2 * RATE // PEAK_RATE).max(axis=1)
    return peaks


def _pages(audio: Audio) -> Iterator[Floats]:
    """The last is filled up with silence."""
    page, filled = silence(_PAGE), 0
    for block in stereo_blocks(audio, RATE):
        while len(block):
            taken, block = block[: _PAGE - filled], block[_PAGE - filled :]
            page[filled : filled + len(taken)] = taken
            if not (filled := (filled + len(taken)) % _PAGE):
                yield page
                page = silence(_PAGE)
    if filled:
        yield page
