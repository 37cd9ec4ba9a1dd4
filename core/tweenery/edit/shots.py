"""Adding, copying, ordering and deleting shots. A new shot has the id `project.next_id`."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import count

from tweenery.edit.clips import changed_strips
from tweenery.edit.importance import with_copied_marks
from tweenery.edit.library import save_pose
from tweenery.edit.renumbering import ids_in, renumbered_shot
from tweenery.edit.tree import unused_name
from tweenery.edit.unbinding import materials_of
from tweenery.errors import EditError
from tweenery.scene.animation import Clip, Layer, Strip
from tweenery.scene.cuts import CUT, Transition
from tweenery.scene.project import OWN_CLIP_NAME, Project, Shot, frame_count


def add_shot(project: Project, place: int) -> Project:
    """An empty one, in the surroundings of the shot before it."""
    identity, clip = project.next_id, project.next_id + 1
    shot = Shot(
        identity,
        _free_name(project, f"Shot {len(project.shots) + 1}"),
        own_clip=clip,
        active_clip=clip,
        layers=(Layer(clip + 1, OWN_CLIP_NAME, (Strip(clip),)),),
        end=float(frame_count(Shot.end, project.fps) / project.fps),
        environment=replace(project.shots[max(place - 1, 0)].environment, reference=None),
    )
    clips = {**project.clips, clip: Clip(OWN_CLIP_NAME, family=clip, grows=True)}
    return _inserted(replace(project, clips=clips, next_id=clip + 2), place, shot)


def duplicate_shot(project: Project, index: int) -> Project:
    """The copy follows it, and shares its materials and listed clips.

    Its keys are its own, and so are the materials that its script writes.
    """
    shot = project.as_saved().shots[index]
    scripted = {made.id for made in shot.script.made.values()} if shot.script else set()
    clips = [clip for clip in clips_of(project, shot) if project.clips[clip].grows]
    if shot.active_clip not in clips:
        shot = replace(shot, active_clip=shot.own_clip)
    return _with_copies(project, index + 1, project, [shot], clips, scripted.intersection(project.materials))


def import_shots(project: Project, place: int, source: Project) -> Project:
    """All of another project's, with the sounds that run across them and the poses that the library lacks."""
    merged = _with_copies(project, place, source, source.as_saved().shots, source.clips, source.materials)
    for pose in source.poses:
        merged = merged if pose in project.poses else save_pose(merged, pose)
    begin = project.film_start(place)
    sounds = [replace(sound.moved(begin), id=new) for new, sound in enumerate(source.sounds, merged.next_id)]
    ids = {old.id: new.id for old, new in zip(source.sounds, sounds, strict=True)}
    merged = with_copied_marks(merged, source, ids)
    return replace(merged, sounds=(*merged.sounds, *sounds), next_id=merged.next_id + len(sounds))


def delete_shot(project: Project, index: int) -> Project:
    if len(project.shots) == 1:
        raise EditError("A project needs at least one shot.")
    return with_only(project, [shot for place, shot in enumerate(project.shots) if place != index])


def only_shot(project: Project, index: int) -> Project:
    """A film of one shot, without its transitions. The sounds across the film stay in step with it."""
    if not 0 <= index < len(project.shots):
        raise EditError(f"there is no shot {index}: the shots are 0 to {len(project.shots) - 1}")
    sounds = tuple(sound.moved(-project.film_start(index)) for sound in project.sounds)
    return replace(
        with_only(project, [replace(project.shots[index], transition=CUT)]), sounds=sounds, ending=CUT
    )


def with_only(project: Project, shots: Collection[Shot]) -> Project:
    """Without the other shots, and the clips and materials that only those used."""
    kept = {shot.id for shot in shots}
    others = [shot for shot in project.shots if shot.id not in kept]
    if not others:
        return replace(project, shots=tuple(shots))
    freed = _assets(project, others) - _assets(project, shots)
    return replace(
        project,
        shots=tuple(shots),
        clips={identity: clip for identity, clip in project.clips.items() if identity not in freed},
        materials={identity: entry for identity, entry in project.materials.items() if identity not in freed},
    )


def move_shot(project: Project, index: int, place: int) -> Project:
    """So that its index is `place`. It takes along the transition into it."""
    shots = list(project.shots)
    shots.insert(place, shots.pop(index))
    return replace(project, shots=tuple(shots))


def order_shots(project: Project, identities: Sequence[int]) -> Project:
    """Move them all, into the order of their ids in `identities`."""
    shots = {shot.id: shot for shot in project.shots}
    if sorted(identities) != sorted(shots):
        raise EditError("Shots have been added or deleted since this order was chosen.")
    return replace(project, shots=tuple(shots[identity] for identity in identities))


