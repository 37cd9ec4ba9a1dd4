"""All the shapes of a frame, frozen into one."""

from dataclasses import replace

import numpy as np

from tweenery.evaluate.frame import Frame
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape
from tweenery.spatial.transforms import unit


def posed_shape(frame: Frame) -> Shape | None:
    """In world space, without skins. A file's only shape keeps its morph targets. None if there is none."""
    geometry = frame.cast.geometry
    shapes = [model for model in frame.shot.nodes.models if isinstance(model, Shape)]
    if not len(geometry):
        return None
    morphs = len(shapes) == 1 and shapes[0].skin is None
    surfaces = tuple(posed_surface(frame, item, morphs) for item in range(len(geometry)))
    mesh = Mesh(shapes[0].mesh.name, surfaces, shapes[0].mesh.morph_names if morphs else ())
    return Shape(mesh, tuple(geometry.materials.tolist()), (0.0,) * len(mesh.morph_names))


def posed_surface(frame: Frame, item: int, keep_morphs: bool = False) -> Surface:
    """One item of the cast's geometry, in world space."""
    geometry = frame.cast.geometry
    surface, matrices = geometry.surfaces[item], frame.matrices[geometry.first_matrices[item] :, :, :3]
    linear = matrices[:1]
    if geometry.skinned[item] and surface.joints is not None and surface.weights is not None:
        linear = np.einsum("vi,vijk->vjk", surface.weights, matrices[surface.joints])
    mirrored = np.linalg.det(linear[0]) < 0

    def turned(vectors: np.ndarray | None, by: np.ndarray) -> np.ndarray | None:
        return None if vectors is None else (by @ vectors[..., None])[..., 0].astype(np.float32)

    for_normals = np.linalg.pinv(linear).mT * np.abs(np.linalg.det(linear))[:, None, None] ** (1 / 3)
    normals = surface.normals
    if normals is not None and surface.morph_normals is not None:
        weights = frame.value(int(geometry.nodes[item]), "weights")
        normals = normals + np.tensordot(weights, surface.morph_normals, 1)
    normals = turned(normals, for_normals)
    return replace(
        surface,
        positions=frame.vertices(item).astype(np.float32),
        indices=surface.indices[:, ::-1].copy() if mirrored else surface.indices,
        normals=None if normals is None else unit(normals).astype(np.float32),
        joints=None,
        weights=None,
        morph_positions=turned(surface.morph_positions, linear) if keep_morphs else None,
        morph_normals=turned(surface.morph_normals, for_normals) if keep_morphs else None,
    )
