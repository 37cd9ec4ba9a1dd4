"""What a glTF channel is made of: some of the project's properties, and a conversion."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.evaluator import Evaluator
from tweenery.formats.gltf.placements import PATHS
from tweenery.formats.gltf.pointers import VISIBLE
from tweenery.formats.gltf.writer.takes import Key, Take
from tweenery.spatial import quaternions, transforms
from tweenery.values import Floats

_SQUARE_ENOUGH = 1e-6


class Placing(NamedTuple):
    """A node that constraints place, as seen from its parent in the file."""

    node: int
    parent: int | None


def unchanged(values: Floats) -> Floats:
    return values


@dataclass(frozen=True, eq=False)
class Signal:
    path: str
    """One of a node's; or a JSON pointer."""
    node: int | None
    """The index in the file. A pointer has none."""
    inputs: tuple[Key, ...] = ()
    convert: Callable[[Floats], Floats] = unchanged
    """From (times, columns) values of the inputs, side by side."""
    is_affine: bool = True
    """Whether converting a curve's keys converts the curve."""
    limits: tuple[float, float] = (-math.inf, math.inf)
    placing: Placing | None = None
    """In place of inputs."""

    @property
    def is_switch(self) -> bool:
        return self.path.endswith(VISIBLE)


def motion_of(take: Take, signals: Sequence[Signal]) -> Callable[[Floats], Floats]:
    """Gives the signals side by side at any times. All of them have a placing, or none has."""
    if placings := list(dict.fromkeys(signal.placing for signal in signals if signal.placing)):
        parts = [(placings.index(signal.placing), PATHS[signal.path]) for signal in signals if signal.placing]

        def placed(times: Floats) -> Floats:
            rows = taken_apart(local_matrices(take.evaluator, placings, times))
            return np.concatenate([rows[:, index, part] for index, part in parts], 1)

        return placed
    layout = take.frame.layout
    wanted = [np.concatenate([layout.columns(*key) for key in signal.inputs]) for signal in signals]
    columns = np.unique(np.concatenate(wanted))
    stack, places = take.frame.stack.limited(columns), [columns.searchsorted(own) for own in wanted]
    low, high = np.transpose([signal.limits for signal in signals])

    def keyed(times: Floats) -> Floats:
        values = stack.values(times)
        parts = [signal.convert(values[:, own]) for signal, own in zip(signals, places, strict=True)]
        parts = [
            quaternions.normalised(part) if signal.path == "rotation" and signal.is_affine else part
            for signal, part in zip(signals, parts, strict=True)
        ]
        widths = [part.shape[1] for part in parts]
        return np.concatenate(parts, 1).clip(low.repeat(widths), high.repeat(widths))

    return keyed


def local_matrices(evaluator: Evaluator, placings: Sequence[Placing], times: Floats) -> Floats:
    """(times, placings, 4, 4)."""
    nodes = list(dict.fromkeys(node for placing in placings for node in placing if node is not None))
    worlds = transforms.square(evaluator.worlds(times, nodes))
    matrices = worlds[:, [nodes.index(placing.node) for placing in placings]]
    for index, (_, parent) in enumerate(placings):
        if parent is not None:
            matrices[:, index] = _inverse(worlds[:, nodes.index(parent)]) @ matrices[:, index]
    return matrices


def taken_apart(matrices: Floats) -> Floats:
    """(..., 10) translations, quaternions and scales. Only odd ones need the slow `decompose`."""
    linear = matrices[..., :3, :3]
    scales = np.linalg.norm(linear, axis=-2)
    scales[..., 0] *= np.sign(np.linalg.det(linear))
    rotations = linear / np.where(scales == 0, np.inf, scales)[..., None, :]
    if (odd := np.abs(rotations.mT @ rotations - np.eye(3)).max((-2, -1)) > _SQUARE_ENOUGH).any():
        _, rotations[odd], scales[odd] = transforms.decompose(matrices[odd])
    return np.concatenate([matrices[..., :3, 3], quaternions.from_matrix(rotations), scales], -1)


def _inverse(matrices: Floats) -> Floats:
    linear = matrices[:, :3, :3]
    is_solid = np.abs(np.linalg.det(linear)) > 1e-9 * np.abs(linear).max((1, 2)) ** 3
    return np.linalg.inv(matrices) if is_solid.all() else transforms.inverse(matrices)
