"""Results that are kept from one run of a script to the next."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    def __init__(self) -> None:
        self._earlier: dict[Hashable, Any] = {}
        self._used: dict[Hashable, Any] = {}

    def __call__(self, function: Callable[..., T], *arguments: Hashable) -> T:
        key = function, *arguments
        result: T | None = self._used.get(key)
        if result is None:
            result = self._earlier.get(key)
            self._used[key] = result = function(*arguments) if result is None else result
        return result

    def forget_unused(self) -> None:
        """Keep only what was asked for since the last time."""
        self._earlier, self._used = self._used, {}
