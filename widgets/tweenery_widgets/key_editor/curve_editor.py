"""Paints the curves, with their keys and handles."""

from functools import lru_cache

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from tweenery.curves.keys import among
from tweenery.scene.track_list import Listed
from tweenery.values import Floats, Ints
from tweenery_widgets import theme
from tweenery_widgets.key_editor.curve_plot import MOST_TRACKS, CurvePlot, Plotted
from tweenery_widgets.key_editor.curves import Curves
from tweenery_widgets.key_editor.mass_drawing import Mass
from tweenery_widgets.key_editor.sheet import Sheet, colour_of
from tweenery_widgets.viewport.decorations import Caption, faded
from tweenery_widgets.viewport.trail_drawing import paint_control_points, paint_dots

_MOST_SMOOTH_CURVES = 16
"""More than this many are drawn without anti-aliasing."""
_MOST_PICKED_DOTS = 1000
_RATE_COLOURS = {
    "translation": theme.ACCENT,
    "rotation": theme.CHANGED,
    "quaternion": theme.CHANGED,
    "scale": theme.ANIMATED,
}


class CurveEditor(CurvePlot):
    def __init__(self) -> None:
        super().__init__()
        self._backdrop: tuple[object, Mass] | None = None

    def paint_keys(self, painter: QPainter, sheet: Sheet) -> None:
        width, height = self.area
        _, levels = self.value_axis.tickValues(*self.box.viewRange()[1], height)[0]
        for level in levels:
            painter.setPen(QColor(theme.RAISED if level else theme.BORDER))
            y = float(self.y_of_levels(level))
            painter.drawLine(QLineF(0, y, width, y))
        if sheet.entries and not self.curves:
            painter.setPen(QColor(theme.MUTED))
            text = (
                "All curves are hidden."
                if len(sheet.hidden) >= len(sheet.entries)
                else "Select fewer nodes to see their curves."
            )
            painter.drawText(QRectF(0, 0, width, height), Qt.AlignmentFlag.AlignCenter, text)
        is_mass = sum(curves.track.channels for curves in self.curves.values()) > _MOST_SMOOTH_CURVES
        grid = self.time_at(np.arange(-2, width + 4, 4.0 if is_mass else 2.0))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.plotted is not Plotted.VALUE:
            self._paint_rates(painter, sheet, grid)
            return
        for curves in list(self.earlier.values())[:_MOST_SMOOTH_CURVES]:
            self._paint_lines(painter, curves, grid, 0.3)
        if is_mass:
            self._paint_masses(painter, sheet, grid)
        else:
            for curves in self.curves.values():
                self._paint_lines(painter, curves, grid, 0.45 if sheet.is_locked(curves.entry) else 1.0)
        self._paint_marks(painter, sheet, grid, with_plain_keys=not is_mass)

    def _paint_line(self, painter: QPainter, times: Floats, ys: Floats, colour: QColor) -> None:
        painter.setPen(QPen(colour, 1))
        painter.drawPath(
            pg.arrayToQPath(np.clip(self.x_of(times), -1e4, 1e4), np.clip(ys, -1e5, 1e5), finiteCheck=False)
        )

    def _paint_rates(self, painter: QPainter, sheet: Sheet, grid: Floats) -> None:
        legend = {}
        for entry, values in self.rates(sheet, grid):
            colour = _RATE_COLOURS.get(entry.entry.name, colour_of(entry, 0))
            self._paint_line(painter, grid, self.y_of_levels(values), QColor(colour))
            unit = "°" if entry.entry.name == "quaternion" else entry.entry.unit
            per = "" if self.normalised else f", {unit or 1}/s{'²' * (self.plotted is Plotted.ACCELERATION)}"
            legend[entry.entry.label + per] = colour
        for number, (text, colour) in enumerate(legend.items()):
            Caption(text, (6, 4 + number * (self.fontMetrics().height() + 8)), colour).paint(painter)

    def _paint_lines(self, painter: QPainter, curves: Curves, grid: Floats, opacity: float) -> None:
        scales, offsets = self.mapping(self.curves[curves.entry.ref])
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
        rest = [curves for ref, curves in self.curves.items() if ref not in sheet.picks]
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
                sheet, grid, [curves for ref, curves in self.curves.items() if ref in sheet.picks], 1.0
            ).paint(painter)

    def _mass(self, sheet: Sheet, grid: Floats, shown: list[Curves], opacity: float) -> Mass:
        mass = Mass(*self.area)
        for curves in shown:
            look = (
                *self.mapping(curves),
                _packed_colours(curves.entry, 0.4 if sheet.is_locked(curves.entry) else opacity),
            )
            for times, values in curves.lines(grid):
                mass.add(self.x_of(times), values, *look)
            keys = curves.in_sight(grid[0], grid[-1])
            if len(curves.track.times[keys]) < len(grid):
                mass.add(self.x_of(curves.track.times[keys]), curves.track.values[keys], *look, dots=True)
        return mass

    def _paint_marks(self, painter: QPainter, sheet: Sheet, grid: Floats, with_plain_keys: bool) -> None:
        for _, root, tip in self.handles(sheet):
            painter.setPen(QPen(faded(theme.TEXT, 0.8), 1))
            painter.setBrush(QColor(theme.SUNKEN))
            painter.drawLine(QLineF(*root, *tip))
            painter.drawEllipse(QPointF(*tip), 3, 3)
        picked = [np.empty((0, 2))]
        for ref, curves in self.curves.items():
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


@lru_cache(2 * MOST_TRACKS)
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
