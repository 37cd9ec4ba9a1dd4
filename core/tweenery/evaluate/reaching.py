"""The one IK solver. Dragging a limb uses it once; a limb with a target uses it in every frame."""

import math

import numpy as np

from tweenery.kernel import kernel
from tweenery.scene.constraints import ConstraintKind, Constraints, chain_rows
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.nodes import Constants, pivot_in
from tweenery.spatial import quaternions
from tweenery.values import Floats, Ints, Vector

Quaternion = tuple[float, float, float, float]

_LEVEL = (0.0, 0.0, 0.0, 1.0)
_NEARLY_STRAIGHT = 0.25
"""The sine of a bend below which a chain's shape says less and less of which way it should fold."""
_SWEEPS = 24
_WEIGHT, _TARGET, _POLE, _TURNS, _FIRST, _COUNT = range(6)


class Limbs:
    """A tree's IK constraints, as arrays."""

    def __init__(
        self,
        hierarchy: Hierarchy,
        constants: tuple[Constants | None, ...],
        constraints: tuple[Constraints, ...],
        weight_columns: Ints,
    ) -> None:
        """`weight_columns` has one for each constraint of any kind."""
        table, members, settings, ends = [], list[int](), [], []
        held = ((row, entry) for row, entries in enumerate(constraints) for entry in entries)
        for column, (row, entry) in zip(weight_columns.tolist(), held, strict=True):
            if (
                entry.kind is ConstraintKind.REACH
                and len(chain := chain_rows(hierarchy, row, entry.bones)) > 1
            ):
                target, pole = (-1 if node is None else hierarchy.rows[node] for node in entry.targets)
                table.append((column, target, pole, entry.turns, len(members), len(chain)))
                settings.append([*quaternions.from_matrix(entry.offset[:3, :3]), *entry.hinge])
                members += chain
                ends.append(row)
        self.rows: Ints = np.array(ends, np.int64)
        self._arrays = (
            np.array(table, np.int64).reshape(-1, 6),
            np.array(settings, float).reshape(-1, 7),
            np.array(members, np.int64),
            np.array([pivot_in(constants[row]) for row in members], float).reshape(-1, 3),
        )

    def apply(self, worlds: Floats, values: Floats, chosen: Ints) -> None:
        """To the (times, nodes, 3, 4) worlds. `chosen` are indices into `rows`."""
        _reach_all(worlds, values, chosen, *self._arrays)


def solve(points: Floats, goal: Floats, hinge: Floats, pole: Floats | None = None) -> Floats:
    """(bones, 4): the whole turn in the world that each bone takes for the last point to reach `goal`.

    `points` are the (bones + 1, 3) joints. `hinge` is the axis that the chain folds about when straight.
    """
    turns = np.empty((len(points), 4))
    aim = goal if pole is None else pole
    _solve(np.array(points, float), _vector(goal), _vector(hinge), _vector(aim), pole is not None, turns)
    return turns[:-1]


def elbow_of(points: Floats, hinge: Floats) -> tuple[int, Floats]:
    """The joint at which a chain folds, and the unit vector in which that sticks out."""
    joints = np.array(points, float)
    middle = _middle(joints)
    axis = _fold_axis(joints, middle, _vector(hinge))
    return middle, np.array(_unit(_cross(_between(joints, 0, len(joints) - 1), axis)))


def turn_of(world: Floats) -> Floats:
    """A transform's rotation as the solver takes it: by its X and Y axes, so mirroring does not matter."""
    return np.array(_turn_of(np.array(world[:3], float)))


def _vector(array: Floats) -> Vector:
    x, y, z = array.tolist()
    return float(x), float(y), float(z)


@kernel
def _reach_all(
    worlds: Floats, values: Floats, chosen: Ints, table: Ints, settings: Floats, members: Ints, pivots: Floats
) -> None:
    for index in chosen:
        first, count, target, pole = (
            table[index, _FIRST],
            table[index, _COUNT],
            table[index, _TARGET],
            table[index, _POLE],
        )
        rows, points, turns = members[first : first + count], np.empty((count, 3)), np.empty((count, 4))
        offset = settings[index, 0], settings[index, 1], settings[index, 2], settings[index, 3]
        for moment in range(len(worlds)):
            world, weight = worlds[moment], min(values[moment, table[index, _WEIGHT]], 1.0)
            if weight <= 0.0:
                continue
            for joint in range(count):
                for i in range(3):
                    points[joint, i] = world[rows[joint], i, 3]
                    for j in range(3):
                        points[joint, i] += world[rows[joint], i, j] * pivots[first + joint, j]
            hinge = _turned(
                _turn_of(world[rows[0]]), (settings[index, 4], settings[index, 5], settings[index, 6])
            )
            _solve(points, _column(world[target], 3), hinge, _column(world[pole], 3), pole >= 0, turns)
            if table[index, _TURNS]:
                wanted = _product(_turn_of(world[target]), offset)
                _put(turns, count - 1, _product(wanted, _inverse(_turn_of(world[rows[-1]]))))
            _place(world, rows, points, turns, weight)


