"""What a file's nodes carry: shapes with their skins, cameras and lights."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tweenery.formats.gltf.accessors import Accessors
from tweenery.formats.gltf.entries import Entry
from tweenery.formats.gltf.meshes import Meshes, morph_weights
from tweenery.scene.models import Camera, Light, LightKind, Model, Projection, Shape, Skin
from tweenery.values import Floats

_PROJECTIONS = {projection.value: projection for projection in Projection}
_LIGHT_KINDS = {kind.value: kind for kind in LightKind}
_ENDLESS = 1e6
"""The far plane, in metres, of a camera that has none."""


class Carried(NamedTuple):
    model: Model
    source: tuple[str, int]
    """The list in the file and the place in it, as a pointer names them: ("cameras", 2)."""
    name: str


class Models:
    def __init__(self, root: Entry, accessors: Accessors, meshes: Meshes, ids: Mapping[int, int]) -> None:
        """`ids` has the id of each node that is kept, by its index in the file."""
        self._accessors, self._meshes, self._ids = accessors, meshes, ids
        self._nodes, self._cameras = root.array("nodes"), root.children("cameras")
        self._lights = (root.extension("KHR_lights_punctual") or Entry({})).children("lights")
        self._skin_entries = root.children("skins")
        self._skins: dict[int, Skin] = {}
        self._binds: dict[tuple[Entry | None, int], Floats] = {}

    def on(self, node: Entry) -> list[Carried]:
        carried = []
        if "mesh" in node and (
            shape := self._meshes.shape(index := node.index("mesh", self._meshes.entries))
        ):
            carried.append(Carried(self._fitted(shape, node), ("meshes", index), shape.mesh.name))
        if "camera" in node:
            entry = self._cameras[index := node.index("camera", self._cameras)]
            carried.append(Carried(_camera(entry), ("cameras", index), entry.name))
        if lit := node.extension("KHR_lights_punctual"):
            entry = self._lights[index := lit.index("light", self._lights)]
            carried.append(Carried(_light(entry), ("lights", index), entry.name))
        return carried

    def _fitted(self, shape: Shape, node: Entry) -> Shape:
        if "weights" in node:
            shape = replace(shape, weights=morph_weights(node, shape.weights))
        if "skin" in node:
            if (index := node.index("skin", self._skin_entries)) not in self._skins:
                self._skins[index] = self._skin(self._skin_entries[index])
            shape = replace(shape, skin=self._skins[index])
        return shape

    def _skin(self, entry: Entry) -> Skin:
        joints = tuple(self._ids[joint] for joint in entry.indices("joints", self._nodes))
        if not joints:
            raise entry.fault("a skin needs at least one", "joints")
        accessor = (
            self._accessors.of(entry, "inverseBindMatrices") if "inverseBindMatrices" in entry else None
        )
        if (key := (accessor, len(joints))) not in self._binds:
            self._binds[key] = self._inverse_binds(*key)
        return Skin(joints, self._binds[key])

    def _inverse_binds(self, accessor: Entry | None, joints: int) -> Floats:
        if accessor is None:
            return np.tile(np.eye(4), (joints, 1, 1))
        columns = self._accessors.real(accessor, np.float64)[:joints]
        if columns.shape != (joints, 16) or not np.isfinite(columns).all():
            raise accessor.fault(f"expected a finite 4x4 bind matrix for each of {joints} joints")
        return columns.reshape(-1, 4, 4).transpose(0, 2, 1).copy()


def _camera(entry: Entry) -> Camera:
    projection = entry.choice("type", _PROJECTIONS)
    lens, usual = entry.child(projection), Camera(projection)
    near = lens.number("znear", usual.near)
    far = _ENDLESS if lens.members.get("zfar") == math.inf else lens.number("zfar", _ENDLESS)
    camera = replace(usual, near=near, far=far if far > near else near + _ENDLESS)
    if projection is Projection.ORTHOGRAPHIC:
        return replace(camera, height=2 * abs(lens.number("ymag")) or usual.height)
    if not 0 < (angle := lens.number("yfov")) < math.pi:
        raise lens.fault(f"expected an angle between 0 and pi radians, found {angle:g}", "yfov")
    return replace(camera, field_of_view=math.degrees(angle))


def _light(entry: Entry) -> Light:
    spot = entry.child("spot")
    return Light(
        entry.choice("type", _LIGHT_KINDS),
        entry.vector("color", (1.0, 1.0, 1.0)),
        entry.number("intensity", 1.0),
        entry.number("range", 0.0),
        math.degrees(spot.number("innerConeAngle", 0.0)),
        math.degrees(spot.number("outerConeAngle", math.pi / 4)),
    )
