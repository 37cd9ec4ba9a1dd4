"""Speed on the shared benchmark scenes, each figure beside its peer from the same run."""

import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from rich.console import Console
from rich.table import Table

from tests.benchmarks import peers
from tests.benchmarks.parts import AT_SCALE, PARTS, Scenes


def main():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the size of the scenes")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {', '.join(unknown)}")
    if not peers.BENCH.is_dir():
        sys.exit("The benchmark scenes and the peers' scripts are not at ../shared/bench.")
    table = Table("Work", "Tweenery", "Peer", "Ratio", "Goal", "Met")
    table.caption = (
        f"{platform.processor() or platform.machine()}, {os.cpu_count()} cores, scale {options.scale}"
    )
    with tempfile.TemporaryDirectory() as folder:
        scenes = Scenes(Path(folder), options.scale)
        for part in options.parts or [part for part in PARTS if (part in AT_SCALE) == (options.scale > 1)]:
            print(f"Measuring {part}", file=sys.stderr)
            for row in PARTS[part](scenes):
                table.add_row(*row)
    Console(width=130).print(table)


if __name__ == "__main__":
    main()
