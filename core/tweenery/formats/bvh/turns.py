"""A joint's rotation channels as a track of Euler angles that goes the short way from frame to frame."""

from functools import reduce

import numpy as np

from tweenery.curves import Track
from tweenery.curves.keys import SAME_TIME, Handles, Interpolation
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import DEFAULT_ORDER, RotationOrder
from tweenery.values import Floats, Ints

_STRAYING = 0.03
"""Degrees that a joint may be off the shortest way between two frames."""
_MOST_HALVINGS = 4


def order_of(axes: list[int]) -> RotationOrder:
    """For the axes of a joint's channels, of which the last is applied first."""
    if not axes:
        return DEFAULT_ORDER
    return RotationOrder["".join("XYZ"[axis] for axis in dict.fromkeys([*reversed(axes), 0, 1, 2]))]


def turning(times: Floats, columns: Floats, axes: list[int]) -> Track:
    """A key on every frame. Only near gimbal lock does it need more between them."""
    order = order_of(axes)
    angles: Floats = np.zeros((len(times), 3))
    if len(set(axes)) < len(axes):
        turns = (
            transforms.turn_about(np.eye(3)[axis], part) for axis, part in zip(axes, columns.T, strict=True)
        )
        angles = euler.from_matrix(reduce(np.matmul, turns), order)
    else:
        angles[:, axes] = columns
    if np.abs(np.diff(angles, axis=0)).max(initial=0) > 90:
        angles = _unwrapped(_unflipped(angles, order))
    for _ in range(_MOST_HALVINGS):
        track, bent = _bent(times, angles, order)
        if not len(bent):
            return track
        middles = (times[bent] + times[bent + 1]) / 2
        # A cubic's middle lies off the straight line by an eighth of the difference of its slopes.
        slopes, spans = track.column("slopes"), (times[bent + 1] - times[bent])[:, None]
        played = (angles[bent] + angles[bent + 1]) / 2 + spans * (slopes[bent, 1] - slopes[bent + 1, 0]) / 8
        (shortest,) = _between(angles[bent], angles[bent + 1], order, (1 / 2,))
        strays = (np.abs(played - shortest).max(1) > _STRAYING) & (spans[:, 0] > 4 * SAME_TIME)
        if not strays.any():
            return track
        times = np.insert(times, bent[strays] + 1, middles[strays])
        angles = np.insert(angles, bent[strays] + 1, shortest[strays], axis=0)
    return _bent(times, angles, order)[0]


def _unwrapped(angles: Floats) -> Floats:
    turns = np.round(np.diff(angles, axis=0, prepend=angles[:1]) / 360).cumsum(0)
    unwrapped: Floats = angles - 360 * turns
    return unwrapped


def _unflipped(angles: Floats, order: RotationOrder) -> Floats:
    """Two sets of angles give each rotation. Every frame gets the one nearer to the frame before."""
    twins, middle = angles + 180, order.axes[1]
    twins[:, middle] = 180 - angles[:, middle]
    own, other = (np.abs((ahead[1:] - angles[:-1] + 180) % 360 - 180).sum(1) for ahead in (angles, twins))
    is_flipped = np.r_[0, other < own].cumsum() % 2 == 1
    return np.where(is_flipped[:, None], twins, angles)


def _bent(times: Floats, angles: Floats, order: RotationOrder) -> tuple[Track, Ints]:
    """Linear keys, but for those listed: after these, angles that changed evenly would swing wide."""
    steps, spans = np.diff(angles, axis=0), np.diff(times)[:, None]
    swings = np.radians(np.abs(steps * np.roll(steps, 1, axis=1)).sum(1)) / 8
    bent = np.flatnonzero(swings > _STRAYING)
    kinds = np.full(len(times), Interpolation.LINEAR, np.uint8)
    if not len(bent):
        return Track(times, angles, kinds), bent
    kinds[bent] = Interpolation.BEZIER
    slopes = np.zeros((len(times), 2, 3))
    slopes[:-1, 1] = slopes[1:, 0] = steps / spans
    # The cubic that meets the shortest way after one third and after two thirds.
    first, second = _between(angles[bent], angles[bent + 1], order, (1 / 3, 2 / 3)) - angles[bent]
    slopes[bent, 1] = (9 * first - 4.5 * second + steps[bent]) / spans[bent]
    slopes[bent + 1, 0] = (4.5 * first - 9 * second + 5.5 * steps[bent]) / spans[bent]
    return Track(times, angles, kinds, np.full(len(times), Handles.FREE, np.uint8), slopes), bent


def _between(start: Floats, end: Floats, order: RotationOrder, shares: tuple[float, ...]) -> Floats:
    """(shares, stretches, 3) angles on the shortest way."""
    first, last = quaternions.from_matrix(euler.to_matrix([start, end], order))
    share = np.array(shares)[:, None, None]
    turns = quaternions.to_matrix(quaternions.slerp(first, last, share))
    return euler.from_matrix(turns, order, start + share * (end - start))
