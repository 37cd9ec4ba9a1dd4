"""A mesh's base form, which it remembers while it is bent, and the shapes that bent forms are saved as."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tweenery.errors import EditError
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial.transforms import unit
from tweenery.values import Floats


def save_shape(mesh: Mesh, name: str, weights: Sequence[float] = ()) -> Mesh:
    """A bent mesh back in its base form, with the bent one as a morph target. It replaces one of that name.

    `weights` are those of the morph targets that are to be part of it.
    """
    if not mesh.is_bent:
        raise EditError(f"{mesh.name or 'The mesh'} is in its base form. Bend or pull it first.")
    if not name.strip():
        raise EditError("A shape needs a name.")
    names = mesh.morph_names if name in mesh.morph_names else (*mesh.morph_names, name)
    return replace(with_morph_saved(mesh, names.index(name), weights), morph_names=names)


def keep_form(mesh: Mesh) -> Mesh:
    """A bent mesh with the form that it has as its base form."""
    if not mesh.is_bent:
        return mesh
    surfaces = tuple(replace(surface, base_form=None) for surface in mesh.surfaces)
    return replace(mesh, surfaces=surfaces, edited_morph=None)


def reverted(mesh: Mesh) -> Mesh:
    """A bent mesh back in its base form. It stays as finely cut as it is."""
    count = len(mesh.morph_names)
    surfaces = tuple(with_form(surface, _base_form(surface, count)) for surface in mesh.surfaces)
    return keep_form(replace(mesh, surfaces=surfaces))


def with_morph_saved(mesh: Mesh, index: int, weights: Sequence[float]) -> Mesh:
    """As `save_shape`, by index. For a new target, the caller adds the name."""
    count, surfaces = len(mesh.morph_names), []
    for surface in mesh.surfaces:
        base, bent = _base_form(surface, count), blended(form_of(surface, count), weights)
        normals = unit(bent[1]) - unit(base[1, 0])
        target = np.stack([bent[0] - base[0, 0], np.where(np.abs(normals) < 1e-6, 0, normals)])
        form = np.concatenate([base[:, : index + 1], target[:, None], base[:, index + 2 :]], 1)
        surfaces.append(with_form(surface, form))
    return keep_form(replace(mesh, surfaces=tuple(surfaces)))


def with_morph_opened(mesh: Mesh, index: int) -> Mesh:
    """Bent into one of its morph targets, to be edited. The others keep their forms."""
    surfaces = []
    for surface in remembered(mesh).surfaces:
        form = form_of(surface, len(mesh.morph_names))
        target = form[:, index + 1, None]
        surfaces.append(with_form(surface, np.concatenate([form[:, :1] + target, form[:, 1:] - target], 1)))
    return replace(mesh, surfaces=tuple(surfaces), edited_morph=index)


def without_morph(mesh: Mesh, index: int) -> Mesh:
    if mesh.edited_morph == index:
        mesh = reverted(mesh)
    surfaces = (
        replace(
            with_form(surface, np.delete(form_of(surface, len(mesh.morph_names)), index + 1, 1)),
            base_form=None if surface.base_form is None else np.delete(surface.base_form, index + 1, 1),
        )
        for surface in mesh.surfaces
    )
    edited = mesh.edited_morph
    return replace(
        mesh,
        surfaces=tuple(surfaces),
        morph_names=mesh.morph_names[:index] + mesh.morph_names[index + 1 :],
        edited_morph=None if edited is None else edited - (edited > index),
    )


def remembered(mesh: Mesh) -> Mesh:
    """Ready to be bent: unless it is bent already, the form that it has is its base form."""
    count = len(mesh.morph_names)
    surfaces = tuple(replace(part, base_form=_base_form(part, count)) for part in mesh.surfaces)
    return replace(mesh, surfaces=surfaces, edited_morph=mesh.edited_morph if mesh.is_bent else None)


def form_of(surface: Surface, morphs: int) -> Floats:
    """The form that a surface has now, laid out as `Surface.base_form` is."""
    form = np.zeros((2, 1 + morphs, len(surface.positions), 3), np.float32)
    pairs = (surface.positions, surface.morph_positions), (surface.normals, surface.morph_normals)
    for part, (own, offsets) in zip(form, pairs, strict=True):
        part[0], part[1:] = 0 if own is None else own, 0 if offsets is None else offsets
    return form


def with_form(surface: Surface, form: Floats) -> Surface:
    """Its normals come out at length one, and their offsets in proportion."""
    positions, normals = form.astype(np.float32)
    lengths = np.linalg.norm(normals[0], axis=1, keepdims=True)
    normals /= np.where((lengths == 0) | (np.abs(lengths - 1) < 1e-6), 1, lengths)
    has_normals, has_morphs = surface.normals is not None, len(positions) > 1
    return replace(
        surface,
        positions=positions[0].copy(),
        normals=normals[0].copy() if has_normals else None,
        morph_positions=positions[1:].copy() if has_morphs else None,
        morph_normals=normals[1:].copy() if has_normals and normals[1:].any() else None,
    )


def blended(form: Floats, weights: Sequence[float]) -> Floats:
    """(2, vertices, 3) positions and normals of a form, with its first morph targets at these weights."""
    mixed = form[:, 0].astype(float)
    for index in np.flatnonzero(weights).tolist():
        mixed += weights[index] * form[:, index + 1]
    return mixed


def positions_at(surface: Surface, weights: Sequence[float]) -> Floats:
    """With its first morph targets at these weights."""
    positions = surface.positions.astype(float)
    if surface.morph_positions is not None:
        for index in np.flatnonzero(weights).tolist():
            positions += weights[index] * surface.morph_positions[index]
    return positions


def _base_form(surface: Surface, morphs: int) -> Floats:
    return form_of(surface, morphs) if surface.base_form is None else surface.base_form
