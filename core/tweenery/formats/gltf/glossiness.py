"""Converts the older specular-glossiness materials to metallic-roughness ones that look the same."""

from dataclasses import replace

import numpy as np
import PIL.Image

from tweenery.formats.gltf.entries import Entry
from tweenery.formats.gltf.textures import Textures
from tweenery.formats.maps import remade
from tweenery.scene.material import MapRole, Material, TextureMap
from tweenery.spatial.colours import to_linear, to_srgb
from tweenery.values import Floats

_DIELECTRIC = 0.04
"""The share of light that a non-metal reflects head on."""
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722], np.float32)
_LARGEST_SIDE = 2048
"""Pixels. Converting larger maps would take many seconds and gigabytes."""


def from_glossiness(entry: Entry, textures: Textures) -> Material:
    """The base colour, opacity, metallic and roughness of a material, with their maps."""
    diffuse = np.clip(entry.numbers("diffuseFactor", (1.0, 1.0, 1.0, 1.0)), 0, 1)
    specular = np.clip(entry.vector("specularFactor", (1.0, 1.0, 1.0)), 0, 1)
    glossiness, opacity = entry.number("glossinessFactor", 1.0), float(diffuse[3])
    diffuse_map = textures.map(entry, "diffuseTexture")
    specular_map = textures.map(entry, "specularGlossinessTexture")
    if specular_map is None:
        if "specularGlossinessTexture" in entry:  # White factors with their map lost would make a mirror.
            specular, glossiness = np.full(3, _DIELECTRIC), glossiness / 2
        colour, metallic = _solved(diffuse[:3], specular)
        maps = {MapRole.BASE_COLOUR: diffuse_map} if diffuse_map else {}
        return Material("", tuple(colour.tolist()), opacity, metallic.item(), 1 - glossiness, maps=maps)

    # Where a map varies the specular colour, each pixel has its own answer, so new maps are made.
    main = diffuse_map or specular_map
    width, height = (min(side, _LARGEST_SIDE) for side in main.image.decoded().size)
    matt, shiny = _pixels(diffuse_map, width, height), _pixels(specular_map, width, height)
    colour, metallic = _solved(matt[..., :3] * diffuse[:3], shiny[..., :3] * specular)
    roughness = 1 - shiny[..., 3:] * glossiness
    base = _remade(main, "base colour", np.dstack([to_srgb(colour), matt[..., 3:]]))
    packed = _remade(specular_map, "metallic", np.dstack([np.ones_like(metallic), roughness, metallic]))
    maps = {MapRole.BASE_COLOUR: base, MapRole.METALLIC: packed, MapRole.ROUGHNESS: packed}
    return Material("", (1.0, 1.0, 1.0), opacity, metallic=1.0, roughness=1.0, maps=maps)


def _solved(diffuse: Floats, specular: Floats) -> tuple[Floats, Floats]:
    """The (..., 3) base colour and (..., 1) metallic that scatter and reflect as much as these colours.

    With d for the dielectric share, scattered = base * (1 - d) * (1 - metallic) and reflected =
    d * (1 - metallic) + base * metallic. Taking base out leaves a quadratic in metallic.
    """
    d = _DIELECTRIC
    base_less_metal = diffuse * (1 - specular.max(-1, keepdims=True)) / (1 - d)
    reflected = (specular @ _LUMINANCE)[..., None]
    b = (base_less_metal @ _LUMINANCE)[..., None] + reflected - 2 * d
    root = (np.sqrt(b * b + 4 * d * np.maximum(reflected - d, 0)) - b) / (2 * d)
    metallic = np.where(reflected > d + 1e-6, np.clip(root, 0, 1), 0)
    base_of_metal = specular - d * (1 - metallic)
    return np.clip(base_less_metal + np.where(metallic > 0, base_of_metal, 0), 0, 1), metallic


def _pixels(texture: TextureMap | None, width: int, height: int) -> Floats:
    """(height, width, 4) linear colour and alpha; white without a map."""
    if texture is None:
        return np.ones((height, width, 4), np.float32)
    # Band by band, because Pillow would otherwise treat glossiness as coverage and weight colours by it.
    *colours, alpha = (
        np.asarray(band.resize((width, height))) for band in texture.image.decoded().convert("RGBA").split()
    )
    levels = np.arange(256) / 255
    return np.dstack([to_linear(levels)[np.dstack(colours)], levels[alpha]]).astype(np.float32)


def _remade(texture: TextureMap, purpose: str, pixels: Floats) -> TextureMap:
    levels = (np.clip(pixels, 0, 1) * 255).round().astype(np.uint8)
    return replace(texture, image=remade(texture.image, purpose, PIL.Image.fromarray(levels)))
