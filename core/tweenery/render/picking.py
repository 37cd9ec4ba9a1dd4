"""What lies under the pointer or within a box, found on the CPU by clipping to that part of the view."""

from typing import NamedTuple

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.kernel import kernel
from tweenery.render.icons import Icons
from tweenery.render.items import shown_items
from tweenery.spatial import boxes
from tweenery.values import Floats, Ints

Point = tuple[float, float]

_REACH = 5.0
"""Pixels by which a click may miss an icon, or a shape if it hits nothing else."""
_NEAR = 4
"""Which of the planes is the near one."""


class Picker(NamedTuple):
    frame: Frame
    viewpoint: Viewpoint
    only: frozenset[int] | None = None
    icons: Icons | None = None

    def at(self, point: Point) -> int | None:
        """The id of the node that a click selects. Icons are drawn over shapes, and so come first."""
        x, y = point
        for find, reach in (
            (self._icons, 2),
            (self._icons, _REACH),
            (self._shapes, 0.5),
            (self._shapes, _REACH),
        ):
            if depths := self._selectable(
                find(_planes(self.viewpoint, (x - reach, y - reach), (x + reach, y + reach)))
            ):
                return min(depths, key=depths.__getitem__)
        return None

    def within(self, corner: Point, opposite: Point) -> list[int]:
        """The ids of the nodes that reach into a rectangle, hidden behind others or not."""
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        planes = _planes(self.viewpoint, (low[0], low[1]), (high[0] + 1, high[1] + 1))
        return list(self._selectable(self._icons(planes) | self._shapes(planes)))

    def _selectable(self, depths: dict[int, float]) -> dict[int, float]:
        nodes = self.frame.shot.nodes
        return {node: depth for node, depth in depths.items() if nodes.options[nodes.row(node)].selectable}

    def _icons(self, planes: Floats) -> dict[int, float]:
        if self.icons is None:
            return {}
        ends = self.icons.ends.reshape(-1, 3)
        depths = _depths(
            ends @ planes[:, :3].T + planes[:, 3], np.arange(len(ends), dtype=np.uint32).reshape(-1, 2)
        )
        hits = np.argsort(-depths)[np.isinf(depths).sum() :]
        return dict(zip(self.icons.owners[hits].tolist(), depths[hits].tolist(), strict=True))

    def _shapes(self, planes: Floats) -> dict[int, float]:
        frame, geometry = self.frame, self.frame.cast.geometry
        in_view = ((boxes.corners(frame.boxes) @ planes[:, :3].T + planes[:, 3]).max(1) >= 0).all(1)
        found: dict[int, float] = {}
        for item in np.flatnonzero(in_view & shown_items(frame, self.only)).tolist():
            vertices, indices = frame.vertices(item), geometry.surfaces[item].indices
            depths = _depths(vertices @ planes[:, :3].T + planes[:, 3], indices)
            hits = np.flatnonzero(np.isfinite(depths))
            if (
                indices.shape[1] == 3
                and not frame.project.materials[int(geometry.materials[item])].double_sided
            ):
                a, b, c = vertices[indices[hits]].transpose(1, 0, 2)
                away = a - self.viewpoint.eye if self.viewpoint.is_perspective else self.viewpoint.forward
                mirror = np.linalg.det(frame.matrices[geometry.first_matrices[item], :, :3])
                hits = hits[(np.cross(b - a, c - a) * away).sum(1) * mirror <= 0]
            if len(hits):
                node = int(geometry.nodes[item])
                found[node] = min(found.get(node, np.inf), depths[hits].min())
        return found


def _planes(viewpoint: Viewpoint, low: Point, high: Point) -> Floats:
    """(6, 4) world planes that are positive inside the part of the view behind a rectangle of pixels."""
    x, y, z, w = viewpoint.clip_matrix
    (left, top), (right, bottom) = 2 * np.array([low, high]) / viewpoint.size - 1
    return np.array([x - left * w, right * w - x, y - top * w, bottom * w - y, w + z, w - z])


@kernel
def _depths(distances: Floats, indices: Ints) -> Floats:
    """For each point, line or triangle, how far from the near plane its part inside the planes begins."""
    depths = np.full(len(indices), np.inf)
    polygon, clipped = np.empty((32, 6)), np.empty((32, 6))
    for element in range(len(indices)):
        count = indices.shape[1]
        for corner in range(count):
            for plane in range(6):
                polygon[corner, plane] = distances[indices[element, corner], plane]
        for plane in range(6):
            kept = 0
            for corner in range(min(count, 16)):
                following = (corner + 1) % count
                here, there = polygon[corner, plane], polygon[following, plane]
                if here >= 0:
                    for other in range(6):
                        clipped[kept, other] = polygon[corner, other]
                    kept += 1
                if (here >= 0) != (there >= 0):
                    for other in range(6):
                        start = polygon[corner, other]
                        clipped[kept, other] = start + (polygon[following, other] - start) * here / (
                            here - there
                        )
                    kept += 1
            polygon, clipped, count = clipped, polygon, kept
        for corner in range(count):
            depths[element] = min(depths[element], polygon[corner, _NEAR])
    return depths
