"""A `.tween` file, as a project."""

from dataclasses import replace
from pathlib import Path

from tweenery.errors import ReadErrors
from tweenery.formats.reading import Opened, content_within
from tweenery.formats.text import decoded
from tweenery.scene.project import Project
from tweenery.script.compiler import Compiler, Outcome

_MOST_BYTES = 16 << 20


def read(path: Path) -> Opened:
    outcome = run_file(path)
    if outcome.errors:
        raise ReadErrors(map(str, outcome.errors))
    return Opened(outcome.project, tuple(map(str, outcome.problems)))


def run_file(path: Path) -> Outcome:
    """With errors, its project holds only the text."""
    empty = Project.empty()
    project = empty.with_shot(0, replace(empty.shots[0], name=path.stem))
    return Compiler().run(project, 0, decoded(content_within(path, _MOST_BYTES)), path.absolute().parent)
