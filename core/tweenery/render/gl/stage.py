"""A shot's geometry on the GPU, kept in step with the frame that is being drawn."""

from collections import Counter
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import moderngl
import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.geometry import Geometry
from tweenery.evaluate.layout import Layout
from tweenery.render.gl.batches import Batch, Vertices, is_mergeable, vertex_format
from tweenery.render.gl.textures import Pictures, Table
from tweenery.render.items import own_styles, two_sided_items
from tweenery.scene.material import AlphaMode, Material
from tweenery.scene.properties import MATERIAL_PROPERTIES
from tweenery.values import Bools, Floats, Ints, Latest

_COLUMNS = [entry.name for entry in MATERIAL_PROPERTIES for _ in range(entry.width)]
_LOW = np.array([entry.low for entry in MATERIAL_PROPERTIES for _ in range(entry.width)])
_HIGH = np.array([entry.high for entry in MATERIAL_PROPERTIES for _ in range(entry.width)])


class Places(NamedTuple):
    """Indices into a frame's values."""

    materials: Ints
    """(materials, numbers)."""
    weights: Ints


class Stage:
    """After `show`, the tables hold that frame's pose and the arrays have an entry for each of its items."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self.pictures = Pictures(context)
        self.matrices, self.materials, self.weights = Table(context), Table(context), Table(context)
        self.batches: list[Batch] = []
        self.styles: Ints = np.empty(0, np.int64)
        self.colours: Floats = np.empty((0, 4))
        """Base colour and opacity."""
        self.blended: Bools = np.empty(0, bool)
        self.mirrored: Bools = np.empty(0, bool)
        self.two_sided: Bools = np.empty(0, bool)
        self._frame: Frame | None = None
        self._grouping: tuple[Geometry, list[Hashable], bytes, bytes] | None = None
        self._material_ids = self._material_rows = np.empty(0, np.int64)
        self._morphing: dict[int, int] = {}
        self._own_styles = Latest(own_styles)
        self._two_sided = Latest(two_sided_items)
        self._prepare = Latest(self._prepared)
        self._places = Latest(self._find_places)

    def show(self, frame: Frame) -> None:
        if frame is self._frame:
            return
        geometry = frame.cast.geometry
        self.styles = self._own_styles(geometry, frame.shot.nodes.options)
        self.two_sided = self._two_sided(geometry, frame.shot.nodes.options, frame.project.materials)
        blends, masks = self._prepare(geometry, frame.project.materials, self.styles, self.two_sided)
        places = self._places(geometry, frame.layout)
        numbers = np.clip(frame.values[places.materials], _LOW, _HIGH)
        self.matrices.write(frame.matrices)
        self.materials.write(_texels(numbers))
        self.weights.write(frame.values[places.weights].repeat(4))
        self.colours = numbers[self._material_rows, :4]
        self.blended = blends | ((self.colours[:, 3] < 1) & ~masks)
        x, y, z = frame.matrices[geometry.first_matrices, :, :3].transpose(1, 0, 2)
        self.mirrored = (np.cross(x, y) * z).sum(1) < 0
        self._frame = frame

    def _prepared(
        self, geometry: Geometry, materials: Mapping[int, Material], styles: Ints, two_sided: Bools
    ) -> tuple[Bools, Bools]:
        """Regroup if need be. Return which items always blend, and which never do."""
        self._material_ids, self._material_rows = np.unique(geometry.materials, return_inverse=True)
        used = {identity: materials[identity] for identity in self._material_ids.tolist()}
        looks: list[Hashable] = [
            identity if material.maps or material.inside_colour else (material.alpha_mode, material.unlit)
            for identity, material in used.items()
        ]
        if self._grouping != (grouping := (geometry, looks, styles.tobytes(), two_sided.tobytes())):
            self._group(geometry, looks, styles)
            self._grouping = grouping
        self.pictures.keep_only(entry.image for material in used.values() for entry in material.maps.values())
        modes = np.array([material.alpha_mode for material in used.values()], object)[self._material_rows]
        return modes == AlphaMode.BLEND, modes == AlphaMode.MASK

    def _group(self, geometry: Geometry, looks: list[Hashable], styles: Ints) -> None:
        copies = Counter(map(id, geometry.surfaces))
        kinds = {
            identity: vertex_format(surface) if is_mergeable(surface, copies[identity]) else identity
            for identity, surface in {id(surface): surface for surface in geometry.surfaces}.items()
        }
        groups: dict[Hashable, list[int]] = {}
        states = zip(styles.tolist(), geometry.skinned.tolist(), self.two_sided.tolist(), strict=True)
        traits = zip(geometry.surfaces, self._material_rows.tolist(), states, strict=True)
        for item, (surface, material, state) in enumerate(traits):
            groups.setdefault((kinds[id(surface)], looks[material], state), []).append(item)

        uploaded = {
            id(old.vertices.surfaces[0]): old.vertices
            for old in self.batches
            if len(old.vertices.surfaces) == 1
        }
        references = np.stack([geometry.first_matrices, self._material_rows, np.zeros_like(styles)], -1)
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

    def _find_places(self, geometry: Geometry, layout: Layout) -> Places:
        starts = np.array(
            [layout.columns(material, _COLUMNS[0])[0] for material in self._material_ids.tolist()], int
        )
        weights = [
            layout.columns(int(geometry.nodes[item]), "weights")[target]
            for item, targets in self._morphing.items()
            for target in range(targets)
        ]
        return Places(starts[:, None] + np.arange(len(_COLUMNS)), np.array(weights, np.int64))


def _texels(numbers: Floats) -> Floats:
    """Materials as the vertex shader reads them."""

    def of(name: str) -> Floats:
        return numbers[:, np.equal(_COLUMNS, name)]

    return np.hstack(
        [
            *(of("base_colour"), of("opacity")),
            *(of("specular_colour"), of("metallic")),
            *(of("emission") * of("emission_strength"), of("roughness")),
            *(of("alpha_cutoff"), of("normal_strength"), of("occlusion_strength"), of("opacity")),
        ]
    )
