"""The short film's textures."""

import io

import numpy as np
import PIL.Image
from PIL import ImageColor, ImageDraw

from tweenery.scene.material import Image
from tweenery.values import Floats

_SIDE = 256
_DOWN, _ACROSS = np.mgrid[:_SIDE, :_SIDE] / _SIDE


def paving() -> Image:
    return _masonry("paving", "#d9c7a7", "#a8987c", rows=2, columns=2, joint=0.012, shift=0.0)


def bricks() -> Image:
    return _masonry("bricks", "#c8674a", "#e6d8c3", rows=8, columns=4, joint=0.012, shift=0.5)


def planks() -> Image:
    """One side of a crate, in a frame."""
    board = (_DOWN * 5).astype(int)
    grain = np.sin(170 * _DOWN + 2.5 * np.sin(7 * _ACROSS + 3 * board))
    shade = (0.93 + 0.04 * grain + 0.04 * np.cos(5 * board)) * np.where(_DOWN * 5 % 1 < 0.05, 0.55, 1)
    picture = _shaded("#e0a962", shade)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((0, 0, _SIDE - 1, _SIDE - 1), outline="#6e4620", width=30)
    pen.rectangle((0, 0, _SIDE - 1, _SIDE - 1), outline="#b57b3c", width=27)
    for x in 14, _SIDE - 15:
        for y in 14, _SIDE - 15:
            pen.circle((x, y), 4, "#4a4a52")
    return _stored("planks", picture)


def beach_stripes() -> Image:
    colours = np.array(
        [ImageColor.getrgb(name) for name in ("#ff4f5e", "white", "#2f9bff", "white", "#ffc82e", "white")]
    )
    pixels = np.where(np.abs(_DOWN - 0.5)[..., None] > 0.42, 255, colours[(_ACROSS * 6).astype(int)])
    return _stored("stripes", PIL.Image.fromarray(pixels.astype(np.uint8)))


def face() -> Image:
    picture = PIL.Image.new("RGB", (2 * _SIDE, 2 * _SIDE), "#10202e")
    pen = ImageDraw.Draw(picture)
    for x in 160, 352:
        pen.rounded_rectangle((x - 38, 110, x + 38, 290), 38, "#6ff3ff")
    pen.arc((176, 270, 336, 430), 25, 155, "#6ff3ff", 26)
    return _stored("face", picture.reduce(2))


def _masonry(
    name: str, stone: str, mortar: str, rows: int, columns: int, joint: float, shift: float
) -> Image:
    """It tiles. Every other row is moved along by `shift` of a stone."""
    dice, row = np.random.default_rng(rows), (_DOWN * rows).astype(int)
    along = _ACROSS * columns + shift * (row % 2)
    shade = dice.uniform(0.88, 1.05, (rows, columns))[row, along.astype(int) % columns]
    picture = _shaded(stone, shade + dice.normal(0, 0.012, (_SIDE // 4,) * 2).repeat(4, 0).repeat(4, 1))
    is_joint = (_DOWN * rows % 1 < joint * rows) | (along % 1 < joint * columns)
    picture.paste(mortar, mask=PIL.Image.fromarray(is_joint))
    return _stored(name, picture)


def _shaded(colour: str, shade: Floats) -> PIL.Image.Image:
    return PIL.Image.fromarray((shade[..., None] * ImageColor.getrgb(colour)).clip(0, 255).astype(np.uint8))


def _stored(name: str, picture: PIL.Image.Image) -> Image:
    picture.save(file := io.BytesIO(), "PNG")
    return Image(f"{name}.png", file.getvalue())
