"""What the formats without animation have in common: their conventions, and a flat list of meshes."""

from collections.abc import Sequence

import numpy as np

from tweenery.formats.reading import Opened, Warnings
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import AlphaMode, MapRole, Material, TextureMap
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.spatial import transforms
from tweenery.spatial.colours import to_linear
from tweenery.values import Floats, Ints


def surface(
    positions: Floats,
    indices: Ints,
    normals: Floats | None = None,
    uvs: Floats | None = None,
    colours: Floats | None = None,
) -> Surface:
    """From vertices as these formats hold them: V counts upward, and colours are sRGB from 0 to 1.

    Normals are dropped unless every vertex has a usable one. Missing colours (NaN) are white.
    """
    if normals is not None:
        normals = transforms.unit(normals)
        normals = _single(normals) if np.isfinite(normals).all() and normals.any(1).all() else None
    if uvs is not None:
        uvs = np.nan_to_num(_single(uvs * (1, -1) + (0, 1))[None], posinf=0, neginf=0)
    if colours is not None:
        shown = np.ones((len(colours), 4))
        shown[:, : colours.shape[1]] = np.nan_to_num(colours, nan=1).clip(0, 1)
        colours = _single(np.hstack([to_linear(shown[:, :3]), shown[:, 3:]]))
    return Surface(_single(positions), np.ascontiguousarray(indices, np.uint32), normals, uvs, colours)


def plain_material(part: Surface, texture: TextureMap | None = None) -> Material:
    """For a surface that has none. It is white where it would otherwise darken colours or a picture."""
    if part.colours is None and texture is None:
        return Material(double_sided=True)
    see_through = part.colours is not None and part.colours[:, 3].min() < 1
    return Material(
        base_colour=(1.0, 1.0, 1.0),
        alpha_mode=AlphaMode.BLEND if see_through else AlphaMode.OPAQUE,
        double_sided=True,
        maps={MapRole.BASE_COLOUR: texture} if texture else {},
    )


class Still:
    """A project of meshes at the origin, a node each."""

    def __init__(self, name: str) -> None:
        self.warnings = Warnings()
        self._builder = ProjectBuilder(name)
        self._ids: dict[str, list[int]] = {}

    def add(self, name: str, parts: Sequence[tuple[Surface, Material]]) -> None:
        mesh = Mesh(name, tuple(part for part, _ in parts))
        shape = Shape(mesh, tuple(self._id_of(material) for _, material in parts))
        self._builder.nodes.append(Node(self._builder.new_id(), name, model=shape))

    def opened(self) -> Opened:
        return Opened(self._builder.build(), self.warnings.sentences())

    def _id_of(self, material: Material) -> int:
        namesakes = self._ids.setdefault(material.name, [])
        for identity in namesakes:
            if (known := self._builder.materials[identity]) is material or known == material:
                return identity
        namesakes.append(self._builder.add_material(material))
        return namesakes[-1]


def _single(array: Floats) -> Floats:
    return np.ascontiguousarray(array, np.float32)
