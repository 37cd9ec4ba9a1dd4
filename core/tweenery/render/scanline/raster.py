"""Cutting faces at the near plane, and walking their spans along lines of samples.

A row of pixels has one line for each of its samples, and each line has its samples at another place across
the pixel. Depth is kept as nearness, from 0 at the far plane to 1 at the near one, which suits floats.
"""

import math
from typing import NamedTuple

import numpy as np

from tweenery.kernel import inline, kernel
from tweenery.values import Floats, Ints, Records

POINTS, LINES, TRIANGLES, WIRES = 1, 2, 3, 4
BACKS, NEITHER, FRONTS = 1, 0, -1

RUN = np.dtype(
    [
        ("first_vertex", np.int64),
        ("first_face", np.int64),
        ("faces", np.int32),
        ("item", np.int32),
        ("width", np.float32),  # Of lines and points, in pixels.
        ("form", np.int8),
        ("winding", np.int8),  # -1 if it is mirrored, else 1.
        ("hidden", np.int8),  # Which side of its triangles.
    ],
    align=True,
)
"""Faces that follow one another and are drawn alike."""
HIT = np.dtype([("line", np.int32), ("column", np.int32), ("owner", np.int32), ("nearness", np.float32)])
"""A sample that a face covers."""

Corner = tuple[float, float, float, float]
Point = tuple[float, float, float]
Quad = tuple[Point, Point, Point, Point]


class Faces(NamedTuple):
    corners: Floats
    """(vertices, 4): x and y in pixels and the nearness, each times w, and then w."""
    indices: Ints
    """(faces, 3), counted from a run's first vertex. A line or a point repeats its last."""
    runs: Records


class Grid(NamedTuple):
    width: int
    height: int
    rows: int
    """Of pixels, in a band."""
    offsets: Floats
    """For each sample of a pixel from the top down, how far across the pixel it is."""


@kernel
def project(positions: Floats, lens: Floats, corners: Floats) -> None:
    for vertex in range(len(positions)):
        x, y, z = positions[vertex, 0], positions[vertex, 1], positions[vertex, 2]
        for i in range(4):
            corners[vertex, i] = lens[i, 0] * x + lens[i, 1] * y + lens[i, 2] * z + lens[i, 3]


@kernel
def sift(faces: Faces, first_run: int, last_run: int, grid: Grid, found: Ints) -> int:
    """List the faces that may cover a sample, as run, face, first band and last band. Return how many."""
    samples, count = len(grid.offsets), 0
    for number in range(first_run, last_run):
        run = faces.runs[number]
        margin = 0.0 if run.form == TRIANGLES else run.width / 2
        for face in range(run.first_face, run.first_face + run.faces):
            a = _corner(faces.corners, run.first_vertex + faces.indices[face, 0])
            b = _corner(faces.corners, run.first_vertex + faces.indices[face, 1])
            c = _corner(faces.corners, run.first_vertex + faces.indices[face, 2])
            turn = a[0] * (b[1] * c[3] - b[3] * c[1]) + a[1] * (b[3] * c[0] - b[0] * c[3])
            turn += a[3] * (b[0] * c[1] - b[1] * c[0])
            if turn * run.winding * run.hidden > 0 or not (_is_ahead(a) or _is_ahead(b) or _is_ahead(c)):
                continue
            if _is_ahead(a) and _is_ahead(b) and _is_ahead(c):
                p, q, r = _seen(a), _seen(b), _seen(c)
                s = r
            elif margin:
                p = q = 0.0, 0.0, 0.0
                r = s = float(grid.width), float(grid.height), 0.0
            else:
                p, q, r, s = _cut_triangle(a, b, c)
            left = max(min(p[0], q[0], r[0], s[0]) - margin, 0.0)
            right = min(max(p[0], q[0], r[0], s[0]) + margin, grid.width)
            top = np.ceil(max(min(p[1], q[1], r[1], s[1]) - margin, 0.0) * samples - 0.5)
            bottom = np.ceil(min(max(p[1], q[1], r[1], s[1]) + margin, grid.height) * samples - 0.5)
            if samples == 1:
                left, right = np.ceil(left - 0.5), np.ceil(right - 0.5)
            if left < right and top < bottom:
                lines = samples * grid.rows
                found[count, 0], found[count, 1] = number, face
                found[count, 2], found[count, 3] = int((top + 0.5) / lines), int((bottom - 0.5) / lines)
                count += 1
    return count


