"""`tweenery play`"""

import argparse
from pathlib import Path

from tweenery_app.cli import common


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="URL|FOLDER|FILE", help=f"a published stream; or {common.FILE}")
    parser.add_argument("--headless", action="store_true", help="in real time, with no window")
    parser.add_argument(
        "--report", metavar="OUT.json", type=Path, help="write how late each shot was, and what it lacked"
    )
    common.add_renderer(parser)


def run(options: argparse.Namespace) -> None:
    if options.headless:
        from tweenery_app.streaming import play_unseen as play
    else:
        common.need_display("player", "plays", f"play {options.file} --headless")
        from tweenery_app.player.starting import run_player as play

    play(options.file, options.report, options.renderer, common.teller(options.file))
