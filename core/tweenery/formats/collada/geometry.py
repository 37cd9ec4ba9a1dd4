"""Meshes as the file keeps them: points, and for each material the corners of its polygons or lines."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tweenery.formats import corners, polygons
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.elements import LARGEST_NUMBER, Element
from tweenery.formats.collada.sources import Sources
from tweenery.spatial.colours import to_linear
from tweenery.values import Floats, Ints

_PRIMITIVES = "triangles", "polylist", "polygons", "tristrips", "trifans", "lines", "linestrips"
_ABSENT = -1
"""The index that some writers give to a corner with no normal, colour or texture coordinate."""


@dataclass(frozen=True)
class Part:
    """What becomes one surface."""

    symbol: str
    """Each instance of the mesh binds it to a material."""
    uv_sets: tuple[int, ...]
    """The file's number for each set of texture coordinates."""
    corners: corners.Corners
    indices: Ints


class _Input(NamedTuple):
    semantic: str
    source: Element
    offset: int
    number: int


class Geometries:
    def __init__(self, document: Document, sources: Sources) -> None:
        self._document, self._sources = document, sources
        self._parts: dict[Element, list[Part]] = {}

    def positions(self, geometry: Element) -> Floats:
        """(points, 3)."""
        if (mesh := geometry.child("mesh", "convex_mesh")) is None or not mesh.child("vertices"):
            return np.empty((0, 3))
        (source,) = self._sources.needed(mesh.required("vertices"), "POSITION")
        is_flat = self._sources.rows(source, 3).shape[1] == 2
        positions = np.pad(self._sources.table(source, 3 - is_flat), ((0, 0), (0, int(is_flat))))
        self._document.reserve(positions.nbytes, geometry)
        if not (finite := (np.abs(positions) < LARGEST_NUMBER).all(1)).all():
            raise source.fault(f"vertex {finite.argmin()} is NaN, infinite or too large")
        return positions

    def parts(self, geometry: Element) -> list[Part]:
        if geometry not in self._parts:
            if (mesh := geometry.child("mesh", "convex_mesh")) is None:
                self._document.warnings.add("Splines and solids are left out", geometry.place)
            positions = self.positions(geometry)
            parts = (self._part(entry, positions) for entry in (mesh.children(*_PRIMITIVES) if mesh else ()))
            self._parts[geometry] = [part for part in parts if part and len(part.indices)]
        return self._parts[geometry]

    def _part(self, primitive: Element, positions: Floats) -> Part | None:
        indices, lengths = primitive.index_lists("p")
        holed = [
            [ring.indices() for ring in (polygon.required("p"), *polygon.children("h"))]
            for polygon in primitive.children("ph")
        ]
        if not len(indices) and not holed:
            self._document.check_count(primitive, 0, "primitives")
            return None
        inputs = self._inputs(primitive)
        stride = 1 + max(entry.whole("offset", 0) for entry in primitive.children("input"))
        rings = [ring for polygon in holed for ring in polygon]
        if (lengths % stride).any() or any(len(ring) % stride for ring in rings):
            raise primitive.fault(f"its indices do not come to a whole number of corners of {stride} each")
        table, sizes = np.concatenate([indices, *rings]).reshape(-1, stride), lengths // stride
        position = next(entry for entry in inputs if entry.semantic == "POSITION")
        _require_within(primitive, table[:, position.offset], 0, len(positions), position)
        if holed:
            ring_sizes = [[len(ring) // stride for ring in polygon] for polygon in holed]
            table, sizes = _with_holes_joined(table, sizes, ring_sizes, positions[table[:, position.offset]])
        points = table[:, position.offset]
        uv_inputs = [entry for entry in inputs if entry.semantic == "TEXCOORD"]
        uvs = [self._uvs(primitive, table, entry) for entry in uv_inputs]
        values = corners.Corners(
            points,
            self._normals(primitive, table, inputs),
            np.stack(uvs) if uvs else None,
            self._colours(primitive, table, inputs),
        )
        assembled = self._assembled(primitive, sizes, points, positions)
        return Part(primitive.get("material"), tuple(entry.number for entry in uv_inputs), values, assembled)

    def _inputs(self, primitive: Element) -> list[_Input]:
        """Its own, then those of <vertices>. Empty and missing sources are passed over."""
        own, shared = [], []
        for entry in primitive.children("input"):
            if (semantic := entry.get("semantic").upper()) == "VERTEX":
                vertices = (primitive.parent or primitive).required("vertices")
                shared += [(inner, entry) for inner in vertices.children("input")]
            elif semantic in ("NORMAL", "TEXCOORD", "COLOR"):
                own.append((entry, entry))
        inputs = []
        for entry, indexed in own + shared:
            semantic = entry.get("semantic").upper()
            find = self._document.required if semantic == "POSITION" else self._document.optional
            source = find(entry, "source", "source")
            if source and (semantic == "POSITION" or len(self._sources.rows(source, 2))):
                number = 0 if entry.get("set").startswith("-") else entry.whole("set", 0)
                inputs.append(_Input(semantic, source, indexed.whole("offset", 0), number))
        if not any(entry.semantic == "POSITION" for entry in inputs):
            raise primitive.fault("it has no input for VERTEX")
        return inputs

    def _normals(self, primitive: Element, table: Ints, inputs: list[_Input]) -> Floats | None:
        entry = next((entry for entry in inputs if entry.semantic == "NORMAL"), None)
        return entry and self._picked(primitive, table, entry, self._sources.table(entry.source, 3), 0)

    def _uvs(self, primitive: Element, table: Ints, entry: _Input) -> Floats:
        rows = self._sources.rows(entry.source, 2)[:, :2]
        uvs = self._picked(primitive, table, entry, rows, 0)
        return uvs if uvs.shape[1] == 2 else np.pad(uvs, ((0, 0), (0, 1)))

    def _colours(self, primitive: Element, table: Ints, inputs: list[_Input]) -> Floats | None:
        if (entry := next((entry for entry in inputs if entry.semantic == "COLOR"), None)) is None:
            return None
        width = 4 if self._sources.rows(entry.source, 3).shape[1] >= 4 else 3
        shown = self._picked(primitive, table, entry, self._sources.table(entry.source, width), 1)
        return np.hstack([to_linear(shown[:, :3]), shown[:, 3:]])

    def _picked(self, primitive: Element, table: Ints, entry: _Input, rows: Floats, absent: float) -> Floats:
        indices = table[:, entry.offset]
        _require_within(primitive, indices, _ABSENT, len(rows), entry)
        self._document.reserve(8 * len(indices) * rows.shape[1], primitive)
        values: Floats = rows[indices]
        values[indices == _ABSENT] = absent
        return values

    def _assembled(self, primitive: Element, sizes: Ints, points: Ints, positions: Floats) -> Ints:
        """Triangles or lines, as indices into the corners. `sizes` counts the corners of each <p>."""
        kind = primitive.tag
        if kind in ("triangles", "lines"):
            width = 3 if kind == "triangles" else 2
            if len(points) % width:
                raise primitive.fault(f"its {len(points)} corners do not come to a whole number of {kind}")
            if kind == "triangles":  # SketchUp counts the ends of lines, and not the lines.
                self._document.check_count(primitive, len(points) // width, kind)
            return np.arange(len(points)).reshape(-1, width)
        if kind == "linestrips":
            return corners.segments(sizes)
        if kind in ("tristrips", "trifans"):
            return _strips(sizes, points, fans=kind == "trifans")
        if kind == "polylist":
            sizes = (counts := primitive.required("vcount")).indices()
            if (sizes < 0).any() or sizes.sum(dtype=float) != len(points):
                cause = f"it counts {sizes.sum(dtype=float):.0f} corners, but there are {len(points)}"
                raise counts.fault(cause)
        self._document.check_count(primitive, len(sizes), "polygons")
        return corners.triangles(positions[points], sizes)


def _require_within(primitive: Element, indices: Ints, lowest: int, count: int, entry: _Input) -> None:
    if (stray := (indices < lowest) | (indices >= count)).any():
        cause = f"{entry.semantic} {indices[stray.argmax()]} is used, but {entry.source.place} has {count}"
        raise primitive.fault(cause)


def _strips(sizes: Ints, points: Ints, fans: bool) -> Ints:
    starts = np.repeat(sizes.cumsum() - sizes, sizes)
    lasts = np.flatnonzero(np.arange(len(starts)) - starts >= 2)
    triangles = np.stack([starts[lasts] if fans else lasts - 2, lasts - 1, lasts], 1)
    if not fans:  # Every other triangle of a strip is wound backwards.
        odd = (lasts - starts[lasts]) % 2 == 1
        triangles[odd] = triangles[odd][:, [1, 0, 2]]
    # Strips are joined by repeating a point, which makes triangles of no area.
    used = points[triangles]
    joined: Ints = triangles[(used != np.roll(used, 1, 1)).all(1)]
    return joined


def _with_holes_joined(table: Ints, sizes: Ints, holed: list[list[int]], places: Floats) -> tuple[Ints, Ints]:
    """The corners that follow the plain polygons are rings of `holed` sizes. Each polygon's become one."""
    start = int(sizes.sum())
    orders: list[Ints] = [np.arange(start)]
    for ring_sizes in holed:
        end = start + sum(ring_sizes)
        orders.append(start + polygons.round_holes(places[start:end], ring_sizes))
        start = end
    return table[np.concatenate(orders)], np.r_[sizes, [len(order) for order in orders[1:]]]