@kernel
def deal(found: Ints, places: Ints, entries: Ints) -> None:
    """Put each run and face at its bands' next places in `entries`, or if that is empty only count them."""
    for face in range(len(found)):
        for band in range(found[face, 2], found[face, 3] + 1):
            if len(entries):
                entries[places[band], 0], entries[places[band], 1] = found[face, 0], found[face, 1]
            places[band] += 1


@kernel
def scan(
    faces: Faces,
    entries: Ints,
    grid: Grid,
    top: int,
    nearness: Floats,
    owners: Ints,
    hits: Records,
    test: tuple[float, float],
) -> tuple[int, int]:
    """Draw (run, face) entries in order into the band whose first row is `top`.

    Without room for `hits`, a sample keeps the nearest: its `nearness`, and in `owners` its entry. With room,
    the samples where a face is the nearer are listed instead, until that room may run out; for that, its
    nearness is multiplied by the first of `test`, and taken as at least the second.
    Return how many entries are done, and how many hits there are.
    """
    samples, count, first_line = len(grid.offsets), 0, top * len(grid.offsets)
    for entry in range(len(entries)):
        if len(hits) and count + 3 * nearness.size > len(hits):
            return entry, count
        run, face = faces.runs[entries[entry, 0]], entries[entry, 1]
        a = _corner(faces.corners, run.first_vertex + faces.indices[face, 0])
        b = _corner(faces.corners, run.first_vertex + faces.indices[face, 1])
        c = _corner(faces.corners, run.first_vertex + faces.indices[face, 2])
        for _ in range(3 if run.form == WIRES else 1):
            if run.form == TRIANGLES:
                quad = _cut_triangle(a, b, c)
            elif run.form == POINTS:
                quad = _square(_seen(a), run.width / 2)
            else:
                quad = _strip(a, b, run.width / 2, samples == 1 and run.width == 1)
                a, b, c = b, c, a
            for half in range(1 if quad[2] == quad[3] else 2):
                p, q, r = _downward(quad[0], quad[2], quad[3] if half else quad[1])
                start = max(np.ceil(p[1] * samples - 0.5) - first_line, 0.0)
                end = min(np.ceil(r[1] * samples - 0.5) - first_line, len(nearness))
                area = (q[0] - p[0]) * (r[1] - p[1]) - (r[0] - p[0]) * (q[1] - p[1])
                if not (start < end and abs(area) > 0):
                    continue
                across = ((q[2] - p[2]) * (r[1] - p[1]) - (r[2] - p[2]) * (q[1] - p[1])) / area
                down = ((q[0] - p[0]) * (r[2] - p[2]) - (r[0] - p[0]) * (q[2] - p[2])) / area
                # An edge is always walked from its upper end, so the faces that share it agree to the bit.
                long, upper, lower = _slant(p, r), _slant(p, q), _slant(q, r)
                sample = int(start) % samples
                for line in range(int(start), int(end)):
                    y, offset = (first_line + line + 0.5) / samples, grid.offsets[sample]
                    sample = sample + 1 if sample + 1 < samples else 0
                    one = p[0] + (y - p[1]) * long
                    other = p[0] + (y - p[1]) * upper if y < q[1] else q[0] + (y - q[1]) * lower
                    left = max(np.ceil(min(one, other) - offset), 0.0)
                    right = min(np.ceil(max(one, other) - offset), grid.width)
                    if not left < right:
                        continue
                    base, row = p[2] + (y - p[1]) * down + (offset - p[0]) * across, np.uint32(line)
                    for column in range(np.uint32(left), np.uint32(right)):
                        near = np.float32(base + column * across)
                        if not len(hits):
                            if near > nearness[row, column]:
                                nearness[row, column], owners[row, column] = near, entry
                        elif max(near * test[0], test[1]) > nearness[row, column]:
                            hit = hits[count]
                            hit.line, hit.column, hit.owner, hit.nearness = line, column, entry, near
                            count += 1
    return len(entries), count


