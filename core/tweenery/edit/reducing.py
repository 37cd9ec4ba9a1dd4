"""Baking tracks to a key on every frame, and fitting dense ones with few keys."""

from collections.abc import Mapping, Sequence

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, Interpolation, distinct_times
from tweenery.curves.shaping import spliced
from tweenery.edit.picked import change_clip_tracks
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.project import Project
from tweenery.scene.properties import TRANSFORM_NAMES
from tweenery.scene.track_list import Listed, TrackRef, first_round, shown_track, strip_of
from tweenery.spatial import boxes
from tweenery.values import Floats

OTHER_TOLERANCE = 0.005
"""Of a track's own range, for what is no transform and so has no distance in the world."""
_MOST_ATTEMPTS = 12
_TIMES_AT_ONCE = 100_000
"""Divided among the nodes."""


def bake(project: Project, frame: Frame, refs: Sequence[TrackRef], start: float, end: float) -> Project:
    """A linear key on every frame from `start` to `end`. Steps stay steps."""
    rate, shot = float(project.fps), project.shots[frame.shot_index]
    frames = np.arange(round(start * rate), round(end * rate) + 1) / rate

    def baked(ref: TrackRef, track: Track) -> Track:
        strip = strip_of(shot, ref.clip)
        first, last = first_round(project, strip, -np.inf, np.inf)
        within = frames[(frames > first - SAME_TIME) & (frames < last + SAME_TIME)]
        times = np.sort((within - strip.start) * strip.speed)
        if not len(times):
            return track
        before = track.interpolations[np.maximum(track.times.searchsorted(times + 1e-6) - 1, 0)]
        kinds = np.where(before == Interpolation.STEP, before, Interpolation.LINEAR).astype(np.uint8)
        return spliced(track, Track(times, track.sample(times), kinds, spherical=track.spherical))

    return change_clip_tracks(project, frame, refs, baked)


def reduce_keys(project: Project, frame: Frame, listed: Sequence[Listed], distance: float) -> Project:
    """No node strays further than `distance` in the world, nor does the box round its shapes.

    Errors add up along a chain, though seldom all in one direction. So each track is given a hopeful
    share, the result is measured, and the shares shrink until it holds.
    """
    nodes = frame.shot.nodes
    moving = [entry for entry in listed if entry.target in nodes and entry.entry.name in TRANSFORM_NAMES]
    affected = nodes.hierarchy.with_descendants(entry.target for entry in moving)
    radii = _radii(frame, affected)
    leverage = _leverage(frame, moving, affected, radii)
    keys = distinct_times(shown_track(project, frame.shot, entry.ref).times for entry in moving)
    times = distinct_times(
        [keys, (keys[1:] + keys[:-1]) / 2, *(np.linspace(keys[0], keys[-1], 500) for _ in keys[:1])]
    )
    before, share = Evaluator(project, frame.shot_index), 0.7

    def reduced(ref: TrackRef, track: Track) -> Track:
        if ref in leverage:
            fewer = track.reduced(share * distance / leverage[ref])
        else:
            fewer = track.reduced(OTHER_TOLERANCE * float(np.ptp(track.values, axis=0).max()))
        return fewer if len(fewer) < len(track) else track

    for _ in range(_MOST_ATTEMPTS):
        result = change_clip_tracks(project, frame, [entry.ref for entry in listed], reduced)
        strayed = _furthest_stray(before, Evaluator(result, frame.shot_index), times, affected, radii)
        if strayed <= distance:
            return result
        share *= min(0.8, 0.9 * distance / strayed)
    return project


def _radii(frame: Frame, affected: list[int]) -> Floats:
    """For each node, how far what it carries reaches in its own space; for one without a shape, its bone."""
    nodes, geometry = frame.shot.nodes, frame.cast.geometry
    rows = np.array([nodes.row(node) for node in affected], int)
    origins, parents = frame.world[:, :, 3], nodes.hierarchy.parents
    reach = np.where(parents >= 0, np.linalg.norm(origins - origins[parents], axis=1), 0.0)
    corners = boxes.corners(frame.boxes) - origins[geometry.rows, None]
    np.maximum.at(
        reach,
        geometry.rows[~geometry.skinned],
        np.linalg.norm(corners[~geometry.skinned], axis=2).max(1, initial=0),
    )
    scales = np.linalg.norm(frame.world[rows, :, :3], axis=1).max(1)
    radii: Floats = np.where(reach[rows] > 0, reach[rows], 1.0) / np.maximum(scales, 1e-12)
    return radii


def _leverage(
    frame: Frame, moving: Sequence[Listed], affected: list[int], radii: Floats
) -> Mapping[TrackRef, float]:
    """The most metres in the world that one unit of each track's values can move anything."""
    hierarchy = frame.shot.nodes.hierarchy
    scales = {node: float(np.linalg.norm(frame.matrix(node)[:3, :3], axis=0).max()) for node in affected}
    reach = {node: scales[node] * float(radius) for node, radius in zip(affected, radii, strict=True)}
    for node in reversed(affected):
        if (parent := hierarchy.parent(node)) in reach:
            bone = float(np.linalg.norm(frame.matrix(node)[:3, 3] - frame.matrix(parent)[:3, 3]))
            reach[parent] = max(reach[parent], bone + reach[node])
    found = {}
    for ref, node, entry in moving:
        above = float(np.linalg.norm(frame.parent_space(node)[:3, :3], axis=0).max())
        metres = {
            "translation": above,
            "rotation": np.radians(reach[node]),
            "quaternion": 2 * reach[node],
            "scale": reach[node] / max(float(np.abs(frame.value(node, "scale")).min()), 1e-6),
        }
        found[ref] = max(float(metres[entry.name]), 1e-12)
    return found


def _furthest_stray(
    before: Evaluator, after: Evaluator, times: Floats, nodes: list[int], radii: Floats
) -> float:
    furthest = 0.0
    for part in np.array_split(times, 1 + len(times) * len(nodes) // _TIMES_AT_ONCE) if nodes else []:
        change = (after.worlds(part, nodes) - before.worlds(part, nodes)) ** 2
        # For a small turn, this is the furthest that a point on the unit sphere moves.
        turned = np.sqrt(change[..., :3].sum((2, 3)) / 2)
        furthest = max(furthest, float((np.sqrt(change[..., 3].sum(2)) + turned * radii).max()))
    return furthest
