"""Sparing the cycle collector what the program makes as it starts. This module imports nothing heavy."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def lasting() -> Iterator[None]:
    """For making what stays to the end, such as modules. It is searched neither meanwhile nor afterwards."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
