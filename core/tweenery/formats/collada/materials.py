"""Materials, from the effects of the common profile."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from tweenery.errors import ReadError
from tweenery.formats import stills
from tweenery.formats.collada.channels import Keyed
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.drivers import Drivers, Formula, Setting
from tweenery.formats.collada.elements import Element
from tweenery.formats.collada.geometry import Part
from tweenery.formats.collada.textures import Textures
from tweenery.formats.maps import without_double_alpha
from tweenery.formats.reading import quoted
from tweenery.scene.builder import ProjectBuilder
from tweenery.scene.material import AlphaMode, MapRole, Material, TextureMap, phong_roughness
from tweenery.scene.mesh import Surface
from tweenery.scene.properties import written
from tweenery.values import Floats

_SHADERS = "phong", "blinn", "lambert", "constant"
_WHITE, _BLACK, _GREY = (1.0, 1.0, 1.0, 1.0), (0.0, 0.0, 0.0, 1.0), (*Material.base_colour, 1.0)
_LUMINANCE = 0.212671, 0.715160, 0.072169
_WIDEST_EXPONENT = 128
"""Some writers give shininess as a share of this."""


class Materials:
    def __init__(self, document: Document, builder: ProjectBuilder, drivers: Drivers, keyed: Keyed) -> None:
        self._document, self._builder, self._drivers, self._keyed = document, builder, drivers, keyed
        self._textures = Textures(document)
        self._ids: dict[object, int] = {}

    def id_for(self, binding: Element | None, part: Part, surface: Surface, double_sided: bool) -> int:
        """`binding` is the <instance_material> for the part's symbol. Without one, that is tried as an id."""
        if binding:
            entry = self._document.optional(binding, "target", "material")
        else:
            entry = self._document.find(self._document.root, part.symbol, "material")
        if entry is None:
            plain = stills.plain_material(surface)
            if (look := (plain.base_colour, plain.alpha_mode)) not in self._ids:
                self._ids[look] = self._builder.add_material(plain)
            return self._ids[look]
        uv_sets = _uv_sets(binding, part) if binding else {}
        if (key := (entry, frozenset(uv_sets.items()), double_sided)) not in self._ids:
            try:
                material, formulas = self._read(entry, uv_sets)
            except ReadError as error:
                self._document.warnings.add("Damaged materials are shown plain", str(error))
                material, formulas = Material(entry.name), []
            material = replace(material, double_sided=material.double_sided or double_sided)
            self._ids[key] = self._builder.add_material(material)
            self._drivers.add(self._ids[key], formulas)
        return self._ids[key]

    @cached_property
    def _is_reversed(self) -> bool:
        """Whether <transparency> is 0 for solid things, as early writers have it. The standard has 1."""
        shaders = (
            s for effect in self._document.library("effects", "effect") for s in effect.below(*_SHADERS)
        )
        amounts = {_Shading(shader, {}, self._keyed).unqualified_transparency() for shader in shaders}
        return 0 in amounts and 1 not in amounts

    def _read(self, entry: Element, uv_sets: Mapping[str, int]) -> tuple[Material, list[Formula]]:
        instance = entry.child("instance_effect")
        effect = instance and self._document.optional(instance, "url", "effect")
        profile = effect and effect.child("profile_COMMON")
        shader = profile and next(profile.below(*_SHADERS), None)
        if not (instance and effect and shader):
            self._document.warnings.add(
                "Materials with no common profile are shown plain", quoted(entry.name)
            )
            return Material(entry.name), []
        parameters = {parameter.get("sid"): parameter for parameter in effect.below("newparam")}
        self._document.reserve(256 * len(parameters), entry)
        parameters |= {parameter.get("ref"): parameter for parameter in instance.children("setparam")}
        shading = _Shading(shader, parameters, self._keyed)
        maps = self._maps(effect, shading, uv_sets)
        formulas = shading.formulas(maps, self._is_reversed)
        kept = without_double_alpha(maps)
        is_blended = MapRole.OPACITY in kept or (
            kept != maps and self._textures.has_holes(maps[MapRole.OPACITY].image)
        )
        material = Material(
            entry.name,
            alpha_mode=AlphaMode.BLEND if is_blended else AlphaMode.OPAQUE,
            double_sided=any(
                flag.is_true() for holder in (entry, effect) for flag in holder.below("double_sided")
            ),
            unlit=shader.tag == "constant",
            maps=kept,
        )
        for formula in formulas:
            material = written(material, formula.name, formula.rest)
        return material, formulas

    def _maps(
        self, effect: Element, shading: "_Shading", uv_sets: Mapping[str, int]
    ) -> dict[MapRole, TextureMap]:
        shader = shading.shader
        is_lit = shader.tag != "constant"
        slots = {
            MapRole.BASE_COLOUR: shader.child("diffuse" if is_lit else "emission"),
            MapRole.EMISSION: shader.child("emission") if is_lit else None,
            MapRole.SPECULAR_COLOUR: shader.child("specular"),
            MapRole.OPACITY: shader.child("transparent"),
            MapRole.NORMAL: next(effect.below("bump"), None),
        }
        maps = {}
        for role, slot in slots.items():
            if slot and (texture := slot.child("texture")):
                uv_set = uv_sets.get(texture.get("texcoord"), 0)
                if found := self._textures.map(texture, shading.parameters, uv_set):
                    maps[role] = found
        if bump := maps.get(MapRole.NORMAL):
            maps[MapRole.NORMAL] = replace(bump, image=self._textures.as_normals(bump.image))
        clear, base = maps.get(MapRole.OPACITY), maps.get(MapRole.BASE_COLOUR)
        # Writers that name the colour's own picture mean its alpha, whatever mode they state.
        if clear and shading.mode.endswith("ZERO") and not (base and base.image is clear.image):
            maps[MapRole.OPACITY] = replace(clear, image=self._textures.inverted(clear.image))
        return maps


