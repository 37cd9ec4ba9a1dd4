"""Light stand-ins for heavy images and meshes."""

import io
from dataclasses import replace
from functools import lru_cache

import numpy as np
import PIL.Image

from tweenery.errors import SceneError
from tweenery.modelling.warping import seen_box
from tweenery.scene.material import Image, MapRole
from tweenery.scene.mesh import Mesh, Surface

COLOUR_ROLES = MapRole.BASE_COLOUR, MapRole.EMISSION

_LEAST_TRIANGLES, _CELLS = 600, 20
_SIDE = 128
"""The most pixels across a coarse image."""


@lru_cache(256)
def mean_pixel(image: Image) -> bytes:
    """A PNG of one pixel. It is opaque, so that a cut-out shape does not vanish."""
    colour = image.rgba().resize((1, 1), PIL.Image.Resampling.BOX).convert("RGB")
    colour.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def image(full: Image) -> bytes | None:
    """None for one of high dynamic range, or one that would not be much lighter."""
    try:
        picture = full.rgba() if full.has_alpha() else full.rgba().convert("RGB")
    except SceneError:
        return None
    picture.thumbnail((_SIDE, _SIDE), PIL.Image.Resampling.BOX)
    picture.save(file := io.BytesIO(), "WEBP", quality=75)
    return file.getvalue() if file.tell() < len(full.content) / 4 else None


def mesh(full: Mesh) -> Mesh:
    """With the vertices in each cell of a grid made one, which keeps its weights, morphs and coordinates.

    The simplifier of crowds would lose the morphs: it makes new vertices, and fits colours to pictures.
    """
    if full.triangles < _LEAST_TRIANGLES:
        return full
    cell = float(np.ptp(seen_box(full), axis=0).max()) / _CELLS or 1.0
    return replace(full, surfaces=tuple(_clustered(surface, cell) for surface in full.surfaces))


def _clustered(surface: Surface, cell: float) -> Surface:
    if not surface.triangles:
        return surface
    _, firsts, cells = np.unique(
        np.floor(surface.positions / cell), axis=0, return_index=True, return_inverse=True
    )
    a, b, c = (faces := cells.ravel()[surface.indices]).T
    kept = faces[(a != b) & (b != c) & (c != a)]
    return surface.taken(firsts, kept if len(kept) else faces[:1])
