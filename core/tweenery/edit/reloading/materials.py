"""A revised file's materials. One that the file has not changed keeps the animator's changes."""

from dataclasses import replace

from tweenery.edit.reloading.revision import Change, Revision
from tweenery.edit.unbinding import forget, unused_among


def bring_materials(revision: Revision) -> None:
    materials = dict(revision.project.materials)
    for part in revision.later.materials:
        was = revision.was.get(part.id)
        is_changed, is_missing = was is None or was.mark != part.mark, was is None or was.id not in materials
        if is_missing and revision.brought.get(part.id) in materials:
            revision.ids[part.id] = revision.brought[part.id]
        elif is_missing:
            revision.add(part)
            revision.brought[part.id] = revision.ids[part.id]
        if is_changed or is_missing:
            new, old = revision.model.materials[part.id], materials.get(revision.ids[part.id])
            inside = new.inside_colour or (None if old is None else old.inside_colour)
            materials[revision.ids[part.id]] = replace(new, inside_colour=inside)
        if is_changed:
            revision.changes[Change.MATERIAL].append(part.name)
    revision.project = replace(revision.project, materials=materials)


def remove_materials(revision: Revision) -> None:
    """Those that nothing uses, if the file has dropped them or they had gone with a deleted node."""
    project = revision.project
    dropped = revision.filed_materials.difference(revision.ids.values())
    revived = {revision.ids[later] for later, was in revision.was.items() if revision.ids[later] != was.id}
    if gone := unused_among(project, (dropped | revived).intersection(project.materials)):
        revision.project = forget(project, revision.shot_index, gone)
