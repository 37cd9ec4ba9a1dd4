"""What lies under the pointer or within a box, found on the CPU by clipping to that part of the view."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.crowds.throng import Throng
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.kernel import kernel
from tweenery.render.bones import Bones, Hit
from tweenery.render.icons import Icons
from tweenery.render.items import shown_crowds, shown_items
from tweenery.scene.models import Shape
from tweenery.scene.parts import face_parts, parts_of
from tweenery.spatial import boxes, rays
from tweenery.values import Bools, Floats, Ints

Point = tuple[float, float]

_REACH = 5.0
"""Pixels by which a click may miss an icon, or a shape if it hits nothing else."""
_NEAR = 4
"""Which of the planes is the near one."""
_MOST_POSED = 100
"""Agents of one crowd that are tried for a click."""


class FaceHit(NamedTuple):
    node: int
    face: int
    """Of `Mesh.faces`."""
    point: Floats
    """In the world."""
    is_inside: bool
    """Whether it is the face's back that is seen."""


class Picker(NamedTuple):
    frame: Frame
    viewpoint: Viewpoint
    only: frozenset[int] | None = None
    icons: Icons | None = None
    bones: Bones | None = None

    def at(self, point: Point) -> int | None:
        """The id of the node that a click selects. Icons and bones lie over shapes, and so come first."""
        if (node := self._nearest(self._icons, point, 2)) is not None:
            return node
        hits = [] if self.bones is None else self.bones.joints_at(point) + self.bones.bones_at(point)
        if (node := self._first_seen(hits, point)) is not None:
            return node
        tries = (self._icons, _REACH), (self._shapes, 0.5), (self._shapes, _REACH)
        found = (self._nearest(find, point, reach) for find, reach in tries)
        return next((self._part_at(node, point) for node in found if node is not None), None)

    def joint_at(self, point: Point) -> int | None:
        """The joint whose ball is there."""
        return None if self.bones is None else self._first_seen(self.bones.joints_at(point), point)

    def face_at(self, point: Point) -> FaceHit | None:
        """The face that is seen at a pixel, of a shape that can be selected."""
        geometry, (origin, direction) = self.frame.cast.geometry, self.viewpoint.ray(point)
        nearest, found = np.inf, None
        for item, vertices, hits, depths in self._seen(_planes_round(self.viewpoint, point, 0.05)):
            node, indices = int(geometry.nodes[item]), geometry.surfaces[item].indices
            if indices.shape[1] < 3 or depths[hits].min() >= nearest or not self._selectable({node: 0.0}):
                continue
            face = hits[[depths[hits].argmin()]]
            nearest, corners = depths[face[0]], vertices[indices[face[0]]]
            earlier = np.flatnonzero(geometry.nodes[:item] == node).tolist()
            number = int(face[0]) + sum(geometry.surfaces[other].triangles for other in earlier)
            normal = np.cross(corners[1] - corners[0], corners[2] - corners[0])
            along = (corners[0] - origin) @ normal / slope if (slope := direction @ normal) else 0.0
            place = origin + direction * along if slope else corners.mean(0)
            found = FaceHit(node, number, place, bool(self._backs(item, vertices, face)[0]))
        return found

    def within(self, corner: Point, opposite: Point) -> list[int]:
        """The ids of the nodes that reach into a rectangle, hidden behind others or not.

        Joints that do not show through shapes are taken only if the rectangle holds no shape.
        """
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        planes = _planes(self.viewpoint, (low[0], low[1]), (high[0] + 1, high[1] + 1))
        shapes, joints = self._shapes(planes), {}
        if self.bones is not None and (self.bones.through or not shapes):
            joints = dict.fromkeys(self.bones.joints_within(low, high + 1), 0.0)
        return list(self._selectable(joints | self._icons(planes) | shapes))

    def agent_at(self, point: Point) -> tuple[int, int] | None:
        """The node of a crowd, and the agent of it that is seen at a pixel or just beside it."""
        for reach in 0.5, _REACH:
            found = self._agents(_planes_round(self.viewpoint, point, reach))
            if depths := self._selectable({node: depth for node, (depth, _) in found.items()}):
                node = min(depths, key=depths.__getitem__)
                return node, found[node][1]
        return None

    def agents_within(self, node: int, corner: Point, opposite: Point) -> Bools:
        """Which of a crowd's agents have their middles in a rectangle, hidden behind others or not."""
        low, high = np.minimum(corner, opposite), np.maximum(corner, opposite)
        planes = _planes(self.viewpoint, (low[0], low[1]), (high[0] + 1, high[1] + 1))
        throng = self.frame.throngs[node]
        return _reaching_in(planes, throng.balls[0], 0.0) & throng.crowd.agents.present

    def middles(self, point: Point) -> list[Floats]:
        """Halfway through each thickness of shape behind a pixel, nearest first. A sheet gives itself."""
        frame, (origin, direction) = self.frame, self.viewpoint.ray(point)
        crossings: dict[int, list[Floats]] = {}
        for item, vertices, hits, _ in self._touched(_planes_round(self.viewpoint, point, 0.5)):
            if (indices := frame.cast.geometry.surfaces[item].indices).shape[1] == 3:
                found = rays.crossings(origin, direction, vertices[indices[hits]])
                crossings.setdefault(int(frame.cast.geometry.nodes[item]), []).append(found)
        spans = sorted(span for found in crossings.values() for span in rays.spans(np.concatenate(found)))
        return [origin + direction * (enters + leaves) / 2 for enters, leaves in spans]

    def _part_at(self, node: int, point: Point) -> int:
        """The node itself, unless the face there belongs to one of its parts."""
        shape = self.frame.shot.nodes.model(node)
        if isinstance(shape, Shape) and parts_of(shape) and (hit := self.face_at(point)) and hit.node == node:
            part = (node, *parts_of(shape))[face_parts(shape)[hit.face]]
            return next(iter(self._selectable({part: 0.0})), node)
        return node

    def _nearest(self, find: Callable[[Floats], dict[int, float]], point: Point, reach: float) -> int | None:
        depths = self._selectable(find(_planes_round(self.viewpoint, point, reach)))
        return min(depths, key=depths.__getitem__, default=None)

    def _first_seen(self, hits: list[Hit], point: Point) -> int | None:
        if hits and self.bones is not None and not self.bones.through:
            planes = _planes_round(self.viewpoint, point, 0.5)
            cover = min(self._shapes(planes).values(), default=np.inf)
            hits = [hit for hit in hits if planes[_NEAR] @ (*hit.point, 1) <= cover]
        return next(iter(self._selectable({hit.node: 0.0 for hit in hits})), None)

    def _selectable(self, depths: dict[int, float]) -> dict[int, float]:
        nodes = self.frame.shot.nodes
        return {node: depth for node, depth in depths.items() if nodes.options[nodes.row(node)].selectable}

    def _icons(self, planes: Floats) -> dict[int, float]:
        if self.icons is None:
            return {}
        ends = self.icons.ends.reshape(-1, 3)
        lines = np.arange(len(ends), dtype=np.uint32).reshape(-1, 2)
        lines.flags.writeable = False  # As a surface's indices are, so that the kernel is compiled once.
        depths = _depths(ends @ planes[:, :3].T + planes[:, 3], lines)
        hits = np.argsort(-depths)[np.isinf(depths).sum() :]
        return dict(zip(self.icons.owners[hits].tolist(), depths[hits].tolist(), strict=True))

    def _shapes(self, planes: Floats) -> dict[int, float]:
        found = {node: depth for node, (depth, _) in self._agents(planes).items()}
        for item, _, hits, depths in self._seen(planes):
            node = int(self.frame.cast.geometry.nodes[item])
            found[node] = min(found.get(node, np.inf), depths[hits].min())
        return found

    def _agents(self, planes: Floats) -> dict[int, tuple[float, int]]:
        """By crowd, the depth and the index of the nearest agent that reaches inside."""
        crowds = shown_crowds(self.frame, self.only)
        found = {node: _nearest_agent(self.frame.throngs[node], planes) for node in crowds}
        return {node: nearest for node, nearest in found.items() if nearest is not None}

    def _seen(self, planes: Floats) -> Iterator[tuple[int, Floats, Ints, Floats]]:
        """As `_touched`, without the backs that are not drawn, nor items that have nothing else inside."""
        geometry, materials = self.frame.cast.geometry, self.frame.project.materials
        for item, vertices, hits, depths in self._touched(planes):
            surface, options = geometry.surfaces[item], self.frame.shot.nodes.options[geometry.rows[item]]
            if surface.triangles and not options.shows_backs(surface, materials[geometry.materials[item]]):
                hits = hits[~self._backs(item, vertices, hits)]
            if len(hits):
                yield item, vertices, hits, depths

    def _backs(self, item: int, vertices: Floats, triangles: Ints) -> Bools:
        """Which of an item's triangles are seen from behind."""
        geometry = self.frame.cast.geometry
        a, b, c = vertices[geometry.surfaces[item].indices[triangles]].transpose(1, 0, 2)
        away = a - self.viewpoint.eye if self.viewpoint.is_perspective else self.viewpoint.forward
        mirror = np.linalg.det(self.frame.matrices[geometry.first_matrices[item], :, :3])
        backs: Bools = (np.cross(b - a, c - a) * away).sum(1) * mirror > 0
        return backs

    def _touched(self, planes: Floats) -> Iterator[tuple[int, Floats, Ints, Floats]]:
        """Items near the planes, with their vertices, the elements inside, and the depths of all elements."""
        frame = self.frame
        in_view = ((boxes.corners(frame.boxes) @ planes[:, :3].T + planes[:, 3]).max(1) >= 0).all(1)
        for item in np.flatnonzero(in_view & shown_items(frame, self.only)).tolist():
            vertices, indices = frame.vertices(item), frame.cast.geometry.surfaces[item].indices
            depths = _depths(vertices @ planes[:, :3].T + planes[:, 3], indices)
            yield item, vertices, np.flatnonzero(np.isfinite(depths)), depths


