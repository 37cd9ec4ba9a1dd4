"""What an animation channel drives: a node's path, or a JSON pointer, as the project's own properties."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tweenery.formats.gltf.entries import Entry
from tweenery.formats.gltf.materials import Materials, specular_factors
from tweenery.formats.gltf.nodes import Nodes
from tweenery.formats.reading import Warnings, quoted
from tweenery.scene.material import AlphaMode, MapRole, Material
from tweenery.scene.models import Shape
from tweenery.values import Floats


class Destination(NamedTuple):
    target: int
    property: str
    width: int
    """The numbers in one of the file's keys."""
    conversion: Floats | None = None
    """(width, channels) matrix from those numbers to the property's; None if they are the same."""


VISIBLE = "extensions/KHR_node_visibility/visible"

_DEGREES = np.array([[math.degrees(1)]])
_POINTER = re.compile(r"/(?:extensions/KHR_lights_punctual/)?(\w+)/([0-9]{1,9})/(.+)")

# By the rest of the pointer: the property, the width of a key, and its conversion.
_Rules = dict[str, tuple[str, int, Floats | None]]
_NODE_RULES: _Rules = {
    "translation": ("translation", 3, None),
    "rotation": ("quaternion", 4, None),
    "scale": ("scale", 3, None),
    VISIBLE: ("visible", 1, None),
}
_MODEL_RULES: dict[str, _Rules] = {
    "cameras": {
        "perspective/yfov": ("field_of_view", 1, _DEGREES),
        "perspective/znear": ("near", 1, None),
        "perspective/zfar": ("far", 1, None),
        "orthographic/ymag": ("height", 1, np.array([[2.0]])),
        "orthographic/znear": ("near", 1, None),
        "orthographic/zfar": ("far", 1, None),
    },
    "lights": {
        "color": ("colour", 3, None),
        "intensity": ("intensity", 1, None),
        "range": ("range", 1, None),
        "spot/innerConeAngle": ("inner_cone", 1, _DEGREES),
        "spot/outerConeAngle": ("outer_cone", 1, _DEGREES),
    },
}
_MATERIAL_RULES: _Rules = {
    "pbrMetallicRoughness/metallicFactor": ("metallic", 1, None),
    "pbrMetallicRoughness/roughnessFactor": ("roughness", 1, None),
    "emissiveFactor": ("emission", 3, None),
    "extensions/KHR_materials_emissive_strength/emissiveStrength": ("emission_strength", 1, None),
    "normalTexture/scale": ("normal_strength", 1, None),
    "occlusionTexture/strength": ("occlusion_strength", 1, None),
    "alphaCutoff": ("alpha_cutoff", 1, None),
}
_TRANSFORM_RULES: _Rules = {
    "offset": ("offset", 2, None),
    "scale": ("scale", 2, None),
    "rotation": ("rotation", 1, _DEGREES),
}
_MAP_ROLES = {
    "pbrMetallicRoughness/baseColorTexture": (MapRole.BASE_COLOUR,),
    "pbrMetallicRoughness/metallicRoughnessTexture": (MapRole.METALLIC, MapRole.ROUGHNESS),
    "emissiveTexture": (MapRole.EMISSION,),
    "normalTexture": (MapRole.NORMAL,),
    "occlusionTexture": (MapRole.OCCLUSION,),
    "extensions/KHR_materials_specular/specularColorTexture": (MapRole.SPECULAR_COLOUR,),
}


class Pointers:
    """Private methods give None for what is not supported, and nothing for what is not in the scene."""

    def __init__(
        self, nodes: Nodes, materials: Materials, built: Mapping[int, Material], warnings: Warnings
    ) -> None:
        self._nodes, self._materials, self._built, self._warnings = nodes, materials, built, warnings

    def destinations(self, target: Entry) -> list[Destination]:
        """Everything that a channel's `target` drives."""
        if "node" in target:
            path = target.text("path")
            found = self._of_node(target.index("node", self._nodes.entries), path)
        else:
            path = (target.extension("KHR_animation_pointer") or Entry({})).text("pointer", target.place)
            found = self._of_pointer(path)
        if found is None:
            name = path if path.isprintable() else quoted(path)
            self._warnings.add("Animation of these properties is not supported and is left out", name)
        return found or []

    def _of_pointer(self, pointer: str) -> list[Destination] | None:
        if (match := _POINTER.fullmatch(pointer)) is None:
            return None
        kind, index, path = match[1], int(match[2]), match[3]
        if kind == "nodes":
            return self._of_node(index, path)
        if kind == "materials":
            return self._of_material(index, path)
        if (kind, path) == ("meshes", "weights"):
            return self._of_weights(kind, index)
        if (rule := _MODEL_RULES.get(kind, {}).get(path)) is None:
            return None
        return [Destination(carrier, *rule) for carrier in self._nodes.carriers[kind, index]]

    def _of_node(self, index: int, path: str) -> list[Destination] | None:
        if (rule := _NODE_RULES.get(path)) is None:
            return self._of_weights("nodes", index) if path == "weights" else None
        identity = self._nodes.ids.get(index)
        return [] if identity is None else [Destination(identity, *rule)]

    def _of_weights(self, kind: str, index: int) -> list[Destination]:
        return [
            Destination(carrier, "weights", len(shape.weights))
            for carrier in self._nodes.carriers[kind, index]
            if isinstance(shape := self._nodes.models[carrier], Shape) and shape.weights
        ]

    def _of_material(self, index: int, path: str) -> list[Destination] | None:
        if (identity := self._materials.ids.get(index)) is None:
            return []
        material = self._built[identity]
        if path in _MATERIAL_RULES:
            return [Destination(identity, *_MATERIAL_RULES[path])]
        if path == "pbrMetallicRoughness/baseColorFactor":
            colour = Destination(identity, "base_colour", 4, np.eye(4)[:, :3])
            opacity = Destination(identity, "opacity", 4, np.eye(4)[:, 3:])
            return [colour] if material.alpha_mode is AlphaMode.OPAQUE else [colour, opacity]
        tint, strength = specular_factors(self._materials.entries[index])
        if path == "extensions/KHR_materials_specular/specularColorFactor":
            return [Destination(identity, "specular_colour", 3, np.eye(3) * strength)]
        if path == "extensions/KHR_materials_specular/specularFactor":
            return [Destination(identity, "specular_colour", 1, np.array([tint]))]
        texture, _, part = path.partition("/extensions/KHR_texture_transform/")
        if texture not in _MAP_ROLES or part not in _TRANSFORM_RULES:
            return None
        name, width, conversion = _TRANSFORM_RULES[part]
        roles = [role for role in _MAP_ROLES[texture] if role in material.maps]
        return [Destination(identity, f"{role}.{name}", width, conversion) for role in roles]
