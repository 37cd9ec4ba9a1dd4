"""Small pictures of a mesh from all round, which say what a coarser one must look like."""

import math
from typing import NamedTuple

import numpy as np

from tweenery.kernel import kernel
from tweenery.spatial import transforms
from tweenery.values import Floats, Ints

_RISES = np.radians([5, 30, 55]).repeat(6)
_TURNS = np.radians(np.arange(18) * 60 + np.arange(18) // 6 * 20 + 10)
SIDES = np.column_stack([np.cos(_RISES) * np.sin(_TURNS), np.sin(_RISES), np.cos(_RISES) * np.cos(_TURNS)])
"""The directions towards the eye. A crowd is seldom seen from below."""
_RIGHTS = transforms.unit(np.cross((0, 1, 0), SIDES))
_AXES = np.stack([_RIGHTS, np.cross(SIDES, _RIGHTS), SIDES], -1)


class Dots(NamedTuple):
    """The pixels that a mesh covers."""

    pixels: Ints
    """Rising, and counted through all the pictures."""
    faces: Ints
    corners: Ints
    """(dots, 3) vertices."""
    shares: Floats
    """(dots, 3) of those."""

    def mixed(self, values: Floats) -> Floats:
        """From (vertices, n) to (dots, n)."""
        found: Floats = np.einsum("dc,dcn->dn", self.shares, values[self.corners])
        return found

    def rows(self, chosen: Ints) -> "Dots":
        return Dots(self.pixels[chosen], self.faces[chosen], self.corners[chosen], self.shares[chosen])


class Booth(NamedTuple):
    """It takes in the ball of radius 1 about the origin."""

    side: int
    """Pixels of each picture."""

    def dots(self, points: Floats, faces: Ints) -> Dots:
        owners = np.full((len(SIDES), self.side, self.side), -1)
        shares = np.empty((*owners.shape, 3), np.float32)
        _draw(
            np.ascontiguousarray((points @ _AXES + 1) * (self.side / 2)),
            faces.astype(np.int64),
            owners,
            shares,
        )
        pixels = np.flatnonzero(owners >= 0)
        seen = owners.ravel()[pixels]
        return Dots(pixels, seen, faces[seen], shares.reshape(-1, 3)[pixels])

    def sides_of(self, dots: Dots) -> Ints:
        return dots.pixels // self.side**2

    def areas(self, dots: Dots) -> Floats:
        """As seen from each of SIDES."""
        return np.bincount(self.sides_of(dots), minlength=len(SIDES)) * (2 / self.side) ** 2


@kernel
def _draw(points: Floats, faces: Ints, owners: Ints, shares: Floats) -> None:
    """`points` are (pictures, vertices, 3): pixels, and nearness."""
    side = owners.shape[1]
    for picture in range(len(points)):
        nearest = np.full((side, side), -np.inf)
        for face in range(len(faces)):
            ax, ay, az = points[picture, faces[face, 0]]
            bx, by, bz = points[picture, faces[face, 1]]
            cx, cy, cz = points[picture, faces[face, 2]]
            area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
            if not abs(area) > 1e-12:
                continue
            for y in range(max(math.ceil(min(ay, by, cy)), 0), min(int(max(ay, by, cy)) + 1, side)):
                for x in range(max(math.ceil(min(ax, bx, cx)), 0), min(int(max(ax, bx, cx)) + 1, side)):
                    b = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) / area
                    c = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / area
                    near = az + b * (bz - az) + c * (cz - az)
                    if min(b, c, 1 - b - c) >= 0 and near > nearest[y, x]:
                        nearest[y, x], owners[picture, y, x] = near, face
                        shares[picture, y, x, 0] = 1 - b - c
                        shares[picture, y, x, 1], shares[picture, y, x, 2] = b, c
