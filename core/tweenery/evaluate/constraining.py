"""The kernel that applies constraints to world transforms. IK has one of its own."""

import math

import numpy as np

from tweenery.kernel import kernel
from tweenery.scene.constraints import AXES, ConstraintKind, Constraints
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.models import Model
from tweenery.scene.nodes import NODE_WIDTH
from tweenery.scene.paths import PATH_STEPS, Path
from tweenery.values import Floats, Ints

CONSTRAINT_WIDTH = 2
"""Weight and progress. The constraints' values follow the nodes', in the order of their rows."""

_KINDS = tuple(ConstraintKind)
_FOLLOW, _LOOK_AT, _REACH = map(
    _KINDS.index, (ConstraintKind.FOLLOW, ConstraintKind.LOOK_AT, ConstraintKind.REACH)
)
_ROW, _KIND, _TARGET, _FORWARD, _COURSE, _CLOSED = range(6)


class Rig:
    """A tree's constraints, as arrays."""

    def __init__(
        self, hierarchy: Hierarchy, constraints: tuple[Constraints, ...], models: tuple[Model | None, ...]
    ) -> None:
        table, offsets = [], []
        courses: dict[int, tuple[int, Path]] = {}
        for row, entries in enumerate(constraints):
            for entry in entries:
                target = -1 if entry.target is None else hierarchy.rows[entry.target]
                course, closed = -1, False
                if target >= 0 and isinstance(path := models[target], Path):
                    course, closed = courses.setdefault(target, (len(courses), path))[0], path.closed
                forward = -1 if entry.forward is None else AXES.index(entry.forward)
                table.append((row, _KINDS.index(entry.kind), target, forward, course, closed))
                offsets.append(entry.offset)
        self._table = np.array(table, np.int64).reshape(-1, 6)
        self._offsets = np.array(offsets, float).reshape(-1, 4, 4)[:, :3].copy()
        self._courses: Floats = np.array([path.course[0] for _, path in courses.values()], float).reshape(
            -1, PATH_STEPS + 1, 3
        )
        self._first_value = len(constraints) * NODE_WIDTH
        self.rows: Ints = self._table[:, _ROW]

    def apply(self, worlds: Floats, values: Floats, chosen: Ints) -> None:
        """To the (times, nodes, 3, 4) worlds. `chosen` are indices into `rows`, rising."""
        _constrain(worlds, values, self._first_value, chosen, self._table, self._offsets, self._courses)


@kernel
def _constrain(
    worlds: Floats,
    values: Floats,
    first_value: int,
    chosen: Ints,
    table: Ints,
    offsets: Floats,
    courses: Floats,
) -> None:
    own, goal, carried, way = np.empty((3, 4)), np.empty((3, 4)), np.empty((3, 4)), np.empty(3)
    for moment in range(len(worlds)):
        world, owner = worlds[moment], -1
        for index in chosen:
            row, kind, target = table[index, _ROW], table[index, _KIND], table[index, _TARGET]
            if row != owner:
                owner = row
                _copy(world[row], own)
            at = first_value + CONSTRAINT_WIDTH * index
            weight = min(values[moment, at], 1.0)
            if weight <= 0.0 or kind == _REACH or (kind == _FOLLOW and table[index, _COURSE] < 0):
                continue
            _copy(world[row], goal)
            if kind == _FOLLOW:
                _travel(
                    courses[table[index, _COURSE]],
                    table[index, _CLOSED] > 0,
                    values[moment, at + 1],
                    world[target],
                    goal,
                    way,
                )
            elif kind == _LOOK_AT:
                for i in range(3):
                    way[i] = world[target, i, 3] - goal[i, 3]
            else:
                _multiply(offsets[index], own, goal)
                if target >= 0:
                    _copy(goal, carried)
                    _multiply(world[target], carried, goal)
            if (kind in (_FOLLOW, _LOOK_AT)) and table[index, _FORWARD] >= 0:
                _face(goal, way, table[index, _FORWARD])
            if weight < 1.0:
                _blend(world[row], goal, weight)
            _copy(goal, world[row])


@kernel
def _copy(source: Floats, out: Floats) -> None:
    for i in range(3):
        for j in range(4):
            out[i, j] = source[i, j]


@kernel
def _multiply(a: Floats, b: Floats, out: Floats) -> None:
    for i in range(3):
        for j in range(4):
            out[i, j] = (
                a[i, 0] * b[0, j] + a[i, 1] * b[1, j] + a[i, 2] * b[2, j] + (a[i, 3] if j == 3 else 0.0)
            )


