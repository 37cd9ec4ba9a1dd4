"""What several commands take, and how they speak."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

from tweenery.errors import RenderError
from tweenery.render.renderer import NAMES

FILE = "a project, a script, a model file, or example:NAME"
CLIP = (
    "the clip that plays, as `info` numbers them, in place of any mix on its character; "
    "by default a project is as saved, and a model plays its first"
)


def add_renderer(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--renderer", choices=NAMES, default=NAMES[0], help="auto is gl, or scanline where there is no OpenGL"
    )


def need_display(what: str, instead: str, arguments: str) -> None:
    screens = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        command = os.environ.get("TWEENERY_COMMAND", "tweenery")
        raise RenderError(
            f"there is no display, so the {what} cannot open. "
            f"This {instead} without one: {command} {arguments}"
        )


def teller(file: str | Path) -> Callable[[str], None]:
    """It prints a note about the file, as one line."""
    return lambda note: print(f"tweenery: {file}: {' '.join(note.splitlines())}", file=sys.stderr)


def report(file: str | Path, notes: Iterable[str]) -> None:
    for note in notes:
        teller(file)(note)


def warn(file: str, warnings: Iterable[str]) -> None:
    report(file, (f"warning: {warning}" for warning in warnings))
