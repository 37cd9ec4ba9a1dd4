"""A path: a model that other nodes can follow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.values import Floats, Value, frozen

PATH_STEPS = 1024


@dataclass(frozen=True, eq=False)
class Path(Value):
    """A smooth curve through some points, in its node's space."""

    points: Floats
    """(two or more, 3) float64."""
    closed: bool = False

    @cached_property
    def course(self) -> tuple[Floats, Floats]:
        """(PATH_STEPS + 1, 3) evenly spaced places along it, and how far along each point lies, 0 to 1."""
        from scipy.interpolate import CubicSpline

        points = np.vstack([self.points, self.points[:1]]) if self.closed else self.points
        chords = np.linalg.norm(np.diff(points, axis=0), axis=1)
        knots = np.r_[0, np.maximum(chords, 1e-9 * (chords.sum() or 1)).cumsum()]
        spline = CubicSpline(knots, points, bc_type="periodic" if self.closed else "natural")
        fine = np.linspace(0, knots[-1], 8 * PATH_STEPS)
        lengths = np.r_[0, np.linalg.norm(np.diff(spline(fine), axis=0), axis=1).cumsum()]
        shares = lengths / lengths[-1] if lengths[-1] else fine / fine[-1]
        places = spline(np.interp(np.linspace(0, 1, PATH_STEPS + 1), shares, fine))
        return frozen(places), np.interp(knots[: len(self.points)], fine, shares)
