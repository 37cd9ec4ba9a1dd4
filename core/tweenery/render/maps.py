"""How a renderer reads the picture of a texture map, and lays it on a surface."""

import numpy as np
import PIL.Image

from tweenery.errors import SceneError
from tweenery.evaluate.layout import Layout
from tweenery.scene.material import Image, MapRole
from tweenery.values import Floats, Ints

_SRGB_ROLES = {MapRole.BASE_COLOUR, MapRole.EMISSION, MapRole.SPECULAR_COLOUR}


def reading_of(role: MapRole) -> str:
    return "srgb" if role in _SRGB_ROLES else "opacity" if role is MapRole.OPACITY else "linear"


def picture_of(image: Image, reading: str) -> PIL.Image.Image:
    """RGBA. A damaged one is white, which changes nothing that it multiplies."""
    try:
        return image.rgba(as_opacity=reading == "opacity")
    except SceneError:
        return PIL.Image.new("RGBA", (1, 1), "white")


def placing_columns(layout: Layout, material: int, role: MapRole) -> Ints:
    """Where a frame's values have a map's offset, scale and rotation."""
    names = "offset", "scale", "rotation"
    return np.concatenate([layout.columns(material, f"{role}.{name}") for name in names])


def placings(numbers: Floats) -> Floats:
    """From (..., 5) such values to (..., 2, 3): for each axis of the picture, the weights of u, v and 1."""
    right, down, wide, high, degrees = np.moveaxis(numbers, -1, 0)
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    weights = cosine * wide, sine * high, right, -sine * wide, cosine * high, down
    return np.stack(weights, -1).reshape(*numbers.shape[:-1], 2, 3)
