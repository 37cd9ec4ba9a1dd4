"""Decorators for the compiled loops. A kernel checks no index: the scene's data is checked before it."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}


def kernel(function: F) -> F:
    """Compile `function` on its first call, and keep the result on disk if there is a place for it."""
    try:
        return cast(F, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Neither the installation nor the user's cache folder can be written.
        return cast(F, numba.njit(**_OPTIONS)(function))


def inline(function: F) -> F:
    """A part of a kernel. Keep it in that kernel's file: the disk cache watches one file only."""
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))
