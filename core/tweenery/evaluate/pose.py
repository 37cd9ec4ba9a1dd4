"""The kernel that turns nodes' values into world transforms."""

import math

import numpy as np

from tweenery.evaluate.constraining import CONSTRAINT_WIDTH, Rig
from tweenery.evaluate.reaching import Limbs
from tweenery.kernel import inline, kernel
from tweenery.scene.constraints import Constraints, levels
from tweenery.scene.hierarchy import Hierarchy
from tweenery.scene.nodes import NODE_WIDTH, ROTATION, SCALE, TRANSLATION, VISIBLE, Constants
from tweenery.spatial.euler import RotationOrder
from tweenery.values import Bools, Floats, Ints

_QUATERNION = int(RotationOrder.QUATERNION)
_AXES = np.array([order.axes for order in RotationOrder if order is not RotationOrder.QUATERNION])

# A 3x4 transform, row by row. The kernel keeps these in registers.
Affine = tuple[float, float, float, float, float, float, float, float, float, float, float, float]


class Skeleton:
    """All that posing needs to know of a tree, apart from its values.

    Nodes are posed level by level, and a level's constraints are applied before the next begins.
    """

    def __init__(
        self,
        hierarchy: Hierarchy,
        orders: Ints,
        constants: tuple[Constants | None, ...],
        constraints: tuple[Constraints, ...],
    ) -> None:
        present = {row: entry for row, entry in enumerate(constants) if entry is not None}
        entries = np.full(len(constants), -1, np.int64)
        entries[list(present)] = range(len(present))
        matrices = [(part.pre, part.before_turn, part.after_turn, part.post) for part in present.values()]
        self._constants = np.array(matrices, float).reshape(-1, 4, 4)[:, :3].copy()
        self._compensates = np.array([part.compensate_scale for part in present.values()], bool)
        weights = len(constants) * NODE_WIDTH + CONSTRAINT_WIDTH * np.arange(sum(map(len, constraints)))
        self._limbs = Limbs(hierarchy, constants, constraints, weights)
        rows, self._levels = hierarchy.order, levels(hierarchy, constraints)
        steps = np.stack([rows, hierarchy.parents[rows], orders[rows], entries[rows]], -1).astype(np.int32)
        self._steps = [steps[self._levels[rows] == level] for level in range(self._levels.max(initial=0) + 1)]

    def pose(self, values: Floats, rig: Rig) -> tuple[Floats, Bools]:
        """From (times, numbers): the (times, nodes, 3, 4) world transforms, and which nodes show."""
        shape = len(values), len(self._levels)
        worlds, visible = np.empty((*shape, 3, 4)), np.empty(shape, bool)
        for level, steps in enumerate(self._steps):
            _pose_over(worlds, visible, values, steps, self._constants, self._compensates)
            if len(self._limbs.rows):
                self._limbs.apply(worlds, values, np.flatnonzero(self._levels[self._limbs.rows] == level))
            if len(rig.rows):
                rig.apply(worlds, values, np.flatnonzero(self._levels[rig.rows] == level))
        return worlds, visible


@inline
def _load(matrices: Floats, index: int) -> Affine:
    i = np.uint64(index)
    return (
        matrices[i, 0, 0], matrices[i, 0, 1], matrices[i, 0, 2], matrices[i, 0, 3],
        matrices[i, 1, 0], matrices[i, 1, 1], matrices[i, 1, 2], matrices[i, 1, 3],
        matrices[i, 2, 0], matrices[i, 2, 1], matrices[i, 2, 2], matrices[i, 2, 3],
    )  # fmt: skip


@kernel
def _times(a: Affine, b: Affine) -> Affine:
    return (
        a[0] * b[0] + a[1] * b[4] + a[2] * b[8],
        a[0] * b[1] + a[1] * b[5] + a[2] * b[9],
        a[0] * b[2] + a[1] * b[6] + a[2] * b[10],
        a[0] * b[3] + a[1] * b[7] + a[2] * b[11] + a[3],
        a[4] * b[0] + a[5] * b[4] + a[6] * b[8],
        a[4] * b[1] + a[5] * b[5] + a[6] * b[9],
        a[4] * b[2] + a[5] * b[6] + a[6] * b[10],
        a[4] * b[3] + a[5] * b[7] + a[6] * b[11] + a[7],
        a[8] * b[0] + a[9] * b[4] + a[10] * b[8],
        a[8] * b[1] + a[9] * b[5] + a[10] * b[9],
        a[8] * b[2] + a[9] * b[6] + a[10] * b[10],
        a[8] * b[3] + a[9] * b[7] + a[10] * b[11] + a[11],
    )


