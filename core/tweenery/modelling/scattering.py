"""Places for the agents of a crowd, no two nearer than a spacing."""

import math

import numpy as np

from tweenery.errors import EditError
from tweenery.kernel import kernel
from tweenery.spatial.transforms import unit
from tweenery.values import Floats, Ints

_ROOM = 2.2
"""Squares of the spacing for each agent, in a disc that is as large as it needs to be."""
_DARTS = 12
"""Thrown for each place that is wanted."""
_STEEPEST = 0.5
"""The cosine of the steepest slope that can be stood on."""


def in_grid(count: int, spacing: float, columns: int) -> Floats:
    """Centred, with the front row, towards +Z, first."""
    columns = min(columns or math.ceil(math.sqrt(count)), count)
    rows, across = np.divmod(np.arange(count), columns)
    places: Floats = np.stack([across - (columns - 1) / 2, 0 * rows, rows[-1] / 2 - rows], 1) * spacing
    return places


def in_disc(count: int, spacing: float, radius: float, dice: np.random.Generator) -> Floats:
    """At random; or if that leaves too few, in the rows of a honeycomb."""
    radius = radius or spacing * math.sqrt(_ROOM * count / math.pi) + spacing / 2
    reaches, turns = dice.random((2, _darts(count)))
    reaches, turns = radius * np.sqrt(reaches), 2 * np.pi * turns
    darts = np.stack([reaches * np.cos(turns), 0 * turns, reaches * np.sin(turns)], 1)
    if len(places := darts[_spread(darts, spacing, count)]) < count:
        steps = np.arange(-(most := math.ceil(1.2 * radius / spacing)), most + 1)
        rows, across = (part.ravel() for part in np.meshgrid(steps, steps))
        places = np.stack([across + rows % 2 / 2, 0 * rows, rows * math.sqrt(0.75)], 1) * spacing
        places = dice.permutation(places[np.linalg.norm(places, axis=1) <= radius])[:count]
    return _enough(places, count, "in a disc of that radius")


def on_surface(corners: Floats, count: int, spacing: float, dice: np.random.Generator) -> Floats:
    """On those of some (triangles, 3, 3) that face up."""
    areas = standing_areas(corners)
    if not areas.sum() > 0:
        raise EditError("That surface has no face that looks upward, so there is nowhere to stand.")
    chosen = corners[dice.choice(len(areas), _darts(count), p=areas / areas.sum())]
    darts = np.einsum("di,dij->dj", dice.dirichlet(np.ones(3), len(chosen)), chosen)
    return _enough(darts[_spread(darts, spacing, count)], count, "on that surface")


def standing_areas(corners: Floats) -> Floats:
    """For each of some (triangles, 3, 3); 0 for one that is too steep."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas: Floats = np.linalg.norm(normals, axis=1) / 2 * (unit(normals)[:, 1] >= _STEEPEST)
    return areas


def along_course(
    course: Floats, closed: bool, count: int, spacing: float, lanes: int
) -> tuple[Floats, Floats]:
    """Evenly, in lanes; with their headings. `course` has evenly spaced places."""
    rows, length = math.ceil(count / lanes), course_length(course)
    fitting = (math.floor(length / spacing + 1e-6) + (not closed)) * lanes
    _enough(np.empty(min(fitting, count)), count, f"along that path in {lanes} lane{'s' * (lanes > 1)}")
    return in_lanes(
        course, closed, row_distances(count, lanes, length / max(rows - (not closed), 1)), spacing, lanes
    )


def row_distances(count: int, lanes: int, gap: float) -> Floats:
    distances: Floats = np.arange(count) // lanes * gap
    return distances


def course_length(course: Floats) -> float:
    return float(np.linalg.norm(np.diff(course, axis=0), axis=1).sum())


def in_lanes(
    course: Floats, closed: bool, distances: Floats, spacing: float, lanes: int
) -> tuple[Floats, Floats]:
    """Places and headings so far along a course, the agents in its lanes by turns. It runs straight on."""
    length, ways = course_length(course), np.gradient(course, axis=0)
    if closed:
        ways[[0, -1]] = course[1] - course[-2]
    within = distances % (length or 1) if closed else distances.clip(0, length)
    steps = within * ((len(course) - 1) / (length or 1))
    before = np.minimum(steps.astype(np.int64), len(course) - 2)
    table = np.column_stack([course, unit(ways)])
    found = table[before] + (steps - before)[:, None] * np.diff(table, axis=0)[before]
    headings = np.arctan2(found[:, 3], found[:, 5])
    aside = (np.arange(len(distances)) % lanes - (lanes - 1) / 2) * spacing
    places = found[:, :3] if closed else found[:, :3] + (distances - within)[:, None] * found[:, 3:]
    places[:, 0] += aside * np.cos(headings)
    places[:, 2] -= aside * np.sin(headings)
    return places, headings


def _darts(count: int) -> int:
    return _DARTS * count + 1000


def _enough(places: Floats, count: int, where: str) -> Floats:
    if len(places) < count:
        raise EditError(
            f"Only {len(places):,} of {count:,} agents fit {where}. "
            "Lower the count or the spacing, or make more room."
        )
    return places


@kernel
def _spread(darts: Floats, spacing: float, count: int) -> Ints:
    """The first `count` that keep their distance from those before them, or as many as do."""
    size = 2 * count + 1
    heads, links, kept, found = np.full(size, -1), np.empty(count, np.int64), np.empty(count, np.int64), 0
    for dart in range(len(darts)):
        column, row, is_free = int(darts[dart, 0] // spacing), int(darts[dart, 2] // spacing), True
        for cell in range(9):
            other = heads[((column + cell % 3 - 1) * 7919 + row + cell // 3 - 1) % size]
            while other >= 0 and is_free:
                square = 0.0
                for axis in range(3):
                    square += (darts[kept[other], axis] - darts[dart, axis]) ** 2
                is_free, other = square >= spacing * spacing, links[other]
        if is_free:
            home = (column * 7919 + row) % size
            kept[found], links[found], heads[home] = dart, heads[home], found
            found += 1
            if found == count:
                break
    return kept[:found]
