"""`tweenery [FILE]`"""

import argparse
import builtins

from tweenery_app.cli import common
from tweenery_app.lasting import lasting


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", default="example:arm", help=common.FILE)
    common.add_renderer(parser)


def run(options: argparse.Namespace) -> int:
    common.need_display("editor", "makes a video", f"render {options.file} -o film.mp4")
    with lasting():
        _import_qt()
        from tweenery_app.starting import run_editor

    return run_editor(options.file, options.renderer)


def _import_qt() -> None:
    """PySide6 would read the source of every later import, in search of a `__feature__` that none has."""
    plain = builtins.__import__
    import PySide6  # noqa: F401

    builtins.__import__ = plain
