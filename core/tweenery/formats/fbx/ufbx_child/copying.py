"""Copies ufbx's scene into records."""

from array import array
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import ufbx

from . import records

_PHYSICAL_MAPS = (
    *("base_color", "base_factor", "roughness", "metalness", "glossiness", "opacity"),
    *("emission_color", "emission_factor", "normal_map", "ambient_occlusion"),
)
_PHONG_MAPS = "specular_color", "specular_factor", "specular_exponent", "bump", "bump_factor"
_TRANSPARENCY_MAPS = "transparency_color", "transparency_factor"


def copied(scene: Any, elements: list[Any]) -> records.Scene:
    settings = scene.settings
    return records.Scene(
        list(settings.axes),
        settings.unit_meters,
        settings.frames_per_second,
        scene.metadata.exporter in (ufbx.Exporter.BLENDER_BINARY, ufbx.Exporter.BLENDER_ASCII),
        [_node(node) for node in scene.nodes if not node.is_root],
        list(map(_mesh, scene.meshes)),
        list(map(_material, scene.materials)),
        list(map(_texture, scene.textures)),
        [memoryview(file.content) for file in scene.texture_files],
        list(map(_camera, scene.cameras)),
        list(map(_light, scene.lights)),
        list(map(_curve, scene.anim_curves)),
        [
            records.Take(stack.name, stack.time_begin, stack.time_end, list(map(_layer, stack.layers)))
            for stack in scene.anim_stacks
        ],
        [
            records.Link(link.dst.element_id, link.dst_prop, link.src.element_id, link.src_prop)
            for link in scene.connections_dst
            if link.dst_prop and link.src_prop
        ],
        list(_remarks(scene, elements)),
    )


def _remarks(scene: Any, elements: list[Any]) -> Iterator[records.Remark]:
    for warning in scene.metadata.warnings:
        name = elements[warning.element_id].name if warning.element_id < len(elements) else ""
        yield records.Remark(f"The file has a flaw (ufbx says: {warning.description})", name)
    for curved in chain(
        scene.nurbs_surfaces, scene.nurbs_trim_surfaces, scene.nurbs_curves, scene.line_curves
    ):
        for node in curved.instances:
            yield records.Remark("Curves and NURBS surfaces are left out", node.name)
    for constraint in scene.constraints:
        yield records.Remark("Constraints are left out", constraint.name)
    for texture in scene.textures:
        if len(texture.file_textures) > 1:
            yield records.Remark("Of a texture made of several pictures, one is kept", texture.name)
    for node in scene.nodes:
        skins = list(node.mesh.skin_deformers) if node.mesh else []
        if len(skins) > 1:
            yield records.Remark("Of several skins on one mesh, the first is kept", node.name)
        if any(skin.skinning_method >= ufbx.SkinningMethod.DUAL_QUATERNION for skin in skins):
            yield records.Remark("Dual-quaternion skins are blended linearly", node.name)
        if node.mesh and len(node.mesh.cache_deformers):
            yield records.Remark("Vertex caches are left out", node.name)


def _node(node: Any) -> records.Node:
    aims = (link.src for link in node.connections_dst if link.dst_prop == "LookAtProperty")
    return records.Node(
        node.element_id,
        node.name,
        _node_index(node.parent),
        {name: _value(node, name) or [usual] * 3 for name, usual in records.REST_VALUES.items()},
        node.rotation_order.name,
        node.inherit_mode.name,
        node.visible,
        node.bone is not None,
        node.geometry_to_node,
        node.node_to_world,
        _index(node.mesh),
        [material.typed_id for material in node.materials],
        _index(node.camera),
        _index(node.light),
        next((_node_index(aim) for aim in aims if isinstance(aim, ufbx.Node)), None),
    )


def _mesh(mesh: Any) -> records.Mesh:
    clusters = mesh.skin_deformers[0].clusters if len(mesh.skin_deformers) else ()
    return records.Mesh(
        mesh.name,
        _reals(mesh.vertices),
        _indices(mesh.vertex_indices),
        memoryview(memoryview(mesh.faces).tobytes()).cast("I"),
        _indices(mesh.face_material),
        _attribute("", mesh.vertex_normal),
        _attribute("", mesh.vertex_color),
        [found for each in mesh.uv_sets if (found := _attribute(each.name, each.vertex_uv))],
        [
            records.Cluster(bone, each.geometry_to_bone, _indices(each.vertices), _reals(each.weights))
            for each in clusters
            if (bone := _node_index(each.bone_node)) is not None
        ],
        [_blend_channel(channel) for deformer in mesh.blend_deformers for channel in deformer.channels],
    )


