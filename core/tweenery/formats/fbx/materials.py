"""Materials, their textures, and their keys."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from tweenery.formats import companions
from tweenery.formats.fbx import motions
from tweenery.formats.fbx.takes import Take
from tweenery.formats.fbx.ufbx_child import records
from tweenery.formats.maps import as_normals, without_double_alpha
from tweenery.formats.reading import Warnings, quoted
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import AlphaMode, Image, MapRole, Material, TextureMap, Wrap, from_phong
from tweenery.values import Vector

_ROLES = {
    "base_color": MapRole.BASE_COLOUR,
    "emission_color": MapRole.EMISSION,
    "specular_color": MapRole.SPECULAR_COLOUR,
    "ambient_occlusion": MapRole.OCCLUSION,
    "transparency_factor": MapRole.OPACITY,
    "transparency_color": MapRole.OPACITY,
    "opacity": MapRole.OPACITY,
    "bump": MapRole.NORMAL,
    "normal_map": MapRole.NORMAL,
}
"""Of two for one role, the later wins."""
_PHYSICAL_ROLES = _ROLES | {"metalness": MapRole.METALLIC, "roughness": MapRole.ROUGHNESS}
_WHITE, _BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)


class Materials:
    def __init__(
        self,
        scene: records.Scene,
        takes: Sequence[Take],
        path: Path,
        builder: ProjectBuilder,
        warnings: Warnings,
    ) -> None:
        self._scene, self._takes, self._path = scene, takes, path
        self._builder, self._warnings = builder, warnings
        self._pictures = companions.Pictures(warnings)
        self._images: dict[int, Image | None] = {}
        self._normal_maps: dict[Image, Image] = {}
        self._ids: dict[tuple[int | None, tuple[int, ...]], int] = {}

    def identity(self, index: int | None, uv_sets: list[str]) -> int:
        """Textures name their set of coordinates, so meshes that order theirs differently get a copy each."""
        record = None if index is None else self._scene.materials[index]
        wanted = (
            {name: self._scene.textures[each].uv_set for name, each in record.textures.items()}
            if record
            else {}
        )
        sets = {name: uv_sets.index(each) if each in uv_sets else 0 for name, each in wanted.items()}
        if (key := (index, tuple(sets.values()))) not in self._ids:
            material = _material(record, self._maps(record, sets)) if record else Material(double_sided=True)
            self._ids[key] = self._builder.add_material(material)
            for take in self._takes:
                if record:
                    self._put_tracks(record, self._ids[key], take)
        return self._ids[key]

    def _maps(self, record: records.Material, uv_sets: dict[str, int]) -> dict[MapRole, TextureMap]:
        maps = {}
        for name, role in (_PHYSICAL_ROLES if record.is_physical else _ROLES).items():
            if name in record.textures and (image := self._image(record.textures[name])):
                if name == "bump":
                    image = self._normal_maps[image] = self._normal_maps.get(image) or as_normals(image)
                maps[role] = _map(self._scene.textures[record.textures[name]], image, uv_sets[name])
        if "glossiness" in record.textures and MapRole.ROUGHNESS not in maps:
            self._warnings.add("Glossiness maps are left out", quoted(record.name))
        return maps

    def _image(self, index: int) -> Image | None:
        if index not in self._images:
            self._images[index] = self._loaded(self._scene.textures[index])
        return self._images[index]

    def _loaded(self, texture: records.Texture) -> Image | None:
        if texture.picture is None or not texture.paths:
            self._warnings.add("Textures that have no picture are left out", quoted(texture.name))
            return None
        name, folder = PureWindowsPath(texture.paths[0]).name, self._path.parent
        if content := self._scene.pictures[texture.picture]:
            return self._pictures.from_bytes(name, content.tobytes())
        # Autodesk's programs unpack a file's pictures into a folder that is named after it.
        paths = [*texture.paths, f"{self._path.stem}.fbm/{name}"]
        return self._pictures.from_file(
            folder, next((p for p in paths if companions.find(folder, p)), paths[0])
        )

    def _put_tracks(self, record: records.Material, identity: int, take: Take) -> None:
        material = self._builder.materials[identity]

        def keyed(name: str, rest: Sequence[float]) -> motions.Motion | None:
            return take.motion(record.element, name, rest, quoted(record.name))

        if colour := keyed("DiffuseColor", _colour(record, "base_color", _WHITE)):
            take.put(identity, "base_colour", motions.scaled(colour, _number(record, "base_factor", 1)))
        if colour := keyed("EmissiveColor", material.emission):
            take.put(identity, "emission", colour)
        if strength := keyed("EmissiveFactor", [material.emission_strength]):
            take.put(identity, "emission_strength", strength)
        # Maya varies the colour and leaves the factor at 1. Blender puts its base colour there, to no effect.
        rests = [_number(record, "transparency_factor", 1)], [_number(record, "transparency_color", 1)]
        factor, colour = keyed("TransparencyFactor", rests[0]), keyed("TransparentColor", rests[1])
        if factor or colour:
            clear = factor or take.still(rests[0])
            if not self._scene.is_from_blender:
                clear = motions.product(
                    clear, colour or take.still(rests[1]), take.baker(quoted(record.name))
                )
            take.put(identity, "opacity", motions.scaled(clear, -1, 1))


def _material(record: records.Material, maps: dict[MapRole, TextureMap]) -> Material:
    def colour(name: str, usual: Vector, factor: float = 1.0) -> Vector:
        """A texture takes the place of its colour."""
        red, green, blue = _WHITE if _ROLES[name] in maps else _colour(record, name, usual)
        return red * factor, green * factor, blue * factor

    def share(name: str, role: MapRole, usual: float) -> float:
        return 1.0 if role in maps else min(_number(record, name, usual), 1.0)

    base = colour("base_color", Material.base_colour, _number(record, "base_factor", 1))
    if record.is_physical:
        metallic, roughness = (
            share("metalness", MapRole.METALLIC, 0),
            share("roughness", MapRole.ROUGHNESS, 0.5),
        )
        material = Material(record.name, base, metallic=metallic, roughness=roughness)
    else:
        specular = colour("specular_color", _BLACK, _number(record, "specular_factor", 1))
        material = from_phong(record.name, base, specular, _number(record, "specular_exponent", 0))
    clearness = (
        _number(record, "transparency_factor", 1) * sum(_colour(record, "transparency_color", _BLACK)) / 3
    )
    opacity = share("opacity", MapRole.OPACITY, max(1 - clearness, 0))
    blends = opacity < 1 or MapRole.OPACITY in maps
    return replace(
        material,
        opacity=opacity,
        emission=colour("emission_color", _BLACK),
        emission_strength=_number(record, "emission_factor", 1),
        alpha_mode=AlphaMode.BLEND if blends else AlphaMode.OPAQUE,
        double_sided=True,
        maps=without_double_alpha(maps),
    )


def _colour(record: records.Material, name: str, usual: Vector) -> Vector:
    red, green, blue = (max(part, 0.0) for part in record.values.get(name, usual))
    return red, green, blue


def _number(record: records.Material, name: str, usual: float) -> float:
    return max(record.values[name][0], 0.0) if name in record.values else float(usual)


def _map(texture: records.Texture, image: Image, uv_set: int) -> TextureMap:
    (u, v, _), (_, _, z, w), (across, up, _) = texture.offset, texture.turn, texture.scale
    angle = 2 * math.atan2(z, w)
    wrap_u, wrap_v = (Wrap.CLAMP if clamps else Wrap.REPEAT for clamps in texture.clamps)
    # FBX works from the bottom left corner, and a map from the top left.
    offset = u - up * math.sin(angle), 1 - v - up * math.cos(angle)
    return TextureMap(image, uv_set, offset, (across, up), math.degrees(angle), (wrap_u, wrap_v))
