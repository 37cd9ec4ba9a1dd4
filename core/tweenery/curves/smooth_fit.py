"""Fitting a performance with few keys that have no kink."""

import numpy as np

from tweenery.curves.fitting import MAY_KEY, fit_spans
from tweenery.curves.keys import Handles, Interpolation
from tweenery.curves.track import Track
from tweenery.values import Bools, Floats, Ints

EndSlopes = tuple[Floats | None, Floats | None]

_MARGIN = 0.95
"""Of the tolerance. The rest is for what happens between the samples."""
_PINNED = 1e12
"""The weight of an unknown that is given."""
_LEANING = 1e-9
"""The weight, beside a sample's, of the samples' own slope at a key. It decides where they are too few."""


def fit_smoothly(
    times: Floats,
    values: Floats,
    tolerance: float,
    may_key: Bools,
    end_slopes: EndSlopes = (None, None),
    spherical: bool = False,
) -> Track:
    """Bezier keys with aligned handles, through the first and the last sample and near all others.

    Where keys on all the samples that `may_key` cannot keep the tolerance, the fit is as near as they can
    make it. Quaternions must each be on the side of the one before.
    """
    if len(times) == 1:
        return Track.from_keys(times, values, spherical=spherical)
    keys = fit_spans(times, np.ascontiguousarray(values), tolerance, may_key * MAY_KEY)[0]
    while True:
        heights, slopes, errors = _least_squares(times, values, keys, end_slopes)
        if spherical:  # A track goes the short way round, so its keys must be under half a turn apart.
            too_far = (heights[:-1] * heights[1:]).sum(1) <= 0
            errors[(keys[:-1] + keys[1:])[too_far] // 2] += tolerance
        if not len(more := _further_keys(keys, errors, _MARGIN * tolerance, may_key)):
            break
        keys = np.union1d(keys, more)
    kinds, handles = (np.full(len(keys), kind, np.uint8) for kind in (Interpolation.BEZIER, Handles.ALIGNED))
    return Track(times[keys], heights, kinds, handles, np.stack([slopes, slopes], 1), spherical)


def _least_squares(
    times: Floats, values: Floats, keys: Ints, end_slopes: EndSlopes
) -> tuple[Floats, Floats, Floats]:
    """The keys' values and slopes, and how far each sample is from the curve."""
    from scipy.linalg import solveh_banded

    spans = np.minimum(keys.searchsorted(np.arange(len(times)), "right") - 1, len(keys) - 2)
    lengths = np.diff(times[keys])[spans]
    u = (times - times[keys][spans]) / lengths
    rise = u * u * (3 - 2 * u)
    basis = np.stack([1 - rise, lengths * u * (1 - u) ** 2, rise, lengths * u * u * (u - 1)], 1)
    unknowns = 2 * spans[:, None] + np.arange(4)

    bands, sums = np.zeros((4, 2 * len(keys))), np.zeros((2 * len(keys), values.shape[1]))
    for band in range(4):
        np.add.at(bands[band], unknowns[:, : 4 - band], basis[:, : 4 - band] * basis[:, band:])
    np.add.at(sums, unknowns, basis[..., None] * values[:, None])
    leaning = _LEANING * np.diff(times).min() ** 2
    bands[0, 1::2] += leaning
    sums[1::2] += leaning * np.gradient(values, times, axis=0)[keys]
    ends = {0: values[0], 1: end_slopes[0], -2: values[-1], -1: end_slopes[1]}
    given = {index: number for index, number in ends.items() if number is not None}
    for index, number in given.items():
        bands[0, index], sums[index] = _PINNED, _PINNED * number
    solved = np.array(solveh_banded(bands, sums, lower=True), float, order="C")
    solved[list(given)] = list(given.values())
    errors = np.linalg.norm((basis[..., None] * solved[unknowns]).sum(1) - values, axis=1)
    return solved[::2].copy(), solved[1::2].copy(), errors


def _further_keys(keys: Ints, errors: Floats, tolerance: float, may_key: Bools) -> Ints:
    """One for each span that strays further than its neighbours do, since mending it may mend them."""
    free = np.setdiff1d(np.flatnonzero(may_key), keys)
    room = np.diff(free.searchsorted(keys)) > 0
    worst = np.maximum.reduceat(errors, keys[:-1])
    # A span with no room for a key is helped by keys next to it.
    cramped = np.pad(worst * ~room, 1)
    worst = np.maximum.reduce([worst, cramped[:-2], cramped[2:]]) * room
    beside = np.pad(worst, 1)
    found = []
    for span in np.flatnonzero((worst > tolerance) & (worst >= beside[:-2]) & (worst >= beside[2:])):
        first, last = keys[span : span + 2]
        wanted = (first + errors[first : last + 1].argmax() + (first + last) / 2) / 2
        inside = free[(free > first) & (free < last)]
        found.append(inside[np.abs(inside - wanted).argmin()])
    return np.array(found, np.int64)
