"""From an effect's <texture>, by way of its sampler and surface, to a picture and how it is laid."""

from collections.abc import Callable, Mapping
from functools import cache

import PIL.Image
import PIL.ImageOps

from tweenery.formats import companions, maps
from tweenery.formats.collada.document import Document
from tweenery.formats.collada.drivers import Setting
from tweenery.formats.collada.elements import Element
from tweenery.formats.reading import quoted
from tweenery.scene.material import Image, TextureMap, Wrap

_WRAPS = {"MIRROR": Wrap.MIRROR, "MIRROR_ONCE": Wrap.MIRROR, "CLAMP": Wrap.CLAMP, "BORDER": Wrap.CLAMP}


class Textures:
    def __init__(self, document: Document) -> None:
        self._document, self._pictures = document, companions.Pictures(document.warnings)
        self._images: dict[Element, Image | None] = {}
        self.as_normals: Callable[[Image], Image] = cache(maps.as_normals)
        self.inverted: Callable[[Image], Image] = cache(_inverted)
        self.has_holes: Callable[[Image], bool] = cache(_has_holes)

    def map(self, texture: Element, parameters: Mapping[str, Element], uv_set: int) -> TextureMap | None:
        """`parameters` are the effect's, by name. Many writers skip them and name the image itself."""
        name = texture.get("texture")
        holder = parameters.get(name)
        sampler = holder and holder.child("sampler2D")
        if sampler and (source := sampler.child("source")):
            holder = parameters.get(name := source.text)
        if holder and (link := next(holder.below("sampler_image", "instance_image", "init_from"), None)):
            name = link.get("url") or link.text
        if (entry := self._document.find(texture, name, "image")) is None:
            self._document.warnings.add("Textures that were not found are left out", quoted(name))
            return None
        if entry not in self._images:
            self._images[entry] = self._image(entry)
        if (image := self._images[entry]) is None:
            return None

        def state(tag: str) -> str:
            return found.text.upper() if sampler and (found := sampler.child(tag)) else ""

        def wrap(tag: str, mirror: str) -> Wrap:
            is_mirrored = (flag := texture.extra(mirror)) and flag.is_true()
            return Wrap.MIRROR if is_mirrored else _WRAPS.get(state(tag), Wrap.REPEAT)

        u, v = (Setting.of(texture.extra(tag), 0).value for tag in ("offsetU", "offsetV"))
        across, up = (Setting.of(texture.extra(tag), 1).value for tag in ("repeatU", "repeatV"))
        return TextureMap(
            image,
            uv_set,
            # The file works from the bottom left corner, and a map from the top left.
            offset=(u, 1 - up - v),
            scale=(across, up),
            wrap=(wrap("wrap_s", "mirrorU"), wrap("wrap_t", "mirrorV")),
            smooth=state("magfilter") != "NEAREST",
        )

    def _image(self, entry: Element) -> Image | None:
        if digits := next(entry.below("hex", "data"), None):
            try:
                return self._pictures.from_bytes(entry.name, bytes.fromhex("".join(digits.text.split())))
            except ValueError:
                self._pictures.leave_out(entry.name, f"{digits.place} is not hexadecimal")
                return None
        link = next(entry.below("ref"), None) or next(entry.below("init_from"), None)
        return self._pictures.from_file(self._document.path.parent, link.text if link else entry.name)


def _has_holes(image: Image) -> bool:
    """Whether any of it is less than opaque."""
    picture = image.decoded()
    return picture.has_transparency_data and picture.convert("RGBA").getchannel("A").getextrema() != (
        255,
        255,
    )


def _inverted(image: Image) -> Image:
    """An opacity map from one of transparency. A picture with an alpha channel has its opacity there."""
    if (picture := image.decoded()).has_transparency_data:
        return image
    return maps.remade(image, "inverted", PIL.ImageOps.invert(picture.convert("L")))
