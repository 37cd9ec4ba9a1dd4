"""The one way from a project to a video. The command line and File > Export Video both take it."""

import math
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

from tweenery.errors import RenderError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.render import renderer as renderers
from tweenery.render.bones import figures
from tweenery.render.framing import automatic_orbit, camera_viewpoint
from tweenery.render.view import View
from tweenery.scene.checks import LARGEST_PICTURE
from tweenery.scene.models import Camera
from tweenery.scene.project import Project, frame_count
from tweenery.scene.soundtrack import film_sounds, shot_sounds
from tweenery.video.mixer import Mixer
from tweenery.video.recordings import RATE, Recordings
from tweenery.video.sinks import even, is_video, sink_for
from tweenery.video.sound_stream import Soundtrack

_MOST_WAITING = 4
"""Pictures that may wait for the encoder, which bounds memory however long the film."""
_MOST_FRAMES = 2**31 - 1
_UNHEARD_CLIPPING = 1.0
"""Decibels. A loud recording overshoots by some tenths just by being decoded."""


@dataclass(frozen=True)
class ExportSettings:
    """What is None is taken from the project."""

    output: Path
    size: tuple[int, int] | None = None
    fps: Fraction | None = None
    frames: tuple[int, int] | None = None
    """The first and the last, counted from the start of the film, or of `shot` if that is given."""
    samples: int = 4
    shadows: bool = True
    shot: int | None = None
    camera: str | None = None
    renderer: str = renderers.NAMES[0]


def export(
    project: Project,
    settings: ExportSettings,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[str]:
    """Draw and write the frames, and return what the user should know about the result.

    `progress` hears of every frame, and can cancel by raising. Pictures are encoded on a second
    thread while the next are drawn.
    """
    film = _Film(project.as_saved(), settings)
    notes = []
    if is_video(settings.output) and (padded := even(film.size)) != film.size:
        notes.append("H.264 needs an even size, so {}x{} is padded to {}x{}".format(*film.size, *padded))
    soundtrack = film.soundtrack(recordings := Recordings())
    if soundtrack and not is_video(settings.output):
        notes.append("pictures hold no sound, so it is left out")
    with (
        closing(recordings),
        sink_for(settings.output, film.size, film.fps, len(film.numbers), soundtrack) as write,
        closing(renderers.create_renderer(settings.renderer)) as renderer,
        ThreadPoolExecutor(1, "encoder") as encoder,
    ):
        if settings.samples > renderer.most_samples:
            notes.append(f"this GPU takes {renderer.most_samples} samples at most, not {settings.samples}")
        waiting: deque[Future[None]] = deque()
        for done, number in enumerate(film.numbers):
            progress(done, len(film.numbers))
            waiting.append(encoder.submit(write, number, renderer.draw(*film.at(number))))
            if len(waiting) > _MOST_WAITING:
                waiting.popleft().result()
        for pending in waiting:
            pending.result()
        progress(len(film.numbers), len(film.numbers))
    if soundtrack and (excess := 20 * math.log10(max(soundtrack.mixer.loudest, 1))) > _UNHEARD_CLIPPING:
        notes.append(f"the sound is {excess:.1f} dB too loud, so its peaks are clipped")
    return notes


class _Film:
    """The frames that the settings ask for."""

    def __init__(self, project: Project, settings: ExportSettings) -> None:
        self._settings = settings
        self._evaluator = Evaluator(project, settings.shot or 0)
        self.size, self.fps = settings.size or project.size, settings.fps or project.fps
        if not all(0 < side <= LARGEST_PICTURE for side in self.size):
            raise RenderError(f"a picture's sides must be from 1 to {LARGEST_PICTURE} pixels")
        shots = range(len(project.shots)) if settings.shot is None else [settings.shot]
        duration = sum(project.shots[shot].duration for shot in shots)
        first, last = settings.frames or (0, frame_count(duration, self.fps) - 1)
        if last < first:
            raise RenderError(f"the frames {first}:{last} run backward")
        if max(-first, last, last - first) >= _MOST_FRAMES:
            raise RenderError(f"there are too many frames in or before {first}:{last}")
        self.numbers = range(first, last + 1)
        self._cameras = {shot: project.shots[shot].camera for shot in shots}
        if settings.camera is not None:
            self._cameras |= _cameras_named(project, list(shots), settings.camera)
        self._automatic = cache(
            lambda shot: automatic_orbit(self._evaluator, shot, self.size[0] / self.size[1])
        )

    def soundtrack(self, recordings: Recordings) -> Soundtrack | None:
        """There is one even if these frames are silent, so that parts of a film can be joined."""
        project, shot = self._evaluator.project, self._settings.shot
        mixer = Mixer(film_sounds(project) if shot is None else shot_sounds(project, shot), recordings)
        start = self.numbers.start / self.fps + (0 if shot is None else project.shots[shot].start)
        return Soundtrack(mixer, round(start * RATE)) if mixer.sounds else None

    def at(self, number: int) -> tuple[Frame, View]:
        project, shot, time = self._evaluator.project, self._settings.shot, float(number / self.fps)
        if shot is None:
            ((shot, time, _),) = project.shots_at(time)
        else:
            time += project.shots[shot].start
        frame, camera = self._evaluator.at(time, shot), self._cameras[shot]
        viewpoint = (
            self._automatic(shot).viewpoint(self.size)
            if camera is None
            else camera_viewpoint(frame, camera, self.size)
        )
        return frame, View(
            viewpoint,
            samples=self._settings.samples,
            shadows=self._settings.shadows,
            overlays=figures(frame, viewpoint),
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
