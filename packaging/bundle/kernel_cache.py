"""Where a bundle keeps its compiled kernels."""

import sys
from collections.abc import Callable
from pathlib import Path

from numba.core.caching import UserWideCacheLocator


class Locator(UserWideCacheLocator):
    """A frozen function's file name is relative, so numba would compile anew in every working folder."""

    def __init__(self, function: Callable[..., object], file: str) -> None:
        super().__init__(function, str(Path(sys.executable).parent / file))  # type: ignore[no-untyped-call]
