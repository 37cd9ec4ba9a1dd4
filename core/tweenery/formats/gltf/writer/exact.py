"""The curves that glTF can hold as they are: all steps, all lines, or all cubics."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, Extrapolation, Interpolation
from tweenery.curves.shaping import ARRIVING, LEAVING, true_slopes
from tweenery.evaluate.frame import Frame
from tweenery.formats.gltf.writer.signals import Signal
from tweenery.formats.gltf.writer.takes import Source, Take
from tweenery.scene.animation import WHOLE
from tweenery.scene.track_list import in_shot_time
from tweenery.values import Floats

STEP, LINEAR, CUBIC = "STEP", "LINEAR", "CUBICSPLINE"

_STILL, _OTHER = "still", "other"
_NEARLY_UNIT = 1e-4


class Curve(NamedTuple):
    kind: str
    times: Floats
    values: Floats
    """(keys, width)."""
    slopes: Floats | None = None
    """(keys, 2, width) of a cubic."""


class _Part(NamedTuple):
    """A track, in shot time, and the columns of a signal's inputs that it gives."""

    track: Track
    columns: slice


def exact_curve(take: Take, signal: Signal, rest: Frame) -> Curve | None:
    """The signal within the take's range. None if it must be fitted."""
    resting = [rest.value(*key) for key in signal.inputs]
    if (parts := _parts(take, signal, resting)) is None:
        return None
    kinds = {_kind(part.track, len(parts) > 1 or not signal.is_affine) for part in parts} - {_STILL}
    if kinds == {LINEAR, CUBIC}:
        kinds = {CUBIC}
    if len(kinds) > 1 or (kind := kinds.pop() if kinds else STEP) == _OTHER:
        return None
    times, width = _times(take, parts), sum(map(len, resting))
    whole = parts[0].track if len(parts) == 1 and parts[0].track.channels == width else None
    is_intact = whole is not None and times is whole.times
    if kind != STEP:
        if not signal.is_affine or (signal.path == "rotation" and not (whole and whole.spherical)):
            return None
        # glTF wants unit quaternions, and a cubic that runs through others takes another course.
        if kind == CUBIC and whole and whole.spherical and not (is_intact and _are_unit(whole.values)):
            return None

    if whole and is_intact:
        values, slopes = whole.values, true_slopes(whole) if kind == CUBIC else None
    else:
        values, slopes = _joined(parts, np.concatenate(resting), times, kind == CUBIC)
    values, (low, high) = signal.convert(values), signal.limits
    if kind != STEP and (values.min() < low or values.max() > high):
        return None
    if slopes is None or len(times) == 1:
        return Curve(STEP if len(times) == 1 else kind, times, values.clip(low, high))
    slopes = signal.convert(slopes.reshape(-1, width)) - signal.convert(np.zeros((1, width)))
    return Curve(kind, times, values, slopes.reshape(len(times), 2, -1))


def _parts(take: Take, signal: Signal, resting: Sequence[Floats]) -> list[_Part] | None:
    """From the bottom up. None if one of them is mixed with others, or repeats."""
    parts, offset = [], 0
    for key, rest in zip(signal.inputs, resting, strict=True):
        showing: dict[int, Source] = {}
        for source in take.sources.get(key, ()):
            if source.component == WHOLE and source.track.channels == len(rest):
                showing = {WHOLE: source}
            elif 0 <= source.component < len(rest):
                showing[source.component] = source
        for component, source in showing.items():
            if (track := _as_played(take, source)) is None:
                return None
            first = offset + max(component, 0)
            parts.append(_Part(track, slice(first, first + track.channels)))
        offset += len(rest)
    return parts


def _as_played(take: Take, source: Source) -> Track | None:
    # Played backward, a step holds the later key's value, which no track can.
    if not source.is_plain or (source.strip.speed < 0 and Interpolation.STEP in source.track.interpolations):
        return None
    track = in_shot_time(source.track, source.strip)
    runs_in = track.before != Extrapolation.HOLD and take.start < track.times[0] - SAME_TIME
    runs_on = track.after != Extrapolation.HOLD and take.end > track.times[-1] + SAME_TIME
    return None if runs_in or runs_on else track


def _kind(track: Track, may_be_still: bool) -> str:
    if len(track) == 1:
        return _STILL
    if may_be_still and (track.values == track.values[0]).all() and not track.column("slopes").any():
        return _STILL
    kinds = set(track.interpolations[:-1].tobytes())
    if kinds in ({Interpolation.STEP}, {Interpolation.LINEAR}):
        return LINEAR if Interpolation.LINEAR in kinds else STEP
    is_cubic = (
        Interpolation.STEP not in kinds
        and max(kinds) <= Interpolation.BSPLINE
        and track.weights is None
        and (track.degree in (1, 3) or Interpolation.BSPLINE not in kinds)
        and not (track.spherical and Interpolation.LINEAR in kinds)
    )
    return CUBIC if is_cubic else _OTHER


def _times(take: Take, parts: Sequence[_Part]) -> Floats:
    """Those of all the parts' keys, cut to the take's range."""
    if not parts:
        return np.array([take.start])
    times = (
        parts[0].track.times
        if len(parts) == 1
        else np.unique(np.concatenate([part.track.times for part in parts]))
    )
    if times[0] < take.start - SAME_TIME or times[-1] > take.end + SAME_TIME:
        return np.unique(times.clip(take.start, take.end))
    return times


def _are_unit(turns: Floats) -> bool:
    return bool(np.abs(np.linalg.norm(turns, axis=1) - 1).max() < _NEARLY_UNIT)


def _joined(parts: Sequence[_Part], rest: Floats, times: Floats, cubic: bool) -> tuple[Floats, Floats | None]:
    values, slopes = np.tile(rest, (len(times), 1)), np.zeros((len(times), 2, len(rest)))
    for track, columns in parts:
        values[:, columns] = track.sample(times)
        slopes[..., columns] = _slopes_at(track, times) if cubic and len(track) > 1 else 0.0
    return values, slopes if cubic else None


def _slopes_at(track: Track, times: Floats) -> Floats:
    """(times, 2, channels) of a track of lines and cubics, arriving and leaving."""
    own, sides = true_slopes(track), []
    for found in track.times.searchsorted(times, "left") - 1, track.times.searchsorted(times, "right") - 1:
        keys = found.clip(0, len(track) - 2)
        spans = np.diff(track.times)[keys, None]
        u = (times - track.times[keys])[:, None] / spans
        slopes = (
            6 * u * (1 - u) * np.diff(track.values, axis=0)[keys] / spans
            + (1 - u) * (1 - 3 * u) * own[keys, LEAVING]
            + u * (3 * u - 2) * own[keys + 1, ARRIVING]
        )
        sides.append(slopes * (keys == found)[:, None])
    return np.stack(sides, 1)
