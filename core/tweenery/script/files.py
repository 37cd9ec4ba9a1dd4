"""The files that a script names: models and sounds."""

from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path

from tweenery.edit.layers import with_layers
from tweenery.edit.shots import only_shot
from tweenery.edit.sourcing import sourced
from tweenery.edit.strips import takes_strips
from tweenery.edit.tree import change_nodes
from tweenery.errors import ReadError
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.posed_shape import posed_shape
from tweenery.formats import companions, registry
from tweenery.formats.audio import read_audio
from tweenery.formats.reading import Opened
from tweenery.scene.crowds import Crowd
from tweenery.scene.marks import mark_of
from tweenery.scene.models import Camera
from tweenery.scene.project import Project
from tweenery.scene.sounds import Audio
from tweenery.scene.sources import Source
from tweenery.script.parsing import Statement
from tweenery.script.problems import LineError, did_you_mean, sentence, shown
from tweenery.script.solids import Coat, Solid

_BEING_READ: ContextVar[tuple[Path, ...]] = ContextVar("scripts", default=())
_DEEPEST = 8
"""Of scripts that use scripts."""


class MissingFileError(LineError):
    """Nothing is where a line says."""


@dataclass(frozen=True)
class File:
    """As it is just now: once it has been written again, it is another."""

    path: Path
    stamp: tuple[int, int]


@dataclass(frozen=True, eq=False)
class Model:
    project: Project
    """Its clips are on no layer, and it has no camera."""
    warnings: tuple[str, ...]


def locate(statement: Statement, folder: Path | None) -> File:
    reference = statement["file"]
    if folder is None:
        if not Path(reference).is_absolute():
            cause = f"This script has no folder in which to look for {shown(reference)}."
            raise MissingFileError(statement.spans["file"], cause, "Give the file's whole path.")
        folder = Path(reference).parent
    if (path := companions.find(folder, reference)) is None:
        try:
            beside = [entry.name for entry in (folder / reference).parent.iterdir()]
        except (OSError, ValueError):
            beside = []
        advice = did_you_mean(Path(reference).name, beside, f"Files are looked for in {folder}.")
        raise MissingFileError(statement.spans["file"], f"The file {shown(reference)} is not found.", advice)
    status = path.stat()
    return File(path.resolve(), (status.st_mtime_ns, status.st_size))


def unreadable(statement: Statement, error: ReadError) -> LineError:
    cause = sentence(f"This file cannot be used: {str(error).splitlines()[0]}")
    return statement.error("file", cause, "Mend it, or choose another.")


def read_model(file: File) -> Model:
    if file.path in (above := _BEING_READ.get()) or len(above) > _DEEPEST:
        raise ReadError(f"{file.path.name} uses itself, or scripts nest more than {_DEEPEST} deep")
    token = _BEING_READ.set((*above, file.path))
    try:
        opened = registry.read(file.path)
    finally:
        _BEING_READ.reset(token)
    if (count := len(opened.project.shots)) > 1:
        left_out = f"Only the first of its {count} shots is used"
        opened = Opened(only_shot(opened.project, 0), (left_out, *opened.warnings))
    project = sourced(opened.project, Source(str(file.path), warnings=opened.warnings))
    shot = project.shots[0]
    project = with_layers(project, 0, [layer for layer in shot.layers if not takes_strips(project, layer)])
    cameras = shot.nodes.carrying(Camera)
    return Model(change_nodes(project, 0, cameras, lambda node: replace(node, model=None)), opened.warnings)


def as_solid(model: Model) -> Solid:
    """All its shapes, at rest."""
    if model.project.shots[0].nodes.carrying(Crowd):
        raise ReadError("it holds a crowd, which cannot become one solid")
    if (shape := posed_shape(Evaluator(model.project).at(0))) is None:
        raise ReadError("it holds no shape")
    coats = (Coat(model.project.materials[material], frozenset()) for material in shape.materials)
    return Solid(shape.mesh, tuple(coats))


def read_sound(file: File) -> tuple[Audio, int]:
    """With its checksum."""
    audio = read_audio(file.path)
    return audio, mark_of(audio.content)
