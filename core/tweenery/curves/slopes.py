"""The slopes that each kind of spline has at its keys. All are change per second."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tweenery.curves.keys import Handles, Interpolation
from tweenery.values import Bools, Floats, Ints

if TYPE_CHECKING:
    from scipy.interpolate import BSpline


def bezier_slopes(times: Floats, values: Floats, handles: Ints, given: Floats) -> Floats:
    """(keys, 2, channels). Automatic handles ease out of the first key and into the last."""
    secants = np.diff(values, axis=0) / np.diff(times)[:, None]
    before, after = secants[:-1], secants[1:]
    through = (values[2:] - values[:-2]) / (times[2:] - times[:-2])[:, None]
    # A cubic is monotonic while neither end is steeper than three times its secant.
    limit = np.where(before * after > 0, 3 * np.minimum(np.abs(before), np.abs(after)), 0.0)
    kinds = handles[1:-1, None]
    limit = np.where(kinds == Handles.AUTO, np.inf, np.where(kinds == Handles.FLAT, 0.0, limit))
    automatic = np.zeros_like(values)
    automatic[1:-1] = np.minimum(np.maximum(through, -limit), limit) + 0.0
    is_given = (handles == Handles.FREE) | (handles == Handles.ALIGNED)
    slopes = np.where(is_given[:, None, None], given, automatic[:, None])
    if (bounces := handles == Handles.BOUNCE).any():
        corners = np.repeat(bounces[:, None], values.shape[1], 1)
        corners[1:-1] &= before * after <= 0
        return _with_bounces(slopes, secants, corners)
    return slopes


def _with_bounces(slopes: Floats, secants: Floats, corners: Bools) -> Floats:
    """Each stretch beside a corner becomes a parabola, or between two corners a line.

    A parabola's two slopes average to its secant. One that would dip past the corner is flat there instead.
    """
    slopes = slopes.copy()
    starts, ends = corners[:-1], corners[1:]
    leaving = np.where(ends, secants, 2 * secants - slopes[1:, 0])
    arriving = np.where(starts, secants, 2 * secants - slopes[:-1, 1])
    slopes[:-1, 1][starts] = np.where(leaving * secants > 0, leaving, 0.0)[starts]
    slopes[1:, 0][ends] = np.where(arriving * secants > 0, arriving, 0.0)[ends]
    # The outer side of an end key carries its line on.
    slopes[0, 0][corners[0]], slopes[-1, 1][corners[-1]] = (
        slopes[0, 1][corners[0]],
        slopes[-1, 0][corners[-1]],
    )
    return slopes


def tcb_slopes(times: Floats, values: Floats, tcb: Floats) -> Floats:
    """(keys, 2, channels), after Kochanek and Bartels, with their correction for uneven spacing."""
    if len(times) < 2:
        return np.zeros((len(times), 2, values.shape[1]))
    steps, spans = np.diff(values, axis=0), np.diff(times)[:, None]
    # An end key has one neighbour, which stands in for the other.
    back, ahead = np.concatenate([steps[:1], steps]), np.concatenate([steps, steps[-1:]])
    both_spans = np.concatenate([spans[:1], spans]) + np.concatenate([spans, spans[-1:]])
    tension, continuity, bias = tcb.T[..., None]
    back, ahead = (1 + bias) * back, (1 - bias) * ahead
    arriving = (1 - continuity) * back + (1 + continuity) * ahead
    leaving = (1 + continuity) * back + (1 - continuity) * ahead
    slopes: Floats = np.stack([arriving, leaving], 1) * ((1 - tension) / both_spans)[:, None]
    return slopes


def bspline_runs(
    times: Floats, values: Floats, interpolations: Ints, corners: Bools | None, degree: int
) -> Iterator[tuple[slice, "BSpline"]]:
    """Each stretch of B-spline keys between corners, and the spline through it.

    The ends are "not a knot". With too few keys for the degree, it is the highest that they allow.
    """
    from scipy.interpolate import make_interp_spline

    inside = np.r_[False, interpolations[:-1] == Interpolation.BSPLINE, False]
    breaks = ~(inside[:-1] & inside[1:]) if corners is None else ~(inside[:-1] & inside[1:]) | corners
    for first, last in zip(
        np.flatnonzero(breaks & inside[1:]), np.flatnonzero(breaks & inside[:-1]), strict=True
    ):
        run = slice(first, last + 1)
        yield run, make_interp_spline(times[run], values[run], min(degree, int(last - first)))


def one_sided(spline: "BSpline", times: Floats, order: int) -> Floats:
    """(times, 2, channels): a derivative just before each time and just after, which differ at a kink."""
    return np.stack([spline(np.nextafter(times, -np.inf), order), spline(times, order)], 1)
