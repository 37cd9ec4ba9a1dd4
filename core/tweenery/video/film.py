"""The pictures of a film, by frame number. Export, the flipbook and a render farm all draw through this."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tweenery.curves.keys import SAME_TIME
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
from tweenery.scene.rates import timecode
from tweenery.video.burn_in import BURN_INS, burned_in
from tweenery.video.light import mean_light

MOST_BLUR_SAMPLES = 256
_MOST_ENLARGEMENT = 4
_LARGEST_ENLARGED = 8192
"""Pixels a side. A GPU may draw no more, and it takes a gigabyte."""


@dataclass(frozen=True)
class Filming:
    """All that decides the pictures, besides the project. What is None is taken from that."""

    size: tuple[int, int] | None = None
    fps: Fraction | None = None
    samples: int = 4
    """For each pixel. Beyond the renderer's own, the picture is drawn larger and averaged down."""
    shadows: bool = True
    shot: int | None = None
    """Only this one, without its transitions, and with frames counted from its start."""
    camera: str | None = None
    transparent: bool = False
    shutter: float = 0.0
    """Degrees, of which 360 are a whole frame. It opens at the frame's time. 0 is no motion blur."""
    blur_samples: int = 8
    """The moments that are drawn while the shutter is open."""
    burn_in: tuple[str, ...] = ()
    """Some of `BURN_INS`."""
    full_detail: bool = False
    """Whether every agent of a crowd has its whole mesh and its exact pose."""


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
        _check(filming)
        shots = range(len(project.shots)) if filming.shot is None else [filming.shot]
        self.length = frame_count(sum(project.shots[shot].duration for shot in shots), self.fps)
        self._cameras = {} if filming.camera is None else _cameras_named(project, list(shots), filming.camera)
        self._automatic = cache(self._automatic_orbit)

    def picture(self, number: int, renderer: Renderer) -> Picture:
        shots = [list(same) for _, same in groupby(self.exposures(number), lambda one: one.frame.shot_index)]
        weights = [math.fsum(exposure.weight for exposure in exposures) for exposures in shots]
        pictures = [self._exposed(exposures, renderer) for exposures in shots]
        is_plain = len(shots) == 1 and math.isclose(weights[0], 1)
        picture = pictures[0] if is_plain else dissolved(pictures, weights, self.filming.transparent)
        if not self.filming.burn_in:
            return picture
        shot = shots[-1 if weights[-1] >= weights[0] else 0][0].frame.shot
        texts = zip(BURN_INS, (shot.name, str(number), timecode(number, self.fps)), strict=True)
        wanted = [text if name in self.filming.burn_in else "" for name, text in texts]
        return burned_in(picture, wanted, self.filming.transparent)

    def opening(self, shot: int) -> tuple[Frame, View]:
        frame = self._evaluator.at(self.project.shots[shot].start, shot)
        return frame, self._view(frame, self._cameras.get(shot, frame.camera))

    def exposures(self, number: int, only: int | None = None) -> list[Exposure]:
        """Shot by shot, or of `only` one of the shots.

        Shots and cameras stay as they are when the shutter opens, so no cut is smeared.
        """
        delays, exposures = self._delays(), []
        for shot, opening, weight in self._moments(number):
            if only not in (None, shot):
                continue
            frames = [self._evaluator.at(opening + delay, shot) for delay in delays]
            camera = self._cameras.get(shot, frames[0].camera)
            exposures += [
                Exposure(frame, self._view(frame, camera), weight / len(frames)) for frame in frames
            ]
        return exposures

    def _moments(self, number: int) -> list[tuple[int, float, float]]:
        time, only = float(number / self.fps), self.filming.shot
        if only is None:
            return self.project.shots_at(time)
        return [(only, self.project.shots[only].start + time, 1.0)]

    def _automatic_orbit(self, shot: int) -> Orbit:
        return automatic_orbit(self._evaluator, shot, self.size[0] / self.size[1])

    def enlargement(self, renderer: Renderer) -> int:
        """How many times as wide a picture is drawn, for the samples that the renderer lacks."""
        wanted = math.ceil(math.sqrt(min(self.filming.samples, 2**16) / renderer.most_samples))
        return max(min(wanted, _MOST_ENLARGEMENT, _LARGEST_ENLARGED // max(self.size)), 1)

    def _delays(self) -> list[float]:
        """Seconds after the frame's time. None is so late that a key on the next frame would count."""
        count = self.filming.blur_samples if self.filming.shutter else 1
        open_for = min(self.filming.shutter / 360 / self.fps, 1 / self.fps - 2 * SAME_TIME)
        return [open_for * index / count for index in range(count)]

    def _exposed(self, exposures: list[Exposure], renderer: Renderer) -> Picture:
        if (scale := self.enlargement(renderer)) == len(exposures) == 1:
            return renderer.draw(*exposures[0][:2])
        drawn = (renderer.draw(frame, replace(view, pixel_ratio=scale)) for frame, view, _ in exposures)
        return mean_light(drawn, self.size, self.filming.transparent)

    def _view(self, frame: Frame, camera: int | None) -> View:
        shot, filming = frame.shot_index, self.filming
        if camera is None:
            viewpoint = self._automatic(shot).viewpoint(self.size)
        else:
            viewpoint = camera_viewpoint(frame, camera, self.size)
        overlays = figures(frame, viewpoint)
        # A renderer keeps two scenes loaded, so that a dissolve does not load both for every frame.
        scene = "odd shots" if shot % 2 else ""
        return View(
            viewpoint,
            samples=filming.samples,
            shadows=filming.shadows,
            transparent=filming.transparent,
            overlays=overlays,
            full_detail=filming.full_detail,
            scene=scene,
        )


def _check(filming: Filming) -> None:
    if not 0 <= filming.shutter <= 360:
        raise RenderError(f"a shutter angle must be from 0 to 360 degrees, not {filming.shutter:g}")
    if not 1 <= filming.blur_samples <= MOST_BLUR_SAMPLES:
        raise RenderError(
            f"motion blur takes from 1 to {MOST_BLUR_SAMPLES} samples, not {filming.blur_samples}"
        )
    if unknown := [name for name in filming.burn_in if name not in BURN_INS]:
        raise RenderError(f"{unknown[0]!r} cannot be burned in; choose from {', '.join(BURN_INS)}")


def dissolved(pictures: list[Picture], weights: list[float], transparent: bool) -> Picture:
    """Like a fade, it mixes colours as they are shown. The black that the weights lack is opaque."""
    colours = np.zeros(pictures[0].shape, np.float32)
    cover = np.full((*colours.shape[:2], 1) if transparent else 1, 1 - sum(weights), np.float32)
    for picture, weight in zip(pictures, weights, strict=True):
        share = picture[..., 3:] * np.float32(weight / 255) if transparent else np.float32(weight)
        colours += picture * share
        cover += share
    colours /= np.maximum(cover, 1e-4)
    colours[..., 3:] = 255 * cover
    mixed: Picture = np.rint(colours.clip(0, 255)).astype(np.uint8)
    return mixed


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
