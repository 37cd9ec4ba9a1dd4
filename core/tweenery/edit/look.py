"""Edits to a shot's look that are not changes of a keyable number."""

from dataclasses import replace
from typing import Any

from tweenery.evaluate.frame import Frame
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.project import Project

_PAPER = 0.8, 0.8, 0.8


def change_look(project: Project, shot_index: int, **fields: Any) -> Project:
    shot = project.shots[shot_index]
    return project.with_shot(shot_index, replace(shot, environment=replace(shot.environment, **fields)))


def lowest_point(frame: Frame) -> float:
    """The height of the shapes that show, or 0 if there are none."""
    geometry = frame.cast.geometry
    box = frame.bounds(geometry.nodes[frame.visible[geometry.rows]])
    return 0.0 if box is None else float(box[0, 1])


def add_ground(project: Project, frame: Frame) -> Project:
    """Under the shapes, unless it has been given a height before."""
    height = project.shots[frame.shot_index].environment.ground_height or lowest_point(frame)
    return change_look(project, frame.shot_index, ground=True, ground_height=height)


def product_look(project: Project, frame: Frame) -> Project:
    """Soft boxes, a pale background, a ground under the shapes, and highlights that roll off."""
    return change_look(
        project,
        frame.shot_index,
        preset=Studio.SOFT_BOXES,
        panorama=None,
        studio=1.0,
        shows_panorama=False,
        background=_PAPER,
        tone_curve=ToneCurve.NEUTRAL,
        ground=True,
        ground_height=lowest_point(frame),
    )
