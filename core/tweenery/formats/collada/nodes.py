"""Our nodes: where each stands, and the shape, camera or light that it carries."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from tweenery.formats.collada import optics
from tweenery.formats.collada.channels import Keyed
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.drivers import Copy, Driver, Drivers, Setting
from tweenery.formats.collada.elements import Element
from tweenery.formats.collada.materials import Materials
from tweenery.formats.collada.matrices import wholes
from tweenery.formats.collada.meshes import Loaded, Meshes
from tweenery.formats.collada.skins import Binding, Skins
from tweenery.formats.collada.slots import slotted
from tweenery.formats.collada.sources import Sources
from tweenery.formats.collada.stacks import at_rest, product, steps_of
from tweenery.formats.collada.tree import INSTANCES, Tree
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.models import Model, Shape, Skin
from tweenery.scene.nodes import Node, Options
from tweenery.scene.project import Project
from tweenery.spatial import transforms
from tweenery.values import Floats

_JOINT, _PLAIN = Options(joint=True), Options()
_ASPECT = Project.size[0] / Project.size[1]


class _Carried(NamedTuple):
    name: str
    model: Model
    drivers: Sequence[Driver]


class Nodes:
    """Adds the scene's nodes to the builder, and tells the drivers what they drive."""

    def __init__(
        self, document: Document, sources: Sources, keyed: Keyed, builder: ProjectBuilder, drivers: Drivers
    ) -> None:
        self._document, self._keyed, self._builder, self._drivers = document, keyed, builder, drivers
        self._tree = Tree(document, _scene(document))
        self._ids = builder.new_ids(len(self._tree.elements))
        self._steps = {element: steps_of(element, keyed) for element in dict.fromkeys(self._tree.elements)}
        self._skins = Skins(document, sources, self._tree)
        self._meshes = Meshes(document, sources, self._skins)
        self._materials = Materials(document, builder, drivers, keyed)
        self._instances = {element: element.children(*INSTANCES) for element in self._steps}
        self._shapes: dict[Element, tuple[Loaded, Shape] | None] = {}
        self._worlds: dict[int, Floats] = {-1: transforms.IDENTITY}
        self._joints: set[int] = set()

    def add(self) -> None:
        tree, placings = self._tree, self._placings()
        carried = [
            [found for instance in self._instances[element] if (found := self._carried(instance, row))]
            for row, element in enumerate(tree.elements)
        ]
        for row, (element, parent) in enumerate(zip(tree.elements, tree.parents, strict=True)):
            rest, drivers = placings[element]
            identity = self._ids[row]
            self._drivers.add(identity, drivers)
            node = replace(
                rest,
                id=identity,
                parent=None if parent < 0 else self._ids[parent],
                options=_JOINT if row in self._joints else rest.options,
            )
            self._append(node, next(iter(carried[row]), None))
            for further in carried[row][1:]:
                self._append(Node(self._builder.new_id(), further.name, identity), further)
        if not tree.elements:
            self._add_library()

    def _append(self, node: Node, carried: _Carried | None) -> None:
        self._builder.nodes.append(replace(node, model=carried.model) if carried else node)
        self._drivers.add(node.id, carried.drivers if carried else ())

    def _add_library(self) -> None:
        """A file with no scene is a store of parts for other files."""
        for geometry in self._document.library("geometries", "geometry"):
            if loaded := self._meshes.of(geometry):
                self._document.warnings.add("The file has no scene, so its meshes are shown at the origin")
                shape = self._dressed(loaded, geometry)
                self._builder.nodes.append(Node(self._builder.new_id(), geometry.name, model=shape))

    def _placings(self) -> dict[Element, tuple[Node, list[Driver]]]:
        """For each <node>, ours at rest with no id, and what animates it."""
        fitted: dict[Element, tuple[Node, Driver]] = {}
        for element, steps in self._steps.items():
            if slots := slotted(steps, element):
                fitted[element] = slots.node(), slots
        others = [(element, steps) for element, steps in self._steps.items() if element not in fitted]
        fitted |= {whole.element: (whole.rest, whole) for whole in wholes(others)}
        placings = {}
        for element, (rest, driver) in fitted.items():
            drivers = [driver] if any(step.is_keyed for step in self._steps[element]) else []
            if element in self._keyed:
                drivers.append(Copy("visible", Setting(element, np.ones(1)), [0]))
            options = _JOINT if element.get("type").upper() == "JOINT" else _PLAIN
            placings[element] = (
                replace(rest, name=element.name, visible=_shows(element), options=options),
                drivers,
            )
        return placings

    def _carried(self, instance: Element, row: int) -> _Carried | None:
        if (kind := instance.tag.removeprefix("instance_")) in ("geometry", "controller"):
            if (found := self._shape(instance)) is None:
                return None
            loaded, shape = found
            self._document.reserve(64 * len(shape.materials), instance)
            if loaded.binding:
                shape = replace(shape, skin=self._skin(loaded.binding, instance, row))
            return _Carried(
                instance.get("name") or loaded.mesh.name, shape, [loaded.weights] if loaded.weights else []
            )
        if (entry := self._document.optional(instance, "url", kind)) is None:
            return None
        self._document.reserve(8192, instance)
        read = (
            optics.camera(entry, _ASPECT)
            if kind == "camera"
            else optics.light(entry, partial(self._reach, row))
        )
        if read is None:
            self._document.warnings.add("Cameras and lights of unknown kinds are left out", entry.place)
            return None
        return _Carried(entry.name, *read)

    def _shape(self, instance: Element) -> tuple[Loaded, Shape] | None:
        if instance not in self._shapes:
            kinds = "geometry", "controller"
            entry = self._document.optional(
                instance, "url", *kinds[:: 1 if instance.tag.endswith(kinds[0]) else -1]
            )
            loaded = self._meshes.of(entry) if entry else None
            self._shapes[instance] = (loaded, self._dressed(loaded, instance)) if loaded else None
        return self._shapes[instance]

    def _dressed(self, loaded: Loaded, instance: Element) -> Shape:
        bindings = {binding.get("symbol"): binding for binding in instance.below("instance_material")}
        only = next(iter(bindings.values())) if len(bindings) == 1 == len(loaded.parts) else None
        self._document.reserve(1024 * len(loaded.parts), instance)
        materials = tuple(
            self._materials.id_for(bindings.get(part.symbol, only), part, surface, loaded.double_sided)
            for part, surface in zip(loaded.parts, loaded.mesh.surfaces, strict=True)
        )
        weights = loaded.weights.setting.rest[list(loaded.weights.places)].tolist() if loaded.weights else []
        return Shape(loaded.mesh, materials, tuple(weights))

    def _skin(self, binding: Binding, instance: Element, row: int) -> Skin:
        """What no joint pulls stays where it was bound, and from there follows the shape's own node."""
        rows = self._skins.rows(binding, instance, row) + [None] * binding.has_loose_points
        self._joints.update(joint for joint in rows if joint is not None)
        binds = binding.inverse_binds
        if None in rows:
            binds = np.concatenate([binds, [transforms.IDENTITY]])[: len(rows)]
            binds[[joint is None for joint in rows]] = transforms.inverse(self._world(row))
        return Skin(tuple(self._ids[row if joint is None else joint] for joint in rows), binds)

    def _world(self, row: int) -> Floats:
        """At rest."""
        unknown = [row]
        while unknown[-1] not in self._worlds:
            unknown.append(self._tree.parents[unknown[-1]])
        world = self._worlds[unknown.pop()]
        for below in reversed(unknown):
            element = self._tree.elements[below]
            world = self._worlds[below] = product([world, at_rest(self._steps[element], element)], element)
        return world

    def _reach(self, row: int) -> float:
        """How far a node is from the middle of the shapes, or their radius if that is more."""
        low, high = self._box
        away = np.linalg.norm(self._world(row)[:3, 3] - (low + high) / 2)
        return float(max(away, np.linalg.norm(high - low) / 2)) or 1.0

    @cached_property
    def _box(self) -> Floats:
        """Roughly round the shapes at rest."""
        ends = []
        for row, element in enumerate(self._tree.elements):
            for instance in self._instances[element]:
                if instance.tag in INSTANCES[:2] and (found := self._shape(instance)):
                    loaded = found[0]
                    ends.append(
                        loaded.box if loaded.binding else transforms.apply(self._world(row), loaded.box)
                    )
        return np.array([np.min(ends, (0, 1)), np.max(ends, (0, 1))]) if ends else np.zeros((2, 3))


def _scene(document: Document) -> Element | None:
    """The one that the file names, else the first."""
    holder = document.root.child("scene")
    link = holder and holder.child("instance_visual_scene")
    named = link and document.optional(link, "url", "visual_scene")
    return named or next(iter(document.library("visual_scenes", "visual_scene")), None)


def _shows(node: Element) -> bool:
    for extra in node.children("extra"):
        for flag in extra.below("visibility", "param"):
            if "visibility" in (flag.tag, flag.get("sid")) and flag.text:
                return flag.is_true()
    return True
