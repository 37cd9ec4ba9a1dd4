"""Meshes: a geometry with its morph targets and its skin, each read once however many nodes show it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tweenery.formats import corners
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.drivers import Copy, Setting
from tweenery.formats.collada.elements import LARGEST_NUMBER, Element
from tweenery.formats.collada.geometry import Geometries, Part
from tweenery.formats.collada.skins import Binding, Skins
from tweenery.formats.collada.sources import NUMBER_ARRAYS, Sources
from tweenery.formats.reading import quoted
from tweenery.scene.mesh import Mesh
from tweenery.spatial import transforms
from tweenery.values import Floats


@dataclass(frozen=True)
class Loaded:
    mesh: Mesh
    parts: list[Part]
    """One for each surface."""
    double_sided: bool
    binding: Binding | None
    weights: Copy | None
    """Of morph targets."""

    @cached_property
    def box(self) -> Floats:
        ends = [(surface.positions.min(0), surface.positions.max(0)) for surface in self.mesh.surfaces]
        return np.array([np.min(ends, (0, 1)), np.max(ends, (0, 1))], float)


class _Morphs(NamedTuple):
    targets: list[Element]
    weights: Copy
    is_relative: bool
    """Whether the targets hold offsets, and not whole shapes."""


class Meshes:
    def __init__(self, document: Document, sources: Sources, skins: Skins) -> None:
        self._document, self._sources, self._skins = document, sources, skins
        self._geometries = Geometries(document, sources)
        self._loaded: dict[Element, Loaded | None] = {}

    def of(self, entry: Element) -> Loaded | None:
        """A <geometry> or a <controller>. None if it has nothing to draw."""
        if entry not in self._loaded:
            self._loaded[entry] = self._read(entry)
        return self._loaded[entry]

    def _read(self, entry: Element) -> Loaded | None:
        controls: dict[str, Element] = {}
        while entry.tag == "controller":
            if (control := entry.required("skin", "morph")).tag in controls:
                raise control.fault(f"it is under another <{control.tag}> or itself; a mesh can have one")
            controls[control.tag] = control
            if (source := self._document.optional(control, "source", "geometry", "controller")) is None:
                return None
            entry = source
        if not (parts := self._geometries.parts(entry)):
            return None
        positions = self._geometries.positions(entry)
        morph = controls.get("morph") or self._unused_morphs.get(entry)
        morphs = self._morphs(morph, len(positions)) if morph else None
        points = corners.Points(positions)
        if morphs:
            self._document.reserve(positions.nbytes * len(morphs.targets), entry)
            shapes = np.stack([self._geometries.positions(target) for target in morphs.targets])
            points = corners.Points(positions, None, shapes if morphs.is_relative else shapes - positions)
            parts = [self._with_morph_normals(part, index, morphs) for index, part in enumerate(parts)]
        binding = self._skins.binding(controls["skin"], len(positions)) if "skin" in controls else None
        if binding:
            points, parts = _as_bound(points, parts, binding)
            if not np.abs(points.positions).max() < LARGEST_NUMBER:
                raise controls["skin"].fault("its bind shape is too large for numbers to hold")
        self._document.reserve(64 * sum(len(part.corners.points) for part in parts), entry)
        surfaces = tuple(corners.surface(points, part.corners, part.indices) for part in parts)
        mesh = Mesh(entry.name, surfaces, tuple(target.name for target in morphs.targets) if morphs else ())
        sides = entry.extra("double_sided")
        return Loaded(
            mesh, parts, bool(sides and sides.is_true()), binding, morphs.weights if morphs else None
        )

    @cached_property
    def _unused_morphs(self) -> dict[Element | None, Element]:
        """By geometry. Blender writes shape keys as a controller to which nothing links."""
        document = self._document
        users = document.root.below("instance_controller", "skin")
        used = {document.find(user, user.get("url") or user.get("source"), "controller") for user in users}
        unused = (entry for entry in document.library("controllers", "controller") if entry not in used)
        morphs = (morph for entry in unused for morph in entry.children("morph"))
        return {document.find(morph, morph.get("source"), "geometry"): morph for morph in morphs}

    def _morphs(self, morph: Element, points: int) -> _Morphs | None:
        named, amounts = self._sources.needed(morph.required("targets"), "MORPH_TARGET", "MORPH_WEIGHT")
        names = self._sources.names(named, self._sources.words(named))
        array = self._sources.array(amounts, *NUMBER_ARRAYS)
        numbers = self._sources.numbers(array)
        places = self._sources.places(amounts, len(numbers), 1)[:, 0].tolist()
        if len(places) != len(names) or not (np.abs(numbers) < LARGEST_NUMBER).all():
            raise amounts.fault(f"expected a finite weight for each of {len(names)} morph targets")
        targets = {}
        for name, place in zip(names, places, strict=True):
            target = self._document.find(morph, name, "geometry")
            if target and len(self._geometries.positions(target)) == points:
                targets[place] = target
            else:
                cause = "Morph targets that are missing or have other vertices than their mesh are left out"
                self._document.warnings.add(cause, quoted(name))
        weights = Copy("weights", Setting(array, numbers), list(targets))
        is_relative = morph.get("method").upper() == "RELATIVE"
        return _Morphs(list(targets.values()), weights, is_relative) if targets else None

    def _with_morph_normals(self, part: Part, index: int, morphs: _Morphs) -> Part:
        """A target has a say in the normals only if it has the same corners."""
        if (normals := part.corners.normals) is None:
            return part
        self._document.reserve(normals.nbytes * len(morphs.targets) // 2, morphs.targets[0])
        offsets = np.zeros((len(morphs.targets), *normals.shape), np.float32)
        unit = transforms.unit(normals)
        for number, target in enumerate(morphs.targets):
            for twin in self._geometries.parts(target)[index : index + 1]:
                if (theirs := twin.corners.normals) is not None and np.array_equal(
                    twin.corners.points, part.corners.points
                ):
                    offsets[number] = theirs if morphs.is_relative else transforms.unit(theirs) - unit
        return replace(part, corners=replace(part.corners, morph_normals=offsets)) if offsets.any() else part


def _as_bound(
    points: corners.Points, parts: list[Part], binding: Binding
) -> tuple[corners.Points, list[Part]]:
    """Moved by the bind shape, so that the inverse bind matrices say where the joints stood."""
    linear = binding.bind_shape[:3, :3]
    facing = np.linalg.pinv(linear) * np.cbrt(abs(determinant := np.linalg.det(linear)))
    offsets = None if points.morph_positions is None else points.morph_positions @ linear.T
    moved = []
    for part in parts:
        normals, turns = (
            None if v is None else v @ facing for v in (part.corners.normals, part.corners.morph_normals)
        )
        turned = replace(part.corners, normals=normals, morph_normals=turns)
        moved.append(replace(part, corners=turned, indices=part.indices[:, :: -1 if determinant < 0 else 1]))
    positions = transforms.apply(binding.bind_shape, points.positions)
    return corners.Points(positions, binding.influences, offsets), moved
