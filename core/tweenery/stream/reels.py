"""The shots that are ready to be shown. A thread decodes them and puts them together, ahead of time."""

from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from tweenery.errors import ReadError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.render.crowds.readying import ready_crowds
from tweenery.scene.project import Project
from tweenery.stream.assembling import Opened, assembled, best_of, dropped_from, opened
from tweenery.stream.cache import Cache
from tweenery.stream.fetching import Fetcher
from tweenery.stream.manifest import Entry, Kind, Manifest


@dataclass(frozen=True, eq=False)
class Reel:
    """One shot, as it will be from its start to its end."""

    project: Project
    """The film's outline, with this shot and the sounds that are heard in it."""
    evaluator: Evaluator
    dropped: tuple[str, ...]
    fault: str | None = None
    """Why it is empty, if it is."""


class Reels:
    def __init__(self, manifest: Manifest, fetcher: Fetcher, cache: Cache) -> None:
        self._manifest, self._fetcher, self._cache = manifest, fetcher, cache
        self._thread = ThreadPoolExecutor(1, "reels")
        self._assets: dict[str, Future[Opened | None]] = {}
        self._reels: dict[int, Future[Reel]] = {}
        self._drafts: dict[int, tuple[int, Future[Reel]]] = {}
        """Each with the number of its models."""

    def __contains__(self, index: int) -> bool:
        """Whether it is settled what a shot will have."""
        return index in self._reels

    def ready(self, index: int) -> Reel | None:
        return future.result() if (future := self._reels.get(index)) and future.done() else None

    def latest(self, index: int) -> Reel | None:
        """The shot if it is ready, or else a draft of it if that is."""
        draft = self._drafts[index][1] if index in self._drafts and index not in self else None
        return draft.result() if draft and draft.done() else self.ready(index)

    def draft(self, index: int, present: frozenset[str]) -> None:
        """Put a shot together before its time, whenever the models that have arrived have doubled in number.

        A draft is never shown. Drawn unseen, it has the renderer compile what the shot will need.
        """
        entries = self._manifest.shots[index].entries
        models = sum(entry.kind is Kind.MODEL for entry in best_of(entries, present))
        if entries[0].file in present and models >= max(2 * self._drafts.get(index, (0,))[0], 1):
            self._drafts = {index: (models, self._put_together(index, present))}

    def decode(self, index: int, present: frozenset[str]) -> dict[str, Future[Opened | None]]:
        """Begin on what has arrived for a shot."""
        entries = best_of(self._manifest.shots[index].entries, present)
        for entry in entries:
            if entry.file not in self._assets:
                self._assets[entry.file] = self._thread.submit(self._opened, entry)
        return {entry.file: self._assets[entry.file] for entry in entries}

    def settle(self, index: int, present: frozenset[str]) -> None:
        """What arrives from now on is not in it."""
        self._reels[index] = self._put_together(index, present)
        self._drafts.pop(index, None)

    def keep(self, shots: range, decoded: range) -> None:
        """Forget the other shots, and the assets that only those outside `decoded` use."""
        self._reels = {index: reel for index, reel in self._reels.items() if index in shots}
        used = {
            entry.file
            for shot in self._manifest.shots[decoded.start : decoded.stop]
            for entry in shot.entries
        }
        self._assets = {file: asset for file, asset in self._assets.items() if file in used}

    def forget_outdone(self, present: frozenset[str]) -> None:
        """Forget the shots that went without something which has arrived since."""
        for index in list(self._reels):
            possible = tuple(dropped_from(self._manifest.shots[index].entries, set(present)))
            if (reel := self.ready(index)) and reel.fault is None and reel.dropped != possible:
                del self._reels[index]

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _put_together(self, index: int, present: frozenset[str]) -> Future[Reel]:
        return self._thread.submit(self._made, index, self.decode(index, present))

    def _opened(self, entry: Entry) -> Opened | None:
        try:
            if (content := self._cache.get(entry)) is None:
                raise ReadError("it has gone from the cache")
            return opened(entry, content)
        except ReadError as error:
            self._fetcher.drop(entry, str(error))
            return None

    def _made(self, index: int, futures: dict[str, Future[Opened | None]]) -> Reel:
        """If its assets do not fit, it is shown without those that may be at fault."""
        manifest, entries = self._manifest, self._manifest.shots[index].entries
        assets = {file: asset for file, future in futures.items() if (asset := future.result()) is not None}
        heard = {
            file: asset
            for file, asset in assets.items()
            if manifest.entries[file].kind in (Kind.DESCRIPTION, Kind.SOUND)
        }
        fault = None if entries[0].file in assets else "its description cannot be had"
        for some in (assets, heard) if fault is None else ():
            try:
                project = assembled(manifest, index, some)
            except ReadError as error:
                fault = str(error)
                continue
            evaluator = Evaluator(ready_crowds(project), index)
            _ = evaluator.at(project.shots[index].start).throngs  # So that its kernels are loaded.
            return Reel(project, evaluator, tuple(dropped_from(entries, set(some))), fault)
        return Reel(
            manifest.outline, Evaluator(manifest.outline, index), tuple(dropped_from(entries, set())), fault
        )
