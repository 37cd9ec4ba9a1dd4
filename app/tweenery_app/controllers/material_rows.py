"""The part of the Node panel that shows a shape's material and its texture maps."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from tweenery.edit.materials import assign_copy, assign_material, change_material, set_map
from tweenery.edit.unbinding import materials_of
from tweenery.scene.material import AlphaMode, Image, MapRole, Material
from tweenery.scene.models import Model, Shape
from tweenery.scene.properties import INSIDE_COLOUR, MAP_PROPERTIES, MATERIAL_PROPERTIES
from tweenery_app.controllers.files import Files
from tweenery_app.controllers.property_rows import PropertyRows
from tweenery_app.editor import Editor
from tweenery_widgets.form.rows import Command, Note, Options, Row, Section, Switch, Text

_ALPHA_TITLES = {AlphaMode.OPAQUE: "Ignored", AlphaMode.MASK: "Cuts out", AlphaMode.BLEND: "Blends"}


class MaterialRows:
    def __init__(self, editor: Editor, rows: PropertyRows, files: Files, show: Callable[[], None]) -> None:
        self._editor, self._rows, self._files, self._show = editor, rows, files, show
        self._surface = 0
        self._role = MapRole.BASE_COLOUR

    def sections(self, node: int, shape: Shape) -> list[Section]:
        if not shape.materials:
            return []
        surface = min(self._surface, len(shape.materials) - 1)
        identity = shape.materials[surface]
        material = self._editor.project.materials[identity]
        return [
            Section("Material", [*self._assignment(node, shape, surface), *self._values(identity, material)]),
            Section(
                "Texture maps",
                list(self._maps(identity, material, shape.mesh.surfaces[surface].uvs is not None)),
            ),
        ]

    def shared_sections(self, shapes: Iterable[Model | None]) -> list[Section]:
        """For a text's letters: the values of their material, as long as they all have the same."""
        if len(worn := materials_of(shapes)) != 1:
            return []
        (identity,) = worn
        return [Section("Material", list(self._values(identity, self._editor.project.materials[identity])))]

    def _assignment(self, node: int, shape: Shape, surface: int) -> Iterator[Row]:
        editor, materials = self._editor, self._editor.project.materials
        titles = {
            identity: materials[identity].name or f"Material {number}"
            for number, identity in enumerate(sorted(materials), 1)
        }
        if len(shape.materials) > 1:
            surfaces = [f"{number}: {titles[identity]}" for number, identity in enumerate(shape.materials, 1)]
            yield Options(
                "surface",
                "Surface",
                surfaces,
                surface,
                partial(self._look_at, "_surface"),
                tip="The part of the mesh",
            )
        identities, current = list(titles), shape.materials[surface]
        copy = partial(editor.change, "New Material", assign_copy, node, surface, current)
        yield Options(
            "material",
            "Material",
            list(titles.values()),
            identities.index(current),
            lambda index: editor.change("Assign Material", assign_material, node, surface, identities[index]),
            tip="Changing a material changes every shape that uses it",
            buttons=[Command("Give this shape a copy of its own", copy, "plus")],
        )

    def _values(self, identity: int, material: Material) -> Iterator[Row]:
        def change(name: str, field: str, value: object) -> None:
            self._editor.apply(name, lambda project: change_material(project, identity, **{field: value}))

        idle = {
            "normal_strength": MapRole.NORMAL not in material.maps,
            "occlusion_strength": MapRole.OCCLUSION not in material.maps,
            "alpha_cutoff": material.alpha_mode is not AlphaMode.MASK,
        }
        yield Text(
            ("material name", identity), "Name", material.name, partial(change, "Rename Material", "name")
        )
        for entry in MATERIAL_PROPERTIES:
            if not idle.get(entry.name):
                yield self._rows.row(identity, entry)
        modes = list(_ALPHA_TITLES)
        yield Options(
            "alpha",
            "Map alpha",
            list(_ALPHA_TITLES.values()),
            modes.index(material.alpha_mode),
            lambda index: change("Change Map Alpha", "alpha_mode", modes[index]),
            tip="What the transparency of maps and vertex colours does",
        )
        yield Switch(
            "double sided",
            "Both sides",
            material.double_sided,
            partial(change, "Change Sides", "double_sided"),
            tip="Draw the backs of faces too, except on nodes that hide them",
        )
        yield Switch(
            "own inside",
            "Own inside",
            material.inside_colour is not None,
            lambda on: change("Change Inside", "inside_colour", material.base_colour if on else None),
            tip="Give the backs of faces a colour of their own, which can be keyed",
        )
        if material.inside_colour is not None:
            yield self._rows.row(identity, INSIDE_COLOUR)
        yield Switch(
            "unlit",
            "Unlit",
            material.unlit,
            partial(change, "Change Unlit", "unlit"),
            tip="Show the base colour as it is",
        )

    def _maps(self, identity: int, material: Material, has_coordinates: bool) -> Iterator[Row]:
        if not has_coordinates:
            yield Note("no coordinates", "", "This mesh has no texture coordinates, so it cannot show a map.")
            return
        roles, role = list(MapRole), self._role
        titles = [each.replace("_", " ").capitalize() + "  •" * (each in material.maps) for each in roles]
        yield Options(
            "map",
            "Map",
            titles,
            roles.index(role),
            lambda index: self._look_at("_role", roles[index]),
            tip="A dot marks those with a picture",
        )
        texture_map = material.maps.get(role)
        yield Note(
            "picture",
            "Picture",
            (texture_map.image.name or "(unnamed)") if texture_map else "None",
            buttons=[
                Command(
                    "Choose a picture", partial(self._choose_picture, identity, role), "folder-open-outline"
                ),
                Command(
                    "Remove the picture",
                    partial(self._set_picture, identity, role, None),
                    "close",
                    texture_map is not None,
                ),
            ],
        )
        if texture_map is not None:
            yield from (self._rows.row(identity, entry) for entry in MAP_PROPERTIES[role])

    def _look_at(self, setting: str, value: object) -> None:
        setattr(self, setting, value)
        self._show()

    def _choose_picture(self, identity: int, role: MapRole) -> None:
        if image := self._files.choose_picture():
            if role is MapRole.BASE_COLOUR and role not in self._editor.project.materials[identity].maps:
                self._editor.advised.emit("The base colour tints its picture, so it is now white.")
            self._set_picture(identity, role, image)

    def _set_picture(self, identity: int, role: MapRole, image: Image | None) -> None:
        self._editor.apply(
            "Assign Texture" if image else "Remove Texture",
            lambda project: set_map(project, identity, role, image),
        )
