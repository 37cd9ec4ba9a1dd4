"""A shot's nodes, stored as columns so that changing one of thousands stays cheap."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import compress
from typing import Self

import numpy as np

from tweenery.scene.constraints import Constraint, Constraints
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.material import Material
from tweenery.scene.mesh import Surface
from tweenery.scene.models import Model
from tweenery.spatial.euler import DEFAULT_ORDER, RotationOrder
from tweenery.spatial.transforms import IDENTITY, inverse
from tweenery.values import Floats, Ints, Value, Vector, same, with_item

# Where a node's keyable values stand in its row of `NodeTree.rest`, and the length of that row.
TRANSLATION, ROTATION, SCALE, VISIBLE, NODE_WIDTH = 0, 3, 7, 10, 11


class Style(StrEnum):
    TEXTURED = "textured"
    SMOOTH = "smooth"
    FLAT = "flat"
    WIREFRAME = "wireframe"
    BOX = "box"


@dataclass(frozen=True, eq=False)
class Constants(Value):
    """The 4x4 matrices that are never animated in `pre * T * before_turn * R * after_turn * S * post`."""

    pre: Floats = field(default_factory=lambda: IDENTITY)
    before_turn: Floats = field(default_factory=lambda: IDENTITY)
    after_turn: Floats = field(default_factory=lambda: IDENTITY)
    post: Floats = field(default_factory=lambda: IDENTITY)
    compensate_scale: bool = False
    """As Maya's joints do: the parent's scale moves the node but does not stretch it."""


def pivot_in(constants: Constants | None) -> Floats:
    """The point that a node turns and scales about, in its own space."""
    return np.zeros(3) if constants is None else inverse(constants.post)[:3, 3]


@dataclass(frozen=True)
class Options:
    """How the editor treats a node."""

    joint: bool = False
    selectable: bool = True
    style: Style | None = None
    """None follows the view."""
    backs: bool | None = None
    """Whether the backs of its faces are drawn. None follows its materials and paint."""

    def shows_backs(self, surface: Surface, material: Material) -> bool:
        if self.backs is not None:
            return self.backs
        return (
            material.double_sided or material.inside_colour is not None or surface.inside_colours is not None
        )


@dataclass(frozen=True)
class Node:
    """One row of a `NodeTree`, for reading and building. Its values are those at rest."""

    id: int
    name: str
    parent: int | None = None
    model: Model | None = None
    translation: Vector = (0.0, 0.0, 0.0)
    rotation: tuple[float, ...] = (0.0, 0.0, 0.0)
    """Degrees about X, Y and Z; or x, y, z, w if `order` is QUATERNION."""
    scale: Vector = (1.0, 1.0, 1.0)
    order: RotationOrder = DEFAULT_ORDER
    visible: bool = True
    """Hiding a node hides everything below it."""
    constants: Constants | None = None
    options: Options = Options()
    constraints: Constraints = ()


@dataclass(frozen=True, eq=False)
class NodeTree(Value):
    """Every column has one entry for each row of the hierarchy. Siblings are listed in row order."""

    hierarchy: Hierarchy
    rest: Floats
    """(nodes, NODE_WIDTH) float64."""
    orders: Ints
    """(nodes,) uint8 `RotationOrder`."""
    names: tuple[str, ...]
    models: tuple[Model | None, ...]
    constants: tuple[Constants | None, ...]
    options: tuple[Options, ...]
    constraints: tuple[Constraints, ...]

    @classmethod
    def of(cls, nodes: Sequence[Node] = ()) -> Self:
        nothing = Hierarchy(np.empty(0, np.int64), np.empty(0, np.int64))
        return cls(nothing, np.empty((0, NODE_WIDTH)), np.empty(0, np.uint8), (), (), (), (), ()).extended(
            nodes
        )

    def __len__(self) -> int:
        return len(self.names)

    def __contains__(self, node: object) -> bool:
        return node in self.hierarchy.rows

    def __iter__(self) -> Iterator[Node]:
        return map(self.__getitem__, self.hierarchy.rows)

    def __getitem__(self, node: int) -> Node:
        row = self.row(node)
        rest, order = self.rest[row].tolist(), RotationOrder(self.orders[row])
        return Node(
            node,
            self.names[row],
            self.hierarchy.parent(node),
            self.models[row],
            tuple(rest[TRANSLATION:ROTATION]),
            tuple(rest[ROTATION : SCALE if order is RotationOrder.QUATERNION else SCALE - 1]),
            tuple(rest[SCALE:VISIBLE]),
            order,
            rest[VISIBLE] >= 0.5,
            self.constants[row],
            self.options[row],
            self.constraints[row],
        )

    def row(self, node: int) -> int:
        return self.hierarchy.rows[node]

    def model(self, node: int) -> Model | None:
        return self.models[self.row(node)]

    def find_constraint(self, identity: int) -> tuple[int, Constraint] | None:
        """With the id of the node that has it."""
        constrained = compress(zip(self.hierarchy.rows, self.constraints, strict=True), self.constraints)
        return next(
            ((node, entry) for node, entries in constrained for entry in entries if entry.id == identity),
            None,
        )

    def carrying(self, kind: type[Model]) -> list[int]:
        """The ids of the nodes that carry this kind of model."""
        return list(compress(self.hierarchy.rows, (type(model) is kind for model in self.models)))

    def extended(self, nodes: Sequence[Node]) -> Self:
        """With more nodes, whose parents are among the old ones or the new."""
        rows = {None: -1} | self.hierarchy.rows | {node.id: row for row, node in enumerate(nodes, len(self))}
        ids = np.array([node.id for node in nodes], np.int64)
        parents = np.array([rows[node.parent] for node in nodes], np.int64)
        return type(self)(
            Hierarchy(np.r_[self.hierarchy.ids, ids], np.r_[self.hierarchy.parents, parents]),
            np.r_[self.rest, np.array([_rest(node) for node in nodes], float).reshape(-1, NODE_WIDTH)],
            np.r_[self.orders, np.array([node.order for node in nodes], np.uint8)],
            (*self.names, *(node.name for node in nodes)),
            (*self.models, *(node.model for node in nodes)),
            (*self.constants, *(node.constants for node in nodes)),
            (*self.options, *(node.options for node in nodes)),
            (*self.constraints, *(node.constraints for node in nodes)),
        )

    def with_node(self, node: Node) -> Self:
        """With the node of that id replaced. Columns that do not change stay the same objects."""
        row = self.row(node.id)
        parents = _with_row(self.hierarchy.parents, row, -1 if node.parent is None else self.row(node.parent))
        return type(self)(
            self.hierarchy if parents is self.hierarchy.parents else replace(self.hierarchy, parents=parents),
            _with_row(self.rest, row, _rest(node)),
            _with_row(self.orders, row, node.order),
            with_item(self.names, row, node.name),
            with_item(self.models, row, node.model),
            with_item(self.constants, row, node.constants),
            with_item(self.options, row, node.options),
            with_item(self.constraints, row, node.constraints),
        )

    def without(self, nodes: Collection[int]) -> Self:
        """Without `nodes`, which must include their descendants."""
        keep = ~np.isin(self.hierarchy.ids, list(nodes))
        new_rows = np.r_[keep.cumsum() - 1, -1]
        return type(self)(
            Hierarchy(self.hierarchy.ids[keep], new_rows[self.hierarchy.parents[keep]]),
            self.rest[keep],
            self.orders[keep],
            tuple(compress(self.names, keep)),
            tuple(compress(self.models, keep)),
            tuple(compress(self.constants, keep)),
            tuple(compress(self.options, keep)),
            tuple(compress(self.constraints, keep)),
        )


def _rest(node: Node) -> tuple[float, ...]:
    return (*node.translation, *(*node.rotation, 0.0)[:4], *node.scale, float(node.visible))


def _with_row(column: np.ndarray, row: int, entry: object) -> np.ndarray:
    if same(column[row], entry):
        return column
    changed = column.copy()
    changed[row] = entry
    return changed
