"""All the shapes of a frame, frozen into one."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tweenery.evaluate.crowds.throng import Throng
from tweenery.evaluate.frame import Frame
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Shape
from tweenery.spatial.transforms import square, unit
from tweenery.values import Floats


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


def deformed(surface: Surface, matrices: Floats) -> Surface:
    """Placed for good by the (joints, 3 or 4, 4) matrices of its skin, or with no weights by the first."""
    blended = matrices[:1, :3]
    if surface.joints is not None and surface.weights is not None:
        blended = np.einsum("vi,vijk->vjk", surface.weights, matrices[surface.joints, :3])
    linear = blended[..., :3]
    mirrored = np.linalg.det(linear[0]) < 0

    def turned(vectors: np.ndarray | None, by: np.ndarray) -> np.ndarray | None:
        return None if vectors is None else (by @ vectors[..., None])[..., 0].astype(np.float32)

    for_normals = np.linalg.pinv(linear).mT * np.abs(np.linalg.det(linear))[:, None, None] ** (1 / 3)
    normals = turned(surface.normals, for_normals)
    return replace(
        surface,
        positions=((linear @ surface.positions[..., None])[..., 0] + blended[..., 3]).astype(np.float32),
        indices=surface.indices[:, ::-1].copy() if mirrored else surface.indices,
        normals=None if normals is None else unit(normals).astype(np.float32),
        joints=None,
        weights=None,
        morph_positions=turned(surface.morph_positions, linear),
        morph_normals=turned(surface.morph_normals, for_normals),
        base_form=None,
    )


def frozen_agents(throng: Throng) -> Iterator[tuple[Surface, Material]]:
    """In world space: for each surface of each character, all its agents as one. Tints become colours."""
    crowd, present = throng.crowd, np.flatnonzero(throng.crowd.agents.present)
    for role, agents, poses, bones in throng.posed(present) if len(present) else ():
        actor, tints = crowd.roles[role].actor, crowd.agents.tints[agents]
        headings, sizes = throng.stride.headings[agents], crowd.sizes[agents]
        places = np.zeros((len(agents), 4, 4))
        places[:, 0, 0] = places[:, 2, 2] = sizes * np.cos(headings)
        places[:, 0, 2], places[:, 2, 0] = sizes * np.sin(headings), -sizes * np.sin(headings)
        places[:, 1, 1], places[:, :3, 3], places[:, 3, 3] = sizes, throng.stride.places[agents], 1
        matrices = ((throng.matrix @ places)[:, None] @ square(bones[poses])).reshape(-1, 4, 4)
        for surface, material in zip(actor.mesh.surfaces, actor.materials, strict=True):
            owners, vertices = np.divmod(np.arange(len(agents) * (count := len(surface.positions))), count)
            indices = surface.indices + count * np.arange(len(agents))[:, None, None]
            whole = surface.taken(vertices, indices.reshape(-1, 3))
            assert whole.joints is not None
            whole = replace(whole, joints=whole.joints + len(actor.bones) * owners[:, None], welds=None)
            if (tints != 1).any():
                colours = (
                    np.ones((len(owners), 4), np.float32) if whole.colours is None else whole.colours.copy()
                )
                colours[:, :3] = np.minimum(colours[:, :3] * tints[owners], 1)
                whole = replace(whole, colours=colours)
            yield deformed(whole, matrices), material


def posed_surface(frame: Frame, item: int, keep_morphs: bool = False) -> Surface:
    """One item of the cast's geometry, in world space."""
    geometry = frame.cast.geometry
    surface = geometry.surfaces[item]
    if not geometry.skinned[item]:
        surface = replace(surface, joints=None, weights=None)
    if surface.normals is not None and surface.morph_normals is not None:
        weights = frame.value(int(geometry.nodes[item]), "weights")
        surface = replace(surface, normals=surface.normals + np.tensordot(weights, surface.morph_normals, 1))
    if not keep_morphs:
        surface = replace(surface, morph_positions=None, morph_normals=None)
    surface = deformed(surface, frame.matrices[geometry.first_matrices[item] :])
    return replace(surface, positions=frame.vertices(item).astype(np.float32))
