"""Which node is whose parent."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.errors import SceneError
from tweenery.values import Ints, Value, frozen


@dataclass(frozen=True, eq=False)
class Hierarchy(Value):
    """A node's id is its name for life. Its row is where its data stands in the tree's columns today."""

    ids: Ints
    """(nodes,) int64."""
    parents: Ints
    """(nodes,) int64 row of each node's parent, or -1."""

    @cached_property
    def rows(self) -> dict[int, int]:
        """By id."""
        return {node: row for row, node in enumerate(self.ids.tolist())}

    @cached_property
    def children(self) -> dict[int, list[int]]:
        """Rows by the parent's row, for those that have children. The roots are under -1."""
        children: dict[int, list[int]] = {}
        for row, parent in enumerate(self.parents.tolist()):
            children.setdefault(parent, []).append(row)
        return children

    @cached_property
    def order(self) -> Ints:
        """All rows, each after its parent."""
        order = self._walk(self.children.get(-1, []))
        if len(order) != len(self.ids):
            stray = min(set(range(len(self.ids))) - set(order))
            raise SceneError(
                f"node {stray} has no way up to the root: its parents are missing or form a loop"
            )
        return frozen(np.array(order, np.int64))

    def parent(self, node: int) -> int | None:
        row = self.parents[self.rows[node]]
        return None if row < 0 else int(self.ids[row])

    def ancestors(self, node: int) -> Iterator[int]:
        """Ids from the parent upward."""
        above = self.parent(node)
        while above is not None:
            yield above
            above = self.parent(above)

    def topmost(self, nodes: Iterable[int]) -> list[int]:
        """Those of `nodes` that are not below another of them."""
        chosen = dict.fromkeys(nodes)
        return [node for node in chosen if not any(above in chosen for above in self.ancestors(node))]

    def with_descendants(self, nodes: Iterable[int]) -> list[int]:
        """Ids, each after its parent."""
        found: list[int] = self.ids[self._walk([self.rows[node] for node in self.topmost(nodes)])].tolist()
        return found

    def _walk(self, rows: list[int]) -> list[int]:
        found, waiting = [], rows[::-1]
        while waiting:
            found.append(row := waiting.pop())
            waiting += self.children.get(row, [])[::-1]
        return found
