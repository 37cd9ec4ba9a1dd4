"""The projects that open as `example:NAME`. Each is a script among the resources, or a module here."""

import importlib
from dataclasses import replace
from pathlib import Path

from tweenery.errors import ReadError
from tweenery.scene.project import Project
from tweenery_resources import FOLDER

PREFIX = "example:"
NAMES = ("arm", "pond", "title", "short", "crowd")


def build(name: str) -> Project:
    if name not in NAMES:
        raise ReadError(f"{PREFIX}{name}: there is no such example; choose from {', '.join(NAMES)}")
    if (path := FOLDER / f"{name}.tween").is_file():
        return _from_script(path)
    project: Project = importlib.import_module(f"{__name__}.{name}").build()
    return project


def _from_script(path: Path) -> Project:
    """It forgets the script's folder, which is only where the program happens to be installed."""
    from tweenery.script.reader import read  # Start-up does not need the compiler.

    project = read(path).project
    (shot,) = project.shots
    assert shot.script is not None
    return project.with_shot(0, replace(shot, script=replace(shot.script, folder="")))
