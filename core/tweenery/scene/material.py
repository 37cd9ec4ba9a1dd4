"""What a surface looks like: the metallic-roughness model, with texture maps."""

import io
import logging
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
import PIL.Image

from tweenery.errors import SceneError
from tweenery.values import Floats, Value, Vector

PICTURE_FORMATS = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "GIF", "TIFF")

logging.getLogger("PIL").addHandler(logging.NullHandler())  # What it logs, it also raises.


@dataclass(frozen=True)
class Image:
    """A picture, kept as the file it came in."""

    name: str
    content: bytes = field(repr=False)

    def decoded(self) -> PIL.Image.Image:
        try:
            with warnings.catch_warnings(action="ignore"):  # Pillow remarks on odd headers.
                picture = PIL.Image.open(io.BytesIO(self.content), formats=PICTURE_FORMATS)
                picture.load()
        except PIL.UnidentifiedImageError as error:
            raise SceneError(f"it is not a picture in any of {', '.join(PICTURE_FORMATS)}") from error
        except (OSError, ValueError, SyntaxError, PIL.Image.DecompressionBombError) as error:
            raise SceneError(f"the picture is damaged: {error}") from error
        return picture

    def has_alpha(self) -> bool:
        """A damaged picture has none."""
        try:
            return self.decoded().has_transparency_data
        except SceneError:
            return False

    def rgba(self, as_opacity: bool = False) -> PIL.Image.Image:
        """Eight bits a channel. `as_opacity`, a picture that has no alpha gets its grey level for one."""
        picture = self.decoded()
        if picture.mode.startswith("I"):  # Sixteen-bit grey, which converting would clip.
            picture = PIL.Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
        if as_opacity and not picture.has_transparency_data:
            picture = PIL.Image.merge("LA", [picture.convert("L")] * 2)
        return picture.convert("RGBA")


class Wrap(StrEnum):
    REPEAT = "repeat"
    CLAMP = "clamp"
    MIRROR = "mirror"


class MapRole(StrEnum):
    """What a map varies. It multiplies the material's value of the same name."""

    BASE_COLOUR = "base_colour"
    """sRGB, with opacity in its alpha."""
    EMISSION = "emission"
    """sRGB."""
    METALLIC = "metallic"
    """The blue channel."""
    ROUGHNESS = "roughness"
    """The green channel."""
    SPECULAR_COLOUR = "specular_colour"
    """sRGB."""
    OPACITY = "opacity"
    """The alpha channel if there is one, else the grey level."""
    NORMAL = "normal"
    """Tangent space, green up."""
    OCCLUSION = "occlusion"
    """The red channel."""


@dataclass(frozen=True)
class TextureMap:
    """A picture laid on a surface. Coordinates are scaled, then turned, then offset."""

    image: Image
    uv_set: int = 0
    offset: tuple[float, float] = (0.0, 0.0)
    scale: tuple[float, float] = (1.0, 1.0)
    rotation: float = 0.0
    """Degrees."""
    wrap: tuple[Wrap, Wrap] = (Wrap.REPEAT, Wrap.REPEAT)
    smooth: bool = True
    """False shows hard-edged pixels."""

    def placed(self, uvs: Floats) -> Floats:
        """From a surface's (..., 2) coordinates to the picture's."""
        cosine, sine = np.cos(np.radians(self.rotation)), np.sin(np.radians(self.rotation))
        moved: Floats = uvs * self.scale @ np.array([[cosine, -sine], [sine, cosine]]) + self.offset
        return moved


class AlphaMode(StrEnum):
    """What the alpha of maps and vertex colours does. `opacity` below 1 blends in all but MASK."""

    OPAQUE = "opaque"
    MASK = "mask"
    BLEND = "blend"


@dataclass(frozen=True, eq=False)
class Material(Value):
    """Colours are linear."""

    name: str = "Material"
    base_colour: Vector = (0.6, 0.6, 0.6)
    opacity: float = 1.0
    metallic: float = 0.0
    roughness: float = 0.5
    specular_colour: Vector = (1.0, 1.0, 1.0)
    """Tints what a non-metal reflects. White reflects 4% head on."""
    emission: Vector = (0.0, 0.0, 0.0)
    emission_strength: float = 1.0
    normal_strength: float = 1.0
    occlusion_strength: float = 1.0
    alpha_cutoff: float = 0.5
    alpha_mode: AlphaMode = AlphaMode.OPAQUE
    double_sided: bool = False
    unlit: bool = False
    maps: Mapping[MapRole, TextureMap] = field(default_factory=dict)
    inside_colour: Vector | None = None
    """On the backs of faces, in place of the base colour, its map and vertex colours."""


def from_phong(name: str, diffuse: Vector, specular: Vector, shininess: float) -> Material:
    """The non-metal whose highlight is as wide as that of a Phong material, and tinted like it."""
    # Modellers write a specular of 0.5 for ordinary plastic, which here is white.
    red, green, blue = (min(2 * part, 1.0) for part in specular)
    return Material(
        name, diffuse, roughness=float(phong_roughness(shininess)), specular_colour=(red, green, blue)
    )


def phong_roughness(shininess: float | Floats) -> Floats:
    """A Blinn-Phong exponent n matches a microfacet slope, or roughness squared, of sqrt(2 / (n + 2))."""
    roughness: Floats = (2 / (np.maximum(shininess, 0.0) + 2)) ** 0.25
    return roughness
