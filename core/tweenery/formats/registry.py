"""The file formats, by extension. A format's module is imported when it is first needed."""

import importlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tweenery.errors import ReadError, ReadErrors, SceneError, WriteError
from tweenery.formats.reading import Opened, collector_paused
from tweenery.formats.writing import USUAL_CHOICES, Choices, Encoded, Export
from tweenery.scene.checks import check_project
from tweenery.scene.project import Project


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    module: str
    """Has `read(path) -> Opened`.

    A reader's `ReadError` gives the place and the cause. The file's name is added here.
    """
    writer: str | None = None
    """For a model format that can be written: a module that has `encode(export) -> bytes`."""


PROJECT = Format("Tweenery project", (".tweenery",), "tweenery.formats.project_file")
FORMATS = [
    PROJECT,
    Format(
        "glTF", (".glb", ".gltf"), "tweenery.formats.gltf.reader", "tweenery.formats.gltf.writer.document"
    ),
    Format("COLLADA", (".dae",), "tweenery.formats.collada.reader"),
    Format("FBX", (".fbx",), "tweenery.formats.fbx.reader"),
    Format("BVH", (".bvh",), "tweenery.formats.bvh.reader", "tweenery.formats.bvh.writer"),
    Format("Wavefront OBJ", (".obj",), "tweenery.formats.obj", "tweenery.formats.obj_writer"),
    Format("STL", (".stl",), "tweenery.formats.stl", "tweenery.formats.stl_writer"),
    Format("PLY", (".ply",), "tweenery.formats.ply", "tweenery.formats.ply_writer"),
]


def register(entry: Format) -> None:
    """For a format whose reader lies above this package."""
    FORMATS.append(entry)


def format_of(path: Path) -> Format | None:
    """A backup, `name.tweenery.bak`, is of the format that it backs up."""
    name = path.name.lower().removesuffix(".bak")
    return next((entry for entry in FORMATS if name.endswith(entry.extensions)), None)


def read(path: Path) -> Opened:
    try:
        if path.is_dir():
            raise ReadError("it is a folder")
        size = path.stat().st_size
        if (entry := format_of(path)) is None:
            raise ReadError(f"this kind of file cannot be read; these can: {_extensions(FORMATS)}")
        if size == 0:
            raise ReadError("the file is empty")
        with collector_paused():
            opened: Opened = importlib.import_module(entry.module).read(path)
            check_project(opened.project)
    except OSError as error:
        raise ReadError(f"{path}: cannot be read: {error.strerror or error}") from error
    except ReadErrors as error:
        raise ReadErrors(f"{path}: {fault}" for fault in error.faults) from error
    except (ReadError, SceneError) as error:
        raise ReadError(f"{path}: {error}") from error
    return opened


def write(project: Project, path: Path, choices: Choices = USUAL_CHOICES) -> tuple[str, ...]:
    """Returns the report of what the format could not hold."""
    if format_of(path) is PROJECT:
        importlib.import_module(PROJECT.module).write(project.as_saved(), path)
        return ()
    return encode(project, path, choices).write()


def encode(project: Project, path: Path, choices: Choices) -> Encoded:
    """The slow part of writing a model, which touches no file."""
    if (entry := format_of(path)) is None or entry.writer is None:
        writable = _extensions((PROJECT, *(entry for entry in FORMATS if entry.writer)))
        raise WriteError(f"{path}: this kind of file cannot be written; these can: {writable}")
    try:
        with collector_paused():
            export = Export(project, path, choices)
            return export.finished(importlib.import_module(entry.writer).encode(export))
    except (WriteError, SceneError) as error:
        raise WriteError(f"{path}: cannot be written: {error}") from error


def _extensions(formats: Iterable[Format]) -> str:
    return ", ".join(extension for entry in formats for extension in entry.extensions)
