"""The one way from a project to a video. The command line and File > Export Video both take it."""

import importlib.util
import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from pathlib import Path

from tweenery.errors import RenderError, WriteError
from tweenery.render import renderer as renderers
from tweenery.render.renderer import Picture
from tweenery.scene.project import Project
from tweenery.scene.soundtrack import film_sounds, shot_sounds
from tweenery.video.film import Film, Filming
from tweenery.video.gif import GIF_RATE, gif_sink
from tweenery.video.mixer import Mixer
from tweenery.video.presets import GIF, preset_for
from tweenery.video.recordings import RATE, Recordings
from tweenery.video.sequence import PictureSequence, is_numbered, still_sink
from tweenery.video.sinks import Sink, video_sink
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
    format: str | None = None
    """One of `PRESETS`. None goes by the output's ending."""
    transparent: bool = Filming.transparent
    shutter: float = Filming.shutter
    blur_samples: int = Filming.blur_samples
    burn_in: tuple[str, ...] = Filming.burn_in
    full_detail: bool = Filming.full_detail
    scheduler: str | None = None
    """The address of a Dask cluster to draw on."""

    @property
    def filming(self) -> Filming:
        return Filming(**{field.name: getattr(self, field.name) for field in fields(Filming)})


def export(
    project: Project,
    settings: ExportSettings,
    progress: Callable[[int, int], None] = lambda done, total: None,
    watch: Callable[[Picture], None] = lambda picture: None,
) -> list[str]:
    """Draw and write the frames, and return what the user should know about the result.

    `progress` hears of every frame, and can cancel by raising; `watch` sees each. Pictures are
    encoded on a second thread while the next are drawn.
    """
    film = Film(project.as_saved().without_references(), settings.filming)
    whole = _numbers(film, settings.frames)
    notes: list[str] = []
    soundtrack = _soundtrack(film, whole.start, recordings := Recordings())
    with closing(recordings), ExitStack() as stack:
        renderer = None
        if settings.scheduler is None:
            renderer = renderers.create_renderer(settings.renderer, notes.append)
            stack.callback(renderer.close)
            settings = replace(settings, renderer=renderer.name)  # For the stamp of numbered pictures.
        sink, numbers = _sink(film, settings, whole, soundtrack, notes)
        write = stack.enter_context(sink)
        pictures = (
            stack.enter_context(_drawn_on_farm(film, numbers, settings, notes))
            if renderer is None
            else _drawn_here(film, numbers, renderer, notes)
        )
        encoder = stack.enter_context(ThreadPoolExecutor(1, "encoder"))
        waiting: deque[Future[None]] = deque()
        for done, number in enumerate(numbers, len(whole) - len(numbers)):
            progress(done, len(whole))
            watch(picture := next(pictures))
            waiting.append(encoder.submit(_write_after, list(waiting)[-1:], write, number, picture))
            if len(waiting) > _MOST_WAITING:
                waiting.popleft().result()
        for pending in waiting:
            pending.result()
        progress(len(whole), len(whole))
    if soundtrack and (excess := 20 * math.log10(max(soundtrack.mixer.loudest, 1))) > _UNHEARD_CLIPPING:
        notes.append(f"the sound is {excess:.1f} dB too loud, so its peaks are clipped")
    return notes


def _write_after(earlier: "list[Future[None]]", write: Sink, number: int, picture: Picture) -> None:
    """Unless the write before it failed: FFmpeg crashes if it is given more after that."""
    for pending in earlier:
        pending.result()
    write(number, picture)


def _numbers(film: Film, frames: tuple[int, int] | None) -> range:
    first, last = frames or (0, film.length - 1)
    if last < first:
        raise RenderError(f"the frames {first}:{last} run backward")
    if max(-first, last, last - first) >= _MOST_FRAMES:
        raise RenderError(f"there are too many frames in or before {first}:{last}")
    return range(first, last + 1)


def _sink(
    film: Film, settings: ExportSettings, numbers: range, soundtrack: Soundtrack | None, notes: list[str]
) -> tuple[AbstractContextManager[Sink], Sequence[int]]:
    """Where the pictures go, and which of the frames it still needs."""
    path, transparent = settings.output, settings.transparent
    preset = preset_for(path, settings.format, transparent)
    if (encoding := preset.encoding) is not None:
        if (padded := encoding.padded(film.size)) != film.size:
            sizes = "{}x{} is padded to {}x{}".format(*film.size, *padded)
            need = "a larger size" if min(film.size) < encoding.padded((1, 1))[0] else "an even size"
            notes.append(f"{preset.title} needs {need}, so {sizes}")
        return video_sink(path, encoding, film.size, film.fps, soundtrack, transparent), numbers
    if soundtrack:
        notes.append(f"{'a GIF holds' if preset is GIF else 'pictures hold'} no sound, so it is left out")
    if preset is GIF:
        if film.fps > GIF_RATE:
            notes.append(f"a GIF plays {GIF_RATE} frames a second at most, so some are left out")
        return gif_sink(path, film.size, film.fps, len(numbers)), numbers
    if is_numbered(path):
        sequence = PictureSequence(path, film, settings.renderer, numbers)
        return sequence.sink(notes), sequence.missing
    if len(numbers) > 1:
        raise WriteError(
            f"{path}: {len(numbers)} pictures need a place for their numbers, as in {path.stem}.####.png"
        )
    return still_sink(path, transparent), numbers


def _soundtrack(film: Film, first: int, recordings: Recordings) -> Soundtrack | None:
    """There is one even if these frames are silent, so that parts of a film can be joined."""
    project, shot = film.project, film.filming.shot
    mixer = Mixer(film_sounds(project) if shot is None else shot_sounds(project, shot), recordings)
    start = first / film.fps + (0 if shot is None else project.shots[shot].start)
    return Soundtrack(mixer, round(start * RATE)) if mixer.sounds else None


def _drawn_on_farm(
    film: Film, numbers: Sequence[int], settings: ExportSettings, notes: list[str]
) -> AbstractContextManager[Iterator[Picture]]:
    assert settings.scheduler is not None
    if importlib.util.find_spec("distributed") is None:
        raise RenderError('drawing on a cluster needs Dask: run pip install ".[farm]" in the checkout')
    from tweenery.video.farm import drawn_on_farm

    return drawn_on_farm(film, numbers, settings.renderer, settings.scheduler, notes)


def _drawn_here(
    film: Film, numbers: Sequence[int], renderer: renderers.Renderer, notes: list[str]
) -> Iterator[Picture]:
    if (samples := film.filming.samples) > (most := renderer.most_samples * film.enlargement(renderer) ** 2):
        notes.append(f"a pixel takes {most} samples at most at this size, not {samples}")
    return (film.picture(number, renderer) for number in numbers)
