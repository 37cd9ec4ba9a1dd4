"""An actor's levels of detail: itself, simplified meshes, and last some spindles of a few triangles."""

import weakref
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tweenery.evaluate.geometry import skinned
from tweenery.render.crowds.forms import simplified, spindle
from tweenery.render.crowds.guises import Guises
from tweenery.render.crowds.likeness import Form, Likeness, is_blended
from tweenery.render.crowds.portraits import Booth
from tweenery.scene.actors import Actor
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh, Surface
from tweenery.spatial import transforms
from tweenery.values import Floats

_SIMPLIFIED = (9000, 520.0), (3000, 240.0), (1000, 110.0), (360, 60.0), (140, 36.0), (60, 22.0)
"""Triangles, and the most pixels long that an agent is drawn with them."""
_SPINDLES = (2, 4, 15.0), (1, 3, 12.5), (0, 0, 10.0)
"""Rings and their sides, and likewise."""
_LEAST_SAVING = 0.7
"""A level has at most this share of the triangles of the one before."""
_LEAST_OVERLAP = 0.55
"""A simplified mesh that has lost more of the outline is left out, and the one before serves longer."""
_FACETED = range(100, 500)
"""With so many triangles, each is large enough for sharp edges of colour to show, and they are few."""


class Level(NamedTuple):
    mesh: Mesh
    materials: tuple[Material, ...]
    largest: float
    """The most pixels that the actor's size may take for this level to stand in for it."""
    binds: Floats | None = None
    """(bones, 4, 4) float32, from this mesh's space to that of the actor's own, if they differ."""
    guise: int = 0

    @property
    def stands_in(self) -> bool:
        """Whether it is not the actor's own mesh."""
        return self.binds is not None


class Levels(NamedTuple):
    every: tuple[Level, ...]
    """The actor itself, and then for each guise from the finest to the coarsest."""
    guises: Guises


_known: dict[tuple[int, bool], Levels] = {}


def levels_of(actor: Actor, with_maps: bool = True) -> Levels:
    """They are kept for as long as the actor lives."""
    key = id(actor), with_maps and any(material.maps for material in actor.materials)
    if key not in _known:
        materials = actor.materials if key[1] else tuple(replace(one, maps={}) for one in actor.materials)
        every, guises = [Level(actor.mesh, materials, np.inf)], Guises(actor)
        for guise, bones in enumerate(guises.poses):
            every += (
                level._replace(guise=guise) for level in _coarser(actor, materials, bones.astype(float))
            )
        _known[key] = Levels(tuple(every), guises)
        weakref.finalize(actor, _known.pop, key, None)
    return _known[key]


def _coarser(actor: Actor, materials: tuple[Material, ...], bones: Floats) -> Iterator[Level]:
    """They are made in a pose, for the actor's surfaces may each lie in a space of their own."""
    points = np.concatenate([skinned(surface, bones) for surface in actor.mesh.surfaces])
    middle, length = (points.min(0) + points.max(0)) / 2, float(np.ptp(points, axis=0).max())
    if not length > 0:
        return
    radius = 1.1 * np.linalg.norm(points - middle, axis=1).max()
    bones[..., 3] -= middle
    bones /= radius
    binds = np.linalg.pinv(transforms.square(bones))
    binds[:, 3] = 0, 0, 0, 1

    booth, likenesses = Booth(64 if actor.mesh.triangles < 1400 else 128), []
    for blends in False, True:  # What is seen through must not hide the rest.
        if own := [number for number, one in enumerate(materials) if is_blended(one) == blends]:
            surfaces = [_posed(actor.mesh.surfaces[number], bones) for number in own]
            likenesses.append(Likeness(surfaces, [materials[number] for number in own], booth))
    likenesses, before = [one for one in likenesses if len(one.places)], actor.mesh.triangles
    for forms, pixels in _forms(likenesses, before):
        count = sum(len(form.faces) for form in forms)
        pairs = list(zip(likenesses, forms, strict=True))
        is_true = all(not form.is_close or one.overlap(form) > _LEAST_OVERLAP for one, form in pairs)
        if 0 < count <= _LEAST_SAVING * before and is_true:
            parts = [part for likeness, form in pairs for part in likeness.dressed(form, count in _FACETED)]
            mesh, before = Mesh(actor.name, tuple(surface for surface, _ in parts)), count
            coarse = tuple(material for _, material in parts)
            yield Level(mesh, coarse, pixels * actor.size / length, binds.astype(np.float32, "C"))


def _forms(likenesses: list[Likeness], whole: int) -> Iterator[tuple[list[Form], float]]:
    for triangles, pixels in _SIMPLIFIED:
        if triangles <= _LEAST_SAVING * whole:
            yield (
                [simplified(one, max(triangles * len(one.faces) // whole, 12)) for one in likenesses],
                pixels,
            )
    for rings, sides, pixels in _SPINDLES:
        yield [spindle(one, rings, sides) for one in likenesses], pixels


def _posed(surface: Surface, bones: Floats) -> Surface:
    turns = np.zeros_like(bones)
    turns[..., :3] = np.linalg.pinv(bones[..., :3]).mT
    normals = skinned(replace(surface, positions=np.asarray(surface.normals)), turns)
    return replace(surface, positions=skinned(surface, bones), normals=transforms.unit(normals))
