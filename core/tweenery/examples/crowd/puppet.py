"""Builds a light skinned character from tubes, and its clips from formulas."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tweenery.characters.actors import actor_from
from tweenery.curves import Track
from tweenery.examples.workshop import Workshop
from tweenery.scene.actors import Actor
from tweenery.scene.animation import WHOLE
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape, Skin
from tweenery.scene.nodes import Options
from tweenery.spatial import transforms
from tweenery.spatial.colours import from_hex
from tweenery.values import Floats, Vector

SIDES = ("Left", 1), ("Right", -1)
"""With the sign of their X."""

Parts = tuple[Floats | float, Floats | float, Floats | float]
Moves = dict[tuple[str, str], Parts]
"""By joint and property: X, Y and Z at each phase. A translation counts from the joint's place at rest."""

_KEYS = 49
"""In a clip. Its halves, thirds and quarters fall on keys."""


class Ring(NamedTuple):
    """A section through a tube."""

    centre: Vector
    radius: float
    joints: str
    """One name, or two with a `+` between them that pull equally."""
    colour: str = ""
    """Of the band up to the next ring. With several, its faces take them by turns, starting at the front."""


class Puppet:
    """Its places are those of the whole character, which stands on the origin and faces +Z."""

    def __init__(self, name: str) -> None:
        self._shop = Workshop(name)
        self._root = self._shop.add(name)
        self._joints: dict[str, int] = {}
        self._places: dict[str, Floats] = {"": np.zeros(3)}
        self._offsets: dict[str, Floats] = {}
        self._corners: list[Floats] = []
        """Rows of a position, a normal, a colour and two joints."""

    def joint(self, name: str, parent: str, place: Vector, scale: Vector = (1.0, 1.0, 1.0)) -> None:
        self._places[name] = np.array(place, float)
        offset = self._offsets[name] = self._places[name] - self._places[parent]
        self._joints[name] = self._shop.add(
            name,
            self._joints.get(parent, self._root),
            translation=tuple(offset.tolist()),
            scale=scale,
            options=Options(joint=True),
        )

    def tube(self, sides: int, rings: Sequence[Ring], depth: float = 1.0, forward: bool = False) -> None:
        """Its rings go up Y, or `forward` along Z. `depth` flattens it along the other of the two."""
        turns = 2 * np.pi * (np.arange(sides) - 0.5) / sides
        across, deep, none = np.sin(turns), depth * np.cos(turns), np.zeros(sides)
        outline = np.column_stack([across, -deep, none] if forward else [across, none, deep])
        points = np.concatenate([np.add(ring.centre, ring.radius * outline) for ring in rings])
        faces, colours, colour = [], [], [""]
        for level, ring in enumerate(rings[:-1]):
            colour = ring.colour.split() or colour
            for side in range(sides):
                a, b = level * sides + side, level * sides + (side + 1) % sides
                halves = ((a, b, b + sides), ring), ((a, b + sides, a + sides), rings[level + 1])
                faces += (found := [face for face, edge in halves if edge.radius])
                colours += [from_hex(colour[side % len(colour)])] * 3 * len(found)
        corners, order = np.array(faces), list(self._joints)
        pulls = [[order.index(ring.joints.split("+")[end]) for end in (0, -1)] for ring in rings]
        used = corners.ravel()
        self._corners.append(
            np.column_stack(
                [points[used], _normals(points, corners)[used], colours, np.array(pulls)[used // sides]]
            )
        )

    def eyes(self, joint: str, at: Vector, radius: float, colour: str) -> None:
        """`at` is the left one."""
        for _, sign in SIDES:
            x, y, z = sign * at[0], *at[1:]
            rings = Ring((x, y, z), radius, joint, colour), Ring((1.1 * x, y, z + 0.6 * radius), 0, joint)
            self.tube(5, rings, 1.25, forward=True)

    def clip(self, name: str, seconds: float, moves: Callable[[Floats], Moves]) -> None:
        """`moves` is given phases from 0 to 1."""
        phases, tracks = np.linspace(0, 1, _KEYS), {}
        for (joint, what), parts in moves(phases).items():
            values = np.column_stack(np.broadcast_arrays(*parts, phases)[:3])
            values += self._offsets[joint] * (what == "translation")
            tracks[self._joints[joint], what, WHOLE] = Track.from_keys(seconds * phases, values, "linear")
        self._shop.add_clip(name, tracks)

    def actor(self) -> Actor:
        shop = self._shop
        rows, indices = np.unique(np.concatenate(self._corners), axis=0, return_inverse=True)
        reals, ones = rows.astype(np.float32), np.ones((len(rows), 1), np.float32)
        is_shared = rows[:, 9:10] != rows[:, 10:]
        surface = Surface(
            reals[:, :3].copy(),
            indices.reshape(-1, 3).astype(np.uint32),
            reals[:, 3:6].copy(),
            colours=np.hstack([reals[:, 6:9], ones]),
            joints=np.hstack([rows[:, 9:], 0 * rows[:, 9:]]).astype(np.uint16),
            weights=np.where(is_shared, (0.5, 0.5, 0, 0), (1, 0, 0, 0)).astype(np.float32),
        )
        binds = np.array([transforms.compose(-self._places[name]) for name in self._joints])
        material = shop.paint(shop.name, "#ffffff", roughness=0.8)
        skin = Skin(tuple(self._joints.values()), binds)
        shop.add("Skin", self._root, Shape(Mesh(shop.name, (surface,)), (material,), skin=skin))
        return actor_from(shop.build(), 0, [self._root])


def _normals(points: Floats, faces: np.ndarray) -> Floats:
    """Smooth, also where a ring has closed to a point."""
    a, b, c = points[faces].transpose(1, 0, 2)
    _, welds = np.unique(points.round(6) + 0.0, axis=0, return_inverse=True)
    sums = np.zeros_like(points)
    np.add.at(sums, welds[faces], np.cross(b - a, c - a)[:, None])
    return transforms.unit(sums[welds])


def swing(phases: Floats, rounds: float = 1, lag: float = 0.0) -> Floats:
    """From -1 to 1. `lag` is a share of one round."""
    return np.sin(math.tau * (rounds * phases - lag))


def eased(phases: Floats, marks: Mapping[float, float]) -> Floats:
    """Values by phase, with a halt on each."""
    steps = np.interp(phases, list(marks), range(len(marks)))
    within = steps % 1
    steps += within**2 * (3 - 2 * within) - within
    values: Floats = np.interp(steps, range(len(marks)), list(marks.values()))
    return values


def hop(phases: Floats, off: float, down: float) -> Floats:
    """A parabola of height 1 between two phases."""
    heights: Floats = np.maximum(4 * (phases - off) * (down - phases) / (down - off) ** 2, 0)
    return heights


def steps(phases: Floats, length: float, lift: float) -> Moves:
    """For half of the time each foot is down, and goes back at an even speed, as the ground does."""
    moves: Moves = {}
    for side, sign in SIDES:
        own = (phases + 0.25 * (1 - sign)) % 1
        through = np.maximum(2 * own - 1, 0)
        ahead = length * (0.5 - 2 * own + 2 * through**2 * (3 - 2 * through))
        moves[f"{side} foot", "translation"] = 0.0, lift * np.sin(np.pi * through), ahead
    return moves
