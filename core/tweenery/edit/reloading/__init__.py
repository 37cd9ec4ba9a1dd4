"""Bringing a revised file into a project that has an earlier reading of it.

What the file has changed since then comes in. All else stays as the animator left it, under the same
ids, and so keys, strips, masks and constraints need no mending.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from tweenery.edit.reloading.clips import bring_clips
from tweenery.edit.reloading.materials import bring_materials, remove_materials
from tweenery.edit.reloading.nodes import bring_nodes, remove_nodes
from tweenery.edit.reloading.revision import Change, Revision
from tweenery.scene.project import Project
from tweenery.scene.sources import Part, Source

__all__ = ["Change", "Reloaded", "reload_model"]


class Reloaded(NamedTuple):
    project: Project
    changes: Mapping[Change, list[str]]
    """Names, in the order of `Change`."""


def reload_model(project: Project, shot_index: int, number: int, model: Project) -> Reloaded:
    """`number` is which of the shot's sources it is, and `model` is what `sourced` made of the file.

    The other shots that share the model's clips or materials get the revision too.
    """
    meant = project.shots[shot_index].sources[number]
    places = [(shot_index, meant)] + [
        (index, source)
        for index, shot in enumerate(project.shots)
        for source in shot.sources
        if index != shot_index and source.path == meant.path and _shares(source, meant)
    ]
    changes, done = dict[Change, list[str]](), list[Revision]()
    for index, source in places:
        done.append(revision := Revision(project, index, source, model, done))
        project = _revised(revision)
        for change, names in revision.changes.items():
            known = changes.get(change, [])
            changes[change] = known + [name for name in names if name not in known]
    return Reloaded(project, {change: names for change, names in changes.items() if names})


def _revised(revision: Revision) -> Project:
    sources = revision.shot.sources
    bring_materials(revision)
    bring_nodes(revision)
    bring_clips(revision)
    later = revision.later.renumbered(revision.ids)
    sources = tuple(later if source is revision.earlier else source for source in sources)
    revision.project = revision.project.with_shot(
        revision.shot_index, replace(revision.shot, sources=sources)
    )
    remove_nodes(revision)
    remove_materials(revision)
    return revision.project


def _shares(source: Source, other: Source) -> bool:
    """Its clips; or its materials, if it came in at the same size and the same way up."""
    is_alike = (source.scale, source.up) == (other.scale, other.up)
    return bool(
        _ids(source.clips) & _ids(other.clips)
        or (is_alike and _ids(source.materials) & _ids(other.materials))
    )


def _ids(parts: Iterable[Part]) -> set[int]:
    return {part.id for part in parts if part.id >= 0}