@kernel
def _affine(
    move: tuple[float, float, float],
    turn: tuple[float, float, float, float],
    size: tuple[float, float, float],
) -> Affine:
    x, y, z, w = turn
    sx, sy, sz = size
    square = x * x + y * y + z * z + w * w
    k = 2.0 / square if square > 0.0 else 0.0
    return (
        (1 - k * (y * y + z * z)) * sx, k * (x * y - z * w) * sy, k * (x * z + y * w) * sz, move[0],
        k * (x * y + z * w) * sx, (1 - k * (x * x + z * z)) * sy, k * (y * z - x * w) * sz, move[1],
        k * (x * z - y * w) * sx, k * (y * z + x * w) * sy, (1 - k * (x * x + y * y)) * sz, move[2],
    )  # fmt: skip


@inline
def _from_angles(values: Floats, row: int, order: int) -> tuple[float, float, float, float]:
    x, y, z, w = 0.0, 0.0, 0.0, 1.0
    for step in range(3):
        axis = _AXES[order, step]
        half = values[row, ROTATION + axis] * (math.pi / 360)
        if half == 0.0:
            continue
        s, c = math.sin(half), math.cos(half)
        if axis == 0:
            x, y, z, w = c * x + s * w, c * y - s * z, c * z + s * y, c * w - s * x
        elif axis == 1:
            x, y, z, w = c * x + s * z, c * y + s * w, c * z - s * x, c * w - s * y
        else:
            x, y, z, w = c * x - s * y, c * y + s * x, c * z + s * w, c * w - s * z
    return x, y, z, w


@inline
def _reciprocal(scale: float) -> float:
    return 1.0 / scale if scale != 0.0 else 1.0


@kernel
def _pose_over(
    worlds: Floats, visible: Bools, values: Floats, steps: Ints, constants: Floats, compensates: Bools
) -> None:
    count = worlds.shape[1]
    for moment in range(len(values)):
        rows = values[moment][: count * NODE_WIDTH].reshape((count, NODE_WIDTH))
        _pose(worlds[moment], visible[moment], rows, steps, constants, compensates)


@kernel
def _pose(
    world: Floats, visible: Bools, values: Floats, steps: Ints, constants: Floats, compensates: Bools
) -> None:
    still, level, unscaled = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 1.0), (1.0, 1.0, 1.0)
    for step in range(len(steps)):
        row, parent, order, entry = np.uint64(steps[step, 0]), steps[step, 1], steps[step, 2], steps[step, 3]
        move = values[row, TRANSLATION], values[row, TRANSLATION + 1], values[row, TRANSLATION + 2]
        size = values[row, SCALE], values[row, SCALE + 1], values[row, SCALE + 2]
        if order == _QUATERNION:
            turn = (
                values[row, ROTATION],
                values[row, ROTATION + 1],
                values[row, ROTATION + 2],
                values[row, ROTATION + 3],
            )
        else:
            turn = _from_angles(values, int(row), order)

        if entry < 0:
            m = _affine(move, turn, size)
        else:
            undone = unscaled
            if compensates[entry] and parent >= 0:
                undone = (
                    _reciprocal(values[parent, SCALE]),
                    _reciprocal(values[parent, SCALE + 1]),
                    _reciprocal(values[parent, SCALE + 2]),
                )
            m = _times(_load(constants, 4 * entry), _affine(move, level, undone))
            m = _times(_times(m, _load(constants, 4 * entry + 1)), _affine(still, turn, unscaled))
            m = _times(_times(m, _load(constants, 4 * entry + 2)), _affine(still, level, size))
            m = _times(m, _load(constants, 4 * entry + 3))

        visible[row] = values[row, VISIBLE] >= 0.5 and (parent < 0 or visible[parent])
        if parent >= 0:
            m = _times(_load(world, parent), m)
        world[row, 0, 0], world[row, 0, 1], world[row, 0, 2], world[row, 0, 3] = m[0], m[1], m[2], m[3]
        world[row, 1, 0], world[row, 1, 1], world[row, 1, 2], world[row, 1, 3] = m[4], m[5], m[6], m[7]
        world[row, 2, 0], world[row, 2, 1], world[row, 2, 2], world[row, 2, 3] = m[8], m[9], m[10], m[11]
