"""The project's library of poses, and a shot's named selections. Both are listed in the order made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.scene.poses import NamedSelection, Pose
from tweenery.scene.project import Project

Entry = TypeVar("Entry", Pose, NamedSelection)


def save_pose(project: Project, pose: Pose, index: int | None = None) -> Project:
    """At the end, or in place of another."""
    return replace(project, poses=_with_entry(project.poses, pose, index))


def rename_pose(project: Project, index: int, name: str) -> Project:
    return save_pose(project, replace(project.poses[index], name=name), index)


def delete_pose(project: Project, index: int) -> Project:
    return replace(project, poses=(*project.poses[:index], *project.poses[index + 1 :]))


def save_selection(
    project: Project, shot_index: int, name: str, nodes: Sequence[int], index: int | None = None
) -> Project:
    """At the end, or in place of another."""
    if not nodes:
        raise EditError("Nothing is selected, so there is no selection to keep.")
    shot = project.shots[shot_index]
    selections = _with_entry(shot.selections, NamedSelection(name, tuple(nodes)), index)
    return project.with_shot(shot_index, replace(shot, selections=selections))


def rename_selection(project: Project, shot_index: int, index: int, name: str) -> Project:
    return save_selection(project, shot_index, name, project.shots[shot_index].selections[index].nodes, index)


def delete_selection(project: Project, shot_index: int, index: int) -> Project:
    shot = project.shots[shot_index]
    selections = (*shot.selections[:index], *shot.selections[index + 1 :])
    return project.with_shot(shot_index, replace(shot, selections=selections))


def _with_entry(entries: tuple[Entry, ...], entry: Entry, index: int | None) -> tuple[Entry, ...]:
    """Under a name that no other has."""
    if not entry.name.strip():
        raise EditError("The name cannot be empty.")
    listed, place = list(entries), len(entries) if index is None else index
    others = [other.name for number, other in enumerate(listed) if number != place]
    listed[place : place + 1] = [replace(entry, name=unused_name(entry.name.strip(), others))]
    return tuple(listed)
