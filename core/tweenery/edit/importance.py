"""Marking a stream's assets as essential or expendable."""

from collections.abc import Iterable
from dataclasses import replace

from tweenery.scene.importance import Importance
from tweenery.scene.project import Project


def mark_assets(project: Project, keys: Iterable[str], importance: Importance | None) -> Project:
    """None takes the mark off."""
    marks = dict(project.importance)
    for key in keys:
        marks.pop(key, None)
        marks |= {} if importance is None else {key: importance}
    return replace(project, importance=marks)
