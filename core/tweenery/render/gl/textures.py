"""Pictures and tables of numbers on the GPU."""

from collections.abc import Iterable
from enum import IntEnum

import moderngl
import numpy as np

from tweenery.errors import RenderError
from tweenery.render.maps import picture_of, reading_of
from tweenery.scene.material import Image, MapRole, TextureMap
from tweenery.values import Floats

SRGB8_ALPHA8 = 0x8C43
TABLE_WIDTH = 2048
"""Texels in a row of a table. The shaders know it too."""


class Unit(IntEnum):
    """Where textures are bound. The tables take the first four units, and a material's maps eight."""

    SHADOW = 4
    FIRST_MAP = 5
    SHADOW_DEPTHS = 13
    SKY_SHADOW = 14
    GROUND = 15
    GLOSSY = 16
    MATT = 17
    SHARP = 18
    SKY_SHARES = 19


class Table:
    """A long array that a shader reads four numbers at a time, folded into a texture."""

    def __init__(self, context: moderngl.Context, numbers: Floats | None = None) -> None:
        self._context = context
        self.texture = context.texture((1, 1), 4, dtype="f4")
        if numbers is not None:
            self.write(numbers)

    def write(self, numbers: Floats) -> None:
        texels = max(1, -(-numbers.size // 4))
        size = min(texels, TABLE_WIDTH), -(-texels // TABLE_WIDTH)
        if size[1] > self._context.info["GL_MAX_TEXTURE_SIZE"]:
            raise RenderError(f"{numbers.size:,} numbers of poses or morph targets are too many for this GPU")
        if self.texture.width < size[0] or self.texture.height < size[1]:
            self.texture = self._context.texture(size, 4, dtype="f4")
        self.texture.filter = moderngl.NEAREST, moderngl.NEAREST
        flat, row = np.ascontiguousarray(numbers, np.float32).ravel(), 4 * TABLE_WIDTH
        rows, left = divmod(len(flat), row)
        if rows:
            self.texture.write(flat[: rows * row], (0, 0, TABLE_WIDTH, rows))
        if left:
            last = np.concatenate([flat[rows * row :], np.zeros(-left % 4, np.float32)])
            self.texture.write(last, (0, rows, len(last) // 4, 1))


class Pictures:
    """The textures of the maps in use."""

    def __init__(self, context: moderngl.Context) -> None:
        self._context = context
        self._textures: dict[tuple[Image, str], moderngl.Texture] = {}

    def use(self, role: MapRole, texture_map: TextureMap, unit: int) -> None:
        key = texture_map.image, reading_of(role)
        if key not in self._textures:
            self._textures[key] = self._uploaded(*key)
        texture = self._textures[key]
        texture.filter = (
            moderngl.LINEAR_MIPMAP_LINEAR,
            moderngl.LINEAR if texture_map.smooth else moderngl.NEAREST,
        )
        # Mirroring is done in the shader, on a clamped texture.
        texture.repeat_x, texture.repeat_y = (wrap == "repeat" for wrap in texture_map.wrap)
        texture.use(unit)

    def keep_only(self, images: Iterable[Image]) -> None:
        wanted = set(images)
        self._textures = {key: texture for key, texture in self._textures.items() if key[0] in wanted}

    def _uploaded(self, image: Image, reading: str) -> moderngl.Texture:
        picture = picture_of(image, reading)
        limit = int(self._context.info["GL_MAX_TEXTURE_SIZE"])
        picture.thumbnail((limit, limit))
        internal = SRGB8_ALPHA8 if reading == "srgb" else None
        texture = self._context.texture(picture.size, 4, picture.tobytes(), internal_format=internal)
        texture.build_mipmaps()
        return texture
