"""`tweenery publish`"""

import argparse
from pathlib import Path

from tweenery_app import streaming
from tweenery_app.cli import common, values


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=common.FILE)
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", type=Path, required=True, help="where the stream's files go"
    )
    parser.add_argument(
        "--rate",
        metavar="RATE",
        type=values.data_rate,
        default="150kB/s",
        help="the speed of the connection to plan for",
    )
    common.add_renderer(parser)


def run(options: argparse.Namespace) -> None:
    print(
        streaming.publish_file(
            options.file, options.output, options.rate, options.renderer, common.teller(options.file)
        )
    )