def _nearest_agent(throng: Throng, planes: Floats) -> tuple[float, int] | None:
    """Agents are posed one by one, from the front, until the next one's ball lies behind a hit."""
    (centres, radii), crowd, near = throng.balls, throng.crowd, planes[_NEAR]
    agents = np.flatnonzero(_reaching_in(planes, centres, radii) & crowd.agents.present)
    fronts = centres[agents] @ near[:3] + near[3] - radii[agents] * np.linalg.norm(near[:3])
    order, best = fronts.argsort()[:_MOST_POSED], (np.inf, -1)
    for agent, front in zip(agents[order].tolist(), fronts[order].tolist(), strict=True):
        if front > best[0]:
            break
        faces = crowd.roles[crowd.agents.roles[agent]].actor.mesh.faces.astype(np.uint32)
        depths = _depths(throng.vertices(agent) @ planes[:, :3].T + planes[:, 3], faces)
        best = min(best, (float(depths.min()), agent))
    return best if np.isfinite(best[0]) else None


def _reaching_in(planes: Floats, centres: Floats, radii: Floats | float) -> Bools:
    inside = np.ones(len(centres), bool)
    for plane in planes:
        inside &= centres @ plane[:3] + plane[3] >= -radii * np.linalg.norm(plane[:3])
    return inside


def _planes_round(viewpoint: Viewpoint, point: Point, reach: float) -> Floats:
    x, y = point
    return _planes(viewpoint, (x - reach, y - reach), (x + reach, y + reach))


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
