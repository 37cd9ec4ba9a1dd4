"""From curves on the file's numbers to tracks on our properties."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Interpolation
from tweenery.formats import baking
from tweenery.formats.collada.channels import Curves
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import LARGEST_NUMBER, Element
from tweenery.formats.reading import quoted
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import Tracks
from tweenery.values import Floats, same

OwnTracks = dict[tuple[str, int], Track]
"""By property and component."""

_BYTES_A_TRACK, _BYTES_A_SAMPLE = 256, 64


@dataclass(frozen=True, eq=False)
class Setting:
    """Some numbers in the file, or what stands for them where they are left out."""

    element: Element | None
    rest: Floats

    @classmethod
    def of(cls, element: Element | None, default: float) -> "Setting":
        """One number."""
        return cls(element, element.finite(1)) if element and element.text else cls(None, np.array([default]))

    @property
    def value(self) -> float:
        return float(self.rest[0])

    def tracks(self, curves: Curves) -> dict[int, Track]:
        found = curves.get(self.element, {}) if self.element else {}
        return {index: track for index, track in found.items() if index < len(self.rest)}

    def sampled(self, curves: Curves, times: Floats) -> Floats:
        """(times, numbers)."""
        values = np.tile(self.rest, (len(times), 1))
        for index, track in self.tracks(curves).items():
            values[:, index] = (track.values if same(track.times, times) else track.sample(times))[:, 0]
        return values


class Oven:
    """Decides where to sample what cannot keep its keys, and reports that it could not."""

    def __init__(self, document: Document, rate: float) -> None:
        self.document, self._rate = document, rate

    def times(self, tracks: Sequence[Track], user: Element) -> Floats:
        jumps = [track.times[1:][track.interpolations[:-1] == Interpolation.STEP] for track in tracks]
        times = baking.sample_times((track.times for track in tracks), self._rate, np.concatenate(jumps))
        self.document.reserve(_BYTES_A_SAMPLE * len(times), user)
        return times

    def report(self, user: Element) -> None:
        """By the name of the node, camera, light or effect that the element is or belongs to."""
        while user.tag != "node" and not user.get("id") and user.parent:
            user = user.parent
        cause = "Animation that our keys cannot hold as it is was baked and reduced"
        self.document.warnings.add(cause, quoted(user.name))


class Driver(Protocol):
    @property
    def settings(self) -> Sequence[Setting]:
        """What it depends on."""

    def tracks(self, curves: Curves, oven: Oven) -> OwnTracks: ...


@dataclass(frozen=True, eq=False)
class Copy:
    """A property whose components are some of a setting's numbers."""

    name: str
    setting: Setting
    places: Sequence[int]

    @property
    def settings(self) -> Sequence[Setting]:
        return (self.setting,)

    def tracks(self, curves: Curves, oven: Oven) -> OwnTracks:
        found = self.setting.tracks(curves)
        parts = {component: found[place] for component, place in enumerate(self.places) if place in found}
        return gathered(self.name, parts, len(self.places))


@dataclass(frozen=True, eq=False)
class Formula:
    """A property that is worked out from settings. A component in proportion to one curve keeps its keys."""

    name: str
    settings: Sequence[Setting]
    function: Callable[..., Floats]
    """From (times, numbers) for each setting to (times, components)."""

    @property
    def rest(self) -> tuple[float, ...]:
        return tuple(self._applied(setting.rest[None] for setting in self.settings)[0].tolist())

    def tracks(self, curves: Curves, oven: Oven) -> OwnTracks:
        given = [track for setting in self.settings for track in setting.tracks(curves).values()]
        user = next(setting.element for setting in self.settings if setting.element)
        if not given:
            return {}
        times = oven.times(given, user)
        results = self._applied(setting.sampled(curves, times) for setting in self.settings)
        parts = {}
        for component, (result, rest) in enumerate(zip(results.T, self.rest, strict=True)):
            if (result == rest).all():
                continue
            if (track := next(filter(None, (_in_proportion(t, times, result) for t in given)), None)) is None:
                track = behaving_like(baking.baked_values(times, result[:, None]), given)
                oven.report(user)
            parts[component] = track
        return gathered(self.name, parts, results.shape[1])

    def _applied(self, values: Iterable[Floats]) -> Floats:
        return np.nan_to_num(self.function(*values)).clip(-LARGEST_NUMBER, LARGEST_NUMBER)


class Drivers:
    """Everything in the project that can follow a curve. One driver may serve many instances."""

    def __init__(self, oven: Oven) -> None:
        self._oven = oven
        self._targets: dict[Driver, list[int]] = {}
        self._by_element: dict[Element | None, list[Driver]] = defaultdict(list)

    def __contains__(self, element: Element) -> bool:
        return element in self._by_element

    def add(self, target: int, drivers: Iterable[Driver]) -> None:
        for driver in drivers:
            if driver not in self._targets:
                self._targets[driver] = []
                for setting in driver.settings:
                    self._by_element[setting.element].append(driver)
            self._targets[driver].append(target)

    def tracks(self, curves: Curves) -> Tracks:
        moved = {driver: element for element in curves for driver in self._by_element.get(element, ())}
        tracks: dict[tuple[int, str, int], Track] = {}
        for driver, element in moved.items():
            own, targets = driver.tracks(curves, self._oven), self._targets[driver]
            size = sum(_BYTES_A_TRACK * len(targets) + track.values.nbytes for track in own.values())
            self._oven.document.reserve(size, element)
            tracks |= {(target, *key): track for target in targets for key, track in own.items()}
        return tracks


def gathered(name: str, parts: Mapping[int, Track], width: int) -> OwnTracks:
    """A property's component tracks; as one, if it has them all and they differ only in their values."""
    if len(parts) < width or not all(_are_alike(parts[0], track) for track in parts.values()):
        return {(name, component): track for component, track in parts.items()}
    ordered = [parts[component] for component in range(width)]
    slopes = None if parts[0].slopes is None else np.dstack([track.column("slopes") for track in ordered])
    return {(name, WHOLE): replace(parts[0], values=np.hstack([t.values for t in ordered]), slopes=slopes)}


def mapped(track: Track, factor: float, offset: float = 0.0) -> Track:
    slopes = None if track.slopes is None else track.slopes * factor
    return replace(track, values=track.values * factor + offset, slopes=slopes)


def behaving_like(track: Track, origins: Sequence[Track]) -> Track:
    """Going on beyond its keys as the curves that it was made from do, if they agree."""
    ways = {(t.before, t.after, t.times[0], t.times[-1]) for t in origins if np.ptp(t.values)}
    if len(ways) != 1:
        return track
    before, after, _, _ = ways.pop()
    return replace(track, before=before, after=after)


def _are_alike(one: Track, other: Track) -> bool:
    fields = "times", "interpolations", "handles", "weights", "tcb", "before", "after"
    return all(same(getattr(one, name), getattr(other, name)) for name in fields)


def _in_proportion(track: Track, times: Floats, result: Floats) -> Track | None:
    cause = track.sample(times)[:, 0]
    low, high = cause.argmin(), cause.argmax()
    factor = (result[high] - result[low]) / (cause[high] - cause[low]) if low != high else 0.0
    offset = result[low] - factor * cause[low]
    fits = np.abs(cause * factor + offset - result).max() <= 1e-9 * np.abs(result).max()
    return mapped(track, factor, offset) if fits else None
