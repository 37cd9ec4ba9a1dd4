"""A node's mesh as it is seen in a frame, which is what a warp takes hold of."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tweenery.edit.shapes import seen_weights
from tweenery.evaluate.frame import Frame
from tweenery.modelling.refining import with_welds
from tweenery.modelling.shapes import positions_at
from tweenery.modelling.warping import mirror_for, seen_box, warped
from tweenery.modelling.warps import Mirror, Warp
from tweenery.scene.mesh import Mesh
from tweenery.scene.models import Shape
from tweenery.spatial import transforms
from tweenery.values import Floats


@dataclass(frozen=True, eq=False)
class Clay:
    """Its space is the mesh's with the node's scale, so that an arc or a radius is round on the screen."""

    node: int
    mesh: Mesh
    weights: tuple[float, ...]
    scale: Floats

    @cached_property
    def box(self) -> Floats:
        return seen_box(self.mesh, self.scale, self.weights)

    @property
    def size(self) -> float:
        return float(np.linalg.norm(self.box[1] - self.box[0]))

    def mirror(self, axis: int | None) -> Mirror | None:
        """Through the middle of the base form."""
        return None if axis is None else mirror_for(self.box, axis, float(self._base_middle[axis]))

    def warped(self, warp: Warp) -> Mesh:
        return self.mesh if warp.is_idle else warped(self._welded, warp, self.scale, self.weights)

    def place(self, frame: Frame) -> Floats:
        """From its space to the world. A skinned shape goes by the joint that pulls most of it."""
        return _matrix(frame, self.node, self._pulls) @ transforms.compose(scale=1 / self.scale)

    def touched(self, frame: Frame, face: int, point: Floats) -> tuple[Floats, Floats]:
        """For a point of the world on a face: that point in its space, and what places the skin there."""
        items = frame.cast.geometry.items_of(self.node)
        ends = np.cumsum([surface.triangles for surface in self.mesh.surfaces])
        number = int(np.searchsorted(ends, face, "right"))
        surface = self.mesh.surfaces[number]
        corners = surface.indices[face - ends[number]]
        a, b, c = frame.vertices(items[number])[corners]
        across = np.linalg.lstsq(np.c_[b - a, c - a], point - a)[0]
        shares = np.r_[1 - across.sum(), across]
        own = shares @ positions_at(surface, self.weights)[corners] * self.scale
        matrix = frame.matrix(self.node)
        if frame.cast.geometry.skinned[items[number]]:
            assert surface.joints is not None
            assert surface.weights is not None
            joints = frame.matrices[frame.cast.geometry.first_matrices[items[number]] :]
            pulls = shares[:, None] * surface.weights[corners]
            matrix = np.einsum("ci,cijk->jk", pulls, joints[surface.joints[corners]])
        linear = matrix[:3, :3] / self.scale
        return own, transforms.compose(point - linear @ own, linear)

    @cached_property
    def _welded(self) -> Mesh:
        return with_welds(self.mesh)

    @cached_property
    def _pulls(self) -> Floats:
        return _pulls(self.mesh)

    @cached_property
    def _base_middle(self) -> Floats:
        points = np.concatenate(
            [
                part.positions if part.base_form is None else part.base_form[0, 0]
                for part in self.mesh.surfaces
            ]
        )
        middle: Floats = (points.min(0) + points.max(0)) / 2 * self.scale
        return middle


def clay_of(frame: Frame, node: int | None, known: Clay | None = None) -> Clay | None:
    """None if the node has no mesh with any extent. `known` itself if nothing has changed."""
    shape = None if node is None else frame.shot.nodes.model(node)
    if node is None or not isinstance(shape, Shape) or not shape.mesh.surfaces:
        return None
    known = known if known is not None and known.node == node and known.mesh is shape.mesh else None
    pulls = _pulls(shape.mesh) if known is None else known._pulls
    scale = np.linalg.norm(_matrix(frame, node, pulls)[:3, :3], axis=0)
    weights = tuple(seen_weights(frame, node))
    if known is not None and known.weights == weights and np.allclose(known.scale, scale, 1e-9, 0):
        return known
    clay = Clay(node, shape.mesh, weights, scale)
    return clay if scale.all() and clay.size else None


def _pulls(mesh: Mesh) -> Floats:
    """For each joint, how much of a mesh it moves."""
    skinned = [
        (part.joints.ravel(), part.weights.ravel())
        for part in mesh.surfaces
        if part.joints is not None and part.weights is not None
    ]
    if not skinned:
        return np.empty(0)
    joints, weights = map(np.concatenate, zip(*skinned, strict=True))
    return np.bincount(joints, weights).astype(float)


def _matrix(frame: Frame, node: int, pulls: Floats) -> Floats:
    shape = frame.shot.nodes.model(node)
    if not isinstance(shape, Shape) or shape.skin is None or not len(pulls):
        return frame.matrix(node)
    joint = int(pulls.argmax())
    matrix: Floats = frame.matrix(shape.skin.joints[joint]) @ shape.skin.inverse_binds[joint]
    return matrix
