"""The one way from a project to a video. The command line and File > Export Video both take it."""

import importlib.util
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, fields
from fractions import Fraction
from pathlib import Path

from tweenery.errors import RenderError
from tweenery.render import renderer as renderers
from tweenery.render.renderer import Picture
from tweenery.scene.project import Project
from tweenery.scene.soundtrack import film_sounds, shot_sounds
from tweenery.video.film import Film, Filming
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
    scheduler: str | None = None
    """The address of a Dask cluster to draw on."""

    @property
    def filming(self) -> Filming:
        return Filming(**{field.name: getattr(self, field.name) for field in fields(Filming)})


def export(
    project: Project,
    settings: ExportSettings,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[str]:
    """Draw and write the frames, and return what the user should know about the result.

    `progress` hears of every frame, and can cancel by raising. Pictures are encoded on a second
    thread while the next are drawn.
    """
    film = Film(project.as_saved(), settings.filming)
    numbers = _numbers(film, settings.frames)
    notes = []
    if is_video(settings.output) and (padded := even(film.size)) != film.size:
        notes.append("H.264 needs an even size, so {}x{} is padded to {}x{}".format(*film.size, *padded))
    soundtrack = _soundtrack(film, numbers.start, recordings := Recordings())
    if soundtrack and not is_video(settings.output):
        notes.append("pictures hold no sound, so it is left out")
    with (
        closing(recordings),
        sink_for(settings.output, film.size, film.fps, len(numbers), soundtrack) as write,
        _drawn(film, numbers, settings, notes) as pictures,
        ThreadPoolExecutor(1, "encoder") as encoder,
    ):
        waiting: deque[Future[None]] = deque()
        for done, number in enumerate(numbers):
            progress(done, len(numbers))
            waiting.append(encoder.submit(write, number, next(pictures)))
            if len(waiting) > _MOST_WAITING:
                waiting.popleft().result()
        for pending in waiting:
            pending.result()
        progress(len(numbers), len(numbers))
    if soundtrack and (excess := 20 * math.log10(max(soundtrack.mixer.loudest, 1))) > _UNHEARD_CLIPPING:
        notes.append(f"the sound is {excess:.1f} dB too loud, so its peaks are clipped")
    return notes


def _numbers(film: Film, frames: tuple[int, int] | None) -> range:
    first, last = frames or (0, film.length - 1)
    if last < first:
        raise RenderError(f"the frames {first}:{last} run backward")
    if max(-first, last, last - first) >= _MOST_FRAMES:
        raise RenderError(f"there are too many frames in or before {first}:{last}")
    return range(first, last + 1)


def _soundtrack(film: Film, first: int, recordings: Recordings) -> Soundtrack | None:
    """There is one even if these frames are silent, so that parts of a film can be joined."""
    project, shot = film.project, film.filming.shot
    mixer = Mixer(film_sounds(project) if shot is None else shot_sounds(project, shot), recordings)
    start = first / film.fps + (0 if shot is None else project.shots[shot].start)
    return Soundtrack(mixer, round(start * RATE)) if mixer.sounds else None


def _drawn(
    film: Film, numbers: Sequence[int], settings: ExportSettings, notes: list[str]
) -> AbstractContextManager[Iterator[Picture]]:
    if settings.scheduler is None:
        return _drawn_here(film, numbers, settings.renderer, notes)
    if importlib.util.find_spec("distributed") is None:
        raise RenderError("drawing on a cluster needs Dask: pip install 'tweenery[farm]'")
    from tweenery.video.farm import drawn_on_farm

    return drawn_on_farm(film, numbers, settings.renderer, settings.scheduler)


@contextmanager
def _drawn_here(
    film: Film, numbers: Sequence[int], name: str, notes: list[str]
) -> Iterator[Iterator[Picture]]:
    with closing(renderers.create_renderer(name, notes.append)) as renderer:
        if (samples := film.filming.samples) > renderer.most_samples:
            notes.append(f"this GPU takes {renderer.most_samples} samples at most, not {samples}")
        yield (film.picture(number, renderer) for number in numbers)
