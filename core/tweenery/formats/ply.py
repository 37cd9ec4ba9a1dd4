"""Reads PLY: polygons, edges or a cloud of points."""

import re
from pathlib import Path

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats import ply_elements, polygons, stills
from tweenery.formats.companions import Pictures
from tweenery.formats.ply_elements import Element, Table
from tweenery.formats.reading import Opened, Warnings
from tweenery.scene.material import TextureMap
from tweenery.scene.mesh import Surface
from tweenery.values import Floats, Ints

_CORNER_NAMES = ("vertex_indices", "vertex_index")
_UV_NAMES = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_COLOUR_NAMES = ("red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
_TEXTURE_COMMENT = re.compile(r"comment\s+texturefile\s+(.+)", re.IGNORECASE)


@np.errstate(all="ignore")
def read(path: Path) -> Opened:
    contents, still = ply_elements.parse(path.read_bytes()), stills.Still(path.stem)
    elements = {element.name: element for element in contents.elements if element.tables}
    if "vertex" not in elements:
        raise ReadError("the header: there are no vertices")
    part = _surface(elements, still.warnings)
    texture = None if part.uvs is None else _texture(contents.comments, path.parent, still.warnings)
    still.add(path.stem, [(part, stills.plain_material(part, texture))])
    return still.opened()


def _surface(elements: dict[str, Element], warnings: Warnings) -> Surface:
    table, *others = elements["vertex"].tables
    if others or (positions := _columns(table, "x y z")) is None:
        raise ReadError("element vertex: each row needs an x, a y and a z, and the same length")
    normals, uvs = _columns(table, "nx ny nz"), _columns(table, *_UV_NAMES)
    colours = _colours(elements["vertex"], table)
    finite = np.isfinite(positions.astype(np.float32)).all(1).ravel()

    def picked(rows: Ints) -> tuple[Floats | None, Floats | None, Floats | None]:
        return _rows(normals, rows), _rows(uvs, rows), _rows(colours, rows)

    if not elements.keys() & {"face", "tristrips", "edge"} and finite.any():
        if not finite.all():  # Depth cameras write NaN where they saw nothing.
            warnings.add("Points that are NaN or infinite are left out")
        points = np.flatnonzero(finite)
        return stills.surface(positions[points], np.arange(len(points))[:, None], *picked(points))
    if not finite.all():
        raise ReadError(f"vertex {finite.argmin()}: it is NaN, infinite or too large")
    if "face" not in elements:
        return stills.surface(positions, _strips_or_edges(elements, len(positions)), normals, uvs, colours)
    triangles, face_uvs, face_colours = _faces(elements["face"], positions, warnings)
    if face_uvs is None and face_colours is None:
        return stills.surface(positions, triangles, normals, uvs, colours)
    # Faces that share a vertex can disagree about it, so each corner gets its own.
    normals, uvs, colours = picked(corners := triangles.ravel())
    uvs, colours = uvs if face_uvs is None else face_uvs, face_colours if colours is None else colours
    return stills.surface(positions[corners], np.arange(len(corners)).reshape(-1, 3), normals, uvs, colours)


def _rows(array: Floats | None, rows: Ints) -> Floats | None:
    return None if array is None else array[rows]


def _strips_or_edges(elements: dict[str, Element], vertices: int) -> Ints:
    if "tristrips" in elements:
        return _strips(elements["tristrips"], vertices)
    if (ends := _columns(elements["edge"].tables[0], "vertex1 vertex2")) is None:
        raise ReadError("element edge: each row needs a vertex1 and a vertex2")
    return _checked(ends, vertices, "edge")


def _faces(face: Element, positions: Floats, warnings: Warnings) -> tuple[Ints, Floats | None, Floats | None]:
    """Triangles; and for each of their corners, any coordinates and colour that the faces give."""
    triangles, uvs, colours = [], [], []
    for table in face.tables:
        if (name := next((name for name in _CORNER_NAMES if name in table), None)) is None:
            raise ReadError(f"element face: it has no {_CORNER_NAMES[0]}")
        outlines = _checked(table[name], len(positions), "face")
        if (sides := outlines.shape[1]) < 3:
            warnings.add("Faces with fewer than three corners are left out")
            continue
        corners = polygons.triangulated(positions[outlines]).ravel()
        triangles.append(outlines.ravel()[corners].reshape(-1, 3))
        if (given := table.get("texcoord")) is not None:
            fits = given.shape[1] == 2 * sides
            uvs.append(given.astype(float).reshape(-1, 2)[corners] if fits else np.zeros((len(corners), 2)))
        if (tints := _colours(face, table)) is not None:
            colours.append(tints[corners // sides])
    if not triangles:
        raise ReadError("element face: no face has three corners")
    return np.vstack(triangles), np.vstack(uvs) if uvs else None, np.vstack(colours) if colours else None


def _strips(element: Element, vertices: int) -> Ints:
    """Triangles from runs of indices, in which -1 starts a new strip."""
    rows = [row for table in element.tables for row in table.get(_CORNER_NAMES[0], ())]
    run = np.concatenate([[-1], *(np.append(row, -1) for row in rows)])
    places = np.arange(len(run))
    backwards = (places - np.maximum.accumulate(np.where(run == -1, places, 0)))[:-2, None] % 2 == 0
    triangles = np.stack([run[:-2], run[1:-1], run[2:]], 1)
    triangles = np.where(backwards, triangles[:, [0, 2, 1]], triangles)
    return _checked(triangles[(triangles != -1).all(1)], vertices, "tristrips")


def _checked(indices: Floats | Ints, vertices: int, element: str) -> Ints:
    if not (sound := (indices >= 0) & (indices < vertices) & (indices % 1 == 0)).all():
        stray = indices[~sound][0]
        raise ReadError(f"element {element}: vertex {stray:.10g} is used, but there are only {vertices}")
    return indices.astype(np.int64)


def _columns(table: Table, *spellings: str) -> Floats | None:
    """The properties of the first spelling that the table has in full, side by side."""
    for names in map(str.split, spellings):
        if all(name in table and table[name].shape[1] == 1 for name in names):
            return np.hstack([table[name] for name in names]).astype(float)
    return None


def _colours(element: Element, table: Table) -> Floats | None:
    """(rows, 3 or 4) from 0 to 1."""
    for names in _COLOUR_NAMES:
        if (colours := _columns(table, f"{names} alpha", f"{names} a", names)) is None:
            continue
        # Writers put bytes into wider types, and into floats, as often as they use the type's own range.
        scale, largest = element.full_scale(names.split()[0]), np.nan_to_num(colours[:, :3]).max()
        colours /= (255 if largest > 2 else 1) if scale is None else (scale if largest > 255 else 255)
        # Scanners leave alpha at zero, and do not mean that nothing is to be seen.
        return colours if colours[:, 3:].any() else colours[:, :3]
    return None


def _texture(comments: list[str], folder: Path, warnings: Warnings) -> TextureMap | None:
    names = [match[1] for match in map(_TEXTURE_COMMENT.fullmatch, comments) if match]
    for name in names[1:]:
        warnings.add("Only one texture is read; these are left out", name)
    image = Pictures(warnings).from_file(folder, names[0]) if names else None
    return None if image is None else TextureMap(image)
