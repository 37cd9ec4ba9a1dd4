"""Texture maps as older formats use them, turned into those of our materials."""

import io

import numpy as np
import PIL.Image

from tweenery.scene.material import Image, MapRole, TextureMap

_RELIEF = 0.01
"""How far white stands above black in a height map, as a share of the picture's width."""


def without_double_alpha(maps: dict[MapRole, TextureMap]) -> dict[MapRole, TextureMap]:
    """A base colour's alpha already counts, so the same picture as the opacity map would count twice."""
    base = maps.get(MapRole.BASE_COLOUR)
    if base is not None and base == maps.get(MapRole.OPACITY):
        return {role: texture for role, texture in maps.items() if role is not MapRole.OPACITY}
    return maps


def as_normals(image: Image) -> Image:
    """A bump map is meant to hold heights, but is as often a normal map. Only heights are grey."""
    picture = image.decoded()
    pixels = np.asarray(picture.convert("RGBA"))[..., :3]
    if np.ptp(pixels[::4, ::4], axis=2).mean() > 16:
        return image
    levels = np.asarray(picture) / 65535 if picture.mode.startswith("I") else pixels[..., 1] / 255
    heights = (levels * _RELIEF * picture.width).astype(np.float32)
    down, across = ((np.roll(heights, -1, axis) - np.roll(heights, 1, axis)) / 2 for axis in (0, 1))
    normals = np.dstack([-across, down, np.ones_like(heights)])
    normals /= np.linalg.norm(normals, axis=2, keepdims=True)
    return remade(image, "normals", PIL.Image.fromarray((normals * 127.5 + 128).astype(np.uint8)))


def remade(image: Image, purpose: str, picture: PIL.Image.Image) -> Image:
    """A picture that was made from `image`, and is named after it."""
    content = io.BytesIO()
    picture.save(content, "PNG", compress_level=1)
    return Image(f"{image.name} ({purpose})", content.getvalue())
