"""Root motion: how far a strip's root is carried, so that it goes on from where it was left."""

from typing import NamedTuple

import numpy as np

from tweenery.scene.animation import Clip, Layer, Strip
from tweenery.scene.nodes import ROTATION, TRANSLATION, NodeTree
from tweenery.scene.project import Project
from tweenery.values import Floats


class Carriage(NamedTuple):
    """Both vectors are level, and in the space of the root's position values."""

    root: int
    shift: Floats
    """To where the strip before left it."""
    stride: Floats
    """For each loop."""

    def at(self, strip: Strip, clip: Clip, times: Floats) -> Floats:
        return self.shift + strip.rounds(clip, times)[1][:, None] * self.stride


def carriages(project: Project, nodes: NodeTree, layer: Layer) -> list[Carriage | None]:
    """One for each of the layer's strips, in order. Two strips meet in the middle of their cross-fade."""
    found: list[Carriage | None] = []
    for index, strip in enumerate(layer.in_order):
        if strip.travel is None or (root := strip.targets[strip.travel.slot]) not in nodes:
            found.append(None)
            continue
        clip, level = project.clips[strip.clip], np.eye(3) - np.outer(strip.travel.up, strip.travel.up)
        first, last = _positions(nodes, strip, clip, root, np.array([clip.start, clip.end]))
        carriage = Carriage(root, np.zeros(3), level @ (last - first))
        if index and strip.span is not None:
            meeting = np.array([np.mean(layer.presences[index][:2])])
            there = _reached(project, nodes, layer.in_order[index - 1], found[-1], root, meeting)
            here = _reached(project, nodes, strip, carriage, root, meeting)
            carriage = carriage._replace(shift=level @ (there - here)[0])
        found.append(carriage)
    return found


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
