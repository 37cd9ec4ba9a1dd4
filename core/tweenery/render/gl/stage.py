"""A shot's geometry on the GPU, kept in step with the frame that is being drawn."""

from collections import Counter
from collections.abc import Hashable
from functools import partial

import moderngl
import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.geometry import Geometry
from tweenery.evaluate.layout import Layout
from tweenery.render.appearance import Appearance, Appearances, Palette
from tweenery.render.crowds.parade import GreenRoom
from tweenery.render.gl.batches import Batch, Vertices, is_mergeable, vertex_format
from tweenery.render.gl.crowds import Crowds
from tweenery.render.gl.finishes import are_plain, material_texels
from tweenery.render.gl.programs import Programs
from tweenery.render.gl.textures import Pictures, Table
from tweenery.values import Bools, Ints, Latest


class Stage:
    """After `show`, the tables hold that frame's pose and `appearance` is that frame's."""

    appearance: Appearance
    plain: Bools
    """For each of its materials."""

    def __init__(self, context: moderngl.Context, programs: Programs) -> None:
        self._context = context
        self.pictures = Pictures(context)
        self.matrices, self.materials, self.weights = Table(context), Table(context), Table(context)
        self.batches: list[Batch] = []
        self.appearances, self.green_room = Appearances(), GreenRoom()
        self.crowds = Latest(partial(Crowds, context, programs))
        self._frame: Frame | None = None
        self._grouping: tuple[Geometry, list[Hashable], bytes, bytes] | None = None
        self._morphing: dict[int, int] = {}
        self._prepare = Latest(self._prepared)
        self._places = Latest(self._find_places)

    def show(self, frame: Frame) -> None:
        if frame is self._frame:
            return
        geometry = frame.cast.geometry
        self.appearance = appearance = self.appearances.of(frame)
        self._prepare(geometry, appearance.palette, appearance.styles, appearance.two_sided)
        self.matrices.write(frame.matrices)
        self.materials.write(texels := material_texels(appearance))
        self.plain = are_plain(texels)
        self.weights.write(frame.values[self._places(geometry, frame.layout)].repeat(4))
        self._frame = frame

    def _prepared(self, geometry: Geometry, palette: Palette, styles: Ints, two_sided: Bools) -> None:
        """Regroup if need be."""
        used = palette.materials
        looks: list[Hashable] = [
            identity if material.maps or material.inside_colour else (material.alpha_mode, material.unlit)
            for identity, material in used.items()
        ]
        if self._grouping != (grouping := (geometry, looks, styles.tobytes(), two_sided.tobytes())):
            self._group(geometry, looks, palette.rows, styles, two_sided)
            self._grouping = grouping
        self.pictures.keep_only(entry.image for material in used.values() for entry in material.maps.values())

    def _group(
        self, geometry: Geometry, looks: list[Hashable], rows: Ints, styles: Ints, two_sided: Bools
    ) -> None:
        copies = Counter(map(id, geometry.surfaces))
        kinds = {
            identity: vertex_format(surface) if is_mergeable(surface, copies[identity]) else identity
            for identity, surface in {id(surface): surface for surface in geometry.surfaces}.items()
        }
        groups: dict[Hashable, list[int]] = {}
        states = zip(styles.tolist(), geometry.skinned.tolist(), two_sided.tolist(), strict=True)
        traits = zip(geometry.surfaces, rows.tolist(), states, strict=True)
        for item, (surface, material, state) in enumerate(traits):
            groups.setdefault((kinds[id(surface)], looks[material], state), []).append(item)

        uploaded = {
            id(old.vertices.surfaces[0]): old.vertices
            for old in self.batches
            if len(old.vertices.surfaces) == 1
        }
        references = np.stack([geometry.first_matrices, rows, np.zeros_like(styles)], -1)
        self.batches, self._morphing = [], {}
        for items in groups.values():
            surfaces = [geometry.surfaces[item] for item in items]
            if len(items) > 1 and is_mergeable(surfaces[0], copies[id(surfaces[0])]):
                vertices = Vertices(self._context, surfaces)
            else:
                vertices = uploaded.get(id(surfaces[0])) or Vertices(self._context, surfaces[:1])
                uploaded[id(surfaces[0])] = vertices
            if vertices.morph_targets:
                references[items, 2] = sum(self._morphing.values()) + vertices.morph_targets * np.arange(
                    len(items)
                )
                self._morphing |= dict.fromkeys(items, vertices.morph_targets)
            self.batches.append(Batch(self._context, vertices, np.array(items), references[items]))
        self._places = Latest(self._find_places)

    def _find_places(self, geometry: Geometry, layout: Layout) -> Ints:
        """Of the morph weights among a frame's values."""
        weights = [
            layout.columns(int(geometry.nodes[item]), "weights")[target]
            for item, targets in self._morphing.items()
            for target in range(targets)
        ]
        return np.array(weights, np.int64)
