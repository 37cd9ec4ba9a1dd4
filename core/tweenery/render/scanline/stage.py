"""A scene that is kept loaded, and some of its items posed for one picture."""

from functools import cached_property

import numpy as np

from tweenery.evaluate.deforming import ABSENT, deform
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.geometry import Geometry
from tweenery.evaluate.layout import Layout
from tweenery.render.appearance import Appearance, Appearances, Palette
from tweenery.render.crowds.parade import GreenRoom
from tweenery.render.items import STYLES
from tweenery.render.scanline import raster
from tweenery.render.scanline.band import nearness_of, room
from tweenery.render.scanline.dressing import ITEM, MATERIAL, SPOT, Cast, dress
from tweenery.render.scanline.layers import Crew, Screen
from tweenery.render.scanline.mapping import apply_maps
from tweenery.render.scanline.raster import Faces
from tweenery.render.scanline.stock import Stock
from tweenery.render.scanline.textures import Textures
from tweenery.scene.material import AlphaMode
from tweenery.scene.nodes import Style
from tweenery.values import Bools, Floats, Ints, Latest, Records

_TEXTURED, _FLAT, _WIREFRAME = map(STYLES.index, (Style.TEXTURED, Style.FLAT, Style.WIREFRAME))
_AS_THEY_ARE = "opacity", "metallic", "roughness", "normal_strength", "occlusion_strength"


class Stage:
    """What lasts from frame to frame."""

    def __init__(self) -> None:
        self.appearances, self.textures = Appearances(), Textures()
        self.stock = Latest(Stock)
        self.first_weights = Latest(_first_weights)
        self.wardrobe = Latest(_Wardrobe)
        self.green_room = GreenRoom()

    @cached_property
    def lineup(self) -> "Stage":
        """That of its crowds' line-up."""
        return Stage()


class Posed:
    """Items to draw, each of which shows one of a frame's. A subclass fills their positions and normals."""

    def __init__(
        self,
        stage: Stage,
        appearance: Appearance,
        sources: Ints,
        styles: Ints,
        mirrored: Bools,
        wanted: Bools,
    ) -> None:
        """The arrays have an entry for each. Only those that are `wanted` can be drawn."""
        frame, palette = appearance.frame, appearance.palette
        self.appearance, self._sources, self._styles, self._mirrored = appearance, sources, styles, mirrored
        self._stock = stock = stage.stock(frame.cast.geometry)
        self.masks: Bools = palette.masks[sources]
        wardrobe, rows = stage.wardrobe(palette, frame.layout), palette.rows[sources]
        counts = stock.vertices[sources] * wanted

        items = np.empty(len(styles), ITEM)
        items["first_vertex"], items["vertices"], items["material"] = counts.cumsum() - counts, counts, rows
        for name in "colours", "outside_colours", "inside_colours", "uvs":
            items[name] = stock.starts[name][sources]
        items["uv_sets"], items["tint"] = stock.uv_sets[sources] * (styles == _TEXTURED), 1
        has_normals = stock.starts["normals"][sources] != ABSENT
        items["is_smooth"] = has_normals & (styles != _FLAT)
        items["is_lit"] = (
            ~wardrobe.unlit[rows] & (has_normals | (stock.corners[sources] == 3)) & (styles != _WIREFRAME)
        )

        positions, normals = np.empty((counts.sum(), 3)), np.empty((counts.sum(), 3), np.float32)
        materials = wardrobe.materials(appearance)
        self.cast = Cast(items, materials, positions, normals, stock.colours, stock.uvs)
        self.is_mapped = bool((wanted & (items["uv_sets"] > 0) & (materials["maps"][rows] > 0)).any())
        self._maps = stage.textures.maps(palette, frame) if self.is_mapped else None

    def faces(self, corners: Floats, items: Ints, point_size: float = 1.0, culls: bool = True) -> Faces:
        """Of some items, in that order. Of one that is seen through, the backs come before the fronts."""
        appearance, stock = self.appearance, self._stock
        splits = appearance.two_sided & appearance.blended & (stock.corners == 3) & culls
        is_split = splits[self._sources[items]] & (self._styles[items] != _WIREFRAME)
        twice, items = is_split.repeat(1 + is_split), items.repeat(1 + is_split)
        sources, is_wired = self._sources[items], self._styles[items] == _WIREFRAME
        has_backs = (appearance.two_sided | (stock.corners < 3) | (not culls))[sources] | is_wired
        runs = np.empty(len(items), raster.RUN)
        runs["item"], runs["first_vertex"] = items, self.cast.items["first_vertex"][items]
        runs["first_face"], runs["faces"] = stock.first_faces[sources], stock.faces[sources]
        runs["form"] = stock.corners[sources] + (is_wired & (stock.corners[sources] == 3))
        runs["width"] = np.where(runs["form"] == raster.POINTS, point_size, 1)
        runs["winding"] = np.where(self._mirrored[items], -1, 1)
        runs["hidden"] = np.where(has_backs, raster.NEITHER, raster.BACKS)
        runs["hidden"][twice] = np.resize([raster.FRONTS, raster.BACKS], twice.sum())
        return Faces(corners, stock.indices, runs)

    def spots(self, fragments: Records, screen: Screen) -> Records:
        """They last until this thread next asks for some."""
        spots = room("spots", len(fragments), SPOT)
        dress(fragments, self.cast, screen.eye, spots)
        if self._maps is not None:
            apply_maps(fragments, self.cast, self._maps, spots)
        return spots

    def nearness(
        self, screen: Screen, items: Bools, into: Floats, point_size: float = 1.0, culls: bool = False
    ) -> None:
        """Add some items to a (height, width) depth map, with the holes of their masks."""

        def holes(fragments: Records) -> Floats:
            spots, colours = self.spots(fragments, screen), np.empty((len(fragments), 4), np.float32)
            colours[:, 3] = spots["opacity"] >= spots["cutoff"]
            return colours

        corners, masks = screen.corners(self.cast.positions), self.masks
        whole, masked = (
            screen.layer(self.faces(corners, np.flatnonzero(some), point_size, culls), holes, self.is_mapped)
            for some in (items & ~masks, items & masks)
        )
        nearness_of(screen, whole, masked, into)


