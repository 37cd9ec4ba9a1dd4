"""Editing a node's motion by its path in the world. The result is always a few keys of its position."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from tweenery.curves import Track
from tweenery.curves.fitting import MAY_KEY, MUST_KEY
from tweenery.curves.keys import SAME_TIME, SPLINES, Handles, Interpolation, among, distinct_times
from tweenery.curves.shaping import (
    Pull,
    control_polygon,
    frozen_at,
    in_cubics,
    inserted,
    spliced,
    true_slopes,
    with_control_points,
    with_slope,
    within_keys,
)
from tweenery.edit.draft import Draft
from tweenery.edit.rest import set_rest
from tweenery.errors import EditError
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.motion_path import MotionPath
from tweenery.scene.animation import Channel
from tweenery.scene.constraints import ConstraintKind
from tweenery.scene.keying import is_mixed, is_plain, key_destination
from tweenery.scene.project import Project
from tweenery.scene.properties import NODE_PROPERTIES
from tweenery.scene.track_list import first_round
from tweenery.values import Floats

RETIMING_TOLERANCE = 0.001
"""Of the length of the stretch that is retimed: how far it may stray from where it went."""
_SAMPLES_A_FRAME = 4

Reshape = Callable[[Project, Floats], Project]
"""An edit, given how far the mouse has gone in the world."""


def is_placed(frame: Frame, node: int) -> bool:
    """Whether a constraint decides where a node is."""
    nodes = frame.shot.nodes
    return any(entry.kind is not ConstraintKind.LOOK_AT for entry in nodes.constraints[nodes.row(node)])


def has_plain_position(frame: Frame, node: int) -> bool:
    """Whether the keys that an edit would write are the node's position as it is seen."""
    project, shot = frame.project, frame.shot
    into = key_destination(project, shot, node, "translation", frame.time)
    layer = next(layer for layer in (*shot.playing_layers, shot.own_layer) if layer.holds(into.clip))
    channels = (Channel(node, "translation", axis) for axis in range(3))
    return is_plain(project, shot, layer) and not any(
        is_mixed(project, shot, channel) for channel in channels
    )


