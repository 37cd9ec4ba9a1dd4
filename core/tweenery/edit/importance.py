"""Marking a stream's assets as essential or expendable."""

from collections.abc import Iterable, Mapping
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


def with_copied_marks(project: Project, source: Project, ids: Mapping[int, int]) -> Project:
    """With `source`'s marks on the copies that `ids` names. An image's goes by its content."""
    new_ids = {str(old): new for old, new in ids.items()} if source.importance else {}
    copied = {}
    for key, mark in source.importance.items():
        kind, _, identity = key.partition(" ")
        if kind == "image":
            copied[key] = mark
        elif identity in new_ids:
            copied[f"{kind} {new_ids[identity]}"] = mark
    return replace(project, importance={**copied, **project.importance}) if copied else project
