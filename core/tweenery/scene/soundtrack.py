"""The sounds of the film, or of one shot, on a single line of time."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tweenery.scene.project import Project
from tweenery.scene.sounds import Sound


def film_offset(project: Project, shot_index: int) -> float:
    """What is added to a shot's time to give film time."""
    return sum(shot.duration for shot in project.shots[:shot_index]) - project.shots[shot_index].start


def shot_sounds(project: Project, shot_index: int) -> tuple[Sound, ...]:
    """A shot's own and then the film's, all in shot time. They are not cut at the shot's ends."""
    offset = film_offset(project, shot_index)
    return *project.shots[shot_index].sounds, *(sound.moved(-offset) for sound in project.sounds)


def film_sounds(project: Project) -> Iterator[Sound]:
    """All in film time. A shot's are cut where another shot takes over."""
    yield from project.sounds
    for index, shot in enumerate(project.shots):
        begin = shot.start if index else -math.inf
        end = shot.end if index < len(project.shots) - 1 else math.inf
        for sound in shot.sounds:
            first, last = sound.span
            if first < end and begin < last:
                trim = sound.trim[0] + max(begin - first, 0), sound.trim[1] + max(last - end, 0)
                yield replace(sound, trim=trim).moved(film_offset(project, index))
