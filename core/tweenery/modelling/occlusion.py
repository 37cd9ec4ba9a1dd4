"""Whether triangles stand between pairs of points."""

import numpy as np

from tweenery.kernel import inline, kernel
from tweenery.values import Bools, Floats, Ints

_LEAF = 4
_MARGIN = 1e-4
"""The share at each end of a line of sight that nothing blocks, since it starts on a surface."""


class Occluders:
    """Triangles in a balanced tree of boxes. Each belongs to a part, and hides only that part's points."""

    def __init__(self, corners: Floats, parts: Ints) -> None:
        """`corners` are (triangles, 3, 3)."""
        order = _z_order(corners.mean(1))
        self._corners, self._parts = corners[order], parts[order].astype(np.int64)
        leaves = 1 << max(-(-len(corners) // _LEAF) - 1, 0).bit_length()
        # The second half of each box is negated, so that the least of some boxes is the one round them.
        boxes = np.full((leaves * _LEAF, 6), np.inf)
        boxes[: len(corners)] = np.c_[self._corners.min(1), -self._corners.max(1)]
        levels = [boxes.reshape(-1, _LEAF, 6).min(1)]
        while len(levels[0]) > 1:
            levels.insert(0, levels[0].reshape(-1, 2, 6).min(1))
        self._boxes = np.concatenate(levels)

    def block(self, starts: Floats, ends: Floats, parts: Ints) -> Bools:
        return _blocked(
            self._boxes, self._corners, self._parts, starts, ends - starts, parts.astype(np.int64)
        )


def _z_order(points: Floats) -> Ints:
    """An order in which neighbours in space mostly stay together."""
    if not len(points):
        return np.empty(0, np.int64)
    cells = ((points - points.min(0)) / (np.ptp(points, axis=0).max() or 1) * 1023).astype(np.int64)
    codes = sum(((cells >> bit) & 1) @ np.array([1, 2, 4]) << 3 * bit for bit in range(10))
    return np.argsort(codes)


@inline
def _volume(ax: float, ay: float, az: float, b: Floats, c: Floats) -> float:
    """Six times that of the tetrahedron between the origin and three points."""
    volume: float = ax * (b[1] * c[2] - b[2] * c[1]) + ay * (b[2] * c[0] - b[0] * c[2])
    last: float = az * (b[0] * c[1] - b[1] * c[0])
    return volume + last


@kernel
def _blocked(
    boxes: Floats, corners: Floats, owners: Ints, starts: Floats, steps: Floats, parts: Ints
) -> Bools:
    blocked, waiting, first_leaf = np.zeros(len(starts), np.bool_), np.empty(64, np.int64), len(boxes) // 2
    a, b, c = np.empty(3), np.empty(3), np.empty(3)
    for line in range(len(starts)):
        x, y, z = steps[line, 0], steps[line, 1], steps[line, 2]
        waiting[0], count = 0, 1
        while count and not blocked[line]:
            count -= 1
            box, enters, leaves = waiting[count], _MARGIN, 1 - _MARGIN
            for axis in range(3):
                step = steps[line, axis] if steps[line, axis] != 0 else 1e-30
                low = (boxes[box, axis] - 1e-9 - starts[line, axis]) / step
                high = (1e-9 - boxes[box, axis + 3] - starts[line, axis]) / step
                enters, leaves = (
                    max(enters, low if step > 0 else high),
                    min(leaves, high if step > 0 else low),
                )
            if enters > leaves:
                continue
            if box < first_leaf:
                waiting[count], waiting[count + 1] = 2 * box + 1, 2 * box + 2
                count += 2
                continue
            first = (box - first_leaf) * _LEAF
            for triangle in range(first, min(first + _LEAF, len(corners))):
                if owners[triangle] != parts[line]:
                    continue
                for axis in range(3):
                    a[axis] = corners[triangle, 0, axis] - starts[line, axis]
                    b[axis] = corners[triangle, 1, axis] - starts[line, axis]
                    c[axis] = corners[triangle, 2, axis] - starts[line, axis]
                u, v, w = _volume(x, y, z, b, c), _volume(x, y, z, c, a), _volume(x, y, z, a, b)
                slack = 1e-9 * abs(u + v + w)  # Nothing slips through the edge between two triangles.
                if slack > 0 and (min(u, v, w) >= -slack or max(u, v, w) <= slack):
                    blocked[line] |= _MARGIN < _volume(a[0], a[1], a[2], b, c) / (u + v + w) < 1 - _MARGIN
    return blocked
