"""The bundle's program. In a bundle `sys.executable` is this, so it also stands in for a child's Python."""

import multiprocessing
import os
import runpy
import sys

_MODULES = {("-m", "tweenery_app"): "tweenery_app", ("-P", "-m", "ufbx_child"): "ufbx_child"}
"""By the arguments with which Tweenery asks Python for them."""


def main() -> None:
    os.environ["NUMBA_CACHE_LOCATOR_CLASSES"] = "kernel_cache.Locator"
    multiprocessing.freeze_support()  # In the child for an export, the flipbook or a stream, it stays here.
    module = "tweenery_app"
    for words, asked_for in _MODULES.items():
        if tuple(sys.argv[1 : 1 + len(words)]) == words:
            del sys.argv[1 : 1 + len(words)]
            module = asked_for
    runpy.run_module(module, run_name="__main__")


if __name__ == "__main__":
    main()
