import numpy as np
import trimesh


def solid(mesh):
    """As trimesh sees it: watertight, with normals that point out, and a picture that is not mirrored."""
    (surface,) = mesh.surfaces
    surface.check(0)
    found = trimesh.Trimesh(surface.positions, surface.indices)
    assert found.is_volume
    assert np.allclose(np.linalg.norm(surface.normals, axis=1), 1, atol=1e-5)
    facing = np.einsum("fcx,fx->fc", surface.normals[surface.indices], found.face_normals)
    assert facing[found.area_faces > 1e-9].min() > 0.8
    first, second = np.diff(surface.uvs[0][surface.indices], axis=1).transpose(1, 2, 0)
    assert (first[0] * second[1] - first[1] * second[0]).max() < 1e-7
    return found
