"""Skeletons as they are drawn: a ball at each joint, and a tapered bone from it to each of its children."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling.primitives import bone, sphere
from tweenery.render.view import Lines, Overlay, Solids
from tweenery.scene.bones import skeletons_of
from tweenery.spatial import boxes, transforms
from tweenery.values import Bools, Floats, Ints, Vector

_BONE, _BALL = bone().surfaces[0], sphere(1.0, 5, 8).surfaces[0]
_RIG_COLOUR, _FIGURE_COLOUR = (0.2, 0.6, 0.22), (0.72, 0.69, 0.62)
_AXIS_COLOURS = np.array([(0.9, 0.12, 0.12, 1), (0.2, 0.8, 0.1, 1), (0.12, 0.3, 1.0, 1)])

_SMALLEST = 0.07
"""A joint is as large as on a bone whose radius is this share of the mean bone, or larger."""
_SLIMNESS, _WIDEST = 0.1, 0.24
"""A bone's radius: this share of its length, and at most this share of its skeleton's mean bone."""
_STOUT, _THINNEST = 0.22, 1.6
"""The least radius in a skeleton that stands in for a shape: as a share of the mean bone, and in pixels."""
_SHORTEST_LINE, _SHORTEST_SOLID = 3.0, 7.0
"""Pixels of a skeleton's mean bone. Below the second it is lines; below the first, its shapes alone show."""
_MOST_SOLIDS = 500
"""Beyond this many joints, the skeletons that are smallest on the screen are drawn in lines."""
_END_BALL, _JOINT_REACH, _BONE_REACH, _AXIS_LENGTH = 4.0, 9.0, 4.0, 22.0
"""Pixels."""


class Hit(NamedTuple):
    node: int
    point: Floats
    """On the side of the ball or bone that faces the eye."""


