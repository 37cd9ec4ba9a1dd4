"""Edits to a shot's look that are not changes of a keyable number."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from tweenery.evaluate.action import action_times
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.scene.look import Studio, ToneCurve
from tweenery.scene.project import Project

_PAPER = 0.8, 0.8, 0.8
_NODES_PER_SHAPE, _VERTICES_PER_NODE = 20, 50
"""What measuring shapes costs, beside posing nodes."""


def change_look(project: Project, shot_index: int, **fields: Any) -> Project:
    shot = project.shots[shot_index]
    return project.with_shot(shot_index, replace(shot, environment=replace(shot.environment, **fields)))


def lowest_point(frame: Frame) -> float:
    """The height of the shapes that show, or 0 if there are none."""
    return _lowest([frame])


def _lowest_in_shot(frame: Frame) -> float:
    """The same over the frame's whole shot, so that what is in the air now has somewhere to land."""
    geometry, index = frame.cast.geometry, frame.shot_index
    vertices = sum(len(surface.positions) for surface in geometry.surfaces)
    work = len(geometry) * _NODES_PER_SHAPE + vertices // _VERTICES_PER_NODE
    others = Evaluator(frame.project, index).over(action_times(frame.project, index, work))
    return _lowest(chain([frame], others))


def _lowest(frames: Iterable[Frame]) -> float:
    boxes = (
        frame.bounds(frame.cast.geometry.nodes[frame.visible[frame.cast.geometry.rows]]) for frame in frames
    )
    return min((float(box[0, 1]) for box in boxes if box is not None), default=0.0)


def add_ground(project: Project, frame: Frame) -> Project:
    """Under the shapes, unless it has been given a height before."""
    height = project.shots[frame.shot_index].environment.ground_height or _lowest_in_shot(frame)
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
        ground_height=_lowest_in_shot(frame),
    )
