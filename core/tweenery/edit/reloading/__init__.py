"""Bringing a revised file into a project that has an earlier reading of it.

What the file has changed since then comes in. All else stays as the animator left it, under the same
ids, and so keys, strips, masks and constraints need no mending.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from tweenery.edit.reloading.clips import bring_clips
from tweenery.edit.reloading.materials import bring_materials, remove_materials
from tweenery.edit.reloading.nodes import bring_nodes, remove_nodes
from tweenery.edit.reloading.revision import Change, Revision
from tweenery.scene.project import Project
from tweenery.values import with_item

__all__ = ["Change", "Reloaded", "reload_model"]


class Reloaded(NamedTuple):
    project: Project
    changes: Mapping[Change, list[str]]
    """Names, in the order of `Change`."""


def reload_model(project: Project, shot_index: int, number: int, model: Project) -> Reloaded:
    """`number` is which of the shot's sources it is, and `model` is what `sourced` made of the file."""
    revision = Revision(project, shot_index, project.shots[shot_index].sources[number], model)
    bring_materials(revision)
    bring_nodes(revision)
    bring_clips(revision)
    sources = with_item(project.shots[shot_index].sources, number, revision.later.renumbered(revision.ids))
    revision.project = revision.project.with_shot(shot_index, replace(revision.shot, sources=sources))
    remove_nodes(revision)
    remove_materials(revision)
    return Reloaded(revision.project, {change: names for change, names in revision.changes.items() if names})
