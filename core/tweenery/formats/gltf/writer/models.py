"""What the nodes carry, and whether they show."""

import math

from tweenery.evaluate.frame import Frame
from tweenery.formats.gltf.pointers import VISIBLE
from tweenery.formats.gltf.writer.fields import POSITIVE, RADIANS, SHARE, Fields
from tweenery.formats.gltf.writer.output import Output, named
from tweenery.formats.gltf.writer.shapes import Shapes
from tweenery.formats.gltf.writer.signals import Signal
from tweenery.formats.gltf.writer.tree import Tree
from tweenery.formats.writing import Export
from tweenery.scene.models import Camera, Light, LightKind, Projection, Shape
from tweenery.scene.paths import Path

_LIGHTS = "extensions/KHR_lights_punctual"
_LEAST = 1e-6
"""For what glTF wants above zero, or above another value."""


def add_models(export: Export, output: Output, tree: Tree, rest: Frame, shapes: Shapes) -> None:
    nodes = export.shot.nodes
    for node, index in tree.indices.items():
        row, entry = nodes.row(node), tree.entries[index]
        shows, is_keyed = bool(rest.value(node, "visible")[0] >= 0.5), (node, "visible") in tree.keyed
        if is_keyed or not shows:
            output.put(entry, VISIBLE, shows)
        if is_keyed:
            inputs = ((node, "visible"),)
            tree.signals.append(
                Signal(f"/nodes/{index}/{VISIBLE}", None, inputs, lambda on: (on >= 0.5) * 1.0, False)
            )
        match nodes.models[row] if node in export.members else None:
            case Shape() as shape:
                shapes.add(node, shape, nodes.options[row])
            case Camera() as camera:
                fields = Fields.added(output, tree, rest, node, "cameras", named(nodes.names[row]))
                _fill_camera(fields, camera, export.project.size[0] / export.project.size[1])
                entry["camera"] = fields.index
            case Light(kind=LightKind.AMBIENT):
                export.note("glTF has no ambient lights, so these are bare nodes", node)
            case Light() as light:
                fields = Fields.added(output, tree, rest, node, f"{_LIGHTS}/lights", named(nodes.names[row]))
                _fill_light(fields, light)
                output.put(entry, f"{_LIGHTS}/light", fields.index)
            case Path():
                export.note("glTF has no paths, so these are bare nodes", node)
    shapes.add_skeletons(nodes)


def _fill_camera(fields: Fields, camera: Camera, aspect: float) -> None:
    lens = fields.entry["type"] = camera.projection.value
    if camera.projection is Projection.PERSPECTIVE:
        fields.put(f"{lens}/yfov", "field_of_view", factor=RADIANS, limits=(_LEAST, math.pi - _LEAST))
        fields.entry[lens]["aspectRatio"] = aspect
    else:
        fields.put(f"{lens}/ymag", "height", factor=1 / 2, limits=(_LEAST, math.inf))
        fields.put(f"{lens}/xmag", "height", factor=aspect / 2, limits=(_LEAST, math.inf))
    fields.put(
        f"{lens}/znear",
        "near",
        limits=(_LEAST if camera.projection is Projection.PERSPECTIVE else 0, math.inf),
    )
    fields.put(f"{lens}/zfar", "far", limits=(2 * _LEAST, math.inf))
    planes = fields.entry[lens]
    planes["zfar"] = max(planes["zfar"], planes["znear"] * (1 + _LEAST))


def _fill_light(fields: Fields, light: Light) -> None:
    fields.entry["type"] = light.kind.value
    excess = max(*light.colour, 1.0)
    fields.put("color", "colour", usual=1, factor=1 / excess, limits=SHARE)
    fields.put("intensity", "intensity", factor=excess, limits=POSITIVE)
    if light.kind is not LightKind.DIRECTIONAL and light.range > 0:
        fields.put("range", "range", limits=(_LEAST, math.inf))
    if light.kind is LightKind.SPOT:
        fields.put("spot/outerConeAngle", "outer_cone", factor=RADIANS, limits=(2 * _LEAST, math.pi / 2))
        fields.put("spot/innerConeAngle", "inner_cone", factor=RADIANS, limits=(0, math.pi / 2))
        cone = fields.entry["spot"]
        cone["innerConeAngle"] = min(cone["innerConeAngle"], cone["outerConeAngle"] - _LEAST)