class PathEditor:
    """Holds a path as it was when a drag began."""

    def __init__(self, frame: Frame, path: MotionPath) -> None:
        nodes = frame.shot.nodes
        if is_placed(frame, path.node):
            raise EditError(
                "A constraint places this node, so its path cannot be edited. Edit what it follows."
            )
        if not has_plain_position(frame, path.node):
            raise EditError(
                "Layers mix this node's position, so its path can only be pulled. Open its clip for more."
            )
        self._frame, self._path = frame, path
        self._rest = nodes[path.node].translation
        self._strip = key_destination(frame.project, frame.shot, path.node, "translation", None)

    def pull(self, time: float) -> Reshape:
        """The point at `time` follows. On a key, that key moves; between keys, the nearest do."""
        path = self._path
        if not len(path.key_times):
            channels = [Channel(path.node, "translation", axis) for axis in range(3)]
            to_local = self._to_local(time)
            return lambda project, offset: set_rest(
                project,
                self._frame.shot_index,
                dict(zip(channels, self._rest + to_local @ offset, strict=True)),
            )
        if among(np.array([time]), path.key_times)[0]:
            return self._reshape(time, [_key_pull(track, time) for track in self._tracks()])
        return self._reshape(time, [Pull(track, self._within_clip(time)).by for track in self._tracks()])

    def pull_tangent(self, time: float, side: int, seconds: float, broken: bool) -> Reshape:
        """The tip of a key's tangent follows: where the node would be after `seconds` at that velocity."""

        def tilted(track: Track, at: float, change: float) -> Track:
            key = track.key_at(at)
            assert key is not None
            return with_slope(track, key, side, true_slopes(track)[key, side] + change / seconds, broken)

        return self._reshape(
            time, [partial(tilted, _with_tangents(track, at), at) for track, at in self._places(time)]
        )

    def pull_control_point(self, key_time: float, time: float) -> Reshape:
        """The B-spline control point of a key follows. It is shown in the parent's space at `time`."""

        def raised(track: Track, at: float, change: float) -> Track:
            key = track.keys_at(np.array([at]))
            return with_control_points(track, control_polygon(track)[1] + key[:, None] * change)

        return self._reshape(
            time, [partial(raised, inserted(track, at), at) for track, at in self._places(key_time)]
        )

    def add_key(self, project: Project, time: float) -> Project:
        """Where the motion repeats, the key goes into its first time round."""
        places = self._places(self._within_clip(time))
        return self._with_tracks(project, {axis: inserted(*place) for axis, place in enumerate(places)})

    def neighbours(self, time: float) -> tuple[float, float]:
        """The keys on either side of a time."""
        keys = self._path.key_times
        before, after = keys[keys < time - SAME_TIME], keys[keys > time + SAME_TIME]
        if not len(before) or not len(after):
            raise EditError(
                "A bead slides between two keys of the node's position, and this one lies outside them."
            )
        return float(before[-1]), float(after[0])

    def slide(self, project: Project, time: float, source: float) -> Project:
        """At `time` be where it was at `source`, on the same way and between the same neighbouring keys."""
        start, end = self.neighbours(time)
        source = min(max(source, start + 0.02 * (time - start)), end - 0.02 * (end - time))
        times, sources = np.array([start, time, end]), np.array([start, source, end])
        # The pace at the two keys stays as it is, if it can do so without ever running backward.
        secants = np.diff(sources) / np.diff(times)
        paces = np.minimum(
            [1.0, 2 / (1 / secants).sum(), 1.0], 3 * np.array([secants[0], secants.min(), secants[1]])
        )
        kinds, handles = np.full(3, Interpolation.BEZIER, np.uint8), np.full(3, Handles.ALIGNED, np.uint8)
        warp = Track(times, sources[:, None], kinds, handles, paces[:, None, None].repeat(2, 1))
        fine = self._samples(start, end)
        return self._retimed(project, fine, warp.sample(fine)[:, 0], np.array([time]))

    def slide_key(self, project: Project, key_time: float, time: float) -> Project:
        """Reach a key on the frame nearest to `time`. Under a still parent, that takes no more keys."""
        (start, end), frame = self.neighbours(key_time), float(1 / self._frame.project.fps)
        time = round(min(max(time, start + frame), end - frame) / frame) * frame
        if not start < time < end or abs(time - key_time) < SAME_TIME:
            return project
        return self._retimed(
            project, np.array([start, time, end]), np.array([start, key_time, end]), np.array([time])
        )

    def even_speed(self, project: Project, start: float, end: float) -> Project:
        """Go the same way between two times, at one speed in the world."""
        start, end = first_round(self._frame.project, self._strip, start, end)
        if end - start <= SAME_TIME:
            raise EditError("Choose a range of frames within the node's motion.")
        fine = distinct_times(
            [np.linspace(start, end, 8 * len(self._samples(start, end))), self._keys_within(start, end)]
        )
        lengths = np.r_[0, np.linalg.norm(np.diff(self._path.at(fine).points, axis=0), axis=1).cumsum()]
        if not lengths[-1] > 0:
            raise EditError("The node does not move in that range.")
        arrivals = start + (end - start) * lengths / lengths[-1]
        return self._retimed(project, arrivals, fine, np.empty(0))

    def _retimed(self, project: Project, times: Floats, sources: Floats, must_key: Floats) -> Project:
        """Fit keys so that at each of `times` the node is where it was at that of `sources`.

        The fit is made in the world, so the way stays the same even if a parent moves meanwhile.
        """
        start, end = float(times[0]), float(times[-1])
        old_keys = np.interp(self._keys_within(start, end), sources, times)  # Where the corners are now.
        fine = distinct_times([self._samples(start, end), old_keys, must_key])
        wanted, now = self._path.at(np.interp(fine, times, sources)), self._path.at(fine)
        tracks = self._tracks()
        if any(_repeats_at(track, time) for track in tracks for time in (start, end)):
            raise EditError("The node's position repeats there, so it cannot be retimed. Bake it first.")
        values = np.hstack([track.sample(fine) for track in tracks])
        values += (np.linalg.pinv(now.spaces) @ (wanted.points - now.points)[..., None])[..., 0]
        length = np.linalg.norm(np.diff(wanted.points, axis=0), axis=1).sum()
        tolerance = RETIMING_TOLERANCE * length / max(np.linalg.norm(now.spaces, axis=1).max(), 1e-12)
        frames = fine * float(self._frame.project.fps)
        # A corner needs its key, and a frame right beside it would hide that key and be hidden by it.
        corners = old_keys * float(self._frame.project.fps)
        crowded = corners.searchsorted(frames + 0.5) > corners.searchsorted(frames - 0.5)
        may_key = ((np.abs(frames - frames.round()) < 1e-3) & ~crowded) | among(fine, old_keys)
        fitted = Track.fitted(
            fine, values, float(tolerance), may_key * MAY_KEY | among(fine, must_key) * MUST_KEY
        )
        moving = np.ptp(values, axis=0) > 1e-9 * length
        return self._with_tracks(
            project,
            {axis: spliced(tracks[axis], fitted.component(axis)) for axis in range(3) if moving[axis]},
        )

    def _samples(self, start: float, end: float) -> Floats:
        rate = _SAMPLES_A_FRAME * float(self._frame.project.fps)
        return distinct_times([np.array([start, end]), np.arange(np.ceil(start * rate), end * rate) / rate])

    def _keys_within(self, start: float, end: float) -> Floats:
        keys = self._path.key_times
        return keys[(keys >= start) & (keys <= end)]

    def _tracks(self) -> list[Track]:
        """An axis without keys gets level ones where the others have theirs."""
        path = self._path
        times = path.key_times if len(path.key_times) else np.array([self._frame.time])
        return [
            track or Track.from_keys(times, np.full(len(times), rest))
            for track, rest in zip(path.tracks, self._rest, strict=True)
        ]

    def _places(self, time: float) -> list[tuple[Track, float]]:
        """Each axis, and the time among its keys that it shows at `time`."""
        return [
            (track, within_keys(track, time) if _repeats_at(track, time) else time)
            for track in self._tracks()
        ]

    def _within_clip(self, time: float) -> float:
        """The first time round, if the clip that holds the keys loops."""
        strip = self._strip
        return strip.shot_time(strip.clip_time(self._frame.project.clips[strip.clip], time))

    def _to_local(self, time: float) -> Floats:
        return np.linalg.pinv(self._path.at(np.array([time])).spaces[0])

    def _reshape(self, time: float, changes: Sequence[Callable[[float], Track]]) -> Reshape:
        to_local = self._to_local(time)

        def reshape(project: Project, offset: Floats) -> Project:
            amounts = (to_local @ offset).round(12).tolist()
            return self._with_tracks(
                project, {axis: changes[axis](amounts[axis]) for axis in range(3) if amounts[axis]}
            )

        return reshape

    def _with_tracks(self, project: Project, tracks: dict[int, Track]) -> Project:
        draft = Draft(project, self._frame)
        if self._path.node in draft.shot.nodes:
            for axis, track in tracks.items():
                draft.replace(self._path.node, NODE_PROPERTIES["translation"], axis, track)
        return draft.project()


def _with_tangents(track: Track, time: float) -> Track:
    """With a Bezier key at `time`. Straight stretches beside it stay straight, until it is tilted."""
    track = inserted(in_cubics(track), time)
    key, kinds = track.keys_at(np.array([time])), track.interpolations
    plain = (key | np.r_[key[1:], False]) & ~np.isin(kinds, (Interpolation.STEP, *SPLINES))
    track = frozen_at(track, key | plain | np.r_[False, plain[:-1]])
    return track.with_entries(plain, interpolations=Interpolation.BEZIER)


def _key_pull(track: Track, time: float) -> Callable[[float], Track]:
    """An axis that has no key at `time` gets one, unless that would break its cycle."""
    if _repeats_at(track, time):
        return Pull(track, time).by
    keyed = inserted(track, time)
    key = keyed.keys_at(np.array([time]))
    return lambda change: keyed.with_entries(key, values=keyed.values[key] + change)


def _repeats_at(track: Track, time: float) -> bool:
    return track.key_at(time) is None and within_keys(track, time) != time
