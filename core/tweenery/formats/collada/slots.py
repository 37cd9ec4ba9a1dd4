"""Fits a stack of steps to `pre * T * before_turn * R * after_turn * S * post`, to keep its keys."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tweenery.formats.collada.channels import Curves
from tweenery.formats.collada.drivers import Oven, OwnTracks, Setting, gathered, mapped
from tweenery.formats.collada.elements import Element
from tweenery.formats.collada.stacks import ANGLE, Step, at_rest
from tweenery.scene.nodes import Constants, Node
from tweenery.spatial import transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.spatial.transforms import IDENTITY
from tweenery.values import Floats

_FIXED = re.compile(r"orient|rotateaxis|pre.?rot|post.?rot|pivot|offset|inverse")
"""The scoped ids that Maya and 3ds Max give to steps that an animator does not key."""
_AFTER_TURN = re.compile(r"rotateaxis|post.?rot|inverse|scale")
_EULER_ORDERS = [
    (order, order.axes[::-1]) for order in RotationOrder if order is not RotationOrder.QUATERNION
]
"""With their axes as a stack lists them: the last that is applied comes first."""


@dataclass(frozen=True, eq=False)
class Slots:
    """The steps that are a node's position, angles and scale."""

    move: Step | None
    turns: tuple[tuple[Step, int, float], ...]
    """Each with its axis, and -1 if it turns about that backwards."""
    size: Step | None
    order: RotationOrder
    constants: Constants | None

    @property
    def settings(self) -> Sequence[Setting]:
        return [step.setting for step in (self.move, *(turn[0] for turn in self.turns), self.size) if step]

    def node(self) -> Node:
        """At rest, and with no id or name."""
        angles = [0.0, 0.0, 0.0]
        for step, axis, sign in self.turns:
            angles[axis] = sign * float(step.setting.rest[ANGLE]) + 0.0
        return Node(
            0,
            "",
            translation=tuple(self.move.setting.rest.tolist()) if self.move else Node.translation,
            rotation=tuple(angles),
            scale=tuple(self.size.setting.rest.tolist()) if self.size else Node.scale,
            order=self.order,
            constants=self.constants,
        )

    def tracks(self, curves: Curves, oven: Oven) -> OwnTracks:
        angles = {
            axis: track if sign > 0 else mapped(track, sign)
            for step, axis, sign in self.turns
            if (track := step.setting.tracks(curves).get(ANGLE)) is not None
        }
        tracks = gathered("rotation", angles, 3)
        for name, step in ("translation", self.move), ("scale", self.size):
            tracks |= gathered(name, step.setting.tracks(curves) if step else {}, 3)
        return tracks


def slotted(steps: list[Step], node: Element) -> Slots | None:
    """None if the steps that move do not fit; or if none moves, and the stack is plainer taken as a whole."""
    is_still = not any(step.is_keyed for step in steps)
    is_rigged = any(_FIXED.search(step.sid) for step in steps)
    if is_still and not is_rigged and not any(step.kind == "rotate" for step in steps):
        return None
    if (chosen := _chosen(steps)) is None:
        return None
    move, turns, size = chosen
    start, end = 0 if move is None else move + 1, len(steps) if size is None else size
    if turns:
        first, last = turns[0], turns[-1] + 1
    else:
        first = last = next((i for i in range(start, end) if _AFTER_TURN.search(steps[i].sid)), end)
    basis, axes = _axes([steps[index] for index in turns])
    pre, before_turn, after_turn, post = (
        at_rest(part, node)
        for part in (steps[: move or 0], steps[start:first], steps[last:end], steps[end + 1 :])
    )
    if basis is not IDENTITY:
        before_turn, after_turn = before_turn @ basis, basis.T @ after_turn
    is_plain = all(matrix is IDENTITY for matrix in (pre, before_turn, after_turn, post))
    if is_still and not is_rigged and not is_plain:
        return None
    listed = [axis for axis, _ in axes]
    return Slots(
        None if move is None else steps[move],
        tuple((steps[index], axis, sign) for index, (axis, sign) in zip(turns, axes, strict=True)),
        None if size is None else steps[size],
        next(order for order, stack in _EULER_ORDERS if [axis for axis in stack if axis in listed] == listed),
        None if is_plain else Constants(pre, before_turn, after_turn, post),
    )


def _chosen(steps: list[Step]) -> tuple[int | None, list[int], int | None] | None:
    """The places of the position, the angles and the scale: all steps that move, and the likeliest others."""
    kinds = "translate", "rotate", "scale"
    chosen = [index for index, step in enumerate(steps) if step.moving]
    if any(
        steps[i].kind not in kinds or (steps[i].kind == "rotate" and steps[i].moving != {ANGLE})
        for i in chosen
    ):
        return None
    turning = [index for index in chosen if steps[index].kind == "rotate"]
    if turning:  # What turns between two angles has to be an angle too.
        chosen = sorted({*chosen, *(i for i in range(turning[0], turning[-1]) if not steps[i].is_idle)})

    def fits(places: list[int]) -> bool:
        if any(steps[index].kind not in kinds for index in places):
            return False
        ranks = [kinds.index(steps[index].kind) for index in places]
        turns = [index for index in places if steps[index].kind == "rotate"]
        between = range(turns[0], turns[-1]) if turns else ()
        return (
            ranks == sorted(ranks)
            and max(ranks.count(0), ranks.count(2)) <= 1
            and all(index in turns or steps[index].is_idle for index in between)
            and _are_square([steps[index] for index in turns])
        )

    if not fits(chosen):
        return None
    others = [i for i, step in enumerate(steps) if i not in chosen and not _FIXED.search(step.sid)]
    centre = turning[0] if turning else 0
    for index in sorted(
        others, key=lambda i: (not steps[i].is_keyed, steps[i].kind == "rotate" and abs(i - centre))
    ):
        if fits(tried := sorted([*chosen, index])):
            chosen = tried
    moves, turns, sizes = ([index for index in chosen if steps[index].kind == kind] for kind in kinds)
    return next(iter(moves), None), turns, next(iter(sizes), None)


def _are_square(turns: list[Step]) -> bool:
    """Whether their axes are at right angles to each other."""
    axes = [step.setting.rest[:ANGLE].tolist() for step in turns[:4]]
    return all(max(map(abs, axis)) > 1e-9 for axis in axes) and all(
        _dot(a, b) ** 2 < 1e-10 * _dot(a, a) * _dot(b, b) for a, b in itertools.combinations(axes, 2)
    )


def _dot(a: list[float], b: list[float]) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _axes(turns: list[Step]) -> tuple[Floats, list[tuple[int, float]]]:
    """A change of axes after which each step turns about X, Y or Z; and which of them, with its sign."""
    axes = [step.setting.rest[:ANGLE].tolist() for step in turns]
    basis = IDENTITY
    if any(sorted(map(abs, axis))[1] > 1e-6 * max(map(abs, axis)) for axis in axes):
        z = transforms.unit(axes[0])
        x = transforms.unit(np.cross(axes[1] if len(axes) > 1 else np.eye(3)[np.abs(z).argmin()], z))
        basis = transforms.compose(rotation=np.stack([x, np.cross(z, x), z], 1))
        axes = (axes @ basis[:3, :3]).tolist()
    nearest = [max(range(3), key=lambda index: abs(axis[index])) for axis in axes]
    return basis, [
        (index, 1.0 if axis[index] > 0 else -1.0) for index, axis in zip(nearest, axes, strict=True)
    ]
