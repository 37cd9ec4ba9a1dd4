"""An FBX curve as a track with the same keys and tangents."""

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import PLAIN_WEIGHT, SAME_TIME, Extrapolation, Handles, Interpolation
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.reading import Warnings
from tweenery.formats.timelines import Timeline
from tweenery.values import Floats, Ints

_TIME, _VALUE, _KIND, _RUNS, _RISES, _WIDTH = 0, 1, 2, [3, 5], [4, 6], 7
_HOLDS, _HOLDS_NEXT, _LINEAR, _CUBIC = range(4)
_INTERPOLATIONS = np.array(
    [Interpolation.STEP, Interpolation.STEP, Interpolation.LINEAR, Interpolation.BEZIER], np.uint8
)
_EXTRAPOLATIONS = {
    "CONSTANT": Extrapolation.HOLD,
    "SLOPE": Extrapolation.LINEAR,
    "REPEAT": Extrapolation.CYCLE,
    "REPEAT_RELATIVE": Extrapolation.CYCLE_WITH_OFFSET,
    "MIRROR": Extrapolation.PING_PONG,
}
_LARGEST = 1e30
_WEIGHT_STEP = 1e-4
"""Files hold weights as whole numbers of these."""


def key_table(curve: records.Curve) -> Floats:
    """A row for each key, which begins with its time and value."""
    return np.asarray(curve.keys).reshape(-1, _WIDTH)


def track_of(curve: records.Curve, warnings: Warnings, place: str) -> Track | None:
    """None if it has no usable key. Its handles may be shorter than a project's can be."""
    keys = key_table(curve)
    if not (usable := (np.abs(keys[:, :_KIND]) < _LARGEST).all(1)).all():
        warnings.add("Keys that hold NaN or infinity are left out", place)
        keys = keys[usable]
    if not len(keys):
        return None
    if not (keys[1:, _TIME] > keys[:-1, _TIME]).all():
        warnings.add("Key times that are equal or out of order are repaired", place)
        repaired = Timeline(keys[:, _TIME])
        keys = np.column_stack([repaired.times, keys[repaired.rows, _VALUE:]])
    if (keys[:-1, _KIND] == _HOLDS_NEXT).any():
        keys = _with_early_steps(keys)
    kinds = _INTERPOLATIONS[keys[:, _KIND].astype(int)]
    before, after = (_EXTRAPOLATIONS[name] for name in curve.extrapolations)
    handles, slopes, weights = _tangents(keys) if Interpolation.BEZIER in kinds else (None, None, None)
    times, values = keys[:, _TIME].copy(), keys[:, _VALUE, None].copy()
    return Track(times, values, kinds, handles, slopes, weights=weights, before=before, after=after)


def _with_early_steps(keys: Floats) -> Floats:
    """A key that jumps at once to the next one's value needs a second key, a moment later."""
    early = np.flatnonzero(keys[:-1, _KIND] == _HOLDS_NEXT)
    added = keys[early]
    added[:, _TIME] += np.minimum(2 * SAME_TIME, (keys[early + 1, _TIME] - keys[early, _TIME]) / 2)
    added[:, _VALUE] = keys[early + 1, _VALUE]
    return np.insert(keys, early + 1, added, axis=0)


def _tangents(keys: Floats) -> tuple[Ints, Floats, Floats | None]:
    """Handles, slopes and weights. A side that shapes no cubic follows the key's other side."""
    is_cubic, spans = keys[:-1, _KIND] == _CUBIC, np.diff(keys[:, _TIME])
    shapes, stretches = np.zeros((len(keys), 2), bool), np.ones((len(keys), 2))
    shapes[1:, 0] = shapes[:-1, 1] = is_cubic
    stretches[1:, 0] = stretches[:-1, 1] = spans
    runs, rises = (np.where(np.abs(part) < _LARGEST, part, 0) for part in (keys[:, _RUNS], keys[:, _RISES]))
    weights = np.clip(runs / stretches, _WEIGHT_STEP / 10, 1)
    slopes = np.where(shapes, rises / (weights * stretches), 0)
    slopes = np.where(shapes, slopes, slopes[:, ::-1])
    is_weighted = shapes & (np.abs(weights - PLAIN_WEIGHT) > _WEIGHT_STEP)
    is_smooth = np.abs(slopes[:, 0] - slopes[:, 1]) <= 1e-5 * np.abs(slopes[:, 0])
    slopes[is_smooth, 1] = slopes[is_smooth, 0]
    return (
        np.where(is_smooth, np.uint8(Handles.ALIGNED), np.uint8(Handles.FREE)),
        slopes[..., None],
        np.where(is_weighted, weights, PLAIN_WEIGHT) if is_weighted.any() else None,
    )
