"""Projects built by code, which open as `example:NAME`."""

import importlib

from tweenery.errors import ReadError
from tweenery.scene.project import Project

PREFIX = "example:"
NAMES = ("arm",)


def build(name: str) -> Project:
    if name not in NAMES:
        raise ReadError(f"{PREFIX}{name}: there is no such example; choose from {', '.join(NAMES)}")
    project: Project = importlib.import_module(f"{__name__}.{name}").build()
    return project
