"""Playing a stream while it loads: when to start, what each shot has, and its pictures."""

import time as clock
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Any

from tweenery.render.renderer import Picture, Renderer
from tweenery.scene.project import frame_count
from tweenery.scene.sounds import Sound
from tweenery.scene.soundtrack import film_sounds
from tweenery.stream import schedule
from tweenery.stream.cache import Cache
from tweenery.stream.fetching import BACKOFF, Fetcher, Progress
from tweenery.stream.manifest import Entry, Manifest
from tweenery.stream.reels import Reel, Reels
from tweenery.stream.sources import PassingError, Source, read_manifest
from tweenery.video.film import Film, Filming, dissolved

_SAFETY = 0.85
"""The share of the measured rate that is counted on."""
_ASKING = 0.015
"""Seconds more for each file once the film plays: a request may have to wait for a picture to be drawn."""
_LEAST_MEASURED = 1.0
"""Seconds. A link's first bytes often come in a burst."""
_MANIFEST_TRIES = 4


class Phase(Enum):
    PRELOADING = auto()
    WAITING = auto()
    """For a shot's description, or for it to be put together."""
    READY = auto()
    """The picture at `time` can be drawn, and time may go on."""
    ENDED = auto()


@dataclass
class _Showing:
    late_ms: float = 0.0
    dropped: tuple[str, ...] = ()
    faults: dict[str, None] = field(default_factory=dict)


