"""What a node can carry: a shape, a camera, a light, a path or a crowd."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from tweenery.scene.crowds import Crowd
from tweenery.scene.mesh import Mesh
from tweenery.scene.paths import Path
from tweenery.scene.recipes import Recipe
from tweenery.values import Floats, Value, Vector

_HALF_SENSOR_HEIGHT = 12.0  # Millimetres: a full-frame stills camera.


@dataclass(frozen=True)
class Seam:
    """How a part is joined to the rest of its shape."""

    holder: int
    """The index among the skin's joints of the part that it lies within, or 0. It is less than its own."""
    width: float
    """How far beyond the part the surface gives, in the mesh's space."""


@dataclass(frozen=True, eq=False)
class Skin(Value):
    """Binds a shape to joints. They alone place its vertices, whatever the shape's own node does."""

    joints: tuple[int, ...]
    """Node ids."""
    inverse_binds: Floats
    """(joints, 4, 4) float64, from the mesh's space to each joint's."""
    seams: tuple[Seam, ...] = ()
    """If there are any, the first joint is the shape's own node, and the others are parts with one each."""


@dataclass(frozen=True, eq=False)
class Shape(Value):
    mesh: Mesh
    materials: tuple[int, ...]
    """A material id for each of the mesh's surfaces."""
    weights: tuple[float, ...] = ()
    """One for each of the mesh's morph targets."""
    skin: Skin | None = None
    recipe: Recipe | None = None
    """What it was built from. That applies only while its mesh has `recipe_checksum`."""
    recipe_checksum: int = 0

    def renumbered(self, material_of: Callable[[int], int], joint_of: Callable[[int], int]) -> Self:
        """With other ids for its materials, and for the joints of its skin."""
        skin = self.skin and replace(self.skin, joints=tuple(map(joint_of, self.skin.joints)))
        return replace(self, materials=tuple(map(material_of, self.materials)), skin=skin)

    def without_skin(self) -> Self:
        """Its own node places it."""
        surfaces = tuple(replace(surface, joints=None, weights=None) for surface in self.mesh.surfaces)
        return replace(self, mesh=replace(self.mesh, surfaces=surfaces), skin=None)


class Projection(StrEnum):
    PERSPECTIVE = "perspective"
    ORTHOGRAPHIC = "orthographic"


@dataclass(frozen=True)
class Camera:
    """Looks down its node's -Z axis. The picture's shape decides how wide it sees."""

    projection: Projection = Projection.PERSPECTIVE
    field_of_view: float = 35.0
    """Degrees from the bottom of the picture to the top, in perspective."""
    height: float = 5.0
    """Metres from the bottom of the picture to the top, if orthographic."""
    near: float = 0.1
    far: float = 1000.0


def to_focal_length(field_of_view: float) -> float:
    """Millimetres."""
    return _HALF_SENSOR_HEIGHT / math.tan(math.radians(field_of_view) / 2)


def to_field_of_view(focal_length: float) -> float:
    return math.degrees(2 * math.atan2(_HALF_SENSOR_HEIGHT, focal_length))


class LightKind(StrEnum):
    AMBIENT = "ambient"
    DIRECTIONAL = "directional"
    POINT = "point"
    SPOT = "spot"


@dataclass(frozen=True)
class Light:
    """Shines down its node's -Z axis, if it has a direction."""

    kind: LightKind
    colour: Vector = (1.0, 1.0, 1.0)
    intensity: float = 1.0
    """As in glTF: pi shows a facing surface in its full colour, from 1 m for a point or spot light.

    For an ambient light, 1 does.
    """
    range: float = 0.0
    """Metres at which a point or spot light has faded out; 0 for no limit."""
    inner_cone: float = 20.0
    """Degrees from a spot light's axis to where it begins to fade."""
    outer_cone: float = 30.0
    shadows: bool = True
    """Whether it may cast shadows. Unless the shot has `all_shadows`, only the main light does."""
    softness: float = 0.0
    """Degrees that it spans, seen from the shapes. That blurs its shadows, and does nothing else."""


Model = Shape | Camera | Light | Path | Crowd
