"""Materials, each added to the project when a primitive first uses it."""

from dataclasses import replace

from tweenery.formats.gltf.entries import Entry
from tweenery.formats.gltf.glossiness import from_glossiness
from tweenery.formats.gltf.textures import Textures
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import AlphaMode, MapRole, Material
from tweenery.values import Vector

_ALPHA_MODES = {mode.name: mode for mode in AlphaMode}
_WHITE, _BLACK = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)


class Materials:
    def __init__(self, root: Entry, textures: Textures, builder: ProjectBuilder) -> None:
        self.entries = root.children("materials")
        self.ids: dict[int | None, int] = {}
        """By index in the file; under None, the default material."""
        self._textures, self._builder = textures, builder

    def id_for(self, primitive: Entry) -> int:
        index = primitive.index("material", self.entries) if "material" in primitive else None
        if index not in self.ids:
            material = Material() if index is None else self._read(self.entries[index])
            self.ids[index] = self._builder.add_material(material)
        return self.ids[index]

    def _read(self, entry: Entry) -> Material:
        if glossy := entry.extension("KHR_materials_pbrSpecularGlossiness"):
            base = from_glossiness(glossy, self._textures)
        else:
            base = self._metallic(entry.child("pbrMetallicRoughness"))
        specular = entry.extension("KHR_materials_specular") or Entry({})
        glow = entry.extension("KHR_materials_emissive_strength") or Entry({})
        maps = {
            MapRole.EMISSION: self._textures.map(entry, "emissiveTexture"),
            MapRole.NORMAL: self._textures.map(entry, "normalTexture"),
            MapRole.OCCLUSION: self._textures.map(entry, "occlusionTexture"),
            MapRole.SPECULAR_COLOUR: self._textures.map(specular, "specularColorTexture"),
        }
        alpha_mode = entry.choice("alphaMode", _ALPHA_MODES, "OPAQUE")
        (red, green, blue), strength = specular_factors(entry)
        # A glow's factor is usually white, and without its map would light up the whole surface.
        glow_is_lost = "emissiveTexture" in entry and maps[MapRole.EMISSION] is None
        return replace(
            base,
            name=entry.name,
            opacity=1.0 if alpha_mode is AlphaMode.OPAQUE else base.opacity,
            specular_colour=(red * strength, green * strength, blue * strength),
            emission=_BLACK if glow_is_lost else entry.vector("emissiveFactor", _BLACK),
            emission_strength=glow.number("emissiveStrength", 1.0),
            normal_strength=entry.child("normalTexture").number("scale", 1.0),
            occlusion_strength=entry.child("occlusionTexture").number("strength", 1.0),
            alpha_cutoff=entry.number("alphaCutoff", 0.5),
            alpha_mode=alpha_mode,
            double_sided=entry.flag("doubleSided"),
            unlit=entry.extension("KHR_materials_unlit") is not None,
            maps={role: found for role, found in {**base.maps, **maps}.items() if found},
        )

    def _metallic(self, entry: Entry) -> Material:
        red, green, blue, opacity = entry.numbers("baseColorFactor", (*_WHITE, 1.0))
        packed = self._textures.map(entry, "metallicRoughnessTexture")
        maps = {
            MapRole.BASE_COLOUR: self._textures.map(entry, "baseColorTexture"),
            MapRole.METALLIC: packed,
            MapRole.ROUGHNESS: packed,
        }
        return Material(
            base_colour=(red, green, blue),
            opacity=opacity,
            metallic=entry.number("metallicFactor", 1.0),
            roughness=entry.number("roughnessFactor", 1.0),
            maps={role: found for role, found in maps.items() if found},
        )


def specular_factors(material: Entry) -> tuple[Vector, float]:
    """The colour and the strength whose product is a material's specular colour."""
    specular = material.extension("KHR_materials_specular") or Entry({})
    return specular.vector("specularColorFactor", _WHITE), specular.number("specularFactor", 1.0)
