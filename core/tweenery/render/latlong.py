"""Pictures of all directions, by latitude and longitude.

The top row looks up, the middle looks along -Z, and +X lies a quarter of the width to its right.
A texel's value holds at its centre.
"""

from collections.abc import Callable

import numpy as np
import PIL.Image

from tweenery.values import Floats


def direction_at(u: Floats, v: Floats) -> Floats:
    """(..., 3), from shares of the width and of the height."""
    round_, down = 2 * np.pi * (u - 0.5), np.pi * v
    parts = np.sin(down) * np.sin(round_), np.cos(down), -np.sin(down) * np.cos(round_)
    return np.stack(np.broadcast_arrays(*parts), -1)


def directions(height: int) -> Floats:
    """(height, 2 * height, 3): that of each texel."""
    centres = (np.arange(2 * height, dtype=np.float32) + 0.5) / height
    return direction_at(centres / 2, centres[:height, None])


def areas(height: int) -> Floats:
    """(height, 1): for each row, a number in proportion to its texels' solid angle."""
    return np.sin(np.pi * (np.arange(height)[:, None] + 0.5) / height)


def looked_up(picture: Floats, towards: Floats) -> Floats:
    """(..., 3) for directions of length one: bilinear, repeating sideways and clamped at the poles."""
    height, width, _ = picture.shape
    x = (0.5 + np.arctan2(towards[..., 0], -towards[..., 2]) / (2 * np.pi)) * width - 0.5
    y = np.clip(np.arccos(np.clip(towards[..., 1], -1, 1)) / np.pi * height - 0.5, 0, height - 1)
    left, top = np.floor(x).astype(int), y.astype(int)
    across, down = (x - left)[..., None], (y - top)[..., None]
    upper, lower = (
        picture[row, left % width] * (1 - across) + picture[row, (left + 1) % width] * across
        for row in (top, np.minimum(top + 1, height - 1))
    )
    found: Floats = upper * (1 - down) + lower * down
    return found


def resized(picture: Floats, height: int) -> Floats:
    """To (height, 2 * height, 3) float32. Shrinking averages, so that a small sun keeps its power."""
    if picture.shape[:2] == (height, 2 * height):
        return np.ascontiguousarray(picture, np.float32)
    is_smaller = len(picture) > height and picture.shape[1] > 2 * height
    if is_smaller and (len(picture) % height or picture.shape[1] % (2 * height)):
        shrunk = [_shrunk(_shrunk(picture[..., channel], height).T, 2 * height).T for channel in range(3)]
        return np.ascontiguousarray(np.stack(shrunk, -1))
    way = PIL.Image.Resampling.BOX if is_smaller else PIL.Image.Resampling.BILINEAR
    planes = (np.ascontiguousarray(picture[..., channel], np.float32) for channel in range(3))
    images = (PIL.Image.fromarray(plane).resize((2 * height, height), way) for plane in planes)
    return np.stack([np.asarray(image) for image in images], -1)


def _shrunk(plane: Floats, rows: int) -> Floats:
    """Each new row takes the exact share of the old ones that it covers. Pillow's box takes whole ones."""
    edges, sums = np.linspace(0, len(plane), rows + 1), plane.cumsum(0, float)
    within = np.minimum(edges.astype(int), len(plane) - 1)
    reached = sums[within] - plane[within] * (within + 1 - edges)[:, None]
    means: Floats = np.maximum(np.diff(reached, axis=0) * rows / len(plane), 0).astype(np.float32)
    return means


def convolved(picture: Floats, lobe: Callable[[Floats], Floats]) -> Floats:
    """For each direction the mean of all, weighted by `lobe` of the cosine between the two.

    Between two rows that weight depends only on the difference in longitude, so it is a product of spectra.
    """
    height, width, _ = picture.shape
    towards = directions(height)
    weights = lobe(np.tensordot(towards[:, 0], towards, (1, 2))) * areas(height).astype(np.float32)
    weights /= weights.sum((1, 2), keepdims=True)
    lobes, rows = np.fft.rfft(weights).real, np.fft.rfft(picture.astype(float), axis=1)
    spectra = lobes.transpose(2, 0, 1) @ rows.transpose(1, 0, 2)
    return np.maximum(np.fft.irfft(spectra.transpose(1, 0, 2), width, axis=1), 0).astype(np.float32)
