"""Materials, each added to the file when a surface first uses it."""

from collections.abc import Sequence
from dataclasses import replace

from tweenery.evaluate.frame import Frame
from tweenery.formats.coats import Coat
from tweenery.formats.gltf.writer.fields import POSITIVE, RADIANS, SHARE, Fields
from tweenery.formats.gltf.writer.output import Output, named
from tweenery.formats.gltf.writer.pictures import Pictures
from tweenery.formats.gltf.writer.takes import Take
from tweenery.formats.gltf.writer.tree import Tree
from tweenery.formats.reading import quoted
from tweenery.formats.writing import Export
from tweenery.scene.material import AlphaMode, MapRole, Material, TextureMap

_METAL, _SPECULAR = "pbrMetallicRoughness", "extensions/KHR_materials_specular"
_TEXTURES = {
    MapRole.BASE_COLOUR: f"{_METAL}/baseColorTexture",
    MapRole.OPACITY: f"{_METAL}/baseColorTexture",
    MapRole.ROUGHNESS: f"{_METAL}/metallicRoughnessTexture",
    MapRole.METALLIC: f"{_METAL}/metallicRoughnessTexture",
    MapRole.EMISSION: "emissiveTexture",
    MapRole.NORMAL: "normalTexture",
    MapRole.OCCLUSION: "occlusionTexture",
    MapRole.SPECULAR_COLOUR: f"{_SPECULAR}/specularColorTexture",
}
_COLOURS = {Coat.MATERIAL: ["base_colour"], Coat.PAINT: [], Coat.INSIDE: ["inside_colour"]}


class Materials:
    def __init__(
        self, export: Export, output: Output, tree: Tree, rest: Frame, takes: Sequence[Take]
    ) -> None:
        self._export, self._output, self._tree, self._rest, self._takes = export, output, tree, rest, takes
        self._pictures = Pictures(export, output)
        self._indices: dict[tuple[int, int, Coat, bool], int] = {}

    def index(self, identity: int, uv_sets: int, coat: Coat, double_sided: bool) -> int:
        """A surface that lacks the coordinates for a map gets a version of the material that does without."""
        material = self._export.project.materials[identity]
        uv_sets = min(uv_sets, max((laid.uv_set + 1 for laid in material.maps.values()), default=0))
        if (key := (identity, uv_sets, coat, double_sided)) not in self._indices:
            material = replace(coat.on(material), double_sided=double_sided)
            entry = named(material.name)
            fields = Fields.added(self._output, self._tree, self._rest, identity, "materials", entry)
            self._fill(fields, material, uv_sets, coat)
            self._indices[key] = fields.index
        return self._indices[key]

    def _fill(self, fields: Fields, material: Material, uv_sets: int, coat: Coat) -> None:
        colours = _COLOURS[coat]
        white = () if colours else material.base_colour
        fields.put(f"{_METAL}/baseColorFactor", *colours, "opacity", usual=1, limits=SHARE, after=white)
        if any(self._peak(fields, name) > 1 for name in colours):
            self._export.report.add(
                "Base colours brighter than white are dimmed to it", quoted(material.name)
            )
        fields.put(f"{_METAL}/metallicFactor", "metallic", usual=1, limits=SHARE)
        fields.put(f"{_METAL}/roughnessFactor", "roughness", usual=1, limits=SHARE)
        fields.put(f"{_SPECULAR}/specularColorFactor", "specular_colour", usual=1, limits=POSITIVE)
        glow = max(self._peak(fields, "emission"), 1.0)
        fields.put("emissiveFactor", "emission", usual=0, factor=1 / glow, limits=SHARE)
        strength = "extensions/KHR_materials_emissive_strength/emissiveStrength"
        fields.put(strength, "emission_strength", usual=1, factor=glow, limits=POSITIVE)

        mode = material.alpha_mode
        if mode is AlphaMode.OPAQUE and (material.opacity < 1 or fields.is_keyed("opacity")):
            mode = AlphaMode.BLEND
        if mode is not AlphaMode.OPAQUE:
            fields.entry["alphaMode"] = mode.name
        if mode is AlphaMode.MASK:
            fields.put("alphaCutoff", "alpha_cutoff", usual=0.5, limits=POSITIVE)
        if material.double_sided:
            fields.entry["doubleSided"] = True
        if material.unlit:
            self._output.put(fields.entry, "extensions/KHR_materials_unlit", {})
        if uv_sets:
            for role, laid in self._pictures.packed(material, mode is AlphaMode.BLEND).items():
                self._lay(fields, role, laid, uv_sets)

    def _lay(self, fields: Fields, role: MapRole, laid: TextureMap, uv_sets: int) -> None:
        path, uv_set = _TEXTURES[role], min(laid.uv_set, uv_sets - 1)
        reference = {"index": self._pictures.texture(laid)} | ({"texCoord": uv_set} if uv_set > 0 else {})
        self._output.put(fields.entry, path, reference)
        if role not in self._export.project.materials[fields.target].maps:
            role = MapRole.BASE_COLOUR  # Under paint, that map is left only as opacity.
        transform = f"{path}/extensions/KHR_texture_transform"
        fields.put(f"{transform}/offset", f"{role}.offset", usual=0)
        fields.put(f"{transform}/scale", f"{role}.scale", usual=1)
        fields.put(f"{transform}/rotation", f"{role}.rotation", usual=0, factor=RADIANS)
        if role is MapRole.NORMAL:
            fields.put(f"{path}/scale", "normal_strength", usual=1)
        elif role is MapRole.OCCLUSION:
            fields.put(f"{path}/strength", "occlusion_strength", usual=1, limits=SHARE)

    def _peak(self, fields: Fields, name: str) -> float:
        """The most that a colour has of anything, at rest or on a key."""
        sources = (source for take in self._takes for source in take.sources.get((fields.target, name), ()))
        arrays = self._rest.value(fields.target, name), *(source.track.values for source in sources)
        return max(float(array.max()) for array in arrays)
