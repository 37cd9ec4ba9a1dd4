"""A layer is faces that are drawn alike, dealt out to the bands that they touch."""

import math
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import TypeVar

import numpy as np

from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.scanline import raster
from tweenery.render.scanline.raster import Faces, Grid
from tweenery.values import Bools, Floats, Ints, Records

T = TypeVar("T")

Shader = Callable[[Records], Floats]
"""From fragments to their (fragments, 4) float32 colours: linear, from 0 to 1, with opacity."""

MOST_SAMPLES = 16
_SAMPLES_IN_A_BAND = 80_000
"""Few enough to stay in a core's cache, and enough to outweigh the Python that a band costs."""
_SHARE = 30_000
"""How many vertices or faces are worth handing to a thread."""
_TO_PIXELS = np.array([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, -1, 1], [0, 0, 0, 2]]) / 2


@dataclass(frozen=True)
class Layer:
    faces: Faces
    entries: Ints
    """(run, face), band after band, and within a band in the order of drawing."""
    starts: list[int]
    """Of each band in `entries`, and then their end."""
    shader: Shader
    needs_slopes: bool
    """Whether the shader reads `across` and `down`."""

    def of(self, band: int) -> Ints:
        return self.entries[self.starts[band] : self.starts[band + 1]]


class Crew:
    """The threads. How work is split never depends on how many there are, so neither does a picture."""

    def __init__(self, threads: int) -> None:
        self._own = threading.local()
        self._pool = ThreadPoolExecutor(threads, "scanline", partial(setattr, self._own, "is_member", True))

    def each(self, work: Callable[[int], T], count: int) -> list[T]:
        """A member does what it asks for itself, since the others may all be waiting too."""
        if count == 1 or hasattr(self._own, "is_member"):
            return [work(number) for number in range(count)]
        return list(self._pool.map(work, range(count)))

    def shared(self, work: Callable[[int, int], T], sizes: Ints) -> list[T]:
        """Call `work` with the start and the end of each of some like shares of things of these sizes."""
        cuts = np.flatnonzero(np.diff(sizes.cumsum() // _SHARE)) + 1
        shares = list(pairwise([0, *cuts.tolist(), len(sizes)]))
        return self.each(lambda number: work(*shares[number]), len(shares))

    def close(self) -> None:
        self._pool.shutdown()


class Screen:
    """The samples of a viewpoint's picture."""

    def __init__(self, crew: Crew, viewpoint: Viewpoint, size: tuple[int, int], samples: int = 1) -> None:
        self.crew, self.viewpoint = crew, viewpoint
        width, height = (int(side) for side in size)
        rows = min(max(_SAMPLES_IN_A_BAND // (width * samples), 2), 64)
        self.grid = Grid(width, height, rows, _offsets(samples))
        self.bands = -(-height // rows)
        self.lens: Floats = np.diag([width, height, 1, 1]) @ _TO_PIXELS @ viewpoint.clip_matrix
        """From the world to `Faces.corners`."""
        eye = np.r_[viewpoint.eye, 1] if viewpoint.is_perspective else np.r_[-viewpoint.forward, 0]
        self.eye: tuple[float, float, float, float] = tuple(eye.tolist())

    def may_see(self, boxes: Floats, margin: float) -> Bools:
        """Which of some (boxes, 2, 3) may come within `margin` pixels of the picture."""
        x, y, nearness, w = self.lens
        right, bottom = self.grid.width + margin, self.grid.height + margin
        planes = np.array(
            [x + margin * w, right * w - x, y + margin * w, bottom * w - y, nearness, w - nearness]
        )
        farthest = np.c_[np.minimum(planes[:, :3], 0), np.maximum(planes[:, :3], 0)]
        inside: Bools = (np.einsum("pi,bi->pb", farthest, boxes.reshape(-1, 6)) >= -planes[:, 3:]).all(0)
        return inside

    def corners(self, positions: Floats) -> Floats:
        corners, step = np.empty((len(positions), 4)), 4 * _SHARE

        def project(number: int) -> None:
            share = slice(number * step, (number + 1) * step)
            raster.project(positions[share], self.lens, corners[share])

        self.crew.each(project, -(-len(positions) // step))
        return corners

    def layer(self, faces: Faces, shader: Shader, needs_slopes: bool = False) -> Layer:
        sizes, nowhere = faces.runs["faces"], np.empty((0, 2), np.int32)

        def sifted(first: int, last: int) -> tuple[Ints, Ints]:
            found, counts = np.empty((sizes[first:last].sum(), 4), np.int32), np.zeros(self.bands, np.int64)
            found = found[: raster.sift(faces, first, last, self.grid, found)].copy()
            raster.deal(found, counts, nowhere)
            return found, counts

        shares = self.crew.shared(sifted, sizes)
        starts = np.r_[0, sum(counts for _, counts in shares)].cumsum()
        entries, places = np.empty((starts[-1], 2), np.int32), starts[:-1].copy()
        for found, _ in shares:
            raster.deal(found, places, entries)
        return Layer(faces, entries, starts.tolist(), shader, needs_slopes)


def _offsets(samples: int) -> Floats:
    """No two samples share a column, and neighbouring lines have theirs far apart. Four lie as a GPU's do."""
    if samples == 4:
        return np.array([0.375, 0.875, 0.125, 0.625])
    strides = [stride for stride in range(1, samples + 1) if math.gcd(stride, samples) == 1]
    stride = min(strides, key=lambda stride: abs(stride - math.sqrt(samples)))
    offsets: Floats = (np.arange(samples) * stride % samples + 0.5) / samples
    return offsets
