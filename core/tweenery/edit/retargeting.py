"""Putting a retargeted motion into a project."""

from dataclasses import replace

from tweenery.characters.retargeting import Retargeted
from tweenery.edit.clip_list import add_clip
from tweenery.edit.clips import play_clip
from tweenery.scene.project import Project


def add_retargeted(project: Project, shot_index: int, name: str, motion: Retargeted) -> Project:
    """As a new clip that plays, with the id `project.next_id`. The shot grows to hold it."""
    clip = project.next_id
    project = play_clip(add_clip(project, shot_index, name, motion.tracks, motion.seconds), shot_index, clip)
    shot = project.shots[shot_index]
    strip = next(strip for _, strip in shot.playing() if strip.clip == clip)
    end = min(strip.first_round(project.clips[clip])[1], strip.limits[1])
    return project.with_shot(shot_index, replace(shot, end=max(shot.end, end)))
