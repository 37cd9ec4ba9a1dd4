"""The pictures of a film, by frame number. Export, the flipbook and a render farm all draw through this."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

from tweenery.errors import RenderError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.render.bones import figures
from tweenery.render.framing import automatic_orbit, camera_viewpoint
from tweenery.render.renderer import Picture, Renderer
from tweenery.render.view import View
from tweenery.scene.checks import LARGEST_PICTURE
from tweenery.scene.models import Camera
from tweenery.scene.project import Project, frame_count


@dataclass(frozen=True)
class Filming:
    """All that decides the pictures, besides the project. What is None is taken from that."""

    size: tuple[int, int] | None = None
    fps: Fraction | None = None
    samples: int = 4
    shadows: bool = True
    shot: int | None = None
    """Only this one, without its transitions, and with frames counted from its start."""
    camera: str | None = None


class Exposure(NamedTuple):
    frame: Frame
    view: View
    weight: float
    """What the weights of one picture lack of 1 is black."""


class Film:
    def __init__(self, project: Project, filming: Filming, evaluator: Evaluator | None = None) -> None:
        self.project, self.filming = project, filming
        self._evaluator = evaluator or Evaluator(project, filming.shot or 0)
        self.size, self.fps = filming.size or project.size, filming.fps or project.fps
        if not all(0 < side <= LARGEST_PICTURE for side in self.size):
            raise RenderError(f"a picture's sides must be from 1 to {LARGEST_PICTURE} pixels")
        shots = range(len(project.shots)) if filming.shot is None else [filming.shot]
        self.length = frame_count(sum(project.shots[shot].duration for shot in shots), self.fps)
        self._cameras = {} if filming.camera is None else _cameras_named(project, list(shots), filming.camera)
        self._automatic = cache(self._automatic_orbit)

    def picture(self, number: int, renderer: Renderer) -> Picture:
        exposures = self.exposures(number)
        if len(exposures) == 1 and exposures[0].weight == 1:
            return renderer.draw(*exposures[0][:2])
        mixed = sum(renderer.draw(frame, view) * np.float32(weight) for frame, view, weight in exposures)
        picture: Picture = np.rint(mixed).astype(np.uint8)
        picture[..., 3] = 255
        return picture

    def exposures(self, number: int) -> list[Exposure]:
        time, only = float(number / self.fps), self.filming.shot
        if only is None:
            moments = self.project.shots_at(time)
        else:
            moments = [(only, self.project.shots[only].start + time, 1.0)]
        frames = ((self._evaluator.at(time, shot), weight) for shot, time, weight in moments)
        return [Exposure(frame, self._view(frame), weight) for frame, weight in frames]

    def _automatic_orbit(self, shot: int) -> Orbit:
        return automatic_orbit(self._evaluator, shot, self.size[0] / self.size[1])

    def _view(self, frame: Frame) -> View:
        shot, filming = frame.shot_index, self.filming
        if (camera := self._cameras.get(shot, frame.camera)) is None:
            viewpoint = self._automatic(shot).viewpoint(self.size)
        else:
            viewpoint = camera_viewpoint(frame, camera, self.size)
        overlays = figures(frame, viewpoint)
        # A renderer keeps two scenes loaded, so that a dissolve does not load both for every frame.
        scene = "odd shots" if shot % 2 else ""
        return View(
            viewpoint, samples=filming.samples, shadows=filming.shadows, overlays=overlays, scene=scene
        )


def _cameras_named(project: Project, shots: list[int], name: str) -> dict[int, int]:
    """By shot, for those that have one."""
    cameras = [
        (shot, project.shots[shot].nodes[node])
        for shot in shots
        for node in project.shots[shot].nodes.carrying(Camera)
    ]
    found = {shot: node.id for shot, node in reversed(cameras) if node.name == name}
    if not found:
        names = ", ".join(dict.fromkeys(repr(node.name) for _, node in cameras))
        raise RenderError(
            f"there is no camera {name!r}; " + (f"choose from {names}" if names else "there are none")
        )
    return found
