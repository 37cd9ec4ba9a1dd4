"""Smoothing the grain of the sky's shadows, whose rays lean by a pattern of 4 x 4 pixels."""

import numpy as np

from tweenery.kernel import kernel
from tweenery.values import Floats, Ints, Records


def pooled(spots: Records, shares: Floats) -> Floats:
    """Each spot's shares, averaged with those of the spots round it that lie on the same surface."""
    rows, columns = (spots[name] - spots[name].min() for name in ("row", "column"))
    owners, means = np.full((rows.max() + 1, columns.max() + 1), -1, np.int32), np.empty_like(shares)
    owners[rows, columns] = np.arange(len(spots))
    _pool(spots, rows, columns, owners, shares, means)
    return means


@kernel
def _pool(spots: Records, rows: Ints, columns: Ints, owners: Ints, shares: Floats, means: Floats) -> None:
    height, width = owners.shape
    for number in range(len(spots)):
        here, normal = spots[number].position, spots[number].facing
        # At the edge of a band the square moves inward, so that it still holds the whole pattern.
        top, left = max(min(rows[number] - 1, height - 4), 0), max(min(columns[number] - 1, width - 4), 0)
        matt, glossy, count = shares[number, 0], shares[number, 1], 1
        for row in range(top, min(top + 4, height)):
            for column in range(left, min(left + 4, width)):
                other = owners[row, column]
                if other < 0 or (row == rows[number] and column == columns[number]):
                    continue
                there, theirs = spots[other].position, spots[other].facing
                x, y, z = there[0] - here[0], there[1] - here[1], there[2] - here[2]
                rise = x * normal[0] + y * normal[1] + z * normal[2]
                alike = normal[0] * theirs[0] + normal[1] * theirs[1] + normal[2] * theirs[2]
                if spots[other].is_lit and alike > 0.8 and rise * rise <= 0.1 * (x * x + y * y + z * z):
                    matt, glossy, count = matt + shares[other, 0], glossy + shares[other, 1], count + 1
        means[number, 0], means[number, 1], means[number, 2] = matt / count, glossy / count, shares[number, 2]
