"""Reads Wavefront OBJ.

trimesh joins corners into vertices, but the statements are read here: its own reader cuts concave
polygons wrongly, counts negative indices from the end of the file, and names no line in an error.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats import numerals, stills
from tweenery.formats.corners import segments, triangles
from tweenery.formats.mtl import Library
from tweenery.formats.reading import Opened, Warnings, quoted
from tweenery.formats.statements import statements
from tweenery.scene.material import Material
from tweenery.scene.mesh import Surface
from tweenery.values import Floats, Ints

_LISTS = {"v": "vertex", "vt": "texture coordinate", "vn": "normal"}
"""What the three indices of a corner refer to."""
_CORNERS = {"f": 3, "l": 2, "p": 1}
_WITHOUT_EFFECT = frozenset({"s", "mg", "lod", "bevel", "c_interp", "d_interp", "usemap", "maplib"})
_ABSENT = -1


@dataclass
class _Rows:
    """Statements of one kind, without their keyword."""

    texts: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


class _Part(NamedTuple):
    """What becomes one surface."""

    object: str
    group: str
    material: str
    keyword: str


@np.errstate(all="ignore")
def read(path: Path) -> Opened:
    still = stills.Still(path.stem)
    library = Library(path, still.warnings)
    lists, parts = _scan(path.read_bytes(), library, still.warnings)
    vertices = _Vertices(lists, still.warnings)
    nodes: dict[str, dict[str, list[tuple[Surface, Material]]]] = defaultdict(lambda: defaultdict(list))
    for part, rows in parts.items():
        surface = vertices.surface(rows, _CORNERS[part.keyword])
        material = library.material(part.material) if part.material else None
        nodes[part.object][part.group].append((surface, material or stills.plain_material(surface)))
    if not parts:
        cloud = vertices.cloud()
        nodes[""][""].append((cloud, stills.plain_material(cloud)))
    for name, groups in nodes.items():
        for group, surfaces in groups.items():
            still.add((name if len(groups) == 1 else group) or group or name or path.stem, surfaces)
    return still.opened()


def _scan(
    content: bytes, library: Library, warnings: Warnings
) -> tuple[dict[str, _Rows], dict[_Part, _Rows]]:
    lists = {keyword: _Rows() for keyword in _LISTS}
    parts: dict[_Part, _Rows] = defaultdict(_Rows)
    name = group = material = keyword = rest = ""
    line = 1
    for line, keyword, rest in statements(content):
        if keyword in lists:
            rows = lists[keyword]
        elif keyword in _CORNERS and len(rest.split(None, 2)) >= _CORNERS[keyword]:
            rows = parts[_Part(name, group, material, keyword)]
        else:
            if keyword == "o":
                name, group = rest, ""
            elif keyword == "g":
                group = "" if rest in ("default", "(null)") else rest
            elif keyword == "usemtl":
                material = "" if rest == "(null)" else " ".join(rest.split())
            elif keyword == "mtllib":
                library.include(rest)
            elif keyword in _CORNERS:
                warnings.add("Faces and lines with too few corners are left out", f"line {line}")
            elif keyword not in _WITHOUT_EFFECT:
                warnings.add("Statements that are not supported are left out", quoted(keyword))
            continue
        rows.texts.append(rest)
        rows.lines.append(line)
    if not lists["v"].texts:
        raise ReadError(f"line {line}: the file ends without a vertex, so it is cut off or is not OBJ")
    if _ends_abruptly(keyword, rest.split()) or (lists["vt"].texts and not parts):
        raise ReadError(f"line {line}: the file is cut off")
    return lists, parts


def _ends_abruptly(keyword: str, corners: list[str]) -> bool:
    """OBJ has no end mark. The only sign is a last face that stops before or within a corner."""
    if keyword not in _CORNERS:
        return False
    forms = {(corner.count("/"), corner.endswith("/")) for corner in corners}
    return len(corners) < _CORNERS[keyword] or len(forms) > 1


class _Vertices:
    """The file's lists of positions, texture coordinates and normals, and the surfaces made from them."""

    def __init__(self, lists: dict[str, _Rows], warnings: Warnings) -> None:
        self._warnings = warnings
        self._lines = [np.array(rows.lines, np.int64) for rows in lists.values()]
        points = numerals.table(lists["v"].texts, lists["v"].lines, 3, 6)
        self._positions = points[:, :3]
        numerals.require_finite(self._positions, lists["v"].lines)
        self._colours = _colours(points[:, 3:])
        # Each has a last row for the corners that give no index.
        self._uvs = np.nan_to_num(
            np.vstack([numerals.table(lists["vt"].texts, lists["vt"].lines, 1, 2), (0, 0)])
        )
        self._normals = np.vstack([numerals.table(lists["vn"].texts, lists["vn"].lines, 3, 3), (0, 0, 0)])

    def cloud(self) -> Surface:
        self._warnings.add("The file has no faces, so its vertices are shown as points; it may be cut off")
        count = len(self._positions)
        normals = self._normals[:-1] if len(self._normals) - 1 == count else None
        return stills.surface(self._positions, np.arange(count)[:, None], normals, colours=self._colours)

    def surface(self, rows: _Rows, width: int) -> Surface:
        """`width` is 3 for faces, 2 for lines and 1 for points."""
        from trimesh.grouping import unique_rows

        sizes = np.array([len(text.split()) for text in rows.texts])
        lines = np.repeat(rows.lines, sizes)
        corners = self._resolved(_indices(" ".join(rows.texts), lines), lines)
        firsts, joined = unique_rows(corners, keep_order=True)  # type: ignore[no-untyped-call]
        points, uvs, normals = corners[firsts].T
        colours = None if self._colours is None else self._colours[points]
        return stills.surface(
            self._positions[points],
            joined[_assembled(self._positions[corners[:, 0]], sizes, width)],
            self._normals[normals],
            None if (uvs == _ABSENT).all() else self._uvs[uvs],
            None if colours is None or np.isnan(colours).all() else colours,
        )

    def _resolved(self, written: Ints, lines: Ints) -> Ints:
        """(corners, 3) from 0, where the file counts from 1, or backwards from the line it is on."""
        corners = written - 1
        for column, (noun, defined) in enumerate(zip(_LISTS.values(), self._lines, strict=True)):
            given = written[:, column]
            found = np.where(given < 0, given + defined.searchsorted(lines), given - 1)
            stray = (found < 0) | (found >= len(defined))
            if column == 0 and stray.any():
                place = stray.argmax()
                raise ReadError(
                    f"line {lines[place]}: there is no {noun} {given[place]}; the file has {len(defined)}"
                )
            if (wrong := stray & (given != 0)).any():
                self._warnings.add(
                    f"References to a missing {noun} are left out", f"line {lines[wrong.argmax()]}"
                )
            corners[:, column] = np.where(stray, _ABSENT, found)
        return corners


