"""Laying colours over one another, and averaging samples into pixels.

A shaded colour is linear with its opacity beside it. What a sample holds is multiplied by its opacity.
"""

import numpy as np

from tweenery.kernel import kernel
from tweenery.spatial.colours import to_srgb
from tweenery.values import Floats, Ints, Records

LEVELS = np.rint(255 * to_srgb(np.linspace(0, 1, 2**14))).astype(np.uint8)
"""The sRGB level for each step of linear light."""


@kernel
def spread(owners: Ints, shaded: Floats, backdrop: Floats, samples: int, colours: Floats) -> None:
    """Give each sample a colour of its own. `backdrop` is (rows, width, 4), or (1, 1, 4) if it is plain."""
    varies = backdrop.size > 4
    for line in range(len(owners)):
        row = line // samples * varies
        for column in range(owners.shape[1]):
            owner = owners[line, column]
            for i in range(4):
                colours[line, column, i] = (
                    backdrop[row, column * varies, i] if owner < 0 else shaded[owner, i]
                )


@kernel
def lay(hits: Records, shaded: Floats, hides: bool, nearness: Floats, colours: Floats) -> None:
    """Blend in order. What `hides` is opaque wherever it is anything, and takes the samples' nearness."""
    for hit in hits:
        opacity = shaded[hit.owner, 3]
        if not opacity > 0 or (hides and hit.nearness <= nearness[hit.line, hit.column]):
            continue
        if hides:
            nearness[hit.line, hit.column] = hit.nearness
        for i in range(4 if len(colours) else 0):
            over = shaded[hit.owner, i] if i < 3 else np.float32(1)
            colours[hit.line, hit.column, i] += (over - colours[hit.line, hit.column, i]) * opacity


@kernel
def resolve(owners: Ints, shaded: Floats, backdrop: Floats, levels: Ints, picture: Ints) -> None:
    """Average the samples into the band's rows of the picture. A sample with no owner shows the backdrop."""
    samples, varies, steps = len(owners) // len(picture), backdrop.size > 4, np.float32(len(levels) - 1)
    full = np.float32(255 / samples)
    for row in range(np.uint32(len(picture))):
        was_plain, shown = False, (levels[0], levels[0], levels[0], levels[0])
        lines = range(np.uint32(row * samples), np.uint32((row + 1) * samples))
        for column in range(np.uint32(owners.shape[1])):
            red = green = blue = opacity = np.float32(0)
            bare = samples
            for line in lines:
                if owners[line, column] >= 0:
                    at, bare = np.uint32(owners[line, column]), bare - 1
                    red, green, blue = red + shaded[at, 0], green + shaded[at, 1], blue + shaded[at, 2]
                    opacity += shaded[at, 3]
            is_plain = bare == samples and not varies
            if not (is_plain and was_plain):
                if bare:
                    y, x, share = row * varies, column * varies, np.float32(bare)
                    red, green = red + share * backdrop[y, x, 0], green + share * backdrop[y, x, 1]
                    blue, opacity = blue + share * backdrop[y, x, 2], opacity + share * backdrop[y, x, 3]
                scale = steps / opacity
                shown = (
                    levels[_step(red * scale, steps)],
                    levels[_step(green * scale, steps)],
                    levels[_step(blue * scale, steps)],
                    np.uint8(_step(opacity * full, np.float32(255))),
                )
            was_plain = is_plain
            picture[row, column, 0], picture[row, column, 1] = shown[0], shown[1]
            picture[row, column, 2], picture[row, column, 3] = shown[2], shown[3]


@kernel
def _step(value: np.float32, steps: np.float32) -> np.uint32:
    """Rounded and kept in range; NaN gives 0."""
    return np.uint32(steps if value > steps else value + np.float32(0.5) if value > 0 else np.float32(0))
