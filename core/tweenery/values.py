"""What it takes for the project to be an immutable value: frozen arrays, equality, caches by identity."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from operator import is_
from types import MappingProxyType
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Records = NDArray[Any]
"""A structured array, whose entries a kernel reads by the names of their fields."""
Vector = tuple[float, float, float]
Progress = Callable[[float], None]
"""Told what share of some slow work is done. It may raise, to stop the work."""

K = TypeVar("K")
T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Value:
    """A frozen dataclass that may hold arrays and dicts. Subclasses are declared with `eq=False`.

    It takes ownership of them and makes them read-only. Values compare by content, and the parts
    that two values share are not looked into, so comparing two versions of a project is quick.
    """

    def __post_init__(self) -> None:
        state = self.__dict__
        for name, part in state.items():
            if type(part) is np.ndarray:
                part.setflags(write=False)
            elif type(part) is dict:
                state[name] = MappingProxyType(part)

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return all(same(getattr(self, part.name), getattr(other, part.name)) for part in fields(self))


def same(a: Any, b: Any) -> bool:
    """Equality for things that may be arrays."""
    if a is b:
        return True
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    return bool(a == b)


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array


def thawed(mapping: Mapping[K, T]) -> dict[K, T]:
    """A copy that can be changed. `dict(mapping)` would hash every key of a value's mapping again."""
    return mapping.copy() if isinstance(mapping, MappingProxyType) else dict(mapping)


def with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """`items` with one replaced; the very same tuple if that changes nothing, so that caches hold."""
    return items if same(items[index], item) else (*items[:index], item, *items[index + 1 :])


class Latest(Generic[T]):
    """A function that remembers its latest result for as long as it is given the very same arguments."""

    def __init__(self, function: Callable[..., T], kept: int = 1) -> None:
        """It remembers `kept` results."""
        self._function, self._kept = function, kept
        self._calls: tuple[tuple[tuple[object, ...], T], ...] = ()

    def __call__(self, *arguments: object) -> T:
        for known, result in self._calls:
            if all(map(is_, arguments, known)):
                return result
        result = self._function(*arguments)
        self._calls = ((arguments, result), *self._calls)[: self._kept]
        return result
