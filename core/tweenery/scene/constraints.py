"""Rules that place a node by another. They come after all keys, each blending from the result so far."""

from dataclasses import dataclass, field
from enum import StrEnum
from graphlib import CycleError, TopologicalSorter
from itertools import compress

import numpy as np

from tweenery.errors import SceneError
from tweenery.scene.hierarchy import Hierarchy
from tweenery.spatial.transforms import IDENTITY
from tweenery.values import Floats, Ints, Value, Vector

AXES = "+X", "+Y", "+Z", "-X", "-Y", "-Z"


class ConstraintKind(StrEnum):
    FOLLOW = "follow"
    """Go along the target's path, at even speed if `progress` grows evenly."""
    LOOK_AT = "look_at"
    ATTACH = "attach"
    """Be carried as a child of the target is, or with no target, be left where it was put down."""
    REACH = "reach"
    """IK: turn the nodes above this one so that it arrives at the target."""


@dataclass(frozen=True, eq=False)
class Constraint(Value):
    id: int
    kind: ConstraintKind
    target: int | None
    weight: float = 1.0
    progress: float = 0.0
    """The share of the path that lies behind. A closed path repeats; an open one stops at its ends."""
    forward: str | None = None
    """Which of AXES points along the path or at the target. None does not turn the node."""
    offset: Floats = field(default_factory=lambda: IDENTITY)
    """An attached node is at `target * offset * where it would be otherwise`.

    One that reaches is turned as `target * offset` is.
    """
    pole: int | None = None
    """The node that the elbow of a reaching chain aims at."""
    bones: int = 2
    """How many nodes above the end take part in reaching."""
    turns: bool = True
    """Whether the end of a reaching chain turns with its target."""
    hinge: Vector = (1.0, 0.0, 0.0)
    """The axis that a reaching chain folds about when it is straight, in the space of its top node."""

    @property
    def targets(self) -> tuple[int | None, int | None]:
        return self.target, self.pole


Constraints = tuple[Constraint, ...]


def chain_rows(hierarchy: Hierarchy, end: int, bones: int) -> list[int]:
    """From the top of a chain down to the row of its end. It is cut short at the root."""
    rows = [end]
    while len(rows) <= bones and hierarchy.parents[rows[-1]] >= 0:
        rows.append(int(hierarchy.parents[rows[-1]]))
    return rows[::-1]


def placed_by_constraints(hierarchy: Hierarchy, constraints: tuple[Constraints, ...]) -> set[int]:
    """The ids of the nodes whose own values do not say where they are under their parents."""
    rows = {*compress(range(len(constraints)), constraints), *Needs(hierarchy, constraints).ends}
    return set(hierarchy.ids[list(rows)].tolist())


class Needs:
    """What must be posed before what. The nodes of a reaching chain are not in place until its end is."""

    def __init__(
        self, hierarchy: Hierarchy, constraints: tuple[Constraints, ...], names: tuple[str, ...] | None = None
    ) -> None:
        self._hierarchy, self._constraints, self._names = hierarchy, constraints, names
        self.ends: dict[int, int] = {}
        """For each row in a chain, that of its end."""
        for row in compress(range(len(constraints)), constraints):
            for entry in constraints[row]:
                for member in (
                    chain_rows(hierarchy, row, entry.bones) if entry.kind is ConstraintKind.REACH else ()
                ):
                    if member in self.ends:
                        raise SceneError(
                            f"IK chains of {self.name(self.ends[member])} and {self.name(row)} overlap"
                        )
                    self.ends[member] = row

    def of(self, row: int) -> list[int]:
        rows, parent = self._hierarchy.rows, int(self._hierarchy.parents[row])
        targets = (
            rows[node] for entry in self._constraints[row] for node in entry.targets if node is not None
        )
        is_link = row in self.ends and self.ends.get(parent) == self.ends[row]
        above = [] if parent < 0 else [parent if is_link else self.last_to_move(parent)]
        return [*above, *map(self.last_to_move, targets)]

    def last_to_move(self, row: int) -> int:
        return self.ends.get(row, row)

    def name(self, row: int) -> str:
        return repr(self._names[row]) if self._names else f"node {row}"


def levels(
    hierarchy: Hierarchy, constraints: tuple[Constraints, ...], names: tuple[str, ...] | None = None
) -> Ints:
    """For each row, the most constrained nodes on any chain of its needs. A loop is a `SceneError`."""
    found = np.zeros(len(constraints), np.int64)
    if not any(constraints):
        return found
    needs = Needs(hierarchy, constraints, names)
    graph = {row: needs.of(row) for row in range(len(constraints))}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        loop = " needs ".join(map(needs.name, reversed(error.args[1])))
        raise SceneError(f"constraints form a loop: {loop}") from None
    for row in order:
        found[row] = max((found[need] + bool(constraints[need]) for need in graph[row]), default=0)
    return found
