"""Sorting a crowd's agents into squads, by role and by how large they look."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tweenery.evaluate.crowds.throng import Throng
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.kernel import kernel
from tweenery.render.crowds.levels import Level
from tweenery.render.crowds.lineup import Figure
from tweenery.values import Bools, Floats, Ints, frozen

PLACE, POSE, COSINE, SINE, SIZE, DEPTH, TINT, STANCE_WIDTH = 0, 3, 4, 5, 6, 7, 8, 12
"""The columns of `Squad.stances`. The shaders know them too."""

_STAGGER = 0.3
"""Agents change level at sizes that differ by up to this share, so that no line of change crosses a crowd."""
_GOLDEN = (math.sqrt(5) - 1) / 2


class Sight(NamedTuple):
    """What is seen, and how large. A plane is the weights of x, y, z and 1 in the world."""

    bounds: Floats
    """(planes, 4), which give metres inside what is seen."""
    pixel: Floats
    """The plane that gives the metres of a pixel."""
    depth: Floats
    """The plane that gives metres from the eye."""

    @classmethod
    def of(cls, viewpoint: Viewpoint, pixel_ratio: float) -> "Sight":
        x, y, z, w = viewpoint.clip_matrix
        wide, high = (w * (1 + 4 / side) for side in viewpoint.size)  # A wire reaches past its edge.
        bounds = np.array([wide + x, wide - x, high + y, high - y, w + z, w - z])
        bounds /= np.maximum(np.linalg.norm(bounds[:, :3], axis=1, keepdims=True), 1e-300)
        pixel = w * 2 * viewpoint.half_height(1.0) / (viewpoint.size[1] * pixel_ratio)
        return cls(bounds, pixel, np.r_[viewpoint.forward, -viewpoint.forward @ viewpoint.eye])

    @classmethod
    def everywhere(cls, pixel: float) -> "Sight":
        return cls(np.zeros((0, 4)), np.array([0, 0, 0, pixel], float), np.zeros(4))


class Space(NamedTuple):
    """A crowd's, in the world."""

    matrix: Floats
    """4x4."""
    normal_matrix: Floats
    """3x3. What it gives is not of length one."""
    is_mirrored: bool

    @classmethod
    def of(cls, matrix: Floats) -> "Space":
        rows = matrix[:3, :3] / (np.abs(matrix[:3, :3]).max() or 1)
        cofactors = np.cross(rows[[1, 2, 0]], rows[[2, 0, 1]])
        is_mirrored = bool(rows[0] @ cofactors[0] < 0)
        return cls(matrix, -cofactors if is_mirrored else cofactors, is_mirrored)


@dataclass(frozen=True, eq=False)
class Squad:
    """Agents of one role that are drawn at one level of detail."""

    node: int
    level: Level
    items: range
    """The level's, in the line-up."""
    space: Space
    stances: Floats
    """(agents, STANCE_WIDTH) float32: place and row of `bones`; heading, size and depth; tint."""
    bones: Floats
    """(poses, bones, 3, 4) float32. Some agent has each pose."""


class Sighted(NamedTuple):
    """The agents that are present and may be seen. The other arrays have an entry for every agent."""

    agents: Ints
    pixels: Floats
    """That its actor's size takes."""
    depths: Floats


def sighted(throng: Throng, sight: Sight) -> Sighted:
    crowd, stretch = throng.crowd, np.linalg.norm(throng.matrix[:3, :3], 2)
    balls = np.array([(*role.actor.ball, role.actor.size) for role in crowd.roles]) * (1, stretch, stretch)
    planes = np.vstack([sight.depth, sight.pixel, sight.bounds]) @ throng.matrix
    pixels, depths = np.zeros((2, len(crowd.agents)), np.float32)
    own = _fixed(crowd.agents.roles, np.uint8), _fixed(crowd.agents.present, bool), _fixed(crowd.sizes)
    return Sighted(_sight(*own, _fixed(throng.stride.places), balls, planes, pixels, depths), pixels, depths)


