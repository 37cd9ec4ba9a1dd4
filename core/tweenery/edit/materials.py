"""Assigning materials and textures."""

from dataclasses import replace
from typing import Any

from tweenery.edit.tree import change_nodes, unused_name
from tweenery.scene.material import AlphaMode, Image, MapRole, TextureMap
from tweenery.scene.models import Shape
from tweenery.scene.nodes import Node
from tweenery.scene.project import Project
from tweenery.values import with_item

_WHITE = (1.0, 1.0, 1.0)
_NEUTRAL: dict[MapRole, dict[str, Any]] = {
    MapRole.BASE_COLOUR: {"base_colour": _WHITE},
    MapRole.EMISSION: {"emission": _WHITE},
    MapRole.SPECULAR_COLOUR: {"specular_colour": _WHITE},
    MapRole.METALLIC: {"metallic": 1.0},
    MapRole.ROUGHNESS: {"roughness": 1.0},
    MapRole.OPACITY: {"alpha_mode": AlphaMode.BLEND},
}


def assign_material(project: Project, shot_index: int, node: int, surface: int, material: int) -> Project:
    def assigned(old: Node) -> Node:
        if not isinstance(old.model, Shape):
            return old
        return replace(
            old, model=replace(old.model, materials=with_item(old.model.materials, surface, material))
        )

    return change_nodes(project, shot_index, [node], assigned)


def assign_copy(project: Project, shot_index: int, node: int, surface: int, material: int) -> Project:
    """Give a surface a material of its own, which starts out as another is at rest."""
    original, identity = project.materials[material], project.next_id
    copy = replace(
        original, name=unused_name(original.name, [old.name for old in project.materials.values()])
    )
    project = replace(project, materials={**project.materials, identity: copy}, next_id=identity + 1)
    return assign_material(project, shot_index, node, surface, identity)


def change_material(project: Project, material: int, **fields: Any) -> Project:
    changed = replace(project.materials[material], **fields)
    return replace(project, materials={**project.materials, material: changed})


def set_map(project: Project, material: int, role: MapRole, image: Image | None) -> Project:
    """Assign a picture, or take it off. So that a first one shows as it is, its factor becomes 1."""
    maps = dict(project.materials[material].maps)
    old = maps.pop(role, None)
    if image is None:
        return change_material(project, material, maps=maps)
    maps[role] = replace(old, image=image) if old else TextureMap(image)
    return change_material(project, material, maps=maps, **({} if old else _NEUTRAL.get(role, {})))
