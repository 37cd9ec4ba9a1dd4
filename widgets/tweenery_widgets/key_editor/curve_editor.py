"""Tracks as curves over time, or their speed or acceleration."""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.curves import Track
from tweenery.curves.keys import among
from tweenery.scene.track_list import Listed, Pick, Picks, TrackRef
from tweenery.values import Floats, Ints
from tweenery_widgets import theme
from tweenery_widgets.key_editor.curves import SIDES, Curves, rate_lines
from tweenery_widgets.key_editor.mass_drawing import Mass
from tweenery_widgets.key_editor.plot import REACH, KeyPlot
from tweenery_widgets.key_editor.sheet import HandleHit, Hit, KeyHit, Sheet, colour_of
from tweenery_widgets.pointer import Point
from tweenery_widgets.shapes import nearest_point
from tweenery_widgets.viewport.decorations import Caption, faded
from tweenery_widgets.viewport.trail_drawing import paint_control_points, paint_dots

_MOST_TRACKS = 400
_MOST_SMOOTH_CURVES = 16
"""More than this many are drawn without anti-aliasing."""
_MOST_HANDLES = 60
_MOST_PICKED_DOTS = 1000
_AXIS_WIDTH = 50
_RATE_COLOURS = {
    "translation": theme.ACCENT,
    "rotation": theme.CHANGED,
    "quaternion": theme.CHANGED,
    "scale": theme.ANIMATED,
}


class Plotted(IntEnum):
    VALUE = 0
    SPEED = 1
    ACCELERATION = 2


