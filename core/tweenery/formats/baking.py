"""Motion that is known only by samples: few keys that follow it, and the frame rate that it was baked at."""

import math
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction

import numpy as np

from tweenery.curves import Track
from tweenery.curves.fitting import HOLDS, MAY_KEY
from tweenery.curves.keys import SAME_TIME, Interpolation, distinct_times
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Bools, Floats

LIKENESS = 1e-4
"""The tolerance of baking: a share of a value's size, or for a rotation, radians."""

_SAMPLES_A_FRAME = 2
_MOST_SAMPLES = 100_000
"""Between the keys of one track. A longer one is sampled more thinly."""
_BAKING_RATES = (25, 30, 50, 60)
_FEWEST_BAKED_KEYS = 10


def sample_times(key_times: Iterable[Floats], rate: float, jumps: Floats | None = None) -> Floats:
    """Where to sample what follows from some rising keys: on them, twice a frame, and just before jumps."""
    keys = distinct_times([*key_times, *([] if jumps is None else [jumps - 2 * SAME_TIME])])
    if len(keys) < 2:
        return keys
    spans = np.diff(keys)
    step = max(1 / (_SAMPLES_A_FRAME * rate), spans.sum() / _MOST_SAMPLES, 4 * SAME_TIME)
    counts = np.maximum(np.ceil(spans / step - 0.01), 1).astype(int)
    stretches = np.repeat(np.arange(len(counts)), counts)
    steps = np.arange(len(stretches)) - (counts.cumsum() - counts)[stretches]
    return np.append(keys[stretches] + spans[stretches] * steps / counts[stretches], keys[-1])


def baked_values(
    times: Floats, values: Floats, tolerance: float | None = None, spherical: bool = False
) -> Track:
    """Few keys within `tolerance` of (samples, channels) values; one key if they do not change.

    Without a tolerance, it is LIKENESS of the largest value.
    """
    if tolerance is None:
        tolerance = LIKENESS * float(np.abs(values).max())
    if np.linalg.norm(values - values[0], axis=1).max() <= tolerance:
        return Track.from_keys(times[:1], values[:1], "linear", spherical=spherical)
    # A cubic that was fitted through both sides of a jump would swing far out between the samples.
    is_jump = (np.diff(times) < 3 * SAME_TIME) & (np.linalg.norm(np.diff(values, axis=0), axis=1) > tolerance)
    return Track.fitted(times, values, tolerance, MAY_KEY | np.r_[is_jump, False] * HOLDS, spherical)


def baked_transform(times: Floats, matrices: Floats, order: RotationOrder) -> dict[str, Track]:
    """By property, whole tracks for a node whose `T * R * S` is (samples, 4, 4). Shear is left out."""
    translations, rotations, scales = _unbroken_parts(matrices)
    if order is RotationOrder.QUATERNION:
        turns = quaternions.from_matrix(rotations)
        turning = {"quaternion": baked_values(times, turns, LIKENESS / 2, spherical=True)}
    else:
        turning = {"rotation": baked_values(times, euler.unbroken(rotations, order), math.degrees(LIKENESS))}
    return {"translation": baked_values(times, translations), **turning, "scale": baked_values(times, scales)}


def _unbroken_parts(matrices: Floats) -> transforms.Parts:
    """A scale that passes through zero changes its sign, where `decompose` would add half a turn."""
    translations, rotations, scales = transforms.decompose(matrices)
    agreement = (rotations[1:] * rotations[:-1]).sum(1)
    is_flip = (agreement < -0.9).sum(1) == 2
    is_flip &= np.sign(scales[1:, 0]) != np.sign(scales[:-1, 0])
    flips = np.where(is_flip[:, None] & (agreement < 0), -1.0, 1.0)
    signs = np.cumprod(np.vstack([np.ones(3), flips]), axis=0)
    return transforms.Parts(translations, rotations * signs[:, None], scales * signs)


def changing(track: Track) -> Bools:
    """For each channel, whether it is ever other than at the first key."""
    moves: Bools = (track.values != track.values[0]).any(0)
    return moves if track.slopes is None else moves | track.slopes.any((0, 1))


def held(track: Track) -> Track:
    """Its first key alone."""
    return Track(track.times[:1].copy(), track.values[:1].copy(), np.full(1, Interpolation.LINEAR, np.uint8))


def baked_rate(timelines: Iterable[Floats]) -> Fraction | None:
    """The usual video rate at which most of the longer runs of key times have a key on nearly every frame."""
    votes: Counter[int | None] = Counter()
    for times in timelines:
        if len(times) >= _FEWEST_BAKED_KEYS:
            votes[next((rate for rate in _BAKING_RATES if _is_baked(times, rate)), None)] += len(times)
    rate = max(votes, key=votes.__getitem__, default=None)
    return None if rate is None else Fraction(rate)


def _is_baked(times: Floats, rate: int) -> bool:
    frames = (times - times[0]) * rate
    # Tight enough to tell 30 from 29.97 in ten keys, with room for single precision in a long take.
    tolerance = 2e-3 + 2e-7 * np.abs(times) * rate
    on_frames = (np.abs(frames - frames.round()) < tolerance).all()
    return bool(on_frames and frames[-1] < 1.5 * len(times))
