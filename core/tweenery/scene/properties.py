"""Every value that can be keyed. The evaluator, the edits and the panels all work from these tables."""

import math
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any, TypeVar

from tweenery.scene.animation import Layer
from tweenery.scene.constraints import Constraint
from tweenery.scene.material import MapRole, Material
from tweenery.scene.models import Camera, Light, Model, Shape
from tweenery.scene.nodes import ROTATION, SCALE, TRANSLATION, VISIBLE
from tweenery.scene.project import Environment, Project, Shot
from tweenery.spatial.euler import RotationOrder

AnyHolder = Model | Material | Environment | Constraint | Layer
Holder = TypeVar("Holder", bound=AnyHolder)


class Kind(Enum):
    NUMBERS = auto()
    """Components that are keyed one by one."""
    COLOUR = auto()
    QUATERNION = auto()
    SWITCH = auto()
    """On from 0.5 up. Its keys are steps."""


@dataclass(frozen=True)
class Property:
    name: str
    """The field that holds it; for a texture map, the map's role, a dot and the field."""
    label: str
    width: int = 1
    kind: Kind = Kind.NUMBERS
    low: float = -math.inf
    high: float = math.inf
    unit: str = ""


NODE_PROPERTIES = {
    "translation": Property("translation", "Position", 3, unit="m"),
    "rotation": Property("rotation", "Rotation", 3, unit="°"),
    "quaternion": Property("quaternion", "Rotation", 4, Kind.QUATERNION),
    "scale": Property("scale", "Scale", 3),
    "visible": Property("visible", "Visible", 1, Kind.SWITCH, 0, 1),
}
TRANSFORM_NAMES = "translation", "rotation", "quaternion", "scale"
NODE_COLUMNS = {
    "translation": TRANSLATION,
    "rotation": ROTATION,
    "quaternion": ROTATION,
    "scale": SCALE,
    "visible": VISIBLE,
}

CAMERA_PROPERTIES = (
    Property("field_of_view", "Field of view", low=0.1, high=175, unit="°"),
    Property("height", "View height", low=1e-6, unit="m"),
    Property("near", "Near plane", low=0, unit="m"),
    Property("far", "Far plane", low=1e-6, unit="m"),
)
LIGHT_PROPERTIES = (
    Property("colour", "Colour", 3, Kind.COLOUR, low=0),
    Property("intensity", "Intensity", low=0),
    Property("range", "Range", low=0, unit="m"),
    Property("inner_cone", "Inner cone", low=0, high=90, unit="°"),
    Property("outer_cone", "Outer cone", low=0, high=90, unit="°"),
    Property("softness", "Softness", low=0, high=60, unit="°"),
)
MATERIAL_PROPERTIES = (
    Property("base_colour", "Base colour", 3, Kind.COLOUR, low=0),
    Property("opacity", "Opacity", low=0, high=1),
    Property("metallic", "Metallic", low=0, high=1),
    Property("roughness", "Roughness", low=0, high=1),
    Property("specular_colour", "Specular", 3, Kind.COLOUR, low=0),
    Property("emission", "Emission", 3, Kind.COLOUR, low=0),
    Property("emission_strength", "Glow strength", low=0),
    Property("normal_strength", "Normal depth"),
    Property("occlusion_strength", "Occlusion", low=0, high=1),
    Property("alpha_cutoff", "Cut-off", low=0, high=1),
)
INSIDE_COLOUR = Property("inside_colour", "Inside colour", 3, Kind.COLOUR, low=0)
"""Of a material that has one."""
MAP_PROPERTIES = {
    role: (
        Property(f"{role}.offset", "Offset", 2),
        Property(f"{role}.scale", "Repeat", 2),
        Property(f"{role}.rotation", "Turn", unit="°"),
    )
    for role in MapRole
}
WEIGHT = Property("weight", "Weight", low=0, high=1)
CONSTRAINT_PROPERTIES = (WEIGHT, Property("progress", "Progress"))
ENVIRONMENT_PROPERTIES = (
    Property("background", "Background", 3, Kind.COLOUR, low=0),
    Property("studio", "Studio light", low=0),
    Property("fade", "Fade", low=0, high=1),
    Property("fade_colour", "Fade colour", 3, Kind.COLOUR, low=0),
    Property("studio_turn", "Studio turn", unit="°"),
    Property("background_blur", "Background blur", low=0, high=1),
    Property("exposure", "Exposure", low=-20, high=20),
    Property("ground_height", "Ground height", unit="m"),
    Property("ground_shadow", "Ground shadow", low=0, high=1),
    Property("reference_start", "Reference start", unit=" s"),
    Property("reference_opacity", "Reference opacity", low=0, high=1),
)
LOOK_PROPERTIES = {entry.name: entry for entry in ENVIRONMENT_PROPERTIES}


def transform_properties(order: int) -> tuple[Property, Property, Property]:
    """A node's position, rotation and scale."""
    rotation = "quaternion" if order == RotationOrder.QUATERNION else "rotation"
    return NODE_PROPERTIES["translation"], NODE_PROPERTIES[rotation], NODE_PROPERTIES["scale"]


def held_properties(holder: AnyHolder | None) -> tuple[Property, ...]:
    match holder:
        case Shape() if holder.weights:
            return (Property("weights", "Morph weights", len(holder.weights)),)
        case Camera():
            return CAMERA_PROPERTIES
        case Light():
            return LIGHT_PROPERTIES
        case Material():
            maps = (part for role in holder.maps for part in MAP_PROPERTIES[role])
            return (*MATERIAL_PROPERTIES, *maps, *[INSIDE_COLOUR] * (holder.inside_colour is not None))
        case Constraint():
            return CONSTRAINT_PROPERTIES
        case Layer():
            return (WEIGHT,)
        case Environment():
            return ENVIRONMENT_PROPERTIES
    return ()


def properties_of(project: Project, shot: Shot, target: int) -> dict[str, Property]:
    """By name, what can be keyed on a node with its model, or a material, constraint, layer or shot."""
    if target in shot.nodes:
        row = shot.nodes.row(target)
        own = (*transform_properties(shot.nodes.orders[row]), NODE_PROPERTIES["visible"])
        found = own + held_properties(shot.nodes.models[row])
    elif target != shot.id and target not in project.materials:
        found = (
            CONSTRAINT_PROPERTIES
            if shot.nodes.find_constraint(target)
            else held_properties(shot.find_layer(target))
        )
    else:
        found = held_properties(shot.environment if target == shot.id else project.materials.get(target))
    return {entry.name: entry for entry in found}


def read(holder: AnyHolder, name: str) -> tuple[float, ...]:
    role, _, field = name.rpartition(".")
    value = getattr(holder.maps[MapRole(role)] if isinstance(holder, Material) and role else holder, field)
    return value if isinstance(value, tuple) else (value,)


def written(holder: Holder, name: str, value: tuple[float, ...]) -> Holder:
    """`holder` with one property replaced."""
    role, _, field = name.rpartition(".")
    owner: Any = holder.maps[MapRole(role)] if isinstance(holder, Material) and role else holder
    changed = replace(owner, **{field: value if isinstance(getattr(owner, field), tuple) else value[0]})
    if isinstance(holder, Material) and role:
        changed = replace(holder, maps={**holder.maps, MapRole(role): changed})
    result: Holder = changed
    return result
