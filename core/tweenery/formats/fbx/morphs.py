"""Blend shapes as morph targets. Each in-between shape of a channel is a target of its own."""

from collections.abc import Sequence

import numpy as np

from tweenery.curves.keys import SAME_TIME, distinct_times
from tweenery.errors import ReadError
from tweenery.formats.fbx import motions
from tweenery.formats.fbx.takes import Take
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.reading import quoted
from tweenery.values import Floats

MOST_OFFSETS = 2**27
"""A mesh's morph targets times its points."""


def names(mesh: records.Mesh) -> tuple[str, ...]:
    return tuple(
        channel.name if target is channel.targets[-1] else f"{channel.name} {target.full_weight:.0%}"
        for channel in mesh.blend_channels
        for target in channel.targets
    )


def offsets(mesh: records.Mesh, count: int) -> tuple[Floats | None, Floats | None]:
    """(targets, points, 3) of positions, and of normals if any has them."""
    targets = [target for channel in mesh.blend_channels for target in channel.targets]
    if len(targets) * count > MOST_OFFSETS:
        raise ReadError(
            f"{len(targets):,} blend shapes of {count:,} points are over {MOST_OFFSETS:,} offsets"
        )
    has_normals = any(np.asarray(target.normal_offsets).any() for target in targets)
    tables = np.zeros((1 + has_normals, len(targets), count, 3), np.float32)
    for index, target in enumerate(targets):
        points, strengths = np.asarray(target.points), np.asarray(target.strengths)
        if (stray := points >= count).any():
            cause = f"it moves point {points[stray][0]}, but there are only {count}"
            raise ReadError(f"blend shape {quoted(target.name)}: {cause}")
        for table, given in zip(tables, (target.offsets, target.normal_offsets), strict=False):
            rows = np.asarray(given).reshape(-1, 3)[: len(points)].copy()
            rows[: len(strengths)] *= strengths[: len(rows), None]
            table[index, points[: len(rows)]] = rows
    return tables[0] if targets else None, tables[1] if has_normals else None


def rest_weights(mesh: records.Mesh) -> tuple[float, ...]:
    shares = (_shares(np.array([each.weight]), each)[0] for each in mesh.blend_channels if each.targets)
    return tuple(np.concatenate([[], *shares]).tolist())


def put_tracks(mesh: records.Mesh, identity: int, takes: Sequence[Take]) -> None:
    first = 0
    for channel in mesh.blend_channels:
        place, knots = quoted(channel.name), [target.full_weight for target in channel.targets]
        for take in takes if knots else ():
            if (
                percent := take.motion(channel.element, "DeformPercent", [100 * channel.weight], place)
            ) is None:
                continue
            if len(knots) == 1:
                weights = motions.scaled(percent, 0.01 / knots[0] if knots[0] else 0.0)
            else:
                times = take.sample_times(percent)
                times = _with_crossings(times, percent[0].sample(times)[:, 0] / 100, [0.0, *knots])
                weights = take.baked(times, _shares(percent[0].sample(times)[:, 0] / 100, channel), place)
            take.put(identity, "weights", weights, first)
        first += len(knots)


def _shares(weights: Floats, channel: records.BlendChannel) -> Floats:
    """(weights, targets): a weight is shared between the two nearest shapes, the plain mesh being one."""
    knots = np.array([*(target.full_weight for target in channel.targets), 0.0])
    order = knots.argsort(stable=True)
    upper = np.clip(knots[order].searchsorted(weights), 1, len(knots) - 1)
    low, high = order[upper - 1], order[upper]
    gaps = knots[high] - knots[low]
    shares, rows = np.zeros((len(weights), len(knots))), np.arange(len(weights))
    shares[rows, high] = np.where(gaps > 0, (weights - knots[low]) / gaps, 0)
    shares[rows, low] = np.where(gaps > 0, 1 - shares[rows, high], 0)
    return shares[:, :-1]


def _with_crossings(times: Floats, weights: Floats, knots: list[float]) -> Floats:
    """The shares have a kink wherever the weight passes a shape."""
    found = [np.empty(0)]
    for knot in knots:
        at = np.flatnonzero((weights[:-1] - knot) * (weights[1:] - knot) < 0)
        found.append(times[at] + np.diff(times)[at] * (knot - weights[at]) / np.diff(weights)[at])
    crossings = np.sort(np.concatenate(found))
    # One within a jump must not displace the samples on either side of it.
    nearby = times.searchsorted(crossings + 2 * SAME_TIME) > times.searchsorted(crossings - 2 * SAME_TIME)
    return distinct_times([times, crossings[~nearby]])
