"""When each file is fetched and when each shot needs it, for the player and the Stream panel alike."""

from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from tweenery.stream.manifest import Entry, Manifest
from tweenery.stream.waiting import Preload, preload

_LEAD = 0.4
"""Seconds before a shot first shows at which it is put together from what has arrived."""
_ASSEMBLY_RATE = 20e6
"""Unpacked bytes for each second more of that."""


class Forecast(NamedTuple):
    """With an entry for each shot. Every description is counted to the first."""

    sizes: list[int]
    """The bytes that are new."""
    loads: list[float]
    plays: list[float]
    preload: Preload


def queue(manifest: Manifest, first: int, present: Collection[str]) -> Iterator[tuple[int, Entry]]:
    """What is still to be fetched for the shots from `first` on, in order, each with its shot."""
    shots, seen = list(enumerate(manifest.shots))[first:], set(present)
    descriptions = ((first, shot.entries[0]) for _, shot in shots)
    for index, entry in (*descriptions, *((index, entry) for index, shot in shots for entry in shot.entries)):
        if entry.file not in seen and entry.stands_for not in seen:
            seen.add(entry.file)
            yield index, entry


def first_shown(manifest: Manifest, index: int) -> float:
    """The film time at which a shot comes into the picture. In a dissolve, that is before its start."""
    outline = manifest.outline
    return outline.film_start(index) + min(outline.ramps(index)[0].gone - manifest.shots[index].start, 0)


def deadlines(manifest: Manifest) -> list[float]:
    """The film times at which the shots are put together. They rise."""
    found = []
    for index, shot in enumerate(manifest.shots):
        lead = _LEAD + sum(entry.unpacked for entry in shot.entries) / _ASSEMBLY_RATE
        found.append(first_shown(manifest, index) - lead)
    return list(accumulate(reversed(found), min))[::-1]


def forecast(manifest: Manifest, rate: float) -> Forecast:
    """By the shots' own lengths, for a viewer who has nothing yet."""
    sizes = _sizes(manifest, 0, {}, ())
    loads, plays = [size / rate for size in sizes], [shot.end - shot.start for shot in manifest.shots]
    return Forecast(sizes, loads, plays, preload(loads, plays))


def wait_from(
    manifest: Manifest,
    first: int,
    time: float,
    rate: float,
    begun: dict[str, int],
    present: Collection[str],
    asking: float = 0.0,
) -> float:
    """Seconds until playing from a time in shot `first` would drop nothing.

    `begun` has bytes by file, and `asking` is the seconds that each file costs besides its bytes.
    """
    times = [time, *(max(deadline, time) for deadline in deadlines(manifest)[first + 1 :])]
    plays = [*(later - earlier for earlier, later in pairwise(times)), 0.0]
    loads = [size / rate for size in _sizes(manifest, first, begun, present)]
    for index, _ in queue(manifest, first, present):
        loads[index - first] += asking * (index > first)  # The first shot's come before anything is drawn.
    return preload(loads, plays).stall_free


def arrivals(manifest: Manifest, rate: float, wait: float) -> list[set[str]]:
    """For each shot, the files that a viewer has in time for it, who starts after `wait` seconds."""
    present, clock, found, fetched = set[str](), 0.0, [], dict[str, float]()
    for index, deadline in enumerate(deadlines(manifest)):
        due = wait + (max(deadline, 0.0) if index else 0.0)
        for _, entry in queue(manifest, index, present):
            done = clock + (entry.size - fetched.get(entry.file, 0)) / rate
            if done > due + 1e-9 and manifest.shots[index].entries[0].file in present:
                fetched[entry.file] = fetched.get(entry.file, 0) + max(due - clock, 0) * rate
                clock = max(clock, due)
                break
            wait, due, clock = wait + max(done - due, 0), max(due, done), done  # A description is waited for.
            present.add(entry.file)
        found.append(set(present))
    return found


def _sizes(manifest: Manifest, first: int, begun: dict[str, int], present: Collection[str]) -> list[int]:
    sizes = [0] * (len(manifest.shots) - first)
    for index, entry in queue(manifest, first, present):
        # A file whose last byte has come is still to be checked and stored.
        sizes[index - first] += max(entry.size - begun.get(entry.file, 0), 1)
    return sizes