@kernel
def _corner(corners: Floats, vertex: int) -> Corner:
    at = np.uint64(vertex)
    return corners[at, 0], corners[at, 1], corners[at, 2], corners[at, 3]


@kernel
def _is_ahead(corner: Corner) -> bool:
    """Of the near plane."""
    return corner[2] <= corner[3]


@kernel
def _seen(corner: Corner) -> Point:
    scale = 1 / corner[3]
    return corner[0] * scale, corner[1] * scale, corner[2] * scale


@kernel
def _cut(ahead: Corner, behind: Corner) -> Point:
    """Where an edge meets the near plane."""
    share = (ahead[3] - ahead[2]) / (ahead[3] - ahead[2] - behind[3] + behind[2])
    w = ahead[3] + (behind[3] - ahead[3]) * share
    return (
        (ahead[0] + (behind[0] - ahead[0]) * share) / w,
        (ahead[1] + (behind[1] - ahead[1]) * share) / w,
        1.0,
    )


@inline
def _cut_triangle(a: Corner, b: Corner, c: Corner) -> Quad:
    """What is ahead of the near plane, which is something. Three corners repeat their last."""
    if _is_ahead(a) and _is_ahead(b) and _is_ahead(c):
        last = _seen(c)
        return _seen(a), _seen(b), last, last
    return _cut_across(a, b, c)


@kernel
def _cut_across(a: Corner, b: Corner, c: Corner) -> Quad:
    for _ in range(2):
        if _is_ahead(c) or not _is_ahead(a):
            a, b, c = b, c, a
    last = _cut(a, c)
    return (_seen(a), _seen(b), _cut(b, c), last) if _is_ahead(b) else (_seen(a), _cut(a, b), last, last)


@kernel
def _square(middle: Point, reach: float) -> Quad:
    x, y, near = middle
    left, right, top, bottom = x - reach, x + reach, y - reach, y + reach
    return (left, top, near), (right, top, near), (right, bottom, near), (left, bottom, near)


@kernel
def _strip(a: Corner, b: Corner, reach: float, stepped: bool) -> Quad:
    """A line made wide. One that is `stepped` has one pixel in each column, or in each row."""
    if not _is_ahead(a):
        a, b = b, a
    p, q = _seen(a), _seen(b) if _is_ahead(b) else _cut(a, b)
    x, y = p[1] - q[1], q[0] - p[0]
    if stepped:
        x, y = (1.0, 0.0) if abs(x) > abs(y) else (0.0, 1.0)
    scale = reach / math.sqrt(x * x + y * y + 1e-200) if _is_ahead(a) else 0.0
    x, y = x * scale, y * scale
    return (
        (p[0] - x, p[1] - y, p[2]),
        (p[0] + x, p[1] + y, p[2]),
        (q[0] + x, q[1] + y, q[2]),
        (q[0] - x, q[1] - y, q[2]),
    )


@kernel
def _downward(p: Point, q: Point, r: Point) -> tuple[Point, Point, Point]:
    if q[1] < p[1]:
        p, q = q, p
    if r[1] < q[1]:
        q, r = r, q
    return (q, p, r) if q[1] < p[1] else (p, q, r)


@kernel
def _slant(upper: Point, lower: Point) -> float:
    return (lower[0] - upper[0]) / (lower[1] - upper[1])
