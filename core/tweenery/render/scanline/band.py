"""The samples of some rows of a picture, which one thread draws from start to finish."""

import threading
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import DTypeLike

from tweenery.render.renderer import Picture
from tweenery.render.scanline import blending, raster
from tweenery.render.scanline.fragments import FRAGMENT, gather_hits, gather_owners, weigh
from tweenery.render.scanline.layers import Layer, Screen
from tweenery.render.scanline.raster import HIT, Grid
from tweenery.values import Floats, Ints, Records, Vector

Test = tuple[float, float]
"""Where a layer shows, beside what is there: see `raster.scan`."""
NEARER, AS_NEAR, HOWEVER_FAR, ANYWHERE = (1.0, 0.0), (1.000001, 0.0), (1.0, 1e-30), (1e30, 0.0)

_NO_HITS = np.empty(0, HIT)
_NO_COLOURS = np.empty((0, 0, 4), np.float32)
_rooms = threading.local()


def room(name: str, count: int, dtype: DTypeLike) -> Records:
    """This thread's array of that name, with whatever it held last. Fresh memory would cost page faults."""
    kept: Records | None = getattr(_rooms, name, None)
    if kept is None or len(kept) < count:
        setattr(_rooms, name, kept := np.empty(count + count // 4, dtype))
    return kept[:count]


class Band:
    """`keep_nearest` comes first, then `shade`; after that, layers can be laid over it in any order."""

    def __init__(self, grid: Grid, number: int, nearness: Floats | None = None) -> None:
        """It keeps its nearness in its rows of `nearness`, if that is given, and adds to what they hold."""
        self._grid, self._number, self._top = grid, number, number * grid.rows
        self.rows = slice(self._top, min(self._top + grid.rows, grid.height))
        shape = (self.rows.stop - self._top) * len(grid.offsets), grid.width
        self._size = shape[0] * shape[1]
        own = room("nearness", self._size, np.float32) if nearness is None else nearness[self.rows]
        self._nearness, self._owners = own.reshape(shape), room("owners", self._size, np.int32).reshape(shape)
        self._shaded: Floats = np.empty((0, 4), np.float32)
        self._backdrop: Floats | None = None
        if nearness is None:
            self.forget_nearness()

    def forget_nearness(self) -> None:
        self._nearness.fill(0)

    def keep_nearest(self, layer: Layer) -> None:
        self._owners.fill(-1)
        self._scan(layer, layer.of(self._number), _NO_HITS, NEARER)

    def shade(self, layer: Layer, backdrop: Floats) -> None:
        """Shade what was kept of an opaque layer. So what is hidden costs no shading."""
        self._backdrop = backdrop
        if len(entries := layer.of(self._number)):
            fragments = room("fragments", self._size, FRAGMENT)
            fragments = fragments[: gather_owners(self._owners, self._grid, self._top, fragments)]
            weigh(layer.faces, entries, layer.needs_slopes, fragments)
            self._shaded = layer.shader(fragments)

    def cover(self, layer: Layer) -> None:
        """Keep and shade what is nearer of another opaque layer. It comes before any `lay`."""
        if len(layer.of(self._number)):
            under, shaded = self._owners.copy(), self._shaded
            self.keep_nearest(layer)
            assert self._backdrop is not None
            self.shade(layer, self._backdrop)
            np.copyto(self._owners, np.where(self._owners < 0, under, self._owners + len(shaded)))
            self._shaded = np.concatenate([shaded, self._shaded])

    def lay(self, layer: Layer, where: Test = NEARER, hides: bool = False) -> None:
        """Shade each of a layer's faces where it shows, and blend them in order."""
        entries = layer.of(self._number)
        while len(entries):
            hits = room("hits", 4 * self._size, HIT)
            done, count = self._scan(layer, entries, hits, where)
            if count:
                colours = _NO_COLOURS if self._backdrop is None else self._colours
                hits, fragments = hits[:count], room("fragments", count, FRAGMENT)
                latest = np.full((self._grid.rows, self._grid.width), -1, np.int32)
                fragments = fragments[: gather_hits(hits, self._grid, self._top, latest, fragments)]
                weigh(layer.faces, entries, layer.needs_slopes, fragments)
                blending.lay(hits, layer.shader(fragments), hides, self._nearness, colours)
            entries = entries[done:]

    def tint(self, opacities: Floats, colour: Vector) -> None:
        """Blend a colour over whole pixels. `opacities` has one for each pixel of the picture."""
        rows, columns = np.nonzero(opacities[self.rows])
        if len(rows):
            pixels = self._colours.reshape(-1, len(self._grid.offsets), self._grid.width, 4)
            under, shares = pixels[rows, :, columns], opacities[self.rows][rows, columns, None, None]
            pixels[rows, :, columns] = under + (np.r_[colour, 1] - under) * shares

    def resolve(self, picture: Picture) -> None:
        assert self._backdrop is not None
        blending.resolve(self._owners, self._shaded, self._backdrop, blending.LEVELS, picture[self.rows])

    @cached_property
    def _colours(self) -> Floats:
        """(lines, width, 4). Samples share their fragments' colours until something is laid over them."""
        assert self._backdrop is not None
        colours = room("colours", 4 * self._size, np.float32).reshape(*self._owners.shape, 4)
        blending.spread(self._owners, self._shaded, self._backdrop, len(self._grid.offsets), colours)
        self._owners, self._shaded = _counting(self._owners.shape), colours.reshape(-1, 4)
        return colours

    def _scan(self, layer: Layer, entries: Ints, hits: Records, where: Test) -> tuple[int, int]:
        buffers = self._nearness, self._owners, hits
        return raster.scan(layer.faces, entries, self._grid, self._top, *buffers, where)


def nearness_of(screen: Screen, whole: Layer, masked: Layer, nearness: Floats) -> None:
    """Add to it for a screen with one sample to the pixel. It is 0 where there is nothing."""

    def draw(number: int) -> None:
        band = Band(screen.grid, number, nearness)
        band.keep_nearest(whole)
        band.lay(masked, hides=True)

    screen.crew.each(draw, screen.bands)


@lru_cache(8)
def _counting(shape: tuple[int, int]) -> Ints:
    return np.arange(shape[0] * shape[1], dtype=np.int32).reshape(shape)