@kernel
def _place(world: Floats, rows: Ints, points: Floats, turns: Floats, weight: float) -> None:
    """Give each joint `weight` of its own share of the turns."""
    above, turn, place = _LEVEL, _LEVEL, _row(points, 0)
    for joint in range(len(rows)):
        if joint:
            place = _plus(place, _turned(turn, _between(points, joint - 1, joint)), 1.0)
        turn = _product(turn, _part(_product(_inverse(above), _get(turns, joint)), weight))
        above, matrix = _get(turns, joint), world[rows[joint]]
        for j in range(4):
            if j < 3:
                column = _turned(turn, _column(matrix, j))
            else:
                column = _plus(
                    place, _turned(turn, _plus(_column(matrix, j), _row(points, joint), -1.0)), 1.0
                )
            matrix[0, j], matrix[1, j], matrix[2, j] = column


@kernel
def _solve(points: Floats, goal: Vector, hinge: Vector, pole: Vector, has_pole: bool, turns: Floats) -> None:
    """Fold the chain until it is as long as the way to the goal, swing it there, and twist it to the pole."""
    last, now = len(points) - 1, points.copy()
    for joint in range(last + 1):
        _put(turns, joint, _LEVEL)
    if last > 2:
        _sweep(now, goal, turns)
    root, middle = _row(now, 0), _middle(now)
    way = _plus(goal, root, -1.0)
    axis = _fold_axis(now, middle, _turned(_get(turns, 0), hinge))
    upper, lower = _between(now, 0, middle), _between(now, middle, last)
    fold = _about(axis, _fold_angle(upper, lower, axis, _dot(way, way))) if middle else _LEVEL
    swing = _arc(_plus(upper, _turned(fold, lower), 1.0), way)
    if has_pole and middle:
        elbow = _cross(way, _turned(swing, axis))
        swing = _product(_twist(_unit(way), elbow, _plus(pole, root, -1.0)), swing)
    for joint in range(last + 1):
        _put(turns, joint, _product(_product(swing, fold if joint >= middle else _LEVEL), _get(turns, joint)))


@kernel
def _sweep(points: Floats, goal: Vector, turns: Floats) -> None:
    """Spread the change over a long chain: pull it from the goal, then from the root, again and again."""
    last, pulled = len(points) - 1, points.copy()
    for _ in range(_SWEEPS):
        for start, step in (last, -1), (0, 1):
            pulled[start, 0], pulled[start, 1], pulled[start, 2] = goal if start else _row(points, 0)
            for joint in range(start + step, last - start + step, step):
                bone = _between(points, joint - step, joint)
                way = _unit(_between(pulled, joint - step, joint))
                place = _plus(_row(pulled, joint - step), way, math.sqrt(_dot(bone, bone)))
                pulled[joint, 0], pulled[joint, 1], pulled[joint, 2] = place
    turn, rest = _LEVEL, points.copy()
    for joint in range(last):
        bone = _between(rest, joint, joint + 1)
        turn = _product(_arc(_turned(turn, bone), _between(pulled, joint, joint + 1)), turn)
        _put(turns, joint, turn)
        place = _plus(_row(points, joint), _turned(turn, bone), 1.0)
        points[joint + 1, 0], points[joint + 1, 1], points[joint + 1, 2] = place
    _put(turns, last, turn)


@kernel
def _middle(points: Floats) -> int:
    """The joint that halves the chain's length best; 0 if none has length on both sides."""
    lengths = np.zeros(len(points))
    for joint in range(1, len(points)):
        bone = _between(points, joint - 1, joint)
        lengths[joint] = lengths[joint - 1] + math.sqrt(_dot(bone, bone))
    best, margin = 0, 1e-6 * lengths[-1]
    for joint in range(1, len(points) - 1):
        if abs(2 * lengths[joint] - lengths[-1]) < abs(2 * lengths[best] - lengths[-1]) - margin:
            best = joint
    return best


