"""A node's transform as the fewest glTF nodes that hold it exactly: mostly one.

The factors of `pre * T * before_turn * R * after_turn * S * post` are gathered from the left into links,
each a translation, a rotation and a scale. A factor that the last link cannot absorb begins another.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import numpy as np

from tweenery.formats.gltf.writer.signals import Signal
from tweenery.formats.gltf.writer.takes import Key
from tweenery.scene.nodes import SCALE, VISIBLE, Constants, Node, NodeTree
from tweenery.scene.properties import transform_properties
from tweenery.spatial import euler, quaternions, transforms
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Floats

ROUNDING = 1e-5
"""Relative. Less shear or unevenness than this is what six digits in a file leave."""

_BASIS = np.eye(4)


@dataclass
class Link:
    """At `shift + basis * T`, turned by `before * R * after`, and scaled by `size * S / the parent's S`."""

    shift: Floats = field(default_factory=lambda: np.zeros(3))
    basis: Floats | None = None
    """None if T plays no part."""
    before: Floats = field(default_factory=lambda: quaternions.IDENTITY)
    after: Floats | None = None
    """None if R plays no part."""
    size: Floats = field(default_factory=lambda: np.ones(3))
    scalers: tuple[int, ...] = ()
    """The nodes whose scales play a part."""
    is_even: bool = True
    """Whether its scale is always the same along all axes."""

    @property
    def linear(self) -> Floats:
        """Of a link that neither R nor a scale changes."""
        return quaternions.to_matrix(self.before) * self.size

    def signals(self, node: Node, index: int) -> list[Signal]:
        """For the parts that change. `index` is the link's among the file's nodes."""
        found, shift, basis, size = [], self.shift, self.basis, self.size
        if basis is not None:
            key = node.id, "translation"
            found.append(Signal("translation", index, (key,), lambda values: values @ basis.T + shift))
        if self.after is not None:
            table = quaternions.product(quaternions.product(self.before, _BASIS), self.after)
            found.append(turn_signal(node.id, node.order, index, lambda turns: turns @ table))
        if self.scalers:
            own = np.equal(self.scalers, node.id)[:, None]

            def scaled(values: Floats) -> Floats:
                scales = values.reshape(len(values), -1, 3)
                sizes: Floats = np.where(own, scales, _reciprocal(scales)).prod(1) * size
                return sizes

            inputs = tuple((scaler, "scale") for scaler in self.scalers)
            found.append(Signal("scale", index, inputs, scaled, bool(own.all())))
        return found


def turn_signal(node: int, order: RotationOrder, index: int, then: Callable[[Floats], Floats]) -> Signal:
    if order is RotationOrder.QUATERNION:
        return Signal("rotation", index, ((node, "quaternion"),), then)
    inputs = ((node, "rotation"),)
    return Signal("rotation", index, inputs, lambda values: then(euler.to_quaternion(values, order)), False)


def links_of(nodes: NodeTree, node: Node, changing: Collection[Key], even: Collection[int]) -> list[Link]:
    """From the parent down. `even` has the nodes whose scale is always the same along all axes."""
    chain, constants = _Chain(), node.constants or Constants()
    chain.fixed(constants.pre)
    if (node.id, "translation") in changing:
        chain.moved()
    else:
        chain.fixed(transforms.compose(node.translation))
    if constants.compensate_scale and node.parent is not None:
        if (node.parent, "scale") in changing:
            chain.scaled(node.parent, node.parent in even)
        else:
            chain.fixed(
                transforms.compose(scale=_reciprocal(nodes.rest[nodes.row(node.parent), SCALE:VISIBLE]))
            )
    chain.fixed(constants.before_turn)
    if (node.id, transform_properties(node.order)[1].name) in changing:
        chain.turned()
    else:
        chain.fixed(transforms.compose(rotation=euler.rotation_matrix(node.rotation, node.order)))
    chain.fixed(constants.after_turn)
    if (node.id, "scale") in changing:
        chain.scaled(node.id, node.id in even)
    else:
        chain.fixed(transforms.compose(scale=node.scale))
    chain.fixed(constants.post)
    return chain.finished()


def is_even(scales: Floats) -> bool:
    """For (..., 3)."""
    return bool((np.ptp(scales, axis=-1) <= ROUNDING * np.abs(scales).max(-1)).all())


class _Chain:
    def __init__(self) -> None:
        self._links, self._waiting = [Link()], transforms.IDENTITY

    def fixed(self, matrix: Floats) -> None:
        self._waiting = self._waiting @ matrix

    def moved(self) -> None:
        """T is the first factor that changes, so any constant before it can go into its values."""
        link, matrix = self._links[-1], self._waiting
        link.shift, link.basis = matrix[:3, 3], matrix[:3, :3]
        self._waiting = transforms.compose(rotation=link.basis)

    def turned(self) -> None:
        self._settle(before_turn=True)
        self._turnable().after = quaternions.IDENTITY

    def scaled(self, node: int, even: bool) -> None:
        self._settle(before_turn=False)
        link = self._links[-1]
        link.scalers, link.is_even = (*link.scalers, node), link.is_even and even

    def finished(self) -> list[Link]:
        self._settle(before_turn=False)
        return self._links

    def _settle(self, before_turn: bool) -> None:
        matrix, self._waiting = self._waiting, transforms.IDENTITY
        if np.abs(shift := matrix[:3, 3]).max() > 1e-9:
            if (link := self._links[-1]).after is not None or link.scalers:
                self._links.append(link := Link())
            link.shift = link.shift + link.linear @ shift
        if np.abs(matrix[:3, :3] - _BASIS[:3, :3]).max() < 1e-9:
            return
        rotation, scale, rest = _factors(matrix, before_turn)
        self._turn(rotation)
        link = self._links[-1]
        link.size, link.is_even = link.size * scale, link.is_even and is_even(scale)
        self._turn(rest)

    def _turn(self, rotation: Floats) -> None:
        if np.abs(rotation - _BASIS[:3, :3]).max() > ROUNDING / 10:
            link, turn = self._turnable(), quaternions.from_matrix(rotation)
            if link.after is None:
                link.before = quaternions.product(link.before, turn)
            else:
                link.after = quaternions.product(link.after, turn)

    def _turnable(self) -> Link:
        """A rotation can change places only with an even scale."""
        if not self._links[-1].is_even:
            self._links.append(Link())
        return self._links[-1]


def _factors(matrix: Floats, before_turn: bool) -> tuple[Floats, Floats, Floats]:
    """A rotation, a scale and another rotation, whose product is the matrix without its translation."""
    linear, unturned = matrix[:3, :3], _BASIS[:3, :3]
    if not (linear - np.diag(scale := linear.diagonal())).any() and not (before_turn and scale.min() < 0):
        return unturned, scale, unturned
    _, rotation, scale = transforms.decompose(matrix)
    if np.abs(rotation * scale - linear).max() <= ROUNDING * np.abs(linear).max():
        if before_turn and scale[0] < 0:  # A mirror is also a half turn and an even, negative scale.
            return rotation * (1, -1, -1), scale * (1, -1, -1), unturned
        return rotation, scale, unturned
    left, sizes, right = np.linalg.svd(linear)
    left_sign, right_sign = np.sign(np.linalg.det([left, right]))
    return left * left_sign, sizes * left_sign * right_sign, right * right_sign


def _reciprocal(scales: Floats) -> Floats:
    return 1 / np.where(scales == 0, 1.0, scales)
