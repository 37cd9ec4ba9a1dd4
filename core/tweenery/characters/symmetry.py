"""A character's plane of symmetry, and which joint mirrors which."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from tweenery.characters import names
from tweenery.characters.character import Character
from tweenery.spatial import transforms
from tweenery.values import Floats

_NEAR = 0.06
"""Of the character's size: how far a joint may be from the mirror image of its partner."""
_MOST_SIBLINGS = 12
"""Among more children than this, as in a face, only names find the plane."""
_SQUARE_DEGREES = 3.0
"""A measured performer is a little lopsided. A plane this near to an axis is meant to be on it."""


@dataclass(frozen=True, eq=False)
class Symmetry:
    normal: Floats
    """A unit vector in the world. It points to the character's left if any name says which that is."""
    middle: Floats
    """A point on the plane."""
    partners: dict[int, int]
    """A joint of the trunk is its own. One that has no counterpart, such as a sword's, has no entry."""
    is_named: bool

    @property
    def reflection(self) -> Floats:
        """3x3."""
        return np.eye(3) - 2 * np.outer(self.normal, self.normal)

    def across(self, points: Floats) -> Floats:
        """How far points are from the plane, along the normal."""
        return (points - self.middle) @ self.normal

    def mirrored(self, points: Floats) -> Floats:
        return points - 2 * self.across(points)[..., None] * self.normal


def symmetry_of(character: Character, points: Floats) -> Symmetry | None:
    """By names where they pair up, and by the places of the joints elsewhere. None if it has no two sides."""
    if not character.joints:
        return None
    size = float(np.linalg.norm(np.ptp(points, axis=0)))
    depths = [len(character.line(joint)) for joint in range(len(points))]
    # Some programs number the joints of one arm down and those of the other up.
    named = [pair for pair in names.twins(character.names) if depths[pair[0]] == depths[pair[1]]]
    apart = {
        left: right for left, right in named if np.linalg.norm(points[left] - points[right]) > 1e-3 * size
    }
    # Hips and shoulders stay on their sides whatever the limbs do.
    sockets = [pair for pair in apart.items() if apart.keys().isdisjoint(character.line(pair[0])[:-1])]
    plane = _plane(*points[np.transpose(sockets)]) if sockets else _best_plane(character, points, size)
    if plane is None:
        return None
    sides = [names.parsed(name).side for name in character.names]
    vote = float(plane.across(points) @ [{names.Side.LEFT: 1, None: 0}.get(side, -1) for side in sides])
    partners = {-1: -1} | dict(named) | {right: left for left, right in named}
    places = np.array([[point, points[character.branch(at)].mean(0)] for at, point in enumerate(points)])
    for joint, parent in enumerate(character.parents):
        if joint in partners or parent not in partners:
            continue
        free = [other for other in character.children[partners[parent]] if other not in partners]
        gaps = np.linalg.norm(places[free] - plane.mirrored(places[joint]), axis=2).mean(1)
        if free and gaps.min() < _NEAR * size:
            other = free[gaps.argmin()]
            partners |= {joint: other, other: joint}
        elif partners[parent] == parent and sides[joint] is None:
            partners[joint] = joint
    del partners[-1]
    return Symmetry(plane.normal * (-1 if vote < 0 else 1), plane.middle, partners, vote != 0)


def squared(direction: Floats, degrees: float) -> Floats:
    """A unit vector along the nearest axis of the world if that is within some degrees, or else as it is."""
    unit = transforms.unit(direction)
    is_near = np.abs(unit) >= np.cos(np.radians(degrees))
    return np.sign(unit) * is_near if is_near.any() else unit


def _plane(lefts: Floats, rights: Floats) -> Symmetry:
    return Symmetry(
        squared((lefts - rights).sum(0), _SQUARE_DEGREES), (lefts + rights).mean(0) / 2, {}, False
    )


def _best_plane(character: Character, points: Floats, size: float) -> Symmetry | None:
    best = min(
        _likely_planes(character, points, size), key=lambda at: _lopsidedness(at, points), default=None
    )
    return best if best is not None and _lopsidedness(best, points) < _NEAR * size / 2 else None


def _likely_planes(character: Character, points: Floats, size: float) -> Iterator[Symmetry]:
    """One between any two branches that start from the same joint and have as many joints."""
    for siblings in character.children.values():
        if len(siblings) <= _MOST_SIBLINGS:
            for first, second in combinations((points[character.branch(top)] for top in siblings), 2):
                if len(first) == len(second) and np.linalg.norm((first - second).mean(0)) > 0.01 * size:
                    yield _plane(first, second)


def _lopsidedness(plane: Symmetry, points: Floats) -> float:
    """The mean distance from a joint's mirror image to the nearest joint."""
    return float(np.linalg.norm(plane.mirrored(points)[:, None] - points, axis=2).min(1).mean())
