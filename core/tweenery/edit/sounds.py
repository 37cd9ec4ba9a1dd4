"""Placing sounds. One is found by its id, in the shot or across the film; times are the shot's."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from tweenery.edit.tree import unused_name
from tweenery.errors import EditError
from tweenery.scene.project import Project, frame_count
from tweenery.scene.sounds import Audio, Sound
from tweenery.scene.soundtrack import film_offset, shot_sounds


def add_sound(project: Project, shot_index: int, audio: Audio, time: float) -> Project:
    """It is named after its file."""
    return add_copy(project, shot_index, Sound(0, PurePath(audio.name).stem, audio, time))


def add_copy(project: Project, shot_index: int, sound: Sound) -> Project:
    """To the shot, under the project's next id and a free name."""
    shot, names = project.shots[shot_index], {other.name for other in shot_sounds(project, shot_index)}
    copy = replace(sound, id=project.next_id, name=unused_name(sound.name, names))
    project = project.with_shot(shot_index, replace(shot, sounds=(*shot.sounds, copy)))
    return replace(project, next_id=copy.id + 1)


def duplicate_sound(project: Project, shot_index: int, identity: int) -> Project:
    """The copy begins where the sound ends."""
    sound = _seen(project, shot_index, identity)
    copied = add_copy(project, shot_index, sound.moved(sound.span[1] - sound.span[0]))
    return set_across_film(copied, shot_index, project.next_id, is_across_film(project, identity))


def repeat_sound(project: Project, shot_index: int, identity: int, time: float) -> Project:
    """Add a copy that is heard from `time` on."""
    return move_sound(duplicate_sound(project, shot_index, identity), shot_index, project.next_id, time)


def remove_sound(project: Project, shot_index: int, identity: int) -> Project:
    return _replaced(project, shot_index, identity)


def change_sound(project: Project, shot_index: int, identity: int, **fields: Any) -> Project:
    sound = replace(_stored(project, shot_index, identity), **fields)
    if "name" in fields and not sound.name.strip():
        raise EditError("The name cannot be empty.")
    return _replaced(project, shot_index, identity, sound)


def move_sound(project: Project, shot_index: int, identity: int, time: float) -> Project:
    """So that it is heard from `time` on."""
    seconds = time - _seen(project, shot_index, identity).span[0]
    return _replaced(project, shot_index, identity, _stored(project, shot_index, identity).moved(seconds))


def trim_sound(project: Project, shot_index: int, identity: int, side: int, seconds: float) -> Project:
    """Leave out `seconds` at the recording's beginning (0) or end (1), but keep at least a frame of it."""
    sound = _stored(project, shot_index, identity)
    most = sound.audio.duration - sound.trim[1 - side] - float(1 / project.fps)
    seconds = max(min(seconds, most), 0.0)
    trim = (sound.trim[0], seconds) if side else (seconds, sound.trim[1])
    return change_sound(project, shot_index, identity, trim=trim)


def is_across_film(project: Project, identity: int) -> bool:
    return any(sound.id == identity for sound in project.sounds)


def set_across_film(project: Project, shot_index: int, identity: int, across: bool) -> Project:
    """Hand a sound from the shot to the film, or back. In this shot it is heard when it was."""
    if across == is_across_film(project, identity):
        return project
    sound, project = _seen(project, shot_index, identity), remove_sound(project, shot_index, identity)
    if across:
        return replace(project, sounds=(*project.sounds, sound.moved(film_offset(project, shot_index))))
    shot = project.shots[shot_index]
    return project.with_shot(shot_index, replace(shot, sounds=(*shot.sounds, sound)))


def end_shot_with(project: Project, shot_index: int, identity: int) -> Project:
    """Make the shot's last frame the one in which the sound ends."""
    shot, sound = project.shots[shot_index], _seen(project, shot_index, identity)
    if sound.span[1] <= shot.start:
        raise EditError(f"{sound.name!r} is over before the shot begins.")
    frames = frame_count(sound.span[1] - shot.start, project.fps)
    return project.with_shot(shot_index, replace(shot, end=shot.start + float(frames / project.fps)))


def _stored(project: Project, shot_index: int, identity: int) -> Sound:
    return _among((*project.shots[shot_index].sounds, *project.sounds), identity)


def _seen(project: Project, shot_index: int, identity: int) -> Sound:
    """In shot time."""
    return _among(shot_sounds(project, shot_index), identity)


def _among(sounds: tuple[Sound, ...], identity: int) -> Sound:
    if (found := next((sound for sound in sounds if sound.id == identity), None)) is None:
        raise EditError("The sound is no longer there.")
    return found


def _replaced(project: Project, shot_index: int, identity: int, *new: Sound) -> Project:
    def swapped(sounds: tuple[Sound, ...]) -> tuple[Sound, ...]:
        return tuple(kept for sound in sounds for kept in (new if sound.id == identity else [sound]))

    if is_across_film(project, identity):
        return replace(project, sounds=swapped(project.sounds))
    shot = project.shots[shot_index]
    return project.with_shot(shot_index, replace(shot, sounds=swapped(shot.sounds)))
