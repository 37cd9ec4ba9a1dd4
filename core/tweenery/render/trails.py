"""A motion path as the working view shows it."""

from dataclasses import dataclass

import numpy as np

from tweenery.curves.keys import SAME_TIME, Interpolation, among, distinct_times
from tweenery.curves.shaping import ARRIVING, LEAVING, control_polygon
from tweenery.evaluate.motion_path import MotionPath
from tweenery.render.view import Lines
from tweenery.values import Bools, Floats

_SPEED_COLOURS = np.array([[0.05, 0.25, 1.0], [0.05, 0.8, 0.7], [1.0, 0.8, 0.05], [1.0, 0.06, 0.03]])
"""Linear, from standing still to the fastest on the path."""
_MOST_SAMPLES = 500
_MOST_TANGENTS = 12
_MOMENT = 2 * SAME_TIME


@dataclass(frozen=True, eq=False)
class Tangent:
    time: float
    side: int
    seconds: float
    """How far ahead its tip looks; negative for the arriving side."""
    root: Floats
    tip: Floats
    towards: Floats
    """A point further along the path, to aim at if the tangent has no length."""


class Trail:
    """All points are in the world."""

    def __init__(self, path: MotionPath, frames: tuple[int, int], picked: Floats, with_polygon: bool) -> None:
        """`picked` are the times of the keys whose tangents to show."""
        self.path = path
        rate, (first, last) = float(path.evaluator.project.fps), frames
        each = int(np.clip(_MOST_SAMPLES // (last - first + 1), 1, 4))
        keys = path.key_times[
            (path.key_times >= first / rate - SAME_TIME) & (path.key_times <= last / rate + SAME_TIME)
        ]
        self.times = distinct_times([np.arange(first * each, last * each + 1) / (each * rate), keys])
        self.points = path.at(self.times).points
        self.is_key: Bools = among(self.times, keys)
        self.is_frame: Bools = np.abs(self.times * rate - np.round(self.times * rate)) < SAME_TIME * rate
        self.is_picked = self.is_key & among(self.times, picked)
        self.polygon = self._polygon(keys) if with_polygon else None
        """For each control point: its key's time, its own time, and where it is."""
        shown = self.times[self.is_picked]
        self.tangents = self._tangents(shown) if 0 < len(shown) <= _MOST_TANGENTS else []

    @property
    def moves(self) -> bool:
        return bool(np.ptp(self.points, axis=0).max() > 1e-9 * (1 + np.abs(self.points).max()))

    def overlay(self) -> Lines:
        speeds = np.linalg.norm(np.diff(self.points, axis=0), axis=1) / np.diff(self.times)
        shades = speeds / max(speeds.max(), 1e-12) * (len(_SPEED_COLOURS) - 1)
        colours = [np.interp(shades, range(len(_SPEED_COLOURS)), channel) for channel in _SPEED_COLOURS.T]
        opaque = np.column_stack([*colours, np.ones(len(speeds))])
        return Lines(
            np.stack([self.points[:-1], self.points[1:]], 1), opaque[:, None], width=3.2, through=True
        )

    def _tangents(self, times: Floats) -> list[Tangent]:
        keys, wanted = self.path.key_times, []
        for time in times.tolist():
            index = int(keys.searchsorted(time - SAME_TIME))
            for side, other in (ARRIVING, index - 1), (LEAVING, index + 1):
                if 0 <= other < len(keys) and self._is_bezier((time + keys[other]) / 2):
                    wanted.append((time, side, float(keys[other] - time) / 3))
        probes = [(time, time + np.copysign(_MOMENT, seconds), time + seconds) for time, _, seconds in wanted]
        places = self.path.at(np.ravel(probes)).points.reshape(-1, 3, 3)
        return [
            Tangent(time, side, seconds, root, root + (soon - root) * abs(seconds) / _MOMENT, later)
            for (time, side, seconds), (root, soon, later) in zip(wanted, places, strict=True)
        ]

    def _is_bezier(self, time: float) -> bool:
        tracks = (
            track
            for track in self.path.tracks
            if track is not None and track.times[0] < time < track.times[-1]
        )
        return any(
            track.interpolations[track.times.searchsorted(time) - 1] == Interpolation.BEZIER
            for track in tracks
        )

    def _polygon(self, keys: Floats) -> tuple[Floats, Floats, Floats] | None:
        splines = {
            axis: track
            for axis, track in enumerate(self.path.tracks)
            if track and Interpolation.BSPLINE in track.interpolations
        }
        if not splines or any(len(track) != len(self.path.key_times) for track in splines.values()):
            return None
        shown = among(self.path.key_times, keys)
        times = control_polygon(next(iter(splines.values())))[0][shown]
        course, offsets = self.path.at(times), np.zeros((len(times), 3))
        for axis, track in splines.items():
            offsets[:, axis] = (control_polygon(track)[1][shown] - track.sample(times))[:, 0]
        return keys, times, course.points + (course.spaces @ offsets[..., None])[..., 0]