class Screening:
    """Its owner keeps the clock: it calls `advance` often, and draws while that says READY.

    Making one reads the manifest, which may take a while or raise a `ReadError`.
    """

    def __init__(self, source: Source, cache_folder: Path | None = None) -> None:
        self._opened_at = clock.monotonic()
        self.manifest = manifest = _manifest_of(source)
        self.outline, self.is_remote = manifest.outline, source.is_remote
        self.duration, self.length = self.outline.duration, frame_count(self.outline.duration, manifest.fps)
        self.time, self.phase = 0.0, Phase.PRELOADING
        self.wait: float | None = None
        """While preloading, the seconds that are left; None until that can be told."""
        self._cache = Cache(cache_folder if source.is_remote else None)
        self._fetcher = Fetcher(source, manifest, self._cache)
        self._reels = Reels(manifest, self._fetcher, self._cache)
        self.progress: Progress = self._fetcher.progress()
        self._deadlines = schedule.deadlines(manifest)
        self._is_forced, self._sought = False, 0.0
        self._preload_seconds: float | None = None
        self._films: dict[int, Film] = {}
        self._warmed: dict[int, Reel] = {}
        self._stalled_at: float | None = None
        self._stall = 0.0
        self._showings: dict[int, _Showing] = {}

    @property
    def shown(self) -> list[int]:
        """The shots in the picture: two during a dissolve."""
        return [index for index, _, _ in self.outline.shots_at(float(self.frame / self.manifest.fps))]

    @property
    def frame(self) -> int:
        return min(int(self.time * self.manifest.fps + 1e-6), self.length - 1)

    @property
    def dropped(self) -> list[str]:
        """The names of the assets that the picture goes without."""
        reels = filter(None, map(self._reels.ready, self.shown))
        return list(dict.fromkeys(name for reel in reels for name in reel.dropped))

    @property
    def is_fetching(self) -> bool:
        return any(entry.file not in self.progress.failed for _, entry in self._queue(0))

    def start_now(self) -> None:
        """End the preload. Shots go without whatever is late."""
        self._is_forced = True

    def seek(self, time: float) -> None:
        """To a shot that is not ready, it preloads again from there, and that shot's files come first."""
        self.time, self._stalled_at = min(max(time, 0.0), self.duration), None
        self._sought = self.time
        if self.phase is not Phase.PRELOADING and all(map(self._reels.ready, self.shown)):
            self._reels.forget_outdone(self.progress.present)
            self.phase = Phase.READY if all(map(self._reels.ready, self.shown)) else Phase.WAITING
            return
        self.phase, self._is_forced = Phase.PRELOADING, False
        self._reels.keep(range(0), range(self.shown[0], self.shown[-1] + 2))
        self._fetcher.aim(self.shown[0], afresh=True)

    def advance(self, seconds: float = 0.0) -> Phase:
        """Time moves only if it was READY. It stops at the start of a shot that is not."""
        self.progress = self._fetcher.progress()
        if self.phase is Phase.READY:
            self.time = min(max(self.time + seconds, 0.0), self.duration)
        shown = self.shown
        self._reels.decode(shown[0], self.progress.present)
        if self.phase is Phase.PRELOADING and not self._has_preloaded():
            return self.phase
        self._settle(shown)
        if all(map(self._reels.ready, shown)):
            self.phase = Phase.ENDED if self.time >= self.duration else Phase.READY
            if self._stalled_at is not None:
                self._stall, self._stalled_at = self._stall + clock.monotonic() - self._stalled_at, None
        else:
            if self.phase is Phase.READY:
                self._stalled_at = clock.monotonic()
            self.phase = Phase.WAITING
        return self.phase

    def picture(self, renderer: Renderer, filming: Filming) -> Picture:
        """At `time`. With everything loaded, it is what an export of the project gives."""
        began, pictures, weights = clock.monotonic(), [], []
        for index in self.shown:
            reel = self._reels.ready(index)
            assert reel is not None
            ((frame, view, weight),) = self._film(index, reel, filming).exposures(self.frame, index)
            pictures.append(renderer.draw(frame, view))
            weights.append(weight)
        picture = pictures[0] if weights == [1.0] else dissolved(pictures, weights, transparent=False)
        self._note(clock.monotonic() - began)
        return picture

    def warm(self, renderer: Renderer, filming: Filming) -> None:
        """Hand the renderer the next shot, or a draft of it, so that the cut costs no more than any frame."""
        index = self.shown[0] + 1
        if (reel := self._reels.latest(index)) and self._warmed.get(index % 2) is not reel:
            self._warmed[index % 2] = reel
            renderer.draw(*self._film(index, reel, filming).opening(index))

    def rest_after(self, drawing: float) -> float:
        """Seconds until the next picture, after one that took so long.

        Drawing holds Python's lock, so while files are wanted it leaves the fetcher a share of the time.
        """
        due = float((self.frame + 1) / self.manifest.fps) - self.time - drawing
        return max(due, min(drawing / 3, 0.05) if self.is_fetching else 0.0, 0.001)

    def sounds(self) -> list[Sound]:
        """In film time, those of the shots that are ready. It changes only when one more is."""
        found: dict[int, Sound] = {}
        for index in range(self.shown[0], len(self.manifest.shots)):
            if (reel := self._reels.ready(index)) is None:
                break
            for sound in film_sounds(reel.project):
                if index > self.shown[0] and sound.id not in found and sound in reel.project.sounds:
                    begins = self.outline.film_start(index)  # The film's own sound joins in with a shot.
                    sound = replace(sound, trim=(max(sound.trim[0], begins - sound.start), sound.trim[1]))
                found.setdefault(sound.id, sound)
        return list(found.values())

    def loaded(self) -> list[float]:
        """For each shot, the share of its bytes that is here."""
        present, begun, shares = self.progress.present, self.progress.begun, []
        for shot in self.manifest.shots:
            needed = [entry for entry in shot.entries if entry.stands_for not in present]
            here = sum(entry.size if entry.file in present else begun.get(entry.file, 0) for entry in needed)
            shares.append(here / sum(entry.size for entry in needed))
        return shares

    def faults(self) -> list[str]:
        """A sentence for each file that could not be had, and each shot that could not be put together."""
        entries = self.manifest.entries
        found = [
            f"the {entries[file].kind} {entries[file].name!r} is left out: {cause}"
            for file, cause in self.progress.failed.items()
        ]
        return found + [fault for showing in self._showings.values() for fault in showing.faults]

    def report(self) -> dict[str, Any]:
        """Of the shots that have been shown, as each first was."""
        shots = [
            {
                "name": self.manifest.shots[index].name,
                "late_ms": round(showing.late_ms, 1),
                "dropped": list(showing.dropped),
            }
            for index, showing in sorted(self._showings.items())
        ]
        return {"preload_s": round(self._preload_seconds or 0.0, 3), "shots": shots, "faults": self.faults()}

    def close(self) -> None:
        self._fetcher.close()
        self._reels.close()
        self._cache.trim()

    def _queue(self, first: int) -> Iterator[tuple[int, Entry]]:
        return schedule.queue(self.manifest, first, self.progress.present)

    def _has_preloaded(self) -> bool:
        progress, first = self.progress, self.shown[0]
        rate = progress.rate if progress.measured >= _LEAST_MEASURED else self.manifest.rate or progress.rate
        settled = progress.present.union(progress.failed)
        if next(schedule.queue(self.manifest, first, settled), None) is None:
            self.wait = 0.0
            return True
        if rate:
            self.wait = schedule.wait_from(
                self.manifest, first, self.time, _SAFETY * rate, progress.begun, settled, _ASKING
            )
        return self._is_forced or (self.wait == 0 and progress.measured >= _LEAST_MEASURED)

    def _settle(self, shown: list[int]) -> None:
        """The shots whose time has come; and the next, as soon as it has everything."""
        progress, shots = self.progress, self.manifest.shots
        due = max(bisect_right(self._deadlines, self.time) - 1, shown[-1])
        for index in range(shown[0], min(max(due, shown[-1] + 1) + 1, len(shots))):
            if index not in self._reels:
                self._reels.decode(index, progress.present)
                lacks = [
                    entry
                    for entry in shots[index].entries
                    if not {entry.file, entry.stands_for} & progress.present
                    and entry.file not in progress.failed
                ]
                if shots[index].entries[0] in lacks or (lacks and index > due):
                    self._reels.draft(index, progress.present)
                    break
                self._reels.settle(index, progress.present)
        first = next(index for index in count(shown[0]) if index not in self._reels)
        self._fetcher.aim(first)
        self._reels.keep(range(shown[0], first), range(shown[0], first + 1))
        self._films = {index: film for index, film in self._films.items() if index in self._reels}

    def _film(self, index: int, reel: Reel, filming: Filming) -> Film:
        film = self._films.get(index)
        if film is None or film.project is not reel.project or film.filming != filming:
            film = self._films[index] = Film(reel.project, filming, reel.evaluator)
        return film

    def _note(self, drawing: float) -> None:
        """A shot is as late as its first picture is, after the moment at which that was due."""
        is_first = self._preload_seconds is None
        if is_first:
            self._preload_seconds = clock.monotonic() - self._opened_at
        for index in self.shown:
            if index not in self._showings and (reel := self._reels.ready(index)) is not None:
                shot, due = self.manifest.shots[index], schedule.first_shown(self.manifest, index)
                late = self._stall + drawing + max(self.time - max(due, self._sought), 0)
                faults = (
                    {} if reel.fault is None else {f"shot {shot.name!r} is incomplete: {reel.fault}": None}
                )
                self._showings[index] = _Showing(0.0 if is_first else 1000 * late, reel.dropped, faults)
        self._stall = 0.0


def _manifest_of(source: Source) -> Manifest:
    for pause in BACKOFF[:_MANIFEST_TRIES]:
        try:
            return read_manifest(source)
        except PassingError:
            clock.sleep(pause)
    return read_manifest(source)