class _Shading:
    """The colours and numbers of one <phong>, <blinn>, <lambert> or <constant>."""

    def __init__(self, shader: Element, parameters: Mapping[str, Element], keyed: Keyed) -> None:
        self.shader, self.parameters, self._keyed = shader, parameters, keyed
        transparent = shader.child("transparent")
        self.mode = transparent.get("opaque").upper() if transparent else ""

    def formulas(self, maps: Mapping[MapRole, TextureMap], is_reversed: bool) -> list[Formula]:
        def colour(
            name: str, tag: str, usual: tuple[float, ...], factor: float = 1, most: float = np.inf
        ) -> Formula:
            setting = self._colour(tag, _WHITE if name in maps else usual)
            return Formula(name, [setting], lambda values: (factor * values[:, :3]).clip(0, most))

        opacity = self._opacity(is_reversed)
        if self.shader.tag == "constant":
            return [colour("base_colour", "emission", _BLACK), *opacity]
        return [
            colour("base_colour", "diffuse", _GREY),
            colour("emission", "emission", _BLACK),
            colour("specular_colour", "specular", _BLACK, 2, 1),  # As `from_phong` has it.
            Formula("roughness", [Setting.of(self._given("shininess"), 0)], _roughness),
            *opacity,
        ]

    def _opacity(self, is_reversed: bool) -> list[Formula]:
        if (slot := self.shader.child("transparent")) and slot.child("texture"):
            return []
        colour, amount = self._colour("transparent", _WHITE), Setting.of(self._given("transparency"), 1)
        is_clearness = self.mode.endswith("ZERO") or bool(is_reversed and not self.mode and amount.element)

        def opacity(colours: Floats, amounts: Floats) -> Floats:
            shares = amounts[:, 0] * (colours[:, :3] @ _LUMINANCE if "RGB" in self.mode else colours[:, 3])
            result: Floats = (1 - shares if is_clearness else shares).clip(0, 1).round(12)[:, None]
            return result

        formula = Formula("opacity", [colour, amount], opacity)
        is_keyed = colour.element in self._keyed or amount.element in self._keyed
        # Nobody exports what cannot be seen, unless the colour's own alpha says so.
        return [] if formula.rest == (0,) and colour.rest[3] > 0 and not is_keyed else [formula]

    def unqualified_transparency(self) -> float | None:
        """Its number, if it is still and no mode says how to read it."""
        try:
            amount = Setting.of(self._given("transparency"), 1)
        except ReadError:  # It is reported with its own material.
            return None
        return (
            amount.value if amount.element and amount.element not in self._keyed and not self.mode else None
        )

    def _colour(self, tag: str, usual: tuple[float, ...]) -> Setting:
        if (element := self._given(tag)) is None or not element.text:
            return Setting(None, np.array(usual))
        numbers = element.finite(4, 3, 1)
        return Setting(element, np.r_[numbers if len(numbers) > 1 else numbers.repeat(3), 1][:4])

    def _given(self, tag: str) -> Element | None:
        holder = self.shader.child(tag)
        if holder and (reference := holder.child("param")):
            holder = self.parameters.get(reference.get("ref"))
        return holder and holder.child("color", "float", "float3", "float4")


def _uv_sets(binding: Element, part: Part) -> dict[str, int]:
    """By the name that the effect gives it, each set of texture coordinates other than the part's first."""
    places = {str(number): part.uv_sets.index(number) for number in part.uv_sets}
    links = binding.children("bind_vertex_input")
    return {link.get("semantic"): place for link in links if (place := places.get(link.get("input_set")))}


def _roughness(shininess: Floats) -> Floats:
    exponents = np.where(shininess < 1, _WIDEST_EXPONENT * shininess, shininess)
    return phong_roughness(exponents)
