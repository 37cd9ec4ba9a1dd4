"""From a motion in the world to the values that nodes need in order to follow it."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from tweenery.evaluate.frame import Frame
from tweenery.scene.animation import Channel
from tweenery.scene.nodes import NODE_WIDTH, ROTATION, SCALE, TRANSLATION, VISIBLE, Constants, pivot_in
from tweenery.scene.skeletons import carriers
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

_PLAIN = Constants()


def pivots(frame: Frame, nodes: list[int]) -> Floats:
    """(nodes, 3): the points in the world that they turn and scale about."""
    tree = frame.shot.nodes
    rows = [tree.row(node) for node in nodes]
    points = frame.world[rows, :, 3]
    for index, row in enumerate(rows):
        if (constants := tree.constants[row]) is not None:
            points[index] = transforms.apply(frame.world[row], pivot_in(constants))
    return points


def movers(frame: Frame, selection: Iterable[int]) -> list[int]:
    """The nodes to move so that all of a selection moves, and none of it twice."""
    return frame.shot.nodes.hierarchy.topmost(carriers(frame.shot.nodes, selection))


class Grip:
    """Holds some nodes as they were when a drag began. Every motion is measured from there.

    Euler angles continue from one call to the next, which is how whole turns are counted.
    """

    def __init__(self, frame: Frame, selection: Iterable[int]) -> None:
        tree = frame.shot.nodes
        self._nodes = movers(frame, selection)
        rows = np.array([tree.row(node) for node in self._nodes])
        constants = [tree.constants[row] or _PLAIN for row in rows]
        parents = np.array([frame.parent_space(node) for node in self._nodes])
        move_spaces = parents @ np.array([part.pre for part in constants])
        turn_spaces = move_spaces @ np.array([part.before_turn for part in constants])

        self._pivots = pivots(frame, self._nodes)
        self.centre: Floats = self._pivots.mean(0)
        self._values = frame.values[: len(tree) * NODE_WIDTH].reshape(-1, NODE_WIDTH)[rows]
        self._to_move_space = transforms.inverse(move_spaces)[:, :3, :3]
        self._turn_axes = transforms.axes_of(turn_spaces)
        self._axes = transforms.decompose(frame.world[rows]).rotation
        self._groups = {RotationOrder(order): tree.orders[rows] == order for order in set(tree.orders[rows])}
        self._latest = self._values[:, ROTATION:SCALE].copy()
        self._rotations = np.empty((len(rows), 3, 3))
        for order, members in self._groups.items():
            held = self._latest[members]
            is_quaternion = order is RotationOrder.QUATERNION
            self._rotations[members] = (
                quaternions.to_matrix(held) if is_quaternion else euler.to_matrix(held[:, :3], order)
            )

    def moved(self, offsets: ArrayLike) -> dict[Channel, float]:
        """By one offset in the world, or one for each node."""
        steps = (self._to_move_space @ np.asarray(offsets)[..., None])[..., 0]
        return _named(self._nodes, "translation", self._values[:, TRANSLATION:ROTATION] + steps)

    def turned(self, rotation: Floats) -> dict[Channel, float]:
        """By a 3x3 rotation in the world, about the centre."""
        local = self._turn_axes.mT @ rotation @ self._turn_axes @ self._rotations
        values = self._spread(rotation)
        for order, members in self._groups.items():
            nodes = np.array(self._nodes)[members].tolist()
            if order is RotationOrder.QUATERNION:
                self._latest[members] = quaternions.nearest(
                    quaternions.from_matrix(local[members]), self._latest[members]
                )
                values |= _named(nodes, "quaternion", self._latest[members])
            else:
                self._latest[members, :3] = euler.from_matrix(
                    local[members], order, self._latest[members, :3]
                )
                values |= _named(nodes, "rotation", self._latest[members, :3])
        return values

    def scaled(self, axes: Floats, factors: ArrayLike) -> dict[Channel, float]:
        """Along the columns of `axes`, about the centre. A node that lies askew to them is not sheared."""
        stretch = axes @ np.diag(np.asarray(factors, float)) @ axes.T
        scales = self._values[:, SCALE:VISIBLE] * np.linalg.norm(stretch @ self._axes, axis=1)
        return self._spread(stretch) | _named(self._nodes, "scale", scales)

    def carried(self, motion: Floats) -> dict[Channel, float]:
        """By a 4x4 rigid motion of the world."""
        return self.turned(motion[:3, :3]) | self.moved(transforms.apply(motion, self._pivots) - self._pivots)

    def _spread(self, linear: Floats) -> dict[Channel, float]:
        arms = self._pivots - self.centre
        return self.moved(arms @ linear.T - arms) if len(self._nodes) > 1 else {}


def _named(nodes: list[int], name: str, rows: Floats) -> dict[Channel, float]:
    return {
        Channel(node, name, component): number
        for node, row in zip(nodes, rows.round(12).tolist(), strict=True)
        for component, number in enumerate(row)
    }