@kernel
def _fold_axis(points: Floats, middle: int, hinge: Vector) -> Vector:
    upper = _unit(_between(points, 0, middle))
    normal = _cross(upper, _unit(_between(points, middle, len(points) - 1)))
    doubt = 2 * max(_NEARLY_STRAIGHT - math.sqrt(_dot(normal, normal)), 0.0)
    return _unit(_plus(normal, _unit(_plus(hinge, upper, -_dot(hinge, upper))), doubt))


@kernel
def _fold_angle(upper: Vector, lower: Vector, axis: Vector, square: float) -> float:
    """How far to turn `lower` about an axis across `upper` for their sum to have a squared length."""
    cosine, sine = _dot(upper, lower), _dot(_cross(upper, lower), axis)
    most = math.sqrt(cosine**2 + sine**2)
    if most == 0.0:
        return 0.0
    wanted = (square - _dot(upper, upper) - _dot(lower, lower)) / 2
    return math.acos(min(max(wanted / most, -1.0), 1.0)) - math.atan2(sine, cosine)


@kernel
def _turn_of(matrix: Floats) -> Quaternion:
    x = _unit(_column(matrix, 0))
    swing = _arc((1.0, 0.0, 0.0), x)
    return _product(_twist(x, _turned(swing, (0.0, 1.0, 0.0)), _column(matrix, 1)), swing)


@kernel
def _arc(start: Vector, end: Vector) -> Quaternion:
    """The shortest turn from one direction to another."""
    a, b = _unit(start), _unit(end)
    axis = _cross(a, b)
    sine, cosine = math.sqrt(_dot(axis, axis)), _dot(a, b)
    if sine < 1e-9 and cosine < 0.0:
        axis = _cross(a, (0.0, 1.0, 0.0) if abs(a[1]) < 0.9 else (1.0, 0.0, 0.0))
    return _about(_unit(axis), math.atan2(sine, cosine + 0.0))


@kernel
def _twist(axis: Vector, start: Vector, end: Vector) -> Quaternion:
    """About a unit axis, from the side that one vector is on to that of another."""
    cosine = _dot(start, end) - _dot(start, axis) * _dot(end, axis)
    return _about(axis, math.atan2(_dot(_cross(start, end), axis), cosine + 0.0))


@kernel
def _part(turn: Quaternion, share: float) -> Quaternion:
    axis = turn[0], turn[1], turn[2]
    half = math.atan2(math.sqrt(_dot(axis, axis)), abs(turn[3]))
    return _about(_unit(axis), math.copysign(2 * half * share, turn[3]))


@kernel
def _about(axis: Vector, radians: float) -> Quaternion:
    sine = math.sin(radians / 2)
    return (
        (axis[0] * sine, axis[1] * sine, axis[2] * sine, math.cos(radians / 2))
        if _dot(axis, axis)
        else _LEVEL
    )


@kernel
def _product(a: Quaternion, b: Quaternion) -> Quaternion:
    u, v = (a[0], a[1], a[2]), (b[0], b[1], b[2])
    x, y, z = _plus(_plus(_cross(u, v), v, a[3]), u, b[3])
    return x, y, z, a[3] * b[3] - _dot(u, v)


@kernel
def _inverse(turn: Quaternion) -> Quaternion:
    return -turn[0], -turn[1], -turn[2], turn[3]


@kernel
def _turned(turn: Quaternion, vector: Vector) -> Vector:
    axis = turn[0], turn[1], turn[2]
    return _plus(vector, _cross(axis, _plus(_cross(axis, vector), vector, turn[3])), 2.0)


@kernel
def _get(turns: Floats, joint: int) -> Quaternion:
    return turns[joint, 0], turns[joint, 1], turns[joint, 2], turns[joint, 3]


@kernel
def _put(turns: Floats, joint: int, turn: Quaternion) -> None:
    turns[joint, 0], turns[joint, 1], turns[joint, 2], turns[joint, 3] = turn


@kernel
def _row(points: Floats, index: int) -> Vector:
    return points[index, 0], points[index, 1], points[index, 2]


@kernel
def _column(matrix: Floats, index: int) -> Vector:
    return matrix[0, index], matrix[1, index], matrix[2, index]


@kernel
def _between(points: Floats, start: int, end: int) -> Vector:
    return _plus(_row(points, end), _row(points, start), -1.0)


@kernel
def _plus(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


@kernel
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def _unit(a: Vector) -> Vector:
    length = math.sqrt(_dot(a, a))
    return _plus((0.0, 0.0, 0.0), a, 1 / length if length > 1e-150 else 0.0)
