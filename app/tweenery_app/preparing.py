"""The slow part of opening a file. It touches no widget, so it can run on another thread."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tweenery.edit.sourcing import sourced
from tweenery.errors import ReadError, RenderError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.files import SCRIPT, open_source
from tweenery.formats import registry
from tweenery.formats.reading import Opened, content_within
from tweenery.formats.text import decoded
from tweenery.render.crowds.readying import ready_crowds
from tweenery.render.panorama import panorama_of
from tweenery.scene.project import Project
from tweenery.scene.scripts import Script
from tweenery.scene.sources import Source
from tweenery_app.origin import fingerprint

_LONGEST_SCRIPT = 16 << 20
"""Bytes."""


class Prepared(NamedTuple):
    evaluator: Evaluator
    warnings: tuple[str, ...] = ()
    fingerprint: int | None = None
    """Taken before the reading, so that a change during it counts as one after it."""


def prepared(source: str | Path) -> Prepared:
    """A script with errors opens, to be mended."""
    try:
        return prepared_whole(source)
    except ReadError:
        if registry.format_of(path := Path(source)) is not SCRIPT:
            raise
    empty, script = Project.empty(), Script(script_text(path), str(path.absolute().parent))
    return Prepared(Evaluator(empty.with_shot(0, replace(empty.shots[0], script=script))))


def script_text(path: Path) -> str:
    try:
        return decoded(content_within(path, _LONGEST_SCRIPT))
    except (OSError, ReadError) as error:
        raise ReadError(f"{path}: cannot be read: {getattr(error, 'strerror', error)}") from error


def prepared_whole(source: str | Path) -> Prepared:
    found = fingerprint(Path(source))
    opened = open_source(source)
    project = sourced(opened.project, source_of(Path(source), opened)) if is_model(source) else opened.project
    for surroundings in filter(None, (shot.environment.surroundings for shot in project.shots)):
        with suppress(RenderError):  # The views say what is wrong with it.
            panorama_of(surroundings)
    return Prepared(Evaluator(ready_crowds(project)), opened.warnings, found)


def is_model(source: str | Path) -> bool:
    return registry.format_of(Path(source)) not in (None, registry.PROJECT, SCRIPT)


def source_of(path: Path, opened: Opened) -> Source:
    return Source(str(path.absolute()), warnings=opened.warnings)
