"""Colours are stored and summed as linear light, and shown as sRGB. Both run from 0 to 1."""

import re

import numpy as np
from numpy.typing import ArrayLike

from tweenery.values import Floats, Vector


def to_linear(srgb: ArrayLike) -> Floats:
    shown = np.maximum(np.asarray(srgb, float), 0)
    light: Floats = np.where(shown <= 0.04045, shown / 12.92, ((shown + 0.055) / 1.055) ** 2.4)
    return light


def to_srgb(linear: ArrayLike) -> Floats:
    light = np.clip(np.asarray(linear, float), 0, 1)
    shown: Floats = np.where(light <= 0.0031308, light * 12.92, 1.055 * light ** (1 / 2.4) - 0.055)
    return shown


def is_hex(code: str) -> bool:
    return re.fullmatch("#?[0-9a-fA-F]{6}", code) is not None


def to_hex(linear: ArrayLike) -> str:
    return "#" + bytes((to_srgb(linear) * 255).round().astype(np.uint8)).hex()


def from_hex(code: str) -> Vector:
    """The linear colour that is shown as "#rrggbb"."""
    red, green, blue = to_linear(np.array(list(bytes.fromhex(code.removeprefix("#")))) / 255).tolist()
    return red, green, blue
