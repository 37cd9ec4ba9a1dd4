"""Where tracks lie as curves over time, or as their speed or acceleration, and what the mouse is on."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from tweenery.curves import Track
from tweenery.scene.track_list import Listed, Pick, Picks, TrackRef
from tweenery.values import Floats
from tweenery_widgets.key_editor.curves import SIDES, Curves, rate_lines
from tweenery_widgets.key_editor.plot import REACH, KeyPlot
from tweenery_widgets.key_editor.sheet import HandleHit, Hit, KeyHit, Sheet
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import nearest_point

MOST_TRACKS = 400
_MOST_RATE_TRACKS = 48
_MOST_HANDLES = 60
_AXIS_WIDTH = 50


class Plotted(IntEnum):
    VALUE = 0
    SPEED = 1
    ACCELERATION = 2


class CurvePlot(KeyPlot):
    def __init__(self) -> None:
        super().__init__()
        self.plotted, self.normalised = Plotted.VALUE, False
        self.curves: dict[TrackRef, Curves] = {}
        self.earlier: dict[TrackRef, Curves] = {}
        self._fitted: list[float] | None = None
        self.value_axis = self.add_axis("left")
        self.value_axis.setWidth(_AXIS_WIDTH)
        self.value_axis.setStyle(hideOverlappingLabels=True)  # The edge would cut a number in half.

    def show_sheet(self, sheet: Sheet) -> None:
        entries = (
            [entry for entry in sheet.entries if entry.ref not in sheet.hidden]
            if len(sheet.entries) - len(sheet.hidden) <= MOST_TRACKS
            else []
        )
        known = {id(curves.track): curves for curves in (*self.curves.values(), *self.earlier.values())}

        def curves_of(entry: Listed, track: Track) -> Curves:
            old = known.get(id(track))
            return old if old is not None and old.entry == entry else Curves(entry, track)

        self.curves = {entry.ref: curves_of(entry, sheet.track(entry.ref)) for entry in entries}
        self.earlier = {
            entry.ref: curves_of(entry, sheet.earlier[entry.ref])
            for entry in entries
            if entry.ref in sheet.earlier
        }
        super().show_sheet(sheet)

    def fit_values(self, picks: Picks | None = None) -> None:
        """To all that is shown, or to some keys."""
        if self.sheet is not None and self.plotted is not Plotted.VALUE:
            levels = [
                values for _, values in self.rates(self.sheet, self.time_at(np.arange(0, self.area[0], 2.0)))
            ]
            # A corner has an acceleration without bound, which must not flatten all the rest.
            heights = np.percentile(levels, [1, 99], axis=1).ravel() * 1.1 if levels else np.empty(0)
            heights = np.r_[heights, 0]
        else:
            parts = [
                self._levels(
                    curves,
                    curves.track.values[curves.track.keys_at(picks[ref].times)] if picks else curves.extent,
                )
                for ref, curves in self.curves.items()
                if not picks or ref in picks
            ]
            heights = np.concatenate([np.empty(0), *parts], axis=None)
        low, high = (heights.min(), heights.max()) if len(heights) else (0.0, 0.0)
        room = (high - low) * 0.14 if high - low > 1e-6 else 1.0
        self.box.setYRange(low - room, high + room, padding=0)
        self._fitted = None if picks else self.box.viewRange()[1]

    @property
    def has_outgrown_its_fit(self) -> bool:
        """Whether a curve has left a range that the user has not chosen."""
        low, high = self.box.viewRange()[1]
        if self._fitted != [low, high] or self.plotted is not Plotted.VALUE:
            return False
        extents = (self._levels(curves, curves.extent) for curves in self.curves.values())
        return any(extent.min() < low or extent.max() > high for extent in extents)

    def y_of(self, ref: TrackRef, values: Floats) -> Floats:
        """For (..., channels) values."""
        scales, offsets = self.mapping(self.curves[ref])
        ys: Floats = values * scales + offsets
        return ys

    def rise_for(self, ref: TrackRef, pixels: float) -> Floats | None:
        """The change of each channel that moves its curve down by some pixels; None if it is not shown."""
        return pixels / self.mapping(self.curves[ref])[0] if ref in self.curves else None

    def key_at(self, at: Point, sheet: Sheet) -> Hit | None:
        if self.plotted is not Plotted.VALUE:
            return None
        candidates: list[tuple[float, Hit]] = [
            (float(np.hypot(*(tip - at))) + 1, hit) for hit, _, tip in self.handles(sheet)
        ]
        for ref, times, xs, ys in self._points(sheet, at[0] - REACH, at[0] + REACH):
            distance, index = nearest_point(at, np.column_stack([xs.repeat(ys.shape[1]), ys.ravel()]))
            key, channel = divmod(index, ys.shape[1])
            # Of keys that lie on top of each other, one on a curve that is being worked on comes first.
            candidates.append(
                (
                    distance - 0.5 * (ref in sheet.picks),
                    KeyHit({ref: Pick(times[[key]], frozenset([channel]))}, float(times[key])),
                )
            )
        distance, hit = min(candidates, key=lambda candidate: candidate[0], default=(np.inf, None))
        return hit if distance <= REACH + 1 else None

    def keys_within(self, corner: Point, opposite: Point) -> Picks:
        (left, top), (right, bottom) = np.sort([corner, opposite], axis=0)
        picks = {}
        for ref, times, _, ys in (
            self._points(self.sheet, left, right) if self.sheet and self.plotted is Plotted.VALUE else ()
        ):
            if (inside := (ys >= top) & (ys <= bottom)).any():
                picks[ref] = Pick(times[inside.any(1)], frozenset(np.flatnonzero(inside.any(0)).tolist()))
        return picks

    def tracks_at(self, at: Point) -> list[TrackRef]:
        times = self.time_at(at[0] + np.arange(-REACH, REACH + 1))
        misses = {
            ref: float(
                np.hypot(
                    self.y_of(ref, curves.pack.sample_over(times)) - at[1],
                    (self.x_of(times) - at[0])[:, None],
                ).min()
            )
            for ref, curves in self.curves.items()
        }
        return [
            ref
            for ref in sorted(misses, key=misses.__getitem__)[:1]
            if misses[ref] <= REACH and self.plotted is Plotted.VALUE
        ]

    def shift_vertically(self, pixels: float) -> None:
        self.box.translateBy(y=pixels * np.ptp(self.box.viewRange()[1]) / self.area[1])

    def zoom_vertically(self, factor: float, at: Point) -> None:
        low, high = self.box.viewRange()[1]
        self.box.scaleBy(y=factor, center=(0, high - at[1] / self.area[1] * (high - low)))

    def y_of_levels(self, levels: Floats) -> Floats:
        low, high = self.box.viewRange()[1]
        ys: Floats = (high - levels) * (self.area[1] / (high - low))
        return ys

    def mapping(self, curves: Curves) -> tuple[Floats, Floats]:
        """For each channel, y is the value times the first plus the second."""
        zero, one = self.y_of_levels(
            self._levels(curves, np.arange(2.0)[:, None].repeat(curves.track.channels, 1))
        )
        return one - zero, zero

    def rates(self, sheet: Sheet, times: Floats) -> list[tuple[Listed, Floats]]:
        lines = rate_lines(sheet, list(self.curves.values())[:_MOST_RATE_TRACKS], times, self.plotted)
        return [
            (entry, values / (np.abs(values).max() or 1) if self.normalised else values)
            for entry, values in lines
        ]

    def handles(self, sheet: Sheet) -> Iterator[tuple[HandleHit, Floats, Floats]]:
        """Those of the picked keys, with the pixels of their roots and tips."""
        if sum(len(pick.times) for pick in sheet.picks.values()) > _MOST_HANDLES:
            return
        for ref, pick in sheet.picks.items():
            if (curves := self.curves.get(ref)) is None:
                continue
            for key in np.flatnonzero(curves.track.keys_at(pick.times)).tolist():
                for side, tip in ((side, tip) for side in SIDES if (tip := curves.handle(key, side))):
                    xs, ys = (
                        self.x_of([curves.track.times[key], tip[0]]),
                        self.y_of(ref, np.array([curves.track.values[key], tip[1]])),
                    )
                    for channel in pick.channels or range(curves.track.channels):
                        root, end = np.column_stack([xs, ys[:, channel]])
                        yield HandleHit(ref, channel, key, side), root, end

    def _levels(self, curves: Curves, values: Floats) -> Floats:
        """Where values stand on the axis. A normalised curve keeps its scale during a drag."""
        if not self.normalised:
            return values
        low, high = self.earlier.get(curves.entry.ref, curves).extent
        levels: Floats = (values - (low + high) / 2) / np.where(high - low > 1e-9, (high - low) / 2, 1.0)
        return levels

    def _points(
        self, sheet: Sheet, left: float, right: float
    ) -> Iterator[tuple[TrackRef, Floats, Floats, Floats]]:
        """What can be picked between two xs: keys' times, and where they or their control points are."""
        span = self.time_at([left, right])
        for ref, curves in self.curves.items():
            times, values = (sheet.control_polygons and curves.polygon) or (
                curves.track.times,
                curves.track.values,
            )
            keys = slice(*times.searchsorted(span))
            if keys.stop > keys.start and not sheet.is_locked(curves.entry):
                yield ref, curves.track.times[keys], self.x_of(times[keys]), self.y_of(ref, values[keys])
