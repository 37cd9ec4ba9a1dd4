"""A character's motion in the world, as changes from its bind pose, and the tracks that play it."""

from collections.abc import Iterator, Mapping

import numpy as np

from tweenery.characters.performance import SAMPLES_A_FRAME
from tweenery.characters.stance import Stance, rest_values
from tweenery.curves import Track
from tweenery.curves.fitting import MAY_KEY
from tweenery.scene.animation import WHOLE
from tweenery.scene.builder import Tracks
from tweenery.scene.nodes import Node
from tweenery.spatial import euler, quaternions
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

_STILL = 1e-6


class Motion:
    """A joint that is given nothing keeps its bind pose under its parent."""

    def __init__(self, bind: Stance, times: Floats) -> None:
        self.bind, self.times = bind, times
        self.turns: dict[int, Floats] = {}
        """(times, 3, 3) turns in the world."""
        self.places: dict[int, Floats] = {}
        """(times, 3) in the world, for joints that do not simply go with their parents."""

    def turn(self, joint: int) -> Floats:
        given = [above for above in self.bind.character.line(joint) if above in self.turns]
        return self.turns[given[-1]] if given else np.broadcast_to(np.eye(3), (len(self.times), 3, 3))

    def place(self, joint: int) -> Floats:
        return self.places[joint] if joint in self.places else self._hanging(joint)

    def carried(self, joint: int, point: Floats) -> Floats:
        """(times, 3): where a joint takes a point of the bind pose."""
        return self.place(joint) + self.turn(joint) @ (point - self.bind.points[joint, :])

    def tracks(self, degrees: Mapping[int, float], metres: float) -> Tracks:
        """With keys on whole frames, within so many degrees for each joint, and so many metres."""
        character = self.bind.character
        return {
            (node, name, WHOLE): track
            for joint, node in enumerate(character.joints)
            for name, track in self._tracks(joint, character.nodes[node], degrees[joint], metres)
        }

    def _hanging(self, joint: int) -> Floats:
        point, parent = self.bind.points[joint], self.bind.character.parents[joint]
        return self.carried(parent, point) if parent >= 0 else np.broadcast_to(point, (len(self.times), 3))

    def _tracks(self, joint: int, node: Node, degrees: float, metres: float) -> Iterator[tuple[str, Track]]:
        """A value that stays at the bind pose needs a key only if the joint rests elsewhere."""
        bind, rest = self.bind, rest_values(node)
        translation, rotation, scale = (part[joint][np.newaxis] for part in bind.values)
        undone = self.turn(bind.character.parents[joint]).mT
        if joint in self.places:
            moves = (undone @ (self.places[joint] - self._hanging(joint))[..., None])[..., 0]
            translation = translation + moves @ np.linalg.pinv(bind.move_axes[joint]).T
        if joint in self.turns:
            rotation = bind.turn_axes[joint].T @ undone @ self.turns[joint] @ bind.turn_axes[joint] @ rotation
        if joint in self.places or not np.allclose(translation, rest.translation, atol=_STILL):
            stretch = max(float(np.linalg.norm(bind.move_axes[joint], 2)), 1e-12)
            yield "translation", self._fitted(translation, metres / stretch)
        if joint in self.turns or not np.allclose(rotation, rest.rotation, atol=_STILL):
            if node.order is RotationOrder.QUATERNION:
                yield "quaternion", self._fitted(quaternions.from_matrix(rotation), np.radians(degrees) / 2)
            else:
                yield "rotation", self._fitted(euler.unbroken(rotation, node.order, node.rotation), degrees)
        if not np.allclose(scale, rest.scale, atol=_STILL):
            yield "scale", self._fitted(scale, 0)

    def _fitted(self, values: Floats, tolerance: float) -> Track:
        spherical = values.shape[1] == 4
        if np.linalg.norm(values - values[0], axis=1).max() <= tolerance:
            return Track.from_keys(self.times[:1], values[:1], spherical=spherical)
        marks = np.where(np.arange(len(values)) % SAMPLES_A_FRAME, 0, MAY_KEY)
        return Track.fitted(self.times, values, tolerance, marks, spherical)
