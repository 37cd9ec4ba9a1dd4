"""Poses in which an actor has quite another look, because a part has grown or shrunk: an opened umbrella.

A coarse mesh follows bones that turn and move, but it cannot grow what it has left out. So each guise has
levels of its own.
"""

import numpy as np

from tweenery.evaluate.crowds.posing import bone_matrices
from tweenery.evaluate.geometry import skinned
from tweenery.scene.actors import Actor
from tweenery.values import Floats, Ints

_MOST = 3
_LEAST_CHANGE = 0.15
"""Of the actor's surface."""
_TRIED = 16
"""Poses of each motion."""


class Guises:
    def __init__(self, actor: Actor) -> None:
        some = [one.poses[np.linspace(0, len(one.poses) - 1, _TRIED).astype(int)] for one in actor.motions]
        bones = bone_matrices(actor, np.concatenate(some))
        spreads = _spreads(bones)
        self._skins = _skins(actor, bones[0]) / np.maximum(spreads[0], 1e-30)
        areas, chosen = spreads * self._skins, [0]
        while len(chosen) < _MOST:
            changes = np.abs(areas[:, None] - areas[chosen]).sum(2).min(1)
            if changes.max() <= _LEAST_CHANGE * areas[0].sum() * len(chosen):
                break
            chosen.append(int(changes.argmax()))
        self._areas = areas[chosen]
        self.poses: Floats = bones[chosen]
        """(guises, bones, 3, 4). The first is the start of the first motion."""

    def of(self, bones: Floats) -> Ints:
        """The nearest for each of some (poses, bones, 3, 4)."""
        if len(self.poses) == 1:
            return np.zeros(len(bones), np.int64)
        nearest: Ints = np.abs((_spreads(bones) * self._skins)[:, None] - self._areas).sum(2).argmin(1)
        return nearest


def _spreads(bones: Floats) -> Floats:
    """About how much each matrix enlarges a surface."""
    x, y, z = np.einsum("pbij,pbij->jpb", bones[..., :3], bones[..., :3]).astype(float)
    spreads: Floats = np.sqrt((x * y + y * z + z * x) / 3)
    return spreads


def _skins(actor: Actor, bones: Floats) -> Floats:
    """The area that each bone carries in a pose."""
    skins = np.zeros(len(bones))
    for surface in actor.mesh.surfaces:
        a, b, c = skinned(surface, bones)[surface.indices].transpose(1, 0, 2)
        thirds = np.linalg.norm(np.cross(b - a, c - a), axis=1)[:, None, None] / 6
        joints, weights = np.asarray(surface.joints), np.asarray(surface.weights)
        skins += np.bincount(
            joints[surface.indices].ravel(), (weights[surface.indices] * thirds).ravel(), len(bones)
        )
    return skins
