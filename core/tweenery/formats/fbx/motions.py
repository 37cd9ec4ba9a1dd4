"""Arithmetic on keyed values. Keys are kept wherever the result is a multiple of them plus a constant."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import Handles, Interpolation
from tweenery.formats import baking
from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats, frozen, same

Motion = tuple[Track, ...]
"""A track of one channel for each component of a property."""

ANGLE_TOLERANCE = math.degrees(baking.LIKENESS)

_ONE_LINEAR_KEY = frozen(np.full(1, Interpolation.LINEAR, np.uint8))
_FEWEST_SAMPLED_KEYS = 10
"""So many equal keys come from an exporter's sampling, and not from an artist."""


class Baker(Protocol):
    def __call__(
        self, function: Callable[..., Floats], *given: Motion, tolerance: float | None = None
    ) -> Motion: ...


def constant(time: float, value: float) -> Track:
    return Track(np.array([time], float), np.array([[value]], float), _ONE_LINEAR_KEY)


def sample(motion: Motion, times: Floats) -> Floats:
    """(times, components)."""
    return np.hstack([track.sample(times) for track in motion])


def fixed_value(track: Track) -> float | None:
    """None if it changes."""
    return None if baking.changing(track).any() else float(track.values[0, 0])


def stays_at(motion: Motion, values: Sequence[float]) -> bool:
    """To within the single precision of keys."""
    return all(
        np.abs(track.values - value).max() <= 1e-6 * max(abs(value), 1)
        and (track.slopes is None or np.abs(track.slopes).max() <= 1e-4)
        for track, value in zip(motion, values, strict=True)
    )


def scaled(motion: Motion, factor: float, offset: float = 0.0) -> Motion:
    return tuple(
        replace(
            track,
            values=track.values * factor + offset,
            slopes=None if track.slopes is None else track.slopes * factor,
        )
        for track in motion
    )


def product(first: Motion, second: Motion, bake: Baker) -> Motion:
    return _combined(first, second, np.multiply, scaled, bake)


def total(first: Motion, second: Motion, bake: Baker) -> Motion:
    return _combined(first, second, np.add, lambda motion, value: scaled(motion, 1, value), bake)


def _combined(
    first: Motion,
    second: Motion,
    function: Callable[..., Floats],
    with_constant: Callable[[Motion, float], Motion],
    bake: Baker,
) -> Motion:
    result: Motion = ()
    for one, other in zip(first, second, strict=True):
        if (value := fixed_value(other)) is not None:
            result += with_constant((one,), value)
        elif (value := fixed_value(one)) is not None:
            result += with_constant((other,), value)
        else:
            result += bake(function, (one,), (other,))
    return result


def mixed(
    below: Motion,
    own: Motion,
    percent: Track,
    adds: bool,
    is_scale: bool,
    order: RotationOrder | None,
    bake: Baker,
) -> Motion:
    """A layer over what is below it. Scales multiply; angles with an `order` mix as rotations."""
    fixed = fixed_value(percent)
    weight = None if fixed is None else min(max(fixed / 100, 0), 1)
    neutral = [float(is_scale)] * len(own)
    if weight == 0 or (adds and stays_at(own, neutral)):
        return below
    if weight == 1 and (not adds or stays_at(below, neutral)):
        return own
    if weight == 1 and is_scale:
        return product(below, own, bake)
    if weight is not None and not is_scale and order is None:
        return total(scaled(below, 1 if adds else 1 - weight), scaled(own, weight), bake)

    def mix(under: Floats, over: Floats, percents: Floats) -> Floats:
        share = np.clip(percents / 100, 0, 1)
        kept = np.ones_like(share) if adds else 1 - share
        if is_scale:
            return _power(under, kept) * _power(over, share)
        if order is None:
            return under * kept + over * share
        start, end = quaternions.from_matrix(euler.to_matrix([under, over], order))
        turns = quaternions.slerp(start, quaternions.product(start, end) if adds else end, share)
        return euler.unbroken(quaternions.to_matrix(turns), order, under[0])

    return bake(mix, below, own, (percent,), tolerance=None if order is None else ANGLE_TOLERANCE)


def _power(scales: Floats, shares: Floats) -> Floats:
    powers: Floats = np.where(shares > 0, np.sign(scales) * np.abs(scales) ** shares, 1)
    return powers


def joined(parts: Sequence[Track]) -> Track | None:
    """One track for all components, if they are keyed alike."""
    first, *others = parts
    shared = "times", "interpolations", "weights", "before", "after"
    if not all(same(getattr(first, name), getattr(other, name)) for other in others for name in shared):
        return None
    values = np.hstack([part.values for part in parts])
    if first.slopes is None:
        return replace(first, values=values)
    slopes = np.dstack([part.column("slopes") for part in parts])
    is_smooth = (slopes[:, 0] == slopes[:, 1]).all(1)
    handles = np.where(is_smooth, np.uint8(Handles.ALIGNED), np.uint8(Handles.FREE))
    return replace(first, values=values, slopes=slopes, handles=handles)


def thinned(track: Track) -> Track:
    return (
        baking.held(track)
        if len(track) >= _FEWEST_SAMPLED_KEYS and not baking.changing(track).any()
        else track
    )
