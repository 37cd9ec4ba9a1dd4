"""A track's channels as lines: sampled for the stretch of time in sight, and scaled if normalised."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, Interpolation
from tweenery.curves.packing import Pack
from tweenery.curves.pieces import pieces_of
from tweenery.curves.shaping import ARRIVING, LEAVING, control_polygon
from tweenery.evaluate.rates import rates
from tweenery.scene.track_list import Listed
from tweenery.values import Floats
from tweenery_widgets.key_editor.sheet import Sheet


@dataclass(frozen=True, eq=False)
class Curves:
    """What is worked out for one version of one track, and kept while it is in sight."""

    entry: Listed
    track: Track

    @cached_property
    def pack(self) -> Pack:
        return Pack([pieces_of(self.track)])

    @cached_property
    def extent(self) -> Floats:
        """(2, channels): the least and the greatest value of each, between the keys too."""
        times = self.track.times
        values = self.lines(np.linspace(times[0], times[-1], 400))[0][1].T.copy()
        return np.array([values.min(1), values.max(1)])

    @cached_property
    def polygon(self) -> tuple[Floats, Floats] | None:
        return control_polygon(self.track) if Interpolation.BSPLINE in self.track.interpolations else None

    def in_sight(self, start: float, end: float) -> slice:
        first, last = self.track.times.searchsorted([start, end])
        return slice(max(int(first) - 1, 0), int(last) + 1)

    def lines(self, grid: Floats) -> list[tuple[Floats, Floats]]:
        """Stretches of times with their (times, channels) values. Keys closer than the grid are the line."""
        keys = self.in_sight(grid[0], grid[-1])
        times = self.track.times[keys]
        before, after = grid[grid < times[0]], grid[grid > times[-1]]
        if len(times) <= max(len(grid) - len(before) - len(after), 50):
            every = np.sort(np.concatenate([grid, times, times - SAME_TIME]))
            return [(every, self.pack.sample_over(every))]
        beyond = [
            part for part in (np.append(before, times[0]), np.append(times[-1], after)) if len(part) > 1
        ]
        return [(times, self.track.values[keys]), *((part, self.pack.sample_over(part)) for part in beyond)]

    def handle(self, key: int, side: int) -> tuple[float, Floats] | None:
        """The time and the values of its tip, if there is a Bezier stretch on that side."""
        track, other = self.track, key + (1 if side == LEAVING else -1)
        if (
            not 0 <= other < len(track)
            or track.slopes is None
            or track.interpolations[min(key, other)] != Interpolation.BEZIER
        ):
            return None
        weight = 1 / 3 if track.weights is None else track.weights[key, side]
        seconds = float(weight * (track.times[other] - track.times[key]))
        return float(track.times[key]) + seconds, track.values[key] + track.slopes[key, side] * seconds


SIDES = ARRIVING, LEAVING


def rate_lines(
    sheet: Sheet, shown: Sequence[Curves], times: Floats, order: int
) -> list[tuple[Listed, Floats]]:
    """The speed or the acceleration of each property that has a track among `shown`."""
    groups: dict[tuple[int, int, str], list[Curves]] = {}
    for curves in shown:
        groups.setdefault((curves.entry.ref.clip, curves.entry.target, curves.entry.entry.name), []).append(
            curves
        )
    return [(group[0].entry, _rate(sheet, group, times, order)) for group in groups.values()]


def _rate(sheet: Sheet, group: Sequence[Curves], times: Floats, order: int) -> Floats:
    _, target, entry = group[0].entry

    def sample(moments: Floats) -> Floats:
        values = np.tile(sheet.frame.value(target, entry.name), (len(moments), 1))
        for curves in group:
            values[:, [channel.component for channel in curves.entry.channels]] = curves.pack.sample_over(
                moments
            )
        return values

    return rates(sheet.frame, target, entry, sample, times, order)
