"""The `tweenery` command. Only the editor and the player import Qt, so the other commands need no display."""

import argparse
import json
import os
import re
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from tweenery.edit.shots import only_shot
from tweenery.errors import ReadErrors, RenderError, SceneError, TweeneryError
from tweenery.files import open_source
from tweenery.formats import registry
from tweenery.formats.reading import Opened
from tweenery.formats.writing import Choices
from tweenery.render import renderer
from tweenery.scene.rates import parse_rate
from tweenery.stream.rates import parse_data_rate
from tweenery.summary import summarise
from tweenery.video.burn_in import BURN_INS
from tweenery.video.export import ExportSettings, export
from tweenery.video.presets import PRESETS, PRORES_4444

BAD_INPUT = 2
INTERRUPTED = 130

_RENDERER = "auto is gl, or scanline where there is no OpenGL"
_FILE = "a project, a script, a model file, or example:NAME"


def main(arguments: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    parser, commands = _parser()
    if not words or (words[0] not in commands and not words[0].startswith("-")):
        words.insert(0, "edit")
    options = parser.parse_args(words)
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


def _parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = _Parser(
        prog="tweenery", description="A 3D keyframe editor. `tweenery [FILE]` opens it.", allow_abbrev=False
    )
    parser.add_argument("--version", action="version", version=f"Tweenery {version('tweenery')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    edit = commands.add_parser("edit", help="open the editor; the word `edit` may be left out")
    edit.add_argument("file", metavar="FILE", nargs="?", default="example:arm", help=_FILE)
    edit.add_argument("--renderer", choices=renderer.NAMES, default=renderer.NAMES[0], help=_RENDERER)
    edit.set_defaults(run=_edit)

    info = commands.add_parser("info", help="say what a file holds", allow_abbrev=False)
    info.add_argument("file", metavar="FILE", help=_FILE)
    info.add_argument("--json", action="store_true", help="print it as JSON")
    info.set_defaults(run=_info)

    render = commands.add_parser("render", help="write a video or numbered pictures", allow_abbrev=False)
    render.add_argument("file", metavar="FILE", help=_FILE)
    render.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        type=Path,
        required=True,
        help="name.mp4, .mov, .webm or .gif; name.####.png; or name.png for one frame",
    )
    render.add_argument("--format", choices=PRESETS, help="by default the first that suits OUT's ending")
    render.add_argument(
        "--alpha",
        action=argparse.BooleanOptionalAction,
        help="leave the background out, as prores4444 does by default",
    )
    render.add_argument("--size", metavar="WxH", type=_size, help="in pixels, such as 1280x720")
    render.add_argument("--fps", metavar="R", type=_rate, help="such as 25, 23.976 or 30000/1001")
    render.add_argument(
        "--frames", metavar="FIRST:LAST", type=_frames, help="both ends are included; it counts at --fps"
    )
    render.add_argument(
        "--samples",
        metavar="N",
        type=_samples,
        default=4,
        help="for each pixel; 1 is no anti-aliasing, 16 is fine",
    )
    render.add_argument(
        "--shutter",
        metavar="DEGREES",
        type=_angle,
        default=0.0,
        help="motion blur: 180 is usual, 360 the most",
    )
    render.add_argument(
        "--blur-samples",
        metavar="N",
        type=_samples,
        default=ExportSettings.blur_samples,
        help="moments drawn for each blurred frame",
    )
    render.add_argument(
        "--burn-in", metavar="WHAT", type=_burn_in, default=(), help=f"all, or some of {','.join(BURN_INS)}"
    )
    render.add_argument("--no-shadows", action="store_true", help="leave out shadows")
    render.add_argument(
        "--full-detail", action="store_true", help="give every agent of a crowd its whole mesh and exact pose"
    )
    render.add_argument("--shot", metavar="N", type=int, help="only this shot, counting from 0")
    render.add_argument("--clip", metavar="N", type=int, help="the clip to play, counting from 0")
    render.add_argument("--camera", metavar="NAME", help="look through the node of this name")
    render.add_argument("--renderer", choices=renderer.NAMES, default=renderer.NAMES[0], help=_RENDERER)
    render.add_argument("--scheduler", metavar="ADDRESS", help="draw on a Dask cluster that you trust")
    render.set_defaults(run=_render)

    convert = commands.add_parser("convert", help="read one format and write another, by extension")
    convert.add_argument("file", metavar="IN", help=_FILE)
    convert.add_argument("output", metavar="OUT", type=Path, help="a project, or glTF, BVH, OBJ, STL or PLY")
    convert.add_argument("--shot", metavar="N", type=int, help="only this shot, counting from 0")
    convert.add_argument("--clip", metavar="N", type=int, help="the clip to play, counting from 0")
    convert.add_argument("--tolerance", metavar="MM", type=_tolerance, help="for motion that glTF must fit")
    convert.add_argument("--linear", action="store_true", help="no cubic keys in glTF: fit them too")
    convert.add_argument("--frame", metavar="N", type=_frame, help="the pose for OBJ, STL and PLY")
    convert.set_defaults(run=_convert)

    publish = commands.add_parser(
        "publish", help="write a film as a stream, for any web host", allow_abbrev=False
    )
    publish.add_argument("file", metavar="FILE", help=_FILE)
    publish.add_argument("-o", "--output", metavar="FOLDER", type=Path, required=True)
    publish.add_argument("--rate", type=_data_rate, default="150kB/s", help="of the connection to plan for")
    publish.add_argument("--renderer", choices=renderer.NAMES, default=renderer.NAMES[0], help=_RENDERER)
    publish.set_defaults(run=_publish)

    play = commands.add_parser("play", help="play a stream while it loads", allow_abbrev=False)
    play.add_argument("file", metavar="URL|FOLDER|FILE", help=f"a published stream; or {_FILE}")
    play.add_argument("--headless", action="store_true", help="in real time, with no window")
    play.add_argument(
        "--report", metavar="OUT.json", type=Path, help="write how late each shot was, and what it lacked"
    )
    play.add_argument("--renderer", choices=renderer.NAMES, default=renderer.NAMES[0], help=_RENDERER)
    play.set_defaults(run=_play)
    return parser, list(commands.choices)


def _need_display(what: str, instead: str, arguments: str) -> None:
    screens = "DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"
    if sys.platform == "linux" and not any(os.environ.get(name) for name in screens):
        command = os.environ.get("TWEENERY_COMMAND", "tweenery")
        raise RenderError(
            f"there is no display, so the {what} cannot open. "
            f"This {instead} without one: {command} {arguments}"
        )


def _edit(options: argparse.Namespace) -> int:
    _need_display("editor", "makes a video", f"render {options.file} -o film.mp4")
    from tweenery_app.application import run_editor

    return run_editor(options.file, options.renderer)


def _info(options: argparse.Namespace) -> None:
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
    print("\n".join(lines).encode(encoding, "backslashreplace").decode(encoding))


def _convert(options: argparse.Namespace) -> None:
    opened = open_source(options.file, options.clip)
    time = None if options.frame is None else float(options.frame / opened.project.fps)
    choices = Choices(tolerance=options.tolerance, linear=options.linear, time=time)
    project = opened.project if options.shot is None else only_shot(opened.project, options.shot)
    report = registry.write(project, options.output, choices)
    _warn(options.file, opened)
    for note in report:
        print(f"tweenery: {options.output}: {note}", file=sys.stderr)


def _render(options: argparse.Namespace) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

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
    _warn(options.file, opened)
    for note in notes:
        print(f"tweenery: {options.output}: {note}", file=sys.stderr)


def _publish(options: argparse.Namespace) -> None:
    from tweenery_app import streaming

    print(
        streaming.publish_file(
            options.file, options.output, options.rate, options.renderer, _teller(options.file)
        )
    )


def _play(options: argparse.Namespace) -> None:
    if options.headless:
        from tweenery_app.streaming import play_unseen as play
    else:
        _need_display("player", "plays", f"play {options.file} --headless")
        from tweenery_app.player.starting import run_player as play

    play(options.file, options.report, options.renderer, _teller(options.file))


def _teller(file: str) -> Callable[[str], None]:
    return lambda note: print(f"tweenery: {file}: {' '.join(note.splitlines())}", file=sys.stderr)


def _warn(file: str, opened: Opened) -> None:
    for warning in opened.warnings:
        print(f"tweenery: {file}: warning: {warning}", file=sys.stderr)


def _size(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d+)\s*[xX×]\s*(\d+)\s*", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
    return int(found[1]), int(found[2])


def _frames(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"(-?\d+)(?::(-?\d+))?", text.strip())):
        raise argparse.ArgumentTypeError(f"{text!r} is not a range such as 0:239")
    return int(found[1]), int(found[2] or found[1])


def _frame(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", text.strip()):
        raise argparse.ArgumentTypeError(f"{text!r} is not a frame number")
    return int(text)


def _tolerance(text: str) -> float:
    """Metres, from millimetres."""
    with suppress(ValueError):
        if 0 < (millimetres := float(text.replace(",", "."))) < 1e12:
            return millimetres / 1000
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of millimetres above 0")


def _angle(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (degrees := float(text.replace(",", "."))) <= 360:
            return degrees
    raise argparse.ArgumentTypeError(f"{text!r} is not an angle from 0 to 360 degrees")


def _burn_in(text: str) -> tuple[str, ...]:
    words = set(text.lower().replace(",", " ").split())
    if not words or not words <= {"all", *BURN_INS}:
        raise argparse.ArgumentTypeError(f"{text!r} is neither all nor some of {','.join(BURN_INS)}")
    return tuple(name for name in BURN_INS if words & {name, "all"})


def _rate(text: str) -> Fraction:
    try:
        return parse_rate(text)
    except SceneError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _data_rate(text: str) -> float:
    try:
        return parse_data_rate(text)
    except SceneError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _samples(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a count from 1 up")
    return int(text)
