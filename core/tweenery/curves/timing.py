"""Moving a track's keys in time."""

from dataclasses import replace

import numpy as np

from tweenery.curves.keys import FIRST_EASE, SAME_TIME
from tweenery.curves.track import COLUMNS, Track
from tweenery.errors import SceneError
from tweenery.values import Floats


def retimed(track: Track, factor: float, offset: float, frame: float = 0.0) -> Track:
    """With every time multiplied by `factor`, which reverses the keys if it is negative, and then offset.

    With a `frame` length, the keys snap to frames. Of keys that then meet, the last stays.
    """
    if not (np.isfinite(factor + offset) and factor):
        raise SceneError(f"times cannot be scaled by {factor} and moved by {offset}")
    moved = (_reversed(track) if factor < 0 else track).stretched(abs(factor), offset)
    times: Floats = np.round(moved.times / frame) * frame if frame else moved.times
    return replace(moved, times=times).taken(np.diff(times, append=np.inf) > SAME_TIME)


def _reversed(track: Track) -> Track:
    """Mirrored about time zero. A step still holds the earlier key's value."""
    columns = {name: held[::-1].copy() for name in COLUMNS if (held := getattr(track, name)) is not None}
    columns["times"] *= -1
    kinds = np.roll(columns["interpolations"], -1).astype(int)
    way = (kinds - FIRST_EASE) % 3
    columns["interpolations"] = np.where(
        (kinds >= FIRST_EASE) & (way < 2), kinds + 1 - 2 * way, kinds
    ).astype(np.uint8)
    if "slopes" in columns:
        columns["slopes"] = -columns["slopes"][:, ::-1]
    if "weights" in columns:
        columns["weights"] = columns["weights"][:, ::-1].copy()
    if "tcb" in columns:
        columns["tcb"] *= (1, 1, -1)
    return replace(track, **columns, before=track.after, after=track.before)
