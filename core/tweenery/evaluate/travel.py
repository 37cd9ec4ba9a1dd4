"""Root motion: how far a strip's root is carried, so that it goes on from where it was left."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tweenery.curves.keys import SAME_TIME
from tweenery.scene.animation import Clip, Layer, Strip, eased
from tweenery.scene.nodes import ROTATION, TRANSLATION, NodeTree
from tweenery.scene.project import Project
from tweenery.values import Floats

_FADE_STEPS = 64


class Carriage(NamedTuple):
    """Its vectors are level, and in the space of the root's position values."""

    root: int
    stride: Floats
    """For each loop."""
    times: Floats
    shifts: Floats
    """At `times`, which run through its fade: from where its clip has the root to where that really is."""

    def at(self, strip: Strip, clip: Clip, times: Floats) -> Floats:
        shifts = np.column_stack([np.interp(times, self.times, axis) for axis in self.shifts.T])
        carried: Floats = shifts + strip.rounds(clip, times)[1][:, None] * self.stride
        return carried


def carriages(project: Project, nodes: NodeTree, layer: Layer) -> list[Carriage | None]:
    """One for each of the layer's strips, in order."""
    found: list[Carriage | None] = []
    for index, strip in enumerate(layer.in_order):
        if strip.travel is None or (root := strip.targets[strip.travel.slot]) not in nodes:
            found.append(None)
            continue
        clip, level = project.clips[strip.clip], np.eye(3) - np.outer(strip.travel.up, strip.travel.up)
        first, last = _positions(nodes, strip, clip, root, np.array([clip.start, clip.end]))
        carriage = Carriage(root, level @ (last - first), np.zeros(1), np.zeros((1, 3)))
        if index and strip.span is not None:
            presence = layer.presences[index]
            times = np.linspace(presence.rises, presence.risen, _FADE_STEPS + 1)
            led = _leader(layer.in_order[:index], strip.span[0])
            there = _reached(project, nodes, layer.in_order[led], found[led], root, times)
            gaps = (there - _reached(project, nodes, strip, carriage, root, times)) @ level
            carriage = carriage._replace(times=times, shifts=_means_so_far(gaps))
        found.append(carriage)
    return found


def _leader(strips: Sequence[Strip], time: float) -> int:
    """Which of them plays up to a time: the last that lasts that long, or else the one that ends last."""
    return max(range(len(strips)), key=lambda index: (min(strips[index].limits[1], time - SAME_TIME), index))


def _means_so_far(gaps: Floats) -> Floats:
    """Weighted by how fast the fade goes. Shifted by these, the root's speed fades, and not its place."""
    weights = np.diff(eased(np.linspace(0, 1, len(gaps)), 0, 1))[:, None]
    return np.vstack([gaps[:1], (weights * (gaps[1:] + gaps[:-1]) / 2).cumsum(0) / weights.cumsum(0)])


def _reached(
    project: Project, nodes: NodeTree, strip: Strip, carriage: Carriage | None, root: int, times: Floats
) -> Floats:
    clip = project.clips[strip.clip]
    positions = _positions(nodes, strip, clip, root, strip.clip_times(clip, times))
    return positions + (carriage.at(strip, clip, times) if carriage and carriage.root == root else 0)


def _positions(nodes: NodeTree, strip: Strip, clip: Clip, root: int, clip_times: Floats) -> Floats:
    positions = np.tile(nodes.rest[nodes.row(root), TRANSLATION:ROTATION], (len(clip_times), 1))
    for axis in range(3):
        if root in strip.slots and (address := clip.address_of(strip.slots[root], "translation", axis)):
            sampled = clip.tracks[address].sample(clip_times)
            positions[:, axis] = sampled[:, min(axis, sampled.shape[1] - 1)]
    return positions
