"""Some faces of one shape. Like the selection of nodes, it is no part of the project."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.render.highlights import posed_vertices
from tweenery.render.view import Lines, Overlay, Tint
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Shape
from tweenery.scene.nodes import NodeTree
from tweenery.values import Bools, Ints, Vector, same
from tweenery_widgets.pointer import Point

if TYPE_CHECKING:
    from tweenery.modelling.regions import Neighbours

_OPACITY, _WHITE = 0.55, np.ones(4)
_CROSS = 8 * np.stack([-np.eye(3), np.eye(3)], 1)
"""Pixels."""


@dataclass(frozen=True, eq=False)
class FaceSelection:
    node: int
    mesh: Mesh
    neighbours: "Neighbours"
    region: Bools

    @classmethod
    def none_of(cls, node: int, mesh: Mesh) -> Self:
        from tweenery.modelling.regions import Neighbours  # It brings in scipy, which is slow to import.

        return cls(node, mesh, Neighbours(mesh), np.zeros(mesh.triangles, bool))

    def fits(self, nodes: NodeTree) -> bool:
        """Whether the node still has these faces."""
        shape = nodes.model(self.node) if self.node in nodes else None
        return isinstance(shape, Shape) and same(shape.mesh.faces, self.mesh.faces)

    def with_faces(self, faces: Ints | Bools, selected: bool) -> Self:
        region = self.region.copy()
        region[faces] = selected
        return replace(self, region=region)

    def grown(self) -> Self:
        return replace(self, region=self.neighbours.grown(self.region))

    def shrunk(self) -> Self:
        return replace(self, region=self.neighbours.shrunk(self.region))

    def side(self, face: int) -> Bools:
        return self.neighbours.flat_side(face)

    def filled(self, face: int, crease: float) -> Bools:
        counts = [surface.triangles for surface in self.mesh.surfaces]
        return self.neighbours.filled(face, crease, np.arange(len(counts)).repeat(counts))

    def within(self, frame: Frame, viewpoint: Viewpoint, corner: Point, opposite: Point) -> Bools:
        """The faces that lie wholly in a rectangle of pixels, seen or not."""
        vertices = posed_vertices(frame, self.node)
        inside = viewpoint.depth(vertices) > viewpoint.depth_range[0]
        pixels = viewpoint.to_pixels(vertices[inside])
        inside[inside] = (
            (pixels >= np.minimum(corner, opposite)) & (pixels <= np.maximum(corner, opposite))
        ).all(1)
        return np.asarray(inside[self.mesh.faces].all(1))

    def overlays(self, frame: Frame, viewpoint: Viewpoint, colour: Vector) -> list[Overlay]:
        """The faces, their seam, and a cross where a part would have its pivot."""
        from tweenery.modelling.seams import middle_of

        vertices, points = posed_vertices(frame, self.node), np.zeros(self.neighbours.points.shape)
        points[self.neighbours.faces] = corners = vertices[self.mesh.faces]
        pivot = middle_of(points[self._seam], corners[self.region])
        return [
            Tint(corners[self.region], (*colour, _OPACITY)),
            Lines(points[self._seam], _WHITE, 1.5),
            Lines(pivot + _CROSS * viewpoint.metres_per_pixel(pivot), _WHITE, 2.0, through=True),
        ]

    @cached_property
    def _seam(self) -> Ints:
        from tweenery.modelling.seams import seam_round

        return seam_round(self.neighbours.faces, self.region)
