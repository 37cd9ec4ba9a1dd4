"""Cameras and lights, and their keys. Lengths are in the file's unit."""

import math
from collections.abc import Sequence

import numpy as np

from tweenery.formats.fbx import motions
from tweenery.formats.fbx.takes import Take
from tweenery.formats.fbx.ufbx_child import records
from tweenery.scene.models import Camera, Light, LightKind, Projection
from tweenery.spatial import transforms
from tweenery.values import Floats, frozen

CAMERA_TURN = frozen(transforms.compose(rotation=((0, 0, -1), (0, 1, 0), (1, 0, 0))))
LIGHT_TURN = frozen(transforms.compose(rotation=((1, 0, 0), (0, 0, 1), (0, -1, 0))))
"""Ours look down -Z. FBX's cameras look along +X, and its lights shine down -Y."""

_KINDS = {"DIRECTIONAL": LightKind.DIRECTIONAL, "SPOT": LightKind.SPOT, "AREA": LightKind.SPOT}
_WIDEST_CONE = 90.0


def camera(record: records.Camera, unit: float, identity: int, place: str, takes: Sequence[Take]) -> Camera:
    near = record.near if record.near > 0 else Camera.near / unit
    model = Camera(
        Projection.ORTHOGRAPHIC if record.is_orthographic else Projection.PERSPECTIVE,
        min(max(record.field_of_view, 0.1), 175) if record.field_of_view > 0 else Camera.field_of_view,
        record.height if record.height > 0 else Camera.height / unit,
        near,
        record.far if record.far > near else near + Camera.far / unit,
    )
    for take in takes:
        keyed = {
            "field_of_view": _zoom(record, take, place),
            "near": take.motion(record.element, "NearPlane", [model.near], place),
            "far": take.motion(record.element, "FarPlane", [model.far], place),
        }
        for name, motion in keyed.items():
            if motion is not None:
                take.put(identity, name, motion)
    return model


def _zoom(record: records.Camera, take: Take, place: str) -> motions.Motion | None:
    """The vertical field of view. The aperture mode says which of three properties decides it."""
    tangent = math.tan(math.radians(min(record.field_of_view, 179)) / 2) if record.field_of_view > 0 else 1.0
    across = math.degrees(2 * math.atan(tangent * record.aspect))
    is_across = record.aperture_mode == "HORIZONTAL"
    angle, upright, lens, _ = (
        take.motion(record.element, name, [rest], place)
        for name, rest in (
            ("FieldOfView", across if is_across else record.field_of_view),
            ("FieldOfViewY", record.field_of_view),
            ("FocalLength", record.focal_length),
            ("FieldOfViewX", across),
        )
    )

    def of_tangent(tangents: Floats) -> Floats:
        angles: Floats = np.degrees(2 * np.arctan(tangents))
        return angles

    if angle and is_across:
        return take.baker(place)(lambda wide: of_tangent(np.tan(np.radians(wide) / 2) / record.aspect), angle)
    if given := {"VERTICAL": angle, "HORIZONTAL_AND_VERTICAL": upright}.get(record.aperture_mode):
        return given
    if lens and record.focal_length > 0:
        return take.baker(place)(lambda length: of_tangent(tangent * record.focal_length / length), lens)
    return None


def light(
    record: records.Light,
    scene: records.Scene,
    reach: float,
    identity: int,
    place: str,
    takes: Sequence[Take],
) -> Light:
    """`reach` is how far it is from what it lights."""
    kind, (red, green, blue) = _KINDS.get(record.kind, LightKind.POINT), record.colour
    strength = _strength(record, kind, scene, reach) * record.is_on
    outer = _WIDEST_CONE if record.kind == "AREA" else min(record.outer_angle / 2, _WIDEST_CONE)
    cones = (
        {"inner_cone": min(max(record.inner_angle / 2, 0), outer), "outer_cone": outer} if outer > 0 else {}
    )
    for take in takes:
        for name, source, rest, factor in (
            ("colour", "Color", record.colour, 1.0),
            ("intensity", "Intensity", [100 * record.intensity], strength / 100),
            ("inner_cone", "InnerAngle", [record.inner_angle], 0.5),
            ("outer_cone", "OuterAngle", [record.outer_angle], 0.5),
        ):
            if motion := take.motion(record.element, source, rest, place):
                take.put(identity, name, motions.scaled(motion, factor))
    return Light(
        kind, (red, green, blue), max(strength * record.intensity, 0), shadows=record.casts_shadows, **cones
    )


def _strength(record: records.Light, kind: LightKind, scene: records.Scene, reach: float) -> float:
    """Our intensity for each unit of the file's, one of which shows a facing surface in its full colour.

    Ours all fade with the square of distance, so one that fades otherwise is matched at its reach.
    """
    if scene.is_from_blender and record.decay == 2:  # Its units are watts, and watts on a square metre.
        return 1.0 if kind is LightKind.DIRECTIONAL else 1 / (4 * math.pi * scene.unit * scene.unit)
    if kind is LightKind.DIRECTIONAL:
        return math.pi
    start = record.decay_start if record.decay_start > 0 else 1.0
    return math.pi * reach * reach * min(start / reach, 1.0) ** record.decay
