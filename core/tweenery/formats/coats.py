"""A painted surface as plain ones, for formats that know neither paint nor an inside colour."""

from dataclasses import replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from tweenery.modelling.painting import Side, paint_on
from tweenery.scene.material import AlphaMode, MapRole, Material
from tweenery.scene.mesh import Surface
from tweenery.values import Bools


class Coat(Enum):
    """What gives some faces their colour. The value ends the name of their material."""

    MATERIAL = ""
    PAINT = " paint"
    """As vertex colours."""
    INSIDE = " inside"
    """The material's inside colour."""

    def on(self, material: Material) -> Material:
        """A plain material that looks like this coat on `material`."""
        if self is Coat.MATERIAL:
            return replace(material, inside_colour=None)
        maps = dict(material.maps)
        base = maps.pop(MapRole.BASE_COLOUR, None)
        if base is not None and material.alpha_mode is not AlphaMode.OPAQUE and base.image.has_alpha():
            maps.setdefault(MapRole.OPACITY, base)
        colour = material.inside_colour if self is Coat.INSIDE else None
        name = (material.name + self.value).lstrip()
        return replace(material, name=name, base_colour=colour or (1, 1, 1), inside_colour=None, maps=maps)


class Patch(NamedTuple):
    surface: Surface
    coat: Coat
    double_sided: bool = False


def outsides(surface: Surface, double_sided: bool = False) -> list[Patch]:
    """The fronts alone, or with backs that look the same."""
    if surface.outside_colours is None or not surface.triangles:
        return [Patch(surface, Coat.MATERIAL, double_sided)]
    return _patches(surface, np.ones(surface.triangles, bool), Side.OUTSIDE, Coat.MATERIAL, double_sided)


def both_sides(surface: Surface, material: Material) -> list[Patch]:
    """A face whose sides differ is there twice, back to back. The backs come first, for blending."""
    outside, inside = paint_on(surface, Side.OUTSIDE), paint_on(surface, Side.INSIDE)
    differs = ~np.isclose(outside, inside).all(1) | (
        (inside[:, 3] == 0) & (material.inside_colour is not None)
    )
    if not differs.any():
        return outsides(surface, double_sided=True)
    bare = Coat.MATERIAL if material.inside_colour is None else Coat.INSIDE
    return [
        *_patches(_turned(surface), differs, Side.INSIDE, bare, False),
        *_patches(surface, differs, Side.OUTSIDE, Coat.MATERIAL, False),
        *_patches(surface, ~differs, Side.OUTSIDE, Coat.MATERIAL, True),
    ]


def _patches(surface: Surface, faces: Bools, side: Side, bare: Coat, double_sided: bool) -> list[Patch]:
    is_painted, patches = paint_on(surface, side)[:, 3] > 0, []
    for coat, chosen in (bare, faces & ~is_painted), (Coat.PAINT, faces & is_painted):
        if not chosen.any():
            continue
        vertices, indices = np.unique(surface.indices[chosen], return_inverse=True)
        part = surface.taken(vertices, indices.reshape(-1, 3))
        colours = part.colours
        if coat is Coat.PAINT or (coat is Coat.INSIDE and colours is not None):
            colours = np.ones((len(vertices), 4), np.float32) if colours is None else colours.copy()
            colours[:, :3] = getattr(part, side.field)[:, :3] if coat is Coat.PAINT else 1
        part = replace(part, colours=colours, outside_colours=None, inside_colours=None)
        patches.append(Patch(part, coat, double_sided))
    return patches


def _turned(surface: Surface) -> Surface:
    return replace(
        surface,
        indices=surface.indices[:, ::-1],
        normals=None if surface.normals is None else -surface.normals,
        morph_normals=None if surface.morph_normals is None else -surface.morph_normals,
    )
