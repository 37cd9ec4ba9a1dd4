"""Undo and redo. A step is the project before and after, so no edit has an inverse to get wrong."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from tweenery.scene.project import Project


@dataclass(frozen=True)
class Step:
    name: str
    before: Project
    after: Project
    cost: int
    """Roughly the bytes that stay in memory only for this step's sake."""


class History:
    """The oldest steps are forgotten once `budget` bytes are spent. The newest is always kept."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def record(self, name: str, before: Project, after: Project) -> None:
        self.done.append(Step(name, before, after, _unshared_bytes(before, after, set())))
        self.undone.clear()
        spent = sum(step.cost for step in self.done)
        while spent > self._budget and len(self.done) > 1:
            spent -= self.done.pop(0).cost

    def amend(self, after: Project) -> None:
        """Have the latest step end elsewhere. If that is where it began, it is no step."""
        step = self.done.pop()
        self.undone.clear()
        if after != step.before:
            self.record(step.name, step.before, after)

    def join(self) -> None:
        """Make one of the latest two steps, under the later one's name."""
        if len(self.done) > 1:
            later, earlier = self.done.pop(), self.done.pop()
            self.record(later.name, earlier.before, later.after)

    def undo(self) -> Project:
        self.undone.append(self.done.pop())
        return self.undone[-1].before

    def redo(self) -> Project:
        self.done.append(self.undone.pop())
        return self.done[-1].after

    def drop_unkeyed(self) -> None:
        """Take unkeyed changes out of every step, and forget the steps that made nothing else."""
        for steps in self.done, self.undone:
            steps[:] = [kept for step in steps if (kept := _without_unkeyed(step))]


def _without_unkeyed(step: Step) -> Step | None:
    before, after = step.before.without_unkeyed(), step.after.without_unkeyed()
    if before is step.before and after is step.after:
        return step
    return None if before == after else replace(step, before=before, after=after)


def _unshared_bytes(old: Any, new: Any, seen: set[int]) -> int:
    """The size of what `old` holds and `new` does not hold in the same place."""
    if old is new or id(old) in seen:
        return 0
    seen.add(id(old))
    if isinstance(old, np.ndarray):
        return old.nbytes
    size = sys.getsizeof(old)
    if isinstance(old, Mapping):
        others = new if isinstance(new, Mapping) else {}
        pairs = [(part, others.get(key)) for key, part in old.items()]
        size += 40 * len(old)
    elif isinstance(old, tuple):
        pairs = list(zip_longest(old, new if isinstance(new, tuple) else ()))
    elif is_dataclass(old):
        pairs = [(getattr(old, part.name), getattr(new, part.name, None)) for part in fields(old)]
    else:
        return size
    seen.update(id(other) for _, other in pairs)  # A part that has only moved along is still shared.
    return size + sum(_unshared_bytes(part, other, seen) for part, other in pairs if part is not other)
