"""Texture references as maps: the picture, its sampler and its transform."""

import math
from pathlib import Path

from tweenery.errors import ReadError
from tweenery.formats.companions import Pictures
from tweenery.formats.gltf.buffers import Buffers, inline_bytes, is_inline
from tweenery.formats.gltf.entries import Entry
from tweenery.formats.reading import Warnings
from tweenery.scene.material import Image, TextureMap, Wrap

NEAREST, _REPEAT = 9728, 10497
WRAPS = {_REPEAT: Wrap.REPEAT, 33071: Wrap.CLAMP, 33648: Wrap.MIRROR}


class Textures:
    def __init__(self, root: Entry, buffers: Buffers, folder: Path, warnings: Warnings) -> None:
        self._textures, self._samplers = root.children("textures"), root.children("samplers")
        self._entries = root.children("images")
        self._buffers, self._folder, self._warnings = buffers, folder, warnings
        self._pictures = Pictures(warnings)
        self._images: dict[int, Image | None] = {}

    def map(self, owner: Entry, key: str) -> TextureMap | None:
        """None if `owner` has no such member, or, with a warning, if the texture cannot be used."""
        if key not in owner:
            return None
        try:
            return self._map(owner.child(key))
        except ReadError as error:
            self._warnings.add(f"A texture is left out: {error}")
            return None

    def _map(self, reference: Entry) -> TextureMap | None:
        texture = self._textures[reference.index("index", self._textures)]
        sources = [entry for entry in (texture.extension("EXT_texture_webp"), texture) if entry]
        indices = [entry.index("source", self._entries) for entry in sources if "source" in entry]
        if not indices:
            raise texture.fault("it has no picture in a supported form")
        if (image := next(filter(None, map(self._image, indices)), None)) is None:
            return None
        sampler = (
            self._samplers[texture.index("sampler", self._samplers)] if "sampler" in texture else Entry({})
        )
        transform = reference.extension("KHR_texture_transform") or Entry({})
        u, v = transform.numbers("offset", (0.0, 0.0))
        across, down = transform.numbers("scale", (1.0, 1.0))
        return TextureMap(
            image,
            uv_set=transform.integer("texCoord", reference.integer("texCoord", 0)),
            offset=(u, v),
            scale=(across, down),
            rotation=math.degrees(transform.number("rotation", 0.0)),
            wrap=(sampler.choice("wrapS", WRAPS, _REPEAT), sampler.choice("wrapT", WRAPS, _REPEAT)),
            smooth=sampler.members.get("magFilter") != NEAREST,
        )

    def _image(self, index: int) -> Image | None:
        if index not in self._images:
            entry = self._entries[index]
            uri = entry.text("uri", "")
            if uri and not is_inline(uri):
                self._images[index] = self._pictures.from_file(self._folder, uri)
            else:
                content = inline_bytes(entry) if uri else bytes(self._buffers.view_of(entry))
                self._images[index] = self._pictures.from_bytes(entry.name or entry.place, content)
        return self._images[index]