@kernel
def _travel(course: Floats, closed: bool, progress: float, space: Floats, out: Floats, way: Floats) -> None:
    """Put `out` on the course, and its direction there into `way`."""
    along = (progress - math.floor(progress) if closed else min(max(progress, 0.0), 1.0)) * PATH_STEPS
    step = min(int(along), PATH_STEPS - 1)
    u = along - step
    behind = step - 1 if step else PATH_STEPS - 1 if closed else 0
    ahead = step + 2 if step < PATH_STEPS - 1 else 1 if closed else PATH_STEPS
    for i in range(3):
        out[i, 3], way[i] = space[i, 3], 0.0
        for j in range(3):
            here, there = course[step, j], course[step + 1, j]
            out[i, 3] += space[i, j] * (here + u * (there - here))
            way[i] += space[i, j] * ((1.0 - u) * (there - course[behind, j]) + u * (course[ahead, j] - here))


@kernel
def _scales(m: Floats) -> tuple[float, float, float]:
    """The first is negative if the transform mirrors."""
    volume = 0.0
    for i in range(3):
        volume += m[i, 0] * (m[(i + 1) % 3, 1] * m[(i + 2) % 3, 2] - m[(i + 2) % 3, 1] * m[(i + 1) % 3, 2])
    return (
        math.copysign(math.sqrt(m[0, 0] ** 2 + m[1, 0] ** 2 + m[2, 0] ** 2), volume),
        math.sqrt(m[0, 1] ** 2 + m[1, 1] ** 2 + m[2, 1] ** 2),
        math.sqrt(m[0, 2] ** 2 + m[1, 2] ** 2 + m[2, 2] ** 2),
    )


@kernel
def _face(m: Floats, way: Floats, forward: int) -> None:
    """Point one of the axes along `way`, keeping the transform as upright as can be."""
    length = math.sqrt(way[0] ** 2 + way[1] ** 2 + way[2] ** 2) * (1.0 if forward < 3 else -1.0)
    if abs(length) <= 1e-10 * (1.0 + abs(m[0, 3]) + abs(m[1, 3]) + abs(m[2, 3])):  # Only rounding.
        return
    scales, axis = _scales(m), forward % 3
    x, y, z = way[0] / length, way[1] / length, way[2] / length
    level = math.hypot(x, z)
    up = (-y * x / level, level, -y * z / level) if level > 1e-9 else (0.0, 0.0, y)
    top = 2 if axis == 1 else 1
    third, turn = 3 - axis - top, 1.0 if (top - axis) % 3 == 1 else -1.0
    side = (y * up[2] - z * up[1], z * up[0] - x * up[2], x * up[1] - y * up[0])
    for i in range(3):
        m[i, axis], m[i, top], m[i, third] = (
            way[i] / length * abs(scales[axis]),
            up[i] * scales[top],
            turn * side[i] * abs(scales[third]),
        )
        m[i, third] *= math.copysign(1.0, scales[0])


@kernel
def _quaternion(m: Floats, scales: tuple[float, float, float]) -> Floats:
    r, q = np.empty((3, 3)), np.empty(4)
    for i in range(3):
        for j in range(3):
            r[i, j] = m[i, j] / scales[j] if scales[j] else 1.0 if i == j else 0.0
    trace = r[0, 0] + r[1, 1] + r[2, 2]
    i = 0 if r[0, 0] >= max(r[1, 1], r[2, 2]) else 1 if r[1, 1] >= r[2, 2] else 2
    j, k = (i + 1) % 3, (i + 2) % 3
    if trace >= r[i, i]:
        q[0], q[1], q[2], q[3] = r[2, 1] - r[1, 2], r[0, 2] - r[2, 0], r[1, 0] - r[0, 1], 1.0 + trace
    else:
        q[i], q[j], q[k], q[3] = (
            1.0 + 2.0 * r[i, i] - trace,
            r[i, j] + r[j, i],
            r[i, k] + r[k, i],
            r[k, j] - r[j, k],
        )
    length = math.sqrt(q[0] ** 2 + q[1] ** 2 + q[2] ** 2 + q[3] ** 2)
    for part in range(4):
        q[part] /= length
    return q


@kernel
def _blend(start: Floats, goal: Floats, weight: float) -> None:
    """Take `goal` back to `weight` of the way from `start`: position and scale straight, rotation round."""
    from_scales, to_scales = _scales(start), _scales(goal)
    p, q = _quaternion(start, from_scales), _quaternion(goal, to_scales)
    cosine = p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3]
    angle = max(math.acos(min(abs(cosine), 1.0)), 1e-9)
    a, b = (
        math.sin((1.0 - weight) * angle) / math.sin(angle),
        math.copysign(math.sin(weight * angle) / math.sin(angle), cosine),
    )
    for part in range(4):
        q[part] = a * p[part] + b * q[part]
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        scale = from_scales[i] + weight * (to_scales[i] - from_scales[i])
        goal[i, i] = (1.0 - 2.0 * (q[j] * q[j] + q[k] * q[k])) * scale
        goal[j, i] = 2.0 * (q[i] * q[j] + q[k] * q[3]) * scale
        goal[k, i] = 2.0 * (q[i] * q[k] - q[j] * q[3]) * scale
        goal[i, 3] = start[i, 3] + weight * (goal[i, 3] - start[i, 3])