def _indices(text: str, lines: Ints) -> Ints:
    """(corners, 3) from corners such as 1, 1/2, 1//3 and 1/2/3, with 0 for what is not given."""
    written = np.zeros((len(lines), 3), np.int64)
    try:
        alike = np.loadtxt(text.replace("//", "/0/").split(), np.int64, comments=None, delimiter="/", ndmin=2)
        written[:, : alike.shape[1]] = alike
    except ValueError:
        for place, corner in enumerate(text.split()):
            try:
                numbers = [int(number or 0) for number in corner.split("/")]
                written[place, : len(numbers)] = numbers
            except (ValueError, OverflowError):
                raise ReadError(
                    f"line {lines[place]}: expected a corner such as 1/2/3, found {quoted(corner)}"
                ) from None
    return written


def _assembled(points: Floats, sizes: Ints, width: int) -> Ints:
    """Triangles, lines or points, as indices into the corners of statements that have these `sizes`."""
    if width == 1:
        return np.arange(len(points))[:, None]
    return segments(sizes) if width == 2 else triangles(points, sizes)


def _colours(extras: Floats) -> Floats | None:
    """Three numbers after a position are a colour, from 0 to 1 or to 255. One alone is a weight."""
    coloured = np.isfinite(extras).all(1, keepdims=True)
    if not coloured.any():
        return None
    colours: Floats = np.where(coloured, extras, np.nan)
    return colours / 255 if np.nanmax(colours) > 2 else colours
