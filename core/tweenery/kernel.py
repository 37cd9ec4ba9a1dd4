"""Decorators for the compiled loops. A kernel checks no index: the scene's data is checked before it."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
import numba.np.arrayobj  # A kernel's first call imports this and the next, on whichever thread makes it.
import numpy.ma  # noqa: F401
from llvmlite.binding import add_symbol
from numba.core.caching import FunctionCache
from numba.core.runtime import _nrt_python  # type: ignore[attr-defined]

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}}


class _DiskCache(FunctionCache):
    """numba's own sets up the whole compiler before it loads a kernel, which takes half a second.

    Finished code needs only the runtime's functions. The compiler sets itself up if there is something to
    compile. This reaches into numba, which is why its version is held in `pyproject.toml`.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        _link_runtime()
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)  # type: ignore[no-untyped-call]


@cache
def _link_runtime() -> None:
    for name, address in _nrt_python.c_helpers.items():
        add_symbol(name if name.startswith("_") else f"NRT_{name}", address)


def kernel(function: F) -> F:
    """Compile `function` on its first call, and keep the result on disk if there is a place for it."""
    compiled = numba.njit(**_OPTIONS)(function)
    with suppress(RuntimeError):  # Neither the installation nor the user's cache folder can be written.
        compiled._cache = _DiskCache(function)  # type: ignore[no-untyped-call]
    return cast(F, compiled)


def inline(function: F) -> F:
    """A part of a kernel. Keep it in that kernel's file: the disk cache watches one file only."""
    return cast(F, numba.njit(inline="always", **_OPTIONS)(function))
