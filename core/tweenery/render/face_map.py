"""Which face is seen at each pixel of a view, so that a brush can take only what is in sight."""

from typing import NamedTuple

import numpy as np

from tweenery.kernel import kernel
from tweenery.render.items import shown_items, two_sided_items
from tweenery.render.picking import Picker, Point
from tweenery.spatial import boxes
from tweenery.values import Bools, Floats, Ints

_THICKNESS = 2.0
"""In pixels' widths: how far behind what a pixel shows a face still belongs to the same skin."""


class SeenFaces(NamedTuple):
    """Of one node's `Mesh.faces`."""

    fronts: Ints
    backs: Ints


class FaceMap:
    """Shapes that cannot be selected neither count nor hide others."""

    def __init__(self, picker: Picker) -> None:
        frame, viewpoint = picker.frame, picker.viewpoint
        geometry, (width, height) = frame.cast.geometry, np.ceil(viewpoint.size).astype(int)
        x, y, _, w = viewpoint.clip_matrix
        ahead = np.r_[viewpoint.forward, -viewpoint.forward @ viewpoint.eye]
        lens = np.array([(x + w) * viewpoint.size[0] / 2, (y + w) * viewpoint.size[1] / 2, w, ahead])
        edges = np.array([w - x, w + x, w - y, w + y])
        in_view = ((boxes.corners(frame.boxes) @ edges[:, :3].T + edges[:, 3]).max(1) >= 0).all(1)
        counts = np.array([surface.triangles for surface in geometry.surfaces], np.int64)
        self._nodes, self._starts = geometry.nodes, counts.cumsum() - counts
        # A code is twice a face's number, counted through all the items, plus 1 for its back.
        self._codes, depths = np.full((height, width), -1), np.full((height, width), viewpoint.depth_range[1])
        middles, codes = [np.empty((0, 4))], [np.empty(0, np.int64)]
        two_sided = two_sided_items(geometry, frame.shot.nodes.options, frame.project.materials)
        for item in np.flatnonzero(in_view & shown_items(frame, picker.only) & (counts > 0)).tolist():
            if not frame.shot.nodes.options[geometry.rows[item]].selectable:
                continue
            corners = (frame.vertices(item) @ lens[:, :3].T + lens[:, 3])[geometry.surfaces[item].indices]
            mirror = np.linalg.det(frame.matrices[geometry.first_matrices[item], :, :3])
            backs = (np.cross(corners[:, 0, :3], corners[:, 1, :3]) * corners[:, 2, :3]).sum(1) * mirror > 0
            drawn = np.flatnonzero(~backs | two_sided[item])
            codes.append(2 * (self._starts[item] + drawn) + backs[drawn])
            middles.append(corners[drawn].mean(1))
            _draw(corners[drawn], codes[-1], viewpoint.depth_range[0], self._codes, depths)
        # A face that is smaller than a pixel may own none. It counts by its middle.
        middle, code = np.concatenate(middles), np.concatenate(codes)
        pixels = middle[:, :2] / np.maximum(middle[:, 2:3], 1e-12)
        kept = ((pixels >= 0) & (pixels < (width, height))).all(1) & (middle[:, 3] > viewpoint.depth_range[0])
        (columns, rows), depth, code = pixels[kept].astype(int).T, middle[kept, 3], code[kept]
        slack = _THICKNESS * 2 * viewpoint.half_height(depth) / height
        cover = self._codes[rows, columns]
        is_alike = (cover % 2 == code % 2) & (self._owners(cover // 2) == self._owners(code // 2))
        seen = np.where(cover < 0, code % 2 == 0, is_alike & (depth <= depths[rows, columns] + slack))
        self._specks, self._speck_codes = pixels[kept][seen], code[seen]

    def under(self, start: Point, end: Point, radius: float) -> dict[int, SeenFaces]:
        """By node, the faces of which a circle meets a seen part as it goes from one pixel to another."""
        low = np.clip(np.minimum(start, end) - radius, 0, self._codes.shape[::-1]).astype(int)
        high = np.clip(np.maximum(start, end) + radius + 1, 0, self._codes.shape[::-1]).astype(int)
        rows, columns = np.ogrid[low[1] : high[1], low[0] : high[0]]
        block = self._codes[low[1] : high[1], low[0] : high[0]]
        pixels = block[_swept(columns + 0.5, rows + 0.5, start, end, radius) & (block >= 0)]
        specks = self._speck_codes[_swept(self._specks[:, 0], self._specks[:, 1], start, end, radius)]
        faces, backs = np.divmod(np.union1d(pixels, specks), 2)
        owners, found = self._owners(faces), {}
        for node in np.unique(owners).tolist():
            first = self._starts[np.argmax(self._nodes == node)]
            found[node] = SeenFaces(*(faces[(owners == node) & (backs == side)] - first for side in (0, 1)))
        return found

    def _owners(self, faces: Ints) -> Ints:
        return self._nodes[np.searchsorted(self._starts, faces, "right") - 1]


def _swept(x: Floats, y: Floats, start: Point, end: Point, radius: float) -> Bools:
    across, down = end[0] - start[0], end[1] - start[1]
    x, y = x - start[0], y - start[1]
    along = np.clip((x * across + y * down) / (across**2 + down**2 or 1.0), 0, 1)
    within: Bools = (x - along * across) ** 2 + (y - along * down) ** 2 <= radius**2
    return within


@kernel
def _draw(corners: Floats, codes: Ints, near: float, seen: Ints, depths: Floats) -> None:
    """`corners` are (triangles, 3, 4): a pixel's x and y times w, then w, then the depth."""
    edges = np.empty((3, 3))
    for face in range(len(corners)):
        left = top = np.inf
        right = bottom = -np.inf
        for corner in range(3):
            a, b = corners[face, (corner + 1) % 3], corners[face, (corner + 2) % 3]
            for i in range(3):
                edges[corner, i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]
            if max(a[3], b[3]) < near:
                continue
            for here, there in (a, b), (b, a):
                cut = (near - here[3]) / (there[3] - here[3]) if here[3] < near else 0.0
                w = here[2] + (there[2] - here[2]) * cut
                x, y = (here[0] + (there[0] - here[0]) * cut) / w, (here[1] + (there[1] - here[1]) * cut) / w
                left, right, top, bottom = min(left, x), max(right, x), min(top, y), max(bottom, y)
        a, b, c = corners[face, 0], corners[face, 1], corners[face, 2]
        volume = edges[0, 0] * a[0] + edges[0, 1] * a[1] + edges[0, 2] * a[2]
        left, right = max(left, 0.0), min(right + 1, seen.shape[1])
        top, bottom = max(top, 0.0), min(bottom + 1, seen.shape[0])
        if volume == 0 or not (left < right and top < bottom):
            continue
        for row in range(int(top), int(bottom)):
            for column in range(int(left), int(right)):
                x, y = column + 0.5, row + 0.5
                u = (edges[0, 0] * x + edges[0, 1] * y + edges[0, 2]) / volume
                v = (edges[1, 0] * x + edges[1, 1] * y + edges[1, 2]) / volume
                w = (edges[2, 0] * x + edges[2, 1] * y + edges[2, 2]) / volume
                if min(u, v, w) >= 0:
                    depth = (u * a[3] + v * b[3] + w * c[3]) / (u + v + w)
                    if near <= depth < depths[row, column]:
                        seen[row, column], depths[row, column] = codes[face], depth