def squads_of(
    node: int,
    throng: Throng,
    figures: Sequence[Figure],
    seen: Sighted,
    in_full: bool,
    in_depth: bool = False,
) -> Iterator[Squad]:
    """There is a figure for each role. `in_depth` puts the farthest agents first."""
    agents, crowd = seen.agents, throng.crowd
    if not len(agents):
        return
    if in_depth:
        agents = agents[np.argsort(-seen.depths[agents], stable=True)]
    columns = throng.stride.places, throng.stride.headings, crowd.sizes, crowd.agents.tints, seen.depths
    fixed, space = tuple(map(_fixed, columns)), Space.of(throng.matrix)
    for role, members, poses, bones in throng.posed(agents, None if in_full else seen.pixels.take(agents)):
        (levels, guises, items), poses = figures[role], poses.astype(np.int64)
        limits = np.array([(level.guise, level.largest) for level in levels[: 1 if in_full else None]])
        numbers = _levels(members, guises.of(bones).take(poses), seen.pixels, limits)
        for number in np.flatnonzero(np.bincount(numbers)).tolist():
            chosen, binds = np.flatnonzero(numbers == number), levels[number].binds
            stances, used = _stances(members.take(chosen), poses.take(chosen), len(bones), *fixed)
            own = bones[used] if binds is None else _rebound(bones, used, binds)
            yield Squad(node, levels[number], items[number], space, stances, own)


def _fixed(array: NDArray[Any], dtype: DTypeLike = np.float32) -> NDArray[Any]:
    """Of one type wherever it came from, so that a kernel is compiled once."""
    return frozen(np.ascontiguousarray(array, dtype).view())


@kernel
def _sight(
    roles: Ints,
    present: Bools,
    sizes: Floats,
    places: Floats,
    balls: Floats,
    planes: Floats,
    pixels: Floats,
    depths: Floats,
) -> Ints:
    """`balls` has each role's height of centre, radius and size; `planes` the depth, pixel and bounds."""
    found, count = np.empty(len(roles), np.int64), 0
    for agent in range(len(roles)):
        role, size, is_seen = roles[agent], sizes[agent], present[agent]
        x, y, z = places[agent, 0], places[agent, 1] + balls[role, 0] * size, places[agent, 2]
        for at in range(2, len(planes)):
            inside = planes[at, 0] * x + planes[at, 1] * y + planes[at, 2] * z + planes[at, 3]
            is_seen &= inside >= -balls[role, 1] * size
        if is_seen:
            pixel = planes[1, 0] * x + planes[1, 1] * y + planes[1, 2] * z + planes[1, 3]
            pixels[agent] = balls[role, 2] * size / max(pixel, 1e-12)
            depths[agent] = planes[0, 0] * x + planes[0, 1] * y + planes[0, 2] * z + planes[0, 3]
            found[count] = agent
            count += 1
    return found[:count]


@kernel
def _levels(agents: Ints, guises: Ints, pixels: Floats, limits: Floats) -> Ints:
    """`limits` has each level's guise and largest size."""
    levels = np.zeros(len(agents), np.uint8)
    for index in range(len(agents)):
        turns = agents[index] * _GOLDEN
        size = pixels[agents[index]] * (1 + _STAGGER * (turns - math.floor(turns) - 0.5))
        for level in range(1, len(limits)):
            if limits[level, 0] == guises[index] and size <= limits[level, 1]:
                levels[index] = level
    return levels


@kernel
def _rebound(bones: Floats, used: Ints, binds: Floats) -> Floats:
    """`bones[used] @ binds`, which numpy is slow at for matrices so small."""
    out = np.empty((len(used), len(binds), 3, 4), np.float32)
    for row, pose in enumerate(used):
        for bone in range(len(binds)):
            for i in range(3):
                x, y, z = bones[pose, bone, i, 0], bones[pose, bone, i, 1], bones[pose, bone, i, 2]
                for j in range(4):
                    out[row, bone, i, j] = (
                        x * binds[bone, 0, j] + y * binds[bone, 1, j] + z * binds[bone, 2, j]
                    )
                out[row, bone, i, 3] += bones[pose, bone, i, 3]
    return out


@kernel
def _stances(
    agents: Ints,
    poses: Ints,
    count: int,
    places: Floats,
    headings: Floats,
    sizes: Floats,
    tints: Floats,
    depths: Floats,
) -> tuple[Floats, Ints]:
    """And which of the `count` poses they use, in the order that they number them."""
    out = np.zeros((len(agents), STANCE_WIDTH), np.float32)
    rows, used, found = np.full(count, -1), np.empty(count, np.int64), 0
    for index in range(len(agents)):
        agent, pose = agents[index], poses[index]
        if rows[pose] < 0:
            rows[pose], used[found] = found, pose
            found += 1
        for axis in range(3):
            out[index, PLACE + axis], out[index, TINT + axis] = places[agent, axis], tints[agent, axis]
        out[index, COSINE], out[index, SINE] = math.cos(headings[agent]), math.sin(headings[agent])
        out[index, POSE], out[index, SIZE], out[index, DEPTH] = rows[pose], sizes[agent], depths[agent]
    return out, used[:found]