class Pose(Posed):
    """A frame's own items."""

    def __init__(self, stage: Stage, frame: Frame, styles: Ints, wanted: Bools, crew: Crew) -> None:
        appearance = stage.appearances.of(frame)
        super().__init__(stage, appearance, np.arange(len(styles)), styles, appearance.mirrored, wanted)
        stock, cast = self._stock, self.cast
        self.triangles = int(stock.faces[stock.corners == 3].sum())
        parts = stock.parts[wanted]
        parts["to"] = cast.items["first_vertex"][wanted]
        parts["weight"] = stage.first_weights(frame.cast.geometry, frame.layout, stock)[wanted]
        arrays = frame.values, frame.matrices, cast.positions, cast.normals
        crew.shared(lambda first, last: deform(stock.rest, parts[first:last], *arrays), parts["vertices"])


class _Wardrobe:
    """A palette's materials as the kernels read them."""

    def __init__(self, palette: Palette, layout: Layout) -> None:
        used = palette.materials.values()
        self.unlit = np.array([material.unlit for material in used], bool)
        self._masks = np.array([material.alpha_mode is AlphaMode.MASK for material in used], bool)
        self._fixed = fixed = np.zeros(len(used), MATERIAL)
        fixed["maps"] = [len(material.maps) for material in used]
        fixed["first_map"] = fixed["maps"].cumsum() - fixed["maps"]
        fixed["has_inside"] = [material.inside_colour is not None for material in used]
        fixed["heeds_alpha"] = [material.alpha_mode is not AlphaMode.OPAQUE for material in used]
        lined = np.array(list(palette.materials), int)[fixed["has_inside"]].tolist()
        self._insides = np.array([layout.columns(one, "inside_colour") for one in lined], int).reshape(-1, 3)

    def materials(self, appearance: Appearance) -> Records:
        materials, of = self._fixed.copy(), appearance.of
        for name in _AS_THEY_ARE:
            materials[name] = of(name)[:, 0]
        materials["base_colour"], materials["specular_colour"] = of("base_colour"), of("specular_colour")
        materials["emission"] = of("emission") * of("emission_strength")
        materials["alpha_cutoff"] = np.where(self._masks, of("alpha_cutoff")[:, 0], -1)
        insides = np.maximum(appearance.frame.values[self._insides], 0)
        materials["inside_colour"][materials["has_inside"]] = insides
        return materials


def _first_weights(geometry: Geometry, layout: Layout, stock: Stock) -> Ints:
    """For each item that morphs, where a frame's values have its weights."""
    starts, morphing = np.zeros(len(geometry), np.int64), np.flatnonzero(stock.parts["targets"])
    starts[morphing] = [layout.columns(node, "weights")[0] for node in geometry.nodes[morphing].tolist()]
    return starts
