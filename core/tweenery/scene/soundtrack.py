"""The sounds of the film, or of one shot, on a single line of time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tweenery.scene.cuts import Ramp
from tweenery.scene.project import Project
from tweenery.scene.sounds import Sound


@dataclass(frozen=True)
class FadingSound(Sound):
    """A sound of a shot that has transitions. It is never stored."""

    ramps: tuple[Ramp, ...] = ()
    """In film time. Each is a factor of the amplitude."""


def film_offset(project: Project, shot_index: int) -> float:
    """What is added to a shot's time to give film time."""
    return project.film_start(shot_index) - project.shots[shot_index].start


def shot_sounds(project: Project, shot_index: int) -> tuple[Sound, ...]:
    """A shot's own and then the film's, all in shot time. They are not cut at the shot's ends."""
    offset = film_offset(project, shot_index)
    return *project.shots[shot_index].sounds, *(sound.moved(-offset) for sound in project.sounds)


def film_sounds(project: Project) -> Iterator[Sound]:
    """All in film time. A shot's come and go with its picture."""
    yield from project.sounds
    for index, shot in enumerate(project.shots):
        (rise, fall), offset = project.ramps(index), film_offset(project, index)
        begin = rise.gone if index else -math.inf
        end = fall.gone if index < len(project.shots) - 1 else math.inf
        ramps = tuple(
            Ramp(ramp.gone + offset, ramp.whole + offset) for ramp in (rise, fall) if not ramp.is_cut
        )
        for sound in shot.sounds:
            first, last = sound.span
            if first < end and begin < last:
                trim = sound.trim[0] + max(begin - first, 0), sound.trim[1] + max(last - end, 0)
                placed = replace(sound, trim=trim).moved(offset)
                yield FadingSound(**vars(placed), ramps=ramps) if ramps else placed
