"""`tweenery info`"""

import argparse
import json
import sys

from tweenery.files import open_source
from tweenery.summary import summarise
from tweenery_app.cli import common


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=common.FILE)
    parser.add_argument("--json", action="store_true", help="print it as JSON")


def run(options: argparse.Namespace) -> None:
    summary = summarise(open_source(options.file))
    if options.json:
        print(json.dumps(summary, indent=2))
        return
    lines = [f"{'fps':10} {summary['fps'].removesuffix('/1')}", f"{'duration':10} {summary['duration']:g} s"]
    lines += [f"{name:10} {summary[name]:,}" for name in ("nodes", "triangles", "keys", "agents")]
    for kind in "shot", "clip", "sound":
        for number, entry in enumerate(summary[f"{kind}s"]):
            lines.append(f"{f'{kind} {number}':10} {entry['name'] or '(unnamed)'}, {entry['duration']:g} s")
    for entry in summary["transitions"]:
        lines.append(
            f"{'transition':10} {entry['kind']} at {entry['time']:g} s, over {entry['duration']:g} s"
        )
    lines += [f"{'cut':10} to {cut['camera']} at {cut['time']:g} s" for cut in summary["cuts"]]
    lines += [f"{'warning':10} {warning}" for warning in summary["warnings"]]
    encoding = sys.stdout.encoding or "utf-8"
    text = "\n".join("".join(letter if letter.isprintable() else " " for letter in line) for line in lines)
    print(text.encode(encoding, "backslashreplace").decode(encoding))