def rename_shot(project: Project, index: int, name: str) -> Project:
    if not name.strip():
        raise EditError("The name cannot be empty.")
    return project.with_shot(index, replace(project.shots[index], name=name.strip()))


def set_transition(project: Project, index: int, transition: Transition) -> Project:
    """Into a shot; with the index after the last, out of the film."""
    if index == len(project.shots):
        return replace(project, ending=transition)
    return project.with_shot(index, replace(project.shots[index], transition=transition))


def clips_of(project: Project, shot: Shot) -> list[int]:
    """Those that play in a shot, or can be chosen to."""
    families = {project.clips[strip.clip].family for strip in shot.strips()}
    return [identity for identity, clip in project.clips.items() if clip.family in families]


def shared_clips(project: Project, index: int) -> list[int]:
    """Those of a shot that another has too."""
    others = (shot for place, shot in enumerate(project.shots) if place != index)
    theirs = {clip for shot in others for clip in clips_of(project, shot)}
    return [clip for clip in clips_of(project, project.shots[index]) if clip in theirs]


def unshare_clips(project: Project, index: int, clips: Collection[int] | None = None) -> Project:
    """Give a shot copies of the clips that it shares; with `clips`, only of their families."""
    families = {project.clips[clip].family for clip in (project.clips if clips is None else clips)}
    if not (
        shared := [clip for clip in shared_clips(project, index) if project.clips[clip].family in families]
    ):
        return project
    copies, shot = dict(zip(sorted(shared), count(project.next_id))), project.shots[index]
    heads = {project.clips[old].family: new for old, new in reversed(copies.items())}
    ids = {same: same for same in (*project.clips, *project.materials, *shot.nodes.hierarchy.rows)} | copies
    shot = replace(
        changed_strips(shot, lambda strip: replace(strip, clip=ids[strip.clip])),
        active_clip=ids[shot.active_clip],
        sources=tuple(source.renumbered(ids) for source in shot.sources),
    )
    added = {
        new: replace(project.clips[old], family=heads[project.clips[old].family])
        for old, new in copies.items()
    }
    return replace(
        with_copied_marks(project, project, copies).with_shot(index, shot),
        clips={**project.clips, **added},
        next_id=project.next_id + len(copies),
    )


def content_of(project: Project, shot: Shot) -> tuple[object, ...]:
    """A shot with its clips and materials. It is equal in two versions unless an edit reached that shot."""
    clips = [project.clips[clip] for clip in clips_of(project, shot)]
    return shot, clips, [project.materials[material] for material in sorted(materials_of(shot.nodes.models))]


def changed_shots(before: Project, after: Project) -> list[int]:
    """The indices in `after` of the new shots; if there are none, of those that differ."""
    earlier = {shot.id: shot for shot in before.shots}
    return [index for index, shot in enumerate(after.shots) if shot.id not in earlier] or [
        index
        for index, shot in enumerate(after.shots)
        if content_of(before, earlier[shot.id]) != content_of(after, shot)
    ]


def _assets(project: Project, shots: Iterable[Shot]) -> set[int]:
    return {asset for shot in shots for asset in (*clips_of(project, shot), *materials_of(shot.nodes.models))}


def _free_name(project: Project, name: str) -> str:
    return unused_name(name, [shot.name for shot in project.shots])


def _inserted(project: Project, place: int, shot: Shot) -> Project:
    return replace(project, shots=(*project.shots[:place], shot, *project.shots[place:]))


def _with_copies(
    project: Project,
    place: int,
    source: Project,
    shots: Collection[Shot],
    clips: Collection[int],
    materials: Collection[int],
) -> Project:
    """With copies of some shots, clips and materials. If `source` is `project`, the rest are shared."""
    families = (source.clips[clip].family for clip in clips)
    copied = {*(part for shot in shots for part in ids_in(shot)), *clips, *families, *materials}
    in_order = dict.fromkeys([*(shot.id for shot in shots), *sorted(copied)])
    ids = {asset: asset for asset in (*source.clips, *source.materials) if source is project}
    ids |= zip(in_order, count(project.next_id))
    new_clips = {ids[old]: replace(source.clips[old], family=ids[source.clips[old].family]) for old in clips}
    project = replace(
        project,
        clips={**project.clips, **new_clips},
        materials={**project.materials, **{ids[old]: source.materials[old] for old in sorted(materials)}},
        next_id=project.next_id + len(in_order),
    )
    for index, shot in enumerate(shots, place):
        project = _inserted(
            project, index, replace(renumbered_shot(shot, ids), name=_free_name(project, shot.name))
        )
    return with_copied_marks(project, source, ids)
