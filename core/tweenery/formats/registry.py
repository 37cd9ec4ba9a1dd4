"""The file formats, by extension. A format's module is imported when it is first needed."""

import importlib
from dataclasses import dataclass
from pathlib import Path

from tweenery.errors import ReadError, SceneError, WriteError
from tweenery.formats.reading import Opened, collector_paused
from tweenery.scene.checks import check_project
from tweenery.scene.project import Project


@dataclass(frozen=True)
class Format:
    name: str
    extensions: tuple[str, ...]
    module: str
    """Has `read(path) -> Opened`, and if `writable`, `write(project, path)`.

    A reader's `ReadError` gives the place and the cause. The file's name is added here.
    """
    writable: bool = False


PROJECT = Format("Tweenery project", (".tweenery",), "tweenery.formats.project_file", writable=True)
FORMATS = (
    PROJECT,
    Format("glTF", (".glb", ".gltf"), "tweenery.formats.gltf.reader"),
    Format("COLLADA", (".dae",), "tweenery.formats.collada.reader"),
    Format("FBX", (".fbx",), "tweenery.formats.fbx.reader"),
    Format("BVH", (".bvh",), "tweenery.formats.bvh.reader"),
    Format("Wavefront OBJ", (".obj",), "tweenery.formats.obj"),
    Format("STL", (".stl",), "tweenery.formats.stl"),
    Format("PLY", (".ply",), "tweenery.formats.ply"),
)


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
    except (ReadError, SceneError) as error:
        raise ReadError(f"{path}: {error}") from error
    return opened


def write(project: Project, path: Path) -> None:
    if (entry := format_of(path)) is None or not entry.writable:
        writable = _extensions(tuple(entry for entry in FORMATS if entry.writable))
        raise WriteError(f"{path}: this kind of file cannot be written; these can: {writable}")
    importlib.import_module(entry.module).write(project.as_saved(), path)


def _extensions(formats: tuple[Format, ...]) -> str:
    return ", ".join(extension for entry in formats for extension in entry.extensions)