@dataclass(frozen=True, eq=False)
class Bones:
    """The arrays have an entry for each joint that is drawn, with the bone that ends at it."""

    frame: Frame
    viewpoint: Viewpoint
    through: bool
    """Whether they show through shapes."""
    rows: Ints
    head_rows: Ints
    """Its own row, if no bone ends at it."""
    radii: Floats
    """Metres, of the bone at its widest."""
    balls: Floats
    """Radii in metres."""
    solid: Bools

    def overlays(
        self,
        selection: frozenset[int] = frozenset(),
        highlight: Vector = (1, 1, 1),
        colour: Vector = _RIG_COLOUR,
    ) -> tuple[Overlay, ...]:
        if not len(self.rows):
            return ()
        chosen = np.isin(self.frame.shot.nodes.hierarchy.ids, list(selection))
        colours = np.array([colour, highlight], float)
        of_bones, of_balls = colours[chosen[self.head_rows] * 1], colours[chosen[self.rows] * 1]
        thick = self.solid & (self.radii > 0)
        thin = ~thick & (self.head_rows != self.rows)
        ends = np.stack([self._heads[thin], self._tails[thin]], 1)
        balls = transforms.compose(self._tails[self.solid], scale=self.balls[self.solid, None].repeat(3, 1))
        return (
            Lines(ends, np.c_[of_bones[thin], np.full(len(ends), 0.8)][:, None], 1.3, self.through),
            Solids(_BONE, self._placings(thick), of_bones[thick], self.through, edged=True),
            Solids(_BALL, balls, of_balls[self.solid], self.through),
        )

    def axes(self) -> Lines:
        """Each joint's own X, Y and Z."""
        points = self._tails[self.solid]
        lengths = self.viewpoint.metres_per_pixel(points) * _AXIS_LENGTH
        arms = transforms.unit(self.frame.world[self.rows[self.solid], :, :3].mT) * lengths[:, None, None]
        ends = points[:, None, None] + np.stack([np.zeros_like(arms), arms], 2)
        return Lines(
            ends.reshape(-1, 2, 3), np.tile(_AXIS_COLOURS, (len(points), 1))[:, None], 1.8, self.through
        )

    def joints_at(self, pixel: tuple[float, float]) -> list[Hit]:
        """Nearest first. A joint is easier to hit than its ball, but leaves most of a short bone free."""
        scales = self.viewpoint.metres_per_pixel(self._tails)
        misses = np.linalg.norm(self.viewpoint.to_pixels(self._tails) - pixel, axis=1)
        lengths = np.linalg.norm(self._tails - self._heads, axis=1) / scales
        room = np.full(len(self.frame.world), np.inf)
        for rows in self.rows, self.head_rows:
            np.minimum.at(room, rows, np.where(lengths > 1, lengths / 3, np.inf))
        reach = np.maximum(self.balls / scales, np.minimum(room[self.rows], _JOINT_REACH))
        return self._hits(misses, reach, self.rows, self._tails, self.balls)

    def bones_at(self, pixel: tuple[float, float]) -> list[Hit]:
        """The joints that swing them, nearest first."""
        heads, tails = self.viewpoint.to_pixels(self._heads), self.viewpoint.to_pixels(self._tails)
        along = tails - heads
        shares = np.clip(((pixel - heads) * along).sum(1) / np.maximum((along**2).sum(1), 1e-12), 0, 1)
        misses = np.linalg.norm(heads + along * shares[:, None] - pixel, axis=1)
        near, far = self.viewpoint.metres_per_pixel([self._heads, self._tails])
        shares = shares * near / (shares * near + (1 - shares) * far)  # From the screen to the world.
        points = self._heads + (self._tails - self._heads) * shares[:, None]
        radii = self.radii * (1 - shares)
        reach = np.maximum(radii / self.viewpoint.metres_per_pixel(points) + 2, _BONE_REACH)
        return self._hits(misses, reach, self.head_rows, points, radii)

    def joints_within(self, low: Floats, high: Floats) -> list[int]:
        """The ids of those in a rectangle of pixels."""
        pixels = self.viewpoint.to_pixels(self._tails)
        rows = self.rows[((pixels >= low) & (pixels <= high)).all(1)]
        found: list[int] = self.frame.shot.nodes.hierarchy.ids[rows].tolist()
        return found

    @cached_property
    def _heads(self) -> Floats:
        return self.frame.world[self.head_rows, :, 3]

    @cached_property
    def _tails(self) -> Floats:
        return self.frame.world[self.rows, :, 3]

    def _hits(self, misses: Floats, reach: Floats, rows: Ints, points: Floats, radii: Floats) -> list[Hit]:
        """Of those that are missed by much the same, the one in front comes first."""
        found, ids = np.flatnonzero(misses <= reach), self.frame.shot.nodes.hierarchy.ids
        found = found[np.lexsort([self.viewpoint.depth(points[found]), misses[found] // 2])]
        return [Hit(int(ids[rows[at]]), points[at] - self.viewpoint.forward * radii[at]) for at in found]

    def _placings(self, chosen: Bools) -> Floats:
        """A bone rolls with its joint. Its corners go by the first of that one's axes to lie across it."""
        along = self._tails[chosen] - self._heads[chosen]
        axes = transforms.unit(self.frame.world[self.head_rows[chosen], :, :3].mT)
        leans = np.abs((axes * transforms.unit(along)[:, None]).sum(2))
        side = transforms.unit(np.cross(along, axes[np.arange(len(along)), (leans < 0.7).argmax(1)]))
        radii = self.radii[chosen, None]
        linear = np.stack([side * radii, along, transforms.unit(np.cross(side, along)) * radii], -1)
        return transforms.compose(self._heads[chosen], linear)


def bones_of(frame: Frame, viewpoint: Viewpoint, only: frozenset[int] | None, through: bool) -> Bones:
    """As a view to work in shows them."""
    skeletons = skeletons_of(frame.shot.nodes)
    rows, heads, radii, balls, means = _sized(frame, skeletons.is_joint, only)
    tails, tops = frame.world[rows, :, 3], skeletons.tops[rows]
    scales, near = viewpoint.metres_per_pixel(tails), viewpoint.depth_range[0]
    ahead = (viewpoint.depth(tails) > near) & (viewpoint.depth(frame.world[heads, :, 3]) > near)
    sizes = np.where(means > 0, means / _means(scales, tops), np.inf)
    astray = np.abs(viewpoint.to_pixels(tails) - np.divide(viewpoint.size, 2)) - np.divide(viewpoint.size, 2)
    in_sight = _means(ahead & (astray.max(1) < 2 * sizes), tops) > 0
    kept = ahead & in_sight & ((sizes >= _SHORTEST_LINE) | skeletons.is_bare[rows])
    solid = kept & (sizes >= _SHORTEST_SOLID)
    if solid.sum() > _MOST_SOLIDS:
        least = np.sort(sizes[solid])[-_MOST_SOLIDS - 1]
        solid &= sizes > least
    radii = np.maximum(radii, np.minimum(_THINNEST * scales, 2 * radii))
    is_end = ~np.isin(rows, heads[heads != rows])
    balls = np.maximum(balls, scales * np.minimum(np.where(is_end, _END_BALL, _END_BALL / 2), sizes / 5))
    return Bones(frame, viewpoint, through, rows[kept], heads[kept], radii[kept], balls[kept], solid[kept])


def bare_bones(frame: Frame, viewpoint: Viewpoint, only: frozenset[int] | None = None) -> Bones:
    """The skeletons that carry no shape, and stand in for one in the finished picture. They are stouter."""
    rows, heads, radii, balls, means = _sized(frame, skeletons_of(frame.shot.nodes).is_bare, only)
    least = np.maximum(_STOUT * means, _THINNEST * viewpoint.metres_per_pixel(frame.world[rows, :, 3]))
    radii = np.maximum(radii, np.minimum(least, 3 * radii))
    return Bones(frame, viewpoint, False, rows, heads, radii, np.maximum(balls, 0.7 * least), means > 0)


def figures(frame: Frame, viewpoint: Viewpoint) -> tuple[Overlay, ...]:
    return bare_bones(frame, viewpoint).overlays(colour=_FIGURE_COLOUR)


def figures_box(frame: Frame) -> Floats | None:
    """Round the skeletons that carry no shape, with the thickness of their bones."""
    if not (is_bare := skeletons_of(frame.shot.nodes).is_bare).any():
        return None
    rows, *_, means = _sized(frame, is_bare, None)
    points, room = frame.world[rows, :, 3], _WIDEST * means[:, None]
    return boxes.around(np.r_[points - room, points + room])


def _sized(
    frame: Frame, wanted: Bools, only: frozenset[int] | None
) -> tuple[Ints, Ints, Floats, Floats, Floats]:
    """The rows that show, their heads, the radii of bones and balls, and their skeletons' mean bones."""
    rows = np.flatnonzero(wanted & frame.visible)
    if only is not None:
        rows = rows[np.isin(frame.shot.nodes.hierarchy.ids[rows], list(only))]
    skeletons = skeletons_of(frame.shot.nodes)
    heads = np.where(skeletons.heads[rows] < 0, rows, skeletons.heads[rows])
    lengths = np.linalg.norm(frame.world[rows, :, 3] - frame.world[heads, :, 3], axis=1)
    lengths[skeletons.is_stem[heads]] = 0
    tops = skeletons.tops[rows]
    means = _means(lengths, tops) / np.maximum(_means(lengths > 0, tops), 1e-9)
    radii = np.minimum(_SLIMNESS * lengths, _WIDEST * means)
    widest = np.zeros(len(frame.world))
    np.maximum.at(widest, heads, radii)
    return rows, heads, radii, 0.7 * np.maximum(np.maximum(widest[rows], radii), _SMALLEST * means), means


def _means(numbers: Floats | Bools, groups: Ints) -> Floats:
    """For each number, the mean of its group."""
    means: Floats = np.bincount(groups, numbers)[groups] / np.bincount(groups)[groups]
    return means
