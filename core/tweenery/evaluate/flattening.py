"""What the layers play on a property, as tracks of its own."""

import math

import numpy as np

from tweenery.curves import Track
from tweenery.curves.fitting import MAY_KEY
from tweenery.curves.keys import Extrapolation
from tweenery.curves.shaping import cut
from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import WHOLE, Channel
from tweenery.scene.keying import driver, is_mixed
from tweenery.scene.properties import Kind, Property
from tweenery.scene.track_list import in_shot_time
from tweenery.values import Floats

_SAMPLES_A_FRAME = 4
_LIKENESS = 5e-4
"""Of how far a mixed value ranges: how closely its fitted keys follow it."""


def flattened(frame: Frame, target: int, entry: Property, start: float, end: float) -> dict[int, Track]:
    """By component or WHOLE, between two shot times. Keys are kept where nothing mixes or repeats them."""
    project, shot = frame.project, frame.shot
    channels = [Channel(target, entry.name, component) for component in range(entry.width)]
    found = {channel: each for channel in channels if (each := driver(project, shot, channel))}
    if any(
        is_mixed(project, shot, channel) or strip.loop or {track.before, track.after} != {Extrapolation.HOLD}
        for channel, (strip, _, track) in found.items()
    ):
        count = max(math.ceil((end - start) * project.fps - 1e-6), 1) * _SAMPLES_A_FRAME
        times = np.linspace(start, end, count + 1)
        return {WHOLE: fitted_to(times, frame.played(target, entry.name, times), entry)}
    tracks = {at.component: in_shot_time(track, strip) for at, (strip, _, track) in found.items()}
    if len(found) == entry.width and len({id(track) for _, _, track in found.values()}) == 1:
        tracks = {WHOLE: tracks[0]} if tracks[0].channels == entry.width else tracks
    return {
        part: cut(track.component(part) if part != WHOLE and track.channels > 1 else track, start, end)
        for part, track in tracks.items()
    }


def fitted_to(times: Floats, values: Floats, entry: Property) -> Track:
    """Few keys that follow samples of a property closely."""
    if entry.kind is Kind.SWITCH:
        shown = values >= 0.5
        changes = np.r_[True, (shown[1:] != shown[:-1]).any(1)]
        return Track.from_keys(times[changes], shown[changes], "step")
    tolerance = max(_LIKENESS * float(np.linalg.norm(np.ptp(values, axis=0))), 1e-9)
    spherical = entry.kind is Kind.QUATERNION
    marks = np.full(len(times), MAY_KEY)
    return Track.fitted(times, values, _LIKENESS / 2 if spherical else tolerance, marks, spherical)
