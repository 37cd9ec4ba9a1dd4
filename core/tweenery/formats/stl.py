"""Reads STL. trimesh decodes the binary form; it would take text that is cut off, so that is read here."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats import numerals, stills, text
from tweenery.formats.reading import Opened, Warnings, quoted
from tweenery.scene.mesh import Surface
from tweenery.values import Floats, Ints

_TITLE_SIZE, _HEADER_SIZE, _TRIANGLE_SIZE = 80, 84, 50
_TEXT_OPENING = re.compile(r"\s*solid[^\0]*", re.IGNORECASE)
_FOLLOWERS = {
    "solid": ("facet", "color", "endsolid"),
    "color": ("facet", "endsolid"),
    "facet": ("outer",),
    "outer": ("vertex",),
    "vertex": ("vertex", "endloop"),
    "endloop": ("endfacet",),
    "endfacet": ("facet", "color", "endsolid"),
    "endsolid": ("solid",),
}


@dataclass
class _Solid:
    name: str
    vertices: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


@np.errstate(all="ignore")
def read(path: Path) -> Opened:
    content, still = path.read_bytes(), stills.Still(path.stem)
    if _is_text(content):
        solids = [solid for solid in _solids(text.decoded(content)) if solid.vertices]
        parts = [(solid.name or path.stem, _from_text(solid)) for solid in solids]
    else:
        parts = [(path.stem, _from_binary(content, still.warnings))]
    if not parts:
        raise ReadError("line 1: there are no triangles")
    for name, part in parts:
        still.add(name, [(part, stills.plain_material(part))])
    return still.opened()


def _promised(content: bytes) -> int:
    """How many triangles a binary header says there are."""
    return int.from_bytes(content[_TITLE_SIZE:_HEADER_SIZE], "little")


def _is_text(content: bytes) -> bool:
    """Many binary files also begin with "solid", but they have zeros and a length that fits."""
    if len(content) == _HEADER_SIZE + _TRIANGLE_SIZE * _promised(content):
        return False
    return _TEXT_OPENING.fullmatch(text.decoded(content[:1024])) is not None


def _from_binary(content: bytes, warnings: Warnings) -> Surface:
    from trimesh.exchange.stl import load_stl_binary

    if len(content) < _HEADER_SIZE:
        raise ReadError(f"byte {len(content)}: the file is cut off in its header, or is not STL")
    held = (len(content) - _HEADER_SIZE) // _TRIANGLE_SIZE
    count = _promised(content) or held  # A writer that streams cannot go back to fill it in.
    if count > held:
        raise ReadError(
            f"byte {len(content)}: the file is cut off, or is not STL: it has {held} of {count} triangles"
        )
    if not count:
        raise ReadError(f"byte {_TITLE_SIZE}: there are no triangles")
    if count < held:
        warnings.add(f"What follows the {count} triangles that the header counts is left out")
    body = content[_HEADER_SIZE : _HEADER_SIZE + count * _TRIANGLE_SIZE]
    loaded = load_stl_binary(io.BytesIO(bytes(_TITLE_SIZE) + count.to_bytes(4, "little") + body))
    if not (finite := np.isfinite(loaded["vertices"]).all(1)).all():
        raise ReadError(f"triangle {finite.argmin() // 3}: a vertex is NaN or infinite")
    colours = _colours(content[:_TITLE_SIZE], loaded["face_attributes"]["stl"])
    return stills.surface(loaded["vertices"], loaded["faces"], colours=colours)


def _colours(title: bytes, codes: Ints) -> Floats | None:
    """(vertices, 3) from each triangle's spare 16 bits, of which two rival conventions make a colour."""
    channels = (codes[:, None] >> np.array([0, 5, 10]) & 31) / 31
    flagged = codes[:, None] >= 1 << 15
    whole = title.partition(b"COLOR=")[2][:3]
    if len(whole) == 3:
        # Materialise: red is lowest, and the flag asks for the title's colour. So do bits left unset.
        colours = np.where(flagged | (not codes.any()), np.array(list(whole)) / 255, channels)
    elif flagged.any():
        # VisCAM: blue is lowest, and the flag says that there is a colour.
        colours = np.where(flagged, channels[:, ::-1], 1.0)
    else:
        return None
    by_vertex: Floats = colours.repeat(3, 0)
    return by_vertex


def _solids(source: str) -> Iterator[_Solid]:
    solid, last, line, corners = _Solid(""), "endsolid", 0, 0
    for line, statement in enumerate(source.rstrip().split("\n"), 1):
        if not (words := statement.split(None, 1)):
            continue
        keyword, rest = words[0].lower(), words[1].strip() if len(words) > 1 else ""
        if keyword == "end":  # Some writers put "end loop".
            keyword += rest.lower().partition(" ")[0]
        if keyword not in _FOLLOWERS[last]:
            raise ReadError(
                f"line {line}: expected {' or '.join(_FOLLOWERS[last])}, found {quoted(words[0])}"
            )
        last = keyword
        if keyword == "vertex":
            solid.vertices.append(rest)
            solid.lines.append(line)
            corners += 1
        elif keyword == "endloop":
            if corners != 3:
                raise ReadError(f"line {line}: a facet needs 3 vertices, but this one has {corners}")
            corners = 0
        elif keyword == "solid":
            solid = _Solid(rest)
        elif keyword == "endsolid":
            yield solid
    if last != "endsolid":
        raise ReadError(f"line {line}: the file is cut off: it has no endsolid")


def _from_text(solid: _Solid) -> Surface:
    positions = numerals.table(solid.vertices, solid.lines, 3, 3)
    numerals.require_finite(positions, solid.lines)
    return stills.surface(positions, np.arange(len(positions)).reshape(-1, 3))
