"""The shapes and the agents that cast a frame's shadows, and their depth maps."""

from collections.abc import Sequence

import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.crowds.parade import Parade
from tweenery.render.scanline.layers import Crew, Screen
from tweenery.render.scanline.ranks import Ranks
from tweenery.render.scanline.stage import Pose, Posed, Stage
from tweenery.render.shadowing import SKY_TILE
from tweenery.values import Bools, Floats


class Casters:
    """`boxes` and `casters` have an entry for each item, and then the crowds'."""

    def __init__(self, stage: Stage, pose: Pose, shapes: Bools, parade: Parade, crew: Crew) -> None:
        self._stage, self._pose, self._shapes, self._parade, self.crew = (
            stage,
            pose,
            len(shapes),
            parade,
            crew,
        )
        self.boxes, self.casters = parade.among(pose.appearance.frame.boxes, shapes)

    @property
    def triangles(self) -> int:
        """That go into each of the sky's maps."""
        return self._pose.triangles + self._parade.triangles(self._parade.casting(SKY_TILE))

    def depth_maps(
        self, casters: Bools, viewpoints: Sequence[Viewpoint], side: int, detail: int
    ) -> tuple[Floats, Floats]:
        """And the lens of each. Agents are as fine as suits a map of `detail` texels a side."""
        maps = np.zeros((len(viewpoints), side, side), np.float32)
        screens = [Screen(self.crew, viewpoint, (side, side)) for viewpoint in viewpoints]

        def draw(posed: Posed, items: Bools) -> None:
            self.crew.each(lambda number: posed.nearness(screens[number], items, maps[number]), len(screens))

        draw(self._pose, casters[: self._shapes])
        for runs in self._parade.in_rounds(self._parade.casting(detail)):
            ranks = Ranks(self._stage.lineup, self._parade.appearance, runs, self.crew)
            draw(ranks, ranks.everyone >= 0)
        return maps, np.array([screen.lens for screen in screens])
