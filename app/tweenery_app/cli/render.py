"""`tweenery render`"""

import argparse
import signal
import sys
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from tweenery.errors import RenderError, SceneError
from tweenery.files import open_source
from tweenery.video.burn_in import BURN_INS
from tweenery.video.export import ExportSettings, export
from tweenery.video.presets import PRESETS, PRORES_4444
from tweenery_app.cli import common, values


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help=common.FILE)
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        type=Path,
        required=True,
        help="name.mp4, .mov, .webm or .gif; name.####.png; or name.png for one frame",
    )
    parser.add_argument(
        "--format",
        metavar="NAME",
        choices=PRESETS,
        help=f"one of {', '.join(PRESETS)}; by default the first that suits OUT's ending",
    )
    parser.add_argument(
        "--alpha",
        action=argparse.BooleanOptionalAction,
        help="leave the background out, as prores4444 does by default",
    )
    parser.add_argument(
        "--size",
        metavar="WxH",
        type=values.size,
        help="in pixels, such as 1280x720; by default the project's",
    )
    parser.add_argument(
        "--fps",
        metavar="R",
        type=values.rate,
        help="such as 25, 23.976 or 30000/1001; by default the project's. The speed of the action stays",
    )
    parser.add_argument(
        "--frames",
        metavar="FIRST:LAST",
        type=values.frames,
        help="both ends are included, and frame n is at n / fps seconds; by default all",
    )
    parser.add_argument(
        "--samples",
        metavar="N",
        type=values.samples,
        default=4,
        help="for each pixel; 1 is no anti-aliasing, 16 is fine",
    )
    parser.add_argument(
        "--shutter",
        metavar="DEGREES",
        type=values.angle,
        default=0.0,
        help="motion blur: 180 is usual, 360 the most",
    )
    parser.add_argument(
        "--blur-samples",
        metavar="N",
        type=values.samples,
        default=ExportSettings.blur_samples,
        help="moments drawn for each blurred frame",
    )
    parser.add_argument(
        "--burn-in", metavar="WHAT", type=_burn_in, default=(), help=f"all, or some of {','.join(BURN_INS)}"
    )
    parser.add_argument("--no-shadows", action="store_true", help="leave out shadows")
    parser.add_argument(
        "--full-detail", action="store_true", help="give every agent of a crowd its whole mesh and exact pose"
    )
    parser.add_argument(
        "--shot",
        metavar="N",
        type=int,
        help="only this shot, counting from 0; frames then count from its start",
    )
    parser.add_argument("--clip", metavar="N", type=int, help=common.CLIP)
    parser.add_argument(
        "--camera", metavar="NAME", help="look through the node of this name, in place of the shot's camera"
    )
    common.add_renderer(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="draw on a Dask cluster that you trust")


def run(options: argparse.Namespace) -> None:
    opened = open_source(options.file, options.clip)
    settings = ExportSettings(
        options.output,
        options.size,
        options.fps,
        options.frames,
        options.samples,
        not options.no_shadows,
        options.shot,
        options.camera,
        options.renderer,
        format=options.format,
        transparent=PRESETS.get(options.format) is PRORES_4444 if options.alpha is None else options.alpha,
        shutter=options.shutter,
        blur_samples=options.blur_samples,
        burn_in=options.burn_in,
        full_detail=options.full_detail,
        scheduler=options.scheduler,
    )
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that no partial file stays.
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    try:
        with Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
            task = bar.add_task("Rendering")
            notes = export(
                opened.project, settings, lambda done, total: bar.update(task, completed=done, total=total)
            )
    except (RenderError, SceneError) as error:
        raise RenderError(f"{options.file}: {error}") from error
    finally:
        signal.signal(signal.SIGTERM, earlier)
    common.warn(options.file, opened.warnings)
    common.report(options.output, notes)


def _burn_in(text: str) -> tuple[str, ...]:
    words = set(text.lower().replace(",", " ").split())
    if not words or not words <= {"all", *BURN_INS}:
        raise argparse.ArgumentTypeError(f"{text!r} is neither all nor some of {','.join(BURN_INS)}")
    return tuple(name for name in BURN_INS if words & {name, "all"})