class CurveEditor(KeyPlot):
    def __init__(self) -> None:
        super().__init__()
        self.plotted, self.normalised = Plotted.VALUE, False
        self._curves: dict[TrackRef, Curves] = {}
        self._earlier: dict[TrackRef, Curves] = {}
        self._fitted: list[float] | None = None
        self._backdrop: tuple[object, Mass] | None = None
        self._scale = self.add_axis("left")
        self._scale.setWidth(_AXIS_WIDTH)
        self._scale.setStyle(hideOverlappingLabels=True)  # The edge would cut a number in half.

    def show_sheet(self, sheet: Sheet) -> None:
        entries = (
            [entry for entry in sheet.entries if entry.ref not in sheet.hidden]
            if len(sheet.entries) - len(sheet.hidden) <= _MOST_TRACKS
            else []
        )
        known = {id(curves.track): curves for curves in (*self._curves.values(), *self._earlier.values())}

        def curves_of(entry: Listed, track: Track) -> Curves:
            old = known.get(id(track))
            return old if old is not None and old.entry == entry else Curves(entry, track)

        self._curves = {entry.ref: curves_of(entry, sheet.track(entry.ref)) for entry in entries}
        self._earlier = {
            entry.ref: curves_of(entry, sheet.earlier[entry.ref])
            for entry in entries
            if entry.ref in sheet.earlier
        }
        super().show_sheet(sheet)

    def fit_values(self, picks: Picks | None = None) -> None:
        """To all that is shown, or to some keys."""
        if self.sheet is not None and self.plotted is not Plotted.VALUE:
            levels = [
                values for _, values in self._rates(self.sheet, self.time_at(np.arange(0, self.area[0], 2.0)))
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
                for ref, curves in self._curves.items()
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
        extents = (self._levels(curves, curves.extent) for curves in self._curves.values())
        return any(extent.min() < low or extent.max() > high for extent in extents)

    def y_of(self, ref: TrackRef, values: Floats) -> Floats:
        """For (..., channels) values."""
        scales, offsets = self._mapping(self._curves[ref])
        ys: Floats = values * scales + offsets
        return ys

    def rise_for(self, ref: TrackRef, pixels: float) -> Floats | None:
        """The change of each channel that moves its curve down by some pixels; None if it is not shown."""
        return pixels / self._mapping(self._curves[ref])[0] if ref in self._curves else None

    def paint_keys(self, painter: QPainter, sheet: Sheet) -> None:
        width, height = self.area
        _, levels = self._scale.tickValues(*self.box.viewRange()[1], height)[0]
        for level in levels:
            painter.setPen(QColor(theme.RAISED if level else theme.BORDER))
            y = float(self._y(level))
            painter.drawLine(QLineF(0, y, width, y))
        if sheet.entries and not self._curves:
            painter.setPen(QColor(theme.MUTED))
            text = (
                "All curves are hidden."
                if len(sheet.hidden) >= len(sheet.entries)
                else "Select fewer nodes to see their curves."
            )
            painter.drawText(QRectF(0, 0, width, height), Qt.AlignmentFlag.AlignCenter, text)
        is_mass = sum(curves.track.channels for curves in self._curves.values()) > _MOST_SMOOTH_CURVES
        grid = self.time_at(np.arange(-2, width + 4, 4.0 if is_mass else 2.0))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.plotted is not Plotted.VALUE:
            self._paint_rates(painter, sheet, grid)
            return
        for curves in list(self._earlier.values())[:_MOST_SMOOTH_CURVES]:
            self._paint_lines(painter, curves, grid, 0.3)
        if is_mass:
            self._paint_masses(painter, sheet, grid)
        else:
            for curves in self._curves.values():
                self._paint_lines(painter, curves, grid, 0.45 if sheet.is_locked(curves.entry) else 1.0)
        self._paint_marks(painter, sheet, grid, with_plain_keys=not is_mass)

    def key_at(self, at: Point, sheet: Sheet) -> Hit | None:
        if self.plotted is not Plotted.VALUE:
            return None
        candidates: list[tuple[float, Hit]] = [
            (float(np.hypot(*(tip - at))) + 1, hit) for hit, _, tip in self._handles(sheet)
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
            for ref, curves in self._curves.items()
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

    def _y(self, levels: Floats) -> Floats:
        low, high = self.box.viewRange()[1]
        ys: Floats = (high - levels) * (self.area[1] / (high - low))
        return ys

    def _levels(self, curves: Curves, values: Floats) -> Floats:
        """Where values stand on the axis. A normalised curve keeps its scale during a drag."""
        if not self.normalised:
            return values
        low, high = self._earlier.get(curves.entry.ref, curves).extent
        levels: Floats = (values - (low + high) / 2) / np.where(high - low > 1e-9, (high - low) / 2, 1.0)
        return levels

    def _mapping(self, curves: Curves) -> tuple[Floats, Floats]:
        """For each channel, y is the value times the first plus the second."""
        zero, one = self._y(self._levels(curves, np.arange(2.0)[:, None].repeat(curves.track.channels, 1)))
        return one - zero, zero

    def _rates(self, sheet: Sheet, times: Floats) -> list[tuple[Listed, Floats]]:
        lines = rate_lines(sheet, list(self._curves.values())[: 3 * _MOST_SMOOTH_CURVES], times, self.plotted)
        return [
            (entry, values / (np.abs(values).max() or 1) if self.normalised else values)
            for entry, values in lines
        ]

    def _points(
        self, sheet: Sheet, left: float, right: float
    ) -> Iterator[tuple[TrackRef, Floats, Floats, Floats]]:
        """What can be picked between two xs: keys' times, and where they or their control points are."""
        span = self.time_at([left, right])
        for ref, curves in self._curves.items():
            times, values = (sheet.control_polygons and curves.polygon) or (
                curves.track.times,
                curves.track.values,
            )
            keys = slice(*times.searchsorted(span))
            if keys.stop > keys.start and not sheet.is_locked(curves.entry):
                yield ref, curves.track.times[keys], self.x_of(times[keys]), self.y_of(ref, values[keys])

    def _handles(self, sheet: Sheet) -> Iterator[tuple[HandleHit, Floats, Floats]]:
        """Those of the picked keys, with the pixels of their roots and tips."""
        if sum(len(pick.times) for pick in sheet.picks.values()) > _MOST_HANDLES:
            return
        for ref, pick in sheet.picks.items():
            if (curves := self._curves.get(ref)) is None:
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

    def _paint_line(self, painter: QPainter, times: Floats, ys: Floats, colour: QColor) -> None:
        painter.setPen(QPen(colour, 1))
        painter.drawPath(
            pg.arrayToQPath(np.clip(self.x_of(times), -1e4, 1e4), np.clip(ys, -1e5, 1e5), finiteCheck=False)
        )

    def _paint_rates(self, painter: QPainter, sheet: Sheet, grid: Floats) -> None:
        legend = {}
        for entry, values in self._rates(sheet, grid):
            colour = _RATE_COLOURS.get(entry.entry.name, colour_of(entry, 0))
            self._paint_line(painter, grid, self._y(values), QColor(colour))
            unit = "°" if entry.entry.name == "quaternion" else entry.entry.unit
            per = "" if self.normalised else f", {unit or 1}/s{'²' * (self.plotted is Plotted.ACCELERATION)}"
            legend[entry.entry.label + per] = colour
        for number, (text, colour) in enumerate(legend.items()):
            Caption(text, (6, 4 + number * (self.fontMetrics().height() + 8)), colour).paint(painter)

    def _paint_lines(self, painter: QPainter, curves: Curves, grid: Floats, opacity: float) -> None:
        scales, offsets = self._mapping(self._curves[curves.entry.ref])
        for times, values in curves.lines(grid):
            if len(times) > 3 * len(grid):
                mass = Mass(*self.area)
                mass.add(self.x_of(times), values, scales, offsets, _packed_colours(curves.entry, opacity))
                mass.paint(painter)
                continue
            for channel, ys in enumerate((values * scales + offsets).T):
                self._paint_line(painter, times, ys, faded(colour_of(curves.entry, channel), opacity))

    def _paint_masses(self, painter: QPainter, sheet: Sheet, grid: Floats) -> None:
        """Curves without picked keys lie behind, and are not drawn afresh while the others are dragged."""
        rest = [curves for ref, curves in self._curves.items() if ref not in sheet.picks]
        looks = (
            rest,
            self.box.viewRange(),
            self.area,
            self.normalised,
            bool(sheet.picks),
            sheet.frame.shot.locks,
            sheet.rate,
        )
        if self._backdrop is None or self._backdrop[0] != looks:
            self._backdrop = looks, self._mass(sheet, grid, rest, 0.4 if sheet.picks else 1.0)
        self._backdrop[1].paint(painter)
        if sheet.picks:
            self._mass(
                sheet, grid, [curves for ref, curves in self._curves.items() if ref in sheet.picks], 1.0
            ).paint(painter)

    def _mass(self, sheet: Sheet, grid: Floats, shown: list[Curves], opacity: float) -> Mass:
        mass = Mass(*self.area)
        for curves in shown:
            look = (
                *self._mapping(curves),
                _packed_colours(curves.entry, 0.4 if sheet.is_locked(curves.entry) else opacity),
            )
            for times, values in curves.lines(grid):
                mass.add(self.x_of(times), values, *look)
            keys = curves.in_sight(grid[0], grid[-1])
            if len(curves.track.times[keys]) < len(grid):
                mass.add(self.x_of(curves.track.times[keys]), curves.track.values[keys], *look, dots=True)
        return mass

    def _paint_marks(self, painter: QPainter, sheet: Sheet, grid: Floats, with_plain_keys: bool) -> None:
        for _, root, tip in self._handles(sheet):
            painter.setPen(QPen(faded(theme.TEXT, 0.8), 1))
            painter.setBrush(QColor(theme.SUNKEN))
            painter.drawLine(QLineF(*root, *tip))
            painter.drawEllipse(QPointF(*tip), 3, 3)
        picked = [np.empty((0, 2))]
        for ref, curves in self._curves.items():
            polygon = curves.polygon if sheet.control_polygons else None
            if not (with_plain_keys or polygon or ref in sheet.picks):
                continue
            keys = curves.in_sight(grid[0], grid[-1])
            times, values = (part[keys] for part in polygon or (curves.track.times, curves.track.values))
            xs, ys, pick = self.x_of(times), self.y_of(ref, values), sheet.picks.get(ref)
            chosen = np.flatnonzero(among(curves.track.times[keys], pick.times)) if pick else np.empty(0, int)
            chosen = chosen[:: 1 + len(chosen) * len(sheet.picks) // _MOST_PICKED_DOTS]
            for channel in range(curves.track.channels):
                if polygon and len(xs) < len(grid):
                    paint_control_points(painter, np.column_stack([xs, ys[:, channel]]), joined=True)
                elif with_plain_keys and len(xs) < len(grid) / 2:
                    paint_dots(
                        painter, np.column_stack([xs, ys[:, channel]]), colour_of(curves.entry, channel), 6
                    )
                if pick and channel in (pick.channels or [channel]):
                    picked.append(np.column_stack([xs[chosen], ys[chosen, channel]]))
        dots = np.concatenate(picked)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(dots) < 300)
        paint_dots(painter, dots, theme.KEYED, 8 if len(dots) < 300 else 3)


@lru_cache(2 * _MOST_TRACKS)
def _packed_colours(entry: Listed, opacity: float) -> Ints:
    """Premultiplied ARGB, for each channel."""
    parts = np.array(
        [faded(colour_of(entry, channel), opacity).getRgb() for channel in range(len(entry.channels))]
    )
    packed: Ints = (
        (np.column_stack([parts[:, :3] * parts[:, 3:] // 255, parts[:, 3]]) << (16, 8, 0, 24))
        .sum(1)
        .astype(np.uint32)
    )
    return packed
