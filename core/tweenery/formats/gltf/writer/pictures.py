"""A material's maps as glTF lays them: two pairs share a picture each, and all are PNG or JPEG."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import PIL.Image
import PIL.ImageChops

from tweenery.formats.gltf.textures import NEAREST, WRAPS
from tweenery.formats.gltf.writer.output import Json, Output, named, uri
from tweenery.formats.reading import quoted
from tweenery.formats.writing import Export, as_png, is_png
from tweenery.scene.material import AlphaMode, Image, MapRole, Material, TextureMap, Wrap

_LINEAR, _MIPMAPPED = 9729, 9987
_WRAPS = {wrap: code for code, wrap in WRAPS.items()}

_Packing = Callable[[Image | None, Image | None], Image]


class Pictures:
    def __init__(self, export: Export, output: Output) -> None:
        self._export, self._output = export, output
        self._image = cache(self._added_image)
        self._texture, self._sampler = cache(self._added_texture), cache(self._added_sampler)
        self._with_opacity, self._metal_and_roughness = cache(_with_opacity), cache(_metal_and_roughness)
        self._without_alpha = cache(_without_alpha)

    def packed(self, material: Material, blends: bool) -> dict[MapRole, TextureMap]:
        """Of a pair that shares a picture, only the role that says how it is laid is left."""
        maps = self._export.portable_maps(material)
        if material.alpha_mode is AlphaMode.OPAQUE:
            maps.pop(MapRole.OPACITY, None)
            if blends and (base := maps.get(MapRole.BASE_COLOUR)):
                maps[MapRole.BASE_COLOUR] = replace(base, image=self._without_alpha(base.image))
        if MapRole.OPACITY in maps:
            self._pack(material, maps, (MapRole.BASE_COLOUR, MapRole.OPACITY), self._with_opacity)
        self._pack(material, maps, (MapRole.ROUGHNESS, MapRole.METALLIC), self._metal_and_roughness)
        return maps

    def texture(self, laid: TextureMap) -> int:
        return self._texture(self._image(laid.image), self._sampler(laid.wrap, laid.smooth))

    def _pack(
        self,
        material: Material,
        maps: dict[MapRole, TextureMap],
        roles: tuple[MapRole, MapRole],
        pack: _Packing,
    ) -> None:
        first, second = (maps.pop(role, None) for role in roles)
        if (leading := first or second) is None:
            return
        if first and second and replace(second, image=first.image, smooth=first.smooth) != first:
            host = roles[0].replace("_", " ")
            cause = f"The {roles[1]} map joins the {host} map in one picture, and is laid as that is, in"
            self._export.report.add(cause, quoted(material.name))
        image = pack(first.image if first else None, second.image if second else None)
        maps[roles[0] if first else roles[1]] = replace(leading, image=image)

    def _added_image(self, image: Image) -> int:
        entry: Json = named(image.name) | {"mimeType": "image/png" if is_png(image) else "image/jpeg"}
        if self._output.is_binary:
            entry["bufferView"] = self._output.view(image.content)
        else:
            entry["uri"] = uri(self._export.picture(image))
        return self._output.add("images", entry)

    def _added_sampler(self, wrap: tuple[Wrap, Wrap], smooth: bool) -> int:
        filters = {"magFilter": _LINEAR if smooth else NEAREST, "minFilter": _MIPMAPPED}
        return self._output.add("samplers", filters | {"wrapS": _WRAPS[wrap[0]], "wrapT": _WRAPS[wrap[1]]})

    def _added_texture(self, image: int, sampler: int) -> int:
        return self._output.add("textures", {"source": image, "sampler": sampler})


def _without_alpha(image: Image) -> Image:
    return as_png(image.name, image.rgba().convert("RGB")) if image.decoded().has_transparency_data else image


def _with_opacity(colour: Image | None, opacity: Image | None) -> Image:
    base, cover = _alike(
        colour.rgba() if colour else None, opacity.rgba(as_opacity=True) if opacity else None
    )
    alpha = PIL.ImageChops.multiply(base.getchannel("A"), cover.getchannel("A"))
    return as_png(_name(colour, opacity), PIL.Image.merge("RGBA", [*base.split()[:3], alpha]))


def _metal_and_roughness(roughness: Image | None, metallic: Image | None) -> Image:
    if roughness is not None and roughness == metallic:
        return roughness
    rough, metal = _alike(*(image.rgba() if image else None for image in (roughness, metallic)))
    bands = PIL.Image.new("L", rough.size, 255), rough.getchannel("G"), metal.getchannel("B")
    return as_png(_name(roughness, metallic), PIL.Image.merge("RGB", bands))


def _alike(*pictures: PIL.Image.Image | None) -> list[PIL.Image.Image]:
    """At the size of the largest. One that is missing is white, which changes nothing."""
    width, height = (max(picture.size[axis] for picture in pictures if picture) for axis in (0, 1))
    return [
        # Band by band, or the colours would be weighted by their alpha.
        PIL.Image.merge(
            "RGBA", [band.resize((width, height), PIL.Image.Resampling.BILINEAR) for band in picture.split()]
        )
        if picture
        else PIL.Image.new("RGBA", (width, height), "white")
        for picture in pictures
    ]


def _name(*images: Image | None) -> str:
    return " and ".join(image.name for image in images if image)
