"""Words along the bottom of a picture, by which notes can name a frame."""

from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tweenery.modelling.fonts import find_font, installed, stand_ins
from tweenery.render.renderer import Picture

BURN_INS = "shot", "frame", "timecode"
"""From left to right."""

_LINES = 32
"""Of text that would fill the picture's height."""
_SMALLEST = 9
_PLATE = 0, 0, 0, 170

_Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


def burned_in(picture: Picture, texts: list[str], transparent: bool) -> Picture:
    """`texts` are the left, the middle and the right one. Each has a third of the width, and may be empty."""
    height, width, _ = picture.shape
    size = max(min(height // _LINES, width // _LINES), _SMALLEST)
    margin, rows = size // 2, min(2 * size, height)
    layer = Image.new("RGBA", (width, rows))
    pen = ImageDraw.Draw(layer)
    for place, text in enumerate(" ".join(text.split()) for text in texts):
        if text:
            font = _font(size, "" if text.isascii() else text)
            if place == 0:
                text = _shortened(text, font, width / 3)
            length = font.getlength(text)
            left = round(2 * margin + (width - 4 * margin - length) * place / 2)
            pen.rectangle((left - margin, 0, left + length + margin, size + margin), _PLATE)
            pen.text((left, (size + margin) // 2), text, "white", font, "lm")
    band = Image.fromarray(picture[-rows:])
    if not transparent:
        band = band.convert("RGB").convert("RGBA")
    return np.concatenate([picture[:-rows], np.asarray(Image.alpha_composite(band, layer))])


def _shortened(text: str, font: _Font, room: float) -> str:
    if font.getlength(text) <= room:
        return text
    text = text[: int(room)]
    while text and font.getlength(text + "...") > room:
        text = text[:-1]
    return text + "..."


@lru_cache(16)
def _font(size: int, characters: str) -> _Font:
    """Pillow's own is the same on every machine of a farm, but has little more than ASCII."""
    if characters and installed():
        from fontTools.ttLib import TTFont

        for font in stand_ins(find_font("")):
            with TTFont(font.path, fontNumber=font.number, lazy=True) as face:
                if set(map(ord, characters)) <= set(face.getBestCmap() or ()):
                    return ImageFont.truetype(font.path, size, font.number)
    return ImageFont.load_default(size)
