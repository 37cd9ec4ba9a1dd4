"""Rules that place a node by another. They come after all keys, each blending from the result so far."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from graphlib import CycleError, TopologicalSorter

import numpy as np

from tweenery.errors import SceneError
from tweenery.scene.hierarchy import Hierarchy
from tweenery.spatial.transforms import IDENTITY
from tweenery.values import Floats, Ints, Value

AXES = "+X", "+Y", "+Z", "-X", "-Y", "-Z"


class ConstraintKind(StrEnum):
    FOLLOW = "follow"
    """Go along the target's path, at even speed if `progress` grows evenly."""
    LOOK_AT = "look_at"
    ATTACH = "attach"
    """Be carried as a child of the target is, or with no target, be left where it was put down."""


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
    """An attached node is at `target * offset * where it would be otherwise`."""


Constraints = tuple[Constraint, ...]


def needs(hierarchy: Hierarchy, constraints: tuple[Constraints, ...], row: int) -> Iterator[int]:
    """The rows that must be posed before this one."""
    if hierarchy.parents[row] >= 0:
        yield int(hierarchy.parents[row])
    yield from (hierarchy.rows[entry.target] for entry in constraints[row] if entry.target is not None)


def levels(
    hierarchy: Hierarchy, constraints: tuple[Constraints, ...], names: tuple[str, ...] | None = None
) -> Ints:
    """For each row, the most constrained nodes on any chain of its needs. A loop is a `SceneError`."""
    found = np.zeros(len(constraints), np.int64)
    if not any(constraints):
        return found
    graph = {row: list(needs(hierarchy, constraints, row)) for row in range(len(constraints))}
    try:
        order = list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        loop = " needs ".join(repr(names[row]) if names else f"node {row}" for row in reversed(error.args[1]))
        raise SceneError(f"constraints form a loop: {loop}") from None
    for row in order:
        found[row] = max((found[need] + bool(constraints[need]) for need in graph[row]), default=0)
    return found
