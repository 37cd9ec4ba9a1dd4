"""The `.tweenery` file: a zip of `project.json` and blobs named by their content's hash."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import Any

from tweenery.atomic import remove_leftovers, replacing
from tweenery.errors import ReadError
from tweenery.formats.project_codec import decode, encode
from tweenery.formats.reading import Opened
from tweenery.formats.upgrades import UPGRADES
from tweenery.scene.project import Project

VERSION = len(UPGRADES) + 1

_DESCRIPTION = "project.json"
_MOST_BYTES = 8 << 30


def write(project: Project, path: Path, backup: bool = True) -> None:
    description, blobs = encode(project)
    text = json.dumps({"format": "tweenery", "version": VERSION, **description}, separators=(",", ":"))
    entries = [(_DESCRIPTION, text.encode()), *((f"blobs/{name}", blobs[name]) for name in sorted(blobs))]
    remove_leftovers(path)
    with replacing(path, backup) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in entries:
            entry = zipfile.ZipInfo(name)  # Dated 1980, so that one project always gives the same bytes.
            entry.create_system = 3
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)


def read(path: Path) -> Opened:
    with path.open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                    raise ReadError(f"it unpacks to more than {_MOST_BYTES >> 30} GiB")
                description = described(_entry(archive, _DESCRIPTION))
                blobs = {
                    name.removeprefix("blobs/"): _entry(archive, name)
                    for name in archive.namelist()
                    if name.startswith("blobs/")
                }
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise ReadError("it is cut off, damaged or not a project: its zip index is unreadable") from error
    return Opened(decode(description, blobs))


def described(text: bytes) -> dict[str, Any]:
    """A project's JSON, brought up to this version."""
    return _upgraded(_parsed(text))


def _entry(archive: zipfile.ZipFile, name: str) -> bytes:
    try:
        if archive.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ReadError(f"{name} is damaged: it is compressed in an unknown way")
        return archive.read(name)
    except KeyError:
        raise ReadError(f"it is not a project: it holds no {name}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ReadError(f"{name} is damaged: {error}") from error


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        description = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ReadError(f"{_DESCRIPTION} is damaged: {error}") from error
    if not isinstance(description, dict) or description.get("format") != "tweenery":
        raise ReadError(f"{_DESCRIPTION} does not describe a Tweenery project")
    return description


def _upgraded(description: dict[str, Any]) -> dict[str, Any]:
    version = description.get("version")
    if type(version) is not int or version < 1:
        raise ReadError(f"{_DESCRIPTION} has no format version")
    if version > VERSION:
        raise ReadError(
            f"it was saved by a newer Tweenery, in format version {version}; "
            f"this one reads up to version {VERSION}"
        )
    try:
        for upgrade in UPGRADES[version - 1 :]:
            upgrade(description)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise ReadError(f"{_DESCRIPTION} is damaged: it is not laid out as version {version} is") from error
    return description
