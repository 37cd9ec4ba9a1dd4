"""Dragging the end of a chain of nodes, so that the chain follows by turning."""

from collections.abc import Sequence
from itertools import compress, islice, takewhile

import numpy as np

from tweenery.edit.grip import Grip, pivots
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.reaching import elbow_of, solve, turn_of
from tweenery.scene.animation import Channel
from tweenery.scene.constraints import Constraint, ConstraintKind
from tweenery.scene.nodes import NodeTree, pivot_in
from tweenery.spatial import quaternions, transforms
from tweenery.values import Floats

_LONGEST_LIMB = 4
"""Bones. A longer run without a branch is a tail or a neck, and follows whole."""
_LEAST_BEND = 0.03
"""The sine of the smallest bend that tells which way a limb folds."""
_POSES_SEEN = 48


def limb_of(nodes: NodeTree, end: int) -> Constraint | None:
    """The node's IK constraint."""
    return next(
        (entry for entry in nodes.constraints[nodes.row(end)] if entry.kind is ConstraintKind.REACH), None
    )


def end_led_by(nodes: NodeTree, node: int) -> int | None:
    """The end of the limb whose target or pole a node is."""
    for end, entries in compress(
        zip(nodes.hierarchy.rows, nodes.constraints, strict=True), nodes.constraints
    ):
        if any(entry.kind is ConstraintKind.REACH and node in entry.targets for entry in entries):
            return end
    return None


def leading_limb(frame: Frame, end: int) -> Constraint | None:
    """The node's IK constraint, if that has more say than its rotations."""
    limb = limb_of(frame.shot.nodes, end)
    return limb if limb is not None and frame.value(limb.id, "weight")[0] >= 0.5 else None


def chain_of(frame: Frame, end: int, bones: int = 0) -> list[int]:
    """From its top down to `end`. With 0 `bones`: two for a limb, and all up to the branch for a tail."""
    nodes = frame.shot.nodes
    hierarchy, is_joint = nodes.hierarchy, nodes.options[nodes.row(end)].joint
    if (limb := limb_of(nodes, end)) is not None:
        return [end, *islice(hierarchy.ancestors(end), limb.bones)][::-1]
    line = [end, *takewhile(lambda node: nodes[node].options.joint or not is_joint, hierarchy.ancestors(end))]
    if bones:
        return line[: bones + 1][::-1]
    run = [end]
    for node in line[1:]:
        others = (row for row in hierarchy.children[nodes.row(node)] if row != nodes.row(run[-1]))
        if any(row in hierarchy.children for row in others):
            break
        run.append(node)
    lengths = np.linalg.norm(np.diff(pivots(frame, run), axis=0), axis=1)
    if run == line and is_joint and _is_trunk(frame, end, float(lengths.sum())):
        return [end]
    real = np.flatnonzero(lengths > 0.02 * lengths.sum()) + 1
    return run[: 1 + (real[-1] if len(real) > _LONGEST_LIMB else real[:2].max(initial=0))][::-1]


def handle_for(frame: Frame, node: int, bones: int = 0) -> int:
    """What to drag in place of a node, so that nothing comes apart.

    That is the end of a limb for a finger or a prop on it, and the hips for the top of a thigh.
    """
    nodes = frame.shot.nodes
    line = [node, *nodes.hierarchy.ancestors(node)]
    if not nodes[node].options.joint:
        return next((above for above in line if len(chain_of(frame, above, bones)) > 2), node)
    is_top_of_limb = len(chain_of(frame, node, bones)) < 2 and len(_limbs_below(nodes, node)) == 1
    return line[1] if is_top_of_limb and line[1:] and nodes[line[1]].options.joint else node


def hinge_of(evaluator: Evaluator, frame: Frame, chain: Sequence[int]) -> Floats:
    """The axis that a chain folds about, in its top node's space: as it does where it is most bent.

    One that never bends is taken for a leg or an arm of a figure that faces +Z.
    """
    shot, nodes = frame.shot, frame.shot.nodes
    if (limb := limb_of(nodes, chain[-1])) is not None:
        return np.array(limb.hinge)
    times = np.linspace(shot.start, shot.end, _POSES_SEEN)
    worlds = np.r_[
        frame.world[None, [nodes.row(node) for node in chain]],
        evaluator.worlds(times, chain, frame.shot_index),
    ]
    centres = np.array([[*pivot_in(nodes.constants[nodes.row(node)]), 1] for node in chain])
    points = (worlds @ centres[..., None])[..., 0]
    middle = elbow_of(points[0], np.zeros(3))[0]
    upper, lower = (transforms.unit(points[:, b] - points[:, a]) for a, b in ((0, middle), (middle, -1)))
    normals = np.cross(upper, lower)
    pose = int(np.linalg.norm(normals, axis=1).argmax())
    axis = normals[pose]
    if np.linalg.norm(axis) < _LEAST_BEND:
        pose, (_, y, z) = 0, np.abs(upper[0])
        axis = np.cross((0, 1, 0) if z > 0.7 else (0, 0, 1) if y > 0.8 else (0, 0, -1), upper[0])
    return transforms.unit(quaternions.to_matrix(turn_of(worlds[pose, 0])).T @ axis)


