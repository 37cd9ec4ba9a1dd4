"""How some surfaces of an actor look in one pose, and dressing a coarser mesh to look the same."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tweenery.render.crowds.portraits import SIDES, Booth, Dots
from tweenery.render.maps import picture_of, reading_of
from tweenery.scene.material import AlphaMode, MapRole, Material, TextureMap, Wrap
from tweenery.scene.mesh import Surface
from tweenery.spatial import transforms
from tweenery.spatial.colours import to_linear
from tweenery.values import Bools, Floats, Ints

FEW_TRIANGLES = 64
"""A coarse mesh of no more is lit at its vertices."""
EYEWARD = 0.5
"""How far such a vertex leans its normal to the eye, for most lie on the outline, where light grazes."""

_COLOUR, _EMISSION, _SPECULAR = slice(0, 4), slice(4, 7), slice(7, 10)
_OPACITY, _METALLIC, _ROUGHNESS, _UNLIT, _LOOK_WIDTH = 3, 10, 11, 12, 13
_MAPPED = {
    MapRole.BASE_COLOUR: (_COLOUR, slice(0, 4)),
    MapRole.OPACITY: (slice(3, 4), slice(3, 4)),
    MapRole.EMISSION: (_EMISSION, slice(0, 3)),
    MapRole.SPECULAR_COLOUR: (_SPECULAR, slice(0, 3)),
    MapRole.METALLIC: (slice(10, 11), slice(2, 3)),
    MapRole.ROUGHNESS: (slice(11, 12), slice(1, 2)),
}
"""The columns of a look that a map multiplies, and its channels that do."""
_SHARPENINGS = 3
_LAMPS = [
    transforms.unit(SIDES * (1, 0, 1) @ transforms.turn_about((0, 1, 0), angle) + (0, 1, 0))
    for angle in (-100, -30, 30, 100)
]
"""For each of SIDES, the directions towards some lamps overhead."""


class Form(NamedTuple):
    """A coarse mesh, not yet dressed."""

    points: Floats
    faces: Ints
    is_close: bool
    """Whether its vertices lie on the actor, and so can take the skin weights of those beside them."""


class Likeness:
    """The surfaces are posed, and lie in the ball that a booth takes in."""

    def __init__(self, surfaces: Sequence[Surface], materials: Sequence[Material], booth: Booth) -> None:
        from scipy.spatial import KDTree

        self.booth, self._materials = booth, materials
        starts = np.cumsum([0, *(len(surface.positions) for surface in surfaces)])
        self.points: Floats = np.concatenate([surface.positions for surface in surfaces], dtype=float)
        self.faces: Ints = np.concatenate(
            [part.indices + at for part, at in zip(surfaces, starts, strict=False)]
        )
        self._pulls = _pulls(surfaces)
        self.bones: Ints = self._pulls.argmax(1)
        """For each vertex, the one that pulls it most."""

        dots = booth.dots(self.points, self.faces)
        owners = starts.searchsorted(dots.corners[:, 0], "right") - 1
        looks = np.empty((len(owners), _LOOK_WIDTH))
        for number, (surface, material) in enumerate(zip(surfaces, materials, strict=True)):
            own = dots.rows(rows := np.flatnonzero(owners == number))
            looks[rows] = _looks(surface, material, own._replace(corners=own.corners - starts[number]))
        shown = np.flatnonzero(looks[:, _OPACITY] > 0)
        self.dots, self._looks = dots.rows(shown), looks[shown]
        normals = self.dots.mixed(np.concatenate([np.asarray(surface.normals) for surface in surfaces]))
        is_back = (normals * SIDES[booth.sides_of(self.dots)]).sum(1, keepdims=True) < -0.3
        self._normals = transforms.unit(np.where(is_back, -normals, normals))
        self.places = self.dots.mixed(self.points)
        self._vertex_tree, self._dot_tree = KDTree(self.points), KDTree(self.places)

    def dressed(self, form: Form, is_faceted: bool) -> Iterator[tuple[Surface, Material]]:
        """With the colours, normals and weights of what it covers. If `is_faceted`, faces share no corner."""
        points, faces = form.points, form.faces
        around = points
        if is_faceted:
            around = (0.7 * points[faces] + 0.3 * points[faces].mean(1, keepdims=True)).reshape(-1, 3)
            points, faces = points[faces.ravel()], np.arange(faces.size).reshape(-1, 3)
        covered = self.booth.dots(points, faces)
        _, mine, theirs = np.intersect1d(covered.pixels, self.dots.pixels, True, return_indices=True)
        dots, nearest = covered.rows(mine), self._dot_tree.query(around)[1]

        colours = self._looks[nearest, _COLOUR]
        for _ in range(_SHARPENINGS):
            misses = self._looks[theirs, _COLOUR] - dots.mixed(colours)
            colours = (colours + _gathered(dots, misses, np.zeros_like(colours))).clip(0, 1)
        normals = transforms.unit(_gathered(dots, self._normals[theirs], self._normals[nearest]))
        if len(covered.pixels):
            wanted = self._lit(self.dots, self._looks[:, _COLOUR], self._normals)
            if len(faces) > FEW_TRIANGLES:
                own = self._lit(covered, covered.mixed(colours), transforms.unit(covered.mixed(normals)))
            else:
                eyeward = EYEWARD * SIDES[self.booth.sides_of(covered)]
                own = sum(
                    self._lit(
                        covered,
                        colours[corners] * shares[:, None],
                        transforms.unit(normals[corners] + eyeward),
                    )
                    for corners, shares in zip(covered.corners.T, covered.shares.T, strict=True)
                )
            colours *= wanted / np.maximum(own, 1e-9)
        pulls = self._pulls[self._vertex_tree.query(points)[1]]
        if not form.is_close:
            pulls = _gathered(dots, self._pulls[self.dots.corners[theirs, 0]], pulls)
        joints = np.argsort(-pulls, stable=True)[:, :4]
        weights = np.take_along_axis(pulls, joints, 1)
        whole = Surface(
            points.astype(np.float32),
            faces.astype(np.uint32),
            normals.astype(np.float32),
            colours=colours.astype(np.float32),
            joints=(joints * (weights > 0)).astype(np.uint16),
            weights=(weights / weights.sum(1, keepdims=True)).astype(np.float32),
        )

        finishes = _finishes(self._looks)
        votes = np.zeros((len(faces), 8))
        votes[np.arange(len(faces)), finishes[nearest[faces[:, 0]]]] = 0.5
        np.add.at(votes, (dots.faces, finishes[theirs]), 1)
        for finish in np.unique(chosen := votes.argmax(1)):
            vertices, indices = np.unique(faces[chosen == finish], return_inverse=True)
            yield whole.taken(vertices, indices.reshape(-1, 3)), self._material(finishes == finish)

    def overlap(self, form: Form) -> float:
        """The pixels that both cover, as a share of those that either does."""
        covered = self.booth.dots(form.points, form.faces).pixels
        both = len(np.intersect1d(covered, self.dots.pixels, assume_unique=True))
        return both / (len(covered) + len(self.dots.pixels) - both)

    def _lit(self, dots: Dots, colours: Floats, normals: Floats) -> Floats:
        """Their mean colour in a usual light. Averaged normals catch more of it, and would look pale."""
        sides = self.booth.sides_of(dots)
        light = 0.35 + sum(np.maximum((normals * lamp[sides]).sum(1), 0) for lamp in _LAMPS) / len(_LAMPS)
        light[:] = 1 if self._looks[:, _UNLIT].mean() > 0.5 else light
        return np.r_[light @ colours[:, :3], colours[:, 3].sum()] / len(light)

    def _material(self, dots: Bools) -> Material:
        look = self._looks[dots].mean(0).tolist()
        return Material(
            base_colour=(1.0, 1.0, 1.0),
            metallic=look[_METALLIC],
            roughness=look[_ROUGHNESS],
            specular_colour=tuple(look[_SPECULAR]),
            emission=tuple(np.divide(look[_EMISSION], strength := max(*look[_EMISSION], 1.0)).tolist()),
            emission_strength=strength,
            alpha_mode=AlphaMode.BLEND if is_blended(self._materials[0]) else AlphaMode.OPAQUE,
            double_sided=any(one.double_sided or one.inside_colour for one in self._materials),
            unlit=look[_UNLIT] > 0,
        )


def is_blended(material: Material) -> bool:
    mode = material.alpha_mode
    return mode is AlphaMode.BLEND or (material.opacity < 1 and mode is not AlphaMode.MASK)


def _pulls(surfaces: Sequence[Surface]) -> Floats:
    """(vertices, bones)."""
    bones, parts = max(4, *(int(np.max(np.asarray(part.joints))) + 1 for part in surfaces)), []
    for surface in surfaces:
        parts.append(pulls := np.zeros((len(surface.positions), bones), np.float32))
        np.add.at(
            pulls, (np.arange(len(pulls))[:, None], np.asarray(surface.joints)), np.asarray(surface.weights)
        )
    return np.concatenate(parts)


def _looks(surface: Surface, material: Material, dots: Dots) -> Floats:
    """A hole in a mask has no opacity."""
    glow = np.multiply(material.emission, material.emission_strength)
    numbers = material.metallic, material.roughness, material.unlit
    looks = np.tile(
        [*material.base_colour, 1, *glow, *material.specular_colour, *numbers], (len(dots.faces), 1)
    )
    if surface.colours is not None:
        looks[:, _COLOUR] *= dots.mixed(surface.colours)
    for role, entry in material.maps.items():
        if role in _MAPPED and surface.uvs is not None:
            columns, channels = _MAPPED[role]
            uvs = dots.mixed(surface.uvs[min(entry.uv_set, len(surface.uvs) - 1)])
            looks[:, columns] *= _texels(entry, reading_of(role), uvs)[:, channels]
    if surface.outside_colours is not None:
        paint = surface.outside_colours[dots.corners[:, 2]]
        looks[:, :3] += (paint[:, :3] - looks[:, :3]) * paint[:, 3:]
    opacities = material.opacity * (1 if material.alpha_mode is AlphaMode.OPAQUE else looks[:, _OPACITY])
    is_mask = material.alpha_mode is AlphaMode.MASK
    looks[:, _OPACITY] = opacities >= material.alpha_cutoff if is_mask else opacities
    return looks


def _texels(entry: TextureMap, reading: str, uvs: Floats) -> Floats:
    """(uvs, 4) linear."""
    picture, at = np.asarray(picture_of(entry.image, reading)), []
    for along, wrap, size in zip(entry.placed(uvs).T, entry.wrap, picture.shape[1::-1], strict=True):
        wrapped = {Wrap.REPEAT: along % 1, Wrap.CLAMP: along, Wrap.MIRROR: 1 - np.abs(along % 2 - 1)}[wrap]
        at.append((wrapped * size).clip(0, size - 1).astype(int))
    texels: Floats = picture[at[1], at[0]] / 255
    if reading == "srgb":
        texels[:, :3] = to_linear(texels[:, :3])
    return texels


def _finishes(looks: Floats) -> Ints:
    """From 0 to 7. Dots that differ in this cannot share a material."""
    glows = looks[:, _EMISSION].max(1) > 0.05
    found: Ints = 4 * (looks[:, _UNLIT] > 0) + 2 * glows + (looks[:, _METALLIC] > 0.5)
    return found


def _gathered(dots: Dots, values: Floats, unseen: Floats) -> Floats:
    """For each vertex, the mean of the (dots, n) values round it. `unseen` counts as one more dot."""
    from scipy.sparse import coo_array

    entries = dots.corners.ravel(), np.arange(len(values)).repeat(3)
    shares = coo_array((dots.shares.ravel(), entries), (len(unseen), len(values)))
    means: Floats = (shares @ values + unseen) / (shares.sum(1)[:, None] + 1)
    return means
