"""Fitting few cubic spans to many samples."""

import numpy as np

from tweenery.curves.keys import FIRST_EASE, SAME_TIME, Interpolation
from tweenery.kernel import kernel
from tweenery.values import Bools, Floats, Ints

MAY_KEY, MUST_KEY, HOLDS = 1, 2, 4
"""Marks for a sample: it may become a key; it must; its value lasts until the next sample."""

_MARGIN = 0.97
"""Of the tolerance. The rest is for what happens between the samples."""
_MOST_PROBES = 4000
"""For a track, unless it has so many keys that each stretch gets the least."""
_EASE_PROBES = 88
"""Multiples of this put a possible key on each cusp of a bounce, which lie at 22nds of its stretch."""


def probes(times: Floats, is_cubic: Bools, interpolations: Ints) -> tuple[Floats, Ints]:
    """Where to sample a track in order to fit it, and the marks of those samples.

    A stretch that is one cubic already needs no key inside it. Any other may get some.
    """
    is_step = interpolations[:-1] == Interpolation.STEP
    plenty, room = np.clip(_MOST_PROBES // len(times), 8, 256), np.diff(times) // (4 * SAME_TIME) + 1
    wanted = np.select(
        [is_step, is_cubic, interpolations[:-1] >= FIRST_EASE],
        [1, min(plenty, 16), _EASE_PROBES * np.clip(room // _EASE_PROBES, 1, 4)],
        plenty,
    )
    counts = np.minimum(wanted, room).astype(int)
    stretches = np.repeat(np.arange(len(counts)), counts)
    steps = np.arange(len(stretches)) - (counts.cumsum() - counts)[stretches]
    inside = times[stretches] + np.diff(times)[stretches] * steps / counts[stretches]
    may_key = (steps == 0) | (~is_cubic[stretches] & (steps % 4 == 0))
    return np.r_[inside, times[-1]], np.r_[may_key * MAY_KEY | is_step[stretches] * HOLDS, MAY_KEY]


def fit_spans(times: Floats, values: Floats, tolerance: float, marks: Ints) -> tuple[Ints, Floats, Bools]:
    """The samples that become keys, their (keys, 2, channels) slopes, and which of them are steps."""
    holds = (marks & HOLDS) > 0
    may_key = (marks > 0) | np.r_[True, holds[:-1]]
    may_key[-1] = True
    keys, slopes = _fit(
        times.copy(), values.copy(), _MARGIN * tolerance, np.flatnonzero(may_key), marks.astype(np.int64)
    )
    slopes[0, 0], slopes[-1, 1] = slopes[0, 1], slopes[-1, 0]
    steps = holds[keys]
    steps[-1] = len(keys) > 1 and steps[-2]
    return keys, slopes, steps


@kernel
def _fit(
    times: Floats, values: Floats, tolerance: float, candidates: Ints, marks: Ints
) -> tuple[Ints, Floats]:
    """Each span reaches as far as it can: twice as far while that fits, then halving the difference."""
    keys, slopes = np.zeros(len(candidates), np.int64), np.zeros((len(candidates), 2, values.shape[1]))
    trial = np.zeros((2, values.shape[1]))
    count, start = 1, 0
    while start < len(candidates) - 1:
        first, good, bad, stride = candidates[start], start + 1, len(candidates), 1
        while bad - good > 1:
            reach = min(good + stride, bad - 1) if bad == len(candidates) else (good + bad) // 2
            if _span_error(times, values, marks, first, candidates[reach], trial) <= tolerance:
                good, stride = reach, 2 * stride
            else:
                bad = reach
        _span_error(times, values, marks, first, candidates[good], trial)
        for channel in range(values.shape[1]):
            slopes[count - 1, 1, channel], slopes[count, 0, channel] = trial[0, channel], trial[1, channel]
        keys[count], count, start = candidates[good], count + 1, good
    return keys[:count], slopes[:count]


@kernel
def _span_error(times: Floats, values: Floats, marks: Ints, first: int, last: int, slopes: Floats) -> float:
    """Fit the two end slopes by least squares, and return the greatest distance that is left."""
    span, holds = times[last] - times[first], marks[first] & HOLDS
    for channel in range(values.shape[1]):
        rise = values[last, channel] - values[first, channel]
        aa, ab, bb, ay, by = 1e-12, 0.0, 1e-12, 0.0, 0.0
        for index in range(first + 1, last):
            u = (times[index] - times[first]) / span
            a, b, y = (
                u * (1 - u) ** 2,
                u * u * (u - 1),
                values[index, channel] - values[first, channel] - u * rise,
            )
            aa, ab, bb, ay, by = aa + a * a, ab + a * b, bb + b * b, ay + a * y, by + b * y
        determinant = aa * bb - ab * ab
        slopes[0, channel] = 0.0 if holds else (rise + (bb * ay - ab * by) / determinant) / span
        slopes[1, channel] = 0.0 if holds else (rise + (aa * by - ab * ay) / determinant) / span
    worst = 0.0
    for index in range(first + 1, last):
        if marks[index] & MUST_KEY or marks[index] & HOLDS != holds:
            return np.inf
        u, square = (times[index] - times[first]) / span, 0.0
        for channel in range(values.shape[1]):
            rise = 0.0 if holds else values[last, channel] - values[first, channel]
            shaped = span * u * (1 - u) * ((1 - u) * slopes[0, channel] - u * slopes[1, channel])
            square += (
                values[first, channel] + u * u * (3 - 2 * u) * rise + shaped - values[index, channel]
            ) ** 2
        worst = max(worst, square)
    return float(np.sqrt(worst))