def _attribute(name: str, attribute: Any) -> records.Attribute | None:
    if not attribute.exists:
        return None
    return records.Attribute(name, _reals(attribute.values), _indices(attribute.indices))


def _blend_channel(channel: Any) -> records.BlendChannel:
    targets = [
        records.Target(
            key.shape.name,
            key.target_weight,
            _indices(key.shape.offset_vertices),
            _reals(key.shape.position_offsets),
            _reals(key.shape.normal_offsets),
            _reals(key.shape.offset_weights),
        )
        for key in channel.keyframes
    ]
    return records.BlendChannel(channel.element_id, channel.name, channel.weight, targets)


def _material(material: Any) -> records.Material:
    is_physical, is_blenders = (
        material.features.pbr.enabled,
        material.shader_type is ufbx.ShaderType.BLENDER_PHONG,
    )
    maps = {name: getattr(material.pbr, name) for name in _PHYSICAL_MAPS}
    classic = _PHONG_MAPS + (() if is_physical and not is_blenders else _TRANSPARENCY_MAPS)
    maps |= {name: getattr(material.fbx, name) for name in classic}
    values = {name: list(each.value_vec4[:3]) for name, each in maps.items() if each.has_value}
    if "opacity" not in values and (opacity := _value(material, "Opacity")):
        values["opacity"] = opacity
    textures = {
        name: each.texture.typed_id for name, each in maps.items() if each.texture and each.texture_enabled
    }
    return records.Material(material.element_id, material.name, is_physical or is_blenders, values, textures)


def _texture(texture: Any) -> records.Texture:
    """Layered and shader textures stand for the first picture that they use."""
    shown = texture.file_textures[0] if len(texture.file_textures) else texture
    offset, turn, scale = shown.uv_transform
    return records.Texture(
        shown.name,
        [path for path in (shown.relative_filename, shown.absolute_filename) if path],
        shown.file_index if shown.has_file else None,
        shown.uv_set,
        [wrap is ufbx.WrapMode.CLAMP for wrap in (shown.wrap_u, shown.wrap_v)],
        offset,
        turn,
        scale,
    )


def _camera(camera: Any) -> records.Camera:
    return records.Camera(
        camera.element_id,
        camera.projection_mode is ufbx.ProjectionMode.ORTHOGRAPHIC,
        camera.aperture_mode.name,
        camera.field_of_view_deg.y,
        camera.aspect_ratio,
        camera.focal_length_mm,
        camera.orthographic_size.y,
        camera.near_plane,
        camera.far_plane,
    )


def _light(light: Any) -> records.Light:
    return records.Light(
        light.element_id,
        light.type.name,
        light.color,
        light.intensity,
        light.decay,
        (_value(light, "DecayStart") or [0.0])[0],
        light.inner_angle,
        light.outer_angle,
        light.cast_light,
        light.cast_shadows,
    )


def _curve(curve: Any) -> records.Curve:
    """The binding gives keys only one at a time."""
    rows = ((time, value, kind, *left, *right) for time, value, kind, left, right in curve.keyframes)
    ends = curve.pre_extrapolation, curve.post_extrapolation
    return records.Curve(
        memoryview(array("d", chain.from_iterable(rows))),
        [end.mode.name for end in ends],
        [end.repeat_count for end in ends],
    )


def _layer(layer: Any) -> records.Layer:
    keyed = [
        records.Keyed(
            each.element.element_id,
            each.prop_name,
            each.anim_value.default_value,
            list(map(_index, each.anim_value.curves)),
        )
        for each in layer.anim_props
    ]
    return records.Layer(
        layer.element_id,
        layer.weight,
        any(_value(layer, "Mute")),
        layer.blended,
        layer.additive,
        layer.compose_rotation,
        layer.compose_scale,
        keyed,
    )


def _value(element: Any, name: str) -> records.Numbers:
    """Three numbers, or none if there is no such property."""
    found = ufbx.find_prop(element.props, name)
    return [] if found is None else list(found.value_vec4[:3])


def _index(element: Any) -> int | None:
    return None if element is None else int(element.typed_id)


def _node_index(node: Any) -> int | None:
    """The root, which is ufbx's first node, is not reported."""
    return None if node is None or node.is_root else int(node.typed_id) - 1


def _reals(numbers: Any) -> "memoryview[Any]":
    return memoryview(memoryview(numbers).tobytes()).cast("d")


def _indices(numbers: Iterable[int]) -> memoryview:
    """These lists, unlike those of real numbers, do not share their memory."""
    return memoryview(array("I", numbers))
