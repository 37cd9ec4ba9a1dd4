"""The layers that a picture's agents make."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from tweenery.render.crowds.parade import Parade, Run
from tweenery.render.passes import WIRE_GAIN, WIRE_LIFT
from tweenery.render.scanline.layers import Layer, Screen, Shader
from tweenery.render.scanline.light import Light
from tweenery.render.scanline.ranks import Ranks
from tweenery.render.scanline.stage import Stage
from tweenery.render.view import View
from tweenery.values import Floats, Records


class CrowdLayers:
    def __init__(self, stage: Stage, parade: Parade, light: Light, screen: Screen, view: View) -> None:
        """`stage` is the line-up's."""
        self.parade = parade
        self._stage, self._light, self._screen, self._view = stage, light, screen, view

    def opaque(self) -> Iterator[Layer]:
        parade = self.parade
        yield from self._shaded([run for run in parade.opaque if not self._is_masked(run)])
        for ranks in self._ranks(parade.tiny):
            yield self._layer(ranks, ranks.lit_at_vertices(self._screen, self._light.colours))

    def masked(self) -> Iterator[Layer]:
        """And wires, which may have holes too."""
        parade = self.parade
        yield from self._shaded([run for run in parade.opaque if self._is_masked(run)])
        for is_outlined in False, True:
            for ranks in self._ranks([run for run in parade.wired if parade.is_outlined(run) == is_outlined]):
                yield self._layer(ranks, partial(self._wires, ranks, is_outlined))

    def blended(self) -> Iterator[Layer]:
        return self._shaded(self.parade.blended)

    def mark_outlined(self, screen: Screen, nearness: Floats) -> None:
        for ranks in self._ranks(self.parade.outlined):
            ranks.nearness(screen, ranks.everyone >= 0, nearness, culls=True)

    def _is_masked(self, run: Run) -> bool:
        return bool(self.parade.appearance.palette.masks[run.item])

    def _ranks(self, runs: list[Run]) -> Iterator[Ranks]:
        for some in self.parade.in_rounds(runs):
            yield Ranks(self._stage, self.parade.appearance, some, self._screen.crew)

    def _shaded(self, runs: list[Run]) -> Iterator[Layer]:
        return (self._layer(ranks, partial(self._colours, ranks)) for ranks in self._ranks(runs))

    def _layer(self, ranks: Ranks, shader: Shader) -> Layer:
        faces = ranks.faces(self._screen.corners(ranks.cast.positions), ranks.everyone)
        return self._screen.layer(faces, shader, ranks.is_mapped)

    def _colours(self, ranks: Ranks, fragments: Records) -> Floats:
        return self._light.colours(ranks.spots(fragments, self._screen))

    def _wires(self, ranks: Ranks, is_outlined: bool, fragments: Records) -> Floats:
        colours = self._colours(ranks, fragments)
        colours[:, :3] = self._view.outline_colour if is_outlined else WIRE_LIFT + WIRE_GAIN * colours[:, :3]
        colours[:, 3] = np.where(ranks.masks[fragments["item"]], colours[:, 3], 1)
        return colours