def pole_of(frame: Frame, chain: Sequence[int], hinge: Floats) -> tuple[Floats, Floats] | None:
    """A chain's elbow, and a point that the elbow is aiming at; None if it has no elbow."""
    points = pivots(frame, list(chain))
    middle, out = elbow_of(points, _in_world(frame, chain, hinge))
    length = np.linalg.norm(np.diff(points, axis=0), axis=1).sum()
    return (points[middle], points[middle] + 0.6 * length * out) if middle else None


class Turns:
    """Holds a chain as it was, and gives the rotation values for turning each of its nodes in the world."""

    def __init__(self, frame: Frame, chain: Sequence[int]) -> None:
        self._grips = [Grip(frame, [node]) for node in chain]

    def by(self, turns: Floats) -> dict[Channel, float]:
        """A quaternion for each node, or for each but the end, which includes the turns of those above."""
        own = quaternions.product(quaternions.inverse(np.vstack([quaternions.IDENTITY, turns[:-1]])), turns)
        values: dict[Channel, float] = {}
        for grip, turn in zip(self._grips, quaternions.to_matrix(own), strict=False):
            values |= grip.turned(turn)
        return values


class Reach:
    """Holds a chain as it was when a drag began. While its IK target is on, that is what moves."""

    def __init__(self, frame: Frame, chain: Sequence[int], hinge: Floats, keeps_turn: bool = True) -> None:
        """With `keeps_turn`, the end stays turned as it is in the world, as a foot stays flat."""
        self._frame, self._keeps_turn, self._limb = frame, keeps_turn, leading_limb(frame, chain[-1])
        self.points = pivots(frame, list(chain))
        self._hinge, self._turns = _in_world(frame, chain, hinge), Turns(frame, chain)
        self.pole = pole_of(frame, chain, hinge)
        """The elbow, and the point that it aims at."""
        if self._limb is not None and self.pole is not None:
            node = self._limb.pole
            self.pole = None if node is None else (self.pole[0], frame.matrix(node)[:3, 3])

    def moved(self, offset: Floats) -> dict[Channel, float]:
        """The end, by an offset in the world."""
        if self._limb is not None and (target := self._limb.target) is not None:
            return Grip(self._frame, [target]).moved(offset)
        return self._values(solve(self.points, self.points[-1] + offset, self._hinge))

    def swivelled(self, offset: Floats) -> dict[Channel, float]:
        """The pole, by an offset in the world."""
        if self.pole is None:
            return {}
        if self._limb is not None and (node := self._limb.pole) is not None:
            return Grip(self._frame, [node]).moved(offset)
        return self._values(solve(self.points, self.points[-1], self._hinge, self.pole[1] + offset))

    def _values(self, turns: Floats) -> dict[Channel, float]:
        return self._turns.by(np.vstack([turns, quaternions.IDENTITY]) if self._keeps_turn else turns)


def _limbs_below(nodes: NodeTree, node: int) -> list[int]:
    """The rows of those of its children that have children."""
    children = nodes.hierarchy.children
    return [row for row in children.get(nodes.row(node), []) if row in children]


def _is_trunk(frame: Frame, joint: int, length: float) -> bool:
    """Hips over a root on the ground branch as a hand does, but into limbs as long as what leads to them."""
    nodes = frame.shot.nodes
    if len(_limbs_below(nodes, joint)) < 2:
        return False
    points = pivots(frame, nodes.hierarchy.with_descendants([joint]))
    return bool(np.linalg.norm(points - points[0], axis=1).max() > 0.6 * length)


def _in_world(frame: Frame, chain: Sequence[int], hinge: Floats) -> Floats:
    axis: Floats = quaternions.to_matrix(turn_of(frame.matrix(chain[0]))) @ hinge
    return axis
