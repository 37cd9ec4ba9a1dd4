"""The `tweenery` command. Only the editor and the player import Qt, so the other commands need no display."""

import argparse
import importlib
import sys
from collections.abc import Collection, Sequence
from importlib.metadata import version
from typing import NoReturn

from tweenery_app.lasting import lasting

BAD_INPUT = 2
INTERRUPTED = 130

COMMANDS = {
    "edit": "open the editor; the word `edit` may be left out",
    "info": "say what a file holds: fps, duration, nodes, triangles, keys, agents, shots, transitions, cuts, "
    "clips, sounds and warnings",
    "render": "write a video or numbered pictures",
    "convert": "read one format and write another, by extension",
    "publish": "write a film as a stream, for any web host",
    "play": "play a stream while it loads",
}
"""Each is a module here, with `add_options(parser)` and `run(options)`."""
_TAKE_ABBREVIATIONS = "edit", "convert"


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or (words[0] not in COMMANDS and not words[0].startswith("-")):
        words.insert(0, "edit")
    with lasting():
        from tweenery.errors import ReadErrors, TweeneryError

        options = parser_for(words[:1]).parse_args(words)
    try:
        status: int = options.run(options) or 0
    except TweeneryError as error:
        for fault in error.faults if isinstance(error, ReadErrors) else [str(error)]:
            print(f"tweenery: {' '.join(fault.splitlines())}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("tweenery: cancelled", file=sys.stderr)
        return INTERRUPTED
    return status


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


def parser_for(wanted: Collection[str]) -> argparse.ArgumentParser:
    """Only the `wanted` commands get their options, so that none waits for another's imports."""
    parser = _Parser(
        prog="tweenery", description="A 3D keyframe editor. `tweenery [FILE]` opens it.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"Tweenery {version('tweenery')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, allow_abbrev=name in _TAKE_ABBREVIATIONS)
        if name in wanted:
            module = importlib.import_module(f"{__name__}.{name}")
            module.add_options(command)
            command.set_defaults(run=module.run)
    return parser
