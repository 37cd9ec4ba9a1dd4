"""How each item of a frame looks, whatever draws it and from wherever."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.geometry import Geometry
from tweenery.evaluate.layout import Layout
from tweenery.render.items import own_styles, rest_corners, two_sided_items
from tweenery.scene.material import AlphaMode, Material
from tweenery.scene.properties import MATERIAL_PROPERTIES
from tweenery.values import Bools, Floats, Ints, Latest

_COLUMNS = np.array([entry.name for entry in MATERIAL_PROPERTIES for _ in range(entry.width)])
_LOW = np.array([entry.low for entry in MATERIAL_PROPERTIES for _ in range(entry.width)])
_HIGH = np.array([entry.high for entry in MATERIAL_PROPERTIES for _ in range(entry.width)])


class Palette:
    """The materials that a geometry uses. The arrays have an entry for each of its items."""

    def __init__(self, geometry: Geometry, materials: Mapping[int, Material]) -> None:
        identities, rows = np.unique(geometry.materials, return_inverse=True)
        self.materials = {identity: materials[identity] for identity in identities.tolist()}
        self.rows: Ints = rows
        """Which of `materials` it has, counting from 0."""
        used = self.materials.values()
        self.blends: Bools = np.array([one.alpha_mode is AlphaMode.BLEND for one in used], bool)[rows]
        self.masks: Bools = np.array([one.alpha_mode is AlphaMode.MASK for one in used], bool)[rows]


@dataclass(frozen=True, eq=False)
class Appearance:
    """All its arrays but `numbers` have an entry for each item."""

    frame: Frame
    palette: Palette
    numbers: Floats
    """A row for each of the palette's materials, with the values that it has in this frame."""
    styles: Ints
    """An index into STYLES, or FOLLOWS_VIEW."""
    two_sided: Bools
    colours: Floats
    """Base colour and opacity."""
    blended: Bools
    mirrored: Bools

    def of(self, name: str) -> Floats:
        """(materials, components) for a property of materials."""
        return self.numbers[:, name == _COLUMNS]


class Appearances:
    """Works them out for one scene, and keeps what lasts from frame to frame."""

    def __init__(self) -> None:
        self.of = Latest(self._appearance)
        self.rest_corners = Latest(rest_corners)
        self._palette = Latest(Palette)
        self._places = Latest(_places)
        self._own_styles = Latest(own_styles)
        self._two_sided = Latest(two_sided_items)

    def _appearance(self, frame: Frame) -> Appearance:
        geometry, options, materials = frame.cast.geometry, frame.shot.nodes.options, frame.project.materials
        palette = self._palette(geometry, materials)
        numbers = np.clip(frame.values[self._places(palette, frame.layout)], _LOW, _HIGH)
        colours = numbers[palette.rows, :4]
        x, y, z = frame.matrices[geometry.first_matrices, :, :3].transpose(1, 0, 2)
        return Appearance(
            frame,
            palette,
            numbers,
            self._own_styles(geometry, options),
            self._two_sided(geometry, options, materials),
            colours,
            blended=palette.blends | ((colours[:, 3] < 1) & ~palette.masks),
            mirrored=(np.cross(x, y) * z).sum(1) < 0,
        )


def _places(palette: Palette, layout: Layout) -> Ints:
    """(materials, numbers) indices into a frame's values."""
    starts = np.array([layout.columns(material, str(_COLUMNS[0]))[0] for material in palette.materials], int)
    places: Ints = starts[:, None] + np.arange(len(_COLUMNS))
    return places
