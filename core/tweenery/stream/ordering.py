"""How the order of shots changes the preload. An order lists the shots' indices as they are to play."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweenery.stream.manifest import Manifest
from tweenery.stream.schedule import forecast
from tweenery.values import Floats

MOST_EXACT = 14
"""Shots up to which the best order is certain. Each one more doubles the work."""
_OPENINGS = 8
"""Beyond that, how many of the lightest shots are tried as the first."""
_ROUNDING = 1e-9


def reordered(manifest: Manifest, order: Sequence[int]) -> Manifest:
    """Each shot keeps its files, although a sound across the film may then be heard in other shots."""
    return replace(manifest, shots=tuple(manifest.shots[index] for index in order))


def best_order(manifest: Manifest, rate: float) -> tuple[int, ...]:
    """That with the shortest `stall_free` preload. The present order wins a tie.

    That preload is the most by which loading some opening shots outlasts playing all but the last of them.
    """
    uses, loads = _shared_loads(manifest, rate)
    plays = np.array([shot.end - shot.start for shot in manifest.shots])
    if len(plays) <= MOST_EXACT:
        found = [_exact(uses, loads, plays)]
    else:
        found = [
            _greedy(first, uses, loads, plays) for first in np.argsort(uses @ loads)[:_OPENINGS].tolist()
        ]

    def wait(order: tuple[int, ...]) -> float:
        return round(forecast(reordered(manifest, order), rate).preload.stall_free, 6)

    return min([tuple(range(len(plays))), *found], key=wait)


def _shared_loads(manifest: Manifest, rate: float) -> tuple[Floats, Floats]:
    """Files in groups that the same shots use: (shots, groups) of 0 and 1, and each group's seconds."""
    users, sizes = defaultdict[str, set[int]](set), Counter[frozenset[int]]()
    for index, shot in enumerate(manifest.shots):
        for entry in shot.entries:
            users[entry.file].add(index)
    for shot in manifest.shots:  # Whichever shot is first loads every description.
        users[shot.entries[0].file] = set(range(len(manifest.shots)))
    for file, shots in users.items():
        sizes[frozenset(shots)] += manifest.entries[file].size
    uses = [[index in shots for shots in sizes] for index in range(len(manifest.shots))]
    return np.array(uses, float), np.array(list(sizes.values())) / rate


def _exact(uses: Floats, loads: Floats, plays: Floats) -> tuple[int, ...]:
    """What is left to wait depends only on which shots have played, and that set is the bits of a number."""
    count = len(plays)
    bits, sets = 1 << np.arange(count), np.arange(1 << count)
    members, loaded = sets[:, None] & bits > 0, np.zeros(len(sets))
    for users, load in zip((uses.T @ bits).astype(int), loads, strict=True):
        loaded += load * (sets & users > 0)
    further = sets[:, None] | bits
    lags = np.where(members, np.inf, loaded[further] - (members @ plays)[:, None])
    least, sizes = np.zeros(len(sets)), members.sum(axis=1)
    for size in reversed(range(count)):
        some = sizes == size
        least[some] = np.maximum(lags[some], least[further[some]]).min(axis=1)
    order, played = [], 0
    for _ in range(count):
        will_do = np.maximum(lags[played], least[further[played]]) <= least[0] + _ROUNDING
        order.append(shot := int(will_do.argmax()))
        played |= 1 << shot
    return tuple(order)


def _greedy(first: int, uses: Floats, loads: Floats, plays: Floats) -> tuple[int, ...]:
    """Next comes the shot that gains most time and adds no wait, or else the one that loads soonest."""
    order, left, in_hand, shot = [], np.ones(len(plays), bool), 0.0, first
    while left.any():
        order.append(shot)
        in_hand = max(in_hand - uses[shot] @ loads, 0.0) + plays[shot]
        left[shot], loads = False, loads * (1 - uses[shot])
        needs = np.where(left, uses @ loads, np.inf)
        gains = np.where(needs <= in_hand, plays - needs, -np.inf)
        shot = int(gains.argmax() if np.isfinite(gains).any() else needs.argmin())
    return tuple(order)
