"""The `publish` and `play` commands, as far as they need no window."""

import json
import re
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from tweenery import examples
from tweenery.atomic import replacing
from tweenery.errors import ReadError
from tweenery.files import open_source
from tweenery.render.renderer import create_renderer
from tweenery.stream import manifest
from tweenery.stream.headless import play_headless
from tweenery.stream.planning import Plan, plan
from tweenery.stream.publishing import publish
from tweenery.stream.rates import format_size
from tweenery.stream.schedule import forecast
from tweenery.stream.screening import Screening
from tweenery.stream.sources import FolderSource, MemorySource, WebSource, is_address
from tweenery_app import places

Tell = Callable[[str], None]

_HOST = re.compile(r"(localhost|[\w.-]+:\d+|\[[\da-f:]+\](:\d+)?)(/|$)|[\w-]+(\.[\w-]+)+/", re.IGNORECASE)
"""How an address begins after its scheme. A name with dots needs a slash, or it is a file's."""


def plan_of(file: str, rate: float | None, renderer: str, tell: Tell) -> Plan:
    opened = open_source(file)
    for warning in opened.warnings:
        tell(f"warning: {warning}")
    with closing(create_renderer(renderer, tell)) as drawing:
        return plan(opened.project, Path(file.removeprefix(examples.PREFIX)).stem, drawing, rate)


def publish_file(file: str, folder: Path, rate: float, renderer: str, tell: Tell) -> str:
    """Returns a sentence on the result."""
    publish(planned := plan_of(file, rate, renderer, tell), folder)
    return f"{folder}: {summary_of(planned, rate)}"


def summary_of(planned: Plan, rate: float) -> str:
    size, wait = sum(map(len, planned.files.values())), forecast(planned.manifest, rate).preload.stall_free
    files = f"{format_size(size)} in {len(planned.files)} files"
    return f"{files}. At {format_size(rate)}/s it plays after a preload of {wait:.1f} s."


def screening_of(where: str, renderer: str, tell: Tell) -> Screening:
    """Of an address, a published folder or its manifest. Another file plays as it would be published."""
    path, source = Path(where), None
    if _HOST.match(where) and not Path(path.parts[0]).exists():
        raise ReadError(
            f"{where}: there is no such file or folder; if it is an address, write http://{where}"
        )
    if not (is_address(where) or path.is_dir() or path.name == manifest.NAME):
        planned = plan_of(where, None, renderer, tell)
        return Screening(MemorySource(planned.manifest, planned.files))
    try:
        source = (
            WebSource(where) if is_address(where) else FolderSource(path if path.is_dir() else path.parent)
        )
        return Screening(source, places.streams_folder())
    except ReadError as error:
        if source is not None:
            source.close()
        raise ReadError(f"{where}: {error}") from error


def play_unseen(where: str, report: Path | None, renderer: str, tell: Tell) -> None:
    with (
        closing(create_renderer(renderer, tell)) as drawing,
        closing(screening_of(where, renderer, tell)) as screening,
    ):
        play_headless(screening, drawing, lambda: print("playing", flush=True))
        finish(screening, report, tell)


def finish(screening: Screening, report: Path | None, tell: Tell) -> None:
    for fault in screening.faults():
        tell(fault)
    write_report(screening, report)


def write_report(screening: Screening, report: Path | None) -> None:
    if report is not None:
        with replacing(report) as scratch:
            scratch.write_text(json.dumps(screening.report(), indent=2) + "\n")
