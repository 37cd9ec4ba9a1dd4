"""What the child reports of a file, in the file's own units and axes, and how that travels as bytes.

An `element` is the number by which animation refers to a thing. Other references are indices into
the lists of `Scene`. A matrix is four columns of three numbers. Arrays are flat.
"""

import json
from dataclasses import dataclass, is_dataclass
from typing import Any

Numbers = list[float]

REST_VALUES = {
    "Lcl Translation": 0.0,
    "Lcl Rotation": 0.0,
    "Lcl Scaling": 1.0,
    "PreRotation": 0.0,
    "PostRotation": 0.0,
    "RotationOffset": 0.0,
    "RotationPivot": 0.0,
    "ScalingOffset": 0.0,
    "ScalingPivot": 0.0,
}
"""The vectors that make up a node's transform, and what each component is where a file gives none."""


@dataclass
class Node:
    element: int
    name: str
    parent: int | None
    """It comes earlier in the list."""
    vectors: dict[str, Numbers]
    order: str
    inherit_mode: str
    visible: bool
    is_bone: bool
    geometry_to_node: list[Numbers]
    node_to_world: list[Numbers]
    mesh: int | None
    materials: list[int]
    camera: int | None
    light: int | None
    aim: int | None
    """The node that its camera or light looks at."""


@dataclass
class Attribute:
    name: str
    values: memoryview
    indices: memoryview
    """One for each polygon corner; 2**32 - 1 where it has no value."""


@dataclass
class Cluster:
    """The pull of one joint."""

    bone: int
    geometry_to_bone: list[Numbers]
    points: memoryview
    weights: memoryview


@dataclass
class Target:
    name: str
    full_weight: float
    """The weight of its channel at which it is reached."""
    points: memoryview
    offsets: memoryview
    normal_offsets: memoryview
    strengths: memoryview


@dataclass
class BlendChannel:
    element: int
    name: str
    weight: float
    targets: list[Target]


@dataclass
class Mesh:
    name: str
    positions: memoryview
    corners: memoryview
    """The point at each corner."""
    faces: memoryview
    """The first corner of each, and how many it has."""
    face_materials: memoryview
    normals: Attribute | None
    colours: Attribute | None
    uv_sets: list[Attribute]
    clusters: list[Cluster]
    blend_channels: list[BlendChannel]


@dataclass
class Material:
    element: int
    name: str
    is_physical: bool
    values: dict[str, Numbers]
    textures: dict[str, int]
    """Both by ufbx's names of maps."""


@dataclass
class Texture:
    name: str
    paths: list[str]
    picture: int | None
    uv_set: str
    clamps: list[bool]
    offset: Numbers
    turn: Numbers
    """A quaternion."""
    scale: Numbers


@dataclass
class Camera:
    element: int
    is_orthographic: bool
    aperture_mode: str
    field_of_view: float
    """Vertical, in degrees."""
    aspect: float
    focal_length: float
    height: float
    near: float
    far: float


@dataclass
class Light:
    element: int
    kind: str
    colour: Numbers
    intensity: float
    decay: int
    """The power of distance by which it fades."""
    decay_start: float
    inner_angle: float
    outer_angle: float
    is_on: bool
    casts_shadows: bool


@dataclass
class Curve:
    keys: memoryview
    """Time, value, interpolation, and the run and rise of the left and of the right tangent."""
    extrapolations: list[str]
    repeats: list[int]
    """Both for before and after. A negative count is for ever."""


@dataclass
class Keyed:
    element: int
    name: str
    defaults: Numbers
    curves: list[int | None]


@dataclass
class Layer:
    element: int
    weight: float
    is_muted: bool
    blends: bool
    adds: bool
    composes_rotation: bool
    composes_scale: bool
    keyed: list[Keyed]


@dataclass
class Take:
    name: str
    start: float
    end: float
    layers: list[Layer]


@dataclass
class Link:
    """A property that takes its value from another."""

    element: int
    name: str
    source: int
    source_name: str


@dataclass
class Remark:
    cause: str
    name: str


@dataclass
class Scene:
    axes: list[int]
    """Right, up and front. +X, -X, +Y, -Y, +Z and -Z are 0 to 5."""
    unit: float
    """Metres."""
    rate: float
    is_from_blender: bool
    nodes: list[Node]
    meshes: list[Mesh]
    materials: list[Material]
    textures: list[Texture]
    pictures: list[memoryview]
    """The content of each picture file; empty unless it is embedded."""
    cameras: list[Camera]
    lights: list[Light]
    curves: list[Curve]
    takes: list[Take]
    links: list[Link]
    remarks: list[Remark]


@dataclass
class Refusal:
    cause: str


_KINDS = {name: kind for name, kind in globals().items() if isinstance(kind, type) and is_dataclass(kind)}
_ALIGNMENT = 8


def packed(report: Scene | Refusal) -> list[bytes]:
    """The length of some JSON, that JSON, and the arrays that it points to."""
    arrays: list[bytes] = []
    end = 0

    def plain(thing: object) -> dict[str, object]:
        nonlocal end
        if not isinstance(thing, memoryview):
            return {"record": type(thing).__name__, **vars(thing)}
        arrays.append(_padded(thing.tobytes()))
        start, end = end, end + len(arrays[-1])
        return {"array": thing.format, "start": start, "end": start + thing.nbytes}

    text = _padded(json.dumps(report, default=plain).encode())
    return [len(text).to_bytes(_ALIGNMENT), text, *arrays]


def unpacked(message: bytes) -> Scene | Refusal:
    text_end = _ALIGNMENT + int.from_bytes(message[:_ALIGNMENT])
    arrays = memoryview(message)[text_end:]

    def rebuilt(members: dict[str, Any]) -> object:
        if "array" in members:
            return arrays[members["start"] : members["end"]].cast(members["array"])
        return _KINDS[members.pop("record")](**members) if "record" in members else members

    report: Scene | Refusal = json.loads(message[_ALIGNMENT:text_end], object_hook=rebuilt)
    return report


def _padded(content: bytes) -> bytes:
    return content + b" " * (-len(content) % _ALIGNMENT)
